//! Holders and exchanges as commands, and `added` for a relation.

use ecs::*;
use ecsgen_runtime::Reason;

mod ecs {
    ecsgen_runtime::include_schema!("holder_commands");
}

pub fn obey(cx: &mut obey::Context) {
    if let Some(number) = cx.orders.add.take() {
        let lid = Holder::new().with(Heat(1));
        cx.seen.refused += u32::from(cx.commands.add(lid.try_clone().unwrap(), Reason::Loaded).is_err());
        cx.seen.added.push(cx.commands.add(lid.with(Number(number)), Reason::Custom(7)).unwrap());
    }
    cx.orders.cool.drain(..).for_each(|entity| cx.commands.exchange::<Heat>(entity, Cold(2)));
}

pub fn greet(e: greet::Row, cx: &mut greet::Context) {
    if e.reason() == Reason::Custom(7) {
        cx.seen.born.push(e.number.0);
    }
}

pub fn note_pair(e: note_pair::Pair, cx: &mut note_pair::Context) {
    cx.seen.pairs.push(e.payload.0);
}

#[test]
fn a_command_adds_a_holder_with_its_reason_but_only_as_an_archetype_that_was_granted() {
    let mut world = World::default();
    world.resources.orders.add = Some(5);
    world.tick();
    let pot = world.resources.seen.added[0];
    assert_eq!(
        (world.get::<Number>(pot).as_deref().copied(), world.get::<Heat>(pot).as_deref().copied()),
        (Some(Number(5)), Some(Heat(1)))
    );
    assert_eq!((world.len(), world.resources.seen.refused, &world.resources.seen.born[..]), (1, 1, &[5][..]));
}

#[test]
fn a_command_exchanges_both_components_or_neither() {
    let mut world = World::default();
    let (pot, lid) = (world.spawn(Pot::default().with(Heat(1))), world.spawn(Lid { heat: Heat(1) }));
    world.resources.orders.cool = vec![pot.into(), lid.into()];
    world.tick();
    assert_eq!(
        (world.get::<Heat>(pot).as_deref().copied(), world.get::<Cold>(pot).as_deref().copied()),
        (None, Some(Cold(2)))
    );
    assert_eq!(
        (world.get::<Heat>(lid).as_deref().copied(), world.get::<Cold>(lid).as_deref().copied()),
        (Some(Heat(1)), None)
    );
    assert_eq!(world.skipped(System::Obey).count, 1);
}

#[test]
fn each_new_pair_is_visited_once_and_a_new_payload_is_no_new_pair() {
    let mut world = World::default();
    let [a, b, c] = [(); 3].map(|()| world.spawn(Pot::default()));
    let visited = |world: &mut World| {
        world.tick();
        std::mem::take(&mut world.resources.seen.pairs)
    };
    world.link(a, Feeds(1), b).unwrap();
    assert_eq!(visited(&mut world), [1]);
    world.link(a, Feeds(2), b).and(world.link(a, Feeds(3), c)).and(world.link(b, Feeds(4), c)).unwrap();
    world.unlink::<Feeds>(b, c).unwrap();
    assert_eq!(visited(&mut world), [3]);
    assert!(visited(&mut world).is_empty());
}
