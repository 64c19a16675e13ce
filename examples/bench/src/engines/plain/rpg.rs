use super::storage::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::rpg::{self, *};
use glam::Vec2;

pub fn register(suite: &mut Suite) {
    rpg::add::<Realm>(suite, "plain");
}

const KINDS: usize = 6;

/// A column is empty if the kind lacks the component.
#[derive(Default)]
struct Table {
    serial: Vec<u32>,
    velocity: Vec<Vec2>,
    poison: Vec<u32>,
    haste: Vec<u32>,
    target: Vec<Handle>,
    cooldown: Vec<u32>,
    distance: Vec<f32>,
    stamina: Vec<f32>,
    mana: Vec<f32>,
}

/// A slot holds `row * 8 + kind`. The two columns that are reached by handle are apart from the tables.
#[derive(Default)]
struct Realm {
    map: SlotMap,
    tables: [Table; KINDS],
    position: [Vec<Vec2>; KINDS],
    health: [Vec<i32>; KINDS],
    fallen: Vec<u32>,
    score: u64,
}

impl Rpg for Realm {
    fn new() -> Self {
        let (mut this, mut units) = (Self::default(), Vec::new());
        for (serial, position, velocity, health, poison, haste) in (0..COUNT).map(unit) {
            let kind = Kind::of(serial.0);
            let table = &mut this.tables[kind as usize];
            units.push(this.map.insert(table.serial.len() * 8 + kind as usize));
            this.position[kind as usize].push(position.0);
            this.health[kind as usize].push(health.0);
            table.serial.push(serial.0);
            table.velocity.push(velocity.0);
            table.poison.push(poison.0);
            table.haste.push(haste.0);
            table.cooldown.extend(kind.fights().then_some(0));
            table.distance.extend(kind.fights().then_some(0.0));
            table.stamina.extend(kind.has_stamina().then_some(0.0));
            table.mana.extend(kind.has_mana().then_some(0.0));
        }
        for (fighter, target) in targets() {
            this.tables[Kind::of(fighter as u32) as usize].target.push(units[target]);
        }
        this
    }

    fn tick(&mut self, tick: u32) {
        let Self { map, tables, position, health, fallen, .. } = self;
        for (t, from) in tables.iter_mut().zip(&*position) {
            for (((&from, &target), v), distance) in
                from.iter().zip(&t.target).zip(&mut t.velocity).zip(&mut t.distance)
            {
                if let Some(place) = map.row(target) {
                    chase(from, position[place % 8][place / 8], v, distance);
                }
            }
        }
        for t in tables.iter_mut().filter(|t| t.target.is_empty()) {
            t.serial.iter().zip(&mut t.velocity).for_each(|(&serial, v)| wander(serial, tick, v));
        }
        for (t, p) in tables.iter().zip(position) {
            p.iter_mut().zip(&t.velocity).zip(&t.haste).for_each(|((p, &v), &haste)| walk(p, v, haste > 0));
        }
        for t in &mut *tables {
            for ((&target, &distance), cooldown) in t.target.iter().zip(&t.distance).zip(&mut t.cooldown) {
                if strikes(cooldown, distance)
                    && let Some(place) = map.row(target)
                {
                    health[place % 8][place / 8] -= DAMAGE;
                }
            }
        }
        health.iter_mut().for_each(|column| column.iter_mut().for_each(heal));
        for t in &mut *tables {
            t.stamina.iter_mut().zip(&t.velocity).for_each(|(stamina, &v)| tire(stamina, v));
        }
        tables.iter_mut().for_each(|t| t.mana.iter_mut().for_each(meditate));
        for (t, health) in tables.iter_mut().zip(&mut *health) {
            t.poison.iter_mut().zip(health).for_each(|(poison, health)| poison_counted(poison, health));
        }
        tables.iter_mut().for_each(|t| t.haste.iter_mut().for_each(haste_counted));
        for t in &mut *tables {
            let rows = t.serial.iter().zip(&mut t.poison).zip(&mut t.haste);
            rows.for_each(|((&serial, poison), haste)| afflict_counted(serial, tick, poison, haste));
        }
        for (t, health) in tables.iter().zip(health) {
            fallen.extend(t.serial.iter().zip(health).filter_map(|(&serial, health)| falls(health).then_some(serial)));
        }
        fallen.drain(..).for_each(|serial| score(&mut self.score, serial));
    }

    fn state(&mut self) -> (u64, Digest) {
        let mut sum = Digest::default();
        for ((t, position), health) in self.tables.iter().zip(&self.position).zip(&self.health) {
            for (row, &serial) in t.serial.iter().enumerate() {
                digest(&mut sum, serial, position[row], health[row], t.poison[row], t.haste[row]);
            }
            t.stamina.iter().for_each(|&stamina| sum.add(1, &[stamina]));
            t.mana.iter().for_each(|&mana| sum.add(2, &[mana]));
        }
        (self.score, sum)
    }
}
