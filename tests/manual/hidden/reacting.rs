#[test]
fn a_bar_follows_its_enemy_to_the_end() {
    let mut world = World::new(Resources::default());
    let enemy = world.spawn(Enemy::default().with(Poison(4)));
    let bar = world.spawn(HealthBar { watched: Watched(enemy.entity()), width: Width(0) });
    let widths = [(); 4].map(|()| {
        world.tick();
        world.get::<Width>(bar).unwrap().0
    });
    assert_eq!(widths, [6, 2, -2, 0]);
}
