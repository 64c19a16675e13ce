//! Saved values that have moved to another component or resource.

use ecsgen_runtime::{Blueprint, Entity, LoadError, LoadOptions, LoadReport, SavedEntity, SavedValue};

mod first {
    ecsgen_runtime::include_schema!("moves_first");
}

mod later {
    ecsgen_runtime::include_schema!("moves_later");
}

mod by_hook {
    ecsgen_runtime::include_schema!("moves_by_hook");
}

pub fn note_first(_: &mut first::note_first::Context) {}

pub fn note_later(cx: &mut later::note_later::Context) {
    cx.lefts.extend(cx.removed.timer.iter().map(|removal| removal.value.left));
}

pub fn note_hooked(cx: &mut by_hook::note_hooked::Context) {
    cx.lefts.extend(cx.removed.cooldown.iter().map(|removal| removal.value.left));
}

/// A rich and angry unit, a plain one and a trap. Another trap has died, and its removal is unread.
fn first_world() -> (first::World, [Entity; 3]) {
    use first::{Armour, Cooldown, Game, Health, Loot, Mood, Regen, Speed, Trap, Unit};
    let mut world = first::World::default();
    let unit = |period| Unit {
        cooldown: Cooldown { left: 1, period },
        health: Health { now: 5, max: period as u8, regen: Regen { rate: 0.1 } },
        speed: Speed(2.5),
    };
    let trap = world.spawn(Trap { cooldown: Cooldown { left: 2, period: 90 } }).entity();
    let rich = unit(15).in_state(Mood::Angry).with(Loot { gold: 300, owner: Some(trap) }).with(Armour(4));
    let [rich, plain] = [world.spawn(rich).entity(), world.spawn(unit(30)).entity()];
    let dead = world.spawn(Trap { cooldown: Cooldown { left: 8, period: 9 } });
    world.despawn(dead).unwrap();
    world.resources.game = Game { gold: 77, turn: 3 };
    (world, [rich, plain, trap])
}

fn saves() -> [Vec<u8>; 2] {
    let (world, _) = first_world();
    [world.save().unwrap(), world.save_json().unwrap().into()]
}

#[test]
fn was_moves_values_and_drops_nothing() {
    use later::{Armour, Gold, Health, Owner, Period, Stats, Timer};
    let (_, entities @ [rich, plain, trap]) = first_world();
    for save in saves() {
        let mut world = later::World::default();
        assert_eq!(world.load(&save).unwrap().to_string(), "defaulted Armour.dents, Stats.luck; dropped nothing");
        assert_eq!(entities.map(|it| world.get::<Period>(it).unwrap().0), [15, 30, 90]);
        assert_eq!(entities.map(|it| world.get::<Timer>(it).unwrap().left), [1, 1, 2]);
        assert_eq!(*world.get::<Stats>(plain).unwrap(), Stats { most: 30, regen: 0.1, speed: 2.5, luck: 7 });
        assert_eq!(*world.get::<Health>(plain).unwrap(), Health(5));
        assert_eq!(*world.get::<Armour>(rich).unwrap(), Armour { plates: 4, dents: 1 });
        assert_eq!((world.get::<Gold>(rich).unwrap().0, world.get::<Owner>(rich).unwrap().0), (300, Some(trap)));
        assert!(!world.has::<Gold>(plain) && !world.has::<Armour>(plain));
        assert_eq!((world.resources.game.turn, world.resources.treasury.0), (3, 77));
        world.tick();
        assert_eq!(world.resources.lefts.0, [8]);

        let checksum = world.checksum();
        assert_eq!(world.load(&world.save().unwrap()).unwrap(), LoadReport::default());
        assert_eq!(world.checksum(), checksum, "nothing moves twice");
    }
}

#[test]
fn a_moved_value_can_be_converted_and_must_otherwise_fit() {
    let (world, [rich, ..]) = first_world();
    let json = world.save_json().unwrap().replace(r#""period":"u32""#, r#""period":"f32""#).replace(":15}", ":1.5}");
    let mut world = later::World::default();
    let error = world.load(json.as_bytes()).unwrap_err().to_string();
    assert_eq!(error, "cannot load `Period`: expected a number that fits `u64`, found 1.5");
    let double = LoadOptions::new().convert("Period", |period| {
        *period = (period.as_f64().unwrap() * 2.0).into();
        Ok(())
    });
    world.load_with(json.as_bytes(), double).unwrap();
    assert_eq!(world.get::<later::Period>(rich).unwrap().0, 3);
}

#[test]
fn a_recording_plays_across_a_move() {
    let (mut world, _) = first_world();
    world.tick();
    world.start_recording().unwrap();
    world.resources.game = first::Game { gold: 80, turn: 4 };
    world.tick();
    let mut later = later::World::default();
    later.replay(&world.finish_recording().unwrap()).unwrap();
    assert_eq!((later.resources.treasury.0, later.resources.game.turn), (80, 4));
}

fn period_to_seconds(entity: &mut SavedEntity<'_>) -> Result<(), String> {
    let period = entity.get_mut("Cooldown").and_then(|cooldown| cooldown.remove("period")).ok_or("no period")?;
    let haste = if entity.state("Mood") == Some("Angry") { 2.0 } else { 1.0 };
    if entity.archetype() == "Unit" {
        entity.set("Seconds", period.as_f64().unwrap() / 100.0 / haste);
    }
    entity.remove("Loot");
    Ok(())
}

#[test]
fn a_hook_sees_the_whole_entity_of_an_older_save() {
    let (_, [rich, plain, _]) = first_world();
    for save in saves() {
        let mut world = by_hook::World::default();
        let report = world.load_with(&save, LoadOptions::new().convert_entities(period_to_seconds)).unwrap();
        assert_eq!(report, LoadReport::default());
        assert_eq!([rich, plain].map(|it| world.get::<by_hook::Seconds>(it).unwrap().0), [0.075, 0.3]);
        assert_eq!((world.get::<by_hook::Armour>(rich).unwrap().0, world.has::<by_hook::Armour>(plain)), (4, false));
        for own in [world.save().unwrap(), world.save_json().unwrap().into()] {
            world.load_with(&own, LoadOptions::new().convert_entities(|_| Err("it ran".into()))).unwrap();
        }
    }
}

#[test]
fn unread_removals_of_what_a_hook_takes_away_do_not_count_as_dropped() {
    let (mut old, [rich, ..]) = first_world();
    old.remove::<first::Loot>(rich).unwrap();
    let mut world = by_hook::World::default();
    world.load_with(&old.save().unwrap(), LoadOptions::new().convert_entities(period_to_seconds)).unwrap();
    world.tick();
    assert_eq!(world.resources.lefts.0, [8]);
}

#[test]
fn a_hooks_mistakes_are_reported_and_leave_the_world_as_it_was() {
    let ([save, _], mut world) = (saves(), by_hook::World::default());
    let mut error_of = |hook: fn(&mut SavedEntity<'_>) -> Result<(), String>| {
        let error = world.load_with(&save, LoadOptions::new().convert_entities(hook)).unwrap_err();
        assert!(world.is_empty());
        error
    };
    assert_eq!(error_of(|_| Err("too old".into())).to_string(), "cannot load `Trap 0v1`: too old");
    let misspelt = error_of(|entity| {
        entity.set("Secnods", 1);
        Ok(())
    });
    assert!(misspelt.to_string().ends_with("did you mean `Seconds`?"), "{misspelt}");
    let mistyped = error_of(|entity| {
        entity.set("Seconds", SavedValue::from("long"));
        Ok(())
    });
    assert!(mistyped.to_string().starts_with("cannot load `Seconds`: expected a number"), "{mistyped}");
    let misplaced = error_of(|entity| {
        entity.set("Seconds", 1);
        Ok(())
    });
    assert!(matches!(misplaced, LoadError::WouldDrop(items) if items == ["Cooldown.period", "Loot", "Trap.Seconds"]));
}
