use crate::engines::grids::{BoidGrid, Index, flock};
use crate::harness::Suite;
use crate::workloads::boids::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    boids::add::<Sky>(suite, "bevy");
}

#[derive(Resource)]
struct Grid(BoidGrid);

fn flocking(mut boids: Query<(&Position, &Velocity, &mut Steering)>, grid: ResMut<Grid>) {
    let index = &mut grid.into_inner().0;
    index.refill(boids.iter().map(|(p, v, _)| (p.0, v.0)));
    for (p, v, mut steering) in boids.contiguous_iter_mut().unwrap() {
        let rows = p.iter().zip(v).zip(steering.bypass_change_detection());
        rows.for_each(|((p, v), steering)| flock(index, p.0, v.0, steering));
    }
}

fn flying(mut boids: Query<(&mut Position, &mut Velocity, &mut Steering)>) {
    for (mut p, mut v, mut steering) in boids.contiguous_iter_mut().unwrap() {
        let rows = p.bypass_change_detection().iter_mut().zip(v.bypass_change_detection());
        let rows = rows.zip(steering.bypass_change_detection());
        rows.for_each(|((p, v), steering)| fly(&mut p.0, &mut v.0, std::mem::take(steering)));
    }
}

struct Sky(World, Schedule);

impl Boids for Sky {
    fn new() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.spawn_batch((0..COUNT).map(boid));
        world.insert_resource(Grid(Index::new(SIDE)));
        schedule.add_systems((flocking, flying).chain());
        Self(world, schedule)
    }
    fn tick(&mut self) {
        self.1.run(&mut self.0);
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.query::<&Position>().iter(&self.0).map(|p| p.0).collect()
    }
}
