//! The table, the tree, docs on hover, and edits of whole entities.

use super::*;
use crate::grove::{self, grove};

impl<S: Inspectable> Panel<S> {
    /// The indices of the entities in the rows in view.
    pub(super) fn rows(&mut self) -> Vec<u32> {
        self.0.run_steps(2);
        let rows = self.0.query_all_by(|node| node.toggled().is_some() && node.role() == egui::Role::Button);
        let index = |label: String| label.split_once(' ')?.1.split_once('v')?.0.parse().ok();
        rows.filter_map(|row| index(row.accesskit_node().label()?)).collect()
    }

    fn tooltip(&mut self, label: &str, doc: &str) -> &mut Self {
        assert_eq!(self.count(doc), 0);
        self.0.get_all_by_label(label).last().unwrap().hover();
        self.0.run_steps(4);
        self.shows(doc)
    }
}

fn weighed_farm() -> Panel<Schema> {
    let Farm { mut world, sheep, .. } = farm();
    for (sheep, current) in sheep.into_iter().zip([0.1, -20.0, 123456.5]) {
        world.set(sheep, Health { current, max: 10.0 }).unwrap();
    }
    world.get_mut::<Papers>(sheep[1]).unwrap().name = "Dolly".into();
    let mut panel = Panel::of(world);
    panel.0.set_size([2000.0, 600.0].into());
    panel
}

#[test]
fn a_heading_sorts_and_its_numbers_end_under_it() {
    let mut panel = weighed_farm();
    assert_eq!(panel.click("Sort by Health.current").rows(), [1, 0, 2, 3]);
    let wide = panel.0.get_by_label("123456.500").rect().width() / panel.0.get_by_label("0.100").rect().width();
    assert!((wide - 2.0).abs() < 0.05, "the column widens, so that no digit is cut off");
    let edges = ["current", "-20.000", "0.100", "123456.500"].map(|text| panel.0.get_by_label(text).rect().right());
    assert!(edges.iter().all(|edge| (edge - edges[0]).abs() <= 1.0), "{edges:?}");
    assert_eq!(panel.click("Sort by Health.current").rows(), [2, 0, 1, 3], "the dog has none, and stays last");
    assert_eq!(panel.click("Sheep 1v1").type_into("1v1 Health.current", "999999").rows(), [1, 2, 0, 3]);
    assert_eq!(panel.click("Sort by Health.current").rows(), [3, 0, 1, 2]);

    panel.click("Close").click("Columns");
    panel.0.get_by_role_and_label(egui::Role::CheckBox, "Health").click();
    assert_eq!((panel.count("Sort by Health"), panel.count("Sort by Wool")), (0, 1));
}

#[test]
fn the_search_takes_words_handles_and_comparisons() {
    let mut panel = weighed_farm();
    for (search, rows) in [
        ("dog", &[3][..]),
        ("doll", &[1]),
        ("3v1", &[3, 0]),
        ("current = 0.1", &[0]),
        ("Health.current>=0.1 wool != 0", &[2]),
        ("wool < 1.5 calm", &[0, 1]),
        ("follows=3v1", &[0]),
        ("friend > 5", &[]),
        ("job > 1", &[]),
        ("job < graze", &[0, 1, 2]),
        ("friend != 0v1 name != dolly", &[0, 2]),
    ] {
        assert_eq!(panel.start_typing("Search", search).rows(), rows, "{search}");
    }
    panel.start_typing("Search", "age > 1").shows("no column is named `age`");
    panel.start_typing("Search", "wool > é").shows("`wool` needs a number");
    panel.start_typing("Search", "wool <> 1").shows("`<>` is none of");
}

#[test]
fn the_search_looks_at_every_item_of_a_list() {
    let (mut world, oaks) = grove(40);
    oaks[2..].iter().for_each(|&oak| world.link(oaks[0], grove::ecs::Shades, oak).unwrap());
    world.link(oaks[1], grove::ecs::Shades, oaks[2]).unwrap();
    world.set(oaks[5], grove::ecs::Crop(Some(grove::ecs::Fruit::Nut { weight: 7 }))).unwrap();
    let mut panel = Panel::of(world);
    for (search, rows) in [
        ("shades = 39v1", &[0][..]),
        ("39v1", &[0, 39]),
        ("shades != 39v1", &[1]),
        ("more", &[]),
        ("crop = some", &[5]),
        ("crop = nut", &[5]),
        ("crop = 7", &[5]),
    ] {
        assert_eq!(panel.start_typing("Search", search).rows(), rows, "{search}");
    }
    for odd in ["=", "!", "!=", "é!=İ", "< <", "height<", "height = = 1", "4294967296v1", "\0", "height>1e999"] {
        assert_eq!(panel.start_typing("Search", odd).rows(), [0; 0], "{odd}");
    }
}

#[test]
fn a_nan_is_sorted_last_and_is_found() {
    let (mut world, oaks) = grove(4);
    for (oak, height) in oaks.into_iter().zip([-f32::NAN, f32::INFINITY, 1.0, f32::NEG_INFINITY]) {
        world.get_mut::<grove::ecs::Trunk>(oak).unwrap().height = height;
    }
    let mut panel = Panel::of(world);
    assert_eq!(panel.click("Sort by Trunk.height").rows(), [3, 2, 1, 0]);
    for (search, rows) in [("height = nan", &[0][..]), ("height != 1", &[3, 1, 0]), ("height >= 1", &[2, 1])] {
        assert_eq!(panel.start_typing("Search", search).rows(), rows, "{search}");
    }
}

#[test]
fn sorted_rows_are_counted_against_the_world_that_they_were_made_of() {
    let Farm { world, dog, .. } = farm();
    let mut panel = Panel::of(world);
    panel.click("Sort by entity").world().despawn(dog).unwrap();
    for _ in 0..4 {
        assert!(panel.frame([]).0.query_by_label("4 of 3 entities").is_none());
    }
    panel.shows("3 of 3 entities");
}

#[test]
fn widening_the_window_leaves_the_entity_its_width() {
    let window = |ui: &mut egui::Ui, (inspector, world): &mut (Inspector<_>, World<_>)| inspector.window(ui, world);
    let mut panel = Panel(Harness::builder().with_size(SIZE).build_ui_state(window, (<_>::default(), farm().world)));
    let lefts = |panel: &Panel<Schema>| ["Resume", "Entity 0v1"].map(|it| panel.0.get_by_label(it).rect().left());
    let before = lefts(panel.click("Step").click("Sheep 0v1"));
    let [edge, near, far] = [7.0, 30.0, 90.0].map(|left| egui::pos2(before[0] - left, 300.0));
    for event in [Event::PointerMoved(edge), button(edge, true), Event::PointerMoved(near), Event::PointerMoved(far)] {
        panel.frame([event]).frame([]);
    }
    let after = lefts(panel.frame([button(far, false)]).frame([]));
    assert!(after[0] < before[0] - 50.0 && (after[1] - before[1]).abs() < 2.0, "{before:?} to {after:?}");
}

#[test]
fn a_large_world_is_sorted_and_searched_over_many_frames() {
    let (mut world, oaks) = grove(100_000);
    world.get_mut::<grove::ecs::Trunk>(oaks[77_777]).unwrap().height = -1.0;
    let mut panel = Panel::of(world);
    panel.click("Sort by Trunk.height").shows("% done");
    assert!((0..20).any(|_| panel.count("100000 of 100000 entities") == 1));
    assert_eq!(panel.rows()[..2], [77_777, 0]);
    panel.start_typing("Search", "height < 0").shows("% done");
    assert!((0..20).any(|_| panel.count("1 of 100000 entities") == 1));
}

#[test]
fn the_tree_is_folded_and_scrolls_to_what_the_host_selects() {
    let (mut world, oaks) = grove(20_000);
    world.link_batch(oaks[2..].iter().copied(), grove::ecs::SeededBy, oaks[1]).unwrap();
    world.link(oaks[1], grove::ecs::SeededBy, oaks[0]).unwrap();
    [(0, 1), (1, 0)]
        .into_iter()
        .for_each(|(one, other)| world.link(oaks[one], grove::ecs::Shades, oaks[other]).unwrap());
    let mut panel = Panel::of(world);
    assert!((20..80).contains(&panel.click("Tree").shows("19998 below").rows().len()));
    assert_eq!(panel.click("Collapse 1v1").rows(), [0, 1]);
    assert_eq!(panel.click("Collapse all").rows(), [0]);
    panel.click("Expand all").0.state_mut().0.select(oaks[15_000]);
    assert!(panel.shows("20000 rows").shows("Entity 15000v1").rows().contains(&15_000));
    assert_eq!(panel.click("Relation").click("Shades").shows("also above").rows(), [0, 1, 0]);
}

#[test]
fn docs_are_shown_on_hover() {
    let mut panel = Panel::of(grove(1).0);
    panel.tooltip("Sort by Trunk.height", "In metres.").click("Oak 0v1");
    panel.click("Columns").choose("None").click("Entities");
    panel.tooltip("Trunk", "What it stands on.").tooltip("height", "In metres.");
    panel.click("0v1 Season").tooltip("Summer", "In leaf.").click("Systems").tooltip("rise", "Trees grow slowly.");
}

#[test]
fn entities_are_spawned_given_components_linked_and_despawned() {
    let Farm { world, dog, .. } = farm();
    let mut panel = Panel::of(world);
    panel.click("Spawn an entity").click("Sheep").click("Add a component").choose("Sick");
    let lamb = panel.shows("Entity 4v1").0.state().0.selected().unwrap();
    let has =
        |panel: &mut Panel<Schema>| (panel.world().has::<Sick>(lamb), panel.world().target::<Follows>(lamb).is_some());
    assert_eq!(has(panel.type_into("New Follows target of 4v1", "3v1")), (true, true));
    assert_eq!(has(panel.click("Remove 4v1 Sick").click("Unlink 4v1 from 3v1")), (false, false));

    panel.click("Pick a Follows target").0.state_mut().0.select(dog);
    assert_eq!(has(panel.shows("Entity 4v1")), (false, true));
    panel.click("Pick a Follows target").click("Sheep 1v1");
    panel.shows("Cannot link 4v1 to 1v1 by `Follows`: a `Sheep` cannot be a target of `Follows`");
    panel.click("Clone").shows("6 of 6 entities").click("Despawn").shows("It is not alive.").click("Previous");
    panel.type_into("New Follows target of 4v1", "5v1").shows("Cannot link 4v1 by `Follows`: entity 5v1 is not alive");

    let mut panel = Panel::of(grove(0).0);
    panel
        .click("Spawn an entity")
        .click("Ivy")
        .shows("Cannot spawn `Ivy`: archetype `Ivy` requires `Host`, which has no");
}
