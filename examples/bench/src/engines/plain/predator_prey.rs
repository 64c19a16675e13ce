use super::storage::*;
use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::predator_prey as pp;

pub fn register(suite: &mut Suite) {
    pp::add::<Hunt>(suite, "plain");
}

/// The relation is a column of prey rows on the predators. Each prey heads a list of its
/// hunters, through which a despawn releases them and a swap-remove repoints them.
#[derive(Default)]
struct Hunt {
    predator_pos: Fields<2>,
    predator_vel: Fields<2>,
    serial: Vec<u32>,
    target: Vec<u32>,
    payload: Vec<u32>,
    next_hunter: Vec<u32>,
    idle: Vec<u32>,
    prey_rows: Rows,
    prey_pos: Fields<2>,
    prey_vel: Fields<2>,
    place: Vec<u32>,
    first_hunter: Vec<u32>,
    roster: Vec<Handle>,
    caught: Vec<u32>,
    counters: pp::Counters,
}

/// Pairs are handled a block at a time: gather the targets, then do arithmetic that vectorises.
const BLOCK: usize = 128;

impl Hunt {
    fn spawn_prey(&mut self, place: u32, tick: u32) -> Handle {
        let (position, velocity, _) = pp::prey(place, tick);
        self.prey_pos.push(position.0);
        self.prey_vel.push(velocity.0);
        self.place.push(place);
        self.first_hunter.push(NONE);
        self.prey_rows.push()
    }

    fn despawn_prey(&mut self, row: usize) {
        self.retarget(*self.first_hunter.last().unwrap(), row as u32);
        let mut hunter = self.first_hunter.swap_remove(row);
        while hunter != NONE {
            self.target[hunter as usize] = NONE;
            self.idle.push(hunter);
            hunter = self.next_hunter[hunter as usize];
        }
        self.prey_rows.swap_remove(row);
        self.prey_pos.swap_remove(row);
        self.prey_vel.swap_remove(row);
        self.place.swap_remove(row);
    }

    fn retarget(&mut self, mut hunter: u32, row: u32) {
        while hunter != NONE {
            self.target[hunter as usize] = row;
            hunter = self.next_hunter[hunter as usize];
        }
    }

    /// A predator with no target gets NaN, which fails every comparison after it.
    #[inline(always)]
    fn gather(prey: &Fields<2>, targets: &[u32], [xs, ys]: &mut [[f32; BLOCK]; 2]) {
        let (prey_x, prey_y) = (&prey.0[0][..], &prey.0[1][..prey.0[0].len()]);
        for ((&row, x), y) in targets.iter().zip(xs).zip(ys) {
            let row = row as usize;
            (*x, *y) = if row < prey_x.len() { (prey_x[row], prey_y[row]) } else { (f32::NAN, f32::NAN) };
        }
    }

    #[inline(never)]
    fn steer(to: &[[f32; BLOCK]; 2], x: &[f32], y: &[f32], vx: &mut [f32], vy: &mut [f32]) {
        let n = x.len();
        let (tx, ty, y, vx, vy) = (&to[0][..n], &to[1][..n], &y[..n], &mut vx[..n], &mut vy[..n]);
        for i in 0..n {
            let (dx, dy) = (tx[i] - x[i], ty[i] - y[i]);
            let distance = (dx * dx + dy * dy).sqrt();
            let far = distance > pp::MIN_DISTANCE;
            vx[i] = select(far, dx / distance * pp::SPEED, vx[i]);
            vy[i] = select(far, dy / distance * pp::SPEED, vy[i]);
        }
    }
}

impl pp::PredatorPrey for Hunt {
    fn new(predators: usize, prey: usize) -> Self {
        let mut this = Self::default();
        this.predator_pos.extend(predators, |i| pp::predator(i).0.0);
        this.predator_vel.extend(predators, |i| pp::predator(i).1.0);
        this.serial = (0..predators as u32).collect();
        this.idle = this.serial.clone();
        this.target = vec![NONE; predators];
        this.next_hunter = vec![NONE; predators];
        this.payload = vec![0; predators];
        this.roster = (0..prey as u32).map(|place| this.spawn_prey(place, 0)).collect();
        this
    }

    fn tick(&mut self, tick: u32) {
        self.predator_pos.add(&self.predator_vel);
        self.prey_pos.add(&self.prey_vel);

        let mut to = [[0.0; BLOCK]; 2];
        let ([x, y], [vx, vy]) = (&self.predator_pos.0, &mut self.predator_vel.0);
        for (block, targets) in self.target.chunks(BLOCK).enumerate() {
            let r = block * BLOCK..block * BLOCK + targets.len();
            Self::gather(&self.prey_pos, targets, &mut to);
            Self::steer(&to, &x[r.clone()], &y[r.clone()], &mut vx[r.clone()], &mut vy[r]);
        }
        self.counters.pursuits += (self.target.len() - self.idle.len()) as u64;

        for hunter in self.idle.drain(..) {
            let i = hunter as usize;
            let prey = self.roster[pp::choose(self.serial[i], tick, self.roster.len())];
            let row = self.prey_rows.map.row(prey).unwrap();
            self.target[i] = row as u32;
            self.payload[i] = pp::PAYLOAD;
            self.next_hunter[i] = std::mem::replace(&mut self.first_hunter[row], hunter);
        }

        let (prey_x, prey_y) = (&self.prey_pos.0[0][..], &self.prey_pos.0[1][..self.prey_pos.0[0].len()]);
        for ((&row, &x), &y) in self.target.iter().zip(x).zip(y) {
            let row = row as usize;
            if row < prey_x.len() && pp::in_reach(&Pos2([x, y]), &Pos2([prey_x[row], prey_y[row]])) {
                self.caught.push(self.place[row]);
            }
        }
        let mut caught = std::mem::take(&mut self.caught);
        caught.retain(|&place| {
            let row = self.prey_rows.map.row(self.roster[place as usize]);
            row.map(|row| self.despawn_prey(row)).is_some()
        });
        self.counters.catches += caught.len() as u64;
        for place in caught.drain(..) {
            self.roster[place as usize] = self.spawn_prey(place, tick);
        }
        self.caught = caught;
        self.counters.released += self.idle.len() as u64;
    }

    fn state(&mut self) -> (pp::Counters, Digest) {
        let mut digest = Digest::default();
        self.predator_pos.digest(&mut digest);
        self.prey_pos.digest(&mut digest);
        (self.counters, digest)
    }
}
