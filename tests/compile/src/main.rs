//! The `ecsgen` command again, because Cargo gives a test only the programs of its own package.

fn main() -> std::process::ExitCode {
    ecsgen::cli::run()
}
