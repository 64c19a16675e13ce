//! No typed edit is lost or late.

use super::*;

/// Sheep 0v1 is selected at step 5, and 50 has been typed into its health without Enter.
pub fn typing() -> (Panel<Schema>, [Entity; 3]) {
    let Farm { world, sheep, .. } = farm();
    let mut panel = Panel::of(world);
    run(panel.world(), 5);
    panel.click("Sheep 0v1").start_typing("0v1 Health.current", "50");
    assert_eq!(health(panel.world(), sheep[0]), 5.0, "nothing is changed half way through a number");
    (panel, sheep)
}

pub fn health(world: &World<Schema>, sheep: Entity) -> f32 {
    world.get::<Health>(sheep).unwrap().current
}

#[test]
fn any_click_makes_the_edit_first() {
    let earlier = ["Sheep 1v1", "Resources", "Search", "Pause", "Close", "Clone", "Go to step", "Filter by state"];
    let later = ["0v1 Health.max", "0v1 Papers.name", "0v1 Papers.tame", "Dog 3v1"];
    for (label, expected) in earlier.into_iter().chain(later).map(|label| (label, 50.0)).chain([("Step", 49.0)]) {
        let (mut panel, sheep) = typing();
        let place = panel.0.get_all_by_label(label).last().unwrap().rect().center();
        panel.frame([Event::PointerMoved(place)]).frame([button(place, true)]).frame([button(place, false)]);
        assert_eq!(health(panel.world(), sheep[0]), expected, "{label}");
    }
}

#[test]
fn keys_and_a_click_may_come_in_one_frame() {
    let (mut panel, sheep) = typing();
    let place = panel.0.get_by_label("Step").rect().center();
    panel.frame([Event::Text("0".into()), Event::PointerMoved(place), button(place, true), button(place, false)]);
    assert_eq!(health(panel.world(), sheep[0]), 499.0);
}

#[test]
fn a_button_pressed_without_the_pointer_comes_after_the_edit() {
    let (mut panel, sheep) = typing();
    panel.0.get_by_label("Next system").click_accesskit();
    panel.0.step();
    assert_eq!((health(panel.world(), sheep[0]), panel.world().is_mid_step()), (50.0, true));
}

#[test]
fn a_text_is_kept_when_another_field_is_entered() {
    for next in ["Fill 0v1 Papers.friend", "0v1 Health.max", "Sheep 1v1"] {
        let (mut panel, sheep) = typing();
        panel.start_typing("0v1 Papers.name", "Dolly").click(next);
        assert_eq!(panel.world().get::<Papers>(sheep[0]).unwrap().name, "Dolly", "{next}");
    }
}

#[test]
fn a_text_is_kept_when_a_later_field_is_clicked_over_three_frames() {
    let (mut panel, sheep) = typing();
    for (field, text) in [("0v1 Papers.name", "7"), ("Fill 0v1 Papers.friend", "")] {
        let place = panel.0.get_by_label(field).rect().center();
        for event in [Event::PointerMoved(place), button(place, true), button(place, false), Event::Text(text.into())] {
            panel.frame([event]);
        }
    }
    assert_eq!(panel.world().get::<Papers>(sheep[0]).unwrap().name, "7");
}

#[test]
fn tab_makes_the_edit_and_escape_gives_it_up() {
    for (key, expected) in [(Key::Tab, 50.0), (Key::Escape, 5.0)] {
        let (mut panel, sheep) = typing();
        panel.0.key_press(key);
        assert_eq!(health(panel.click("Resources").world(), sheep[0]), expected);
    }
}

#[test]
fn the_host_may_select_another_entity_or_hide_the_panel() {
    let (mut panel, sheep) = typing();
    panel.0.state_mut().0.select(sheep[1]);
    panel.0.step();
    assert_eq!(sheep.map(|it| health(panel.world(), it)), [50.0, 10.0, 10.0]);

    let (mut panel, sheep) = typing();
    let (inspector, world) = panel.0.state_mut();
    inspector.watch(world);
    assert_eq!(health(world, sheep[0]), 50.0);
}

#[test]
fn typing_outlasts_a_running_game_and_a_host_that_always_watches() {
    let (mut panel, sheep) = typing();
    let (inspector, world) = panel.0.state_mut();
    inspector.watch(world);
    panel.click("Entities").0.step();
    let watch_and_show = |ui: &mut egui::Ui, (inspector, world): &mut (Inspector<Schema>, World<Schema>)| {
        world.tick();
        inspector.watch(world);
        inspector.show(ui, world);
    };
    let mut panel = Panel(Harness::builder().with_size(SIZE).build_ui_state(watch_and_show, panel.0.into_state()));
    panel.start_typing("0v1 Health.current", "10").frame([Event::Text("00".into())]);
    assert!(health(panel.world(), sheep[0]) < 50.0);
    panel.0.key_press(Key::Enter);
    panel.0.step();
    assert!((998.0..=1000.0).contains(&health(panel.world(), sheep[0])));
}

#[test]
fn a_refusal_outlasts_the_click_that_ends_the_edit() {
    let (mut panel, _) = typing();
    panel.start_typing("0v1 Wool", "-1").click("0v1 Papers.tame");
    let why = "0v1 Wool stays as it is: `-1` does not fit `u8`, which takes a whole number from 0 to 255";
    panel.0.set_size([420.0, 500.0].into());
    let place = panel.shows(why).0.get_by_label(why).rect();
    assert!(place.right() <= 420.0 && place.bottom() <= 500.0 && place.height() > 20.0, "{place:?}");
    assert_eq!(panel.click("Dismiss").count(why), 0);
}

#[test]
fn what_is_not_finite_is_typed_over() {
    for odd in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let Farm { mut world, sheep, .. } = farm();
        world.set(sheep[0], Position(glam::vec2(odd, 0.123_456_79))).unwrap();
        let mut panel = Panel::of(world);
        panel.click("Sheep 0v1").type_into("0v1 Position.x", "2.5");
        assert_eq!(panel.world().get::<Position>(sheep[0]).unwrap().0, glam::vec2(2.5, 0.123_456_79));
    }
}

#[test]
fn a_vector_takes_one_row_and_is_typed_in_with_every_digit() {
    let Farm { mut world, sheep, .. } = farm();
    world.set(sheep[0], Position(glam::vec2(0.0, 0.123_456_79))).unwrap();
    let mut panel = Panel::of(world);
    let [x, y] = ["0v1 Position.x", "0v1 Position.y"];
    assert_eq!(panel.click("Sheep 0v1").0.get_by_label(x).rect().top(), panel.0.get_by_label(y).rect().top());
    assert_eq!(panel.0.get_by_label(y).value().unwrap(), "0.123");
    assert_eq!(panel.click(y).0.get_by_label(y).value().unwrap(), "0.12345679");
}

#[test]
fn an_edit_at_an_earlier_step_stays_in_that_step() {
    let (mut panel, sheep) = typing();
    panel.type_into("Go to step", "3").start_typing("0v1 Health.current", "70");
    let start = panel.0.get_by_label("Time").rect().left_center() + egui::vec2(1.0, 0.0);
    panel.frame([Event::PointerMoved(start)]).frame([button(start, true)]).frame([button(start, false)]);
    panel.shows("step 0").shows("The edit at step 3 has dropped the later steps, up to 5");
    assert_eq!(panel.world().history_steps(), Some(0..=3));
    assert_eq!(health(panel.type_into("Go to step", "3").world(), sheep[0]), 70.0);

    panel.click("Next system").type_into("0v1 Health.current", "90").click("Back");
    assert_eq!(health(panel.world(), sheep[0]), 70.0);
    assert_eq!(health(panel.type_into("Go to step", "4").world(), sheep[0]), 89.0, "and so does one within a step");
}

#[test]
fn a_step_that_cannot_be_gone_to_ends_none() {
    let (mut panel, _) = typing();
    panel.click("Next system").type_into("0v1 Wool", "9").type_into("Go to step", "99").shows("not in the history");
    assert!(panel.world().is_mid_step());
}

#[test]
fn text_keeps_its_accents_and_line_breaks() {
    let (mut panel, sheep) = typing();
    panel.0.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    panel.world().get_mut::<Papers>(sheep[0]).unwrap().name = "Zoë\n羊".into();
    panel.click("0v1 Papers.name").0.key_press_modifiers(Modifiers::COMMAND, Key::End);
    panel.0.step();
    panel.frame([Event::Text("🐑".into())]).click("Resources");
    assert_eq!(panel.world().get::<Papers>(sheep[0]).unwrap().name, "Zoë\n羊🐑");
}
