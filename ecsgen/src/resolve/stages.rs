//! Stages: those that a schema declares or adds, and their conditions.

use super::Resolver;
use super::names::{self, Item};
use super::queries::Use;
use crate::collections::{Map, Set};
use crate::diagnostic::one_of;
use crate::model::{Header, Stage, StageId, StageRun};
use crate::parse::keys::{self, stage, system};
use crate::parse::{Table, Unit};

const DEFAULT_STAGES: [(&str, StageRun); 5] = [
    ("Startup", StageRun::Startup),
    ("PreUpdate", StageRun::Fixed),
    ("Update", StageRun::Fixed),
    ("PostUpdate", StageRun::Fixed),
    ("Frame", StageRun::Frame),
];

/// A stage, with the resources that it tests and the stage that it was added after.
struct Placed<'a> {
    stage: Stage,
    uses: Vec<Use<'a>>,
    after: Option<&'a str>,
}

fn run_of(table: &Table) -> StageRun {
    table.choice(stage::RUN).unwrap_or(StageRun::Fixed)
}

fn is_anchored(item: &Item) -> bool {
    item.table.has(stage::AFTER) || item.table.has(stage::BEFORE)
}

impl<'a> Resolver<'a> {
    pub(super) fn stages(&mut self) {
        let mut declared =
            self.scopes.declare(names::members(self.schema.listed(keys::section::STAGES)), self.diagnostics);
        names::settle_former_names(&mut declared, names::Formers::Names, self.diagnostics);
        let (added, own): (Vec<_>, Vec<_>) =
            self.merged(&declared).into_iter().partition(|item| is_anchored(item) || self.is_in_module(item.word.span));
        let mut stages = Vec::from_iter(own.iter().map(|item| self.declared_stage(item)));
        if stages.is_empty() {
            stages.extend(DEFAULT_STAGES.map(|(name, run)| {
                let header =
                    Header { name: names::built_in(name), doc: None, was: Vec::new(), origin: None, entry: None };
                Placed {
                    stage: Stage { header, run, run_if: Vec::new(), when: Vec::new(), every: 1 },
                    uses: Vec::new(),
                    after: None,
                }
            }));
            for item in &added {
                if stages.iter().any(|it| it.stage.header.name.snake_text() == item.header.name.snake_text()) {
                    self.error(item.word.span, format!("`{}` is already one of the default stages", item.word));
                }
            }
        }
        for item in added {
            if !is_anchored(item) && matches!(run_of(item.table), StageRun::Fixed | StageRun::Frame) {
                self.error(item.word.span, format!("`{}` needs an `after` or a `before`", item.word))
                    .help("a module adds its stages to those of a game, as in `after = \"Update\"`");
            }
            let (position, stage) = (self.position_of(item, &stages), self.declared_stage(item));
            stages.insert(position.unwrap_or(stages.len()), stage);
        }
        for Placed { stage, uses, .. } in stages {
            self.model.stages.push(stage);
            self.stage_uses.push(uses);
        }
    }

    /// Stages of one name are one stage. The root's word on it counts, and modules must otherwise agree.
    fn merged<'i>(&mut self, declared: &'i [Item<'a>]) -> Vec<&'i Item<'a>> {
        let (mut merged, mut positions, mut replaced) = (Vec::<&Item>::new(), Map::new(), Set::new());
        for item in declared {
            let position = *positions.get_or(item.header.name.snake_text(), merged.len());
            let Some(first) = merged.get_mut(position).filter(|first| first.header.module() != item.header.module())
            else {
                merged.push(item);
                continue;
            };
            let is_root = |other: &Item| other.header.origin.is_none() && other.word.text == item.word.text;
            let is_gated = |it: &Item| it.table.has(keys::RUN_IF) || it.table.has(stage::WHEN);
            let pace = |it: &Item| (run_of(it.table), it.table.count(stage::EVERY).unwrap_or(1));
            let differ = pace(first) != pace(item) || is_gated(first) || is_gated(item);
            if first.word.text != item.word.text {
                self.error(item.word.span, format!("`{}` and `{}` are one name in Rust", item.word, first.word))
                    .related(first.word.span, "the other stage");
            } else if is_root(item) && is_anchored(item) {
                *first = item;
            } else if is_root(item) {
                merged.push(item);
                replaced.insert(position);
            } else if differ && !declared.iter().any(is_root) {
                self.error(item.word.span, format!("two modules declare the stage `{}` in different ways", item.word))
                    .related(first.word.span, "the other declaration")
                    .help("declare it in the game too, which then decides");
            }
        }
        (0..).zip(merged).filter(|(position, _)| !replaced.contains(position)).map(|(_, item)| item).collect()
    }

    /// How a stage runs as far as a unit knows. A game may declare a module's stage anew.
    pub(super) fn run_as_declared(&self, unit: Unit, name: &str) -> Option<StageRun> {
        if unit.is_none() {
            return self.model.stages.values().find(|it| it.header.name.as_str() == name).map(|it| it.run);
        }
        let stages = names::members(self.schema.listed(keys::section::STAGES)).filter(|(word, _)| word.text == name);
        let known = stages.filter(|(word, _)| self.scopes.reach(unit).contains(&self.schema.unit_of(word.span)));
        let default = || DEFAULT_STAGES.iter().find(|(default, _)| *default == name).map(|(_, run)| *run);
        known.last().map(|(_, table)| run_of(table)).or_else(default)
    }

    fn declared_stage(&mut self, item: &Item<'a>) -> Placed<'a> {
        let (table, mut uses) = (item.table, Vec::new());
        let run = run_of(table);
        if !matches!(run, StageRun::Enter | StageRun::Exit) {
            let help = "give it `run = \"enter\"` or `\"exit\"`, or use `run_if`";
            self.refuse_keys(table, &[stage::WHEN.rule], "this stage", help);
        } else if table.words(stage::WHEN).next().is_none() {
            self.error(item.word.span, format!("`{}` needs a `when`", item.word))
                .help("it runs each time that turns true or false, as in `when = \"Game.screen == Shop\"`");
        }
        let every = self.every_of_stage(table, run);
        let [run_if, when] = [keys::RUN_IF, stage::WHEN].map(|key| self.conditions(table, key, &mut uses));
        Placed {
            stage: Stage { header: item.header.clone(), run, run_if, when, every },
            uses,
            after: table.text(stage::AFTER),
        }
    }

    fn every_of_stage(&mut self, table: &Table, run: StageRun) -> u32 {
        let (subject, help) = match run {
            StageRun::Fixed | StageRun::Frame | StageRun::Manual => return table.count(stage::EVERY).unwrap_or(1),
            StageRun::Startup => ("a startup stage", "it runs once"),
            StageRun::Load => ("a load stage", "it must run after each load and restore"),
            StageRun::Enter | StageRun::Exit => ("an enter or exit stage", "it runs each time that its `when` turns"),
        };
        self.refuse_keys(table, &[stage::EVERY.rule], subject, help);
        1
    }

    /// How many steps, frames or calls lie between two runs of a system whose own `every` is in `table`.
    pub(super) fn every_of_system(&mut self, table: &Table, stage: Option<StageId>) -> u32 {
        let (own, of_stage) =
            (table.count(system::EVERY).unwrap_or(1), stage.map_or(1, |id| self.model.stages[id].every));
        if let (None, Some(node)) = (own.checked_mul(of_stage), table.get(system::EVERY)) {
            self.error(
                node.span,
                format!("with its stage's `every` of {of_stage}, this one is more than {}", u32::MAX),
            )
            .help("a system's `every` counts the runs of its stage, so the two multiply");
        }
        own.saturating_mul(of_stage)
    }

    /// Those that are added at one place keep their declared order.
    fn position_of(&mut self, item: &Item<'a>, stages: &[Placed]) -> Option<usize> {
        let (after, before) = (item.table.word(stage::AFTER), item.table.word(stage::BEFORE));
        if after.is_some() {
            self.refuse_keys(
                item.table,
                &[stage::BEFORE.rule],
                "a stage with `after`",
                "one of them says where it goes",
            );
        }
        let (word, names) = (after.or(before)?, || stages.iter().map(|it| it.stage.header.name.as_str()));
        let Some(anchor) = names().position(|name| name == word.text) else {
            self.error(word.span, format!("cannot find a stage named `{word}` to add `{}` to", item.word))
                .suggest(word.text, names())
                .help(match item.header.origin {
                    Some(_) => format!(
                        "the game has {}; it can declare `{}` too, which then decides",
                        one_of(names()),
                        item.word
                    ),
                    None => format!("expected {}; one that is added too must be declared first", one_of(names())),
                });
            return None;
        };
        if after.is_none() {
            return Some(anchor);
        }
        let mut chain = vec![word.text];
        for follower in &stages[anchor + 1..] {
            if !follower.after.is_some_and(|name| chain.contains(&name)) {
                break;
            }
            chain.push(follower.stage.header.name.as_str());
        }
        Some(anchor + chain.len())
    }
}
