#[test]
fn boids_meet_across_the_edge_and_a_hawk_takes_the_near_one() {
    let at = |x| Position(glam::Vec2::new(x, 0.0));
    let mut world = World::new(Resources::default());
    let boids = [2.0, 99.0, 50.0, 51.0].map(|x| world.spawn(Boid { position: at(x), ..Boid::default() }));
    world.run_alone(System::KeepApart);
    assert_eq!(boids.map(|boid| world.get::<Push>(boid).unwrap().x), [0.0, 0.0, -1.0, 1.0]);
    world.run_alone(System::Gather);
    assert_eq!(boids.map(|boid| world.get::<Push>(boid).unwrap().x), [-3.0, 3.0, 0.0, 0.0]);
    world.spawn(Hawk { position: at(47.5), ..Hawk::default() });
    world.run_alone(System::Hunt);
    assert_eq!(boids.map(|boid| world.contains(boid)), [true, true, false, true]);
}
