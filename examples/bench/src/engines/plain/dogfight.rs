use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::dogfight::{self, *};
use glam::{Affine3A, Quat, Vec3};

pub fn register(suite: &mut Suite) {
    dogfight::add::<Battle>(suite, "plain");
}

const BODIES: usize = (SHIPS + ROCKS) as usize;

/// The rows are ships, then rocks, then bolts. Only bolts come and go, so a quarry is a row.
#[derive(Default)]
struct Battle {
    positions: Vec<Vec3>,
    velocities: Vec<Vec3>,
    rotations: Vec<Quat>,
    transforms: Vec<Affine3A>,
    spins: Vec<Vec3>,
    guns: Vec<u32>,
    quarries: Vec<u32>,
    lives: Vec<u32>,
}

impl Battle {
    fn push(&mut self, position: Position, velocity: Velocity, rotation: Rotation) {
        self.positions.push(position.0);
        self.velocities.push(velocity.0);
        self.rotations.push(rotation.0);
    }
}

impl Dogfight for Battle {
    fn new() -> Self {
        let mut this = Self::default();
        for (position, velocity, rotation, _, spin) in (0..SHIPS + ROCKS).map(body) {
            this.push(position, velocity, rotation);
            this.spins.push(spin.0);
        }
        (this.guns, this.quarries) = (0..SHIPS).map(|ship| (gun(ship).0, quarry(ship as usize) as u32)).unzip();
        this
    }

    fn tick(&mut self) {
        let Self { positions, velocities, rotations, spins, quarries, lives, .. } = self;
        for (((spin, &quarry), &p), &r) in spins.iter_mut().zip(&*quarries).zip(&*positions).zip(&*rotations) {
            *spin = aim(p, r, positions[quarry as usize]);
        }
        rotations.iter_mut().zip(&*spins).for_each(|(r, &spin)| turn(r, spin));
        velocities[..SHIPS as usize].iter_mut().zip(&*rotations).for_each(|(v, &r)| thrust(v, r));
        positions.iter_mut().zip(&*velocities).for_each(|(p, &v)| fly(p, v));
        for bolt in (0..lives.len()).rev() {
            if fizzles(&mut lives[bolt]) {
                lives.swap_remove(bolt);
                positions.swap_remove(BODIES + bolt);
                velocities.swap_remove(BODIES + bolt);
                rotations.swap_remove(BODIES + bolt);
            }
        }
        for ship in 0..SHIPS as usize {
            if fires(&mut self.guns[ship]) {
                let (p, v, r, _, life) = bolt(self.positions[ship], self.velocities[ship], self.rotations[ship]);
                self.push(p, v, r);
                self.lives.push(life.0);
            }
        }
        self.transforms.clear();
        self.transforms.extend(self.positions.iter().zip(&self.rotations).map(|(&p, &r)| place(p, r)));
    }

    fn checksum(&mut self) -> u64 {
        let mut sum = Digest::default();
        self.transforms.iter().for_each(|transform| digest(&mut sum, transform));
        sum.0
    }
}
