//! A relation as a tree, with each target above its sources.

use ecsgen_runtime::Kind;
use ecsgen_runtime::inspect::{Inspectable, TreeRow};
use egui::{Align, Rect, RichText, Sense, Ui, Vec2, vec2};

use super::entities::kinds;
use super::widgets::{ROW_HEIGHT, choice, named, row, row_name, rows, text_in, triangle};
use super::{Panel, Role, egui};
use crate::actions::Action;
use crate::text::title;
use crate::tree::Tree;

const INDENT: f32 = 12.0;
/// A row that is deeper is indented no further, and tells its depth.
const DEEPEST: usize = 10;
const NAME_WIDTH: f32 = 130.0;
const NOTE_WIDTH: f32 = 160.0;

impl<S: Inspectable> Panel<'_, S> {
    pub(super) fn tree(&mut self, ui: &mut Ui) {
        let tree = &mut self.inspector.tree;
        let Some(relation) = tree.relation else { return };
        ui.horizontal(|ui| {
            if let Some(relation) = choice(ui, "Relation", relation.name(), kinds::<S, _>()) {
                *tree = Tree::of(Some(relation), true);
            }
            for (label, starts_open) in [("Expand all", true), ("Collapse all", false)] {
                if ui.button(label).clicked() {
                    *tree = Tree::of(tree.relation, starts_open);
                }
            }
            tree.refresh(self.world, self.now);
            ui.label(if tree.rows.is_empty() { "no pairs".into() } else { format!("{} rows", tree.rows.len()) });
        });
        self.selected_entity(ui);

        let is_new = std::mem::take(&mut self.inspector.selection.is_new);
        let (wanted, all) = (self.inspector.selected().filter(|_| is_new), &self.inspector.tree.rows);
        let (count, reveal) = (all.len(), wanted.and_then(|entity| all.iter().position(|row| row.entity == entity)));
        ui.push_id("tree", |ui| {
            rows(ui, count, reveal, |ui, positions| {
                positions.for_each(|position| self.tree_row(ui, position, self.inspector.tree.rows[position]));
            })
        });
    }

    fn tree_row(&mut self, ui: &mut Ui, position: usize, TreeRow { entity, depth, sources, is_repeat, .. }: TreeRow) {
        let (name, indent) = (title(self.world, entity), depth.min(DEEPEST) as f32 * INDENT);
        let width = indent + ROW_HEIGHT + NAME_WIDTH + NOTE_WIDTH;
        let (whole, response) = row(ui, width, position, self.inspector.selected() == Some(entity), &name);
        if response.clicked() {
            self.act(Action::Select(entity));
        }
        let after = |left, width| Rect::from_min_size(whole.min + vec2(left, 0.0), vec2(width, ROW_HEIGHT));
        if sources > 0 && !is_repeat {
            let (arrow, is_open) = (after(indent, ROW_HEIGHT), self.inspector.tree.is_open(entity));
            let toggle = ui.interact(arrow, response.id.with("toggle"), Sense::click());
            named(&toggle, Role::Button, || format!("{} {entity}", if is_open { "Collapse" } else { "Expand" }));
            triangle(ui, arrow, if is_open { Vec2::DOWN } else { Vec2::RIGHT });
            if toggle.clicked() {
                self.inspector.tree.toggle(entity);
            }
        }
        row_name(ui, after(indent + ROW_HEIGHT, NAME_WIDTH), &name);
        let notes = [
            is_repeat.then(|| "also above".to_owned()),
            (sources > 0 && !is_repeat).then(|| format!("{sources} below")),
            (depth > DEEPEST).then(|| format!("depth {depth}")),
        ];
        let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
        text_in(ui, after(width - NOTE_WIDTH, NOTE_WIDTH), Align::Min, RichText::new(notes).weak());
    }
}
