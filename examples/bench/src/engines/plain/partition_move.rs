use super::storage::*;
use crate::components::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::*;
use std::array;

pub fn register(suite: &mut Suite) {
    partition_move::add::<Partitions<Fields<3>, Fields<4>, true>>(suite, "plain");
    partition_move::add::<Partitions<Fields<3>, Fields<4>, false>>(suite, "plain:by_row");
    partition_move::add::<Partitions<Whole<3>, Whole<4>, true>>(suite, "plain:whole");
    partition_move::add::<Flagged>(suite, "plain:flag");
}

#[derive(Default)]
struct FishTable<C3, C4> {
    position: C3,
    orientation: C4,
    velocity: C3,
    speed: Vec<f32>,
    sim_position: C3,
    sim_rotation: C4,
    meal: Vec<u64>,
    destination: C3,
}

impl<C3: Column<3>, C4: Column<4>> FishTable<C3, C4> {
    #[inline(always)]
    fn push(&mut self, (p, o, v, s, sp, sr, meal, d): partition_move::Fish) {
        self.position.push(p.0);
        self.orientation.push(o.0);
        self.velocity.push(v.0);
        self.speed.push(s.0);
        self.sim_position.push(sp.0);
        self.sim_rotation.push(sr.0);
        self.meal.push(meal.0);
        self.destination.push(d.0);
    }

    fn get(&self, row: usize) -> partition_move::Fish {
        (
            Position(self.position.get(row)),
            Orientation(self.orientation.get(row)),
            Velocity(self.velocity.get(row)),
            Speed(self.speed[row]),
            SimPosition(self.sim_position.get(row)),
            SimRotation(self.sim_rotation.get(row)),
            TargetMeal(self.meal[row]),
            Destination(self.destination.get(row)),
        )
    }

    #[inline(always)]
    fn swap_remove(&mut self, row: usize) -> partition_move::Fish {
        (
            Position(self.position.swap_remove(row)),
            Orientation(self.orientation.swap_remove(row)),
            Velocity(self.velocity.swap_remove(row)),
            Speed(self.speed.swap_remove(row)),
            SimPosition(self.sim_position.swap_remove(row)),
            SimRotation(self.sim_rotation.swap_remove(row)),
            TargetMeal(self.meal.swap_remove(row)),
            Destination(self.destination.swap_remove(row)),
        )
    }

    fn transfer(&mut self, rows: &[u32], to: &mut Self) {
        self.position.transfer(rows, &mut to.position);
        self.orientation.transfer(rows, &mut to.orientation);
        self.velocity.transfer(rows, &mut to.velocity);
        transfer(&mut self.speed, rows, &mut to.speed);
        self.sim_position.transfer(rows, &mut to.sim_position);
        self.sim_rotation.transfer(rows, &mut to.sim_rotation);
        transfer(&mut self.meal, rows, &mut to.meal);
        self.destination.transfer(rows, &mut to.destination);
    }
}

/// The two fish systems, for each layout.
trait FishSystems: Column<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]);
    fn bob(&mut self, velocity: &Self);
}

impl FishSystems for Fields<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]) {
        for (at, to) in self.0.iter_mut().zip(&to.0) {
            at.iter_mut().zip(to).zip(speed).for_each(|((at, to), speed)| *at += (to - *at) * speed);
        }
    }
    fn bob(&mut self, velocity: &Self) {
        self.0[1].iter_mut().zip(&velocity.0[1]).for_each(|(y, vy)| *y += vy);
    }
}

impl FishSystems for Whole<3> {
    fn swim(&mut self, to: &Self, speed: &[f32]) {
        for ((at, to), speed) in self.0.iter_mut().zip(&to.0).zip(speed) {
            *at = array::from_fn(|k| at[k] + (to[k] - at[k]) * speed);
        }
    }
    fn bob(&mut self, velocity: &Self) {
        self.0.iter_mut().zip(&velocity.0).for_each(|(at, v)| at[1] += v[1]);
    }
}

/// Table 1 holds the eating fish. With `BY_COLUMN`, a batch of moves first settles all the
/// handles and then moves one column at a time; without it, one whole fish at a time.
#[derive(Default)]
struct Partitions<C3, C4, const BY_COLUMN: bool> {
    rows: TwoRows,
    tables: [FishTable<C3, C4>; 2],
    moved: Vec<u32>,
    handles: Vec<Handle>,
}

impl<C3: FishSystems, C4: Column<4>, const BY_COLUMN: bool> partition_move::PartitionMove
    for Partitions<C3, C4, BY_COLUMN>
{
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        for serial in 0..n {
            let table = usize::from(partition_move::starts_eating(serial));
            this.handles.push(this.rows.push(table));
            this.tables[table].push(partition_move::fish(serial));
        }
        this
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for (table, serials) in [start_eating, stop_eating].into_iter().enumerate() {
            let [from, to] = self.tables.get_disjoint_mut([table, 1 - table]).unwrap();
            let rows = serials.iter().map(|&i| self.rows.cross(self.handles[i as usize], table));
            if BY_COLUMN {
                self.moved.clear();
                self.moved.extend(rows.map(|row| row as u32));
                from.transfer(&self.moved, to);
            } else {
                rows.for_each(|row| to.push(from.swap_remove(row)));
            }
        }
    }
    fn systems(&mut self) {
        let [idle, eating] = &mut self.tables;
        eating.sim_position.swim(&eating.destination, &eating.speed);
        idle.sim_position.bob(&idle.velocity);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (table, eating) in self.tables.iter().zip([false, true]) {
            (0..table.meal.len()).for_each(|row| partition_move::digest(&mut digest, eating, table.get(row)));
        }
        digest.0
    }
}

/// No partitions: the state is a column, and both systems run masked over every fish.
#[derive(Default)]
struct Flagged {
    rows: Rows,
    table: FishTable<Fields<3>, Fields<4>>,
    eating: Vec<bool>,
    handles: Vec<Handle>,
}

impl partition_move::PartitionMove for Flagged {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        for serial in 0..n {
            this.handles.push(this.rows.push());
            this.table.push(partition_move::fish(serial));
            this.eating.push(partition_move::starts_eating(serial));
        }
        this
    }
    fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
        for (serials, state) in [(start_eating, true), (stop_eating, false)] {
            for &serial in serials {
                self.eating[self.rows.map.row(self.handles[serial as usize]).unwrap()] = state;
            }
        }
    }
    fn systems(&mut self) {
        let FishTable { sim_position, destination, speed, velocity, .. } = &mut self.table;
        for (at, to) in sim_position.0.iter_mut().zip(&destination.0) {
            for (((at, to), speed), &eating) in at.iter_mut().zip(to).zip(&*speed).zip(&self.eating) {
                *at = select(eating, *at + (to - *at) * speed, *at);
            }
        }
        for ((y, vy), &eating) in sim_position.0[1].iter_mut().zip(&velocity.0[1]).zip(&self.eating) {
            *y = select(eating, *y, *y + vy);
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (row, &eating) in self.eating.iter().enumerate() {
            partition_move::digest(&mut digest, eating, self.table.get(row));
        }
        digest.0
    }
}
