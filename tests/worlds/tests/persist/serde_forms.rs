//! Whatever form serde gives a type, it loads as it was saved, or saving fails.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

mod ecs {
    ecsgen_runtime::include_schema!("serde_forms");
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Thing {
    Purse(Purse),
    Variant { gold: u32 },
    Tagged(Tagged),
    Untagged(Untagged),
    Flat(Flat),
    Set(HashSet<u32>),
    Json(serde_json::Value),
    Nest(BTreeMap<u8, Thing>),
    Clamped { level: Clamped },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Purse {
    #[serde(alias = "coins")]
    gold: u32,
    #[serde(skip_deserializing)]
    cache: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Tagged {
    Buy { gold: u32 },
    Sell { gold: Option<u32> },
    Range { reach: f32 },
    Slots { slots: BTreeMap<u8, u8> },
    Maybe { it: Option<Option<u8>> },
    Huge { it: i128 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged {
    Small(u8),
    Large(u32),
    Float(f32),
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flat {
    reach: f64,
    #[serde(flatten)]
    purse: Purse,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "u8")]
pub struct Clamped(u8);

impl From<u8> for Clamped {
    fn from(level: u8) -> Self {
        Self(level.min(9))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Order {
    Walk { speed: u32, far: bool },
    Idle,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loot(BTreeMap<String, u32>);

impl Default for Loot {
    fn default() -> Self {
        Self([("coin".into(), 1)].into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    #[serde(alias = "hp")]
    health: u32,
    order: Order,
    deal: Tagged,
    loot: Loot,
    flat: Flat,
}

impl Default for Kit {
    fn default() -> Self {
        let (order, deal) = (Order::Walk { speed: 1, far: true }, Tagged::Buy { gold: 3 });
        Self { health: 9, order, deal, loot: Loot::default(), flat: Flat { reach: 2.0, ..Flat::default() } }
    }
}

fn holding(thing: &Thing) -> ecs::World {
    let mut world = ecs::World::default();
    let unit = world.spawn(ecs::Unit::default());
    world.insert(unit, thing.clone()).unwrap();
    world
}

fn loaded(save: &[u8]) -> Result<Thing, String> {
    let mut world = ecs::World::default();
    world.load(save).map_err(|error| error.to_string())?;
    Ok(world.get::<Thing>(world.ids::<ecs::Unit>().next().unwrap()).unwrap().clone())
}

fn purse(cache: u32) -> Purse {
    Purse { gold: 77, cache, keys: Vec::new() }
}

#[test]
fn each_form_loads_equal_from_both_formats() {
    let things = [
        Thing::Purse(purse(0)),
        Thing::Tagged(Tagged::Range { reach: f32::INFINITY }),
        Thing::Tagged(Tagged::Slots { slots: [(1, 2)].into() }),
        Thing::Tagged(Tagged::Maybe { it: Some(None) }),
        Thing::Untagged(Untagged::Float(f32::NEG_INFINITY)),
        Thing::Untagged(Untagged::Text("inf".into())),
        Thing::Untagged(Untagged::Large(300)),
        Thing::Flat(Flat { reach: f64::INFINITY, purse: purse(0) }),
        Thing::Set((0..50).collect()),
        Thing::Json(serde_json::json!([{ "(float)": "inf" }, { "(map)": [] }, { "(some)": 1 }, 0.1, -3])),
    ];
    for thing in things {
        let world = holding(&thing);
        assert_eq!(loaded(&world.save().unwrap()).as_ref(), Ok(&thing));
        assert_eq!(loaded(world.save_json().unwrap().as_bytes()), Ok(thing));
    }
    assert_eq!(loaded(&holding(&Thing::Purse(purse(5))).save().unwrap()), Ok(Thing::Purse(purse(0))));
}

#[test]
fn json_has_version_2_only_if_it_needs_a_mark() {
    let json = |reach| holding(&Thing::Tagged(Tagged::Range { reach })).save_json().unwrap();
    let (plain, marked) = (json(1.5), json(f32::INFINITY));
    assert!(plain.contains(r#""version": 1"#) && plain.contains(r#""reach":1.5"#), "{plain}");
    assert!(marked.contains(r#""version": 2"#) && marked.contains(r#""reach":{"(float)":"inf"}"#), "{marked}");
}

#[test]
fn what_would_not_load_as_it_is_is_not_saved() {
    let cases = [
        (Thing::Tagged(Tagged::Huge { it: 1 }), "it would not load: in `Tagged`: i128 is not supported"),
        (Thing::Clamped { level: Clamped(12) }, "in `Clamped.level`: 12 would load as 9"),
        (Thing::Untagged(Untagged::Large(3)), "it would load as another variant of an untagged enum"),
    ];
    for (thing, cause) in cases {
        for error in [holding(&thing).save().unwrap_err(), holding(&thing).save_json().unwrap_err()] {
            assert!(error.to_string().starts_with(&format!("cannot save `Thing`: {cause}")), "{error}");
        }
    }
    let deep = (0..40).fold(Thing::Variant { gold: 1 }, |inner, _| Thing::Nest([(0, inner)].into()));
    assert_eq!(loaded(&holding(&deep).save().unwrap()).as_ref(), Ok(&deep));
    let error = holding(&deep).save_json().unwrap_err();
    assert_eq!(error.to_string(), "cannot save `Thing`: it is nested too deeply for JSON");
}

#[test]
fn a_saved_field_that_the_type_lacks_is_an_error_in_every_form() {
    let flat = Thing::Flat(Flat { reach: 1.0, purse: purse(0) });
    for thing in [Thing::Purse(purse(0)), Thing::Variant { gold: 77 }, Thing::Tagged(Tagged::Buy { gold: 77 }), flat] {
        let older = holding(&thing).save_json().unwrap().replace(r#""gold":77"#, r#""gold":77,"gems":5"#);
        let error = loaded(older.as_bytes()).unwrap_err();
        assert!(error.starts_with("cannot load `Thing`: in `") && error.contains("no field `gems`"), "{error}");
    }
    // The type reads these two, though it does not write them.
    let older = holding(&Thing::Purse(purse(0))).save_json().unwrap().replace(r#""gold""#, r#""keys":[],"coins""#);
    assert_eq!(loaded(older.as_bytes()), Ok(Thing::Purse(purse(0))));
}

#[test]
fn a_prefab_fills_in_fields_but_neither_maps_nor_other_variants() {
    let (kit, gems) = (Kit::default, || Loot([("gem".into(), 2), ("key".into(), 1)].into()));
    let cases = [
        ("Kit = {}", kit()),
        ("Kit.hp = 5", Kit { health: 5, ..kit() }),
        ("Kit.order.t = 'Idle'", Kit { order: Order::Idle, ..kit() }),
        ("Kit.order.c.speed = 4", Kit { order: Order::Walk { speed: 4, far: true }, ..kit() }),
        ("Kit.deal.kind = 'Sell'", Kit { deal: Tagged::Sell { gold: None }, ..kit() }),
        ("Kit.deal.gold = 8", Kit { deal: Tagged::Buy { gold: 8 }, ..kit() }),
        ("Kit.loot = { gem = 2, key = 1 }", Kit { loot: gems(), ..kit() }),
        ("Kit.flat.gold = 77", Kit { flat: Flat { reach: 2.0, purse: purse(0) }, ..kit() }),
    ];
    for (text, expected) in cases {
        assert_eq!(ecs::Holder::parse("a.toml", text).unwrap().get::<Kit>(), Some(&expected), "{text}");
    }
    let loot = |text| ecs::Holder::parse("a.toml", text).unwrap().remove::<Loot>().unwrap();
    assert_eq!((loot("Loot = { gem = 2, key = 1 }"), loot("Loot = {}")), (gems(), Loot::default()));
    let error = ecs::Holder::parse("a.toml", "Kit.deal.glod = 1").unwrap_err();
    assert_eq!(error.to_string(), "a.toml:1: `Kit`: in `deal`: there is no field `glod`; did you mean `gold`?");
}

#[test]
fn a_number_may_come_as_serde_json_gives_it_with_arbitrary_precision() {
    let text = r#"{"Kit": {"flat": {"reach": {"$serde_json::private::Number": "1.5"}}}}"#;
    assert_eq!(ecs::Holder::parse("a.json", text).unwrap().get::<Kit>().unwrap().flat.reach, 1.5);
}

#[test]
fn a_map_of_declared_types_is_a_table_or_a_list_of_pairs() {
    for text in ["Worn = { Head = 1, Hand = 2 }", "Worn = [['Hand', 2], ['Head', 1]]"] {
        let worn = ecs::Holder::parse("a.toml", text).unwrap().remove::<ecs::Worn>().unwrap();
        assert_eq!(worn.0, [(ecs::Slot::Head, 1), (ecs::Slot::Hand, 2)].into(), "{text}");
    }
}
