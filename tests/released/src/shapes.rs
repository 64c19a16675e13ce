//! A world with every shape of value.

use std::collections::{BTreeMap, BTreeSet};

use glam::*;
use serde::{Deserialize, Serialize};

pub mod ecs {
    ecsgen_runtime::include_schema!("shapes");
}
use ecs::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub y: f32,
    pub x: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Blank,
    About(Entity),
    Score(i64, f32),
    Letter { to: Option<Id<Bare>>, text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nothing;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metres(pub f64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diary {
    pub notes: Vec<Note>,
    pub by_name: BTreeMap<String, Option<u8>>,
    pub by_entity: BTreeMap<Entity, bool>,
    pub by_pair: BTreeMap<(i8, char), Metres>,
    pub set: BTreeSet<u16>,
    pub options: [Option<Option<bool>>; 3],
    pub large: (u64, i64, i128, u128),
    pub units: ((), Nothing),
}

pub fn cast(mut e: cast::Row, cx: &mut cast::Context) {
    e.spells.push(cx.request.spell);
    e.diary.notes.extend(cx.request.note.clone());
    e.unsigned.c = cx.rng.u32();
    cx.tally.0 += u64::from(e.unsigned.c);
}

/// A value that differs in most fields for each `n`.
pub fn sample(n: u8, living: Id<Bare>, dead: Entity) -> Sample {
    let (f, i) = (f32::from(n), n as i8);
    let run: [f32; 16] = std::array::from_fn(|at| f + at as f32 * 0.1);
    Sample {
        words: Words { text: format!("\"naïve\"\n\\ \0 {n}"), letter: '🦀', flag: n == 1 },
        unsigned: Unsigned { a: 255 - n, b: 65_000, c: u32::MAX, d: u64::MAX - 1, e: u128::MAX - 2, size: 70_000 },
        signed: Signed { a: i8::MIN + i, b: -300, c: i32::MIN, d: i64::MIN + 1, e: i128::MIN + 2, size: -70_000 },
        floats: Floats { wide: 0.1 + f64::from(n), narrow: 0.1, odd: [f32::INFINITY, f32::NEG_INFINITY, -0.0, 1e-45] },
        nested: Nested {
            options: [None, Some(None), Some(Some(n))],
            tuple: (-i, String::new(), (true,)),
            grid: vec![vec![], vec![3, 1, 2], (0..130).collect()],
            span: Span { to: 9, from: -4 },
            queue: [living, living].into(),
        },
        geometry: Geometry {
            v2: Vec2::from_slice(&run),
            v3: Vec3::from_slice(&run[1..]),
            v3a: Vec3A::from_slice(&run[2..]),
            v4: Vec4::from_slice(&run[3..]),
            quat: Quat::from_slice(&run[4..]),
            m2: Mat2::from_cols_slice(&run[5..]),
            m3: Mat3::from_cols_slice(&run[6..]),
            m3a: Mat3A::from_cols_slice(&run[7..]),
            m4: Mat4::from_cols_slice(&run),
            a2: Affine2::from_cols_slice(&run[8..]),
            a3: Affine3A::from_cols_slice(&run[1..]),
            d3: DVec3::new(0.1, -0.2, 1e300),
            dquat: DQuat::from_xyzw(0.1, 0.2, 0.3, 0.4),
            i2: IVec2::new(-1, 2),
            u3: UVec3::new(3, 4, 5),
            bytes: U8Vec4::new(n, 7, 8, 9),
            long: I64Vec2::new(i64::MIN, i64::MAX),
        },
        spot: Point { y: f, x: -2.5 },
        handles: Handles { any: living.entity(), typed: living, dead: (n != 1).then_some(dead) },
        spells: Spells(vec![Spell::Blink, Spell::Bolt { power: n, at: Some(dead) }, Spell::Fizzle]),
        diary: Diary {
            notes: notes(living),
            by_name: [("z".into(), None), ("a".into(), Some(n))].into(),
            by_entity: [(living.entity(), true), (dead, false)].into(),
            by_pair: [((-1, 'é'), Metres(0.3)), ((i, 'b'), Metres(f64::INFINITY))].into(),
            set: [300, 2].into(),
            options: [None, Some(None), Some(Some(false))],
            large: (u64::MAX, i64::MIN, i128::MIN, 1 << 100),
            units: ((), Nothing),
        },
    }
}

pub fn notes(about: Id<Bare>) -> Vec<Note> {
    let letter = |to| Note::Letter { to, text: "3v1".into() };
    vec![Note::Score(-5, 0.1), Note::Blank, letter(Some(about)), Note::About(about.entity()), letter(None)]
}

/// The world that was saved.
pub fn build() -> World {
    let mut world = World::default();
    world.set_seed(u64::MAX - 7);
    let bare = [10, 11, 12].map(|n| world.spawn(Bare { counter: Counter(n) }));
    world.despawn(bare[0]).unwrap();
    for n in [2, 0, 1] {
        world.spawn(sample(n, bare[1], bare[0].entity()));
    }
    let last = world.spawn(sample(3, bare[1], bare[0].entity()));
    world.modify(last, |floats: &mut Floats| (floats.wide, floats.narrow) = (f64::NAN, f32::NAN)).unwrap();
    world.resources.tally.0 = 1 << 60;
    world.resources.archive.0 = notes(bare[2]);
    world.resources.request = Request { spell: Spell::Blink, note: Some(Note::Blank) };
    world
}

/// What was recorded.
pub fn play(world: &mut World) {
    let about = world.ids::<Bare>().next().unwrap();
    for (power, note) in (0..).zip(notes(about)) {
        world.resources.request = Request { spell: Spell::Bolt { power, at: None }, note: Some(note) };
        world.tick();
    }
    world.tick();
}
