//! Random games: their schemas, functions for them, and changes to them.
//!
//! `RANDOM_SEED` sets where the seeds of each test start.

mod changes;
mod functions;
mod schema;

use std::collections::BTreeSet;
use std::ops::Range;

pub use changes::Changer;
pub use functions::Functions;
pub use schema::{RandomSchema, SchemaKind};

use crate::package::{Package, text};

pub const LINTS: &str = "#![forbid(unsafe_code)]\n#![deny(warnings)]\n";
pub const USER: &str = include_str!("../../../game/user.rs");

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

pub fn seeds(count: u64) -> Range<u64> {
    let first = setting("RANDOM_SEED", 0);
    first..first + count
}

/// A package for games with [`Functions`]. It leaves out `inspect`, which they would take long to compile.
pub fn played_package(name: &str) -> Package {
    let package = Package::with_features(name, &["json", "parallel", "replicate"]);
    package.write("blank/Cargo.toml", "");
    package.write("src/main.rs", "");
    package.write("src/user.rs", USER);
    package.write("src/dice.rs", include_str!("../../../game/dice.rs"));
    package.write("src/twins.rs", include_str!("../../../game/twins.rs"));
    package
}

/// Whether `check` accepts a schema of these lines.
pub fn accepts(package: &Package, path: &str, lines: &[String]) -> bool {
    package.write(path, &lines.join("\n"));
    let output = package.try_ecsgen(&format!("check {path}"));
    assert!(matches!(output.status.code(), Some(0 | 1)), "{path}: {}", text(&output.stderr));
    output.status.success()
}

/// Takes out the lines that `check` points at, until it accepts the rest. The first file is the root.
pub fn prune(package: &Package, files: &mut [(&str, &mut Vec<String>)]) {
    loop {
        files.iter().for_each(|(path, lines)| package.write(path, &lines.join("\n")));
        let output = package.try_ecsgen(&format!("check {}", files[0].0));
        if output.status.success() {
            return;
        }
        let report = format!("\n{}", text(&output.stderr));
        let place = |error: &str| {
            let (file, rest) = error.split_once(".toml:")?;
            let file = files.iter().position(|(path, _)| format!("{file}.toml").ends_with(path))?;
            Some((file, rest.split(':').next()?.parse::<usize>().ok()?))
        };
        let faulty = BTreeSet::from_iter(report.split("\nerror").skip(1).filter_map(place));
        assert!(output.status.code() == Some(1) && !faulty.is_empty(), "{}: {report}", files[0].0);
        faulty.iter().rev().for_each(|&(file, line)| _ = files[file].1.remove(line - 1));
    }
}
