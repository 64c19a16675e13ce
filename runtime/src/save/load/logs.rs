//! Loading unread events and removals. Several saved logs become one when their archetypes or events merge.

use alloc::vec::Vec;

use super::{Loader, unreadable};
use crate::Kind;
use crate::codec::{Input, bytes_of_next, excerpt};
use crate::renames::is_log;
use crate::save::document::{SystemRecord, Values};
use crate::save::items::LogItem;
use crate::save::{LoadError, SavedItems, Saves};

/// The field of a removal that has the last value.
pub(super) const VALUE: &str = "value";

/// Adjacent items of one saved log that the same readers have yet to read.
struct Stretch {
    is_unread_by: Vec<bool>,
    count: u64,
    bytes: Vec<u8>,
}

impl<S: Saves> Loader<'_, '_, S> {
    /// A log that merely has no reader any more is no loss; one whose subject is gone is, unless its values
    /// have moved to other items, by `was` or by a hook.
    pub(super) fn note_lost_logs(&mut self, items: &SavedItems<S>) {
        let subjects = [S::Archetype::NAMES, S::Component::NAMES, S::Relation::NAMES, &items.other_subjects];
        let sources = S::FORMER_PLACES.iter().map(|place| &place.source);
        let is_lost = |log: &&Values| {
            !subjects.iter().copied().flatten().chain(sources.clone()).any(|name| is_log::<S>(&log.name, name))
        };
        let hooked = self.document.components.iter().filter(|_| self.is_hooked);
        let is_hooked = |log: &Values| hooked.clone().any(|saved| saved.values.name == log.name);
        let lost = self.document.logs.iter().filter(|log| log.count > 0 && !is_hooked(log)).filter(is_lost);
        self.migration.notes.dropped.extend(lost.map(|log| excerpt(&log.name)));
    }

    /// Fills the log, and returns the cursor of each of its readers.
    pub(super) fn read_log(
        &mut self,
        item: &LogItem<S>,
        readers: &[Option<&SystemRecord>],
    ) -> Result<Vec<u64>, LoadError> {
        let mut stretches = Vec::new();
        for saved in self.document.logs.iter().filter(|saved| is_log::<S>(&saved.name, item.name)) {
            self.cut(item, saved, readers, &mut stretches)?;
        }
        // A reader has one cursor, so what the most have yet to read goes last. Each saved log keeps its order.
        stretches.sort_by_key(|stretch| stretch.is_unread_by.iter().filter(|&&is_unread| is_unread).count());
        for stretch in &stretches {
            (item.read)(&mut self.stores, stretch.count, &stretch.bytes).map_err(unreadable(item.name))?;
        }
        let cursor =
            |reader: usize| stretches.iter().take_while(|it| !it.is_unread_by[reader]).map(|it| it.count).sum();
        Ok((0..readers.len()).map(cursor).collect())
    }

    fn cut(
        &mut self,
        item: &LogItem<S>,
        saved: &Values,
        readers: &[Option<&SystemRecord>],
        stretches: &mut Vec<Stretch>,
    ) -> Result<(), LoadError> {
        // A hook converts the last value of what was removed.
        let is_removal = S::Component::NAMES.contains(&item.name) || S::Relation::NAMES.contains(&item.name);
        let hooked = is_removal.then_some(VALUE);
        // What is left of a removed value after a hook's moves is all that its readers can ask for.
        let is_hooked = self.is_hooked && S::Component::NAMES.contains(&item.name);
        let dropped = is_hooked.then(|| self.migration.notes.dropped.clone());
        let bytes = match self.move_in_removals(item.name, saved, &item.shape)? {
            Some(bytes) => bytes.into(),
            None => self.migration.bytes(item.name, saved.parts(), &item.shape, hooked, &mut |_| None)?,
        };
        dropped.into_iter().for_each(|dropped| self.migration.notes.dropped = dropped);
        let cursor = |reader: &Option<&SystemRecord>| {
            let unread = reader.and_then(|record| record.unread.iter().find(|unread| unread.log == saved.name));
            saved.count.saturating_sub(unread.map_or(0, |unread| unread.count))
        };
        let cursors: Vec<_> = readers.iter().map(cursor).collect();
        let (mut input, mut start) = (Input::new(&bytes), 0);
        while start < saved.count {
            let end = cursors.iter().copied().filter(|&cursor| cursor > start).min().unwrap_or(saved.count);
            let mut bytes = Vec::new();
            for _ in start..end {
                bytes.extend(bytes_of_next(&item.shape, &mut input).map_err(unreadable(item.name))?);
            }
            let is_unread_by = cursors.iter().map(|&cursor| cursor <= start).collect();
            stretches.push(Stretch { is_unread_by, count: end - start, bytes });
            start = end;
        }
        input.finish().map_err(unreadable(item.name))
    }
}
