//! glam's masks are plain data, and are saved without glam's own `Serialize`, which garbles a `BVec4A`.

use glam::{BVec3, BVec4A};

mod ecs {
    ecsgen_runtime::include_schema!("masks");
}

#[test]
fn every_lane_of_a_mask_is_saved() {
    let locks = ecs::Locks { axes: BVec3::new(false, true, false), lanes: BVec4A::new(false, true, true, false) };
    let mut world = ecs::World::default();
    let body = world.spawn(ecs::Body { locks });
    let mut loaded = ecs::World::default();
    loaded.load(&world.save().unwrap()).unwrap();
    assert_eq!(loaded.get::<ecs::Locks>(body).unwrap(), locks);
}
