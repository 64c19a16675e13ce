use egui::{ComboBox, Modifiers, Rect, Window, pos2, vec2};

use super::*;

const PICTURE: Pos2 = pos2(40.0, 500.0);

/// A window with a text field and a drop-down list.
struct Scene {
    router: Router,
    window: Rect,
    field: Rect,
    list: Rect,
    edits_ended: u32,
}

impl Scene {
    fn new() -> Self {
        let nowhere = Rect::NOTHING;
        let mut scene =
            Self { router: Router::default(), window: nowhere, field: nowhere, list: nowhere, edits_ended: 0 };
        (0..3).for_each(|_| _ = scene.frame([]));
        scene
    }

    /// Returns whether the panel took the pointer, and the keys.
    fn frame(&mut self, events: impl Into<Vec<Event>>) -> (bool, bool) {
        self.run(events.into(), false)
    }

    fn run(&mut self, events: Vec<Event>, closes: bool) -> (bool, bool) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(960.0, 600.0)));
        let input = RawInput { events, screen_rect, ..RawInput::default() };
        let panel = |context: &Context| {
            let window = Window::new("Panel").default_pos([400.0, 20.0]).show(context, |ui| {
                let field = ui.text_edit_singleline(&mut String::new());
                self.edits_ended += u32::from(field.lost_focus());
                self.field = field.rect;
                self.list = ComboBox::from_id_salt("list").show_ui(ui, |ui| ui.label("item")).response.rect;
                ui.allocate_space(ui.available_size());
            });
            self.window = window.unwrap().response.rect;
        };
        let output = if closes { self.router.close(input, panel) } else { self.router.run(input, panel) };
        output.drop_without_applying_deltas();
        (self.router.has_pointer, self.router.has_keyboard)
    }

    fn click(&mut self, at: Pos2) -> [bool; 2] {
        let taken = [true, false].map(|pressed| self.frame([Event::PointerMoved(at), button(at, pressed)]).0);
        self.frame([]);
        taken
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

#[test]
fn a_drag_of_the_edge_is_the_panels_from_press_to_release() {
    let mut scene = Scene::new();
    let (before, edge) = (scene.window, scene.window.left_center() - vec2(2.0, 0.0));
    let end = edge - vec2(100.0, 0.0);
    for event in [button(edge, true), Event::PointerMoved(end), Event::PointerMoved(end), button(end, false)] {
        assert_eq!(scene.frame([event]), (true, false));
    }
    assert!(scene.window.left() < before.left() - 50.0);
    assert_eq!(scene.click(PICTURE), [false; 2]);
}

#[test]
fn a_click_that_is_over_within_a_frame_counts_where_it_was() {
    let mut scene = Scene::new();
    let edge = scene.window.left_center() - vec2(2.0, 0.0);
    for (at, is_taken) in [(edge, true), (scene.window.center(), true), (PICTURE, false)] {
        assert_eq!(scene.frame([button(at, true), button(at, false), Event::PointerMoved(PICTURE)]).0, is_taken);
    }
}

#[test]
fn the_wheel_is_the_panels_over_it_and_a_drag_from_the_picture_is_not() {
    let mut scene = Scene::new();
    let inside = scene.window.center();
    assert!(scene.frame([Event::PointerMoved(inside)]).0);
    for event in [button(PICTURE, true), Event::PointerMoved(inside), button(inside, false)] {
        assert!(!scene.frame([event]).0);
    }
}

#[test]
fn what_closes_a_list_or_ends_an_edit_does_nothing_else() {
    let mut scene = Scene::new();
    for widget in [scene.list.center(), scene.field.center()] {
        scene.click(widget);
        assert_eq!([scene.click(PICTURE), scene.click(PICTURE)], [[true; 2], [false; 2]]);

        scene.click(widget);
        for events in [vec![key(Key::Escape, true)], vec![], vec![key(Key::Escape, false)]] {
            assert!(scene.frame(events).1);
        }
        assert!(!scene.frame([key(Key::Escape, true), key(Key::Escape, false)]).1);
    }
}

#[test]
fn closing_ends_the_edit_and_gives_the_keys_back() {
    let mut scene = Scene::new();
    scene.click(scene.field.center());
    assert_eq!(scene.run(Vec::new(), true), (false, false));
    assert_eq!(scene.edits_ended, 1);
    assert_eq!(scene.frame([]), (false, false));
}

#[test]
fn a_click_picks_the_nearest_disc_that_it_is_on() {
    let mut scene = Scene::new();
    let under_panel = scene.window.center();
    let discs = [
        ("lost", pos2(f32::NAN, 0.0), 5.0),
        ("large", PICTURE, 30.0),
        ("tiny", PICTURE + vec2(20.0, 0.0), 1.0),
        ("hidden", under_panel, 30.0),
    ];
    let cases = [(5.0, Some("large")), (15.0, Some("tiny")), (-31.0, None)];
    for (at, picked) in cases.map(|(x, picked)| (PICTURE + vec2(x, 0.0), picked)) {
        scene.frame([button(at, true)]);
        assert_eq!(scene.router.pick(discs.into_iter()), picked);
        assert_eq!([scene.router.has_pointer, scene.frame([button(at, false)]).0], [picked.is_some(); 2]);
    }
    scene.frame([button(under_panel, true), button(under_panel, false)]);
    assert_eq!(scene.router.pick(discs.into_iter()), None);

    scene.click(scene.list.center());
    scene.frame([button(PICTURE, true)]);
    assert_eq!(scene.router.pick(discs.into_iter()), None);
}
