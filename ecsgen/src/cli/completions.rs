//! `ecsgen completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Reported, terminal};

const EXAMPLES: &str = "\
Examples:
  source <(ecsgen completions bash)
  ecsgen completions fish > ~/.config/fish/completions/ecsgen.fish";

/// Print a script that completes ecsgen's arguments in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ecsgen", &mut script);
        terminal::print(script)
    }
}
