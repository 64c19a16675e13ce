//! Stars, planets and moons form a transform hierarchy, and each also sits on a render layer.
#![forbid(unsafe_code)]

mod edits;
mod systems;

/// The world that `schemas/scene.toml` describes.
pub mod ecs {
    ecsgen_runtime::include_schema!("scene");
}

use std::f32::consts::TAU;

use ecs::*;
use ecsgen_runtime::{Error, Rng};

const STARS: usize = 3;
const PLANETS_PER_STAR: usize = 4;
const MOONS_PER_PLANET: usize = 5;

/// A world, and handles to its landmarks.
pub struct Scene {
    /// The world.
    pub world: World,
    /// The layer that stars start on.
    pub sky: Id<Category>,
    /// The layer that planets start on.
    pub foreground: Id<Category>,
    /// A layer that starts empty.
    pub backstage: Id<Category>,
    /// The roots.
    pub stars: Vec<Id<Node>>,
}

impl Scene {
    /// Each star's first planet is afflicted, and each planet's first moon is hidden. Moons start on no layer.
    pub fn new(seed: u64) -> Result<Self, Error> {
        let mut world = World::default();
        world.set_seed(seed);
        let rng = &mut world.rng();
        let [sky, foreground, backstage] =
            ["sky", "foreground", "backstage"].map(|name| world.spawn(Category { name: Name(name.to_owned()) }));

        let mut stars = Vec::new();
        for number in 0..STARS {
            let star = world.spawn(node(100.0, rng).with(Name(format!("star {number}"))).linked(OnLayer, sky))?;
            let planet = |_| node(20.0, rng).with(Health::default()).linked(ChildOf, star).linked(OnLayer, foreground);
            let planets = world.spawn_batch((0..PLANETS_PER_STAR).map(planet))?;
            let element = if rng.chance(0.5) { Element::Fire } else { Element::Frost };
            world.insert(planets[0], Affliction { element, ticks_left: 60 })?;
            for planet in planets {
                let moons = world.spawn_batch((0..MOONS_PER_PLANET).map(|_| node(3.0, rng).linked(ChildOf, planet)))?;
                world.insert(moons[0], Hidden)?;
            }
            stars.push(star);
        }
        Ok(Self { world, sky, foreground, backstage, stars })
    }
}

fn node(reach: f32, rng: &mut Rng) -> Node {
    let local = Local { x: rng.range(-reach..reach), y: rng.range(-reach..reach), angle: rng.range(0.0..TAU) };
    Node { local, ..Node::default() }
}
