#[test]
fn a_scout_takes_its_route_and_the_camera_lags_the_frigate() {
    let mut world = World::new(Resources::default());
    let orders = Orders { goal: Goal::Patrol, route: Route([glam::Vec2::Y].into()) };
    let scout = world.spawn(Scout { orders, ..Scout::default() });
    let frigate = world.spawn(Frigate::default());
    assert_eq!(world.update(std::time::Duration::from_millis(25)), 1);
    assert_eq!(world.get::<Velocity>(scout).unwrap().0, glam::Vec2::Y);
    assert_eq!(world.get::<Health>(frigate).unwrap().now, 49);
    assert!(0.0 < world.resources.camera.x && world.resources.camera.x < world.get::<Position>(frigate).unwrap().x);
}
