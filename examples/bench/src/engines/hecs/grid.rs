use crate::harness::Suite;
use crate::workloads::grid::{self, *};
use glam::Vec2;
use hecs::{Entity, World};

pub fn register(suite: &mut Suite) {
    grid::add::<Sky>(suite, "hecs");
}

struct Sky(World, Vec<Vec<Entity>>);

impl Flock for Sky {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..COUNT).map(boid));
        Self(world, empty_cells())
    }
    fn tick(&mut self) {
        let Self(world, cells) = self;
        cells.iter_mut().for_each(Vec::clear);
        world.query_mut::<(Entity, &Position)>().into_iter().for_each(|(entity, p)| cells[cell(p.0)].push(entity));
        {
            let boids = world.view::<&Position>();
            world.query::<(&Position, &mut Velocity)>().iter().for_each(|(p, v)| {
                let mut pushes = Vec2::ZERO;
                around(cells, p.0, |handles| {
                    handles.iter().filter_map(|&other| boids.get(other)).for_each(|from| pushes += push(p.0, from.0));
                });
                swerve(&mut v.0, pushes);
            });
        }
        world.query_mut::<(&mut Position, &mut Velocity)>().into_iter().for_each(|(p, v)| glide(&mut p.0, &mut v.0));
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.query_mut::<&Position>().into_iter().map(|p| p.0).collect()
    }
}
