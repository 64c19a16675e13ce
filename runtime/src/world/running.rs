//! Running one system: whether it is due, what it is lent, and what it has seen afterwards.

use super::schema::{
    Component, ComponentOp, HookPoint, PairsInfo, RelationInfo, Schema, StageRun, Subject, SystemInfo,
};
use super::{Rules, SystemOf, World};
use crate::Kind;
use crate::structure::{Allocator, Order, PairKey, TableSet};
use crate::system::{self, Queue, Reading, SystemState, system_span};

/// What a system has for one run, besides what it reads and writes.
pub type Running<'a, S> = system::Running<'a, World<S>, <S as Schema>::Partition>;

/// A system's commands.
pub type CommandQueue<S> = Queue<World<S>>;

/// The requests of its rows.
pub type RequestQueue<S> = system::Requests<World<S>, <S as Schema>::Partition>;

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
        SystemState::new(self.system.name(), reading, self.logs.len(), self.resources.len())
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
            if S::INFO.system(system).every > 1 {
                self.time = self.systems[system.index()].with_interval(&self.time);
            }
            self.lend_to(system, run);
            self.time.interval = self.time.delta;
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
    const HAS_WATCHES: bool = any_const!(S::INFO.systems, |info| info.selects());
    const WATCHES_FOLLOWS: bool = any_const!(S::INFO.systems, |info| !info.follows.is_empty());
    const SORTS: bool = any_const!(S::INFO.systems, |info| !info.sorted.is_empty());
    const LISTS: bool = any_const!(S::INFO.systems, |info| !info.listed.is_empty());
    const WATCHES_RESOURCES: bool = any_const!(S::INFO.systems, |info| !info.resources.is_empty());

    /// Returns whether the system is due.
    #[inline(always)]
    fn begin_run(&mut self, system: S::System, condition: bool) -> bool {
        if !self.reach(HookPoint::Turn(system)) {
            return false;
        }
        let info = S::INFO.system(system);
        let is_turn = info.every == 1 || self.count_turn(system);
        let is_turn = is_turn && !(self.awaits_entry(info) && self.systems[system.index()].overridden.is_none());
        let state = &mut self.systems[system.index()];
        if !state.enabled || S::HAS_FEED && state.is_elsewhere && state.overridden.is_none() {
            return false;
        }
        let (mut condition, mut visits_all) = (condition || state.overridden.is_some(), false);
        if Self::WATCHES_RESOURCES && !info.resources.is_empty() && condition && is_turn {
            visits_all = self.see_resources(system);
            condition = visits_all || info.selects();
        }
        if const { !S::INFO.logs.is_empty() } && !info.logs.is_empty() {
            let state = &mut self.systems[system.index()];
            let was_closed = state.reading == Reading::Closed;
            state.reading = if condition { Reading::Open } else { Reading::Resting };
            if was_closed || !condition {
                self.skip_to_end(system);
            }
        }
        if !(condition && is_turn) {
            return false;
        }
        if Self::HAS_WATCHES && info.selects() {
            self.select_changes(system);
            if visits_all {
                self.select_all(system);
            }
        }
        if S::HAS_FEED && info.visits_owned {
            let selection = &mut self.systems[system.index()].selection;
            match &self.owned {
                Some(owned) => selection.narrow(&self.structure, info.tables, owned, info.selects()),
                None if info.selects() => {}
                None => selection.add_all(&self.structure, info.tables),
            }
        }
        if let Some(PairsInfo { relation, target_rows, order, ends }) = info.pairs {
            let RelationInfo { sources, targets, .. } = S::INFO.relation(relation);
            if target_rows {
                self.structure.update_target_rows(relation.index(), [sources, targets]);
            }
            if let Some(order) = order {
                self.structure.update_order(relation.index(), order, [sources, targets]);
                if order == Order::ByRow && info.hides_own_writes && ends.is_some() {
                    self.structure.want_subtrees(relation.index());
                }
            }
        }
        if Self::SORTS && self.rules == Rules::Present {
            info.sorted.iter().for_each(|&component| self.sort_optional(component));
        }
        if Self::LISTS {
            info.listed.iter().for_each(|group| self.list_holders(group, info.tables));
        }
        self.reach(HookPoint::Run(system))
    }

    /// Lists the holders of whichever of these optional components has the fewest.
    #[inline(never)]
    fn list_holders(&mut self, components: &[S::Component], tables: &TableSet) {
        struct OptionalIn;

        impl<S: Schema> ComponentOp<S> for OptionalIn {
            type Output = &'static TableSet;

            #[inline(always)]
            fn apply<C: Component<S>>(self) -> Self::Output {
                C::OPTIONAL_IN
            }
        }

        if let Some(&rarest) = components.iter().min_by_key(|it| self.structure.optional(it.index()).entities().len()) {
            self.structure.list_holders(rarest.index(), S::with_component(rarest, OptionalIn), tables);
        }
    }

    /// For a system with `every`, returns whether this run of its stage is its turn, and sets its interval.
    #[inline(always)]
    fn count_turn(&mut self, system: S::System) -> bool {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let (every, delta) = (u64::from(info.every), self.time.delta);
        if state.overridden.is_some() {
            state.interval = if state.enabled { every as f32 * delta } else { state.interval };
            return true;
        }
        let mut count = self.clock.step;
        if info.run() != Some(StageRun::Fixed) {
            count = state.stage_runs;
            state.stage_runs += 1;
        }
        let is_turn = count.is_multiple_of(every);
        state.turns_sat_out = state.turns_sat_out.saturating_add(is_turn.into());
        if Self::is_frame_system(system) {
            state.interval += delta;
        } else if is_turn {
            state.interval = state.turns_sat_out.saturating_mul(every).min(count + 1) as f32 * delta;
        }
        is_turn
    }

    /// Returns whether a resource that the system watches has changed since the last call.
    fn see_resources(&mut self, system: S::System) -> bool {
        let (info, mut has_changed) = (S::INFO.system(system), false);
        for (resource, seen) in info.resources.iter().zip(&mut self.systems[system.index()].seen_checksums) {
            // A system that has seen nothing has 0.
            let checksum = (resource.checksum)(&self.resources).max(1);
            has_changed |= core::mem::replace(seen, checksum) != checksum;
        }
        has_changed
    }

    #[inline(always)]
    fn end_run(&mut self, system: S::System) {
        self.reach(HookPoint::Ran(system));
        if Self::WATCHES_RESOURCES && S::INFO.system(system).hides_own_writes {
            self.see_resources(system);
        }
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        state.streams.runs += 1;
        if info.every > 1 {
            (state.interval, state.turns_sat_out) = (0.0, 0);
        }
        if let Some(PairsInfo { relation, order: Some(Order::ByRow), .. }) = info.pairs {
            if state.origins.is_unsorted() {
                let (RelationInfo { sources, targets, .. }, relation) = (S::INFO.relation(relation), relation.index());
                self.structure.update_order(relation, Order::BreadthFirst, [sources, targets]);
                let ordered = self.structure.order(relation, Order::BreadthFirst);
                state.origins.sort(|key| ordered.position(PairKey(key)), &mut state.queue, &mut state.requests);
            }
            state.origins.clear();
        }
        if const { !S::INFO.logs.is_empty() } && !info.logs.is_empty() {
            state.reading = match info.run() {
                _ if !state.is_on() => Reading::Closed,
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
        if let Some(pairs @ PairsInfo { ends: Some(ends), .. }) = &info.pairs {
            return match pairs.are_picked() {
                true => self.select_changed_pairs(system, pairs, ends),
                false => self.select_changed_sources(system, pairs, ends),
            };
        }
        for follow in if Self::WATCHES_FOLLOWS { info.follows } else { &[] } {
            state.selection.add_entities(&self.structure, info.tables, follow.wake(&self.structure, &mut self.stores));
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

    /// Adds every row and pair to the changes that have been selected.
    fn select_all(&mut self, system: S::System) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let watched =
            info.watches.iter().filter_map(|watch| if let Subject::Relation(it) = watch.0 { Some(it) } else { None });
        for relation in watched.chain(info.pairs.as_ref().map(|pairs| pairs.relation)) {
            self.structure.graph(relation.index()).keys().for_each(|key| state.changed_pairs.0.set(key.0 as usize));
        }
        if info.pairs.as_ref().is_none_or(|pairs| pairs.order.is_none()) {
            state.selection.add_all(&self.structure, info.tables);
        }
    }

    fn select_changed_sources(&mut self, system: S::System, pairs: &PairsInfo<S>, ends: &[[bool; 2]]) {
        let (info, selection) = (S::INFO.system(system), &mut self.systems[system.index()].selection);
        let (structure, graph) = (&self.structure, self.structure.graph(pairs.relation.index()));
        // The key of a to-one pair is its source, so the marks of the relation count as those of sources.
        for (&(subject, watcher), &ends) in info.watches.iter().zip(ends) {
            subject.marks(&mut self.stores).unseen[watcher].drain(structure, |index| self.work.rows.push(index));
            selection.add_sources_of(structure, info.tables, graph, (&self.work.rows, ends));
            self.work.rows.clear();
        }
        for follow in if Self::WATCHES_FOLLOWS { info.follows } else { &[] } {
            let woken = follow.wake(structure, &mut self.stores);
            selection.add_sources_of(structure, info.tables, graph, (woken, follow.ends));
        }
    }

    fn select_changed_pairs(&mut self, system: S::System, pairs: &PairsInfo<S>, ends: &[[bool; 2]]) {
        let (info, state) = (S::INFO.system(system), &mut self.systems[system.index()]);
        let (structure, graph) = (&self.structure, self.structure.graph(pairs.relation.index()));
        for (&(subject, watcher), &ends) in info.watches.iter().zip(ends) {
            subject.marks(&mut self.stores).unseen[watcher].drain(structure, |marked| match subject {
                Subject::Relation(_) => state.changed_pairs.0.set(marked as usize),
                _ => state.changed_pairs.add_those_of(graph, marked, ends),
            });
        }
        for follow in if Self::WATCHES_FOLLOWS { info.follows } else { &[] } {
            let woken = follow.wake(structure, &mut self.stores);
            woken.iter().for_each(|&index| state.changed_pairs.add_those_of(graph, index, follow.ends));
        }
        if pairs.order.is_none() {
            state.selection.add_sources(structure, info.tables, graph, &state.changed_pairs);
        }
    }
}
