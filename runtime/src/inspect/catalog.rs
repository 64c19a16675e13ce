//! A schema's items as an inspector sees them, with the types erased.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::marker::PhantomData;

use super::timers::TimerValues;
use super::{Datum, Edit, EditError, Inspectable, Item, Key};
use crate::accessor::Accessor;
use crate::items::{Description, ItemList, Keeping, Member, Resource};
use crate::reflection::heap::{Scale, block};
use crate::reflection::{Comparison, EXCERPT, Reflection};
use crate::storage::{Column, Log, Store, Stored};
use crate::structure::{PairKey, TableSet};
use crate::world::schema::{Component, Event, Relation};
use crate::{Constant, Entity, Kind, World};

/// Which comparisons an item counts in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is in checksums and snapshots.
    Saved,
    /// It is saved, and the game sets it between steps.
    Input,
    /// It is `transient` or `derived`.
    Unsaved,
    /// It is a `constant` resource.
    Constant,
}

/// Each list is in the order of the schema's enum, if there is one.
pub(super) struct Catalog<S: Inspectable> {
    pub(super) components: Vec<Entry<S>>,
    pub(super) required_in: Vec<&'static TableSet>,
    pub(super) optional_in: Vec<&'static TableSet>,
    pub(super) relations: Vec<Entry<S>>,
    pub(super) resources: Vec<(&'static str, Entry<S>)>,
    pub(super) events: Vec<(&'static str, Reader<S>)>,
    /// Each adds the events of one kind that are waiting.
    pub(super) event_weights: Vec<WeighEvents<S>>,
}

/// The last so many events from a cursor on, and the cursor after them.
type Reader<S> = Box<dyn Fn(&mut World<S>, u64, usize) -> (Vec<Datum>, u64) + Send + Sync>;

type WeighEvents<S> = Box<dyn Fn(&mut <S as crate::Schema>::Stores, &mut Scale) + Send + Sync>;

pub(super) struct Entry<S: Inspectable> {
    pub standing: Standing,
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
    /// For a value that reads differently as time passes: a text that changes only if the value is written.
    fn timeless(&self, _world: &World<S>, _item: Item<S>) -> Option<String> {
        None
    }
}

/// Where values of type `T` are kept.
trait Home<S: Inspectable, T>: Send + Sync + 'static {
    fn get<'w>(&self, world: &'w World<S>, item: Item<S>) -> Option<impl Borrow<T> + use<'w, Self, S, T>>;
    fn weigh(&self, world: &World<S>, reflection: &Reflection<T>, scale: &mut Scale);
    /// Changes the value in a way that its watchers see.
    fn change(&self, world: &mut World<S>, item: Item<S>, change: impl FnOnce(&mut T)) -> Option<()>;
}

impl<S: Inspectable, T, H: Home<S, T>> Values<S> for (H, Reflection<T>) {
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

    fn weigh(&self, world: &World<S>, reflection: &Reflection<C>, scale: &mut Scale) {
        for (column, rows) in Store::<S, C>::extents(&world.structure) {
            reflection.weigh(C::store(&world.stores).columns[column].range(0, rows.len()), scale);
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

    fn weigh(&self, world: &World<S>, reflection: &Reflection<R>, scale: &mut Scale) {
        reflection.weigh(R::payloads(&world.stores).values.iter().flatten(), scale);
    }

    fn change(&self, world: &mut World<S>, item: Item<S>, change: impl FnOnce(&mut R)) -> Option<()> {
        let key = world.key_of(item)?;
        R::payloads_mut(&mut world.stores).get_mut(key).map(|mut payload| change(&mut payload))
    }
}

impl<S: Inspectable, T: 'static> Home<S, T> for Accessor<S::Resources, T> {
    fn get<'w>(&self, world: &'w World<S>, _: Item<S>) -> Option<impl Borrow<T> + use<'w, S, T>> {
        Some(self.0(&world.resources))
    }

    fn weigh(&self, world: &World<S>, reflection: &Reflection<T>, scale: &mut Scale) {
        reflection.weigh([self.0(&world.resources)], scale);
    }

    fn change(&self, world: &mut World<S>, _: Item<S>, change: impl FnOnce(&mut T)) -> Option<()> {
        change(self.1(&mut world.resources));
        Some(())
    }
}

struct InConstant<S: Inspectable, T>(Accessor<S::Resources, Constant<T>>);

impl<S: Inspectable, T: 'static> Home<S, T> for InConstant<S, T> {
    fn get<'w>(&self, world: &'w World<S>, _: Item<S>) -> Option<impl Borrow<T> + use<'w, S, T>> {
        Some(&**self.0.0(&world.resources))
    }

    /// No snapshot holds it.
    fn weigh(&self, _: &World<S>, _: &Reflection<T>, _: &mut Scale) {}

    fn change(&self, _: &mut World<S>, _: Item<S>, _: impl FnOnce(&mut T)) -> Option<()> {
        None
    }
}

struct InLocal<S: Inspectable, T>(Accessor<S::Stores, T>);

impl<S: Inspectable, T: 'static> Home<S, T> for InLocal<S, T> {
    fn get<'w>(&self, world: &'w World<S>, _: Item<S>) -> Option<impl Borrow<T> + use<'w, S, T>> {
        Some(self.0.0(&world.stores))
    }

    fn weigh(&self, world: &World<S>, reflection: &Reflection<T>, scale: &mut Scale) {
        reflection.weigh([self.0.0(&world.stores)], scale);
    }

    fn change(&self, world: &mut World<S>, _: Item<S>, change: impl FnOnce(&mut T)) -> Option<()> {
        change(self.0.1(&mut world.stores));
        Some(())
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
    fn new<K: Description<S>, R: Keeping<K::Value>>(home: impl Home<S, K::Value>, is_input: bool) -> Self {
        let saved = if is_input { Standing::Input } else { Standing::Saved };
        let standing = if R::IS_SAVED { saved } else { Standing::Unsaved };
        Self { standing, bytes: size_of::<K::Value>(), values: Box::new((home, K::reflection())) }
    }
}

impl<S: Inspectable> ItemList<S> for Catalog<S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        let mut entry = Entry::new::<K, R>(InStore, false);
        if let Some(timing) = K::Value::TIMER {
            entry.values = Box::new(TimerValues { timing, stored: entry.values });
        }
        self.components.push(entry);
        self.required_in.push(K::Value::REQUIRED_IN);
        self.optional_in.push(K::Value::OPTIONAL_IN);
    }

    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        _: Option<fn() -> K::Value>,
    ) {
        self.relations.push(Entry::new::<K, R>(InPairs(PhantomData), false));
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        self.resources.push((member.name, Entry::new::<K, R>(member.field, member.is_input)));
    }

    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {
        let values = Box::new((InConstant(member.field), K::reflection()));
        self.resources
            .push((member.name, Entry { standing: Standing::Constant, bytes: size_of::<K::Value>(), values }));
    }

    /// Local state is shown as a resource.
    fn local<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Member<S::Stores, K::Value>) {
        self.resources.push((member.name, Entry::new::<K, R>(InLocal(member.field), false)));
    }

    fn event<K: Description<S, Value: Event<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        self.add_event(log.name, K::reflection());
    }
}

impl<S: Inspectable> Catalog<S> {
    pub(super) fn new() -> Self {
        let (components, required_in, optional_in, relations, resources, events, event_weights) = Default::default();
        let mut catalog = Self { components, required_in, optional_in, relations, resources, events, event_weights };
        S::list(&mut catalog);
        catalog
    }

    fn add_event<E: Event<S>>(&mut self, name: &'static str, reflection: Reflection<E>) {
        let weighed = Reflection(reflection.0.clone());
        self.event_weights.push(Box::new(move |stores, scale| {
            let events = &E::LOG(stores).items;
            scale.bytes += block(size_of_val(&events[..]));
            weighed.weigh(events, scale);
        }));
        let reader = move |world: &mut World<S>, cursor, most| {
            let log = E::LOG(&mut world.stores);
            let unread = log.unread(cursor);
            let latest = unread[unread.len().saturating_sub(most)..].iter();
            (latest.filter_map(|event| reflection.0.read(event, &[], EXCERPT)).collect(), log.control().end)
        };
        self.events.push((name, Box::new(reader)));
    }

    /// The entry of the item's component, relation or resource.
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

    pub(super) fn standing(&self, item: Item<S>) -> Standing {
        self.entry(item).map_or(Standing::Saved, |entry| entry.standing)
    }
}
