#[test]
fn waves_grow_until_the_game_ends() {
    let mut world = World::new(Resources::default());
    (0..=120).for_each(|_| world.tick());
    assert_eq!(world.count::<Goblin>(), 1 + 2);
    (0..20 * 120).for_each(|_| world.tick());
    assert_eq!(world.count::<Goblin>(), 105);
}
