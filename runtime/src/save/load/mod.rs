//! From a document to a world. Everything is checked and built on the side, and then swapped in.

mod entities;
mod logs;
mod moved;
mod pairs;
mod readers;
mod stages;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::time::Duration;

use super::document::{ComponentValues, Document, Values};
use super::items::{ComponentItem, NOWHERE, SavedColumn, ValueItem};
use super::migrate::lazy_default;
use super::{LoadError, LoadOptions, LoadReport, Migration, SavedItems, Saves, constants};
use crate::Kind;
use crate::World;
use crate::accessor::Assignment;
use crate::codec::{Fault, excerpt};
use crate::items::Role;
use crate::renames::{Namespace, present_name};
use crate::resume::{Moment, carry_over, reset_resources, turnover};
use crate::structure::{Allocator, Structure};
use crate::world::schema::ArchetypeInfo;

/// Counters below this cannot overflow in any number of steps that a game could run.
const COUNTER_LIMIT: u64 = 1 << 62;

struct Loader<'a, 'o, S: Saves> {
    document: &'a Document,
    migration: Migration<'o>,
    structure: Structure,
    allocator: Allocator,
    stores: Box<S::Stores>,
    /// By index: whether the save has an entity there. It is not in `structure` if its archetype is gone.
    is_saved: Vec<bool>,
    /// By relation: the key of each saved pair.
    keys: Vec<Vec<u32>>,
    /// Whether the hooks of `convert_entities` have had the components, and so decided what of them is dropped.
    is_hooked: bool,
}

pub(super) fn load<S: Saves>(
    world: &mut World<S>,
    document: &Document,
    options: LoadOptions<'_>,
) -> Result<LoadReport, LoadError> {
    let items = SavedItems::<S>::new();
    let components = items.components.iter().map(|item| item.kind.name());
    let known = components.chain(items.relations.iter().map(|item| item.kind.name()));
    let known = known.chain(items.value_names()).chain(items.logs.iter().map(|item| item.name));
    let mut loader = Loader::<S> {
        document,
        migration: Migration::new(options, &known.collect::<Vec<_>>())?,
        structure: Structure::empty::<S>(),
        allocator: Allocator::default(),
        stores: Box::default(),
        is_saved: vec![false; document.generations.len()],
        keys: vec![Vec::new(); S::Relation::ALL.len()],
        is_hooked: false,
    };
    check_counters([document.step, document.streams])?;
    loader.place_entities()?;
    loader.read_relations(&items.relations)?;
    loader.end_unpaired_states();
    loader.read_components(&items.components)?;
    let mut unsaved = Structure::empty::<S>();
    carry_over::<S>(&mut loader.stores, &mut unsaved, &loader.structure, &|_| false);
    for component in S::TRANSIENT.iter().chain(S::DERIVED).map(|component| component.index()) {
        core::mem::swap(loader.structure.optional_mut(component), unsaved.optional_mut(component));
    }
    let resources = loader.read_resources(&items)?;
    let readers = loader.read_systems(&items)?;
    let latches = stages::SavedLatches::read::<S>(document)?;
    let report = loader.migration.finish(constants::changed(world, document, &items))?;

    // The old values go last, since dropping one may panic.
    let _old = world.replace_entities(|world| {
        resources.into_iter().for_each(|assign| assign(&mut world.resources));
        reset_resources::<S>(&mut world.resources, Role::Transient);
        loader.structure.restored = turnover::<S>((&mut world.structure, &world.stores), &loader.structure, &|_| false);
        (world.structure, world.allocator) = (loader.structure, loader.allocator);
        world.systems.iter_mut().zip(&readers.systems).for_each(|(state, progress)| progress.put_into::<S>(state));
        latches.put_into(world);
        world.extension.lineage.start_era();
        core::mem::replace(&mut world.stores, loader.stores)
    });
    world.remember_step();
    // A change of `tick_rate` must not turn the backlog into steps.
    let backlog = Duration::from_nanos(document.backlog_nanos.min((1e9 / S::INFO.tick_rate) as u64 - 1));
    let Document { step, seed, streams, started, .. } = *document;
    let is_waiting = |relation: S::Relation| {
        let saved = document.relations.iter().filter(|saved| saved.awaits_grouping);
        saved
            .map(|saved| present_name::<S>(Namespace::Relation, &saved.payloads.name))
            .any(|name| name == relation.name())
    };
    for &relation in S::Relation::ALL.iter().filter(|&&relation| S::INFO.relation(relation).grouped) {
        if !is_waiting(relation) {
            world.regroup_relation(relation);
        }
    }
    world.resume(Moment { step, calls: 0, backlog, seed, streams, started }, readers.derived_marks);
    Ok(report)
}

fn check_counters<const N: usize>(counters: [u64; N]) -> Result<(), LoadError> {
    require(counters.iter().all(|&counter| counter < COUNTER_LIMIT), "a counter is out of range")
}

fn require(holds: bool, otherwise: &str) -> Result<(), LoadError> {
    if holds { Ok(()) } else { Err(LoadError::corrupt(otherwise)) }
}

/// A user's type, or a `usize`, may refuse bytes that were sound when they were saved.
fn unreadable(item: &str) -> impl Fn(Fault) -> LoadError {
    move |fault| LoadError::incompatible(fault.at(item))
}

impl<'a, S: Saves> Loader<'a, '_, S> {
    /// For each present name, the record under that name or else under a former one. The other records are dropped.
    fn matched<T>(
        &mut self,
        namespace: Namespace,
        names: impl Iterator<Item = &'static str>,
        records: impl IntoIterator<Item = &'a T>,
        values: fn(&T) -> &Values,
    ) -> Vec<Option<&'a T>> {
        let records = Vec::from_iter(records);
        let present: Vec<_> = records.iter().map(|record| present_name::<S>(namespace, &values(record).name)).collect();
        let mut is_used = vec![false; records.len()];
        let matches = names.map(|name| {
            let exact = records.iter().position(|record| values(record).name == name);
            let position = exact.or_else(|| present.iter().position(|present| *present == name))?;
            is_used[position] = true;
            Some(records[position])
        });
        let matches = matches.collect();
        let dropped = records.iter().zip(is_used).filter(|(record, is_used)| !is_used && values(record).count > 0);
        self.migration.notes.dropped.extend(dropped.map(|(record, _)| excerpt(&values(record).name)));
        matches
    }

    fn read_components(&mut self, items: &[ComponentItem<S>]) -> Result<(), LoadError> {
        let mut moved = self.move_components(items)?;
        let names = items.iter().map(|item| item.kind.name());
        let saved = self.document.components.iter().filter(|saved| !moved.used.contains(&&*saved.values.name));
        let records = self.matched(Namespace::Component, names, saved, |saved| &saved.values);
        for (item, saved) in items.iter().zip(records) {
            let name = item.kind.name();
            let (owners, bytes) = match (moved.values.remove(name), saved) {
                (Some(column), _) => (column.owners, column.bytes.into()),
                (None, Some(saved)) => self.convert_column(item, saved)?,
                (None, None) => Default::default(),
            };
            let supplied = self.migration.supplied(name, &item.shape)?;
            let column = SavedColumn { owners: &owners, bytes: &bytes, supplied: supplied.as_deref() };
            if (item.read)(&mut self.stores, &mut self.structure, column).map_err(unreadable(name))? {
                self.migration.notes.defaulted.insert(name.into());
            }
        }
        Ok(())
    }

    /// The owners of a component's saved values, and those values in its present shape.
    fn convert_column(
        &mut self,
        item: &ComponentItem<S>,
        saved: &'a ComponentValues,
    ) -> Result<(Vec<u32>, Cow<'a, [u8]>), LoadError> {
        let owners = self.owners(item.kind, saved)?;
        let default_in = |&archetype| lazy_default(&item.shape, move |out| (item.write_default)(archetype, out));
        let defaults: Vec<_> = S::Archetype::ALL.iter().map(default_in).collect();
        let mut base = |position: usize| {
            let owner = Some(owners[position]).filter(|&owner| owner != NOWHERE)?;
            defaults[S::INFO.archetype_at(self.structure.at(owner).table).index()].as_ref()
        };
        let bytes = self.migration.bytes(item.kind.name(), saved.values.parts(), &item.shape, None, &mut base)?;
        Ok((owners, bytes))
    }

    /// The entity that had each of the saved values.
    fn holders(&self, saved: &ComponentValues) -> Result<Vec<u32>, LoadError> {
        let populations = saved.archetypes.iter().map(|&position| self.document.archetypes.get(position as usize));
        let populations: Option<Vec<_>> = populations.collect();
        let populations = populations.ok_or_else(|| LoadError::corrupt("a component names an unknown archetype"))?;
        let (mut may_own, mut holders) = (self.is_saved.clone(), Vec::new());
        for &index in populations.into_iter().flat_map(|population| &population.entities).chain(&saved.holders) {
            let is_first = may_own.get_mut(index as usize).is_some_and(core::mem::take);
            require(is_first, "a component belongs to a dead entity, or twice to one")?;
            holders.push(index);
        }
        require(holders.len() as u64 == saved.values.count, "a component has the wrong number of values")?;
        Ok(holders)
    }

    /// The entity that takes each of the saved values.
    fn owners(&mut self, component: S::Component, saved: &ComponentValues) -> Result<Vec<u32>, LoadError> {
        let always_fits = |info: &ArchetypeInfo<S>| info.fits(component) && info.state_data(component).is_none();
        let fits: Vec<_> = S::INFO.archetypes.iter().map(always_fits).collect();
        let (mut owners, mut misfits) = (self.holders(saved)?, vec![false; fits.len()]);
        for owner in &mut owners {
            let takes_it = self.place_of(*owner).is_some_and(|at| {
                let archetype = S::INFO.archetype_at(at.table).index();
                let takes_it = fits[archetype] || self.structure.takes::<S>(at, component);
                misfits[archetype] |= !takes_it;
                takes_it
            });
            if !takes_it {
                *owner = NOWHERE;
            }
        }
        let misfits = S::Archetype::NAMES.iter().zip(misfits).filter(|(_, misfit)| *misfit);
        self.migration.notes.dropped.extend(misfits.map(|(archetype, _)| format!("{archetype}.{}", component.name())));
        Ok(owners)
    }

    /// The local state of systems goes straight to the new stores.
    fn read_resources(&mut self, items: &SavedItems<S>) -> Result<Vec<Assignment<S::Resources>>, LoadError> {
        let moved = self.move_resources(&items.resources)?;
        let is_left = |name: &str| !moved.used.contains(&name) && !constants::is_constant::<S>(name);
        let saved = self.document.resources.iter().filter(|saved| is_left(&saved.name));
        let records = self.matched(Namespace::Resource, items.value_names(), saved, |saved| saved);
        let (resources, locals) = records.split_at(items.resources.len());
        for (item, &saved) in items.locals.iter().zip(locals) {
            self.read_value(item, saved)?(&mut self.stores);
        }
        let read = items.resources.iter().zip(resources).map(|(item, &saved)| match moved.values.get(item.name) {
            Some(bytes) => (item.read)(Some(bytes)).map_err(unreadable(item.name)),
            None => self.read_value(item, saved),
        });
        read.collect()
    }

    fn read_value<W>(&mut self, item: &ValueItem<W>, saved: Option<&Values>) -> Result<Assignment<W>, LoadError> {
        let bytes = match saved {
            Some(saved) => {
                let default = lazy_default(&item.shape, &item.write_default);
                Some(self.migration.bytes(item.name, saved.parts(), &item.shape, None, &mut |_| default.as_ref())?)
            }
            None => {
                let supplied = self.migration.supplied(item.name, &item.shape)?;
                // It used to be constant, so the game has given the world its value.
                if supplied.is_none() && constants::checksum_in::<S>(self.document, item.name).is_some() {
                    return Ok(Box::new(|_| {}));
                }
                self.migration.notes.defaulted.insert(item.name.into());
                supplied.map(Into::into)
            }
        };
        (item.read)(bytes.as_deref()).map_err(unreadable(item.name))
    }
}
