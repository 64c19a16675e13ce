//! Running one system: whether it is due, what it is lent, and what it has seen afterwards.

use super::schema::{PairsInfo, RelationInfo, Schema, StageRun, Subject, SystemInfo, Waypoint};
use super::{SystemOf, World};
use crate::Kind;
use crate::structure::{Allocator, Order, PairKey};
use crate::system::{self, Queue, Reading, SystemState, system_span};

/// What a system has for one run, besides what it reads and writes.
pub type Running<'a, S> = system::Running<'a, World<S>, <S as Schema>::Partition>;

/// A system's commands.
pub type CommandQueue<S> = Queue<World<S>>;

/// What a stage lends its systems from.
pub struct Parts<'a, S: Schema> {
    /// Every component, payload and log.
    pub stores: &'a mut S::Stores,
    /// The resources.
    pub resources: &'a mut S::Resources,
    /// For a system that spawns.
    pub allocator: &'a mut Allocator,
}

impl<S: Schema> SystemInfo<S> {
    pub(crate) fn new_state(&self) -> SystemOf<S> {
        let reading = if self.run() == Some(StageRun::Fixed) { Reading::Open } else { Reading::Provisional };
        SystemState::new(self.system.name(), reading, self.logs.len())
    }
}

#[doc(hidden)]
impl<S: Schema> World<S> {
    /// Runs a system if it is due. `condition` is its `run_if`.
    #[inline(always)]
    pub fn run_system(&mut self, system: S::System, condition: bool, run: impl FnOnce(Running<'_, S>, Parts<'_, S>)) {
        if self.begin_run(system, condition) {
            let _span = system_span(system.name());
            let Self { structure, time, seed, systems, stores, resources, allocator, .. } = self;
            let state = &mut systems[system.index()];
            run(Running::<S> { structure, time, seed, state }, Parts { stores, resources, allocator });
            self.end_run(system);
        }
    }

    #[inline(always)]
    pub fn run_exclusive(&mut self, system: S::System, condition: bool, run: impl FnOnce(&mut Self)) {
        if self.begin_run(system, condition) {
            let _span = system_span(system.name());
            run(self);
            self.end_run(system);
        }
    }

    /// Runs those of a wave's systems that are due.
    #[cfg(feature = "parallel")]
    #[inline(always)]
    pub fn run_wave<const N: usize>(
        &mut self,
        wave: [(S::System, bool); N],
        run: impl FnOnce(&mut system::Dispatcher, [Option<Running<'_, S>>; N], Parts<'_, S>),
    ) {
        let mut due = [false; N];
        (0..N).for_each(|i| due[i] = self.begin_run(wave[i].0, wave[i].1));
        if !due.contains(&true) {
            return;
        }
        let Self { structure, time, seed, systems, stores, resources, allocator, waves, .. } = self;
        let states = systems.get_disjoint_mut(wave.map(|(system, _)| system.index()));
        let mut states = states.expect("a wave's systems differ").into_iter();
        let (structure, time, seed) = (&*structure, &*time, &*seed);
        let running = due
            .map(|is_due| states.next().filter(|_| is_due).map(|state| Running::<S> { structure, time, seed, state }));
        run(&mut waves[wave[0].0.index()], running, Parts { stores, resources, allocator });
        drop(states);
        (0..N).filter(|&i| due[i]).for_each(|i| self.end_run(wave[i].0));
    }
}

impl<S: Schema> World<S> {
    const HAS_WATCHES: bool = {
        let mut position = 0;
        while position < S::INFO.systems.len() && S::INFO.systems[position].watches.is_empty() {
            position += 1;
        }
        position < S::INFO.systems.len()
    };

    /// Returns whether the system is due.
    #[inline(always)]
    fn begin_run(&mut self, system: S::System, condition: bool) -> bool {
        if !self.reach(Waypoint::Turn(system)) {
            return false;
        }
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let mut count = self.clock.step;
        if info.every > 1 && info.run() != Some(StageRun::Fixed) {
            count = state.stage_runs;
            state.stage_runs += 1;
        }
        if !state.enabled {
            return false;
        }
        if const { !S::INFO.logs.is_empty() } && !info.logs.is_empty() {
            let was_closed = state.reading == Reading::Closed;
            state.reading = if condition { Reading::Open } else { Reading::Resting };
            if was_closed || !condition {
                self.skip_to_end(system);
            }
        }
        if !condition || info.every > 1 && !count.is_multiple_of(info.every.into()) {
            return false;
        }
        if Self::HAS_WATCHES && !info.watches.is_empty() {
            self.select_changes(system);
        }
        if let Some(PairsInfo { relation, target_rows, order, .. }) = info.pairs {
            let RelationInfo { sources, targets, .. } = S::INFO.relation(relation);
            if target_rows {
                self.structure.update_target_rows(relation.index(), [sources, targets]);
            }
            if let Some(order) = order {
                self.structure.update_order(relation.index(), order, [sources, targets]);
            }
        }
        self.reach(Waypoint::Run(system))
    }

    #[inline(always)]
    fn end_run(&mut self, system: S::System) {
        self.reach(Waypoint::Ran(system));
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        state.streams.runs += 1;
        if let Some(PairsInfo { relation, order: Some(Order::ByRow), .. }) = info.pairs {
            if state.origins.is_unsorted() {
                let (RelationInfo { sources, targets, .. }, relation) = (S::INFO.relation(relation), relation.index());
                self.structure.update_order(relation, Order::BreadthFirst, [sources, targets]);
                let ordered = self.structure.order(relation, Order::BreadthFirst);
                state.origins.sort(ordered, &mut state.queue, &mut state.requests);
            }
            state.origins.clear();
        }
        if const { !S::INFO.logs.is_empty() } && !info.logs.is_empty() {
            state.reading = match info.run() {
                _ if !state.enabled => Reading::Closed,
                Some(StageRun::Startup | StageRun::Load) => Reading::Closed,
                Some(StageRun::Enter | StageRun::Exit) | None => Reading::Provisional,
                Some(_) => Reading::Open,
            };
            self.skip_to_end(system);
        }
        if Self::HAS_WATCHES && info.hides_own_writes {
            for &(subject, watcher) in info.watches {
                subject.marks(&mut self.stores).unseen[watcher].clear();
            }
        }
    }

    #[inline(always)]
    fn select_changes(&mut self, system: S::System) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        state.changed_pairs.0.clear();
        if let Some(pairs) = info.pairs.as_ref().filter(|pairs| !pairs.ends.is_empty()) {
            return self.select_changed_pairs(system, pairs);
        }
        for &(subject, watcher) in info.watches {
            let pairs = match subject {
                Subject::Relation(relation) if S::INFO.relation(relation).is_many_to_many() => {
                    Some((self.structure.graph(relation.index()), &mut state.changed_pairs))
                }
                _ => None,
            };
            let unseen = &mut subject.marks(&mut self.stores).unseen[watcher];
            state.selection.take_marks(&self.structure, info.tables, unseen, pairs);
        }
    }

    fn select_changed_pairs(&mut self, system: S::System, pairs: &PairsInfo<S>) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let (structure, graph) = (&self.structure, self.structure.graph(pairs.relation.index()));
        let mut select = |key: PairKey| state.changed_pairs.0.set(key.0 as usize);
        for (&(subject, watcher), &[of_source, of_target]) in info.watches.iter().zip(pairs.ends) {
            subject.marks(&mut self.stores).unseen[watcher].drain(structure, |marked| {
                if let Subject::Relation(_) = subject {
                    return select(PairKey(marked));
                }
                if of_source {
                    graph.leaving(marked).for_each(&mut select);
                }
                if of_target {
                    graph.arriving(marked).for_each(&mut select);
                }
            });
        }
        if pairs.order.is_none() {
            state.selection.add_sources(structure, info.tables, graph, &state.changed_pairs);
        }
    }
}
