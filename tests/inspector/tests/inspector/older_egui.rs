//! The panel under egui 0.36, in a program that has 0.38 too.

use ecsgen_inspector::Inspector;
use egui_0_36::{Context, Event, Modifiers, PointerButton, RawInput, Rect, pos2};

use crate::farm::ecs::Health;
use crate::farm::{Farm, farm};

#[test]
fn every_page_is_drawn_and_a_value_is_edited() {
    let (Farm { mut world, sheep, .. }, mut inspector, mut context) =
        (farm(), Inspector::default(), Context::default());
    context.enable_accesskit();
    inspector.select(sheep[0]);
    let mut frame = |events| {
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(800.0, 800.0)));
        context.begin_pass(RawInput { events, screen_rect, ..RawInput::default() });
        // This is what bevy_egui hands out.
        let borrowed: &mut Context = &mut context;
        inspector.window(borrowed, &mut world);
        let mut output = context.end_pass();
        output.textures_delta.clear();
        output.platform_output.accesskit_update.unwrap().nodes
    };
    let pages = ["Tree", "Tables", "Resources", "Systems", "Events", "Differences"];
    for label in ["0v1 Health.current", "Step"].into_iter().chain(pages) {
        let [_, _, nodes] = [(); 3].map(|()| frame(Vec::new()));
        let place = nodes.iter().find(|(_, node)| node.label() == Some(label)).expect(label).1.bounds().unwrap();
        let pos = pos2((place.x0 + place.x1) as f32 / 2.0, (place.y0 + place.y1) as f32 / 2.0);
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        for event in [Event::PointerMoved(pos), button(true), button(false), Event::Text("50".into())] {
            frame(vec![event]);
        }
    }
    assert_eq!(world.get::<Health>(sheep[0]).unwrap().current, 49.0);
}
