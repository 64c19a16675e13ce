//! `ecsgen explain`, `graph` and `report`.

use std::fs;

use crate::sandbox::{Sandbox, fixture, fixtures};

const FLEET: &str = r#"
world.features = ["parallel"]

[components]
Position = { fields = { x = "f32", y = "f32" }, doc = "<script>\u001b[31m{{ 1 + 1 }}" }
Name = { type = "String" }

[partitions.Duty]
states = ["Idle", "Busy"]

[archetypes.Ship]
components = ["Position", "Name"]
partitions = ["Duty"]

[relations.Follows]
source = "Ship"

[[systems]]
name = "sail"
with = ["Busy"]
write = ["Position"]

[[systems]]
name = "rename"
write = ["Name"]

[[systems]]
name = "hail"
read = ["Position", "Name"]

[[systems]]
name = "end"
write = ["Position"]
"#;

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn explain_gives_the_plan_and_its_reasons() {
    let text = Sandbox::with(FLEET).run(&["explain", "ecs.toml"]).succeeds().stdout;
    let parts = [
        "tables      Ship[Idle], Ship[Busy]\n  columns     Position: 8 bytes, split into x, y\n",
        "row         32 bytes",
        "split into x, y, because the vector loop of sail uses it",
        "whole, because it is not plain data",
        "matches     Ship[Busy]\n",
        "not vectorised, because `Name` is not plain data",
        "1. sail, rename (side by side)",
        "sail: it writes Position, which is read here",
    ];
    assert_has(&text, &parts);
    assert!(!text.contains('\x1b') && !text.contains("both write"));
}

#[test]
fn explain_gives_all_the_conflicts_of_a_named_system() {
    let sandbox = Sandbox::with(FLEET);
    let text = sandbox.run(&["explain", "ecs.toml", "sail"]).succeeds().stdout;
    assert!(text.starts_with("system sail\n") && text.ends_with("end: both write Position\n"), "{text}");
    sandbox.run(&["explain", "ecs.toml", "Postion"]).fails_with("did you mean `Position`?");
}

#[test]
fn graphs_leave_out_arrows_that_others_imply() {
    let sandbox = Sandbox::with(FLEET);
    let schedule = sandbox.run(&["graph", "ecs.toml", "--only", "schedule"]).succeeds().stdout;
    assert_has(&schedule, &["g0n3[\"end\"]", "g0n0 -->|\"Position\"| g0n2", "g0n1 -->|\"Name\"| g0n2"]);
    assert_eq!(schedule.matches("-->").count(), 3);
    let relations = sandbox.run(&["graph", "ecs.toml", "--only", "relations", "--format", "dot"]).succeeds().stdout;
    assert_has(&relations, &["g0n0 [label=\"Follows, many-to-one\"", "g0n1 -> g0n0", "g0n2 [label=\"any entity\"]"]);
}

#[test]
fn the_report_stands_alone_and_keeps_text_as_text() {
    let sandbox = Sandbox::with(FLEET);
    sandbox.run(&["report", "ecs.toml", "--out", "ecs.html"]).succeeds();
    let page = sandbox.read("ecs.html");
    assert_has(&page, &["&lt;script&gt;", "{{ 1 + 1 }}", "<rect", "<td class=\"W\">", "Position = { fields"]);
    assert_has(
        &page,
        &["pub struct Position", "rt::component!(Position", "fn push_row", "pub mod sail", "pub fn update"],
    );
    assert!(["<script", "src=", "http"].iter().all(|part| !page.contains(part)));
    sandbox.run(&["report", "ecs.toml", "--out", "./ecs.toml"]).fails_with("is a file of the schema");
    assert_eq!(sandbox.read("ecs.toml"), FLEET);
}

#[test]
fn every_item_of_every_fixture_is_reported_with_its_code() {
    let awkward = fixtures("awkward").into_iter().filter(|path| !path.ends_with("case_collisions.toml"));
    for path in awkward.chain(["every_key.toml", "roguelike.toml"].map(fixture)) {
        let sandbox = Sandbox::with(fs::read(&path).unwrap());
        sandbox.run(&["graph", "ecs.toml"]).succeeds();
        sandbox.run(&["report", "ecs.toml", "--out", "ecs.html"]).succeeds();
        for item in sandbox.read("ecs.html").split("<article").skip(1) {
            assert!(item.contains("<details") || item.starts_with(" id=\"stages-"), "{}: {item}", path.display());
        }
    }
}

#[test]
fn searches_indexes_and_conditions_are_explained() {
    let more = r#"
        [[systems]]
        name = "flock"
        stage = "Turn"
        pair = { near = "Position", within = "Game.sight" }
        unordered = true
        target.read = ["Name"]

        [[stages]]
        name = "Turn"
        after = "Update"
        run = "enter"
        when = "!Game.paused"

        [resources.Game]
        fields = { sight = "f32", paused = "bool" }

        [queries.ships]
        near = { by = "Position", cell = 4 }
        key = "Name"
        sort = "Position.y"
    "#;
    let text = Sandbox::with(format!("{FLEET}{more}")).run(&["explain", "ecs.toml"]).succeeds().stdout;
    let facts = [
        "for each unordered pair whose Position is within Game.sight",
        "a grid of Position, with cells of side 4",
        "an array or a hash table of Name",
        "a sorted tree of Position.y",
        "when its condition turns true",
        "!Game.paused",
    ];
    assert_has(&text, &facts);
}

#[test]
fn claims_and_symmetry_are_explained() {
    let schema = r#"
        partitions.Life.states = ["Single", { name = "Wedded", holds = "Married" }]
        archetypes.Person.partitions = ["Life"]
        relations.Married = { symmetric = true, cardinality = "one-to-one", when_taken = "refuse" }
        systems = [{ name = "dote", pair = "Married" }, { name = "wed", pair = "Married", unordered = true }]
    "#;
    let text = Sandbox::with(schema).run(&["explain", "ecs.toml"]).succeeds().stdout;
    let parts = [
        "one-to-one, symmetric",
        "the link is refused",
        "Wedded: a pair as a source of Married, and without one it ends in Single",
        "for each pair of Married, from both ends",
        "for each pair of Married, from one end",
    ];
    assert_has(&text, &parts);
}

#[test]
fn explain_tells_of_slow_stages_and_constants() {
    let schema = "stages = [{ name = 'Update', every = 4 }]\nresources.Costs = { type = 'u8', constant = true }\n\
                  systems = [{ name = 'plan', every = 2, read = ['Costs'] }]";
    let stdout = Sandbox::with(schema).run(&["explain", "ecs.toml"]).succeeds().stdout;
    for fact in ["one step in 4", "Update, one run in 2, so one step in 8", "given when the world is made"] {
        assert!(stdout.contains(fact), "{stdout}");
    }
}
