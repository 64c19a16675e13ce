use crate::harness::Suite;
use crate::workloads::grid::{self, *};
use bevy_ecs::prelude::*;
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    grid::add::<Sky>(suite, "bevy");
}

#[derive(Resource)]
struct Cells(Vec<Vec<Entity>>);

fn filling(boids: Query<(Entity, &Position)>, cells: ResMut<Cells>) {
    let cells = &mut cells.into_inner().0;
    cells.iter_mut().for_each(Vec::clear);
    boids.iter().for_each(|(entity, p)| cells[cell(p.0)].push(entity));
}

fn separating(mut boids: Query<(&Position, &mut Velocity)>, others: Query<&Position>, cells: Res<Cells>) {
    for (p, mut v) in boids.contiguous_iter_mut().unwrap() {
        for (p, v) in p.iter().zip(v.bypass_change_detection()) {
            let mut pushes = Vec2::ZERO;
            around(&cells.0, p.0, |handles| {
                others.iter_many(handles).flatten().for_each(|from| pushes += push(p.0, from.0));
            });
            swerve(&mut v.0, pushes);
        }
    }
}

fn gliding(mut boids: Query<(&mut Position, &mut Velocity)>) {
    for (mut p, mut v) in boids.contiguous_iter_mut().unwrap() {
        let rows = p.bypass_change_detection().iter_mut().zip(v.bypass_change_detection());
        rows.for_each(|(p, v)| glide(&mut p.0, &mut v.0));
    }
}

struct Sky(World, Schedule);

impl Flock for Sky {
    fn new() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.spawn_batch((0..COUNT).map(boid));
        world.insert_resource(Cells(empty_cells()));
        schedule.add_systems((filling, separating, gliding).chain());
        Self(world, schedule)
    }
    fn tick(&mut self) {
        self.1.run(&mut self.0);
    }
    fn positions(&mut self) -> Vec<Vec2> {
        self.0.query::<&Position>().iter(&self.0).map(|p| p.0).collect()
    }
}
