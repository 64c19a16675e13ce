//! A program written against commit 392911d that touches its whole public surface. Nothing in this folder is ever
//! edited: a change that breaks it breaks released games.
//!
//! Each test prints what it observes and compares a hash of that. To find a difference, run the test with
//! `--nocapture` here and at the commit that added it.
#![cfg_attr(any(), rustfmt::skip)]
#![allow(warnings, clippy::all, clippy::pedantic, clippy::restriction)]

/// Adds the `Debug` form of each value to a list of lines.
macro_rules! see {
    ($lines:expr; $($value:expr),+ $(,)?) => {{
        let line = [$(format!("{:?}", $value)),+].join(" | ");
        $lines.push(line);
    }};
}

mod ecs { ecsgen_runtime::include_schema!("arena"); }
mod plain { ecsgen_runtime::include_schema!("plain"); }
mod cli;
mod logic;
mod world;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point { pub x: f32, pub y: f32 }

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Motto { pub words: String, pub of: Option<ecs::Entity> }

impl ecsgen_runtime::MapHandles for Motto {
    fn map_handles(&mut self, map: &mut ecsgen_runtime::HandleMap<'_>) { self.of.map_handles(map) }
}

impl Motto {
    pub fn brave() -> Self { Self { words: "onward".into(), of: None } }
}

/// It has neither `Clone` nor `Default`.
#[derive(Hash)]
pub struct Badge(pub u32);

#[track_caller]
fn pin(lines: Vec<String>, expected: u64) {
    let text = lines.join("\n");
    println!("{text}");
    let hash = text.bytes().fold(0xcbf29ce484222325, |hash, byte| (hash ^ byte as u64).wrapping_mul(0x100000001b3));
    assert!(hash == expected, "the release gave {expected:#018x}, and this is {hash:#018x}");
}

mod plain_logic {
    use crate::plain::*;

    pub fn first(cx: &mut first::Context) {
        for n in 0..3 { cx.commands.spawn(System { value: Value(n), holder: crate::Badge(n * 7) }); }
    }
    #[inline(always)]
    pub fn early(e: early::Row, cx: &mut early::Context) { e.value.0 += cx.rng.below(9) as u32; }
    #[inline(always)]
    pub fn last(e: last::Row, cx: &mut last::Context) { cx.stage.0 += e.value.0; }
    pub fn paint(cx: &mut paint::Context) { cx.resources.0 += 1; }

    #[test]
    fn defaults_and_taken_names() {
        let mut out = Vec::new();
        let mut world: World = World::new(schema::Resources { stage: Stage(1), resources: Resources(0) });
        see!(out; schema::Stage::ALL, schema::System::ALL, Component::ALL, Archetype::ALL, Relation::ALL, Partition::ALL);
        see!(out; world.update(std::time::Duration::from_millis(60)), world.resources.stage, world.resources.resources);
        let first: Entity = world.entities().next().unwrap();
        let badge: &Holder = world.get::<Holder>(first).unwrap();
        see!(out; badge.0, world.checksum(), world.time().delta);
        assert!(matches!(world.clone_entity(first), Err(ecsgen_runtime::Error::NotClone { component: "Holder", .. })));
        let holder: schema::Holder = world.take(first).unwrap();
        see!(out; holder.values().iter().map(|value| match value {
            schema::Value::Value(value) => value.0,
            schema::Value::Holder(badge) => badge.0,
        }).collect::<Vec<u32>>());
        crate::pin(out, 0x36122f1c4fc63ac6);
    }
}
