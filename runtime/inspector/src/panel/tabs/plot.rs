//! A bar for each recent step, with a band for each system and flush.

use ecsgen_runtime::inspect::{Inspectable, Profile};
use egui::ecolor::Hsva;
use egui::{Align2, Color32, Rect, Sense, TextStyle, Ui, pos2, vec2};

use super::widgets::named;
use super::{Role, egui};

const BARS: usize = 120;
const HEIGHT: f32 = 90.0;

/// That of the system or flush at this position of the profile. Steps of the golden ratio keep neighbours apart.
pub fn color(position: usize) -> Color32 {
    Hsva::new((0.55 + position as f32 * 0.618).fract(), 0.7, 0.75, 1.0).into()
}

pub fn plot<S: Inspectable>(ui: &mut Ui, profile: &Profile<S>) {
    let (mut tops, mut bands) = ([0.0_f32; BARS], Vec::new());
    // An observer's time is part of that of the flush that calls it.
    for (position, figures) in profile.iter().enumerate().filter(|(_, figures)| !figures.is_observer()) {
        // A frame system may have many samples between two steps, of which the last is drawn.
        let mut times = [0.0; BARS];
        for sample in figures.samples.iter().filter(|sample| profile.round() - sample.round < BARS as u64) {
            times[BARS - 1 - (profile.round() - sample.round) as usize] = sample.time.as_secs_f32() * 1e6;
        }
        for (bar, time) in times.into_iter().enumerate().filter(|(_, time)| *time > 0.0) {
            bands.push((bar, tops[bar], time, color(position)));
            tops[bar] += time;
        }
    }
    let highest = tops.into_iter().fold(0.0, f32::max);
    let caption = match highest > 0.0 {
        true => format!("Longest of the last {BARS} steps: {highest:.0} µs"),
        false => "No step has been timed".to_owned(),
    };

    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    named(&response, Role::Image, || caption.clone());
    let (painter, scale) = (ui.painter_at(area), vec2(area.width() / BARS as f32, (HEIGHT - 16.0) / highest));
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    for (bar, bottom, time, color) in bands {
        let corner = pos2(area.left() + bar as f32 * scale.x, area.bottom() - (bottom + time) * scale.y);
        painter.rect_filled(Rect::from_min_size(corner, vec2(1.0, time) * scale), 0.0, color);
    }
    let font = TextStyle::Small.resolve(ui.style());
    painter.text(area.min + vec2(4.0, 2.0), Align2::LEFT_TOP, caption, font, ui.visuals().text_color());
}
