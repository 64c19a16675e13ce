use super::storage::*;
use crate::harness::Suite;
use crate::workloads::particles::{self, *};
use glam::{Vec3, Vec4};

pub fn register(suite: &mut Suite) {
    particles::add::<Fountain>(suite, "plain");
}

/// Nothing refers to a particle, so it has no handle, and its successor takes its row.
#[derive(Default)]
struct Fountain {
    position: Fields<3>,
    velocity: Fields<3>,
    colour: Vec<Vec4>,
    age: Vec<f32>,
    lifetime: Vec<f32>,
    phase: Vec<f32>,
    seed: Vec<u32>,
}

/// The fields of each row, for `edit`.
#[inline(always)]
fn vectors(Fields([x, y, z]): &mut Fields<3>) -> impl Iterator<Item = ((&mut f32, &mut f32), &mut f32)> {
    x.iter_mut().zip(y).zip(z)
}

#[inline(always)]
fn edit(((x, y), z): ((&mut f32, &mut f32), &mut f32), f: impl FnOnce(&mut Vec3)) {
    let mut vector = Vec3::new(*x, *y, *z);
    f(&mut vector);
    [*x, *y, *z] = vector.to_array();
}

impl Particles for Fountain {
    fn new() -> Self {
        let mut this = Self::default();
        for (position, velocity, colour, age, lifetime, phase, seed) in (0..COUNT).map(particle) {
            this.position.push(position.0.into());
            this.velocity.push(velocity.0.into());
            this.colour.push(colour.0);
            this.age.push(age.0);
            this.lifetime.push(lifetime.0);
            this.phase.push(phase.0);
            this.seed.push(seed.0);
        }
        this
    }
    fn tick(&mut self) -> f32 {
        let Self { position, velocity, colour, age, lifetime, phase, seed } = self;
        for (row, (age, lifetime)) in age.iter_mut().zip(&mut *lifetime).enumerate() {
            if expired(*age, *lifetime) {
                let (p, v, c, a, l, f, s) = successor(seed[row]);
                (0..3).for_each(|k| (position.0[k][row], velocity.0[k][row]) = (p.0[k], v.0[k]));
                (colour[row], *age, *lifetime, phase[row], seed[row]) = (c.0, a.0, l.0, f.0, s.0);
            }
        }
        vectors(velocity).zip(&*age).zip(&*phase).for_each(|((v, &age), &phase)| edit(v, |v| wobble(v, age, phase)));
        vectors(position).zip(vectors(velocity)).for_each(|(p, v)| edit(p, |p| edit(v, |v| fly(p, v))));
        colour.iter_mut().zip(age).zip(&*lifetime).for_each(|((colour, age), &lifetime)| fade(colour, age, lifetime));

        const { assert!(COUNT.is_multiple_of(8)) };
        let [x, y, z] = velocity.0.each_ref().map(|field| field.as_chunks::<8>().0);
        let mut lanes = [0.0; 8];
        for ((x, y), z) in x.iter().zip(y).zip(z) {
            (0..8).for_each(|k| lanes[k] += energy(Vec3::new(x[k], y[k], z[k])));
        }
        lanes.iter().sum()
    }
    fn inspect(&mut self, audit: &mut Audit) {
        for (row, &seed) in self.seed.iter().enumerate() {
            let (position, velocity) = (self.position.get(row).into(), self.velocity.get(row).into());
            audit.add(seed, position, velocity, self.colour[row], self.age[row]);
        }
    }
}
