//! The game restores, loads or passes another world while the panel is in use.

use super::typing::{health, typing};
use super::*;

#[test]
fn a_text_does_not_pass_to_another_entity_with_the_handle() {
    let replacements: [fn(&mut World<Schema>); 3] = [
        |world| _ = world.load(&farm().world.save().unwrap()).unwrap(),
        |world| world.restore(&farm().world.snapshot()),
        |world| *world = farm().world,
    ];
    for replace in replacements {
        let (mut panel, sheep) = typing();
        replace(panel.world());
        panel.frame([]).frame([Event::Text("7".into())]).0.key_press(Key::Enter);
        assert_eq!(health(panel.shows("`50` was not entered").world(), sheep[0]), 10.0);
        assert_eq!(health(panel.type_into("0v1 Health.current", "3").world(), sheep[0]), 3.0);
    }
}

#[test]
fn a_text_outlasts_a_rollback() {
    let (mut panel, sheep) = typing();
    let snapshot = panel.world().snapshot();
    run(panel.world(), 2);
    panel.frame([]).world().restore(&snapshot);
    panel.frame([Event::Text("0".into())]).0.key_press(Key::Enter);
    assert_eq!(health(panel.frame([]).world(), sheep[0]), 500.0);
}

#[test]
fn a_switch_stays_with_its_world() {
    let mut panel = Panel::of(farm().world);
    *panel.click("Systems").click("suffer").world() = farm().world;
    assert!(panel.click("Step").click("Back").world().is_enabled(System::Suffer));
}

#[test]
fn a_loaded_game_can_be_come_back_to() {
    let mut other = farm().world;
    other.resources.day.dusks = 77;
    run(&mut other, 3);
    let mut panel = Panel::of(farm().world);
    run(panel.world(), 10);
    panel.world().load(&other.save().unwrap()).unwrap();
    assert_eq!(panel.click("Back").type_into("Go to step", "3").world().resources.day.dusks, 77);

    run(&mut other, 20);
    panel.world().load(&other.save().unwrap()).unwrap();
    assert_eq!(panel.world().history_steps(), None, "no step leads there, so going back would lose it");
}
