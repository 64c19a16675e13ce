//! Promises of the model that no diagnostic shows.

use crate::model::{Access, Idx, Model, SystemId, SystemKind, TableSet, Value, WatchKind};

const WORLD: &str = r#"
components = { Hull.type = "u8", Cargo.type = "u8" }
tags.Lost = {}
partitions = { Life.states = ["Alive", "Dead"], Mood = { states = ["Calm", "Wild"], storage = "flag" } }
archetypes.Vessel = { abstract = true, components = ["Hull"], optional = "*", defaults.Hull = 1 }
archetypes.Ship = { extends = "Vessel", components = ["Cargo"], partitions = ["Life", "Mood"], defaults.Hull = 2 }
archetypes.Barge = { extends = "Vessel" }
"#;

fn inspect(more: &str, check: impl FnOnce(&Model) + Send) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{WORLD}{more}")).unwrap();
    let (checked, report) = crate::with_model(file.path(), check);
    assert!(checked.is_some(), "{}", report.render(false));
}

fn indices(tables: &TableSet) -> Vec<usize> {
    tables.iter().map(|table| table.index()).collect()
}

#[test]
fn archetypes_inherit_and_get_tables_in_name_order() {
    inspect("", |model| {
        let [barge, ship, vessel] = model.archetypes.values().as_slice() else { panic!("three are declared") };
        assert_eq!([barge, ship, vessel].map(|each| indices(&each.tables)), [vec![0], vec![1, 2], vec![0, 1, 2]]);
        let required: Vec<_> = ship.components.iter().map(|&id| model.components[id].header.name.as_str()).collect();
        assert_eq!(required, ["Hull", "Cargo"]);
        assert_eq!((barge.optional.len(), ship.optional.len()), (2, 1));
        assert!(matches!(barge.defaults[&ship.components[0]], Value::Integer(1)));
        assert!(matches!(ship.defaults[&ship.components[0]], Value::Integer(2)));
    });
}

#[test]
fn queries_select_the_tables_that_can_match() {
    let queries = r#"
        queries.a = { without = ["Dead", "Wild"] }
        queries.b = { without = ["Cargo"] }
        queries.c = { any = ["Barge", "Dead"] }
        queries.d = { with = ["Wild"], read = ["Cargo?"] }
    "#;
    inspect(queries, |model| {
        let selected: Vec<_> = model.queries.values().map(|named| indices(&named.query.tables)).collect();
        assert_eq!(selected, [vec![0, 1], vec![0], vec![0, 2], vec![1, 2]]);
    });
}

#[test]
fn systems_are_in_running_order() {
    let systems = r#"systems = [
        { name = "observer", on = "spawn" },
        { name = "late", after = ["early", "first"] },
        { name = "early" },
        { name = "first", stage = "Startup" },
    ]"#;
    inspect(systems, |model| {
        let names: Vec<_> = model.systems.values().map(|system| system.header.name.as_str()).collect();
        assert_eq!(names, ["first", "early", "late", "observer"]);
        assert_eq!(model.systems[SystemId::new(2)].after, [SystemId::new(1)]);
    });
}

#[test]
fn a_systems_keys_are_normalised() {
    let system =
        r#"systems = [{ name = "s", read = ["Hull"], write = ["Hull"], changed = ["Lost"], spawn = ["Vessel"] }]"#;
    inspect(system, |model| {
        let system = &model.systems[SystemId::new(0)];
        let SystemKind::Each(query) = &system.kind else { panic!("it names a component") };
        assert_eq!(query.terms.iter().map(|term| term.access).collect::<Vec<_>>(), [Access::Write]);
        assert_eq!(system.watches[0].kind, WatchKind::Added);
        assert_eq!(system.spawn.iter().map(|id| id.index()).collect::<Vec<_>>(), [0, 1]);
    });
}
