use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::dogfight::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    dogfight::add::<Battle>(suite, "gecs");
}

pub struct Quarry(Option<EntityAny>);

ecs_world! {
    ecs_name!(Space);
    ecs_archetype!(Ship, dyn, Position, Velocity, Rotation, Transform, Spin, Gun, Quarry);
    ecs_archetype!(Rock, dyn, Position, Velocity, Rotation, Transform, Spin);
    ecs_archetype!(Bolt, dyn, Position, Velocity, Rotation, Transform, Life);
}

pub struct Battle(Space, Vec<Entity<Bolt>>);

impl Dogfight for Battle {
    fn new() -> Self {
        let mut world = Space::default();
        let bodies = Vec::<EntityAny>::from_iter((0..SHIPS + ROCKS).map(|serial| match body(serial) {
            (p, v, r, t, spin) if serial < SHIPS => {
                world.ship.create((p, v, r, t, spin, gun(serial), Quarry(None))).into()
            }
            rock => world.rock.create(rock).into(),
        }));
        for (ship, it) in world.ship.get_slice_mut::<Quarry>().iter_mut().enumerate() {
            it.0 = Some(bodies[quarry(ship)]);
        }
        Self(world, Vec::new())
    }

    fn tick(&mut self) {
        let Self(world, spent) = self;
        {
            // The columns are borrowed once, where `ecs_find_borrow!` would borrow one for each look-up.
            let (ships, rocks) = (world.ship.borrow_slice::<Position>(), world.rock.borrow_slice::<Position>());
            let (ships, rocks) = (&*ships, &*rocks);
            let find = |body: EntityAny| match body.archetype_id() {
                Ship::ARCHETYPE_ID => world.ship.resolve(Entity::<Ship>::from_any(body)).map(|row| ships[row].0),
                Rock::ARCHETYPE_ID => world.rock.resolve(Entity::<Rock>::from_any(body)).map(|row| rocks[row].0),
                _ => None,
            };
            let (rotations, quarries) = (world.ship.borrow_slice::<Rotation>(), world.ship.borrow_slice::<Quarry>());
            let mut spins = world.ship.borrow_slice_mut::<Spin>();
            for (((p, r), quarry), spin) in ships.iter().zip(&*rotations).zip(&*quarries).zip(&mut *spins) {
                if let Some(quarry) = quarry.0.and_then(find) {
                    spin.0 = aim(p.0, r.0, quarry);
                }
            }
        }
        ecs_iter!(world, |r: &mut Rotation, spin: &Spin| turn(&mut r.0, spin.0));
        let ships = world.ship.get_all_slices_mut();
        ships.velocity.iter_mut().zip(ships.rotation).for_each(|(v, r)| thrust(&mut v.0, r.0));
        ecs_iter!(world, |p: &mut Position, v: &Velocity| fly(&mut p.0, v.0));
        ecs_iter!(world, |bolt: &Entity<Bolt>, life: &mut Life| if fizzles(&mut life.0) {
            spent.push(*bolt)
        });
        spent.drain(..).for_each(|bolt| _ = world.bolt.destroy(bolt));
        let ships = world.ship.get_all_slices_mut();
        for (row, gun) in ships.gun.iter_mut().enumerate() {
            if fires(&mut gun.0) {
                world.bolt.create(bolt(ships.position[row].0, ships.velocity[row].0, ships.rotation[row].0));
            }
        }
        ecs_iter!(world, |t: &mut Transform, p: &Position, r: &Rotation| t.0 = place(p.0, r.0));
    }

    fn checksum(&mut self) -> u64 {
        let (world, mut sum) = (&mut self.0, Digest::default());
        ecs_iter!(world, |transform: &Transform| digest(&mut sum, &transform.0));
        sum.0
    }
}
