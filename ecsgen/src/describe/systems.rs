//! What runs: queries, stages and systems.

use super::items::tables;
use super::schedule::{self, StageConflicts, Wait};
use super::{Entry, Kind, is_called, joined};
use crate::model::{
    Access, Body, ComponentId, Condition, Filter, IndexKind, Model, PairOrder, Pairs, Query, Side, SystemId,
    SystemKind, Trigger, WatchKind,
};
use crate::plan::systems::{Effects, Kernel, Order, Passing, Selection, Visits};
use crate::plan::{Plan, Tests};

pub fn entries<'m>(plan: &Plan<'m>, focus: Option<&str>) -> Vec<Entry<'m>> {
    let (model, mut entries) = (plan.model, Vec::new());
    for (id, named) in model.queries.iter() {
        let mut entry = Entry::new(Kind::Query, &named.header);
        entry.fact("matches", matches(model, &named.query, &plan.query_tests[id]));
        entry.fact("len, nth", if plan.query_tests[id].is_empty() { "take constant time" } else { "scan the rows" });
        entry.list("includes", named.includes_self.then_some("a system's own entities"));
        for index in &named.indexes {
            entry.fact(
                "index",
                match &index.kind {
                    IndexKind::Near { cell, wrap, .. } => {
                        let wrap = wrap.as_ref().map_or(String::new(), |wrap| format!(", that wraps at {wrap}"));
                        format!("a grid of {}, with cells of side {cell}{wrap}", index.by.text)
                    }
                    IndexKind::Key => format!("an array or a hash table of {}, as its values suit", index.by.text),
                    IndexKind::Sort => format!("a sorted tree of {}", index.by.text),
                },
            );
        }
        let users = model.systems.values().filter(|system| system.queries.contains(&id));
        entry.list("used by", users.map(|system| &system.header.name));
        entries.push(entry);
    }
    for (id, stage) in model.stages.iter() {
        let mut entry = Entry::new(Kind::Stage, &stage.header);
        entry.fact("runs", schedule::when(stage));
        entry.list("condition", stage.when.iter().map(|it| condition(model, it)));
        entry.list("only if", stage.run_if.iter().map(|it| condition(model, it)));
        for (wave, number) in plan.waves[id].iter().zip(1..) {
            let names = joined(wave.iter().map(|&id| &model.systems[id].header.name));
            entry.fact("order", format!("{number}. {names}{}", if wave.len() > 1 { " (side by side)" } else { "" }));
        }
        if !model.world.features.parallel && plan.waves[id].len() > 1 {
            entry.fact("threads", "one, as the world lacks the \"parallel\" feature");
        }
        entries.push(entry);

        let conflicts = StageConflicts::new(model, id);
        let direct = conflicts.direct();
        for id in conflicts.systems() {
            let mut entry = system(plan, id);
            let waits = match focus.is_some_and(|name| is_called(model, entry.header, name)) {
                true => conflicts.involving(id),
                false => direct.iter().filter(|wait| wait.later == id).copied().collect(),
            };
            for wait @ Wait { earlier, later, .. } in waits {
                let (label, other) = if later == id { ("waits for", earlier) } else { ("holds up", later) };
                entry.fact(label, format!("{}: {}", model.systems[other].header.name, conflicts.reason(wait, other)));
            }
            entries.push(entry);
        }
    }
    entries.extend(model.systems.iter().filter(|(_, it)| it.stage.is_none()).map(|(id, _)| system(plan, id)));
    entries
}

fn system<'m>(plan: &Plan<'m>, id: SystemId) -> Entry<'m> {
    let (model, system, runner) = (plan.model, &plan.model.systems[id], &plan.runners[id]);
    let mut entry = Entry::new(Kind::System, &system.header);
    entry.list("stage", system.stage.map(|stage| schedule::pace(&model.stages[stage], system.every)));
    entry.list("only if", system.conditions(model).map(|it| condition(model, it)));
    entry.list("not before", plan.awaited_stages(id).into_iter().map(|id| &model.stages[id].header.name));
    let side = match system.side {
        Side::Server => "the server",
        Side::Client => "clients",
        Side::Predicted if system.visits_owned() => "the server, and each client for what it owns",
        Side::Predicted => "the server and clients",
    };
    entry.list("runs on", model.world.features.replicate.then_some(side));
    entry.fact("called", called(model, &system.kind));
    let labels: &[_] = if runner.sides.len() == 2 { &["source", "target"] } else { &["matches"] };
    for (label, side) in labels.iter().zip(&runner.sides) {
        entry.fact(label, matches(model, side.query, &side.tests));
    }
    let names = |components: &[ComponentId]| joined(components.iter().map(|&id| &model.components[id].header.name));
    match &runner.selection {
        Selection::All => {}
        Selection::Changed => entry.list(
            "visits",
            system.watches.iter().filter_map(|watch| {
                let verb = match watch.kind {
                    WatchKind::Added => "was added",
                    WatchKind::Due => "ran out",
                    _ => "changed",
                };
                let end = match watch.ends {
                    [true, true] => " at either end",
                    [false, _] => " in the target",
                    [true, false] => "",
                };
                Some(format!("where {} {verb}{end}", model.watched_name(system, watch)?))
            }),
        ),
        Selection::RarestOf(components) if components.len() > 1 => {
            entry.fact("visits", format!("the entities with the rarest of {}", names(components)));
        }
        Selection::RarestOf(components) | Selection::AnyOf(components) => {
            entry.fact("visits", format!("the entities with {}", names(components)));
        }
    }
    let label = if system.watches.is_empty() { "only if" } else { "visits" };
    let all = if system.watches.is_empty() { "" } else { "all, if " };
    entry.list(
        label,
        system.watched_resources.iter().map(|&id| format!("{all}{} changed", model.resources[id].header.name)),
    );
    for kernel in runner.kernels.values().take(1).filter(|_| runner.targets.is_some()) {
        for (label, is_listed) in [("copies of targets", true), ("looks up in targets", false)] {
            let inputs = runner.inputs.iter().filter(|(_, input)| input.side == 1);
            let inputs = inputs.filter(|&(id, _)| (kernel.bindings[id].passing == Passing::Listed) == is_listed);
            entry.list(label, inputs.map(|(_, input)| &input.store().header(model).name));
        }
    }
    entry.list("learns", system.restored.then_some("which entities have vanished, and which have come back"));
    let borrows = system.borrows(model);
    for (label, access) in [("reads", Access::Read), ("writes", Access::Write)] {
        entry.list(label, borrows.iter().filter(|it| *it.1 == access).map(|it| schedule::name(model, *it.0)));
    }
    entry.list(
        "folds",
        system.folds.iter().map(|&(id, fold)| {
            format!("the {} of {}", format!("{fold:?}").to_lowercase(), model.resources[id].header.name)
        }),
    );
    entry.list("follows", system.follows.iter().map(|it| format!("{} to {}", it.handle.text, names(&[it.component]))));
    entry.list("queries", system.queries.iter().map(|&id| &model.queries[id].header.name));
    entry.list("spawns", system.spawn.iter().map(|&id| &model.archetypes[id].header.name));
    for kernel in runner.kernels.values() {
        let scope = (runner.kernels.len() > 1).then(|| format!("for {}: ", tables(model, &kernel.tables)));
        let scope = scope.unwrap_or_default();
        kernel_facts(model, kernel, system.parallel, |label, fact| entry.fact(label, format!("{scope}{fact}")));
    }
    entry.list(
        "order",
        runner.order.map(|order| match order {
            Order::ByRow => "close to that of the rows, with its commands sorted afterwards",
            Order::BreadthFirst => "breadth first, which is slower, as the system could tell the difference",
        }),
    );
    entry
}

fn kernel_facts(model: &Model, kernel: &Kernel, is_parallel: bool, mut fact: impl FnMut(&'static str, &str)) {
    match kernel.why_scalar(model) {
        Some(why) => fact("loop", &format!("not vectorised, because {why}")),
        None if kernel.obstacle.is_none() => {
            fact("loop", "built to vectorise, so its function needs #[inline(always)]")
        }
        None => {}
    }
    let packs = if let Visits::Near { packs } = kernel.visits { packs } else { None };
    if packs.is_some() {
        fact("loop", "crowded sources go in packs");
    }
    if kernel.call.deferred.is_some() || packs == Some(Effects::Dry) {
        fact("loop", "an entity that gives a command or sends an event is undone, and called again alone");
    }
    if kernel.dispatch.granule.is_some() {
        fact("threads", "share its rows");
    } else if is_parallel {
        fact("threads", "cannot share its rows, since it looks up or tracks what it writes entity by entity");
    }
}

fn called(model: &Model, kind: &SystemKind) -> String {
    match kind {
        SystemKind::Once => "once".into(),
        SystemKind::Exclusive => "once, alone, with the world".into(),
        SystemKind::Each(_) => "for each entity".into(),
        SystemKind::Chunk(_) => "for each run of rows".into(),
        SystemKind::Pair { pairs: Pairs::Searched(search), .. } => format!("for {search}"),
        SystemKind::Pair { pairs: Pairs::Linked(relation), order, .. } => {
            let order = match order {
                PairOrder::Sources if model.relations[*relation].symmetric => ", from both ends",
                PairOrder::Sources => "",
                PairOrder::Unordered => ", from one end",
                PairOrder::TargetsFirst => ", targets first",
            };
            format!("for each pair of {}{order}", model.relations[*relation].header.name)
        }
        SystemKind::Observer(Trigger::Spawn, _) => "when an entity is spawned".into(),
        SystemKind::Observer(Trigger::Despawn, _) => "when an entity is despawned".into(),
        SystemKind::Observer(Trigger::Move, _) => "when a move or conversion makes an entity match".into(),
        SystemKind::Observer(Trigger::Enter, _) => "when an entity has come into its states".into(),
        SystemKind::Observer(Trigger::Exit, _) => "when an entity is about to leave its states".into(),
    }
}

/// As a schema writes it.
fn condition(model: &Model, condition: &Condition) -> String {
    let resource = &model.resources[condition.resource];
    let field = match (&resource.data.body, condition.field) {
        (Body::Fields(fields), Some(position)) => format!(".{}", fields[position].header.name),
        _ => String::new(),
    };
    let (subject, [not, compared]) =
        (format!("{}{field}", resource.header.name), if condition.negated { ["!", "!="] } else { ["", "=="] });
    match condition.variant {
        Some((id, position)) => format!("{subject} {compared} {}", model.enums[id].variants[position].header.name),
        None => format!("{not}{subject}"),
    }
}

fn matches(model: &Model, query: &Query, tests: &Tests) -> String {
    let clauses = |[with, without, any]: [&[Filter]; 3]| {
        let clauses = [("with", with), ("without", without), ("with any of", any)];
        let names = |filters: &[Filter]| joined(filters.iter().map(|&it| model.filter_name(it)));
        Vec::from_iter(clauses.iter().filter(|it| !it.1.is_empty()).map(|(word, it)| format!("{word} {}", names(it))))
    };
    if model.world.is_module {
        let terms = query.terms.iter().filter(|term| !term.maybe).map(|term| Filter::Component(term.component));
        let with = Vec::from_iter(terms.chain(query.with.iter().copied()));
        return format!("any entity {}", clauses([&with, &query.without, &query.any]).join("; ")).trim_end().into();
    }
    [vec![tables(model, &query.tables)], clauses([&tests.with, &tests.without, &tests.any])].concat().join("; ")
}
