//! Level files.

use std::path::{Path, PathBuf};

use ecsgen_runtime::{LevelEntities, LevelError, LevelFile};

use crate::linked_entities::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/edges/fixtures").join(name)
}

#[track_caller]
fn assert_keep(world: &World, keep: &LevelEntities) {
    let [captain, page, gate, lever] = keep.all()[..] else { panic!("{keep:?}") };
    assert_eq!(Vec::from_iter(keep.named()), [("captain", captain), ("gate", gate), ("page", page)]);
    assert_eq!((keep["gate"], keep.get("moat")), (gate, None));
    let health = [captain, page, gate].map(|entity| world.get::<Health>(entity).map(|it| (it.now, it.max)).unwrap());
    assert_eq!(health, [(25, 30), (30, 30), (10, 2)]);
    let guards = [captain, page].map(|guard| (world.has::<Boss>(guard), world.state::<Mood>(guard).unwrap()));
    assert_eq!(guards, [(true, Mood::Angry), (false, Mood::Calm)]);

    assert_eq!(
        world.get::<Plan>(captain),
        Some(&Plan { orders: vec![Order::Rest, escort(page)], foe: None, note: "@gate".into() })
    );
    assert_eq!(world.get::<Route>(captain).unwrap().0, [gate, page]);
    assert_eq!(world.get::<Diary>(captain), Some(&Memory { met: page, said: "page".into() }));
    assert_eq!(world.get::<Opens>(lever).unwrap().0, gate);

    assert_eq!([page, lever].map(|child| world.target::<ChildOf>(child)), [Some(captain), Some(gate)]);
    assert_eq!(Vec::from_iter(world.targets::<Likes>(captain)), [page, gate]);
    let payloads = [page, gate].map(|target| *world.relation::<Likes>().get(captain, target).unwrap());
    assert_eq!(payloads, [Likes { much: 1, through: Some(gate) }, Likes { much: 1, through: None }]);
    assert_eq!(world.target::<Watches>(captain).unwrap(), gate);
}

#[test]
fn a_level_loads_any_number_of_times_into_one_world() {
    let (level, mut world) = (LevelFile::from_file(fixture("keep.toml")).unwrap(), World::default());
    world.resources.game.gold = 77;
    let first = world.add_level(&level).unwrap();
    assert_eq!(world.resources.seen.0, [(first["captain"], 1, true), (first["page"], 0, true)], "observers see links");
    let second = world.add_level(&level).unwrap();
    assert_keep(&world, &first);
    world.despawn(first["captain"]).unwrap();
    let third = world.add_level(&level).unwrap();
    [&second, &third].into_iter().for_each(|keep| assert_keep(&world, keep));
    assert_eq!((world.len(), world.resources.game), (10, Game { lives: 3, gold: 77, exit: world.id(third["gate"]) }));
}

#[test]
fn a_level_from_windows_and_in_memory_is_the_same() {
    let resave = |name: &str| {
        std::fs::read_to_string(fixture(name)).map(|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")))
    };
    let (mut world, mut reads) = (World::default(), 0);
    let level = LevelFile::parse_with("keep.toml", resave("keep.toml").unwrap(), |name| {
        reads += 1;
        resave(name)
    });
    let keep = world.add_level(&level.unwrap()).unwrap();
    assert_keep(&world, &keep);
    assert_eq!(reads, 1);
}

/// Checks that the world stays as it was.
#[track_caller]
fn error_of(file: &str, text: impl AsRef<[u8]>) -> LevelError {
    let read_prefab = |name: &str| match name {
        "bad.toml" => Ok("archetype = 'Door'\n\n[Health]\nnow = 1\nmax = -1"),
        "broken.json" => Ok("{\n\"Health\": {},\n}"),
        "linked.toml" => Ok("ChildOf = 'a'"),
        _ => Err("no such file"),
    };
    let mut world = World::default();
    let error = LevelFile::parse_with(file, text, read_prefab).and_then(|level| world.add_level(&level)).unwrap_err();
    assert_eq!((world.len(), world.resources.game, world.resources.seen.len()), (0, Game::default(), 0));
    assert_eq!(world.spawn(Door::default()), World::default().spawn(Door::default()));
    error
}

#[test]
fn an_error_names_the_file_line_and_key_and_nothing_is_loaded() {
    let start = "[[entities]]\nname = 'a'\narchetype = 'Guard'\nChildOf = 'b'\nWatches = 'door'\n\
                 [[entities]]\nname = 'door'\narchetype = 'Door'\n\
                 [[entities]]\nname = 'b'\n";
    // Each goes on from line 11.
    for (rest, expected) in [
        ("Opens = 'dor'", "11: `entities[2].Opens`: there is no entity called `dor`; did you mean `door`?"),
        ("Opens = '1v1'", "11: `entities[2].Opens`: there is no entity called `1v1`"),
        ("Opens = 1", "11: `entities[2].Opens`: expected the name of an entity, found 1"),
        ("Opens = 'a'", "11: `entities[2].Opens`: `a` is a `Guard`, which this `Id` cannot name"),
        ("archetype = 'Lever'", "9: `entities[2]`: the holder does not make a `Lever`: it lacks `Opens`"),
        ("archetype = 'Dor'", "11: `entities[2].archetype`: there is no archetype"),
        ("[entities.Health]\nmax = 1\nnow = 'x'", "13: `entities[2].Health.now`: expected a number that fits `u32`"),
        ("Plan.orders = [\n'Rest',\n'Run',\n]", "13: `entities[2].Plan.orders[1]`: there is no variant `Run`"),
        ("Route = ['a']", "11: `entities[2].Route`: expected a handle, such as \"3v1\", or in a level `@` and"),
        (
            "ChildOff = 'a'",
            "11: `entities[2].ChildOff`: there is no component, tag, partition or relation `ChildOff`; did",
        ),
        ("Health = {}\nChildOf = 'a'", "12: `entities[2].ChildOf`: this link would close a cycle"),
        ("Health = {}\nChildOf = 'b'", "12: `entities[2].ChildOf`: an entity cannot be linked to itself"),
        ("Health = {}\nChildOf = ['door',\n'a']", "13: `entities[2].ChildOf[1]`: `ChildOf` takes one target"),
        ("Health = {}\nLikes = ['a', 'a']", "12: `entities[2].Likes[1]`: this pair is given twice"),
        ("Health = {}\nWatches = 'door'", "12: `entities[2].Watches`: a `Door` cannot be a source of `Watches`"),
        ("archetype = 'Guard'\nWatches = 'a'", "12: `entities[2].Watches`: a `Guard` cannot be a target of `Watches`"),
        ("archetype = 'Guard'\nWatches = 'door'", "12: `entities[2].Watches`: `Watches` is one-to-one"),
        (
            "Health = {}\nLikes = { much = 2 }",
            "12: `entities[2].Likes.much`: there is no key `much`; expected `target`",
        ),
        ("Health = {}\nLikes = {}", "12: `entities[2].Likes`: it has no `target`"),
        (
            "Health = {}\nLikes.target = 'a'\nLikes.payload.much = 300",
            "13: `entities[2].Likes.payload.much`: expected a",
        ),
        ("Health = {}\nBound = 'a'", "12: `entities[2].Bound`: `Bound` has no default"),
        ("[[entities]]\nname = 'a'", "12: `entities[3].name`: `entities[0]` is called `a` too"),
        (
            "[[entities]]\nname = '@c'",
            "12: `entities[3].name`: expected a name of one line that does not start with `@`",
        ),
        ("prefab = 'wolf'", "11: `entities[2].prefab`: there is no prefab `wolf`"),
        ("prefab = 'wolf.toml'", "11: `entities[2].prefab`: cannot read `wolf.toml`: no such file"),
        ("prefab = 'p'\n[prefabs.p]\nHealth.now = -1", "13: `prefabs.p.Health.now`: expected a number"),
        ("[[entitys]]", "11: `entitys`: there is no key `entitys`; did you mean `entities`?"),
        ("Health = {}\n[resources]\nGam = {}", "13: `resources.Gam`: there is no resource `Gam`; did you mean `Game`?"),
        ("Health = {}\n[resources]\nGame.lives = 1\nSeen = 3", "14: `resources.Seen`: expected a list, found 3"),
        ("Health = {}\n[resources]\nGame.exit = 'a'", "13: `resources.Game`: `a` is a `Guard`"),
        ("Health = {}\n[resources]\nVault = 1", "13: `resources.Vault`: it holds a type that lacks `Serialize`"),
        ("\nHealth = = 3", "12: "),
    ] {
        for ending in ["\n", "\r\n"] {
            let error = error_of("keep.toml", [start, rest].concat().replace('\n', ending)).to_string();
            assert!(error.starts_with(&format!("keep.toml:{expected}")), "{rest}\n{error}");
        }
    }
    for (prefab, expected) in [
        ("bad.toml", "bad.toml:5: `Health.max`: expected a number"),
        ("broken.json", "broken.json:3: trailing comma"),
        ("linked.toml", "linked.toml:1: `ChildOf`: a prefab holds no relations"),
    ] {
        let error = error_of("keep.toml", format!("{start}prefab = '{prefab}'")).to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn json_has_the_same_keys_and_errors() {
    let level = |now| {
        format!(
            "{{\n\"$schema\": \"x\",\n\"entities\": [\n{{ \"name\": \"a\", \"Health\": {{}} }},\n{{\n\"ChildOf\": \"a\",\n\
             \"Health\": {{\n\"now\": {now},\n\"max\": 4\n}}\n}}\n]\n}}"
        )
    };
    let mut world = World::default();
    let added = world.add_level(&LevelFile::parse("keep.json", level("3")).unwrap()).unwrap();
    let child = world.sources::<ChildOf>(added["a"]).next().unwrap();
    assert_eq!(world.get::<Health>(child).as_deref().copied(), Some(Health { now: 3, max: 4 }));
    let error = error_of("keep.json", level("-3"));
    assert_eq!((&*error.file, error.line, &*error.key), ("keep.json", Some(8), "entities[1].Health.now"));
}

#[test]
fn a_file_that_is_no_level_is_refused_with_the_cause() {
    for (text, expected) in [
        (&b""[..], "the file is empty"),
        (b"\xFF\xFEa\0", "UTF-16"),
        (b"[entities.gate]\nHealth = {}", "`entities`: expected a list, such as `[[entities]]`"),
        (b"entities = [3]", "`entities[0]`: expected a table of components, found 3"),
        (b"resources = 3", "`resources`: expected a table, found 3"),
        (b"{\"entities\": [], \"entities\": []}", "`entities`: it is given twice"),
    ] {
        let error = error_of("keep", text).to_string();
        assert!(error.starts_with("keep") && error.contains(expected), "{error}");
    }
    let missing = LevelFile::<Schema>::from_file("nowhere.toml").unwrap_err();
    assert_eq!((&*missing.file, missing.line), ("nowhere.toml", None));
}

#[test]
fn no_damage_to_a_level_causes_a_panic_or_a_part_of_it_to_load() {
    let (text, guard) = (std::fs::read(fixture("keep.toml")).unwrap(), std::fs::read(fixture("guard.toml")).unwrap());
    let mut refused = 0;
    for position in 0..text.len() {
        let (mut damaged, mut world) = (text.clone(), World::default());
        damaged[position] = b"x\n.[0\"#"[position % 7];
        let level = LevelFile::parse_with("keep.toml", damaged, |_| Ok::<_, &str>(&guard));
        if let Err(error) = level.and_then(|level| world.add_level(&level)) {
            assert!(world.is_empty() && error.line.is_some(), "{error}");
            refused += 1;
        }
    }
    assert!(refused > text.len() / 2);
}
