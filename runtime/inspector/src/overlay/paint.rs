//! egui's triangles, drawn by macroquad.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{Color32, TextureId};
use macroquad::prelude::*;

/// macroquad draws fewer than 5,000 indices at a time.
const BATCH: usize = 3 * 1024;

#[derive(Default)]
pub struct Painter {
    textures: HashMap<TextureId, Texture2D>,
    primitives: Vec<ClippedPrimitive>,
    /// egui is done with these once the primitives have been drawn.
    stale: Vec<TextureId>,
    pixels_per_point: f32,
}

/// macroquad's blending multiplies by alpha, which egui has done already. White is the colour of a glyph's edge.
fn straight(color: Color32) -> [u8; 4] {
    if color.a() == 0 { [255, 255, 255, 0] } else { color.to_srgba_unmultiplied() }
}

impl Painter {
    pub fn prepare(&mut self, context: &egui::Context, mut output: egui::FullOutput) {
        self.stale.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        self.stale.extend(output.textures_delta.free.drain());
        let deltas = output.textures_delta.set.drain().flat_map(|(id, all)| all.into_iter().map(move |it| (id, it)));
        for (id, ImageDelta { image: ImageData::Color(image), pos, .. }) in deltas {
            let [width, height] = image.resolution().map(|length| length as u16);
            let image = Image { bytes: image.pixels().iter().copied().flat_map(straight).collect(), width, height };
            match self.textures.get(&id).zip(pos) {
                Some((texture, [x, y])) => texture.update_part(&image, x as i32, y as i32, width.into(), height.into()),
                None => drop(self.textures.insert(id, Texture2D::from_image(&image))),
            }
        }
        self.pixels_per_point = output.pixels_per_point;
        self.primitives = context.tessellate(output.shapes, output.pixels_per_point);
    }

    pub fn draw(&self) {
        let scale = self.pixels_per_point / screen_dpi_scale();
        for ClippedPrimitive { clip_rect, primitive } in &self.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let clip = (*clip_rect * self.pixels_per_point).round_to_pixels(1.0);
            clip_to(Some((clip.left() as i32, clip.top() as i32, clip.width() as i32, clip.height() as i32)));
            for indices in mesh.indices.chunks(BATCH) {
                let vertices = indices.iter().map(|&index| {
                    let egui::epaint::Vertex { pos, uv, color } = mesh.vertices[index as usize];
                    let (position, color) = (vec3(pos.x, pos.y, 0.0) * scale, color.to_srgba_unmultiplied());
                    Vertex { position, uv: vec2(uv.x, uv.y), color, normal: Vec4::ZERO }
                });
                let (indices, texture) =
                    ((0..indices.len() as u16).collect(), self.textures.get(&mesh.texture_id).cloned());
                draw_mesh(&Mesh { vertices: vertices.collect(), indices, texture });
            }
        }
        clip_to(None);
    }
}

/// Draws with the default camera, and puts the game's back.
pub fn on_screen(draw: impl FnOnce()) {
    push_camera_state();
    set_default_camera();
    draw();
    pop_camera_state();
}

#[allow(unsafe_code)]
fn clip_to(pixels: Option<(i32, i32, i32, i32)>) {
    // SAFETY: the reference to macroquad's context ends with this statement, and no other is live during it.
    unsafe { get_internal_gl() }.quad_gl.scissor(pixels);
}
