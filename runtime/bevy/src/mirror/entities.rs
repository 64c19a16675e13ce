//! Which Bevy entity stands for which of the world's.

use std::any::TypeId;
use std::marker::PhantomData;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use ecsgen_runtime as rt;
use ecsgen_runtime::{Cursor, Feeds, Kind, NamedQuery};

/// The entity of the world that this Bevy entity stands for.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct MirrorOf(pub rt::Entity);

/// The Bevy entities that stand for the matches of the query `Q`.
#[derive(Resource)]
pub struct Mirrors<Q: 'static> {
    /// By the index of the world's entity.
    slots: Vec<Option<Slot>>,
    /// The pairs whose Bevy entities are `New`.
    spawned: Vec<(rt::Entity, Entity)>,
    /// The entities whose Bevy entities have been `Lost`.
    lost: Vec<rt::Entity>,
    /// The bundles that have been removed in this frame, which another component may still call for.
    pub(super) stripped: Vec<(TypeId, rt::Entity)>,
    query: PhantomData<fn() -> Q>,
}

#[derive(Clone, Copy)]
struct Slot {
    mirror: Entity,
    generation: u32,
    /// The position of the archetype for which the Bevy entity was made.
    archetype: u16,
    age: Age,
}

#[derive(Clone, Copy, PartialEq)]
enum Age {
    /// Spawned in this frame. It needs every value, whatever the feed says.
    New,
    Old,
    /// Despawned by something else.
    Lost,
}

impl<Q> Default for Mirrors<Q> {
    fn default() -> Self {
        Self { slots: Vec::new(), spawned: Vec::new(), lost: Vec::new(), stripped: Vec::new(), query: PhantomData }
    }
}

impl<Q> Mirrors<Q> {
    /// The Bevy entity of one that matched when the mirrors were last updated.
    pub fn get(&self, entity: impl Into<rt::Entity>) -> Option<Entity> {
        self.slot(entity.into()).filter(|slot| slot.age != Age::Lost).map(|slot| slot.mirror)
    }

    /// The pairs whose Bevy entities were spawned in this frame.
    pub(super) fn spawned(&self) -> impl Iterator<Item = (rt::Entity, Entity)> {
        self.spawned.iter().copied()
    }

    /// The pairs of these entities and of all whose Bevy entities are new, each once.
    pub(super) fn new_or_among(
        &self,
        entities: impl Iterator<Item = rt::Entity>,
    ) -> impl Iterator<Item = (rt::Entity, Entity)> {
        entities.filter_map(|entity| Some((entity, self.old(entity)?))).chain(self.spawned())
    }

    /// The Bevy entity, if it is from an earlier frame.
    #[inline]
    pub(super) fn old(&self, entity: rt::Entity) -> Option<Entity> {
        self.slot(entity).filter(|slot| slot.age == Age::Old).map(|slot| slot.mirror)
    }

    #[inline]
    fn slot(&self, entity: rt::Entity) -> Option<Slot> {
        self.slots.get(entity.index() as usize)?.filter(|slot| slot.generation == entity.generation())
    }

    fn put(&mut self, entity: rt::Entity, slot: Slot) {
        let index = entity.index() as usize;
        if self.slots.len() <= index {
            self.slots.resize(index + 1, None);
        }
        self.slots[index] = Some(slot);
    }

    fn begin_frame(&mut self) {
        self.stripped.clear();
        for (entity, _) in self.spawned.drain(..) {
            if let Some(Slot { age: age @ Age::New, .. }) = &mut self.slots[entity.index() as usize] {
                *age = Age::Old;
            }
        }
    }
}

/// The system that keeps one Bevy entity for each match.
pub fn spawn_and_despawn<Q: NamedQuery<Schema: Feeds>, B: Bundle>(
    bundle: impl Fn(&rt::World<Q::Schema>, rt::Entity) -> B + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut cursor = Cursor::of::<Q>();
    let system = move |world: Option<NonSendMut<rt::World<Q::Schema>>>,
                       mut mirrors: ResMut<Mirrors<Q>>,
                       mut commands: Commands| {
        let mut despawn = |slot: Slot| {
            // It may be lost already, or go with a Bevy parent.
            if let Ok(mut mirror) = commands.get_entity(slot.mirror) {
                mirror.try_despawn();
            }
        };
        let Some(mut world) = world else {
            cursor = Cursor::of::<Q>();
            return std::mem::take(&mut *mirrors).slots.into_iter().flatten().for_each(despawn);
        };
        mirrors.begin_frame();
        let changes = world.changes(&mut cursor);
        changes.gone().iter().filter_map(|entity| mirrors.slots[entity.index() as usize].take()).for_each(&mut despawn);

        let world = changes.world();
        let archetype_of = |entity| world.archetype_of(entity).map_or(0, |archetype| archetype.index() as u16);
        let mut remade = std::mem::take(&mut mirrors.lost);
        remade.retain(|&entity| mirrors.slot(entity).is_some());
        for entity in changes.moved() {
            let is_converted = |slot: &Slot| slot.age != Age::Lost && slot.archetype != archetype_of(entity);
            if let Some(slot) = mirrors.slot(entity).filter(is_converted) {
                despawn(slot);
                remade.push(entity);
            }
        }
        for &entity in changes.appeared().iter().chain(&remade) {
            let mirror = commands.spawn((MirrorOf(entity), bundle(world, entity))).id();
            let (generation, archetype) = (entity.generation(), archetype_of(entity));
            mirrors.put(entity, Slot { mirror, generation, archetype, age: Age::New });
            mirrors.spawned.push((entity, mirror));
        }
    };
    system.into_configs()
}

/// Notes a Bevy entity that something else despawns. Those that the mirror despawns have left their slots by then.
pub fn note_loss<Q: 'static>(
    despawn: On<Despawn, MirrorOf>,
    links: Query<&MirrorOf, Allow<Disabled>>,
    mut mirrors: ResMut<Mirrors<Q>>,
) {
    if let Ok(&MirrorOf(entity)) = links.get(despawn.entity)
        && let Some(slot) = mirrors.slot(entity).filter(|slot| slot.mirror == despawn.entity)
    {
        mirrors.put(entity, Slot { age: Age::Lost, ..slot });
        mirrors.lost.push(entity);
    }
}
