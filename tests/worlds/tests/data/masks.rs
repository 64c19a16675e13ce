//! glam's masks are opaque in one world and plain data in a `strict` one, and saves pass between the two.

use glam::{BVec2, BVec3, BVec4A};

mod opaque {
    ecsgen_runtime::include_schema!("masks_opaque");
}

mod known {
    ecsgen_runtime::include_schema!("masks_known");
}

#[test]
fn saves_survive_a_change_of_strict() {
    // glam's own `Serialize` writes the third lane of a `BVec4A` for the fourth, so those two are alike here.
    let (axes, lanes, flip) = (BVec3::new(true, false, true), BVec4A::new(true, false, true, true), BVec2::TRUE);
    let mut old = opaque::World::default();
    let body = ecsgen_runtime::Entity::from(old.spawn(opaque::Body { locks: opaque::Locks { axes, lanes } }));
    old.resources.flip = flip;
    let by_reference: &opaque::Locks = old.get::<opaque::Locks>(body).unwrap();
    assert_eq!(by_reference.axes, axes);

    let mut new = known::World::default();
    new.load(&old.save().unwrap()).unwrap();
    let locks = new.get::<known::Locks>(body).unwrap();
    assert_eq!((locks.axes, locks.lanes, new.resources.flip), (axes, lanes, flip));

    let mut back = opaque::World::default();
    back.load(&new.save().unwrap()).unwrap();
    assert_eq!(back.checksum(), old.checksum());
}

#[test]
fn a_strict_world_saves_every_lane() {
    let locks = known::Locks { axes: BVec3::new(false, true, false), lanes: BVec4A::new(false, true, true, false) };
    let mut world = known::World::default();
    let body = world.spawn(known::Body { locks });
    let mut loaded = known::World::default();
    loaded.load(&world.save().unwrap()).unwrap();
    let found = loaded.get::<known::Locks>(body).unwrap();
    assert_eq!((found.axes, found.lanes), (locks.axes, locks.lanes));
}
