use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::rpg::{self, *};
use gecs::prelude::*;

pub fn register(suite: &mut Suite) {
    rpg::add::<Realm>(suite, "gecs");
}

pub struct Target(EntityAny);
/// Stands for the absence of `Target`, which a query cannot ask for.
pub struct Peaceful;

ecs_world! {
    ecs_name!(Units);
    ecs_archetype!(Warrior, dyn, Serial, Position, Velocity, Health, Poison, Haste, Target, Cooldown, Distance, Stamina);
    ecs_archetype!(Paladin, dyn, Serial, Position, Velocity, Health, Poison, Haste, Target, Cooldown, Distance, Stamina, Mana);
    ecs_archetype!(Mage, dyn, Serial, Position, Velocity, Health, Poison, Haste, Target, Cooldown, Distance, Mana);
    ecs_archetype!(Monster, dyn, Serial, Position, Velocity, Health, Poison, Haste, Target, Cooldown, Distance);
    ecs_archetype!(Villager, dyn, Serial, Position, Velocity, Health, Poison, Haste, Peaceful, Stamina);
    ecs_archetype!(Critter, dyn, Serial, Position, Velocity, Health, Poison, Haste, Peaceful);
}

#[derive(Default)]
struct Realm {
    world: Units,
    hits: Vec<EntityAny>,
    fallen: Vec<u32>,
    score: u64,
}

impl Rpg for Realm {
    fn new() -> Self {
        let (mut world, mut units) = (Units::default(), Vec::<EntityAny>::new());
        for serial in 0..COUNT {
            let (a, b, c, d, e, f) = unit(serial);
            let (target, g, h, stamina, mana) =
                (|| Target(units[0]), Cooldown(0), Distance(0.0), Stamina(0.0), Mana(0.0));
            let entity = match Kind::of(serial) {
                Kind::Warrior => world.warrior.create((a, b, c, d, e, f, target(), g, h, stamina)).into(),
                Kind::Paladin => world.paladin.create((a, b, c, d, e, f, target(), g, h, stamina, mana)).into(),
                Kind::Mage => world.mage.create((a, b, c, d, e, f, target(), g, h, mana)).into(),
                Kind::Monster => world.monster.create((a, b, c, d, e, f, target(), g, h)).into(),
                Kind::Villager => world.villager.create((a, b, c, d, e, f, Peaceful, stamina)).into(),
                Kind::Critter => world.critter.create((a, b, c, d, e, f, Peaceful)).into(),
            };
            units.push(entity);
        }
        for (fighter, victim) in targets() {
            let (fighter, victim) = (units[fighter], units[victim]);
            ecs_find!(world, fighter, |target: &mut Target| target.0 = victim);
        }
        Self { world, ..Self::default() }
    }

    fn tick(&mut self, tick: u32) {
        let Self { world, hits, fallen, .. } = self;
        // The columns are borrowed once, where `ecs_find_borrow!` would borrow one for each look-up.
        macro_rules! chase {
            ($($A:ident $name:ident),*) => {{
                $(let $name = world.$name.borrow_slice::<Position>();)*
                $(let $name = &*$name;)*
                let place = |target: EntityAny| match target.archetype_id() {
                    $($A::ARCHETYPE_ID => world.$name.resolve(Entity::<$A>::from_any(target)).map(|row| $name[row].0),)*
                    _ => None,
                };
                chase!(place: warrior, paladin, mage, monster);
            }};
            ($place:ident: $($name:ident),*) => {
                for (from, targets, mut v, mut distance) in [$((
                    world.$name.borrow_slice::<Position>(),
                    world.$name.borrow_slice::<Target>(),
                    world.$name.borrow_slice_mut::<Velocity>(),
                    world.$name.borrow_slice_mut::<Distance>(),
                )),*] {
                    for (((from, target), v), distance) in from.iter().zip(&*targets).zip(&mut *v).zip(&mut *distance) {
                        if let Some(to) = $place(target.0) {
                            chase(from.0, to, &mut v.0, &mut distance.0);
                        }
                    }
                }
            };
        }
        chase!(Warrior warrior, Paladin paladin, Mage mage, Monster monster, Villager villager, Critter critter);
        ecs_iter!(world, |_: &Peaceful, serial: &Serial, v: &mut Velocity| wander(serial.0, tick, &mut v.0));
        ecs_iter!(world, |p: &mut Position, v: &Velocity, haste: &Haste| walk(&mut p.0, v.0, haste.0 > 0));
        ecs_iter!(world, |target: &Target, distance: &Distance, cooldown: &mut Cooldown| {
            if strikes(&mut cooldown.0, distance.0) {
                hits.push(target.0)
            }
        });
        for victim in hits.drain(..) {
            ecs_find!(world, victim, |health: &mut Health| health.0 -= DAMAGE);
        }
        ecs_iter!(world, |health: &mut Health| heal(&mut health.0));
        ecs_iter!(world, |stamina: &mut Stamina, v: &Velocity| tire(&mut stamina.0, v.0));
        ecs_iter!(world, |mana: &mut Mana| meditate(&mut mana.0));
        ecs_iter!(world, |poison: &mut Poison, health: &mut Health| poison_counted(&mut poison.0, &mut health.0));
        ecs_iter!(world, |haste: &mut Haste| haste_counted(&mut haste.0));
        ecs_iter!(world, |serial: &Serial, poison: &mut Poison, haste: &mut Haste| {
            afflict_counted(serial.0, tick, &mut poison.0, &mut haste.0)
        });
        ecs_iter!(world, |serial: &Serial, health: &mut Health| if falls(&mut health.0) {
            fallen.push(serial.0)
        });
        fallen.drain(..).for_each(|serial| score(&mut self.score, serial));
    }

    fn state(&mut self) -> (u64, Digest) {
        let (world, mut sum) = (&mut self.world, Digest::default());
        ecs_iter!(world, |serial: &Serial, p: &Position, health: &Health, poison: &Poison, haste: &Haste| {
            digest(&mut sum, serial.0, p.0, health.0, poison.0, haste.0)
        });
        ecs_iter!(world, |stamina: &Stamina| sum.add(1, &[stamina.0]));
        ecs_iter!(world, |mana: &Mana| sum.add(2, &[mana.0]));
        (self.score, sum)
    }
}
