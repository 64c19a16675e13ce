use crate::harness::Suite;
use crate::workloads::grid::{self, *};
use gecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    grid::add::<Sky>(suite, "gecs");
}

ecs_world! {
    ecs_name!(Boids);
    ecs_archetype!(Boid, dyn, Position, Velocity);
}

struct Sky(Boids, Vec<Vec<Entity<Boid>>>);

impl Flock for Sky {
    fn new() -> Self {
        let mut world = Boids::default();
        (0..COUNT).for_each(|serial| _ = world.boid.create(boid(serial)));
        Self(world, empty_cells())
    }
    fn tick(&mut self) {
        let Self(world, cells) = self;
        cells.iter_mut().for_each(Vec::clear);
        ecs_iter!(world, |entity: &Entity<Boid>, p: &Position| cells[cell(p.0)].push(*entity));
        {
            let boids = &world.boid;
            let (positions, mut velocities) = (boids.borrow_slice::<Position>(), boids.borrow_slice_mut::<Velocity>());
            let positions = &*positions;
            for (p, v) in positions.iter().zip(&mut *velocities) {
                let mut pushes = Vec2::ZERO;
                around(cells, p.0, |handles| {
                    let rows = handles.iter().filter_map(|&other| boids.resolve(other));
                    rows.for_each(|row| pushes += push(p.0, positions[row].0));
                });
                swerve(&mut v.0, pushes);
            }
        }
        let all = world.boid.get_all_slices_mut();
        all.position.iter_mut().zip(all.velocity).for_each(|(p, v)| glide(&mut p.0, &mut v.0));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.boid.get_slice::<Position>().iter().map(|p| p.0).collect()
    }
}
