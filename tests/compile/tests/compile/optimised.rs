//! `tests/optimised` compares vector loops with scalar ones only while its loops are built to vectorise.

use crate::package::Package;

#[test]
fn every_loop_with_a_scalar_twin_is_built_to_vectorise() {
    let schema = include_str!("../../../optimised/loops.toml");
    let package = Package::new("optimised");
    package.write("ecs.toml", schema);
    let explanation = package.ecsgen("explain ecs.toml");
    let systems = Vec::from_iter(explanation.split("\nsystem ").skip(1));
    assert_eq!(systems.len(), schema.matches("[[systems]]").count());
    for system in systems {
        let is_vectorised = |line: &str| line.trim_start().starts_with("loop") && line.contains("  built to vectorise");
        assert!(system.lines().any(is_vectorised), "{system}");
    }
}
