//! From a world to a document.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::document::{
    ComponentValues, Document, Marked, Owner, Pair, Pairs, Population, StageRecord, States, SystemRecord, Unread,
    Values,
};
use super::followers::NAMED;
use super::items::Skim;
use super::{Blob, LATCHES, READINGS, SaveError, SavedItems, Saves, notes};
use crate::Kind;
use crate::World;
use crate::codec::{Output, Shape};
use crate::renames::ModuleItem;
use crate::resume::{Progress, Watcher, marked_entities, watchers};
use crate::storage::Watch;
use crate::structure::link_order::in_link_order;
use crate::structure::{PairKey, Structure};
use crate::system::Reading;
use crate::world::schema::{StageRun, Subject};

/// Whether each value of a user's type is read back, to see that it would load as it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Proofread {
    Yes,
    No,
}

pub(crate) fn capture<S: Saves>(world: &World<S>, proofread: Proofread) -> Result<Document, SaveError> {
    if let Some(unfinished) = world.unfinished() {
        return Err(SaveError::Unfinished(unfinished));
    }
    let values = |name: &str, shape: Shape, skim: Skim, count: usize, write: &mut dyn FnMut(&mut Output)| {
        let mut out = Output::default();
        write(&mut out);
        let proof = if proofread == Proofread::Yes && shape.has_user_type() { out.proofread(skim) } else { Ok(()) };
        let bytes = proof.and_then(|()| out.finish()).map_err(|fault| SaveError::of(name, fault))?;
        Ok(Values { name: name.into(), shape, count: count as u64, bytes: Blob(bytes) })
    };
    let (items, structure, moment) = (SavedItems::<S>::new(), &world.structure, world.moment());
    let orders: Vec<_> = (0..S::Relation::ALL.len())
        .map(|relation| in_link_order(structure.graph(relation), structure.slot_count()))
        .collect();
    let mut document = Document {
        step: moment.step,
        backlog_nanos: moment.backlog.as_nanos() as u64,
        seed: moment.seed,
        streams: moment.streams,
        started: moment.started,
        generations: (0..world.allocator.issued()).map(|index| structure.entity(index).generation()).collect(),
        free: world.allocator.free(structure).map(|entity| entity.index).collect(),
        archetypes: S::Archetype::ALL.iter().map(|&archetype| population::<S>(structure, archetype)).collect(),
        components: Vec::new(),
        relations: Vec::new(),
        resources: Vec::new(),
        logs: Vec::new(),
        systems: S::System::ALL.iter().map(|&system| system_record(world, system)).collect(),
        stages: Some(World::<S>::turn_stages().map(|info| stage_record(world, info.stage)).collect()),
        owners: Some(S::MODULE_ITEMS.iter().map(owner).collect()),
        constants: super::constants::noted(world),
    };

    for item in items.components {
        let requiring = (0..).zip(S::INFO.archetypes).filter(|(_, info)| info.required.contains(&item.kind));
        let mut archetypes: Vec<u32> = requiring.map(|(position, _)| position).collect();
        let mut holders = Vec::new();
        // The columns of states cover parts of archetypes, so then every entity is listed.
        if S::INFO.archetypes.iter().any(|info| info.state_data(item.kind).is_some()) {
            archetypes.clear();
            let tables = structure.tables().filter(|&table| S::INFO.columns(table).any(|column| column == item.kind));
            holders.extend(tables.flat_map(|table| structure.rows(table)));
        }
        holders.extend(structure.optional(item.kind.index()).entities());
        let rows: usize =
            archetypes.iter().map(|&position| document.archetypes[position as usize].entities.len()).sum();
        let values = values(item.kind.name(), item.shape, item.skim, rows + holders.len(), &mut |out| {
            (item.write)(structure, &world.stores, out)
        })?;
        document.components.push(ComponentValues { values, archetypes, holders });
    }
    for item in items.relations {
        let (graph, keys) = (structure.graph(item.kind.index()), &orders[item.kind.index()]);
        let pair = |&key: &PairKey| match graph.lost_target(key) {
            Some(lost) => Pair { source: graph.source(key), target: lost.index, lost: lost.generation() },
            None => Pair { source: graph.source(key), target: graph.target(key).unwrap_or_default(), lost: 0 },
        };
        document.relations.push(Pairs {
            payloads: values(item.kind.name(), item.shape, item.skim, keys.len(), &mut |out| {
                (item.write)(&world.stores, keys, out)
            })?,
            pairs: keys.iter().map(pair).collect(),
            awaits_grouping: S::INFO.relation(item.kind).grouped && !structure.is_grouped(item.kind.index()),
        });
    }
    for item in items.resources {
        document
            .resources
            .push(values(item.name, item.shape, item.skim, 1, &mut |out| (item.write)(&world.resources, out))?);
    }
    for item in items.locals {
        document
            .resources
            .push(values(item.name, item.shape, item.skim, 1, &mut |out| (item.write)(&world.stores, out))?);
    }
    for item in items.logs {
        let readers = S::INFO.logs[item.position].readers.iter().filter_map(|&(system, cursor)| {
            let state = &world.systems[system.index()];
            (S::INFO.system(system).is_simulated() && state.reading != Reading::Closed)
                .then(|| (system, state.cursors[cursor]))
        });
        let oldest = readers.clone().map(|(_, cursor)| cursor).min().unwrap_or(u64::MAX);
        let (mut start, mut end) = (0, 0);
        let mut log = values(item.name, item.shape, item.skim, 0, &mut |out| {
            (start, end) = (item.write)(&world.stores, oldest, out)
        })?;
        let unread = |cursor: u64| end - cursor.clamp(start, end);
        log.count = unread(oldest);
        for (system, cursor) in readers.filter(|&(_, cursor)| unread(cursor) > 0) {
            document.systems[system.index()].unread.push(Unread { log: item.name.into(), count: unread(cursor) });
        }
        document.logs.extend((log.count > 0).then_some(log));
    }
    for watcher in watchers::<S>().filter(Watcher::is_kept) {
        let marks = &mut document.systems[watcher.system.index()].marks;
        marks.push(marked(world, &watcher, &orders));
        marks.extend(watcher.follow.map(|follow| follow.save_followers(structure, &world.stores, &watcher)));
    }
    Ok(document)
}

fn population<S: Saves>(structure: &Structure, archetype: S::Archetype) -> Population {
    let info = S::INFO.archetype(archetype);
    let rows = || info.tables.iter().flat_map(|table| structure.table(table).locations());
    let partitions = info.partitions.iter().map(|&(partition, _)| States {
        name: partition.name().into(),
        names: S::INFO.states[partition.index()].iter().map(ToString::to_string).collect(),
        states: Blob(rows().filter_map(|at| structure.state::<S>(at, partition)).collect()),
    });
    Population {
        name: archetype.name().into(),
        entities: rows().map(|at| at.index).collect(),
        partitions: partitions.collect(),
    }
}

fn stage_record<S: Saves>(world: &World<S>, stage: S::Stage) -> StageRecord {
    let latch = LATCHES.iter().take_while(|(latch, _)| *latch != world.turns.latches[stage.index()]).count() as u32;
    StageRecord { name: stage.name().into(), latch, holds: S::holds(world, stage) }
}

fn owner(item: &ModuleItem) -> Owner {
    let ModuleItem { name, is_system, module, declared, .. } = *item;
    Owner { name: name.into(), is_system, module: module.into(), declared: declared[0].into() }
}

fn system_record<S: Saves>(world: &World<S>, system: S::System) -> SystemRecord {
    let (info, state) = (S::INFO.system(system), &world.systems[system.index()]);
    SystemRecord {
        name: system.name().into(),
        enabled: state.enabled,
        runs: if info.run() == Some(StageRun::Load) { 0 } else { state.streams.runs },
        stage_runs: state.stage_runs,
        reading: READINGS.iter().take_while(|(reading, _)| *reading != state.reading).count() as u32,
        marks: if info.is_simulated() { notes::pack(info, &Progress::of::<S>(state)) } else { Vec::new() },
        unread: Vec::new(),
    }
}

fn marked<S: Saves>(world: &World<S>, watcher: &Watcher<S>, orders: &[Vec<PairKey>]) -> Marked {
    let reader = watcher.unseen(&world.stores);
    let entities = || marked_entities(&world.structure, reader).into_iter().map(|entity| entity.index).collect();
    let (subject, items) = match watcher.subject {
        Subject::Component(component) => (component.name(), entities()),
        Subject::Partition(partition) => (partition.name(), entities()),
        Subject::Relation(relation) => {
            let marked = (0..).zip(&orders[relation.index()]).filter(|(_, key)| reader.by_key.get(key.0 as usize));
            (relation.name(), marked.map(|(position, _)| position).collect())
        }
    };
    let prefix = if reader.watch == Watch::Due { notes::DUE } else { "" };
    let subject = watcher.follow.map_or_else(|| [prefix, subject].concat(), |follow| follow.saved_name(NAMED));
    Marked { subject, is_added: reader.watch == Watch::Added, items }
}
