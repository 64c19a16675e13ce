//! Dragging.

use super::*;
use crate::hive::ecs::{Dose, Load};
use crate::hive::hive;
use crate::timers;

impl<S: Inspectable> Panel<S> {
    /// Drags through these distances from where it presses, one in each frame.
    fn drag(&mut self, label: &str, path: impl IntoIterator<Item = i16>) -> &mut Self {
        let from = self.0.get_by_label(label).rect().center();
        let mut place = from;
        self.frame([Event::PointerMoved(from)]).frame([button(from, true)]);
        for right in path {
            place = from + egui::vec2(right.into(), 0.0);
            self.frame([Event::PointerMoved(place)]);
        }
        self.frame([button(place, false)]).frame([])
    }
}

#[test]
fn a_drag_keeps_a_numbers_digits_and_its_scale() {
    let (mut world, [bee, _]) = hive();
    world.set(bee, Load(i128::MAX - 1)).unwrap();
    world.set(bee, Dose(2.345_678e-9)).unwrap();
    let mut panel = Panel::of(world);
    panel.click("Bee 1v1").drag("1v1 Load", [10, 20]).drag("1v1 Dose", [10, 20, 10, 0]);
    assert_eq!(panel.world().get::<Load>(bee).unwrap().0, i128::MAX);
    assert_eq!(panel.world().get::<Dose>(bee).unwrap().0, 2.345_678e-9);
    assert_eq!(panel.drag("1v1 Dose", [10, 20]).world().get::<Dose>(bee).unwrap().0, 4.35e-9);
    assert_eq!(panel.drag("1v1 Rank", [10, 20]).0.get_by_label("1v1 Rank").value().unwrap(), "6");
}

#[test]
fn a_slow_drag_moves_a_timer() {
    use timers::ecs::{Cooldown, Gun, World};
    let mut world = World::default();
    let gun = world.spawn(Gun { cooldown: Cooldown::seconds(1.0), ..Gun::default() });
    let mut panel = Panel::of(world);
    let world = panel.click("Gun 0v1").drag("0v1 Cooldown.left", (10..=50).map(|left| -left)).world();
    assert_eq!(world.get::<Cooldown>(gun).unwrap().steps_left(world.time()), 5);
}
