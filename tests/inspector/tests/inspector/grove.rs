//! The schema's docs, a relation as a tree, and edits of whole entities.

pub mod ecs {
    ecsgen_runtime::include_schema!("grove");
}

use ecs::*;
use ecsgen_runtime::inspect::{EditError, EntityEdit, Item, Spot, Work, doc_of};

#[inline(always)]
pub fn rise(mut e: rise::Row, _: &mut rise::Context) {
    e.trunk.height += 1.0;
}

pub fn grove(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::default();
    let oaks = world.spawn_batch((0..count).map(|_| Oak::default()));
    (world, oaks.into_iter().map(Id::entity).collect())
}

/// Each row as its depth in dots, its index, and a `*` for a repeat.
fn drawn(world: &World, relation: Relation, is_open: impl Fn(Entity) -> bool) -> String {
    let rows = world.tree_rows(relation, is_open).into_iter();
    let rows =
        rows.map(|it| format!("{}{}{}", ".".repeat(it.depth), it.entity.index(), ["", "*"][it.is_repeat as usize]));
    Vec::from_iter(rows).join(" ")
}

#[test]
fn docs_are_found_through_lists_options_and_variants() {
    let mut world = World::default();
    let trunk = Trunk { height: 1.0, rings: vec![Ring::default()] };
    let oak = world.spawn(Oak { trunk, crop: Crop(Some(Fruit::Nut { weight: 1 })) }).entity();
    let [trunk, crop] = [Component::Trunk, Component::Crop].map(|it| Spot::component(oak, it));
    let (ring, season) = (trunk.clone().field("rings").index(0), Spot::from(Item::State(oak, Partition::Season)));
    for (spot, doc) in [
        (Item::Archetype(oak).into(), Some("A tree.")),
        (trunk.clone(), Some("What it stands on.")),
        (trunk.field("height"), Some("In metres.")),
        (ring.clone(), Some("One year's growth.")),
        (ring.field("width"), Some("In millimetres.")),
        (crop.clone(), None),
        (crop.clone().field("0").field("weight"), Some("In grams.")),
        (season.clone(), Some("The time of year.")),
    ] {
        assert_eq!(world.spot_doc(&spot), doc, "{spot}");
    }
    assert_eq!(world.variant_doc(&crop.field("0"), "Nut"), Some("Hard."));
    assert_eq!(["Summer", "Winter"].map(|state| world.variant_doc(&season, state)), [Some("In leaf."), None]);
    assert_eq!(doc_of::<Schema>("SeededBy"), Some("Its parent."));
    assert_eq!(Work::<Schema>::System(System::Rise).doc(), Some("Trees grow slowly."));
}

#[test]
fn a_tree_lists_the_sources_of_each_entity_once() {
    let (mut world, oaks) = grove(9);
    // A diamond under 0, and 4 under the cycle of 5, 6 and 7.
    for (source, target) in [(1, 0), (2, 0), (3, 1), (3, 2), (4, 5), (5, 6), (6, 7), (7, 5)] {
        world.link(oaks[source], Shades, oaks[target]).unwrap();
    }
    assert_eq!(drawn(&world, Relation::Shades, |_| true), "0 .1 ..3 .2 ..3* 5 .4 .7 ..6 ...5*");
    assert_eq!(drawn(&world, Relation::Shades, |it| it != oaks[1] && it != oaks[5]), "0 .1 .2 ..3 5");
    assert_eq!(drawn(&world, Relation::SeededBy, |_| true), "");
}

#[test]
fn a_symmetric_pair_is_one_branch() {
    use crate::couples::ecs::{Married, Person, Relation, World};
    let mut world = World::default();
    let [one, other] = [(); 2].map(|()| world.spawn(Person::default()));
    world.link(one, Married::default(), other).unwrap();
    let rows = world.tree_rows(Relation::Married, |_| true);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| (row.depth, row.sources, row.is_repeat))),
        [(0, 1, false), (1, 0, false)]
    );
}

#[test]
fn a_chain_can_be_as_long_as_the_world() {
    let (mut world, oaks) = grove(100_000);
    oaks.windows(2).for_each(|pair| world.link(pair[0], Shades, pair[1]).unwrap());
    let rows = world.tree_rows(Relation::Shades, |_| true);
    assert_eq!((rows.len(), rows[99_999].depth, rows[99_999].entity), (100_000, 99_999, oaks[0]));
}

#[test]
fn an_orphan_is_a_root_and_can_be_unlinked() {
    let (mut world, oaks) = grove(2);
    let unlink = EntityEdit::Unlink(oaks[1], Relation::SeededBy, oaks[0]);
    world.edit_entity(EntityEdit::Link(oaks[1], Relation::SeededBy, oaks[0])).unwrap();
    world.edit_entity(EntityEdit::Despawn(oaks[0])).unwrap();
    assert_eq!(drawn(&world, Relation::SeededBy, |_| true), "1");
    world.edit_entity(unlink).unwrap();
    assert_eq!(
        (&*drawn(&world, Relation::SeededBy, |_| true), world.edit_entity(unlink)),
        ("", Err(EditError::Absent))
    );
}

#[test]
fn a_pair_or_a_component_that_is_there_keeps_its_value() {
    use crate::farm::ecs::{Component, Relation};
    let crate::farm::Farm { mut world, sheep, dog } = crate::farm::farm();
    let before = world.checksum();
    world.edit_entity(EntityEdit::Link(sheep[0], Relation::Follows, dog)).unwrap();
    world.edit_entity(EntityEdit::Insert(sheep[0], Component::Sick)).unwrap();
    assert_eq!(world.checksum(), before);
}
