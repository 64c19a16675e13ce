//! `ecsgen diff`.

use crate::sandbox::{Run, Sandbox};

const OLD: &str = r#"
world.features = ["save"]
enums.Flag.variants = ["Red", "Blue"]
components.Hull.fields = { plates = "u16", flag = "Flag", size = "[f32; 2]" }
components.Cargo.type = "u8"
partitions.Sails.states = ["Up", "Down"]
archetypes.Ship = { components = ["Hull"], optional = ["Cargo"], partitions = ["Sails"] }
relations.Tows = { on_target_despawn = "keep" }
resources.Wind.type = "f32"
enums.Order = { variants = [{ name = "Go", fields = { x = "f32" } }], derive = ["serde::Serialize", "serde::Deserialize"] }
resources.Orders.type = "std::collections::VecDeque<Order>"
events.Hail = {}
events.Steer.input = true
systems = [{ name = "drift", write = ["Hull"] }, { name = "greet", read = ["Hail"] }]
"#;

fn diff(edits: &[(&str, &str)]) -> Run {
    let sandbox = Sandbox::with(edits.iter().fold(OLD.to_owned(), |schema, (old, new)| schema.replace(old, new)));
    sandbox.write("old.toml", OLD);
    sandbox.run(&["diff", "old.toml", "ecs.toml"])
}

#[test]
fn order_layout_and_new_choices_leave_saves_as_they_are() {
    let edits = [
        (r#""Red", "Blue""#, r#""Green", "Blue", "Red""#),
        (r#""Up", "Down"]"#, "\"Down\", \"Reefed\", \"Up\"]\npartitions.Sails.storage = 'flag'"),
    ];
    assert!(diff(&edits).succeeds().stdout.ends_with("\nExisting saves will open unchanged.\n"));
    assert_eq!(diff(&[]).succeeds().stdout, "Recordings will play.\nExisting saves will open unchanged.\n");
}

#[test]
fn what_alters_a_loaded_games_future_is_reported() {
    let cases = [
        ("world.features", "world.tick_rate = 30\nworld.features", "`tick_rate` changes from 60 to 30"),
        ("\"drift\"", "'sail', was = ['drift']", "`sail` was `drift`, and draws other random numbers"),
        ("\"drift\"", "'sail'", "`drift` is gone"),
        ("\"drift\"", "'drift', every = 2", "`drift` runs at other times"),
        ("\"drift\"", "'drift', after = ['greet']", "`[[systems]]` run in another order"),
        ("\"drift\"", "'drift', with = ['Cargo']", "`drift` selects other entities"),
        ("\"keep\"", "'keep', grouped = true", "`Tows` puts entities in another order"),
        (r#""Up", "Down""#, "'Down', 'Up'", "`Sails` starts new entities in `Down`"),
        ("Wind.type", "Wind.default = 2\nresources.Wind.type", "`Wind` has another default"),
        ("\"keep\"", "'keep', when_taken = 'refuse'", "`Tows` treats a new link in another way"),
        ("input = true", "input = false", "`Steer` is no longer an input event"),
    ];
    for (old, new, expected) in cases {
        let stdout = diff(&[(old, new)]).succeeds().stdout;
        assert!(stdout.contains(&format!("alters     {expected}")) && stdout.contains("a replay stops"), "{stdout}");
    }
    let added = diff(&[("events.Hail", "resources.Fog.type = 'u8'\nevents.Hail")]).succeeds().stdout;
    assert!(added.contains("Recordings will play, comparing what both schemas have."), "{added}");
}

#[test]
fn each_change_is_reported_with_its_effect() {
    let cases = [
        ("\"u16\"", "'f32'", "kept       `Hull.plates` changes from `u16` to `f32`"),
        ("\"u16\"", "'Option<i32>'", "kept       `Hull.plates` becomes optional"),
        ("[f32; 2]", "(f64, f32)", "kept       `Hull.size` changes from `f32` to `f64`"),
        ("resources.Wind.type", "resources.Gale.was = ['Wind']\nresources.Gale.type", "kept       `Gale` was `Wind`"),
        ("plates =", "masts = 'u8', plates =", "defaulted  `Hull.masts`"),
        (r#"["Hull"], optional = ["Cargo"]"#, "['Hull', 'Cargo']", "defaulted  `Ship.Cargo`"),
        ("plates =", "planks =", "dropped    `Hull.plates` is gone"),
        (r#", optional = ["Cargo"]"#, "", "dropped    `Ship.Cargo`"),
        (r#", "Down""#, "", "dropped    `Sails.Down`"),
        ("Wind.type", "Wind.transient = true\nresources.Wind.type", "dropped    `Wind`"),
        ("\"keep\"", "'release'", "dropped    `Tows` no longer keeps orphans"),
        ("\"u16\"", "'i16'", "refused    `Hull.plates` changes from `u16` to `i16`"),
        ("[f32; 2]", "[f32; 3]", "refused    `Hull.size`"),
        (r#", "Blue""#, "", "refused    `Hull.flag.Blue`"),
        ("plates =", "captain = 'Entity', plates =", "refused    `Hull.captain`"),
        ("\"keep\"", "'keep', cardinality = 'one-to-one'", "refused    `Tows` allows fewer"),
        ("\"keep\"", "'keep', cardinality = 'one-to-one', symmetric = true", "refused    `Tows` gives an entity one"),
        ("\"Down\"", "{ name = 'Down', needs = 'Tows' }", "dropped    `Sails.Down` needs a pair of `Tows`"),
        ("Hail", "Shout", "dropped    `Hail` is gone"),
        ("x = ", "y = 'f32', x = ", "refused    `Orders.Go.y` is not in every save, and needs"),
        ("\"save\"", "", "refused    `[world]`"),
    ];
    for (old, new, expected) in cases {
        let run = diff(&[(old, new)]);
        let opens = expected.starts_with("kept") || expected.starts_with("defaulted");
        assert!(run.stdout.contains(expected) && run.status == i32::from(!opens), "{new}: {run:?}");
    }
}

#[test]
fn an_invalid_schema_is_reported_as_usual() {
    diff(&[("u16", "u61")]).fails_with("ecs.toml:4");
}

#[test]
fn the_data_of_states_and_local_state_are_compared() {
    let (unlisted, down) =
        ((r#", optional = ["Cargo"]"#, ""), (r#""Down""#, "{ name = 'Down', components = ['Cargo'] }"));
    let stdout = diff(&[unlisted, down]).stdout;
    assert!(stdout.contains("dropped    `Ship.Cargo` is not part of the state `Up`"), "{stdout}");
    assert!(stdout.contains("defaulted  `Ship.Cargo`"), "{stdout}");
    assert!(diff(&[("\"drift\"", "'drift', local = ['Flag']")]).succeeds().stdout.contains("defaulted  `drift.Flag`"));
}

#[test]
fn a_value_that_moves_is_followed() {
    let moved = |to: &str, listed: &str| {
        let edits = [("plates = \"u16\", ", ""), ("components.Cargo.type = \"u8\"", to), ("[\"Hull\"], opt", listed)];
        diff(&edits).stdout
    };
    let plates = |ty: &str| {
        format!("components.Cargo.type = 'u8'\ncomponents.Plates = {{ type = '{ty}', was = ['Hull.plates'] }}")
    };
    let stdout = moved(&plates("u16"), "['Hull', 'Plates'], opt");
    assert!(stdout.starts_with("kept       `Plates` was `Hull.plates`\nRecordings"), "{stdout}");
    assert!(moved(&plates("u8"), "['Hull', 'Plates'], opt").starts_with("refused    `Plates` changes from `u16`"));
    assert!(moved(&plates("u16"), "['Hull'], opt").starts_with("dropped    `Ship.Plates` is no longer part"));

    let both = "components.Cargo.fields = { a = { type = 'u8', was = ['Cargo.0'] }, b = { type = 'u16', was = ['Hull.plates'] } }";
    let stdout = moved(both, "['Hull'], opt");
    assert!(
        stdout.starts_with("defaulted  `Cargo.a` takes") && stdout.contains("`Cargo.b` was `Hull.plates`"),
        "{stdout}"
    );
}

#[test]
fn a_resource_can_become_constant_or_stop_being_so() {
    let constant = ("Wind.type", "Wind.constant = true\nresources.Wind.type");
    assert!(diff(&[constant]).succeeds().stdout.starts_with("alters     `Wind` becomes constant"));
    let sandbox = Sandbox::with(OLD);
    sandbox.write("old.toml", OLD.replace(constant.0, constant.1));
    let stdout = sandbox.run(&["diff", "old.toml", "ecs.toml"]).succeeds().stdout;
    assert!(stdout.starts_with("alters     `Wind` is no longer constant"), "{stdout}");
}

#[test]
fn a_stages_every_alters_its_systems() {
    let stdout = diff(&[("systems =", "stages = [{ name = 'Update', every = 2 }]\nsystems =")]).succeeds().stdout;
    assert!(stdout.contains("alters     `drift` runs at other times"), "{stdout}");
}
