//! All that generated code tells an inspector of a schema, with the types erased.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::marker::PhantomData;

use super::heap::{Scale, block};
use super::mirror::{Comparison, EXCERPT, Mirror, Way};
use super::rows::Visits;
use super::{Datum, Edit, EditError, Inspectable, Item, Key, Looping};
use crate::storage::{Column, Store};
use crate::structure::{PairKey, TableSet};
use crate::world::schema::{Component, Event, Relation};
use crate::{Entity, Kind, World};

/// The part that an item has in the simulation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is in checksums and snapshots.
    Saved,
    /// The same, and the game sets it between steps.
    Input,
    /// It is `transient` or `derived`.
    Unsaved,
}

/// Each list is in the order of the schema's enum, if there is one.
pub struct Catalog<S: Inspectable> {
    pub(super) components: Vec<Entry<S>>,
    pub(super) required_in: Vec<&'static TableSet>,
    pub(super) optional_in: Vec<&'static TableSet>,
    pub(super) relations: Vec<Entry<S>>,
    pub(super) resources: Vec<(&'static str, Entry<S>)>,
    pub(super) events: Vec<(&'static str, Reader<S>)>,
    /// Each adds the events of one kind that are waiting.
    pub(super) event_weights: Vec<WeighEvents<S>>,
    pub(super) systems: Vec<(Looping, Visits<S>)>,
}

/// The last so many events from a cursor on, and the cursor after them.
type Reader<S> = Box<dyn Fn(&mut World<S>, u64, usize) -> (Vec<Datum>, u64) + Send + Sync>;

type WeighEvents<S> = Box<dyn Fn(&mut <S as crate::Schema>::Stores, &mut Scale) + Send + Sync>;

pub(super) struct Entry<S: Inspectable> {
    pub role: Role,
    /// The size of one value.
    pub bytes: usize,
    pub values: Box<dyn Values<S>>,
}

/// The values of one component, relation or resource.
pub(super) trait Values<S: Inspectable>: Send + Sync {
    fn read(&self, world: &World<S>, item: Item<S>, path: &[Key], limit: usize) -> Option<Datum>;
    fn compare(&self, worlds: [&World<S>; 2], item: Item<S>, comparison: &mut Comparison);
    fn edit(&self, world: &mut World<S>, item: Item<S>, path: &[Key], edit: &Edit) -> Result<(), EditError>;
    /// Adds what they all own on the heap.
    fn weigh(&self, world: &World<S>, scale: &mut Scale);
}

/// Where values of type `T` are kept.
trait Home<S: Inspectable, T>: Send + Sync + 'static {
    fn get<'w>(&self, world: &'w World<S>, item: Item<S>) -> Option<impl Borrow<T> + use<'w, Self, S, T>>;
    fn weigh(&self, world: &World<S>, mirror: &Mirror<T>, scale: &mut Scale);
    /// Changes the value in a way that its watchers see.
    fn change(&self, world: &mut World<S>, item: Item<S>, change: impl FnOnce(&mut T)) -> Option<()>;
}

impl<S: Inspectable, T, H: Home<S, T>> Values<S> for (H, Mirror<T>) {
    fn read(&self, world: &World<S>, item: Item<S>, path: &[Key], limit: usize) -> Option<Datum> {
        self.1.0.read(self.0.get(world, item)?.borrow(), path, limit)
    }

    fn compare(&self, worlds: [&World<S>; 2], item: Item<S>, comparison: &mut Comparison) {
        let values = worlds.map(|world| self.0.get(world, item));
        comparison.of(&self.1, values.each_ref().map(|value| value.as_ref().map(Borrow::borrow)));
    }

    fn edit(&self, world: &mut World<S>, item: Item<S>, path: &[Key], edit: &Edit) -> Result<(), EditError> {
        let checked = {
            let value = self.0.get(world, item).ok_or(EditError::Absent)?;
            self.1.0.check(value.borrow(), path, edit, &world.structure)?
        };
        self.0.change(world, item, checked).ok_or(EditError::Absent)
    }

    fn weigh(&self, world: &World<S>, scale: &mut Scale) {
        if core::mem::needs_drop::<T>() {
            self.0.weigh(world, &self.1, scale);
        }
    }
}

struct InStore;

impl<S: Inspectable, C: Component<S>> Home<S, C> for InStore {
    fn get<'w>(&self, world: &'w World<S>, item: Item<S>) -> Option<impl Borrow<C> + use<'w, S, C>> {
        world.get::<C>(item.entity()?)
    }

    fn weigh(&self, world: &World<S>, mirror: &Mirror<C>, scale: &mut Scale) {
        for (column, rows) in Store::<S, C>::extents(&world.structure) {
            mirror.weigh(C::store(&world.stores).columns[column].range(0, rows.len()), scale);
        }
    }

    fn change(&self, world: &mut World<S>, item: Item<S>, change: impl FnOnce(&mut C)) -> Option<()> {
        world.modify(item.entity()?, change).ok()
    }
}

struct InPairs<R>(PhantomData<fn() -> R>);

impl<S: Inspectable, R: Relation<S>> Home<S, R> for InPairs<R> {
    fn get<'w>(&self, world: &'w World<S>, item: Item<S>) -> Option<impl Borrow<R> + use<'w, S, R>> {
        R::payloads(&world.stores).get(world.key_of(item)?)
    }

    fn weigh(&self, world: &World<S>, mirror: &Mirror<R>, scale: &mut Scale) {
        mirror.weigh(R::payloads(&world.stores).values.iter().flatten(), scale);
    }

    fn change(&self, world: &mut World<S>, item: Item<S>, change: impl FnOnce(&mut R)) -> Option<()> {
        let key = world.key_of(item)?;
        R::payloads_mut(&mut world.stores).get_mut(key).map(|mut payload| change(&mut payload))
    }
}

impl<S: Inspectable, T: 'static> Home<S, T> for Way<S::Resources, T> {
    fn get<'w>(&self, world: &'w World<S>, _: Item<S>) -> Option<impl Borrow<T> + use<'w, S, T>> {
        self.0(&world.resources)
    }

    fn weigh(&self, world: &World<S>, mirror: &Mirror<T>, scale: &mut Scale) {
        mirror.weigh(self.0(&world.resources), scale);
    }

    fn change(&self, world: &mut World<S>, _: Item<S>, change: impl FnOnce(&mut T)) -> Option<()> {
        self.1(&mut world.resources).map(change)
    }
}

struct InLocal<S: Inspectable, T>(Way<S::Stores, T>);

impl<S: Inspectable, T: 'static> Home<S, T> for InLocal<S, T> {
    fn get<'w>(&self, world: &'w World<S>, _: Item<S>) -> Option<impl Borrow<T> + use<'w, S, T>> {
        self.0.0(&world.stores)
    }

    fn weigh(&self, world: &World<S>, mirror: &Mirror<T>, scale: &mut Scale) {
        mirror.weigh(self.0.0(&world.stores), scale);
    }

    fn change(&self, world: &mut World<S>, _: Item<S>, change: impl FnOnce(&mut T)) -> Option<()> {
        self.0.1(&mut world.stores).map(change)
    }
}

impl<S: Inspectable> World<S> {
    /// The pairs that leave an entity, each with its target, which for an orphan is dead.
    pub(super) fn leaving(&self, source: Entity, relation: S::Relation) -> impl Iterator<Item = (PairKey, Entity)> {
        let graph = self.structure.graph(relation.index());
        let keys = self.structure.locate(source).into_iter().flat_map(|at| graph.leaving(at.index));
        keys.filter_map(|key| {
            Some((key, graph.target(key).map(|index| self.structure.entity(index)).or(graph.lost_target(key))?))
        })
    }

    fn key_of(&self, item: Item<S>) -> Option<PairKey> {
        let Item::Payload(source, relation, target) = item else { return None };
        match self.structure.locate(source).zip(self.structure.locate(target)) {
            Some((source, target)) => self.structure.graph(relation.index()).find(source.index, target.index),
            None => self.leaving(source, relation).find(|&(_, lost)| lost == target).map(|(key, _)| key),
        }
    }
}

impl<S: Inspectable> Entry<S> {
    fn new<T: 'static>(role: Role, home: impl Home<S, T>, mirror: Mirror<T>) -> Self {
        Self { role, bytes: size_of::<T>(), values: Box::new((home, mirror)) }
    }
}

impl<S: Inspectable> Catalog<S> {
    pub(super) fn new() -> Self {
        let (components, required_in, optional_in, relations, resources, events, event_weights, systems) =
            Default::default();
        let mut catalog =
            Self { components, required_in, optional_in, relations, resources, events, event_weights, systems };
        S::describe(&mut catalog);
        catalog
    }

    /// Adds the next component.
    pub fn component<C: Component<S>>(&mut self, role: Role, mirror: Mirror<C>) {
        self.components.push(Entry::new(role, InStore, mirror));
        self.required_in.push(C::REQUIRED_IN);
        self.optional_in.push(C::OPTIONAL_IN);
    }

    /// Adds the next relation.
    pub fn relation<R: Relation<S>>(&mut self, role: Role, mirror: Mirror<R>) {
        self.relations.push(Entry::new(role, InPairs(PhantomData), mirror));
    }

    /// Adds a resource.
    pub fn resource<T: 'static>(
        &mut self,
        name: &'static str,
        role: Role,
        way: Way<S::Resources, T>,
        mirror: Mirror<T>,
    ) {
        self.resources.push((name, Entry::new(role, way, mirror)));
    }

    /// Adds the `local` state of a system, which is shown as a resource.
    pub fn local<T: 'static>(&mut self, name: &'static str, role: Role, way: Way<S::Stores, T>, mirror: Mirror<T>) {
        self.resources.push((name, Entry::new(role, InLocal(way), mirror)));
    }

    /// Adds an event.
    pub fn event<E: Event<S>>(&mut self, name: &'static str, mirror: Mirror<E>) {
        let weighed = Mirror(mirror.0.clone());
        self.event_weights.push(Box::new(move |stores, scale| {
            let events = &E::LOG(stores).items;
            scale.bytes += block(size_of_val(&events[..]));
            weighed.weigh(events, scale);
        }));
        let reader = move |world: &mut World<S>, cursor, most| {
            let log = E::LOG(&mut world.stores);
            let unread = log.unread(cursor);
            let latest = unread[unread.len().saturating_sub(most)..].iter();
            (latest.filter_map(|event| mirror.0.read(event, &[], EXCERPT)).collect(), log.control().end)
        };
        self.events.push((name, Box::new(reader)));
    }

    /// Adds the next system.
    pub fn system(&mut self, looping: Looping, visits: Visits<S>) {
        self.systems.push((looping, visits));
    }

    /// That of the item's component, relation or resource.
    pub(super) fn entry(&self, item: Item<S>) -> Option<&Entry<S>> {
        match item {
            Item::Component(_, component) => self.components.get(component.index()),
            Item::Targets(_, relation) | Item::Sources(_, relation) | Item::Payload(_, relation, _) => {
                self.relations.get(relation.index())
            }
            Item::Resource(name) => self.resources.iter().find(|(known, _)| *known == name).map(|(_, entry)| entry),
            _ => None,
        }
    }

    pub(super) fn role(&self, item: Item<S>) -> Role {
        self.entry(item).map_or(Role::Saved, |entry| entry.role)
    }
}
