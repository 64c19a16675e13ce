//! Bevy entities that stand for the matches of a query.
//!
//! A mirror is a chain of Bevy systems: one that spawns and despawns, those that remove bundles, and one for each value
//! that it follows. Each has a cursor of its own in the feed of changes.

mod bundles;
mod entities;
mod values;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use ecsgen_runtime as rt;
use ecsgen_runtime::{Feeds, Interpolated, NamedQuery, StateIn};
pub use entities::{MirrorOf, Mirrors};

use crate::{Simulation, SimulationSystems};

/// What the Bevy entities of the named query `Q` are made of, and which of the world's values they follow.
///
/// A Bevy entity is spawned when one of the world comes to match, and despawned when that dies or ceases to match,
/// also by a restore or a load. It is replaced when its entity is converted to another archetype. If something else
/// despawns it, it comes back in the next frame.
///
/// A frame costs what has changed, and Bevy's change detection sees only that. After a restore, every value counts as
/// changed.
///
/// The values are followed in the order of the calls here, first in the frame in which the entity is spawned.
pub struct Mirror<Q> {
    systems: Vec<Box<MakeSystem>>,
    query: std::marker::PhantomData<fn() -> Q>,
}

/// A plugin is built from a shared reference, so it cannot give away a system that it holds.
type MakeSystem = dyn Fn() -> ScheduleConfigs<ScheduleSystem> + Send + Sync;

// `new` has the bound itself, since only then does the compiler tell a game which feature its schema lacks.
impl<Q: NamedQuery> Mirror<Q> {
    /// Spawns each Bevy entity with a [`MirrorOf`] and what `bundle` returns.
    ///
    /// For what needs Bevy's assets or resources, return a marker and observe `On<Add, Marker>`.
    pub fn new<B: Bundle>(
        bundle: impl Fn(&rt::World<Q::Schema>, rt::Entity) -> B + Clone + Send + Sync + 'static,
    ) -> Self
    where
        Q::Schema: Feeds,
    {
        let mirror = Self { systems: Vec::new(), query: std::marker::PhantomData };
        mirror.then(move || entities::spawn_and_despawn::<Q, B>(bundle.clone()))
    }
}

impl<Q: NamedQuery<Schema: Feeds>> Mirror<Q> {
    /// Calls `write` in each frame in which the [blended](rt::World::blended) value of `C` may have moved. This is how
    /// a position gets into a `Transform`. A Bevy entity that has no `B` is given the default.
    #[must_use]
    pub fn blended<C: Interpolated<Q::Schema>, B: Component<Mutability = Mutable> + Default>(
        self,
        write: impl Fn(&C, &mut B) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.then(move || values::write_blended::<Q, C, B>(write.clone()))
    }

    /// Calls `write` when `C` has changed or has been added. A Bevy entity that has no `B` is given the default.
    #[must_use]
    pub fn changed<C: rt::Component<Q::Schema>, B: Component<Mutability = Mutable> + Default>(
        self,
        write: impl Fn(&C, &mut B) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.then(move || values::write_changed::<Q, C, B>(write.clone()))
    }

    /// [`changed`](Self::changed), and also with `None` when `C` is removed or a new entity lacks it.
    #[must_use]
    pub fn optional<C: rt::Component<Q::Schema>, B: Component<Mutability = Mutable> + Default>(
        self,
        write: impl Fn(Option<&C>, &mut B) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.then(move || values::write_optional::<Q, C, B>(write.clone()))
    }

    /// Calls `write` with an entity's state in the partition `P`, at first and whenever that is another. A Bevy entity
    /// that has no `B` is given the default.
    #[must_use]
    pub fn state<P: StateIn<Q::Schema>, B: Component<Mutability = Mutable> + Default>(
        self,
        write: impl Fn(P, &mut B) + Clone + Send + Sync + 'static,
    ) -> Self {
        self.then(move || values::write_state::<Q, P, B>(write.clone()))
    }

    /// Inserts what `bundle` returns when `C` has changed or has been added, and removes it when `C` is removed. This
    /// suits tags, optional components and the data of states. Where several calls insert one type of bundle, it stays
    /// while the entity has any of their components.
    ///
    /// For a Bevy component that must stay, such as the `Visibility` of a sprite, use [`optional`](Self::optional).
    #[must_use]
    pub fn inserted<C: rt::Component<Q::Schema>, B: Bundle>(
        mut self,
        bundle: impl Fn(&C) -> B + Clone + Send + Sync + 'static,
    ) -> Self {
        // Every removal comes before any value, so that it cannot take away what the next state has just been given.
        self.systems.insert(1, Box::new(bundles::remove::<Q, C, B>));
        self.then(move || bundles::insert::<Q, C, B>(bundle.clone()))
    }

    fn then(mut self, system: impl Fn() -> ScheduleConfigs<ScheduleSystem> + Send + Sync + 'static) -> Self {
        self.systems.push(Box::new(system));
        self
    }

    pub(crate) fn add_to(&self, app: &mut App) {
        let name = std::any::type_name::<Q>();
        assert!(!app.world().contains_resource::<Mirrors<Q>>(), "`{name}` has two mirrors: give each its own query");
        app.init_resource::<Mirrors<Q>>().add_observer(entities::note_loss::<Q>);
        // Bevy applies the commands of each system in a chain before the next.
        let chain = self.systems.iter().map(|make| make()).reduce(|earlier, next| (earlier, next).chain());
        if let Some(chain) = chain {
            app.add_systems(Simulation, chain.in_set(SimulationSystems::Mirror));
        }
    }
}
