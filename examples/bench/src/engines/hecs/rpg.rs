use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::rpg::{self, *};
use hecs::{Entity, EntityBuilder, Without, World};

pub fn register(suite: &mut Suite) {
    rpg::add::<Realm>(suite, "hecs");
}

struct Target(Entity);

#[derive(Default)]
struct Realm {
    world: World,
    fallen: Vec<u32>,
    score: u64,
}

impl Rpg for Realm {
    fn new() -> Self {
        let (mut world, mut units, mut builder) = (World::new(), Vec::new(), EntityBuilder::new());
        for serial in 0..COUNT {
            let kind = Kind::of(serial);
            builder.add_bundle(unit(serial));
            if kind.fights() {
                builder.add_bundle((Target(units[0]), Cooldown(0), Distance(0.0)));
            }
            if kind.has_stamina() {
                builder.add(Stamina(0.0));
            }
            if kind.has_mana() {
                builder.add(Mana(0.0));
            }
            units.push(world.spawn(builder.build()));
        }
        targets().for_each(|(fighter, target)| world.get::<&mut Target>(units[fighter]).unwrap().0 = units[target]);
        Self { world, ..Self::default() }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, fallen, .. } = self;
        {
            let places = world.view::<&Position>();
            let mut fighters = world.query::<(&Position, &Target, &mut Velocity, &mut Distance)>();
            fighters.iter().for_each(|(from, target, v, distance)| {
                if let Some(to) = places.get(target.0) {
                    chase(from.0, to.0, &mut v.0, &mut distance.0);
                }
            });
        }
        let rows = world.query_mut::<Without<(&Serial, &mut Velocity), &Target>>();
        rows.into_iter().for_each(|(serial, v)| wander(serial.0, tick, &mut v.0));
        let rows = world.query_mut::<(&mut Position, &Velocity, &Haste)>();
        rows.into_iter().for_each(|(p, v, haste)| walk(&mut p.0, v.0, haste.0 > 0));
        {
            let mut victims = world.view::<&mut Health>();
            world.query::<(&Target, &Distance, &mut Cooldown)>().iter().for_each(|(target, distance, cooldown)| {
                if strikes(&mut cooldown.0, distance.0)
                    && let Some(health) = victims.get_mut(target.0)
                {
                    health.0 -= DAMAGE;
                }
            });
        }
        world.query_mut::<&mut Health>().into_iter().for_each(|health| heal(&mut health.0));
        world.query_mut::<(&mut Stamina, &Velocity)>().into_iter().for_each(|(stamina, v)| tire(&mut stamina.0, v.0));
        world.query_mut::<&mut Mana>().into_iter().for_each(|mana| meditate(&mut mana.0));
        let rows = world.query_mut::<(&mut Poison, &mut Health)>();
        rows.into_iter().for_each(|(poison, health)| poison_counted(&mut poison.0, &mut health.0));
        world.query_mut::<&mut Haste>().into_iter().for_each(|haste| haste_counted(&mut haste.0));
        let rows = world.query_mut::<(&Serial, &mut Poison, &mut Haste)>();
        rows.into_iter().for_each(|(serial, p, h)| afflict_counted(serial.0, tick, &mut p.0, &mut h.0));
        world.query_mut::<(&Serial, &mut Health)>().into_iter().for_each(|(serial, health)| {
            if falls(&mut health.0) {
                fallen.push(serial.0);
            }
        });
        fallen.drain(..).for_each(|serial| score(&mut self.score, serial));
    }

    fn state(&mut self) -> (u64, Digest) {
        let (world, mut sum) = (&mut self.world, Digest::default());
        for (serial, p, health, poison, haste) in world.query_mut::<(&Serial, &Position, &Health, &Poison, &Haste)>() {
            digest(&mut sum, serial.0, p.0, health.0, poison.0, haste.0);
        }
        world.query_mut::<&Stamina>().into_iter().for_each(|stamina| sum.add(1, &[stamina.0]));
        world.query_mut::<&Mana>().into_iter().for_each(|mana| sum.add(2, &[mana.0]));
        (self.score, sum)
    }
}
