//! The text that is being typed. The inspector holds it and not egui, since it must outlive its widget.

use ecsgen_runtime::inspect::{Identity, Inspectable, Spot};
use ecsgen_runtime::{Entity, World};

/// What a text is typed for.
#[derive(Clone, Debug, PartialEq)]
pub enum Field<S: Inspectable> {
    /// The value that the field shows.
    Value(Spot<S>),
    /// A replacement for a handle or a `None`. The field starts empty.
    Handle(Spot<S>),
    /// A new target for this source.
    Target(Entity, S::Relation),
    /// The step to go to.
    Step,
}

impl<S: Inspectable> Field<S> {
    /// That of the entity which it is a field of, or else of the world.
    pub fn owner(&self, world: &World<S>) -> Identity {
        world.identity(match self {
            Self::Value(spot) | Self::Handle(spot) => spot.item.entity(),
            Self::Target(source, _) => Some(*source),
            Self::Step => None,
        })
    }
}

pub struct Draft<S: Inspectable> {
    pub field: Field<S>,
    /// Whose the field was. The game may load, restore or pass another world before the text is finished.
    pub owner: Identity,
    pub text: String,
    /// A field that is only entered and left must not put back a value that the game has changed meanwhile.
    is_typed: bool,
}

pub struct Typing<S: Inspectable> {
    draft: Option<Draft<S>>,
    finished: Vec<Draft<S>>,
}

impl<S: Inspectable> Default for Typing<S> {
    fn default() -> Self {
        Self { draft: None, finished: Vec::new() }
    }
}

impl<S: Inspectable> Typing<S> {
    /// The text of the field, if it is the one that is being typed in.
    pub fn text_of(&self, world: &World<S>, field: &Field<S>) -> Option<&str> {
        self.draft
            .as_ref()
            .filter(|draft| draft.field == *field && draft.owner == field.owner(world))
            .map(|draft| &*draft.text)
    }

    /// Makes this the field that is being typed in, which finishes any other.
    pub fn set(&mut self, world: &World<S>, field: Field<S>, text: String, has_changed: bool) {
        if self.text_of(world, &field).is_none() {
            self.finish();
        }
        let is_typed = has_changed || self.draft.as_ref().is_some_and(|draft| draft.is_typed);
        self.draft = Some(Draft { owner: field.owner(world), field, text, is_typed });
    }

    pub fn finish(&mut self) {
        self.finished.extend(self.draft.take().filter(|draft| draft.is_typed));
    }

    pub fn cancel(&mut self) {
        self.draft = None;
    }

    pub fn has_finished(&self) -> bool {
        !self.finished.is_empty()
    }

    pub fn take_finished(&mut self) -> Vec<Draft<S>> {
        std::mem::take(&mut self.finished)
    }
}
