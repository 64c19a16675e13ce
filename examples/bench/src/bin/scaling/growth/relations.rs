//! Relations, and what a crowd leaves behind.

use std::hint::black_box;

use super::{Outcome, kilobytes, micros};
use crate::memory;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("growth_relations");
}

type Nodes = (World, Vec<Id<Node>>);

fn nodes(n: usize) -> Nodes {
    let mut world = World::default();
    let ids = world.spawn_batch((0..n).map(|_| Node::default()));
    (world, ids)
}

/// Unlinks the first source of one target until it has none.
pub fn serve_queue(n: usize) -> Outcome {
    let queue = || {
        let (mut world, mut ids) = nodes(n + 1);
        let counter = ids.pop().unwrap();
        world.link_batch(ids, At, counter).unwrap();
        (world, counter)
    };
    Ok(micros(queue, |(world, counter)| {
        for _ in 0..n {
            let first = world.sources::<At>(*counter).next().unwrap();
            world.unlink::<At>(first, *counter).unwrap();
        }
    }))
}

/// Hangs each segment from the last. Each has a child already, so no link is that of a leaf.
pub fn chain(n: usize) -> Outcome {
    let segments = || {
        let (mut world, mut ids) = nodes(2 * n);
        for (child, &segment) in ids.split_off(n).into_iter().zip(&ids) {
            world.link(child, ChildOf, segment).unwrap();
        }
        (world, ids)
    };
    Ok(micros(segments, |(world, ids)| ids.windows(2).for_each(|pair| world.link(pair[1], ChildOf, pair[0]).unwrap())))
}

/// Each node needs the three before it.
fn link_dag((world, ids): &mut Nodes) {
    for window in ids.windows(4) {
        window[..3].iter().rev().for_each(|&earlier| world.link(window[3], Needs(0), earlier).unwrap());
    }
}

pub fn dag(n: usize) -> Outcome {
    Ok(micros(|| nodes(n), link_dag))
}

/// Every pair exists already, so only payloads change.
pub fn dag_again(n: usize) -> Outcome {
    let linked = || {
        let mut dag = nodes(n);
        link_dag(&mut dag);
        dag
    };
    Ok(micros(linked, link_dag))
}

/// The memory of the pairs, once a herd has passed through `visited` of 200 stops that each keep four residents.
pub fn retargeted(visited: usize) -> Outcome {
    const HERD: usize = 20_000;
    let (mut world, ids) = nodes(HERD + 200 * 5);
    let (herd, stops) = (&ids[..HERD], ids[HERD..].chunks(5));
    let before = memory::allocated();
    for stop in stops.clone() {
        world.link_batch(stop[1..].iter().copied(), At, stop[0])?;
    }
    for stop in stops.take(visited) {
        world.link_batch(herd.iter().copied(), At, stop[0])?;
    }
    Ok(kilobytes(memory::allocated() - before))
}

/// Timed calls. One more comes first, and may pay for the despawns.
const CALLS: u32 = 4;

fn ten_left_of(peak: usize) -> World {
    let (mut world, ids) = nodes(peak);
    ids[10..].iter().for_each(|&id| world.despawn(id).unwrap());
    world
}

pub fn checksum_after_peak(peak: usize) -> Outcome {
    let checksum = |world: &World| _ = black_box(black_box(world).checksum());
    let setup = || {
        let world = ten_left_of(peak);
        checksum(&world);
        world
    };
    Ok(micros(setup, |world| (0..CALLS).for_each(|_| checksum(world))) / f64::from(CALLS))
}

pub fn record_after_peak(peak: usize) -> Outcome {
    let setup = || {
        let mut world = ten_left_of(peak);
        world.start_recording().unwrap();
        world.tick();
        world
    };
    Ok(micros(setup, |world| (0..CALLS).for_each(|_| world.tick())) / f64::from(CALLS))
}
