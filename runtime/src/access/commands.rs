//! Structural changes that a system queues, to be applied at the next flush.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::recipient::Recipient;
use super::strict::{Fits, Insert, MoveTo, Remove, SourceOf, TargetOf, check_insert};
use crate::structure::{Allocator, Structure};
use crate::system::Skipped;
use crate::world::schema::{BundleIn, Component, IntoState, Relation, Schema, TakesSource, TakesTarget, ToOne};
use crate::world::{BlueprintIn, CommandQueue, Holder, Refused, World};
use crate::{Entity, Handle, Id, Reason};

/// Names a type without holding one.
type Marker<M> = fn() -> M;

/// The marker of a system that has `spawn`.
pub trait Spawns<S: Schema> {
    /// What it lists.
    const ARCHETYPES: &'static [S::Archetype];
}

/// The marker of a system whose `spawn` lists `A`. A helper that spawns an `A` for several systems takes
/// `&mut Commands<Schema, impl MaySpawn<A>>`.
#[diagnostic::on_unimplemented(
    message = "this system may not create a `{A}`",
    note = "list the archetype under the system's `spawn` key in the schema"
)]
pub trait MaySpawn<A> {}

/// A system's queue of structural changes. `G` stands for the archetypes that its `spawn` key lists, and `M` for
/// the schema that says which typed handles [fit](Fits) a command.
///
/// They apply at the end of the stage, or before the next exclusive system, first in and first out. One that cannot
/// apply by then is skipped and counted; see [`World::skipped`]. Each is described under the method of [`World`] with
/// the same name.
pub struct Commands<'a, S: Schema, G = (), M = S> {
    queue: Recipient<'a, CommandQueue<S>>,
    spawner: Option<(&'a mut Allocator, &'a Structure)>,
    /// It takes the world's values, so it may leave its thread only if they may.
    markers: PhantomData<(G, Marker<M>, &'a mut S::Stores)>,
}

impl<'a, S: Schema, G, M> Commands<'a, S, G, M> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(queue: &'a mut CommandQueue<S>) -> Self {
        Self { queue: Recipient::new(queue), spawner: None, markers: PhantomData }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn spawning(queue: &'a mut CommandQueue<S>, allocator: &'a mut Allocator, structure: &'a Structure) -> Self {
        Self { queue: Recipient::new(queue), spawner: Some((allocator, structure)), markers: PhantomData }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn dry() -> Self {
        Self { queue: Recipient::DRY, spawner: None, markers: PhantomData }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn take_wanted(&mut self) -> bool {
        self.queue.take_wanted()
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn count_if_grown(&mut self) -> Option<usize> {
        self.queue.take_opened().map(CommandQueue::<S>::len)
    }

    #[inline(always)]
    fn push(&mut self, command: impl FnOnce(&mut World<S>, &mut Skipped) + Send + 'static) {
        if let Some(queue) = self.queue.open() {
            queue.push(command);
        }
    }

    /// For a command that holds components or payloads, and has passed `assert_may_queue!` for them.
    #[inline(always)]
    fn push_values(&mut self, command: impl FnOnce(&mut World<S>, &mut Skipped) + 'static) {
        let Some(queue) = self.queue.open() else { return };
        // SAFETY: if they are not `Send`, then neither are the world's stores, the world or `self`; and the assertion
        // has shown that no system runs on another thread.
        unsafe { queue.push_unchecked(command) }
    }

    #[inline(always)]
    fn reserve(&mut self) -> Entity {
        match &mut self.spawner {
            Some((allocator, structure)) => allocator.reserve(structure),
            // In a dry run, a handle that is as dead as any that is only reserved.
            None => Entity::new(u32::MAX, 0),
        }
    }

    /// Spawns an entity. Its handle can be stored and linked at once, and is alive after the flush.
    #[inline(always)]
    pub fn spawn<B: BlueprintIn<S>>(&mut self, blueprint: B) -> Id<B::Bundle>
    where
        G: MaySpawn<B::Bundle>,
    {
        assert_may_queue!(B::MAY_QUEUE);
        let entity = self.reserve();
        self.push_values(move |world, skipped| world.apply_spawn(entity, blueprint, skipped));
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
        assert_may_queue!(S::VALUES_MAY_QUEUE);
        let (holder, archetype) = holder.fit(G::ARCHETYPES)?;
        let entity = self.reserve();
        self.push_values(move |world, _| world.apply_add(entity, holder, archetype, reason));
        Ok(entity)
    }

    /// Despawns an entity.
    #[inline(always)]
    pub fn despawn(&mut self, entity: impl Into<Entity>) {
        let entity = entity.into();
        self.push(move |world, skipped| skipped.note(world.apply_despawn(entity)));
    }

    /// Gives an entity an optional component or tag, or replaces a component's value.
    #[inline(always)]
    pub fn insert<C: Component<S>>(&mut self, entity: impl Into<Entity> + Fits<M, Insert<C>>, component: C) {
        assert_may_queue!(C::MAY_QUEUE);
        let entity = entity.into();
        self.push_values(move |world, skipped| skipped.note(world.insert(entity, component)));
    }

    /// Takes an optional component or tag away.
    #[inline(always)]
    pub fn remove<C: Component<S>>(&mut self, entity: impl Into<Entity> + Fits<M, Remove<C>>) {
        let entity = entity.into();
        self.push(move |world, skipped| skipped.note(world.remove::<C>(entity)));
    }

    /// Removes `Old` and inserts `new`, or does neither.
    #[inline(always)]
    pub fn exchange<Old: Component<S>>(
        &mut self,
        entity: impl Into<Entity> + Fits<M, Remove<Old>>,
        new: impl Component<S>,
    ) {
        self.exchange_for::<Old, _, _>(entity, new);
    }

    #[inline(always)]
    fn exchange_for<Old: Component<S>, New: Component<S>, H: Into<Entity> + Fits<M, Remove<Old>>>(
        &mut self,
        entity: H,
        new: New,
    ) {
        assert_may_queue!(New::MAY_QUEUE);
        const { check_insert::<S, New>(H::TABLES) };
        let entity = entity.into();
        self.push_values(move |world, skipped| skipped.note(world.apply_exchange::<Old, New>(entity, new)));
    }

    /// Moves an entity to a state.
    #[inline(always)]
    pub fn move_to<P: IntoState<S>>(&mut self, entity: impl Into<Entity> + Fits<M, MoveTo<P::State>>, state: P) {
        assert_may_queue!(P::MAY_QUEUE);
        let entity = entity.into();
        self.push_values(move |world, skipped| skipped.note(world.enter(entity, state)));
    }

    /// Queues the values of a move, whose `MAY_QUEUE` the caller has checked.
    pub(super) fn put_in_transit(&mut self, destination: impl IntoState<S>) {
        self.push_values(move |world, _| world.put_in_transit(destination));
    }

    /// Makes a teleport of what has been written to an entity by the time of the flush.
    #[inline(always)]
    pub fn skip_blending(&mut self, entity: impl Into<Entity>) {
        let entity = entity.into();
        self.push(move |world, skipped| skipped.note(world.skip_blending(entity)));
    }

    /// Enters the present screen again, right after this stage.
    ///
    /// # Panics
    /// If `stage` is not an enter or exit stage.
    #[track_caller]
    pub fn reenter(&mut self, stage: S::Stage) {
        World::<S>::assert_is_turn(stage);
        self.push(move |world, _| world.reenter(stage));
    }

    /// Turns an entity into another archetype, keeping the components that both have.
    pub fn convert<A: BundleIn<S>>(&mut self, entity: impl Into<Entity>)
    where
        G: MaySpawn<A>,
    {
        let entity = entity.into();
        self.push(move |world, skipped| skipped.note(world.apply_convert(entity, A::ARCHETYPE)));
    }

    /// Turns an entity into another archetype, with these values.
    pub fn convert_with<A: BundleIn<S>>(&mut self, entity: impl Into<Entity>, bundle: A)
    where
        G: MaySpawn<A>,
    {
        assert_may_queue!(<A as BundleIn<S>>::MAY_QUEUE);
        let entity = entity.into();
        self.push_values(move |world, skipped| skipped.note(world.apply_convert_with(entity, bundle)));
    }

    /// Links a source to a target.
    #[inline(always)]
    pub fn link<R, A: Handle, B: Handle>(&mut self, source: A, payload: R, target: B)
    where
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        assert_may_queue!(R::MAY_QUEUE);
        let (source, target) = (source.into(), target.into());
        self.push_values(move |world, skipped| skipped.note(world.apply_link(source, payload, target)));
    }

    /// Links a source to a target and moves the source to a state, or does neither.
    #[inline(always)]
    pub fn link_and_move<R, A, B: Handle, P: IntoState<S>>(&mut self, source: A, payload: R, target: B, state: P)
    where
        A: Handle + Fits<M, MoveTo<P::State>>,
        R: Relation<S> + TakesSource<S, A> + TakesTarget<S, B>,
    {
        assert_may_queue!(R::MAY_QUEUE && P::MAY_QUEUE);
        let (source, target) = (source.into(), target.into());
        self.push_values(move |world, skipped| skipped.note(world.apply_link_and_move(source, payload, target, state)));
    }

    /// Points a source's pair at another target, keeping its payload.
    #[inline(always)]
    pub fn retarget<R: ToOne<S> + Clone>(
        &mut self,
        source: impl Into<Entity> + Fits<M, SourceOf<R>>,
        target: impl Into<Entity> + Fits<M, TargetOf<R>>,
    ) {
        let (source, target) = (source.into(), target.into());
        self.push(move |world, skipped| skipped.note(world.apply_retarget::<R>(source, target)));
    }

    /// Removes a pair.
    #[inline(always)]
    pub fn unlink<R: Relation<S>>(
        &mut self,
        source: impl Into<Entity> + Fits<M, SourceOf<R>>,
        target: impl Into<Entity> + Fits<M, TargetOf<R>>,
    ) {
        let (source, target) = (source.into(), target.into());
        self.push(move |world, skipped| skipped.note(world.apply_unlink::<R>(source, target)));
    }

    /// Removes all of a source's pairs, or its orphan.
    #[inline(always)]
    pub fn unlink_all<R: Relation<S>>(&mut self, source: impl Into<Entity> + Fits<M, SourceOf<R>>) {
        let source = source.into();
        self.push(move |world, skipped| skipped.note(world.apply_unlink_all::<R>(source)));
    }
}
