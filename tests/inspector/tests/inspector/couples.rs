//! Symmetric pairs, and states that hold them.

use ecs::*;
use ecsgen_runtime::inspect::{Edit, EditError, Item, Spot};

pub mod ecs {
    ecsgen_runtime::include_schema!("couples");
}

#[test]
fn an_edit_at_one_end_shows_at_the_other_and_keeps_states_with_their_pairs() {
    let mut world = World::default();
    let [a, b] = [(); 2].map(|()| world.spawn(Person::default()).entity());
    let choose = |world: &mut World, person, state| {
        world.edit_spot(&Item::State(person, Partition::Life).into(), &Edit::Choose(state))
    };
    assert!(matches!(choose(&mut world, b, "Wedded"), Err(EditError::Refused(_))));
    world.link_and_move(a, Married::default(), b, Life::Wedded).unwrap();
    choose(&mut world, b, "Wedded").unwrap();
    assert_eq!(world.items_of(b), [Item::State(b, Partition::Life), Item::Targets(b, Relation::Married)]);
    world.edit_spot(&Spot::from(Item::Payload(b, Relation::Married, a)).field("years"), &Edit::set(7)).unwrap();
    assert_eq!(world.relation::<Married>().payload(a), Some(&Married { years: 7 }));
    choose(&mut world, a, "Single").unwrap();
    assert_eq!((world.state(b), world.target::<Married>(b)), (Some(Life::Single), None));
}
