//! The systems that carry a component's values to the Bevy entities.

use std::borrow::Borrow;

use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{ScheduleSystem, SystemParam};
use ecsgen_runtime as rt;
use ecsgen_runtime::{Changes, Cursor, Feeds, Interpolated, NamedQuery, Ref, StateIn};

use super::Mirrors;

pub(super) type World<'w, Q> = If<NonSendMut<'w, rt::World<<Q as NamedQuery>::Schema>>>;

/// The component `B` of each Bevy entity.
#[derive(SystemParam)]
struct Targets<'w, 's, B: Component<Mutability = Mutable>> {
    values: Query<'w, 's, &'static mut B, Allow<Disabled>>,
    commands: Commands<'w, 's>,
}

impl<B: Component<Mutability = Mutable> + Default> Targets<'_, '_, B> {
    #[inline(always)]
    fn write(&mut self, mirror: Entity, write: impl FnOnce(&mut B)) {
        match self.values.get_mut(mirror) {
            Ok(mut value) => write(&mut value),
            Err(_) => self.insert(mirror, write),
        }
    }

    #[cold]
    fn insert(&mut self, mirror: Entity, write: impl FnOnce(&mut B)) {
        let mut value = B::default();
        write(&mut value);
        self.commands.entity(mirror).try_insert(value);
    }
}

/// Each Bevy entity that is new or whose value has changed, with that value.
pub(super) fn changed<'a, Q: NamedQuery<Schema: Feeds>, C: rt::Component<Q::Schema>>(
    changes: &Changes<'a, Q::Schema>,
    mirrors: &'a Mirrors<Q>,
) -> impl Iterator<Item = (Entity, Ref<'a, Q::Schema, C>)> {
    let world = changes.world();
    let old = changes.changed::<C>().filter_map(|(entity, value)| Some((mirrors.old(entity)?, value)));
    old.chain(mirrors.spawned().filter_map(|(entity, mirror)| Some((mirror, world.get::<C>(entity)?))))
}

pub fn write_blended<Q: NamedQuery<Schema: Feeds>, C: Interpolated<Q::Schema>, B>(
    write: impl Fn(&C, &mut B) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem>
where
    B: Component<Mutability = Mutable> + Default,
{
    let mut cursor = Cursor::of::<Q>();
    let system = move |mut world: World<Q>, mirrors: Res<Mirrors<Q>>, mut targets: Targets<B>| {
        let mut changes = world.changes(&mut cursor);
        let world = changes.world();
        for (entity, value) in changes.blended::<C>() {
            if let Some(mirror) = mirrors.old(entity) {
                targets.write(mirror, |target| write(&value, target));
            }
        }
        for (entity, mirror) in mirrors.spawned() {
            if let Some(value) = world.blended::<C>(entity) {
                targets.write(mirror, |target| write(&value, target));
            }
        }
    };
    system.into_configs()
}

pub fn write_changed<Q: NamedQuery<Schema: Feeds>, C: rt::Component<Q::Schema>, B>(
    write: impl Fn(&C, &mut B) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem>
where
    B: Component<Mutability = Mutable> + Default,
{
    let mut cursor = Cursor::of::<Q>();
    let system = move |mut world: World<Q>, mirrors: Res<Mirrors<Q>>, mut targets: Targets<B>| {
        changed::<Q, C>(&world.changes(&mut cursor), &mirrors)
            .for_each(|(mirror, value)| targets.write(mirror, |target| write(value.borrow(), target)));
    };
    system.into_configs()
}

pub fn write_optional<Q: NamedQuery<Schema: Feeds>, C: rt::Component<Q::Schema>, B>(
    write: impl Fn(Option<&C>, &mut B) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem>
where
    B: Component<Mutability = Mutable> + Default,
{
    let mut cursor = Cursor::of::<Q>();
    let system = move |mut world: World<Q>, mirrors: Res<Mirrors<Q>>, mut targets: Targets<B>| {
        let changes = world.changes(&mut cursor);
        let touched = changes.changed::<C>().map(|(entity, _)| entity).chain(changes.removed::<C>());
        for (entity, mirror) in mirrors.new_or_among(touched) {
            let value = changes.world().get::<C>(entity);
            targets.write(mirror, |target| write(value.as_ref().map(Borrow::borrow), target));
        }
    };
    system.into_configs()
}

pub fn write_state<Q: NamedQuery<Schema: Feeds>, P: StateIn<Q::Schema>, B>(
    write: impl Fn(P, &mut B) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem>
where
    B: Component<Mutability = Mutable> + Default,
{
    let mut cursor = Cursor::of::<Q>();
    // By the index of the world's entity. The feed does not say in which partition an entity has moved.
    let mut written: Vec<Option<(Entity, P)>> = Vec::new();
    let system = move |mut world: World<Q>, mirrors: Res<Mirrors<Q>>, mut targets: Targets<B>| {
        let changes = world.changes(&mut cursor);
        for (entity, mirror) in mirrors.new_or_among(changes.moved()) {
            let (Some(state), index) = (changes.world().state::<P>(entity), entity.index() as usize) else { continue };
            written.resize(written.len().max(index + 1), None);
            if written[index].replace((mirror, state)) != Some((mirror, state)) {
                targets.write(mirror, |target| write(state, target));
            }
        }
    };
    system.into_configs()
}
