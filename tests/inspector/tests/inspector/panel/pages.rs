//! Systems, Events and Differences.

use std::time::Duration;

use super::*;

impl<S: Inspectable> Panel<S> {
    /// The texts to the right of a label.
    fn beside(&mut self, label: &str) -> Vec<String> {
        self.0.run_steps(3);
        let place = self.0.get_by_label(label).rect();
        let cells = self.0.query_all_by_role(egui::Role::Label);
        let cells =
            cells.filter(|it| place.y_range().contains(it.rect().center().y) && it.rect().left() > place.right());
        cells.filter_map(|cell| cell.value()).filter(|text| !text.is_empty()).collect()
    }
}

#[test]
fn systems_say_what_is_known_of_them_and_no_more() {
    let mut world = farm().world;
    world.start_profiling_with(|| Duration::ZERO);
    let mut panel = Panel::of(world);
    assert_eq!(panel.click("Systems").beside("suffer"), ["no samples", "scalar"]);
    assert_eq!(panel.click("Step").beside("suffer"), ["too short", "1", "scalar"]);
    assert_eq!(panel.click("suffer").beside("suffer"), ["off", "scalar"]);
    assert_eq!(panel.click("Step").click("suffer").beside("suffer"), ["no samples", "scalar"]);

    assert_eq!(panel.beside("shear")[..2], ["too short", "3"]);
    run(panel.world(), 10);
    assert!(!panel.beside("shear").contains(&"3".into()), "its stage has stopped running");
}

#[test]
fn systems_are_sorted_by_their_share_of_the_step() {
    let mut world = farm().world;
    world.start_profiling_with(crate::running::counting_clock);
    run(&mut world, 40);
    let mut panel = Panel::of(world);
    panel.click("Systems");
    let tops = ["walk", "breed", "shear", "count_dusks"].map(|name| panel.0.get_by_label(name).rect().top());
    assert!(tops.is_sorted(), "they ran 40 times, 10, 6 and once: {tops:?}");
    let share = |row: Vec<String>| row[0].trim_end_matches('%').parse::<f32>().unwrap();
    assert!((share(panel.beside("walk")) / share(panel.beside("breed")) - 4.0).abs() < 0.3);
}

#[test]
fn events_are_those_before_the_step_that_is_shown() {
    let Farm { world, .. } = farm();
    let mut panel = Panel::of(world);
    panel.world().set_enabled(System::Shear, false);
    run(panel.world(), 170);
    let steps = |panel: &mut Panel<Schema>| {
        panel.0.run_steps(2);
        let step = |text: String| text.strip_prefix("step ")?.split_once(':')?.0.parse::<u64>().ok();
        Vec::from_iter(panel.0.query_all_by_label_contains("(from: ").filter_map(|line| step(line.value()?)))
    };
    for (step, listed) in [("50", 0..50), ("160", 96..160), ("50", 0..50)] {
        assert_eq!(steps(panel.click("Events").type_into("Go to step", step)), Vec::from_iter(listed.rev()));
    }
    run(panel.world(), 20);
    assert_eq!(steps(&mut panel), Vec::from_iter((6..70).rev()));
}

#[test]
fn differences_name_their_steps_and_follow_the_world() {
    let mut panel = Panel::of(farm().world);
    panel.click("Step").click("Step").click("Differences").click("Compare with the step before");
    assert_eq!(panel.beside("Value"), ["Step 2", "Step 1"]);
    assert_eq!(panel.beside("Health.current"), ["8.0", "9.0"]);
    assert_eq!(panel.click("Back").beside("Value"), ["Step 1", "Step 0"]);
    assert_eq!(panel.beside("Health.current"), ["9.0", "10.0"]);

    let (inspector, world) = panel.0.state_mut();
    inspector.compare(world, &farm().world);
    assert_eq!(panel.click("Step").beside("Value"), ["Ours at step 1", "Theirs at step 0"]);
}
