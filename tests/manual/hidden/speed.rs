#[test]
fn sparks_land_once_and_are_capped_and_summed() {
    let mut world = World::new(Resources::default());
    let [high, low] = [100.0, 0.5].map(|height| world.spawn(Spark { height: Height(height), speed: Speed(-60.0) }));
    world.run_alone(System::Measure);
    assert_eq!(world.resources.energy.0, 3600.0);
    world.tick();
    assert!(!world.contains(low) && world.drain_outgoing::<Landed>().count() == 1);
    assert!((world.get::<Speed>(high).unwrap().0 + 50.0).abs() <= 0.1);
}
