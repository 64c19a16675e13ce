//! The replicated items, each with the functions that know its type.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::borrow::Borrow;

use ecsgen_runtime::internal::{
    Cardinality, Component, Description, Event, Input, ItemList, Keeping, Log, Member, Payload, Relation, Replication,
    Resource, Sink, Stored, TableSet, checksum_of_constant, remote,
};
use ecsgen_runtime::{Constant, Entity, Kind, Replicates, World};

use crate::form::{Form, Saved, spelled};

/// What a record can have a part for.
pub(crate) struct Item<S: Replicates> {
    pub how: Replication,
    pub kind: ItemKind<S>,
    /// A relation has one, which is its payload.
    pub leaves: Vec<Form>,
    /// Whether these are the bytes of a value.
    pub is_valid: fn(&[u8]) -> bool,
}

pub(crate) enum ItemKind<S: Replicates> {
    Component(ComponentItem<S>),
    Partition(S::Partition),
    Relation(RelationItem<S>),
    Resource(Box<dyn ResourceItem<S>>),
    /// A count of an entity's teleports.
    Jumps,
    /// The seed, and for each predicted system how many more steps there have been than runs of it.
    Chance,
}

pub(crate) struct ComponentItem<S: Replicates> {
    pub component: S::Component,
    /// Returns whether the entity has it.
    pub encode: fn(&World<S>, Entity, &mut Saved) -> bool,
    pub decode: fn(&[u8]) -> Option<S::Value>,
}

/// Takes the target of a pair, or none for an orphan, and the payload.
pub(crate) type EachPair<'a> = &'a mut dyn FnMut(Option<Entity>, &[u8]);

type TestOfTarget<'a> = &'a dyn Fn(Option<Entity>) -> bool;

pub(crate) struct RelationItem<S: Replicates> {
    pub relation: S::Relation,
    pub is_symmetric: bool,
    pub encode: fn(&World<S>, Entity, &mut Saved, EachPair<'_>),
    /// Removes those of a source's pairs whose targets do not pass.
    pub retain: fn(&mut World<S>, Entity, TestOfTarget<'_>),
    /// Returns whether it could.
    pub link: fn(&mut World<S>, Entity, Option<Entity>, &[u8]) -> bool,
}

pub(crate) trait ResourceItem<S: Replicates>: Send + Sync {
    fn encode(&self, world: &World<S>, out: &mut Saved);
    fn assign(&self, world: &mut World<S>, bytes: &[u8]);
}

struct ResourceOf<S: Replicates, K: Description<S>>(Resource<S, K::Value>);

impl<S: Replicates, K: Description<S>> ResourceItem<S> for ResourceOf<S, K> {
    fn encode(&self, world: &World<S>, out: &mut Saved) {
        K::encode(self.0.field.0(&world.resources), out);
    }

    fn assign(&self, world: &mut World<S>, bytes: &[u8]) {
        if let Ok(value) = Input::whole(bytes, K::decode) {
            *self.0.field.1(&mut world.resources) = value;
        }
    }
}

/// A handle within a value, with the tables that its entity must be in if it is typed.
pub(crate) type Named = (Entity, Option<&'static TableSet>);

/// Takes the step at which an event was sent, its bytes and its handles.
pub(crate) type EachEvent<'a> = &'a mut dyn FnMut(u64, &[u8], Vec<Named>);

pub(crate) struct EventItem<S: Replicates> {
    pub how: Replication,
    pub form: Form,
    /// The position of its log.
    pub log: usize,
    pub encode: fn(&dyn Any, &mut Saved),
    /// The handles in an event, unless these are not the bytes of one.
    pub handles: fn(&[u8]) -> Option<Vec<Named>>,
    pub send: fn(&mut World<S>, &[u8]),
    pub drain: fn(&mut World<S>, &mut Saved, EachEvent<'_>),
}

/// Gathers them from the schema's list.
pub(super) struct Gatherer<'a, S: Replicates> {
    pub resources: &'a S::Resources,
    pub items: Vec<Item<S>>,
    pub inputs: Vec<EventItem<S>>,
    pub outgoing: Vec<EventItem<S>>,
    /// The log of every event, be it replicated or not.
    pub event_logs: Vec<usize>,
    pub outline: Vec<String>,
}

pub(super) fn replication<S: Replicates>(name: &str) -> Option<Replication> {
    S::REPLICATED.iter().find(|how| how.name == name).copied()
}

/// The checksums of the replicated constants. A catalog holds only while they are those of its making.
pub(crate) fn constants<S: Replicates>(world: &World<S>) -> Vec<u64> {
    let mut constants = Constants(&world.resources, Vec::new());
    S::list(&mut constants);
    constants.1
}

struct Constants<'a, Resources>(&'a Resources, Vec<u64>);

impl<S: Replicates> ItemList<S> for Constants<'_, S::Resources> {
    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {
        if replication::<S>(member.name).is_some() {
            self.1.push(checksum_of_constant::<K>(member.field.0(self.0)));
        }
    }
}

impl<S: Replicates> Gatherer<'_, S> {
    pub fn describe(&mut self, noun: &str, how: Replication, contents: &str) {
        let step = how.step.map_or(String::new(), |step| format!(" in steps of {step}"));
        let to = if how.to_owner { " to its owner" } else { "" };
        self.outline.push(format!("{noun} {}: {contents}{step}{to}", how.name));
    }

    fn add<K: Description<S>>(&mut self, noun: &str, how: Replication, kind: ItemKind<S>) {
        let (shape, is_relation) = (K::shape(), matches!(kind, ItemKind::Relation(_)));
        self.describe(noun, how, &spelled(&shape));
        let form = Form::of(&shape, how.step);
        let leaves = if is_relation { [form].into() } else { form.leaves() };
        self.items.push(Item { how, kind, leaves, is_valid: |bytes| Input::whole(bytes, K::decode).is_ok() });
    }
}

fn named<S, K: Description<S>>(value: &mut K::Value) -> Vec<Named> {
    let mut named = Vec::new();
    remote::handles::<S, K>(value, |entity, tables| named.push((entity, tables)));
    named
}

impl<S: Replicates> ItemList<S> for Gatherer<'_, S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        let component = <K::Value as Component<S>>::KIND;
        // The feed has every replicated component, so nothing is compiled for most others.
        if const { S::COMPONENTS[<K::Value as Stored<S>>::INDEX].is_some() }
            && let Some(how) = replication::<S>(component.name())
        {
            let item = ComponentItem {
                component,
                encode: |world, entity, out| {
                    world.get::<K::Value>(entity).map(|value| out.put::<K>(value.borrow())).is_some()
                },
                decode: |bytes| Input::whole(bytes, K::decode).ok().map(Component::into_value),
            };
            self.add::<K>("component", how, ItemKind::Component(item));
        }
    }

    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        _: Option<fn() -> K::Value>,
    ) {
        let relation = <K::Value as Relation<S>>::KIND;
        let Some(how) = replication::<S>(relation.name()) else { return };
        let item = RelationItem {
            relation,
            is_symmetric: <K::Value as Payload<S>>::SYMMETRIC,
            encode: |world, source, out, each| {
                remote::pairs::<S, K::Value>(world, source, |target, payload| {
                    out.bytes.clear();
                    out.put::<K>(payload);
                    if out.failure.is_none() {
                        each(target, &out.bytes);
                    }
                });
            },
            retain: |world, source, passes| {
                let mut targets = Vec::new();
                remote::pairs::<S, K::Value>(world, source, |target, _| targets.push(target));
                for target in targets.into_iter().filter(|&target| !passes(target)) {
                    match target {
                        Some(target) => _ = world.unlink::<K::Value>(source, target),
                        None => _ = world.unlink_all::<K::Value>(source),
                    }
                }
            },
            link: |world, source, target, bytes| {
                Input::whole(bytes, K::decode).is_ok_and(|payload| remote::link(world, source, payload, target))
            },
        };
        let info = &S::INFO.relations[relation.index()];
        let noun = match (info.cardinality, item.is_symmetric) {
            (Cardinality::ManyToOne, _) => "many-to-one relation",
            (Cardinality::OneToOne, false) => "one-to-one relation",
            (Cardinality::OneToOne, true) => "symmetric one-to-one relation",
            (Cardinality::ManyToMany, false) => "many-to-many relation",
            (Cardinality::ManyToMany, true) => "symmetric many-to-many relation",
        };
        self.add::<K>(noun, how, ItemKind::Relation(item));
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        if let Some(how) = replication::<S>(member.name) {
            self.add::<K>("resource", how, ItemKind::Resource(Box::new(ResourceOf::<S, K>(member))));
        }
    }

    fn constant<K: Description<S>>(&mut self, member: Member<S::Resources, Constant<K::Value>>) {
        if let Some(how) = replication::<S>(member.name) {
            let checksum = checksum_of_constant::<K>(member.field.0(self.resources));
            self.describe("constant", how, &format!("checksum {checksum:016x}"));
        }
    }

    fn event<K: Description<S, Value: Event<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        log: Member<S::Stores, Log<K::Value>>,
    ) {
        let position = <K::Value as Event<S>>::POSITION;
        self.event_logs.push(position);
        let Some(how) = replication::<S>(log.name) else { return };
        let shape = K::shape();
        self.describe(if log.is_input { "input" } else { "event" }, how, &spelled(&shape));
        let item = EventItem {
            how,
            form: if log.is_input { Form::of_input(&shape, how.step) } else { Form::of(&shape, how.step) },
            log: position,
            encode: |event, out| event.downcast_ref().into_iter().for_each(|event| out.put::<K>(event)),
            handles: |bytes| Input::whole(bytes, K::decode).ok().map(|mut event| named::<S, K>(&mut event)),
            send: |world, bytes| Input::whole(bytes, K::decode).into_iter().for_each(|event| world.send(event)),
            drain: |world, out, each| {
                for mut sent in remote::drain_for_clients::<S, K::Value>(world) {
                    out.bytes.clear();
                    out.put::<K>(&sent.event);
                    if out.failure.is_none() {
                        each(sent.step, &out.bytes, named::<S, K>(&mut sent.event));
                    }
                }
            },
        };
        if log.is_input { &mut self.inputs } else { &mut self.outgoing }.push(item);
    }
}
