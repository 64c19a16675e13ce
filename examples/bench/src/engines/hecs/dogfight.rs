use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::dogfight::{self, *};
use hecs::{Entity, With, World};

pub fn register(suite: &mut Suite) {
    dogfight::add::<Battle>(suite, "hecs");
}

struct Quarry(Entity);

#[derive(Default)]
struct Battle {
    world: World,
    spent: Vec<Entity>,
    fired: Vec<(Position, Velocity, Rotation, Transform, Life)>,
}

impl Dogfight for Battle {
    fn new() -> Self {
        let mut world = World::new();
        let bodies = Vec::from_iter((0..SHIPS + ROCKS).map(|serial| world.spawn(body(serial))));
        for ship in 0..SHIPS as usize {
            world.insert(bodies[ship], (gun(ship as u32), Quarry(bodies[quarry(ship)]))).unwrap();
        }
        Self { world, ..Self::default() }
    }

    fn tick(&mut self) {
        let Self { world, spent, fired } = self;
        {
            let places = world.view::<&Position>();
            world.query::<(&Position, &Rotation, &Quarry, &mut Spin)>().iter().for_each(|(p, r, quarry, spin)| {
                if let Some(quarry) = places.get(quarry.0) {
                    spin.0 = aim(p.0, r.0, quarry.0);
                }
            });
        }
        world.query_mut::<(&mut Rotation, &Spin)>().into_iter().for_each(|(r, spin)| turn(&mut r.0, spin.0));
        let ships = world.query_mut::<With<(&mut Velocity, &Rotation), &Gun>>();
        ships.into_iter().for_each(|(v, r)| thrust(&mut v.0, r.0));
        world.query_mut::<(&mut Position, &Velocity)>().into_iter().for_each(|(p, v)| fly(&mut p.0, v.0));
        world.query_mut::<(Entity, &mut Life)>().into_iter().for_each(|(bolt, life)| {
            if fizzles(&mut life.0) {
                spent.push(bolt);
            }
        });
        spent.drain(..).for_each(|bolt| world.despawn(bolt).unwrap());
        world.query_mut::<(&mut Gun, &Position, &Velocity, &Rotation)>().into_iter().for_each(|(gun, p, v, r)| {
            if fires(&mut gun.0) {
                fired.push(bolt(p.0, v.0, r.0));
            }
        });
        world.spawn_batch(fired.drain(..));
        let rows = world.query_mut::<(&mut Transform, &Position, &Rotation)>();
        rows.into_iter().for_each(|(t, p, r)| t.0 = place(p.0, r.0));
    }

    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.world.query_mut::<&Transform>().into_iter().for_each(|transform| digest(&mut sum, &transform.0));
        sum.0
    }
}
