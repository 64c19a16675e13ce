//! Code that must not compile.

use crate::package::{Package, text};

const MISUSE: &str = include_str!("../../game/misuse.rs");

fn generated(name: &str) -> Package {
    let package = Package::new(name);
    package.write("ecs.toml", include_str!("../../game/guarded.toml"));
    package.ecsgen("generate ecs.toml --out src/ecs");
    package
}

fn errors(package: &Package) -> Vec<String> {
    let output = package.cargo("check");
    let report = text(&output.stderr);
    assert!(report.contains("could not compile"), "{report}");
    report.lines().filter(|line| line.contains(": error")).map(str::to_owned).collect()
}

#[test]
fn a_system_cannot_reach_what_it_was_not_granted() {
    let package = generated("misuse");
    package.write("src/lib.rs", MISUSE);
    let mut errors = errors(&package);
    for (number, line) in (1..).zip(MISUSE.lines()) {
        let Some((_, expected)) = line.split_once("; // ") else { continue };
        let own = Vec::from_iter(errors.extract_if(.., |error| error.starts_with(&format!("src/lib.rs:{number}:"))));
        assert!(own.iter().any(|error| error.contains(expected)), "line {number}: `{line}` gave {own:#?}");
    }
    assert!(errors.is_empty(), "{errors:#?}");
}

#[test]
fn code_from_another_version_gives_one_error_that_names_both() {
    let package = generated("mismatch");
    let root = package.read("src/ecs/mod.rs");
    let version = root.split('"').nth(1).unwrap();
    package.write("src/ecs/mod.rs", &root.replace(&format!("{version:?}"), "\"0.0.7\""));
    package.write("src/lib.rs", "pub mod ecs;");
    let [error] = &errors(&package)[..] else { panic!("there is not just one error") };
    assert!(error.contains("ecsgen 0.0.7") && error.contains(&format!("ecsgen-runtime {version}")), "{error}");
}
