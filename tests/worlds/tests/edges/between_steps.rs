//! How frames draw what is written between steps.

use std::time::Duration;

use crate::main_loop::*;

type Write = fn(&mut World, Id<Ball>);

/// A step takes 100 ms.
fn halo_after(world: &mut World, ball: Id<Ball>, millis: u64) -> f32 {
    world.update(Duration::from_millis(millis));
    world.blended::<Halo>(ball).unwrap().0.round()
}

#[test]
fn a_write_is_drawn_as_movement_of_the_next_step_whenever_it_comes() {
    let writes: [Write; 5] = [
        |world, ball| world.set(ball, Halo(100.0)).unwrap(),
        |world, ball| world.get_mut::<Halo>(ball).unwrap().0 = 100.0,
        |world, ball| world.modify(ball, |halo: &mut Halo| halo.0 = 100.0).unwrap(),
        |world, ball| world.insert(ball, Halo(100.0)).unwrap(),
        |world, _| world.each_mut::<Halo>().for_each(|(_, mut halo)| halo.0 = 100.0),
    ];
    for write in writes {
        for written_at in (0..200).step_by(10) {
            let mut world = World::default();
            let ball = world.spawn(Ball::default());
            world.insert(ball, Halo(0.0)).unwrap();
            world.update(Duration::from_millis(written_at));
            write(&mut world, ball);
            let next_step = written_at / 100 * 100 + 100;
            for now in (written_at + 10..400).step_by(10) {
                let expected = now.saturating_sub(next_step).min(100) as f32;
                assert_eq!(halo_after(&mut world, ball, 10), expected, "written at {written_at}, drawn at {now}");
            }
        }
    }
}

#[test]
fn an_entity_starts_where_it_is_put_before_its_first_frame() {
    for first_frame in [10, 60] {
        let mut world = World::default();
        let [gone, old] = [(); 2].map(|()| world.spawn(Ball::default()));
        [gone, old].into_iter().for_each(|ball| world.insert(ball, Halo(0.0)).unwrap());
        world.update(Duration::from_millis(150));
        let new = world.clone_entity(old).unwrap();
        let new = world.id::<Ball>(new).unwrap();
        world.despawn(gone).unwrap();
        world.move_to(new, Side::Far).unwrap();
        [old, new].into_iter().for_each(|ball| world.set(ball, Halo(100.0)).unwrap());
        world.set(new, Position(7.0)).unwrap();
        assert_eq!((world.blended(new), world.blended(new)), (Some(Halo(100.0)), Some(Position(7.0))));
        assert_eq!(halo_after(&mut world, new, first_frame), 100.0);
        assert_eq!(halo_after(&mut world, new, 100 - first_frame), 100.0);
        assert_eq!(halo_after(&mut world, old, 0), 50.0);
    }
}

#[test]
fn a_write_in_a_pause_is_drawn_by_the_next_frame() {
    let mut world = World::default();
    let ball = world.spawn(Ball::default());
    world.insert(ball, Halo(0.0)).unwrap();
    world.update(Duration::from_millis(150));
    world.set_paused(true);
    world.set(ball, Halo(100.0)).unwrap();
    assert_eq!((halo_after(&mut world, ball, 10), world.blended(ball)), (100.0, Some(Position(5.0))));
    world.set_paused(false);
    assert_eq!(halo_after(&mut world, ball, 100), 100.0);
}
