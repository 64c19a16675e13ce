//! Loading how far each system has got, and what it has yet to read. A new system sees every entity as new.

use alloc::vec::Vec;

use super::{Loader, check_counters};
use crate::Entity;
use crate::Kind;
use crate::renames::{Namespace, item_named, present_name};
use crate::resume::{Progress, Watcher, watchers};
use crate::save::document::{Marked, SystemRecord};
use crate::save::followers::{FOLLOWERS, NAMED};
use crate::save::items::NOWHERE;
use crate::save::{LoadError, READINGS, SavedItems, Saves, notes};
use crate::storage::Watch;
use crate::system::Reading;
use crate::world::schema::{StageRun, Subject};

pub(super) struct LoadedSystems<S: Saves> {
    pub systems: Vec<Progress>,
    pub derived_marks: Vec<(Watcher<S>, Vec<Entity>)>,
}

impl<S: Saves> Loader<'_, '_, S> {
    pub(super) fn read_systems(&mut self, items: &SavedItems<S>) -> Result<LoadedSystems<S>, LoadError> {
        let mut records = alloc::vec![None; S::System::ALL.len()];
        for record in &self.document.systems {
            if let Some(system) = item_named::<S, S::System>(Namespace::System, &record.name) {
                records[system.index()] = Some(record);
            }
        }
        let systems = S::System::ALL.iter().zip(&records).map(|(&system, &record)| progress::<S>(system, record));
        let mut readers = LoadedSystems { systems: systems.collect::<Result<_, _>>()?, derived_marks: Vec::new() };

        self.note_lost_logs(items);
        for item in &items.logs {
            let positions = S::INFO.logs[item.position].readers;
            let cursors =
                self.read_log(item, &Vec::from_iter(positions.iter().map(|(system, _)| records[system.index()])))?;
            for (&(system, position), cursor) in positions.iter().zip(cursors) {
                readers.systems[system.index()].cursors[position] = cursor;
            }
        }

        for watcher in watchers::<S>() {
            let is_added = watcher.unseen(&self.stores).watch == Watch::Added;
            let marks = records[watcher.system.index()]
                .filter(|_| watcher.is_kept())
                .into_iter()
                .flat_map(|record| &record.marks);
            let is_due = watcher.is_due(&self.stores);
            let mut marks = marks.filter(|saved| saved.is_added == is_added);
            let saved = match watcher.follow {
                None if is_due => marks.find(|saved| {
                    saved.subject.strip_prefix(notes::DUE).is_some_and(|name| is_subject(name, watcher.subject))
                }),
                None => marks.find(|saved| is_subject(&saved.subject, watcher.subject)),
                Some(follow) => {
                    let find = |prefix| marks.clone().find(|saved| follow.is_named(prefix, &saved.subject));
                    find(NAMED).zip(find(FOLLOWERS)).map(|(named, followers)| {
                        follow.load_followers(&self.structure, &mut self.stores, followers);
                        named
                    })
                }
            };
            match saved {
                Some(saved) => self.mark(watcher, saved, &mut readers),
                None if is_due && watcher.is_kept() => {
                    watcher.mark_due_in(&self.structure, &mut self.stores, 0..=self.document.step);
                }
                None if is_due => {}
                None => watcher.mark_all(&self.structure, &mut self.stores),
            }
        }
        Ok(readers)
    }

    /// Marks on what has been dropped are passed over.
    fn mark(&mut self, watcher: Watcher<S>, saved: &Marked, readers: &mut LoadedSystems<S>) {
        if let Subject::Relation(relation) = watcher.subject {
            let reader = watcher.unseen_mut(&mut self.stores);
            reader.clear();
            let keys = saved.items.iter().filter_map(|&position| self.keys[relation.index()].get(position as usize));
            return keys.filter(|&&key| key != NOWHERE).for_each(|&key| reader.by_key.set(key as usize));
        }
        let entities = saved.items.iter().map(|&index| self.structure.entity(index)).collect();
        if watcher.watches_derived() {
            readers.derived_marks.push((watcher, entities));
        } else {
            watcher.mark_only(&self.structure, &mut self.stores, entities);
        }
    }
}

fn progress<S: Saves>(system: S::System, record: Option<&SystemRecord>) -> Result<Progress, LoadError> {
    let info = S::INFO.system(system);
    let mut new = Progress::of::<S>(&info.new_state());
    let Some(record) = record else { return Ok(new) };
    notes::unpack(info, record, &mut new);
    let SystemRecord { enabled, runs, stage_runs, reading, .. } = *record;
    check_counters([runs, stage_runs])?;
    let reading =
        match READINGS.get(reading as usize).ok_or_else(|| LoadError::corrupt("a system is in an unknown state"))?.0 {
            _ if !enabled => Reading::Closed,
            // It has moved to a fixed stage since.
            Reading::Provisional if info.run() == Some(StageRun::Fixed) => Reading::Open,
            reading => reading,
        };
    Ok(Progress { enabled, runs, stage_runs, reading, ..new })
}

fn is_subject<S: Saves>(saved: &str, subject: Subject<S>) -> bool {
    match subject {
        Subject::Component(component) => present_name::<S>(Namespace::Component, saved) == component.name(),
        Subject::Relation(relation) => present_name::<S>(Namespace::Relation, saved) == relation.name(),
        Subject::Partition(partition) => present_name::<S>(Namespace::Partition, saved) == partition.name(),
    }
}
