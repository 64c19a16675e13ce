//! Saves that are opened by later versions of their schema.

use ecsgen_runtime::{Entity, LoadError, LoadOptions, SavedValue};

mod first {
    ecsgen_runtime::include_schema!("migration_first");
}

mod shuffled {
    ecsgen_runtime::include_schema!("migration_shuffled");
}

mod grown {
    ecsgen_runtime::include_schema!("migration_grown");
}

mod cut {
    ecsgen_runtime::include_schema!("migration_cut");
}

mod listed {
    ecsgen_runtime::include_schema!("grouping_off");
}

mod grouped {
    ecsgen_runtime::include_schema!("grouping_on");
}

/// The handles that `first_world` gives out: a standing hero, a sitting one and a rock.
fn handles() -> [Entity; 3] {
    [0, 1, 2].map(|index| Entity::from_bits(1 << 32 | index).unwrap())
}

pub fn first_world() -> first::World {
    use first::*;

    let mut world = World::new(Resources { gold: Gold(300) });
    let (hp, place, bag) =
        (Hp { now: 7, max: 9 }, Place { x: 0.1, y: -2.0 }, Bag(vec![Item { name: "rope".into(), weight: 1.5 }]));
    let standing = world.spawn(Hero { hp, place, arms: Arms(Weapon::Sword { edge: 200 }), bag });
    let sitting = world.spawn(Hero { arms: Arms(Weapon::Club), ..Hero::default() }.in_state(Stance::Sitting));
    let rock = world.spawn(Rock { place: Place { x: f32::INFINITY, y: f32::NAN } });
    let dead = world.spawn(Rock::default());
    let oddments = Oddments {
        big: u128::MAX,
        low: i64::MIN,
        tiny: f64::MIN_POSITIVE,
        sign: 'é',
        maybe: Some(None),
        pair: (-1, [2, 3]),
        who: Some(dead.into()),
    };
    world
        .despawn(dead)
        .and(world.insert(sitting, Title("Sir \"Sit\"".into())))
        .and(world.insert(sitting, oddments))
        .unwrap();
    world.link(sitting, Likes(1), rock).and(world.link(standing, Likes(2), rock)).unwrap();
    world.link(standing, Likes(3), sitting).unwrap();
    world
}

fn saves() -> [Vec<u8>; 2] {
    ["version_1.save", "version_1.json"].map(|name| std::fs::read(crate::fixture(name)).unwrap())
}

#[test]
fn the_version_1_saves_still_open() {
    for save in saves() {
        let mut world = first::World::default();
        world.load(&save).unwrap();
        assert_eq!(world.checksums(), first_world().checksums());
    }
}

#[test]
fn order_and_layout_change_neither_saves_nor_checksums() {
    for save in saves() {
        let mut world = shuffled::World::default();
        assert_eq!(world.load(&save).unwrap().to_string(), "defaulted nothing; dropped nothing");
        assert_eq!(world.get::<shuffled::Hp>(handles()[0]).as_deref().copied(), Some(shuffled::Hp { now: 7, max: 9 }));
        assert_eq!(world.checksum(), first_world().checksum());
    }
}

#[test]
fn a_save_opens_after_its_relation_becomes_grouped_and_after_it_stops() {
    use ecsgen_runtime::Blueprint;

    let mut before = listed::World::default();
    let pens = before.spawn_batch([listed::Pen::default(); 2]);
    let sheep = |n| listed::Sheep { number: listed::Number(n) }.linked(listed::LivesIn, pens[n % 2]);
    before.spawn_batch((0..6).map(sheep)).unwrap();

    let mut world = grouped::World::default();
    world.load(&before.save().unwrap()).unwrap();
    let [group] = &Vec::from_iter(world.groups::<grouped::LivesIn>(pens[1]))[..] else { panic!("not one group") };
    let mut numbers = Vec::from_iter(group.values::<grouped::Number>().map(|number| number.0));
    numbers.sort_unstable();
    assert_eq!(numbers, [1, 3, 5]);

    let mut after = listed::World::default();
    after.load(&world.save().unwrap()).unwrap();
    assert!(after.sources::<listed::LivesIn>(pens[1]).eq(before.sources::<listed::LivesIn>(pens[1])));
}

#[test]
fn additions_renames_and_wider_types_need_no_help() {
    use grown::*;

    let [standing, sitting, rock] = handles();
    for save in saves() {
        let mut world = World::default();
        let report = world.load(&save).unwrap();
        assert_eq!(
            report.defaulted,
            ["Arms.Blade.rust", "Bag.cursed", "Knight.Luck", "Mana", "Place.z", "Title", "Weather"]
        );
        assert_eq!(world.get::<Health>(standing).as_deref().copied(), Some(Health { current: 7, max: 9.0 }));
        assert_eq!(world.get::<Place>(standing).as_deref().copied(), Some(Place { x: 0.1, y: -2.0, z: 1.5 }));
        assert_eq!(
            world.get::<Arms>(standing).as_deref().copied(),
            Some(Arms(Some(Weapon::Blade { edge: 200, rust: 2 })))
        );
        assert_eq!(world.get::<Arms>(sitting).as_deref().copied(), Some(Arms(Some(Weapon::Club))));
        assert_eq!(world.get::<Bag>(standing).unwrap().0, [Item { name: "rope".into(), weight: 1.5, cursed: false }]);
        assert_eq!([standing, sitting].map(|it| world.get::<Title>(it).unwrap().as_str()), ["nobody", "Sir \"Sit\""]);
        assert_eq!(world.get::<Mana>(sitting).as_deref().copied(), Some(Mana(8)));
        let oddments = world.get::<Oddments>(sitting).unwrap();
        assert_eq!((oddments.big, oddments.low, oddments.maybe), (u128::MAX, i64::MIN.into(), Some(None)));
        assert_eq!((&*oddments.sign, &oddments.pair), ("é", &(-1, vec![2, 3])));
        assert_eq!([standing, sitting].map(|it| world.state::<Pose>(it)), [Some(Pose::Standing), Some(Pose::Seated)]);
        assert_eq!(Vec::from_iter(world.sources::<Admires>(rock)), [sitting, standing]);
        assert_eq!(Vec::from_iter(world.targets::<Admires>(standing)), [rock, sitting]);
        assert_eq!(world.resources, Resources { purse: Purse(300), weather: Weather(3) });
    }
}

#[test]
fn what_cannot_be_migrated_is_named_until_the_game_deals_with_it() {
    use cut::*;

    let ([standing, sitting, rock], [save, _]) = (handles(), saves());
    let options = |helps: usize| {
        let all: [fn(LoadOptions) -> LoadOptions; 4] = [
            |options| {
                options.convert("Arms", |arms| {
                    if arms.as_str() == Some("Club") {
                        *arms = "Fist".into();
                    }
                    Ok(())
                })
            },
            |options| options.supply("Master", handles()[0]),
            |options| {
                options.convert("Gold", |gold| {
                    *gold = SavedValue::from(gold.as_f64().ok_or("not a number")? / 100.0);
                    Ok(())
                })
            },
            |options| options.allow_dropping(),
        ];
        all[..helps].iter().fold(LoadOptions::new(), |options, help| help(options))
    };
    let mut world = World::default();
    let messages = [0, 1, 2].map(|helps| world.load_with(&save, options(helps)).unwrap_err().to_string());
    let expected = [
        "cannot load `Arms`: there is no variant `Club`; expected `Fist`, `Sword`",
        "cannot load `Master`: the save lacks it, and it has no default",
        "cannot load `Gold`: expected a number that fits `u8`, found 300",
    ];
    assert_eq!(messages, expected);
    let dropped = ["Bag", "Hp.max", "Likes", "Oddments", "Rock", "Stance.Sitting", "Title"];
    assert!(matches!(world.load_with(&save, options(3)), Err(LoadError::WouldDrop(items)) if items == dropped));
    let refusal = world.load_with(&save, options(4).convert("Hp", |_| Err("too weak".into()))).unwrap_err();
    assert_eq!(refusal.to_string(), "cannot load `Hp`: too weak");
    let typo = world.load_with(&save, options(4).supply("Glod", 1)).unwrap_err();
    assert!(typo.to_string().ends_with("did you mean `Gold`?"), "{typo}");
    assert_eq!(world.checksum(), World::default().checksum());

    let options = options(4).convert("Place", |_| Err("the type is unchanged".into()));
    assert_eq!(world.load_with(&save, options).unwrap().dropped, dropped);
    assert_eq!(
        (world.get::<Arms>(sitting).as_deref().copied(), world.resources.gold),
        (Some(Arms(Weapon::Fist)), Gold(3))
    );
    assert_eq!(Vec::from_iter(world.pairs::<Likes>()), [(standing, sitting, &Likes(3))]);
    let reused = world.clone_entity(sitting).unwrap();
    assert_eq!((reused.index(), world.contains(rock)), (rock.index(), false));
}
