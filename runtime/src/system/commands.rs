//! Structural changes that a system asks for, to be applied at the next flush.

use alloc::collections::VecDeque;
use core::marker::PhantomData;

use crate::blueprint::Builder;
use crate::schema::{Bundle, Component, Relation, Schema, State, TakesSource, TakesTarget, ToOne};
use crate::structure::{Allocator, Structure, TableId};
use crate::{Blueprint, Entity, Handle, Holder, Id, Reason, Refused};

/// Values wait in queues of their own, in the same order, so that a command stays small.
pub(crate) enum Op<S: Schema> {
    /// Takes a bundle. The commands that complete the entity follow, and then `Announce`.
    Place(Entity, TableId),
    StartFlag(Entity, S::Partition, u8),
    Announce(Entity),
    /// Takes a holder.
    Add(Entity, S::Archetype, Reason),
    Despawn(Entity),
    /// Takes a value.
    Insert(Entity),
    Remove(Entity, S::Component),
    /// Takes a value.
    Exchange(Entity, S::Component),
    Move(Entity, S::Partition, u8),
    Convert(Entity, S::Archetype),
    /// Takes a bundle.
    ConvertWith(Entity),
    /// Takes a payload.
    Link(Entity, Entity),
    Retarget(Entity, Entity, S::Relation),
    /// With no target, from all of them.
    Unlink(Entity, Option<Entity>, S::Relation),
}

pub struct Queue<S: Schema> {
    pub(crate) ops: VecDeque<Op<S>>,
    pub(crate) bundles: VecDeque<S::Bundle>,
    pub(crate) holders: VecDeque<Holder<S>>,
    pub(crate) values: VecDeque<S::Value>,
    pub(crate) payloads: VecDeque<S::Payload>,
}

impl<S: Schema> Default for Queue<S> {
    fn default() -> Self {
        Self {
            ops: VecDeque::new(),
            bundles: VecDeque::new(),
            holders: VecDeque::new(),
            values: VecDeque::new(),
            payloads: VecDeque::new(),
        }
    }
}

/// The marker of a system that has `spawn`.
pub trait Spawns<S: Schema> {
    const ARCHETYPES: &'static [S::Archetype];
}

#[diagnostic::on_unimplemented(
    message = "this system may not create a `{A}`",
    note = "list the archetype under the system's `spawn` key in the schema"
)]
pub trait MaySpawn<A> {}

/// A system's queue of structural changes. `G` stands for the archetypes that its `spawn` key lists.
///
/// They apply at the end of the stage, or before the next exclusive system, first in and first out. One that cannot
/// apply by then is skipped and counted; see [`World::skipped`](crate::World::skipped). Each is described under the
/// method of [`World`](crate::World) with the same name.
pub struct Commands<'a, S: Schema, G = ()> {
    queue: &'a mut Queue<S>,
    spawner: Option<(&'a mut Allocator, &'a Structure)>,
    grant: PhantomData<G>,
}

impl<'a, S: Schema> Commands<'a, S> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(queue: &'a mut Queue<S>) -> Self {
        Self { queue, spawner: None, grant: PhantomData }
    }
}

impl<'a, S: Schema, G> Commands<'a, S, G> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn spawning(queue: &'a mut Queue<S>, allocator: &'a mut Allocator, structure: &'a Structure) -> Self {
        Self { queue, spawner: Some((allocator, structure)), grant: PhantomData }
    }

    #[inline]
    fn push(&mut self, op: Op<S>) {
        self.queue.ops.push_back(op);
    }

    #[inline]
    fn reserve(&mut self) -> Entity {
        let Some((allocator, structure)) = &mut self.spawner else {
            unreachable!("a spawn grant comes with an allocator")
        };
        allocator.reserve(&structure.slots)
    }

    /// Spawns an entity. Its handle can be stored and linked at once, and is alive after the flush.
    #[inline]
    pub fn spawn<B: Blueprint<Schema = S>>(&mut self, blueprint: B) -> Id<B::Archetype>
    where
        G: MaySpawn<B::Archetype>,
    {
        let (entity, table) = (self.reserve(), blueprint.table());
        blueprint.build(&mut Deferred { queue: self.queue, entity, table });
        if !S::INFO.observers.is_empty() {
            self.push(Op::Announce(entity));
        }
        Id::assume(entity)
    }

    /// Makes an entity of a holder.
    ///
    /// # Errors
    /// If it fits none of the archetypes that the system may spawn.
    pub fn add(&mut self, holder: Holder<S>, reason: Reason) -> Result<Entity, Refused<S>>
    where
        G: Spawns<S>,
    {
        let (holder, archetype) = holder.fit(G::ARCHETYPES)?;
        let entity = self.reserve();
        self.queue.holders.push_back(holder);
        self.push(Op::Add(entity, archetype, reason));
        Ok(entity)
    }

    /// Despawns an entity.
    #[inline]
    pub fn despawn(&mut self, entity: impl Into<Entity>) {
        self.push(Op::Despawn(entity.into()));
    }

    /// Gives an entity an optional component or tag, or replaces a component's value.
    #[inline]
    pub fn insert<C: Component<S>>(&mut self, entity: impl Into<Entity>, component: C) {
        let entity = entity.into();
        self.queue.values.push_back(component.into_value());
        self.push(Op::Insert(entity));
    }

    /// Takes an optional component or tag away.
    #[inline]
    pub fn remove<C: Component<S>>(&mut self, entity: impl Into<Entity>) {
        self.push(Op::Remove(entity.into(), C::KIND));
    }

    /// Removes `Old` and inserts `new`, or does neither.
    #[inline]
    pub fn exchange<Old: Component<S>>(&mut self, entity: impl Into<Entity>, new: impl Component<S>) {
        let entity = entity.into();
        self.queue.values.push_back(new.into_value());
        self.push(Op::Exchange(entity, Old::KIND));
    }

    /// Moves an entity to a state.
    #[inline]
    pub fn move_to<P: State<Schema = S>>(&mut self, entity: impl Into<Entity>, state: P) {
        self.push(Op::Move(entity.into(), P::PARTITION, state.index() as u8));
    }

    /// Turns an entity into another archetype, keeping the components that both have.
    pub fn convert<A: Bundle<Schema = S>>(&mut self, entity: impl Into<Entity>)
    where
        G: MaySpawn<A>,
    {
        self.push(Op::Convert(entity.into(), A::KIND));
    }

    /// Turns an entity into another archetype, with these values.
    pub fn convert_with<A: Bundle<Schema = S>>(&mut self, entity: impl Into<Entity>, bundle: A)
    where
        G: MaySpawn<A>,
    {
        let entity = entity.into();
        self.queue.bundles.push_back(bundle.into_any());
        self.push(Op::ConvertWith(entity));
    }

    /// Links a source to a target.
    #[inline]
    pub fn link<R, A: Handle, B: Handle>(&mut self, source: A, payload: R, target: B)
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        self.queue.payloads.push_back(payload.into_any());
        self.push(Op::Link(source.into(), target.into()));
    }

    /// Points a source's pair at another target, keeping its payload.
    #[inline]
    pub fn retarget<R: ToOne<S> + Clone>(&mut self, source: impl Into<Entity>, target: impl Into<Entity>) {
        self.push(Op::Retarget(source.into(), target.into(), R::KIND));
    }

    /// Removes a pair.
    #[inline]
    pub fn unlink<R: Relation<S>>(&mut self, source: impl Into<Entity>, target: impl Into<Entity>) {
        self.push(Op::Unlink(source.into(), Some(target.into()), R::KIND));
    }

    /// Removes all of a source's pairs, or its orphan.
    #[inline]
    pub fn unlink_all<R: Relation<S>>(&mut self, source: impl Into<Entity>) {
        self.push(Op::Unlink(source.into(), None, R::KIND));
    }
}

struct Deferred<'a, S: Schema> {
    queue: &'a mut Queue<S>,
    entity: Entity,
    table: TableId,
}

impl<S: Schema> Builder<S> for Deferred<'_, S> {
    #[inline]
    fn bundle<A: Bundle<Schema = S>>(&mut self, bundle: A) {
        self.queue.bundles.push_back(bundle.into_any());
        self.queue.ops.push_back(Op::Place(self.entity, self.table));
    }

    #[inline]
    fn flag(&mut self, partition: S::Partition, state: u8) {
        self.queue.ops.push_back(Op::StartFlag(self.entity, partition, state));
    }

    #[inline]
    fn optional<C: Component<S>>(&mut self, component: C) {
        self.queue.values.push_back(component.into_value());
        self.queue.ops.push_back(Op::Insert(self.entity));
    }

    #[inline]
    fn link<R: Relation<S>>(&mut self, payload: R, target: Entity) {
        self.queue.payloads.push_back(payload.into_any());
        self.queue.ops.push_back(Op::Link(self.entity, target));
    }
}
