//! A game that clones or transfers does not build while a type could hide a handle.

use crate::package::{Package, text};

#[test]
fn each_type_that_could_hide_a_handle_is_refused_where_handles_are_replaced() {
    let schema = r#"
        archetypes.Beast.optional = "*"
        relations.Fears.type = "Box<dyn core::any::Any>"

        [components]
        Brain.extern = "crate::Brain"
        Pack.type = "Vec<std::sync::Arc<std::sync::Mutex<Entity>>>"
        Lair.type = "std::rc::Weak<Entity>"
        Fur = { type = "crate::Brain", no_hidden_handles = true }
        Mood.fields = { small = "crate::Mood", known = "std::sync::Arc<std::sync::Mutex<std::time::Duration>>" }
    "#;
    let package = Package::new("hidden-handles");
    package.write("ecs.toml", schema);
    package.ecsgen("generate ecs.toml --out src/ecs");
    let build = |call: &str| {
        let types = "pub struct Brain(pub Option<Entity>); pub struct Mood(pub [f32; 3]);";
        let start = "let mut world = World::default(); let wolf = world.spawn(Beast::default());";
        package
            .write("src/main.rs", &format!("mod ecs; use ecs::*; {types} fn main() {{ {start} _ = world.{call}; }}"));
        text(&package.cargo("build").stderr)
    };
    assert_eq!(build("clone_entity(wolf)"), "");
    for call in ["transfer(wolf, &mut World::default())", "clone_tree::<Fears>(wolf)"] {
        let report = build(call);
        let refused =
            ["Brain", "Pack", "Lair", "Fears", "Fur", "Mood"].map(|item| report.contains(&format!("in `{item}`:")));
        assert_eq!(refused, [true, true, true, true, false, false], "{report}");
        assert!(report.contains("the handles in `crate::Brain`, in `Brain`:"), "{report}");
    }
}

#[test]
fn a_replicated_event_that_could_hide_a_handle_is_refused() {
    let schema = r#"
        world.features = ["replicate"]

        [events]
        Order = { type = "crate::Plan", input = true, replicate = true }
        Rumour = { type = "crate::Plan", outgoing = true, replicate = true }
        Chat = { type = "crate::Plan", input = true, replicate = true, no_hidden_handles = true }
        Click = { type = "crate::Plan", input = true }
    "#;
    let package = Package::with_features("hidden-handles-in-events", &["replicate", "serde"]);
    package.write("ecs.toml", schema);
    package.ecsgen("generate ecs.toml --out src/ecs");
    let check = "<ecs::Schema as ecsgen_runtime::Replicates>::refuse_hidden_handles_in_events::<()>()";
    let plan = "#[derive(Clone, serde::Serialize, serde::Deserialize)] pub struct Plan(Vec<u64>);";
    package.write("src/main.rs", &format!("mod ecs; {plan} fn main() {{ {check} }}"));
    let report = text(&package.cargo("build").stderr);
    let refused = ["Order", "Rumour", "Chat", "Click"].map(|item| report.contains(&format!("in `{item}`:")));
    assert_eq!(refused, [true, true, false, false], "{report}");
}
