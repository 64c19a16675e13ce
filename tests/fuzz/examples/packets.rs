//! Writes real packets into the folders `server` and `client` of a corpus.

use std::path::PathBuf;
use std::{env, fs};

use ecsgen_fuzz::Charm;
use ecsgen_fuzz::colony::*;
use ecsgen_runtime::Timer;

fn main() -> std::io::Result<()> {
    let corpus = PathBuf::from(env::args_os().nth(1).expect("the folder of the corpus"));
    let mut files = [Vec::new(), Vec::new()];
    let mut session = Session::default();
    let [own, seen, _] = Vec::from_iter(session.world.ids::<Worker>())[..] else { unreachable!() };
    for step in 0..6 {
        let Session { world, client, .. } = &mut session;
        client.input(Attack { victim: seen, force: 1.0, charm: Some(Charm::default()), sender: 0 }).unwrap();
        client.input(Letter { value: "hail".into(), sender: 0 }).unwrap();
        world.send(News { number: step, text: "news".into() });
        match step {
            0 => _ = (world.insert(own, Kit::default()), world.insert(seen, Craft(Timer::steps(3)))),
            1 => _ = (world.link(own, Wed(1), seen), world.link_and_move(own, Does, seen, mode::Working {})),
            2 => _ = (world.set(own, Health(5)), world.move_to(seen, mode::Hunting { quarry: Quarry(own.entity()) })),
            3 => _ = (world.convert::<Rock>(seen), world.link(own, Follows(2), seen)),
            4 => _ = world.despawn(seen),
            _ => _ = world.set(own, Name("long".repeat(200))),
        }
        for (file, packets) in files.iter_mut().zip(session.step()) {
            packets.iter().for_each(|it| file.extend([&(it.len() as u16).to_le_bytes(), &it[..]].concat()));
        }
        for (name, file) in ["server", "client"].iter().zip(&files) {
            fs::create_dir_all(corpus.join(name))?;
            fs::write(corpus.join(name).join(format!("game_{step}")), file)?;
        }
    }
    Ok(())
}
