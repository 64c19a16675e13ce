//! Each kind of loop gives the result of the plain one.

use std::time::Duration;

use ecs::*;
use ecsgen_runtime::simd::{self, Level};

mod ecs {
    ecsgen_runtime::include_schema!("loops");
}

#[inline(always)]
fn fly_by_hand(position: &mut Position, velocity: &mut Velocity) -> bool {
    let speed = (velocity.x * velocity.x + velocity.y * velocity.y).sqrt();
    position.x += velocity.x / speed;
    position.y += velocity.y / speed;
    let bounces = position.x > 3.0;
    if bounces {
        velocity.x = -velocity.x;
    }
    bounces
}

#[inline(always)]
pub fn fly(mut e: fly::Row, cx: &mut fly::Context) {
    cx.tally.bounces += u32::from(fly_by_hand(e.position, e.velocity));
    if e.position.y > 1000.0 {
        e.despawn();
    }
}

pub fn warm(e: warm::Row, _: &mut warm::Context) {
    if e.heat.inner > 0.0 {
        e.heat.outer += e.heat.inner;
    }
}

pub fn count_heated(_: count_heated::Row, cx: &mut count_heated::Context) {
    cx.tally.heated += 1;
}

pub fn call_out(mut e: call_out::Row, cx: &mut call_out::Context) {
    cx.tally.named += 1;
    cx.tally.named_wild += u32::from(e.state() == Some(Mood::Wild));
    e.name.push('!');
    for mut post in &mut cx.posts {
        post.name.push('?');
    }
}

pub fn push_posts(e: push_posts::Chunk, cx: &mut push_posts::Context) {
    for position in e.position {
        cx.posts.iter_mut().for_each(|mut post| post.position.x += position.x);
        position.x = 0.0;
    }
}

fn ball(i: u16) -> Ball {
    let (position, velocity) = (Position { x: 0.0, y: f32::from(i % 7) }, Velocity { x: f32::from(i) * 0.37, y: 1.5 });
    Ball { position, velocity, heat: Heat { inner: f32::from(i % 2), outer: 0.0 } }
}

#[test]
fn every_vector_level_gives_the_plain_loops_bits() {
    for level in [Level::Baseline, Level::Avx2, Level::Avx512] {
        simd::cap(level);
        let mut world = World::default();
        let mood = |i: u16| if i.is_multiple_of(3) { Mood::Calm } else { Mood::Wild };
        let ids = world.spawn_batch((0..5000).map(|i| ball(i).in_state(mood(i))));
        (0..8).for_each(|_| world.tick());

        let mut bounces = 0;
        for (i, id) in (0..).zip(ids) {
            let Ball { mut position, mut velocity, .. } = ball(i);
            for _ in 0..if mood(i) == Mood::Wild { 8 } else { 0 } {
                bounces += u32::from(fly_by_hand(&mut position, &mut velocity));
            }
            assert_eq!(
                (world.get::<Position>(id).as_deref().copied(), world.get::<Velocity>(id).as_deref().copied()),
                (Some(position), Some(velocity))
            );
        }
        assert_eq!(world.resources.tally.bounces, bounces);
    }
}

#[test]
fn a_vector_loop_despawns_the_rows_that_ask() {
    let mut world = World::default();
    let far = |i: u16| Ball { position: Position { x: 0.0, y: if i % 97 == 5 { 2000.0 } else { 0.0 } }, ..ball(i) };
    let ids = world.spawn_batch((0..9000).map(|i| far(i).in_state(Mood::Wild)));
    world.tick();
    world.tick();
    assert!((0..).zip(ids).all(|(i, id)| world.contains(id) == (i % 97 != 5)));
}

#[test]
fn a_staged_loop_writes_back_and_marks_what_changed() {
    let mut world = World::default();
    let ids = world.spawn_batch((0..201).map(ball));
    world.tick();
    world.resources.tally.heated = 0;
    world.tick();
    assert_eq!(world.resources.tally.heated, 100);
    assert!((0..).zip(ids).all(|(i, id)| world.get::<Heat>(id).unwrap().outer == f32::from(i % 2 * 2_u16)));
}

#[test]
fn a_row_and_a_query_write_one_component() {
    let mut world = World::default();
    let post = |name: &str| Post { name: Name(name.into()), ..Post::default() };
    let (a, b) = (world.spawn(post("a")), world.spawn(post("b")));
    let named = world.spawn(ball(0).in_state(Mood::Wild).with(Name("ball".into())));
    world.spawn(ball(1));
    world.tick();
    let names = [a.entity(), b.entity(), named.entity()].map(|entity| world.get::<Name>(entity).unwrap().as_str());
    assert_eq!(names, ["a?!?", "b??!", "ball!"]);
    assert_eq!((world.resources.tally.named, world.resources.tally.named_wild), (3, 1));
    let balls = world.query::<Balls>();
    assert_eq!((balls.state(named), balls.state::<Mood>(a)), (Some(Mood::Wild), None));
}

#[test]
fn a_chunk_and_a_query_write_one_component_in_different_tables() {
    let mut world = World::default();
    let post = world.spawn(Post::default());
    let balls = world.spawn_batch([2.0, 3.0].map(|x| Ball { position: Position { x, y: 0.0 }, ..ball(0) }));
    world.frame(Duration::ZERO);
    assert_eq!(world.get::<Position>(post).unwrap().x, 5.0);
    assert_eq!(world.get::<Position>(balls[1]).unwrap().x, 0.0);
}

#[test]
fn a_batch_whose_iterator_panics_keeps_the_entities_that_it_had_made() {
    let mut world = World::default();
    let first = world.spawn(Post::default());
    world.despawn(first).unwrap();
    let post = |i: u8| {
        assert!(i < 3, "the iterator gives up");
        Post { name: Name(i.to_string()), ..Post::default() }
    };
    let batch = std::panic::AssertUnwindSafe(|| world.spawn_batch((0..5).map(post)));
    assert!(std::panic::catch_unwind(batch).is_err());
    let later = world.spawn_batch([post(0)]);
    let names: Vec<_> = world.ids::<Post>().map(|id| world.get::<Name>(id).unwrap().as_str()).collect();
    assert_eq!((names, later[0].index()), (vec!["0", "1", "2", "0"], 3));
}
