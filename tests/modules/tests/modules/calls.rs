//! What a module's generic code can call.

mod ecs {
    ecsgen_runtime::include_schema!("calls");
}

use ecs::*;
use herd::outside;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn a_module_uses_the_components_of_a_world() -> Outcome {
    outside::components(&mut World::default())
}

#[test]
fn a_module_uses_the_relations_of_a_world() -> Outcome {
    outside::relations(&mut World::default())
}

#[test]
fn a_module_uses_holders_levels_and_saves() -> Outcome {
    outside::holders(&mut World::default())
}

#[test]
fn every_kind_of_system_has_its_context() -> Outcome {
    let mut world = World::default();
    let pen = world.spawn(Pen::default());
    let ewe = Sheep { wool: Wool(10), name: Name("ewe".into()), ..Sheep::default() };
    let ewe = world.spawn(ewe.with(Bell(7)).linked(PennedIn, pen))?;
    let (place, friend) = (Place { x: 1.0, y: 0.0 }, Friend(Some(ewe.entity())));
    let lamb = world.spawn(Sheep { place, friend, wool: Wool(2), ..Sheep::default() }.linked(Follows(0), ewe))?;
    world.run_stage(Stage::Tour);
    assert_eq!(
        std::mem::take(&mut world.resources.seen.notes),
        [
            "(1, 1, Some(\"\"), Some(2), 0, 0, 1, None, Some(Awake), Some(Bell(7)), false)",
            "(2, 1, Some(\"ewe\"), Some(10), 0, 1, 0, Some(10), Some(Awake), None, false)",
            "[] [] []",
            "Moved for 2",
            "Moved for 2",
        ]
    );
    assert_eq!(world.resources.total, Total(12));
    assert_eq!(world.try_get::<Name>(ewe)?.0, "ewe14");
    assert_eq!(world.relation::<Follows>().payload(lamb), Some(&Follows(11)));
    assert_eq!(Vec::from_iter(world.tables_of::<Tuft>().flat_map(|(_, tufts)| tufts.wool)), [&Wool(11), &Wool(14)]);
    assert!(world.has::<Shorn>(ewe) && world.target::<PennedIn>(ewe).is_none());
    assert_eq!(world.sources::<PennedIn>(pen).count(), 1);

    world.despawn(lamb)?;
    world.move_to(ewe, Mood::Awake)?;
    assert_eq!(world.archetype_of(ewe), Some(Archetype::Pen));
    world.run_alone(System::Mourn);
    world.frame(std::time::Duration::ZERO);
    assert_eq!(world.resources.seen.notes, ["Despawned", "Moved", "[7] [11, 0] [Despawned, Converted]", "0"]);
    Ok(())
}

#[test]
fn a_module_wakes_through_a_handle_and_a_save_keeps_that() -> Outcome {
    let mut world = World::default();
    let ewe = world.spawn(Sheep::default());
    world.spawn(Sheep { friend: Friend(Some(ewe.entity())), ..Sheep::default() });
    world.run_stage(Stage::Gossip);
    world.set(ewe, Wool(3))?;
    world.load(&world.save()?)?;
    world.run_stage(Stage::Gossip);
    assert_eq!(world.resources.seen.notes, ["None", "Some(0)", "Some(3)"]);
    Ok(())
}

#[test]
fn a_bare_name_in_a_default_means_that_of_its_own_schema() {
    let Resources { dog, prize, .. } = World::default().resources;
    assert_eq!((dog.breed, prize.breed), (Breed::Kelpie, HerdBreed::Merino));
}
