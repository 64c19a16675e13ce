//! The systems that keep a bundle on a Bevy entity while the world's has a component.

use std::any::TypeId;
use std::borrow::Borrow;
use std::marker::PhantomData;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use ecsgen_runtime as rt;
use ecsgen_runtime::{Cursor, Feeds, NamedQuery};

use super::Mirrors;
use super::values::{World, changed};

/// Marks a Bevy entity that has been given `B` for `C`.
#[derive(Component)]
struct Given<C: 'static, B: 'static>(PhantomData<fn() -> (C, B)>);

type Holders<'w, 's, C, B> = Query<'w, 's, (), (With<Given<C, B>>, Allow<Disabled>)>;

pub fn remove<Q: NamedQuery<Schema: Feeds>, C: rt::Component<Q::Schema>, B: Bundle>() -> ScheduleConfigs<ScheduleSystem>
{
    let mut cursor = Cursor::of::<Q>();
    let system =
        move |mut world: World<Q>, mut mirrors: ResMut<Mirrors<Q>>, holders: Holders<C, B>, mut commands: Commands| {
            for entity in world.changes(&mut cursor).removed::<C>() {
                if let Some(mirror) = mirrors.old(entity).filter(|&mirror| holders.contains(mirror)) {
                    commands.entity(mirror).try_remove::<(B, Given<C, B>)>();
                    mirrors.stripped.push((TypeId::of::<B>(), entity));
                }
            }
        };
    system.into_configs()
}

pub fn insert<Q: NamedQuery<Schema: Feeds>, C: rt::Component<Q::Schema>, B: Bundle>(
    bundle: impl Fn(&C) -> B + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem> {
    let mut cursor = Cursor::of::<Q>();
    let system = move |mut world: World<Q>,
                       mirrors: Res<Mirrors<Q>>,
                       holders: Holders<C, B>,
                       mut commands: Commands| {
        let changes = world.changes(&mut cursor);
        // After a restore the feed lists every tag, and inserting again would restart a sound or double the children.
        let is_news = |mirror| size_of::<C>() > 0 || !holders.contains(mirror);
        let listed = changed::<Q, C>(&changes, &mirrors).filter(|&(mirror, _)| is_news(mirror));
        let stripped = mirrors.stripped.iter().filter(|(removed, _)| *removed == TypeId::of::<B>());
        let still_due = stripped.filter_map(|&(_, entity)| {
            Some((mirrors.old(entity).filter(|&mirror| holders.contains(mirror))?, changes.world().get::<C>(entity)?))
        });
        for (mirror, value) in listed.chain(still_due) {
            commands.entity(mirror).try_insert((bundle(value.borrow()), Given::<C, B>(PhantomData)));
        }
    };
    system.into_configs()
}
