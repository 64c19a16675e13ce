//! The order that `after`, `before` and `extends` ask for.

use super::Resolver;
use super::names::Item;
use super::overrides::Roster;
use crate::collections::{Map, Set, sort_by_key};
use crate::model::{Idx, StageId, StageRun, System, SystemId};
use crate::parse::keys::placing::{AFTER, BEFORE, STAGE};
use crate::parse::{Word, keys};
use crate::source::Span;

/// Something that has to come before the owner of the edge, and the place that says so.
#[derive(Clone, Copy)]
pub struct Edge {
    pub earlier: usize,
    pub span: Span,
}

/// Always takes the first index that waits for nothing. On failure it gives a cycle, as owners with their edges.
pub fn sort(edges: &[Vec<Edge>]) -> Result<Vec<usize>, Vec<(usize, Edge)>> {
    sort_deferring(edges, |_| false)
}

/// Sorts topologically. An index that `is_deferred` is taken only when no other can be.
fn sort_deferring(edges: &[Vec<Edge>], is_deferred: impl Fn(usize) -> bool) -> Result<Vec<usize>, Vec<(usize, Edge)>> {
    let mut waiting: Vec<usize> = edges.iter().map(Vec::len).collect();
    let mut followers = vec![Vec::new(); edges.len()];
    for (owner, edges) in edges.iter().enumerate() {
        for edge in edges {
            followers[edge.earlier].push(owner);
        }
    }
    let ranked = |index| (is_deferred(index), index);
    let mut ready = Set::from_iter((0..edges.len()).filter(|&index| waiting[index] == 0).map(ranked));
    let mut order = Vec::new();
    while let Some((_, next)) = ready.pop_first() {
        order.push(next);
        for &follower in &followers[next] {
            waiting[follower] -= 1;
            if waiting[follower] == 0 {
                ready.insert(ranked(follower));
            }
        }
    }
    let Some(mut current) = waiting.iter().position(|&count| count > 0) else { return Ok(order) };
    // All that still waits does so for something else that waits, so this walk must meet itself.
    let mut path = Vec::new();
    let mut visited = Map::new();
    while let Some(edge) = edges[current].iter().find(|edge| waiting[edge.earlier] > 0) {
        if let Some(start) = visited.insert(current, path.len()) {
            return Err(path.split_off(start));
        }
        path.push((current, *edge));
        current = edge.earlier;
    }
    Err(path)
}

pub struct RunningOrder {
    /// The positions at which the systems are declared, from the first that runs to the last.
    pub order: Vec<usize>,
    edges: Vec<Vec<Edge>>,
}

impl Resolver<'_> {
    pub(super) fn report_cycle<'w>(
        &mut self,
        subject: &str,
        verb: &str,
        cycle: &[(usize, Edge)],
        name: impl Fn(usize) -> Word<'w>,
    ) {
        const SHOWN: usize = 8;
        let step = |(owner, edge): &(usize, Edge)| format!("`{}` {verb} `{}`", name(*owner), name(edge.earlier));
        let Some((first, rest)) = cycle.split_first() else { return };
        let mut error = self.error(first.1.span, format!("there is a cycle in {subject}: {}", step(first)));
        for link in rest.iter().take(SHOWN) {
            error = error.related(link.1.span, step(link));
        }
    }

    /// The order in which the systems run, unless it has a cycle. Both lists are in declared order.
    pub(super) fn running_order(&mut self, roster: &Roster, stages: &[Option<StageId>]) -> Option<RunningOrder> {
        let (items, edges) = (&roster.items, self.ordering_edges(roster, stages));
        let mut order = self
            .keeping_modules_in_order(items, stages, edges.clone())
            .inspect_err(|cycle| self.report_cycle("the order of systems", "runs after", cycle, |i| items[i].word))
            .ok()?;
        sort_by_key(&mut order, |&index| stages[index].map_or(usize::MAX, Idx::index));
        Some(RunningOrder { order, edges })
    }

    /// A game that holds back one system of a module must not let the module's others overtake it. So each module in
    /// turn is given the order that is nearest to its own, and edges that hold it to that.
    fn keeping_modules_in_order(
        &self,
        items: &[Item],
        stages: &[Option<StageId>],
        mut edges: Vec<Vec<Edge>>,
    ) -> Result<Vec<usize>, Vec<(usize, Edge)>> {
        let unit_of = |index: usize| items[index].header.module();
        for unit in self.schema.units().filter(Option::is_some) {
            let (reach, mut latest) = (self.scopes.reach(unit), Map::new());
            for index in sort_deferring(&edges, |index| reach.contains(&unit_of(index)))? {
                if unit_of(index) == unit {
                    let earlier = reach.iter().filter_map(|&other| latest.get(&(other, stages[index])));
                    edges[index].extend(earlier.map(|&earlier| Edge { earlier, span: items[index].word.span }));
                }
                latest.insert((unit_of(index), stages[index]), index);
            }
        }
        sort(&edges)
    }

    /// Moves the systems, given in declared order, into the model.
    pub(super) fn schedule(&mut self, RunningOrder { order, edges }: RunningOrder, systems: Vec<System>) {
        let mut ids = vec![SystemId::new(0); order.len()];
        for (position, &index) in order.iter().enumerate() {
            ids[index] = SystemId::new(position);
        }
        let mut placed: Vec<(SystemId, System)> = ids.iter().copied().zip(systems).collect();
        for ((_, system), edges) in placed.iter_mut().zip(&edges) {
            system.after = edges.iter().map(|edge| ids[edge.earlier]).collect::<Set<_>>().into_iter().collect();
        }
        sort_by_key(&mut placed, |(id, _)| *id);
        self.model.systems = placed.into_iter().map(|(_, system)| system).collect();
    }

    /// The edges within each stage. Those between stages only have to agree with the order of the stages.
    fn ordering_edges(&mut self, roster: &Roster, stages: &[Option<StageId>]) -> Vec<Vec<Edge>> {
        let (items, mut edges) = (&roster.items, vec![Vec::new(); stages.len()]);
        for (index, (item, overrides)) in items.iter().zip(&roster.overrides).enumerate() {
            let listed =
                |key, follows| item.table.words(key).chain(overrides.words(key)).map(move |word| (key, follows, word));
            for (key, follows, word) in listed(AFTER, true).chain(listed(BEFORE, false)) {
                let Some(other) = self.find_system(roster, word) else { continue };
                let (earlier, later) = if follows { (other, index) } else { (index, other) };
                let is_observer = |index: usize| items[index].table.has(keys::system::ON);
                let obstacle = match (stages[earlier], stages[later]) {
                    _ if is_observer(earlier) != is_observer(later) => {
                        "an observer is in no stage, so it can only be ordered among observers".to_owned()
                    }
                    (first, second) if first == second => {
                        edges[later].push(Edge { earlier, span: word.span });
                        continue;
                    }
                    (Some(first), Some(second)) if self.runs_before(first, second) => {
                        let has_no_turn = |&id: &StageId| {
                            matches!(self.model.stages[id].run, StageRun::Manual | StageRun::Enter | StageRun::Exit)
                        };
                        if [first, second].iter().any(has_no_turn) {
                            self.diagnostics
                                .warning(word.span, format!("`{key}` cannot order `{}` and `{word}`", item.word))
                                .help("they are in two stages, and a manual, enter or exit stage has no place in the order");
                        }
                        continue;
                    }
                    (Some(first), Some(second)) => {
                        let name = |stage: StageId| &self.model.stages[stage].header.name;
                        format!("the stage `{}` runs before `{}`", name(second), name(first))
                    }
                    _ => continue,
                };
                let error = self.error(word.span, format!("`{}` cannot run {key} `{word}`: {obstacle}", item.word));
                let error = error.related(items[other].word.span, "declared here");
                let moves = [index, other].into_iter().filter_map(|it| roster.overrides[it].word(STAGE));
                moves.fold(error, |error, stage| error.related(stage.span, "moved here"));
            }
        }
        edges
    }

    fn runs_before(&self, first: StageId, second: StageId) -> bool {
        let stages = &self.model.stages;
        let phase = |id: StageId| match stages[id].run {
            StageRun::Startup | StageRun::Load => Some(0),
            StageRun::Frame if self.model.is_early_frame(id) => Some(1),
            StageRun::Fixed => Some(2),
            StageRun::Frame => Some(3),
            StageRun::Manual | StageRun::Enter | StageRun::Exit => None,
        };
        match (phase(first), phase(second)) {
            (Some(first_phase), Some(second_phase)) => (first_phase, first) < (second_phase, second),
            _ => first < second,
        }
    }
}
