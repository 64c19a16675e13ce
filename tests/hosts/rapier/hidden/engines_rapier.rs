#[test]
fn steps_that_run_again_after_a_wrong_guess_give_the_same_bits() {
    let ball = |number: u16| {
        let position = Position { x: f32::from(number % 3) * 0.7, y: 1.0 + f32::from(number) };
        Ball { position, ..Ball::default() }
    };
    let run = |world: &mut World, steps| (0..steps).for_each(|_| world.tick());
    let places = |world: &World| Vec::from_iter(world.each::<Position>().map(|(_, at)| [at.x, at.y]));

    let mut world = World::default();
    world.resources.physics.insert_collider(ColliderBuilder::cuboid(50.0, 0.1), None);
    let balls = world.spawn_batch((0..10).map(ball));
    run(&mut world, 60);
    let snapshot = world.snapshot();
    run(&mut world, 60);
    let expected = places(&world);
    assert!(expected.iter().all(|&[_, y]| (0.5..4.0).contains(&y)), "they lie on the floor: {expected:?}");

    world.restore(&snapshot);
    world.despawn(balls[0]).unwrap();
    world.spawn_batch([ball(3), ball(7)]);
    run(&mut world, 20);
    assert_eq!(world.resources.physics.bodies.len(), 11);

    world.restore(&snapshot);
    run(&mut world, 60);
    assert_eq!((places(&world), world.resources.physics.bodies.len()), (expected, 10));
}
