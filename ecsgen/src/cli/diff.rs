//! `ecsgen diff`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::{Reported, terminal};
use crate::diff::{Changes, Effect, Outline};
use crate::model::Model;

const EXAMPLES: &str = "\
Examples:
  git show v1.0:ecs.toml > released.toml
  ecsgen diff released.toml ecs.toml

It assumes the worst save that OLD allows, and cannot see inside your types or functions. `alters` marks what leaves a
save as it is, but changes how the game goes on: the tick rate, a default, the simulation's systems or their names,
the order of rows, or the rules of a relation, state or input.

Exit status: 1 if some save of OLD would not open in NEW without the game's help.";

/// Say what a change of schema does to existing saves and recordings
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The schema that wrote the saves
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The schema that is to load them
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        let read = |model: &Model| {
            let modules = model.modules.values().map(|module| (module.name.clone(), module.directory.clone()));
            (Outline::new(model), BTreeSet::from_iter(modules))
        };
        let [old, new] = [&self.old, &self.new].map(|schema| terminal::show(crate::with_model(schema, read)));
        let ((old, old_modules), (new, new_modules)) = (old?, new?);
        for (name, _) in old_modules.intersection(&new_modules) {
            terminal::note(format!("both schemas use one copy of `{name}`, so this shows no change of that module's"));
        }
        if !old.saves {
            return terminal::print(format!(
                "{} lacks the \"save\" feature, so it has no saves.\n",
                self.old.display()
            ));
        }
        let changes = Changes::between(old, &new);
        terminal::print(changes.to_string())?;
        terminal::print(match changes.worst() {
            Some(Effect::Refused) => "Recordings of what is refused will not play.\n",
            _ if changes.has(Effect::Alters) => {
                "A loaded game may go on differently, and a replay stops where it does.\n"
            }
            Some(_) => "Recordings will play, comparing what both schemas have.\n",
            None => "Recordings will play.\n",
        })?;
        match changes.worst() {
            Some(Effect::Refused) => Err(terminal::fail("some saves will not open unless the game converts them")),
            Some(Effect::Dropped) => Err(terminal::fail("some saves will not open unless the game allows dropping")),
            Some(Effect::Defaulted | Effect::Kept) => terminal::print("Existing saves will open.\n"),
            Some(Effect::Alters) | None => terminal::print("Existing saves will open unchanged.\n"),
        }
    }
}
