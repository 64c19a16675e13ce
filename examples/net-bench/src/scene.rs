//! What both libraries are to replicate. An entity's *number* is its place in the order of spawning.
//!
//! One entity in ten walks, at 5 units a second. Each client sees a circle that holds about 1,000 entities and drifts at
//! that speed.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use ecsgen_runtime::{Entity, Rng};

use crate::ecs::{Health, Placed, Position, Resources, Side, Tree, Velocity, Walker, World, walk};

/// That of `Position` in the schema.
pub const QUANTUM: f32 = 0.03125;
pub const STEP_SECONDS: f32 = 1.0 / 60.0;
const SPEED: f32 = 5.0;
const AREA_OF_AN_ENTITY: f32 = 100.0;
const SEEN: f32 = 1000.0;

/// An entity as it starts.
pub struct Body {
    pub position: [f32; 2],
    pub health: i32,
    pub velocity: Option<[f32; 2]>,
}

/// An entity as a client has it.
#[derive(Debug, PartialEq)]
pub struct Seen {
    pub number: u32,
    pub position: [f32; 2],
    pub health: i32,
}

pub struct Start {
    pub side: f32,
    pub bodies: Vec<Body>,
}

impl Start {
    /// An entity's index in it is its number.
    pub fn world(&self) -> World {
        let mut world = World::new(Resources { side: Side(self.side) });
        for &Body { position: [x, y], health, velocity } in &self.bodies {
            let (position, health) = (Position { x, y }, Health(health));
            match velocity {
                Some([x, y]) => _ = world.spawn(Walker { position, health, velocity: Velocity { x, y } }),
                None => _ = world.spawn(Tree { position, health }),
            }
        }
        world
    }
}

/// A world that no server has. It finds the sights for both libraries, and says what their clients should have.
pub struct Scene {
    pub start: Start,
    /// By client.
    pub sights: Vec<Vec<Entity>>,
    world: World,
    radius: f32,
    eyes: Vec<(Position, Velocity)>,
}

impl Scene {
    pub fn new(entities: u32, clients: u32) -> Self {
        let (side, radius) = ((entities as f32 * AREA_OF_AN_ENTITY).sqrt(), (SEEN * AREA_OF_AN_ENTITY / PI).sqrt());
        let mut rng = Rng::new(1);
        let mut walker = |within: Range<f32>| {
            let (y, x) = rng.range(0.0..TAU).sin_cos();
            ([rng.range(within.clone()), rng.range(within)], [x * SPEED, y * SPEED])
        };
        let bodies = Vec::from_iter((0..entities as i32).map(|number| {
            let (position, velocity) = walker(0.0..side);
            Body { position, health: 100 - number % 97, velocity: (number % 10 == 0).then_some(velocity) }
        }));
        let eyes = (0..clients).map(|_| walker(radius..side - radius));
        let eyes = Vec::from_iter(eyes.map(|([x, y], [dx, dy])| (Position { x, y }, Velocity { x: dx, y: dy })));
        let start = Start { side, bodies };
        Self { world: start.world(), start, sights: vec![Vec::new(); eyes.len()], radius, eyes }
    }

    pub fn simulate(&mut self) {
        self.world.tick();
        let within = self.radius..self.start.side - self.radius;
        for (position, velocity) in &mut self.eyes {
            advance(&mut position.x, &mut velocity.x, within.clone());
            advance(&mut position.y, &mut velocity.y, within.clone());
        }
    }

    pub fn find_sights(&mut self) {
        for (sight, &(centre, _)) in self.sights.iter_mut().zip(&self.eyes) {
            sight.clear();
            self.world.query::<Placed>().within(centre, self.radius).for_each(|it| sight.push(it.entity()));
        }
    }

    pub fn view(&self, client: usize) -> Vec<Seen> {
        let exact = self.sights[client].iter().map(|&entity| seen_in(&self.world, entity));
        exact.map(|it| Seen { position: it.position.map(|at| (at / QUANTUM).round() * QUANTUM), ..it }).collect()
    }
}

pub fn seen_in(world: &World, entity: Entity) -> Seen {
    let (position, health) =
        world.get::<Position>(entity).zip(world.get::<Health>(entity)).expect("every entity has both");
    Seen { number: entity.index(), position: [position.x, position.y], health: health.0 }
}

/// One step along one axis, turning at the ends.
#[inline(always)]
pub fn advance(at: &mut f32, speed: &mut f32, within: Range<f32>) {
    if *at < within.start {
        *speed = speed.abs();
    } else if *at > within.end {
        *speed = -speed.abs();
    }
    *at += *speed * STEP_SECONDS;
}

#[inline(always)]
pub fn walk(e: walk::Row, cx: &mut walk::Context) {
    advance(&mut e.position.x, &mut e.velocity.x, 0.0..cx.side.0);
    advance(&mut e.position.y, &mut e.velocity.y, 0.0..cx.side.0);
}
