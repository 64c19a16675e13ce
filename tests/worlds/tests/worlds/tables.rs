//! A game reads and writes an archetype's tables as slices.

use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("tables");
}

pub fn see_positions(e: see_positions::Row, cx: &mut see_positions::Context) {
    cx.changes.push(format!("position of {}", e.name.0));
}

pub fn see_masses(e: see_masses::Row, cx: &mut see_masses::Context) {
    cx.changes.push(format!("mass of {}", e.name.0));
}

pub fn see_names(e: see_names::Row, cx: &mut see_names::Context) {
    cx.changes.push(format!("name of {}", e.name.0));
}

fn changes(world: &mut World) -> Vec<String> {
    world.resources.changes.clear();
    world.tick();
    world.resources.changes.0.clone()
}

/// Bodies 0 to 3 rest, 4 and 5 move, and 1 is hidden. No change is waiting to be seen.
fn bodies() -> (World, Vec<Id<Body>>) {
    let mut world = World::default();
    let body = |number: u8| {
        let (x, name) = (f32::from(number), Name(number.to_string()));
        let motion = if number < 4 { Motion::Resting } else { Motion::Moving };
        Body { position: Position { x, y: -x }, mass: Mass(x * 10.0), name }.in_state(motion)
    };
    let ids = world.spawn_batch((0..6).map(body));
    world.move_to(ids[1], Sight::Hidden).unwrap();
    world.spawn(Planet::default());
    changes(&mut world);
    (world, ids)
}

#[test]
fn each_table_has_its_entities_and_a_slice_for_each_column() {
    let (world, ids) = bodies();
    let [(resting, first), (moving, second)] = &Vec::from_iter(world.tables_of::<Body>())[..] else {
        panic!("two tables have bodies")
    };
    assert_eq!(Vec::from_iter(resting.iter().chain(moving.iter())), ids);
    assert_eq!((moving.len(), moving.get(1), moving.get(2)), (2, Some(ids[5]), None));
    assert_eq!(moving.indices(), [ids[4].index(), ids[5].index()]);
    assert_eq!((first.position.x, second.position.y), (&[0.0, 1.0, 2.0, 3.0][..], &[-4.0, -5.0][..]));
    assert_eq!((second.mass, second.name[0].as_str()), (&[Mass(40.0), Mass(50.0)][..], "4"));
    assert_eq!((world.tables_of::<Planet>().count(), world.tables_of::<Marker>().count()), (1, 0));
}

#[test]
fn a_state_picks_tables_and_a_flag_picks_stretches_of_them() {
    let (world, _) = bodies();
    let xs = |(_, table): (_, schema::tables::Body<'_>)| table.position.x.to_vec();
    let all = || world.tables_of::<Body>();
    assert_eq!(Vec::from_iter(all().in_state(Motion::Moving).map(xs)), [[4.0, 5.0]]);
    assert_eq!(Vec::from_iter(all().in_state(Sight::Seen).map(xs)), [vec![0.0], vec![2.0, 3.0], vec![4.0, 5.0]]);
    assert_eq!(Vec::from_iter(all().in_state(Sight::Hidden).in_state(Motion::Resting).map(xs)), [[1.0]]);
    assert_eq!(all().in_state(Sight::Hidden).in_state(Motion::Moving).count(), 0);
}

#[test]
fn a_write_to_plain_data_is_a_change_where_the_bits_differ() {
    let (mut world, ids) = bodies();
    world.tables_of_mut::<Body>().in_state(Sight::Seen).for_each(|_, table| {
        table.position.y.iter_mut().for_each(|y| *y = y.max(-3.0));
        table.mass[0] = Mass(20.0);
        assert!(!table.name.is_empty());
    });
    assert_eq!(changes(&mut world), ["position of 4", "position of 5", "mass of 0", "mass of 4"]);
    assert_eq!(*world.get::<Position>(ids[5]).unwrap(), Position { x: 5.0, y: -3.0 });
    assert!(changes(&mut world).is_empty());
}

#[test]
fn a_write_to_other_data_is_a_change_in_every_row_of_its_table() {
    let (mut world, _) = bodies();
    world.tables_of_mut::<Body>().for_each(|entities, mut table| {
        if entities.len() == 2 {
            table.name[1].push('!');
        }
    });
    assert_eq!(changes(&mut world), ["name of 4", "name of 5!"]);
}

#[test]
fn a_write_ahead_of_a_panic_is_still_a_change() {
    let (mut world, _) = bodies();
    let edit = std::panic::AssertUnwindSafe(|| {
        world.tables_of_mut::<Body>().for_each(|_, table| {
            table.mass[2] = Mass(1.0);
            std::panic::resume_unwind(Box::new(()));
        });
    });
    assert!(std::panic::catch_unwind(edit).is_err());
    assert_eq!(changes(&mut world), ["mass of 2"]);
}
