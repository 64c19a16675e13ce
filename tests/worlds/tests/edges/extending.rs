//! Prefabs that extend others.

use std::path::{Path, PathBuf};

use ecsgen_runtime::LevelFile;

use crate::linked_entities::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/edges/fixtures").join(name)
}

fn read(name: &str) -> Result<String, &'static str> {
    Ok(match name {
        "units/a.toml" => "prefab = 'more/b.json'".into(),
        "units/more/b.json" => "{\n\"prefab\": \"./../a.toml\" }".into(),
        "units/bad.toml" => "\nHealth.max = -1".into(),
        "units/heir.toml" => "prefab = 'bad.toml'".into(),
        "units/orphan.toml" => "\nprefab = 'lost.toml'".into(),
        _ if name.ends_with("deeper.toml") => "prefab = 'link/deeper.toml'".into(),
        _ => return std::fs::read_to_string(fixture(name)).map_err(|_| "no such file"),
    })
}

#[track_caller]
fn assert_retired(holder: &Holder) {
    assert_eq!(
        (holder.archetype(), holder.state(), holder.has::<Boss>()),
        (Some(Archetype::Guard), Some(Mood::Calm), false)
    );
    assert_eq!(holder.get::<Health>(), Some(&Health { now: 5, max: 50 }));
    assert_eq!(holder.get::<Plan>().unwrap().note, "captain");
}

#[test]
fn a_chain_of_files_in_both_formats_is_laid_field_by_field() {
    let name = "ranks/retired.toml";
    assert_retired(&Holder::from_file(fixture(name)).unwrap());
    assert_retired(&Holder::parse_with(name, read(name).unwrap(), read).unwrap());
    assert!(Holder::from_file(fixture("ranks/captain.json")).unwrap().has::<Boss>());
}

#[test]
fn a_levels_prefabs_extend_each_other_and_files_which_are_read_once() {
    let text = "
        prefabs.a = { prefab = 'b', Health.now = 1, Plan.foe = 'door' }
        prefabs.b = { prefab = 'ranks/retired.toml', Boss = true }
        prefabs.sturdy = { Health.max = 99 }
        prefabs.door = { prefab = 'sturdy', archetype = 'Door' }
        entities = [
            { prefab = 'a' },
            { prefab = 'door', name = 'door', Health.now = 2 },
            { prefab = 'ranks/retired.toml' },
            { prefab = 'guard.toml' },
        ]";
    let (mut world, mut names) = (World::default(), Vec::new());
    let level = LevelFile::parse_with("keep.toml", text, |name| {
        names.push(name.to_owned());
        read(name)
    });
    let [a, door, retired, guard] = world.add_level(&level.unwrap()).unwrap().all().try_into().unwrap();
    assert_eq!(names, ["ranks/retired.toml", "ranks/captain.json", "guard.toml"]);
    let health = [a, door, guard].map(|entity| world.get::<Health>(entity).map(|it| (it.now, it.max)).unwrap());
    assert_eq!(health, [(1, 50), (2, 99), (30, 30)]);
    assert!(world.has::<Boss>(a) && world.get::<Plan>(a).unwrap().foe == Some(door));
    assert_retired(&world.take(retired).unwrap());
}

const CYCLE: &str =
    "the prefabs form a cycle: `units/a.toml` extends `units/more/b.json`, which extends `units/a.toml`";

#[test]
fn an_error_names_the_file_and_key_that_are_at_fault() {
    for (text, expected) in [
        ("prefab = 'a.toml'", &*format!("units/more/b.json:2: `prefab`: {CYCLE}")),
        (
            "prefab = 'x.toml'",
            "units/x.toml:1: `prefab`: the prefabs form a cycle: `units/x.toml` extends `units/x.toml`",
        ),
        ("prefab = 'heir.toml'", "units/bad.toml:2: `Health.max`: expected a number that fits `u32`, found -1"),
        ("prefab = 'orphan.toml'", "units/orphan.toml:2: `prefab`: cannot read `units/lost.toml`: no such file"),
        ("prefab = 'deeper.toml'", "deeper.toml:1: `prefab`: a chain of prefabs may have 32 of them"),
        ("prefab = 'a'", "units/x.toml:1: `prefab`: there is no prefab `a`; give a file's name with its ending"),
        ("prefab = ['a.toml']", "`prefab`: expected the name of a prefab or of its file, found a list of 1"),
        ("extends = 'a.toml'", "units/x.toml:1: `extends`: name the prefab that this extends under `prefab`"),
        (
            "prefab = '../guard.toml'\narchetype = 'Door'",
            "guard.toml:3: `Mood`: the archetype `Door` has no place for it",
        ),
    ] {
        let error = Holder::parse_with("units/x.toml", text, read).unwrap_err().to_string();
        assert!(error.ends_with(expected), "{error}");
    }
    assert!(Holder::parse("x.toml", "prefab = 'a.toml'").unwrap_err().cause.ends_with("use `parse_with`"));
    let error = serde_json::from_str::<Holder>(r#"{ "prefab": "a.toml" }"#).unwrap_err().to_string();
    assert!(error.contains("`Deserialize` reads no other prefab"), "{error}");
}

#[test]
fn an_error_in_a_level_names_the_line_too() {
    for (text, expected) in [
        ("[[entities]]\nprefab = 'units/a.toml'", &*format!("units/more/b.json:2: `prefab`: {CYCLE}")),
        ("prefabs.unused.prefab = 'units/heir.toml'", "units/bad.toml:2: `Health.max`: expected a number"),
        (
            "prefabs.wolf = {}\nprefabs.a.prefab = 'wolv'",
            "l.toml:2: `prefabs.a.prefab`: there is no prefab `wolv`; did",
        ),
        (
            "prefabs.a.prefab = 'b'\nprefabs.b.prefab = 'a'",
            "l.toml:2: `prefabs.b.prefab`: the prefabs form a cycle: `prefabs.a` of `l.toml` extends `prefabs.b` of",
        ),
    ] {
        let error = LevelFile::<Schema>::parse_with("l.toml", text, read).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
