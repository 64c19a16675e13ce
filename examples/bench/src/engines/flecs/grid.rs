use super::cached::Cached;
use crate::harness::Suite;
use crate::workloads::grid::{self, *};
use flecs_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    grid::add::<Sky>(suite, "flecs");
}

/// A place in `Sky::references`, which stands for a handle.
#[derive(Component, Clone, Copy)]
struct Place(u32);

struct Sky {
    fill: Query<(&'static Place, &'static Position)>,
    separate: Query<(&'static Position, &'static mut Velocity)>,
    glide: Query<(&'static mut Position, &'static mut Velocity)>,
    references: Vec<Cached<Position>>,
    cells: Vec<Vec<Place>>,
    world: World,
}

impl Flock for Sky {
    fn new() -> Self {
        let world = World::new();
        let ((p, v), places): ((Vec<_>, Vec<_>), Vec<_>) = (0..COUNT).map(|i| (boid(i), Place(i))).collect();
        let boids = world.entity_bulk(COUNT).set(&p).set(&v).set(&places).build();
        Self {
            fill: world.query().set_cached().build(),
            separate: world.query().set_cached().build(),
            glide: world.query().set_cached().build(),
            references: boids.into_iter().map(|boid| Cached::new(&world, boid)).collect(),
            cells: empty_cells(),
            world,
        }
    }
    fn tick(&mut self) {
        let Self { world, references, cells, .. } = self;
        cells.iter_mut().for_each(Vec::clear);
        self.fill.each(|(place, p)| cells[cell(p.0)].push(*place));
        self.separate.each(|(p, v)| {
            let mut pushes = Vec2::ZERO;
            around(cells, p.0, |places| {
                places.iter().for_each(|other| pushes += push(p.0, references[other.0 as usize].get(world).0));
            });
            swerve(&mut v.0, pushes);
        });
        self.glide.each(|(p, v)| glide(&mut p.0, &mut v.0));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        let mut positions = Vec::new();
        self.world.each::<&Position>(|p| positions.push(p.0));
        positions
    }
}
