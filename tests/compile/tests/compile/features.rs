//! Games that turn on only some of the runtime's Cargo features.

use crate::package::{Package, text};

const ITEMS: &str = r#"
    components.Place.fields = { x = "f32", y = "f32" }
    components.Friend.type = "Option<Entity>"
    archetypes.Thing.components = ["Place", "Friend"]
"#;

const GAME: &str = "mod ecs; use ecs::World; fn main() { let mut world = World::default(); world.tick(); BODY }";

fn errors(name: &str, features: &[&str], schema: &str, body: &str) -> Vec<String> {
    let package = Package::with_only(name, features);
    package.write("ecs.toml", &format!("{schema}\n{ITEMS}"));
    package.ecsgen("generate ecs.toml --out src/ecs");
    package.write("src/main.rs", &GAME.replace("BODY", body));
    let output = package.cargo("check");
    let report = text(&output.stderr);
    let errors = Vec::from_iter(report.lines().filter(|line| line.contains(": error")).map(str::to_owned));
    assert_eq!(output.status.success(), errors.is_empty(), "{report}");
    errors
}

#[test]
fn a_schema_that_needs_a_feature_gets_one_error_whose_command_mends_it() {
    let cases = [
        ("world.features = ['snapshot']", "snapshot"),
        ("world.features = ['save']", "save"),
        ("world.features = ['save']\nresources.Span.type = 'core::time::Duration'", "save,serde"),
        ("world.features = ['prefabs']", "prefabs,toml"),
        ("queries.Nearby = { read = ['Place'], near = { by = 'Place', cell = 1.0 } }", "spatial"),
        ("components.Fuse.timer = true\narchetypes.Bomb.components = ['Fuse']", "timers"),
    ];
    for (schema, features) in cases {
        let found = errors("featureless", &[], schema, "");
        let [error] = &found[..] else { panic!("{schema}: {found:#?}") };
        assert!(error.contains(&format!("run `cargo add ecsgen-runtime --features {features}`")), "{error}");
        let found = errors("featureless", &Vec::from_iter(features.split(',')), schema, "");
        assert!(found.is_empty(), "{schema}: {found:#?}");
    }
}

#[test]
fn a_method_of_a_feature_that_is_off_says_what_it_needs() {
    let found = errors("plain", &[], "", "world.checksum(); world.snapshot(); world.save(); world.clone_batch([]);");
    let expected = ["has no snapshots", "cannot be saved", "`trees` feature"];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(found.iter().zip(expected).all(|(error, text)| error.contains(text)), "{found:#?}");
}
