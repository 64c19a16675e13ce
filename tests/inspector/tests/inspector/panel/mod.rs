//! The panel, driven as a user would.

mod entities;
mod features;
mod numbers;
mod pages;
mod replacing;
mod typing;

use ecsgen_inspector::Inspector;
use ecsgen_inspector::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use ecsgen_runtime::World;
use ecsgen_runtime::inspect::Inspectable;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::farm::ecs::*;
use crate::farm::{Farm, farm, run};
use crate::plain;

const SIZE: [f32; 2] = [800.0, 1200.0];

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

struct Panel<S: Inspectable>(Harness<'static, (Inspector<S>, World<S>)>);

impl<S: Inspectable> Panel<S> {
    fn of(world: World<S>) -> Self {
        let show = |ui: &mut egui::Ui, (inspector, world): &mut (Inspector<S>, World<S>)| inspector.show(ui, world);
        Self(Harness::builder().with_size(SIZE).build_ui_state(show, (Inspector::default(), world)))
    }

    fn world(&mut self) -> &mut World<S> {
        &mut self.0.state_mut().1
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.0.run_steps(2);
        self.0.get_by_label(label).click();
        self.0.run_steps(2);
        self
    }

    /// Clicks an option whose name is a heading too.
    #[track_caller]
    fn choose(&mut self, label: &str) -> &mut Self {
        self.0.get_by_role_and_label(egui::Role::Button, label).click();
        self.0.run_steps(2);
        self
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.0.input_mut().events.extend(events);
        self.0.step();
        self
    }

    #[track_caller]
    fn start_typing(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.step();
        self.frame([Event::Text(text.into())])
    }

    #[track_caller]
    fn type_into(&mut self, label: &str, text: &str) -> &mut Self {
        self.start_typing(label, text).0.key_press(Key::Enter);
        self.0.run_steps(2);
        self
    }

    fn count(&mut self, text: &str) -> usize {
        self.0.run_steps(2);
        self.0.query_all_by_label_contains(text).count()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let texts = |this: &Self| {
            let nodes = this.0.query_all_by(|_| true);
            Vec::from_iter(nodes.filter_map(|node| node.accesskit_node().label().or(node.value())))
        };
        assert!(self.count(text) > 0, "no `{text}` in {:?}", texts(self));
        self
    }
}

#[test]
fn tables_lead_to_entities_and_links_are_followed() {
    let Farm { world, sheep, dog } = farm();
    let mut panel = Panel::of(world);
    panel.click("Tables").shows("4 entities in").shows("Scared").click("Dog").shows("1 of 4 entities");
    panel.click("Dog 3v1").shows("Follows sources").click("Sheep 0v1");
    assert_eq!(panel.0.state().0.selected(), Some(sheep[0]));
    panel.shows("0v1 Mood").shows("0v1 Sick").shows("0v1 Follows to 3v1.pace").click("Previous");
    assert_eq!(panel.0.state().0.selected(), Some(dog));

    panel.click("Filter by archetype").click("any archetype").shows("4 of 4 entities");
    panel.click("Filter by component").choose("Sick").shows("1 of 4 entities");
    panel.click("Filter by state").click("Coat.Shorn").shows("0 of 4 entities");
    panel.type_into("Search", "2v1").shows("Entity 2v1");
}

#[test]
fn a_million_entities_cost_the_rows_in_view() {
    let mut world = plain::ecs::World::default();
    let grains = world.spawn_batch((0..1_000_000).map(|_| plain::ecs::Grain::default()));
    world.insert(grains[999_999], plain::ecs::Marked).unwrap();
    assert_eq!(world.list_entities(Default::default()).rows_tested(), 0);
    let mut panel = Panel::of(world);
    panel.shows("1000000 of 1000000 entities").shows("needs the schema's \"snapshot\" feature");
    assert!((20..80).contains(&panel.count("Grain ")));

    panel.0.get_by_label("Grain 3v1").hover();
    let (unit, delta, modifiers) = (egui::MouseWheelUnit::Point, egui::vec2(0.0, -1e9), Modifiers::NONE);
    panel.0.input_mut().events.push(egui::Event::MouseWheel {
        unit,
        delta,
        modifiers,
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
    });
    panel.0.run_steps(9);
    panel.shows("Grain 999999v1").click("Filter by component").choose("Marked").shows("1 of 1000000 entities");
}

#[test]
fn values_are_edited_in_place_or_refused() {
    let Farm { world, sheep, .. } = farm();
    let mut panel = Panel::of(world);
    panel.world().tick();
    panel.click("Sheep 1v1").type_into("1v1 Health.max", "12.5").type_into("1v1 Papers.name", "Dolly");
    panel.type_into("1v1 Papers.serial", "18446744073709551615").click("1v1 Papers.tame");
    panel.click("1v1 Papers.job").choose("Graze").type_into("Fill 1v1 Papers.friend", "2v1");
    panel.click("Add to 1v1 Papers.meals").click("1v1 Coat").click("Shorn");
    panel.type_into("1v1 Wool", "300").shows("1v1 Wool stays as it is: `300` does not fit `u8`");
    panel.click("Resources").type_into("Day.dusks", "4");

    let world = panel.world();
    let (job, friend) = (Job::Graze { bites: 3 }, world.id(sheep[2]));
    let expected = Papers { name: "Dolly".into(), serial: u64::MAX, tame: true, job, friend, meals: vec![(0, '\0')] };
    assert_eq!(world.get::<Papers>(sheep[1]), Some(&expected));
    assert_eq!(
        (world.get::<Health>(sheep[1]).unwrap().max, world.get::<Wool>(sheep[1]).as_deref().copied()),
        (12.5, Some(Wool(2)))
    );
    assert_eq!((world.state(sheep[1]), world.resources.day.dusks), (Some(Coat::Shorn), 4));
    world.tick();
    assert_eq!(world.resources.seen.papers, 3 + 1);
}

#[test]
fn looking_edits_nothing() {
    let Farm { mut world, sheep, .. } = farm();
    world.set(sheep[0], Position(glam::vec2(f32::NAN, 0.1))).unwrap();
    let mut panel = Panel::of(world);
    panel.click("Sheep 0v1").click("0v1 Health.current").world().tick();
    let before = panel.world().save().unwrap();
    panel.click("0v1 Papers.name").click("0v1 Position.y").click("Entities");
    assert_eq!(panel.world().save().unwrap(), before);
}

#[test]
fn the_game_is_paused_stepped_and_has_systems_switched_off() {
    let Farm { world, sheep, .. } = farm();
    let mut panel = Panel::of(world);
    assert_eq!(panel.click("Pause").world().update(std::time::Duration::from_secs(1)), 0);
    panel.click("Step").click("Next system").click("Next system").shows("step 1, after grow");
    assert_eq!(panel.world().get::<Health>(sheep[0]).unwrap().current, 9.0);
    panel.click("Systems").shows("vectorised").shows("scalar").shows("flush of Morning").shows("Longest of the last");
    panel.click("suffer").click("Step").click("Back").click("Step").click("Resume");
    let world = panel.world();
    assert_eq!((world.time().step, world.is_paused()), (2, false));
    assert_eq!(world.get::<Health>(sheep[0]).unwrap().current, 9.0, "the switch outlasts going back");
}

#[test]
fn the_slider_goes_back_and_a_value_tells_who_changed_it() {
    let mut panel = Panel::of(farm().world);
    run(panel.world(), 10);
    panel.click("Sheep 2v1").click("Who last changed 2v1 Wool").shows("2v1 Wool went from 6 to 7, by `grow` in step 3");
    assert_eq!(panel.click("Go there").world().time().step, 3);

    panel.0.get_by_label("Time").click();
    panel.shows("step 5").click("Step").shows("step 6");
    assert_eq!(panel.world().history_steps(), Some(0..=6));
    assert_eq!(panel.click("History").world().history_bytes(), None);
}

#[test]
fn events_skipped_commands_and_differences_are_listed() {
    let Farm { mut world, dog, .. } = farm();
    world.despawn(dog).unwrap();
    world.resources.stray.0 = Some(dog);
    let mut panel = Panel::of(world);
    panel.click("Step").click("Step").click("Events").shows("step 1: (from: 0v1)");
    panel.shows("step 0: 1 of `breed`, because entity 3v1");
    panel.click("Differences").click("Compare with the step before").shows("Health.current").shows("8.0").shows("9.0");
    panel.0.state_mut().0.compare(&farm().world, &farm().world);
    panel.shows("The worlds are the same.");
}
