//! What leaves a save as it is, and yet changes how the game goes on from it. A recording then goes astray.

use std::collections::BTreeSet;

use super::outline::{Named, named};
use super::owners::Names;
use super::{Changes, Effect, Outline, successor};
use crate::model::{Filter, Model, Query, StageRun, System, SystemKind, Watch, WatchKind};

/// What of a schema decides the next step, apart from its items.
pub struct Schedule {
    tick_rate: f64,
    stages: Vec<Named<StageRun>>,
    /// The systems of the simulation, in running order.
    pub(super) systems: Vec<Named<Job>>,
}

/// When a system runs, and on what.
pub(super) struct Job {
    /// `None` for an observer.
    stage: Option<String>,
    every: u32,
    /// For each of its own and its stage's: whether it is negated, and the resource that it tests.
    conditions: Vec<(bool, String)>,
    /// Each name that selects its entities, with the part that it plays.
    selection: BTreeSet<(String, String)>,
}

impl Schedule {
    pub fn new(model: &Model) -> Self {
        let is_simulated = |system: &&System| system.stage.is_none_or(|id| model.stages[id].run != StageRun::Frame);
        let job = |system: &System| Job {
            stage: system.stage.map(|id| model.stages[id].header.name.to_string()),
            every: system.every,
            conditions: (system.conditions(model).chain(system.stage.iter().flat_map(|&id| &model.stages[id].when)))
                .map(|it| (it.negated, model.resources[it.resource].header.name.to_string()))
                .collect(),
            selection: selection(model, system),
        };
        Self {
            tick_rate: model.world.tick_rate,
            stages: model.stages.values().map(|it| named(&it.header, it.run)).collect(),
            systems: model.systems.values().filter(is_simulated).map(|it| named(&it.header, job(it))).collect(),
        }
    }

    pub(super) fn rename(&mut self, names: &Names) {
        for Named { name, it: job, .. } in &mut self.systems {
            *name = names.system(name);
            job.conditions.iter_mut().for_each(|(_, resource)| *resource = names.item(resource));
            job.selection = job.selection.iter().map(|(part, name)| (part.clone(), names.item(name))).collect();
        }
    }
}

fn selection(model: &Model, system: &System) -> BTreeSet<(String, String)> {
    let queries: Vec<(String, &Query)> = match &system.kind {
        SystemKind::Once | SystemKind::Exclusive => Vec::new(),
        SystemKind::Each(query) | SystemKind::Chunk(query) => vec![(String::new(), query)],
        SystemKind::Pair { source, target, order, .. } => {
            let pairs = system.search().map_or(format!("{order:?}"), ToString::to_string);
            vec![(pairs, source), ("target".into(), target)]
        }
        SystemKind::Observer(trigger, query) => vec![(format!("{trigger:?}"), query)],
    };
    let name = |filter: Filter| match filter {
        Filter::Component(id) => model.components[id].header.name.to_string(),
        Filter::Archetype(id) => model.archetypes[id].header.name.to_string(),
        Filter::State(partition, state) => model.partitions[partition].states[state].name.to_string(),
        Filter::Source(id) | Filter::Target(id) => model.relations[id].header.name.to_string(),
    };
    let mut selection = BTreeSet::new();
    for (side, query) in queries {
        let terms = query.terms.iter().filter(|term| !term.maybe).map(|term| Filter::Component(term.component));
        let with = Vec::from_iter(terms.chain(query.with.iter().copied()));
        for (key, filters) in [("with", &with), ("without", &query.without), ("any", &query.any)] {
            selection.extend(filters.iter().map(|&filter| (format!("{side} {key}"), name(filter))));
        }
    }
    let how = |watch: &Watch| match watch.kind {
        WatchKind::Handle(it) => format!("handle{} {:?}", system.watched_follows[it].fields(), watch.ends),
        WatchKind::Named(it) => format!("behind{} {:?}", system.watched_follows[it].fields(), watch.ends),
        kind => format!("{kind:?}"),
    };
    let watches = system.watches.iter().map(|watch| (how(watch), model.watched_header(watch.subject)));
    let resources = system.watched_resources.iter().map(|&id| ("Changed".into(), &model.resources[id].header));
    selection.extend(watches.chain(resources).map(|(how, header)| (how, header.name.to_string())));
    selection
}

/// The name that an item of the old schema has in the new one.
fn renamed<'a, T>(items: &'a [Named<T>], name: &'a str) -> &'a str {
    successor(items, name).map_or(name, |it| &it.name)
}

/// Whether those that both lists have come in another order.
pub(super) fn is_reordered<T>(old: &[Named<T>], new: &[Named<T>]) -> bool {
    !old.iter().filter_map(|before| new.iter().position(|after| after.stands_for(&before.name))).is_sorted()
}

impl Changes {
    pub(super) fn future(&mut self, old: &Outline, new: &Outline) {
        let (before, after) = (&old.schedule, &new.schedule);
        if before.tick_rate != after.tick_rate {
            self.alters("tick_rate", format!("changes from {} to {}", before.tick_rate, after.tick_rate));
        }
        for event in old.declared_events.iter().filter(|event| event.it) {
            if successor(&new.declared_events, &event.name).is_none_or(|now| !now.it) {
                self.alters(&event.name, "is no longer an input event, so a replay does not send it");
            }
        }
        for stage in &before.stages {
            match successor(&after.stages, &stage.name) {
                None if stage.it == StageRun::Manual => {
                    self.alters(&stage.name, "is gone; a recording that runs it stops there")
                }
                Some(now) if now.it != stage.it => self.alters(&now.name, "runs at other times"),
                _ => {}
            }
        }
        for system in &before.systems {
            match successor(&after.systems, &system.name) {
                Some(now) => self.system(system, now, new),
                None => self.alters(&system.name, "is gone from the simulation; if it was renamed, add `was`"),
            }
        }
        for system in after.systems.iter().filter(|now| !before.systems.iter().any(|it| now.stands_for(&it.name))) {
            self.alters(&system.name, "is new to the simulation");
        }
        if is_reordered(&before.systems, &after.systems) {
            self.alters("[[systems]]", "run in another order");
        }
        if is_reordered(&old.archetypes, &new.archetypes) {
            self.alters("[archetypes]", "sort in another order, in which systems visit them");
        }
    }

    fn system(&mut self, old: &Named<Job>, new: &Named<Job>, schema: &Outline) {
        let (path, before, after) = (&new.name, &old.it, &new.it);
        if old.name != new.name {
            self.alters(path, format!("was `{}`, and draws other random numbers under its new name", old.name));
        }
        let stage = before.stage.as_ref().map(|name| renamed(&schema.schedule.stages, name));
        let conditions = before
            .conditions
            .iter()
            .map(|(not, name)| (*not, renamed(&schema.constants, renamed(&schema.resources, name)).to_owned()));
        if stage != after.stage.as_deref()
            || before.every != after.every
            || Vec::from_iter(conditions) != after.conditions
        {
            self.alters(path, "runs at other times");
        }
        let selection = before.selection.iter().map(|(part, name)| {
            let name = renamed(&schema.relations, renamed(&schema.archetypes, renamed(&schema.components, name)));
            let name = renamed(&schema.partitions, renamed(&schema.constants, renamed(&schema.resources, name)));
            let name = schema.partitions.iter().fold(name, |name, partition| renamed(&partition.it.states, name));
            (part.clone(), name.to_owned())
        });
        if BTreeSet::from_iter(selection) != after.selection {
            self.alters(path, "selects other entities");
        }
    }

    pub(super) fn alters(&mut self, path: &str, what: impl Into<String>) {
        self.note(Effect::Alters, path, what);
    }
}
