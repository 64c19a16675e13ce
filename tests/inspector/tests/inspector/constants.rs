//! A `constant` resource in the inspector.

pub mod ecs {
    ecsgen_runtime::include_schema!("constants");
}

use ecs::{Resources, Wage, World, earn};
use ecsgen_runtime::inspect::{Edit, EditError, HistoryLimits, Item, Spot};

pub fn earn(cx: &mut earn::Context) {
    cx.gold.0 += cx.wage.0;
}

fn paying(wage: u32) -> World {
    World::new(Resources { wage: Wage(wage).into(), ..Resources::default() })
}

#[test]
fn a_constant_is_shown_and_compared_and_not_edited() {
    let (mut world, wage) = (paying(7), Spot::from(Item::Resource("Wage")));
    assert_eq!(world.edit_spot(&wage, &Edit::set(1)), Err(EditError::Constant));
    assert_eq!(world.read_spot(&wage).unwrap().to_string(), "7");
    assert_eq!(world.differences(&paying(8), 9).len(), 1);
    assert_eq!(world.constant_checksums().first_difference(&paying(8).constant_checksums()), Some("Wage"));
}

#[test]
fn an_earlier_world_has_the_same_constants() {
    let mut world = paying(7);
    world.keep_history(HistoryLimits::default()).unwrap();
    (0..3).for_each(|_| world.tick());
    let mut earlier = world.world_at(2).unwrap();
    earlier.tick();
    assert_eq!(earlier.resources.gold.0, 21);
}
