use std::time::Duration;

fn draw(_: Entity, x: f32, y: f32) {
    assert_eq!((x, y), (1.0, 0.0));
}
