//! Data of states, local state, and events that come in and go out.

pub mod ecs {
    ecsgen_runtime::include_schema!("duel");
}

use ecs::*;
use ecsgen_runtime::inspect::{Edit, EditError, Filter, Item, Spot, Work};

pub fn strike(cx: &mut strike::Context) {
    for strike in cx.strike {
        cx.blows.count += 1;
        cx.clang.send(Clang(cx.blows.count));
        cx.commands.move_to(strike.0, mode::Stunned { stun_left: StunLeft(2) });
    }
}

#[inline(always)]
pub fn recover(mut e: recover::Row, _: &mut recover::Context) {
    e.stun_left.0 -= 1;
    if e.stun_left.0 == 0 {
        e.move_to(mode::Idle {});
    }
}

fn lists() -> (World, [Entity; 2]) {
    let mut world = World::default();
    let knights = [(); 2].map(|()| world.spawn(Knight::default()).entity());
    (world, knights)
}

#[test]
fn the_data_of_a_state_comes_and_goes_with_it() {
    let (mut world, [knight, _]) = lists();
    let [mode, stance] = [Partition::Mode, Partition::Stance].map(|it| Spot::from(Item::State(knight, it)));
    let refusal = world.edit_spot(&mode, &Edit::Choose("Chasing"));
    assert!(matches!(refusal, Err(EditError::Refused(_))), "a `Foe` has no default: {refusal:?}");
    assert_eq!(world.differences(&lists().0, 9), []);

    world.edit_spot(&mode, &Edit::Choose("Stunned")).unwrap();
    world.edit_spot(&stance, &Edit::Choose("Guarding")).unwrap();
    world.edit_spot(&Spot::component(knight, Component::StunLeft), &Edit::set(7)).unwrap();
    let mut differences = Vec::from_iter(world.differences(&lists().0, 9).iter().map(ToString::to_string));
    differences.sort();
    let expected = [
        "Guard: 5 against nothing",
        "Mode: Stunned against Idle",
        "Stance: Guarding against Open",
        "StunLeft: 7 against nothing",
    ];
    assert_eq!(differences, expected.map(|line| format!("Knight 0v1 {line}")));
    assert_eq!(world.items_of(knight).len(), 4);
    for component in [Component::StunLeft, Component::Guard] {
        let listing = world.list_entities(Filter { component: Some(component), ..Filter::default() });
        assert_eq!((listing.len(), listing.get(&world, 0)), (1, Some(knight)));
        assert_eq!(listing.rows_tested() == 0, component == Component::StunLeft, "only a flag is tested by row");
    }
    let row_bytes = |state| world.tables().find(|table| table.states == [state]).unwrap().row_bytes;
    assert_eq!(["Idle", "Stunned", "Chasing"].map(row_bytes), [0, 4, 8]);
}

#[test]
fn events_cross_the_edges_of_a_step_that_is_taken_in_pieces() {
    let (mut world, [knight, _]) = lists();
    world.keep_history(Default::default()).unwrap();
    world.start_journal();
    world.start_profiling();
    world.send(Strike(knight));
    while world.step_system().is_some() {}
    assert_eq!(Vec::from_iter(world.drain_outgoing::<Clang>().map(|sent| (sent.step, sent.event))), [(0, Clang(1))]);
    world.tick();

    let events = world.journal().unwrap().events().map(|(name, sent)| (name, sent.len()));
    assert_eq!(Vec::from_iter(events), [("Clang", 1), ("Strike", 1)]);
    assert_eq!(world.profile().unwrap().of(Work::System(System::Recover)).rows(), 1);
    let answer = |spot: Spot<Schema>| world.last_change(&spot).unwrap().unwrap().to_string();
    assert_eq!(answer(Spot::resource("strike.Blows").field("count")), "from 0 to 1, by `strike` in step 0");
    assert_eq!(
        answer(Item::State(knight, Partition::Mode).into()),
        "from Idle to Stunned, by a command of `strike` in step 0"
    );
}
