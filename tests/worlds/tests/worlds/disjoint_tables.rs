//! Systems that write one component in different tables run side by side.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::*;
use ecsgen_runtime::Threading;

mod ecs {
    ecsgen_runtime::include_schema!("disjoint_tables");
}

pub fn grow(mut e: grow::Row, _: &mut grow::Context) {
    e.height.0 += 1;
    e.name.push('+');
}

#[inline(always)]
pub fn wither(e: wither::Row, _: &mut wither::Context) {
    e.height.0 = e.height.0.checked_sub(1).unwrap_or_else(|| std::panic::resume_unwind(Box::new(())));
}

pub fn survey(e: survey::Row, cx: &mut survey::Context) {
    cx.rocks.0 += e.height.0 + e.name.len() as u32;
}

pub fn watch(e: watch::Row, cx: &mut watch::Context) {
    cx.seen.push(format!("{} {}", e.name.0, e.height.0));
}

fn wood(threading: Threading) -> (World, Id<Tree>) {
    let mut world = World::default();
    world.set_threading(threading);
    world.spawn(Tree { height: Height(1), name: Name("ash".into()) });
    world.spawn(Rock { height: Height(5), name: Name("tor".into()) });
    let oak = world.spawn(Tree { height: Height(2), name: Name("oak".into()) }.in_state(Age::Old));
    (world, oak)
}

#[test]
fn they_share_a_wave_and_their_writes_are_seen() {
    let schedule = include_str!(concat!(env!("OUT_DIR"), "/ecsgen/disjoint_tables/schedule.rs"));
    assert!(schedule.contains("[grow, wither, survey]"), "{schedule}");
    for threading in [Threading::Never, Threading::Always] {
        let mut world = wood(threading).0;
        world.tick();
        world.tick();
        assert_eq!(world.resources.seen.0, ["tor 5", "ash+ 2", "oak 1", "ash++ 3", "oak 0"]);
        assert_eq!(world.resources.rocks.0, 16);
    }
}

#[test]
fn a_panic_in_one_gives_every_column_back() {
    let (mut world, oak) = wood(Threading::Always);
    world.set(oak, Height(0)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| world.tick())).is_err());
    assert_eq!(Vec::from_iter(world.each::<Height>().map(|(_, height)| height.0)), [5, 2, 0]);
}
