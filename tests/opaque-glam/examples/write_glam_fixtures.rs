//! Wrote the fixtures, built against each release with glam's `serde` feature. The argument is their path and stem.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stem = std::env::args().nth(1).ok_or("give the files' path, without an ending")?;
    let mut world = opaque_glam::start();
    world.save_to(format!("{stem}.save"))?;
    world.save_to(format!("{stem}.json"))?;
    world.start_recording()?;
    opaque_glam::play(&mut world);
    world.finish_recording().ok_or("nothing was recorded")?.save_to(format!("{stem}.recording"))?;
    Ok(())
}
