//! What frames see between two steps.

use std::time::Duration;

use ecs::*;
use glam::{DAffine2, DQuat, DVec3, Mat2, Quat, Vec2, Vec4};

mod ecs {
    ecsgen_runtime::include_schema!("blending");
}

fn all(value: f32) -> Floats {
    let wide = f64::from(value) * 1.1;
    Floats {
        narrow: value,
        wide,
        nested: Some(([value; 2], 1)),
        vector: Vec2::splat(value),
        simd: Vec4::splat(value),
        wide_vector: DVec3::splat(wide),
        rotation: Quat::from_array([value; 4]),
        wide_rotation: DQuat::from_array([wide; 4]),
        matrix: Mat2::from_cols_array(&[value; 4]),
        affine: DAffine2::from_cols_array(&[wide; 6]),
    }
}

/// Half way through the step after one in which the rock has changed.
fn halfway(from: Rock, to: Rock) -> Rock {
    let mut world = World::default();
    let rock = world.spawn(from);
    world.update(Duration::from_secs_f64(1.5 / 60.0));
    world.set(rock, to.floats).unwrap();
    world.set(rock, to.ray).unwrap();
    world.tick();
    Rock { floats: world.blended(rock).unwrap(), ray: world.blended(rock).unwrap() }
}

#[test]
fn what_stands_still_blends_to_itself() {
    for value in [1000.1, 0.3, -0.0, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        let mut world = World::default();
        let rock = world.spawn(Rock { floats: all(value), ..Rock::default() });
        for _ in 0..200 {
            world.update(Duration::from_millis(7));
            // The text tells the zeros apart, and has NaN equal to itself.
            assert_eq!(format!("{:?}", world.blended::<Floats>(rock).unwrap()), format!("{:?}", all(value)));
        }
    }
}

#[test]
fn each_float_blends_by_itself() {
    let from = Floats { vector: Vec2::new(0.0, 1000.1), narrow: f32::INFINITY, ..Floats::default() };
    let to = Floats { vector: Vec2::new(8.0, 1000.1), narrow: 5.0, rotation: Quat::from_rotation_z(1.0), ..from };
    let [from, to] = [from, to].map(|floats| Rock { floats, ..Rock::default() });
    let blended = halfway(from, to).floats;
    assert!((blended.vector.x - 4.0).abs() < 1e-3, "{blended:?}");
    assert_eq!((blended.vector.y, blended.narrow), (1000.1, 5.0));
    assert!(blended.rotation.abs_diff_eq(Quat::from_rotation_z(0.5), 1e-3), "{blended:?}");
}

#[test]
fn an_enum_blends_while_it_keeps_its_variant() {
    let rock = |beam| Rock { ray: Ray(beam), ..Rock::default() };
    let (short, long) = (rock(Beam::On { reach: 2.0, colour: 1 }), rock(Beam::On { reach: 4.0, colour: 2 }));
    assert!(matches!(halfway(short, long).ray.0, Beam::On { reach, colour: 2 } if (reach - 3.0).abs() < 1e-3));
    assert_eq!(halfway(rock(Beam::Off), long).ray, long.ray);
}
