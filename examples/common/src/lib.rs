//! The options, summary and window that the examples share.

#[cfg(feature = "saves")]
mod files;
#[cfg(feature = "window")]
pub mod window;

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

#[cfg(feature = "saves")]
pub use files::Files;

const DEFAULT_TICKS: u64 = 600;

/// The options that every example takes.
#[derive(clap::Args, Clone, Copy, Debug)]
#[command(about = None, long_about = None)]
pub struct Run {
    /// Run this many ticks, without a window [default: 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Shapes the starting state
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Run {
    /// How many ticks a run without a window takes.
    pub fn ticks(self) -> u64 {
        self.ticks.unwrap_or(DEFAULT_TICKS)
    }

    /// Whether a build that has a window should open it.
    pub fn wants_window(self) -> bool {
        self.ticks.is_none()
    }
}

/// Labelled figures about a world, one to a line.
#[derive(Default)]
pub struct Summary(String);

impl Summary {
    /// Adds a line.
    #[must_use]
    pub fn line(mut self, label: &str, value: impl Display) -> Self {
        self.0 += &format!("{label:<16} {value}\n");
        self
    }

    /// Prints the lines, and then the world's checksum.
    pub fn print(&self, checksum: u64) {
        match print_line(&format!("{self}checksum {checksum:016x}")) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => fail(format!("cannot print the summary: {error}")),
            _ => {}
        }
    }
}

#[cfg(not(all(target_family = "wasm", not(feature = "window"))))]
fn print_line(line: &str) -> io::Result<()> {
    use io::Write;
    writeln!(io::stdout(), "{line}")
}

/// A wasm module has no standard output. `.ci/cross` supplies this function instead.
#[cfg(all(target_family = "wasm", not(feature = "window")))]
fn print_line(line: &str) -> io::Result<()> {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn print(text: *const u8, length: usize);
    }
    // SAFETY: the host only reads those bytes.
    unsafe { print(line.as_ptr(), line.len()) };
    Ok(())
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The message of an error in a file, which names that file once.
pub fn about(path: &std::path::Path, error: impl Display) -> String {
    let (path, error) = (path.display().to_string(), error.to_string());
    if error.contains(&format!("{path}:")) { error } else { format!("{path}: {error}") }
}

/// Ends the program with a message and status 1.
pub fn fail(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
