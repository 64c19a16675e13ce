//! A module's saved values stay the module's when their names in the world change hands.

use ecsgen_runtime::{Entity, LoadError, LoadOptions};

mod first {
    ecsgen_runtime::include_schema!("names_first");
}

mod later {
    ecsgen_runtime::include_schema!("names_later");
}

pub fn advance(e: later::advance::Row, _: &mut later::advance::Context) {
    e.position.0 += 1;
}

fn first_world() -> (first::World, Entity) {
    let mut world = first::World::default();
    let pawn = world.spawn(first::Pawn { position: first::Position(42) }).entity();
    world.resources.blocked.0.push(7);
    world.set_enabled(first::System::Advance, false);
    (world, pawn)
}

fn later_world() -> (later::World, Entity) {
    let mut world = later::World::default();
    let pawn = world.spawn(later::Pawn { position: later::Position(9), board_position: later::BoardPosition(42) });
    (world, pawn.entity())
}

/// The module's, and then the game's.
fn positions(world: &later::World, pawn: Entity) -> [u8; 2] {
    [world.get::<later::BoardPosition>(pawn).unwrap().0, world.get::<later::Position>(pawn).unwrap().0]
}

/// The save as version 1 of the format has it, with no word of stages or modules.
fn as_version_1(json: &str) -> Vec<u8> {
    let (kept, _) = json.split_once(",\n  \"stages\"").unwrap();
    (kept.replace("\"version\": 3", "\"version\": 1") + "}").into()
}

#[test]
fn the_game_comes_to_use_a_modules_names() {
    let (before, pawn) = first_world();
    for save in [before.save().unwrap(), before.save_json().unwrap().into()] {
        let mut after = later::World::default();
        assert_eq!(after.load(&save).unwrap().to_string(), "defaulted Blocked, Position; dropped nothing");
        assert_eq!(positions(&after, pawn), [42, 1]);
        assert_eq!([&after.resources.board_blocked.0[..], &after.resources.blocked.0], [&[7][..], &[]]);
        assert!(after.is_enabled(later::System::Advance) && !after.is_enabled(later::System::BoardAdvance));
    }
}

#[test]
fn the_game_gives_them_up_and_its_own_values_do_not_pass_to_the_module() {
    let (before, pawn) = later_world();
    for save in [before.save().unwrap(), as_version_1(&before.save_json().unwrap())] {
        let mut after = first::World::default();
        assert!(matches!(after.load(&save), Err(LoadError::WouldDrop(_))));
        let report = after.load_with(&save, LoadOptions::new().allow_dropping()).unwrap();
        assert_eq!(report.dropped, ["the former Blocked", "the former Position"]);
        assert_eq!(after.get::<first::Position>(pawn).unwrap().0, 42);
    }
}

#[test]
fn a_recording_follows_the_modules_items() {
    let (mut before, pawn) = first_world();
    before.set_enabled(first::System::Advance, true);
    before.start_recording().unwrap();
    (0..3).for_each(|_| before.tick());
    let mut after = later::World::default();
    after.replay(&before.finish_recording().unwrap()).unwrap();
    assert_eq!(positions(&after, pawn), [before.get::<first::Position>(pawn).unwrap().0, 4]);
}

#[test]
fn an_earlier_save_opens_under_its_own_schema() {
    let (before, pawn) = later_world();
    let mut after = later::World::default();
    after.load(&as_version_1(&before.save_json().unwrap())).unwrap();
    assert_eq!((positions(&after, pawn), after.checksum()), ([42, 9], before.checksum()));
}

#[test]
fn an_earlier_save_whose_names_could_be_either_crates_is_refused_until_the_game_says_which() {
    let (before, pawn) = first_world();
    let save = as_version_1(&before.save_json().unwrap());
    let mut after = later::World::default();
    let refusal = after.load(&save).unwrap_err().to_string();
    assert!(
        refusal.contains("could be `Blocked` or `BoardBlocked`; say which with `LoadOptions::rename`"),
        "{refusal}"
    );
    let options = LoadOptions::new().rename("Blocked", "BoardBlocked").rename("Position", "BoardPosition");
    after.load_with(&save, options).unwrap();
    assert_eq!(positions(&after, pawn), [42, 1]);
}

#[test]
fn a_value_that_moves_within_a_module_reaches_the_modules_item() {
    let (before, pawn) = first_world();
    let save = before.save_json().unwrap().replace(r#""Position": "u8""#, r#""Square": {"struct":{"at":"u8"}}"#);
    let save = save.replace(r#""Position":42"#, r#""Square":{"at":42}"#);
    assert_eq!(save.matches("Square").count(), 2);
    let mut after = later::World::default();
    after.load(save.as_bytes()).unwrap();
    assert_eq!(positions(&after, pawn), [42, 1]);
}

#[test]
fn a_game_gives_a_modules_constant_its_value() {
    let mut world = later::World::new(later::Resources { title: later::Title("chess").into(), ..Default::default() });
    assert_eq!(world.load(&first_world().0.save().unwrap()).unwrap().changed_constants, ["Title"]);
    world.tick();
    assert_eq!((journal::title(&world), world.resources.log.0.0[0]), ("chess", "chess"));
}
