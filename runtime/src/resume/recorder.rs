//! What a step, a restore and a load need of a recording that is under way.

use alloc::vec::Vec;
use core::any::Any;

use super::Resumable;
use crate::World;
use crate::world::schema::{Call, Schema};

/// Makes a recording. The world holds one behind this trait, so only a game that records compiles the recorder.
pub(crate) trait Recorder<S: Schema>: Any + Send + Sync {
    /// Whether the next call is to become an entry.
    fn is_listening(&self) -> bool;

    fn set_listening(&mut self, is_listening: bool);

    /// The function that makes a call as an entry of the recording.
    fn recorded_call(&self) -> fn(&mut World<S>, Call<S>);

    /// How far the recorder has read the log, if that is the log of an input event.
    fn cursor(&self, log: usize) -> Option<u64>;

    /// The present place in the recording, if the recording leads here.
    fn bookmark(&self, stores: &S::Stores) -> Option<Bookmark>;

    /// Takes the recording back to a snapshot, whose logs `stores` must already hold.
    fn rewind(&mut self, stores: &mut S::Stores, bookmark: Option<&Bookmark>);
}

/// A place between two entries of a recording.
#[derive(Clone)]
pub(crate) struct Bookmark {
    pub entries: usize,
    /// The hash of all that came before, which tells one recording or branch of play from another.
    pub history: u64,
    pub checksums: Vec<u64>,
    /// How many of each input event were waiting for the next entry.
    pub waiting: Vec<usize>,
}

impl<S: Resumable> World<S> {
    /// Whether a recording has been started, and nothing has ended it. Call it between steps.
    pub fn is_recording(&self) -> bool {
        self.extension.recorder.as_ref().is_some_and(|recorder| recorder.is_listening())
    }
}
