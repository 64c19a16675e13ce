//! The `ecsgen` command.

fn main() -> std::process::ExitCode {
    ecsgen::cli::run()
}
