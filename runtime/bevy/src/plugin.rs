//! The plugin of one schema's world.

use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use ecsgen_runtime::{Feeds, GoesOut, NamedQuery, Schema, World};

use crate::schedules::SchedulesPlugin;
use crate::{Mirror, Outgoing, Simulation, SimulationSystems, outgoing, steps};

/// Runs the app's `World<S>`, which the game inserts with `insert_non_send`.
///
/// The game may insert, replace or remove the world at any time. While there is none, there are no mirrors either.
///
/// A pause of Bevy's virtual clock is a pause of the world. To run that clock at many times its speed, raise the
/// world's [catch-up limit](World::set_catch_up_limit) too.
pub struct EcsgenPlugin<S> {
    steps: bool,
    parts: Vec<Box<Part>>,
    schema: PhantomData<fn() -> S>,
}

/// Adds the systems of a mirror or of an event.
type Part = dyn Fn(&mut App) + Send + Sync;

impl<S: Schema> Default for EcsgenPlugin<S> {
    fn default() -> Self {
        Self { steps: true, parts: Vec::new(), schema: PhantomData }
    }
}

impl<S: Schema> EcsgenPlugin<S> {
    /// Keeps a Bevy entity for each match of a query. An entity that matches the queries of two mirrors has two.
    ///
    /// # Panics
    /// When the plugin is added, if the query has another mirror.
    #[must_use]
    pub fn mirror<Q: NamedQuery<Schema = S>>(mut self, mirror: Mirror<Q>) -> Self
    where
        S: Feeds,
    {
        self.parts.push(Box::new(move |app| mirror.add_to(app)));
        self
    }

    /// Writes the outgoing events of this type as [`Outgoing<E>`] messages.
    #[must_use]
    pub fn outgoing<E: GoesOut<S> + Send + Sync>(mut self) -> Self {
        self.parts.push(Box::new(|app| {
            app.add_message::<Outgoing<E>>();
            app.add_systems(Simulation, outgoing::forward::<S, E>.in_set(SimulationSystems::Mirror));
        }));
        self
    }

    /// Leaves the steps to the game, as for a network client or rollback. Run them from a system in
    /// [`BeforeSteps`](crate::BeforeSteps) or in [`SimulationSystems::Step`].
    ///
    /// A game that calls `tick` also calls [`set_alpha`](World::set_alpha) and [`frame`](World::frame) in each frame.
    #[must_use]
    pub fn without_steps(self) -> Self {
        Self { steps: false, ..self }
    }
}

impl<S: Schema> Plugin for EcsgenPlugin<S> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<SchedulesPlugin>() {
            app.add_plugins(SchedulesPlugin);
        }
        if self.steps {
            steps::add_to::<S>(app);
        }
        app.add_systems(Simulation, tell_of_no_world::<S>.run_if(run_once).in_set(SimulationSystems::Mirror));
        self.parts.iter().for_each(|add| add(app));
    }
}

/// `insert_non_send` takes anything, even Bevy's own `World`. This is no warning, since a game may start in a menu.
fn tell_of_no_world<S: Schema>(world: Option<NonSend<World<S>>>) {
    if world.is_none() {
        let name = std::any::type_name::<World<S>>();
        log::info!("nothing is stepped or mirrored until the app is given a `{name}` with `insert_non_send`");
    }
}
