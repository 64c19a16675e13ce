//! The options that save, load, record and replay a run.

use std::error::Error;
use std::path::PathBuf;

use ecsgen_runtime::{Recording, Saves, World};

use crate::about;

/// They go with those of [`Run`](crate::Run).
#[derive(clap::Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct Files {
    /// Start from this save
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
    /// Run without a window, and save the world at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run without a window, and record the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play a recording without a window, and fail where it goes differently
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ticks", "seed", "load", "record"])]
    replay: Option<PathBuf>,
}

impl Files {
    /// Loads the save, or plays the recording, and returns whether there was one.
    pub fn open<S: Saves>(&self, world: &mut World<S>) -> Result<bool, Box<dyn Error>> {
        match (&self.load, &self.replay) {
            (Some(path), _) => _ = world.load_from(path).map_err(|error| about(path, error))?,
            (_, Some(path)) => world.replay(&Recording::load_from(path).map_err(|error| about(path, error))?)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether none of them needs a run without a window.
    pub fn allow_window(&self) -> bool {
        [&self.save, &self.record, &self.replay].iter().all(|file| file.is_none())
    }

    /// Runs the ticks, unless a recording has been played, and writes the files.
    pub fn run<S: Saves>(&self, world: &mut World<S>, ticks: u64) -> Result<(), Box<dyn Error>> {
        if self.record.is_some() {
            world.start_recording()?;
        }
        if self.replay.is_none() {
            (0..ticks).for_each(|_| world.tick());
        }
        if let Some((path, recording)) = self.record.as_ref().zip(world.finish_recording()) {
            recording.save_to(path)?;
        }
        if let Some(path) = &self.save {
            world.save_to(path)?;
        }
        Ok(())
    }
}
