//! The game of the tests, and its app.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::{Component, Entity as BevyEntity};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
pub use ecs::*;
use ecsgen_bevy::{EcsgenPlugin, Mirror, MirrorOf, Mirrors};

mod ecs {
    ecsgen_runtime::include_schema!("pond");
}

/// The length of a step, in milliseconds.
pub const STEP: u64 = 100;

#[inline(always)]
pub fn swim(e: swim::Row, _: &mut swim::Context) {
    e.place.x += e.pace.0;
}

pub fn jump(cx: &mut jump::Context) {
    for height in Vec::from_iter(cx.jump.iter().map(|jump| jump.0)) {
        cx.splash.send(Splash(height));
    }
}

#[derive(Component, Default, Debug, PartialEq)]
pub struct Label(pub String);

#[derive(Component, Debug, PartialEq)]
pub struct Bubble(pub u8);

#[derive(Component)]
pub struct Halo;

/// The archetype for which the Bevy entity was made.
#[derive(Component, Debug, PartialEq)]
pub struct Picture(pub Option<Archetype>);

/// The state, and how often it has been written.
#[derive(Component, Default, Debug, PartialEq)]
pub struct Pose(pub Option<Mood>, pub u32);

#[derive(Component, Default, Debug, PartialEq)]
pub struct Shines(pub bool);

/// What [`plugin`] gives each Bevy entity when it spawns, and never writes.
pub const DEPTH: f32 = 7.0;

pub fn plugin() -> EcsgenPlugin<Schema> {
    let drawn =
        Mirror::<Drawn>::new(|world, it| (Transform::from_xyz(0.0, 0.0, DEPTH), Picture(world.archetype_of(it))))
            .blended(|place: &Place, to: &mut Transform| (to.translation.x, to.translation.y) = (place.x, place.y))
            .changed(|name: &Name, label: &mut Label| label.0.clone_from(name))
            .optional(|crown: Option<&Crowned>, shines: &mut Shines| shines.0 = crown.is_some())
            .state(|mood: Mood, pose: &mut Pose| *pose = Pose(Some(mood), pose.1 + 1))
            .inserted(|dream: &Dream| Bubble(dream.0))
            .inserted(|_: &Crowned| Halo);
    EcsgenPlugin::default().mirror(drawn).mirror(Mirror::<Royals>::new(|_, _| ())).outgoing::<Splash>()
}

pub struct Pond(pub App);

impl Pond {
    pub fn new() -> Self {
        Self::with(plugin())
    }

    pub fn with(plugin: EcsgenPlugin<Schema>) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin)).insert_non_send(World::default());
        // Bevy's first frame has no length.
        app.update();
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut().non_send_mut::<World>().into_inner()
    }

    pub fn frame(&mut self, milliseconds: u64) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds))).update();
    }

    pub fn mirror(&self, entity: impl Into<Entity>) -> Option<BevyEntity> {
        self.0.world().resource::<Mirrors<Drawn>>().get(entity)
    }

    pub fn drawn<C: Component>(&self, entity: impl Into<Entity>) -> Option<&C> {
        self.0.world().get(self.mirror(entity)?)
    }

    pub fn x(&self, entity: impl Into<Entity>) -> f32 {
        self.drawn::<Transform>(entity).unwrap().translation.x
    }

    /// The entity of each Bevy entity, of both mirrors, sorted.
    pub fn mirrored(&mut self) -> Vec<Entity> {
        let bevy = self.0.world_mut();
        let mut entities = Vec::from_iter(bevy.query::<&MirrorOf>().iter(bevy).map(|it| it.0));
        entities.sort();
        entities
    }
}

pub fn frog(x: f32, pace: f32) -> Frog {
    Frog { place: Place { x, y: 0.0 }, pace: Pace(pace), name: Name(format!("from {x}")) }
}
