//! Taking a recording back to where a snapshot was made.

use alloc::vec::Vec;

use super::log_end;
use crate::World;
use crate::persist::resume::Resumable;

/// A place between two entries of a recording.
#[derive(Clone)]
pub(crate) struct Bookmark {
    entries: usize,
    /// The hash of all that came before, which tells one recording or branch of play from another.
    history: u64,
    checksums: Vec<u64>,
    /// How many of each input event were waiting for the next entry.
    waiting: Vec<usize>,
}

impl<S: Resumable> World<S> {
    pub(crate) fn bookmark(&self) -> Option<Bookmark> {
        let recorder = self.extension.recorder.as_ref().filter(|it| it.is_listening && !it.must_restart)?;
        Some(Bookmark {
            entries: recorder.standing,
            history: recorder.histories[recorder.standing],
            checksums: recorder.last_checksums.clone(),
            waiting: recorder.events.iter().map(|(event, cursor)| (event.count)(&self.stores, *cursor)).collect(),
        })
    }

    /// The logs must be those of the snapshot that has the bookmark.
    pub(crate) fn rewind_recording(&mut self, bookmark: Option<&Bookmark>) {
        let Some(recorder) = &mut self.extension.recorder else { return };
        let bookmark = bookmark.filter(|it| recorder.histories.get(it.entries) == Some(&it.history));
        recorder.must_restart = bookmark.is_none();
        let Some(Bookmark { entries, checksums, waiting, .. }) = bookmark else { return };
        recorder.standing = *entries;
        recorder.last_checksums.clone_from(checksums);
        recorder.last_inputs.clear();
        for ((event, cursor), &waiting) in recorder.events.iter_mut().zip(waiting) {
            *cursor = log_end(&mut *self.stores, event).saturating_sub(waiting as u64);
        }
    }

    /// Once the load stages have run, which are no part of the recording.
    pub(crate) fn resume_recording(&mut self) {
        self.extension.recorder.iter_mut().for_each(|recorder| recorder.is_listening = true);
    }
}
