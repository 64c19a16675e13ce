#[test]
fn the_first_guest_sits_until_the_seat_goes() {
    let mut world = World::new(Resources::default());
    let guests = [(); 2].map(|()| world.spawn(Guest::default()));
    let seat = world.spawn(Seat::default());
    world.link(guests[0], Friends { trust: 1.0 }, guests[1]).unwrap();
    world.tick();
    assert_eq!(guests.map(|guest| world.state::<Posture>(guest).unwrap()), [Posture::Seated, Posture::Standing]);
    assert_eq!(world.relation::<Friends>().get(guests[1], guests[0]), Some(&Friends { trust: 0.5 }));
    world.despawn(seat).unwrap();
    assert_eq!(world.state(guests[0]), Some(Posture::Standing));
}
