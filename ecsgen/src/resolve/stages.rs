//! Stages: those that a schema declares or adds, and their conditions.

use super::Resolver;
use super::names::{self, Item};
use super::queries::Use;
use crate::diagnostic::one_of;
use crate::model::{Header, Run, Stage};
use crate::parse::keys::{self, stage};

const DEFAULT_STAGES: [(&str, Run); 5] = [
    ("Startup", Run::Startup),
    ("PreUpdate", Run::Fixed),
    ("Update", Run::Fixed),
    ("PostUpdate", Run::Fixed),
    ("Frame", Run::Frame),
];

/// A stage, with the resources that it tests and the stage that it was added after.
struct Placed<'a> {
    stage: Stage,
    uses: Vec<Use<'a>>,
    after: Option<&'a str>,
}

impl<'a> Resolver<'a> {
    pub(super) fn stages(&mut self) {
        let declared = names::listed(self.schema.listed(keys::section::STAGES), self.diagnostics);
        let (added, own): (Vec<_>, Vec<_>) =
            declared.iter().partition(|item| item.table.has(stage::AFTER) || item.table.has(stage::BEFORE));
        let mut stages = Vec::from_iter(own.iter().map(|item| self.declared_stage(item)));
        if stages.is_empty() {
            stages.extend(DEFAULT_STAGES.map(|(name, run)| {
                let header = Header { name: names::built_in(name), doc: None, was: Vec::new() };
                Placed {
                    stage: Stage { header, run, run_if: Vec::new(), when: Vec::new() },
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
            let (position, stage) = (self.position_of(item, &stages), self.declared_stage(item));
            stages.insert(position.unwrap_or(stages.len()), stage);
        }
        for Placed { stage, uses, .. } in stages {
            self.model.stages.push(stage);
            self.stage_uses.push(uses);
        }
    }

    fn declared_stage(&mut self, item: &Item<'a>) -> Placed<'a> {
        let (table, mut uses) = (item.table, Vec::new());
        let run = table.choice(stage::RUN).unwrap_or(Run::Fixed);
        if !matches!(run, Run::Enter | Run::Exit) {
            let help = "give it `run = \"enter\"` or `\"exit\"`, or use `run_if`";
            self.refuse_keys(table, &[stage::WHEN.rule], "this stage", help);
        } else if table.words(stage::WHEN).next().is_none() {
            self.error(item.word.span, format!("`{}` needs a `when`", item.word))
                .help("it runs each time that turns true or false, as in `when = \"Game.screen == Shop\"`");
        }
        let [run_if, when] = [keys::RUN_IF, stage::WHEN].map(|key| self.conditions(table, key, &mut uses));
        Placed {
            stage: Stage { header: item.header.clone(), run, run_if, when },
            uses,
            after: table.text(stage::AFTER),
        }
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
                .help(format!("expected {}; one that is added too must be declared first", one_of(names())));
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
