#[test]
fn an_apple_falls_and_is_gone() {
    let mut world = World::new(Resources::default());
    let apple = world.spawn(Apple { position: Position { x: 0.0, y: 0.02 }, velocity: Velocity { x: 0.0, y: -1.0 } });
    world.tick();
    assert!(world.contains(apple));
    world.tick();
    assert!(!world.contains(apple));
}
