#[test]
fn the_module_places_a_moon_after_its_spin() {
    let mut world = World::new(Resources::default());
    let moon = world.spawn(Moon { spin: Spin(60.0), ..Moon::default() });
    world.tick();
    assert!((world.get::<Global>(moon).unwrap().angle - 1.0).abs() < 1e-6);
}
