//! How much memory a world holds. This is a program of its own, because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System as SystemAllocator};
use std::cell::Cell;
use std::time::Duration;

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("memory");
}

thread_local! {
    static HELD_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATED_BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD_BYTES.set(HELD_BYTES.get() + layout.size() as isize);
        ALLOCATED_BYTES.set(ALLOCATED_BYTES.get() + layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { SystemAllocator.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD_BYTES.set(HELD_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { SystemAllocator.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn churn(e: churn::Row, cx: &mut churn::Context) {
    e.count.0 += 1;
    cx.ping.send(Ping(cx.time.step));
    cx.commands.insert(e.entity(), Shield(1));
    cx.commands.remove::<Shield>(e.entity());
}

pub fn listen(cx: &mut listen::Context) {
    cx.heard.count += cx.ping.len() + cx.removed.shield.len();
}

pub fn doze(_: doze::Row, _: &mut doze::Context) {}

pub fn draw(_: &mut draw::Context) {}

pub fn idle(_: &mut idle::Context) {}

fn bytes_per_couple(couples: isize, link: fn(&mut World, Id<Node>, Id<Node>)) -> isize {
    let (before, mut world) = (HELD_BYTES.get(), World::default());
    for _ in 0..couples {
        let (parent, child) = (world.spawn(Node::default()), world.spawn(Node::default()));
        link(&mut world, child, parent);
    }
    assert_eq!(world.tables().count(), 1);
    (HELD_BYTES.get() - before) / couples
}

#[test]
fn parents_of_one_child_each_add_no_table_and_take_linear_memory() {
    for couples in [10_000, 100_000] {
        let to_one = bytes_per_couple(couples, |world, child, parent| world.link(child, ChildOf, parent).unwrap());
        let to_many = bytes_per_couple(couples, |world, child, parent| world.link(child, Likes(0), parent).unwrap());
        assert!(to_one < 256 && to_many < 256, "{to_one} and {to_many} bytes for each of {couples}");
    }
}

#[test]
fn links_that_come_and_go_take_no_more_memory() {
    let mut world = World::default();
    let [hub, a, b] = [(); 3].map(|()| world.spawn(Node::default()));
    let mut held_after = |rounds| {
        for source in [a, b].into_iter().cycle().take(rounds) {
            world.unlink_all::<Likes>(source).unwrap();
            world.link(source, Likes(0), hub).unwrap();
        }
        HELD_BYTES.get()
    };
    assert_eq!(held_after(1000), held_after(100_000));
}

#[test]
fn logs_stay_bounded_over_a_million_ticks_while_some_readers_rest() {
    let mut world = World::default();
    world.spawn(Node::default());
    world.update(Duration::ZERO);
    let mut held_after = |ticks| {
        (0..ticks).for_each(|_| world.tick());
        HELD_BYTES.get()
    };
    assert_eq!(held_after(10_001), held_after(990_000));
    assert_eq!(world.resources.heard.count, 2 * 1_000_000 + 1);
}

#[test]
fn a_small_tree_is_cloned_and_transferred_in_space_that_does_not_grow_with_the_world() {
    let allocated_for = |trees| {
        let mut world = World::default();
        let mut other = World::default();
        let [mut root, child] = [(); 2].map(|()| world.spawn(Node::default()).entity());
        world.link(child, ChildOf, root).unwrap();
        world.link(root, Likes(1), child).unwrap();
        let before = ALLOCATED_BYTES.get();
        for _ in 0..trees {
            root = world.clone_tree::<ChildOf>(root).unwrap();
            let spare = world.clone_tree::<ChildOf>(root).unwrap();
            world.transfer_tree::<ChildOf>(spare, &mut other).unwrap();
        }
        assert_eq!(other.relation::<Likes>().len(), trees);
        ALLOCATED_BYTES.get() - before
    };
    let [few, many] = [100, 1000].map(allocated_for);
    assert!(many < 12 * few, "{few} and {many}");
}
