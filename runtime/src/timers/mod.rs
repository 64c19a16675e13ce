//! Telling the systems with `due` of the timers that run out.
//!
//! ```text
//! a write      the step ends: `settle`         the step before its own ends: `ring`      a system's turn
//!   mark  ->   notes its step, enters it  ->   marks it for each system with `due`  ->   selects it, as a change
//! ```
//!
//! The wheel holds places and is never searched. A value that changes or moves is entered again, and an entry counts
//! only if the timer that lies in its place then is due at that step. So a wheel can be rebuilt from the values, and
//! all that a snapshot or a save needs besides those is the marks of the systems.

mod description;
mod wheel;

use alloc::vec::Vec;
use core::borrow::Borrow;

pub use description::TimerOf;
use wheel::{PLACE_BITS, Wheel};

use crate::storage::{Column, Listing, Mark, Place, Store, Stored, Watch};
use crate::structure::{Structure, TableId};
use crate::world::schema::{Component, ComponentOp, Hook, HookPoint, Schema};
use crate::{Time, Timer, World};

/// A wheel is rebuilt once it has this many entries more than twice the number of timers.
const SPARE_ENTRIES: usize = 1024;

/// In place of a table, for an entry that has the index of an entity whose timer is optional.
const BY_KEY: u64 = (1 << (PLACE_BITS - 32)) - 1;

/// The hook of a schema with timers.
#[derive(Default)]
pub struct Timers(Vec<Schedule>);

/// What is kept for one component.
#[derive(Default)]
struct Schedule {
    wheel: Wheel,
    /// With more entries than this, most may be those of timers that have since been started again.
    limit: usize,
    /// Scratch space.
    listing: Listing,
    entries: Vec<u64>,
}

#[derive(Clone, Copy)]
enum Occasion {
    StepBegan,
    StepEnded,
    Resumed,
}

impl<S: Schema<Timers = Timers>> Hook<S> for Timers {
    #[inline(always)]
    fn reach(world: &mut World<S>, point: &HookPoint<S>) -> bool {
        match point {
            HookPoint::StepBegan => keep_time(world, Occasion::StepBegan),
            HookPoint::StepEnded => keep_time(world, Occasion::StepEnded),
            HookPoint::Resumed => keep_time(world, Occasion::Resumed),
            _ => {}
        }
        true
    }
}

#[inline(never)]
fn keep_time<S: Schema<Timers = Timers>>(world: &mut World<S>, occasion: Occasion) {
    let World { structure, stores, timers: Timers(schedules), clock, .. } = world;
    schedules.resize_with(S::TIMERS.len(), Schedule::default);
    for (&component, schedule) in S::TIMERS.iter().zip(schedules) {
        let time = clock.in_step();
        S::with_component(component, Keep::<S> { structure, stores: &mut **stores, schedule, time, occasion });
    }
}

struct Keep<'a, S: Schema> {
    structure: &'a Structure,
    stores: &'a mut S::Stores,
    schedule: &'a mut Schedule,
    time: Time,
    occasion: Occasion,
}

impl<S: Schema> ComponentOp<S> for Keep<'_, S> {
    type Output = ();

    #[inline(always)]
    fn apply<C: Component<S>>(self) {
        if const { C::TIMER.is_some() } {
            let Self { structure, stores, schedule, time, occasion } = self;
            C::store_mut(stores).keep_time(structure, schedule, time, occasion);
        }
    }
}

impl<S, C: Stored<S>> Store<S, C> {
    /// Whether some system has the component under `due`.
    const IS_AWAITED: bool = {
        let mut watcher = 0;
        while watcher < C::WATCHERS.len() && !matches!(C::WATCHERS[watcher], Watch::Due) {
            watcher += 1;
        }
        watcher < C::WATCHERS.len()
    };

    fn keep_time(&mut self, structure: &Structure, schedule: &mut Schedule, time: Time, occasion: Occasion) {
        if let Occasion::Resumed = occasion {
            return self.rebuild_wheel(structure, schedule, time);
        }
        let Schedule { wheel, limit, listing, entries } = schedule;
        self.settle(structure, wheel, listing, time);
        // These were started for no time at all.
        self.ring(structure, wheel, entries, time.step);
        if let Occasion::StepEnded = occasion {
            wheel.turn(time.step);
            self.ring(structure, wheel, entries, time.step + 1);
            if wheel.len() > *limit {
                *limit = Self::most_entries(structure);
            }
            if wheel.len() > *limit {
                let mut next = time;
                next.step += 1;
                self.rebuild_wheel(structure, schedule, next);
            }
        }
    }

    fn most_entries(structure: &Structure) -> usize {
        2 * Self::extents(structure).map(|(_, rows)| rows.len()).sum::<usize>() + SPARE_ENTRIES
    }

    /// Notes the step in each timer that has been started, and enters all that have been written or have moved.
    #[inline(always)]
    fn settle(&mut self, structure: &Structure, wheel: &mut Wheel, listing: &mut Listing, time: Time) {
        let Some(timing) = C::TIMER else { return };
        let (columns, (others, own)) = (&mut self.columns, self.marks.unseen.split_at_mut(timing.watcher));
        let unseen = &mut own[0];
        let mut settle = |column: &mut C::Column, row: usize, mark: Mark| {
            let Some(timer) = column.get(row).map(|value| (timing.read)(value.borrow())) else { return };
            let anchored = timer.anchored(time);
            if timer.is_fresh() {
                column.replace(row, (timing.wrap)(anchored));
                // No system can tell the two values apart, but a copy of the first would never run out.
                timing.feed.into_iter().for_each(|feed| others[feed].put(mark, true));
            }
            match anchored.due() {
                Some(due) if Self::IS_AWAITED && (timer.is_fresh() || due > time.step) => {
                    wheel.insert(time.step, due, entry_of(mark));
                }
                _ => {}
            }
        };
        for table in C::REQUIRED_IN.iter() {
            let column = &mut columns[table.index()];
            listing.take(&mut unseen.rows[table.index()]);
            let is_started = |row| column.get(row as usize).is_some_and(|it| !(timing.read)(it.borrow()).is_stopped());
            for &row in listing.retain(is_started) {
                settle(column, row as usize, Mark::Row(table, row as usize));
            }
        }
        if Self::OPTIONAL {
            let (column, holders) = (&mut columns[Self::OPTIONAL_COLUMN], structure.optional(C::INDEX));
            for &key in listing.take(&mut unseen.by_key) {
                holders.row(key).into_iter().for_each(|row| settle(column, row, Mark::Key(key)));
            }
        }
    }

    /// Marks the timers that run out at this step, for each system with `due`.
    #[inline(always)]
    fn ring(&mut self, structure: &Structure, wheel: &mut Wheel, entries: &mut Vec<u64>, step: u64) {
        if !Self::IS_AWAITED {
            return;
        }
        entries.clear();
        wheel.take(step, |some| {
            entries.extend_from_slice(some);
            some.iter().for_each(|&entry| self.prefetch_entry(entry));
        });
        for &entry in &*entries {
            let (table, key) = (entry >> 32, entry as u32);
            let place = if Self::OPTIONAL && table == BY_KEY {
                structure.optional(C::INDEX).row(key).map(|row| Self::optional_place(row, key))
            } else {
                let table = C::REQUIRED_IN.only().unwrap_or(TableId(table as u16));
                let place = Place { column: table.index(), row: key as usize, index: 0 };
                (place.row < structure.rows(table).len()).then_some(place)
            };
            if let Some(place) = place.filter(|&place| self.timer_in(place).is_some_and(|it| it.due == step)) {
                self.marks.mark(C::WATCHERS, Watch::Due, Self::mark_of(place));
            }
        }
    }

    #[inline(always)]
    fn prefetch_entry(&self, entry: u64) {
        self.columns.get((entry >> 32) as usize).into_iter().for_each(|column| column.prefetch(entry as u32 as usize));
    }

    /// Also brings each timer to the world's tick rate, which may not be that of its save.
    #[cold]
    fn rebuild_wheel(&mut self, structure: &Structure, Schedule { wheel, limit, .. }: &mut Schedule, time: Time) {
        let Some(timing) = C::TIMER else { return };
        wheel.clear();
        *limit = Self::most_entries(structure);
        self.marks.unseen[timing.watcher].clear();
        for (column, indices) in Self::extents(structure) {
            for (row, &index) in indices.iter().enumerate() {
                let place = Place { column, row, index };
                let (held, mark) = (self.timer_in(place).unwrap_or(Timer::STOPPED), Self::mark_of(place));
                let timer = held.rescaled(time);
                if timer != held {
                    self.columns[column].replace(row, (timing.wrap)(timer));
                }
                match timer.due() {
                    Some(due) if Self::IS_AWAITED && due > time.step => wheel.insert(time.step, due, entry_of(mark)),
                    None if timer.is_fresh() => self.marks.unseen[timing.watcher].put(mark, true),
                    _ => {}
                }
            }
        }
    }
}

#[inline(always)]
fn entry_of(mark: Mark) -> u64 {
    match mark {
        Mark::Row(table, row) => u64::from(table.0) << 32 | row as u64,
        Mark::Key(key) => BY_KEY << 32 | u64::from(key),
    }
}
