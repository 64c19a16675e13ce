//! The schema's `doc` texts.

use alloc::format;
use alloc::string::String;

use super::{Datum, Inspectable, Item, Key, Spot, Work};
use crate::{Kind, World};

/// A schema's texts by path, such as `Health`, `Health.current`, `Job.Graze.bites` or `system walk`.
pub struct Docs {
    /// Each path that has a text, and the text.
    pub texts: &'static [(&'static str, &'static str)],
    /// Each path whose type has texts of its own, and the name of that type.
    pub types: &'static [(&'static str, &'static str)],
}

impl Docs {
    pub(super) const NONE: Self = Self { texts: &[], types: &[] };

    /// The path, then its type, then what that type stands for.
    fn aliases<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        core::iter::successors(Some(path), |path| look_up(self.types, path))
    }

    fn text(&self, path: &str) -> Option<&'static str> {
        self.aliases(path).find_map(|path| look_up(self.texts, path))
    }

    fn part(&self, path: &str, name: &str) -> String {
        format!("{}.{name}", self.aliases(path).last().unwrap_or(path))
    }
}

fn look_up(list: &[(&str, &'static str)], path: &str) -> Option<&'static str> {
    list.iter().find(|(known, _)| *known == path).map(|(_, found)| *found)
}

/// The `doc` of the archetype, component, partition, relation, resource or event with this name.
pub fn doc_of<S: Inspectable>(name: &str) -> Option<&'static str> {
    S::DOCS.text(name)
}

impl<S: Inspectable> Work<S> {
    /// The `doc` of the system, or of the stage of the flush.
    pub fn doc(self) -> Option<&'static str> {
        S::DOCS.text(&match self {
            Self::System(system) => format!("system {}", system.name()),
            Self::Flush(stage) => format!("stage {}", stage.name()),
        })
    }
}

impl<S: Inspectable> World<S> {
    /// The `doc` of an item or a field, or else that of its type.
    pub fn spot_doc(&self, spot: &Spot<S>) -> Option<&'static str> {
        S::DOCS.text(&self.doc_path(spot)?)
    }

    /// The `doc` of a variant or a state that the spot can have.
    pub fn variant_doc(&self, spot: &Spot<S>, variant: &str) -> Option<&'static str> {
        S::DOCS.text(&S::DOCS.part(&self.doc_path(spot)?, variant))
    }

    fn doc_path(&self, spot: &Spot<S>) -> Option<String> {
        let mut path = String::from(match spot.item {
            Item::Archetype(entity) => self.archetype_of(entity)?.name(),
            Item::State(_, partition) => partition.name(),
            Item::Component(_, component) => component.name(),
            Item::Targets(_, relation) | Item::Sources(_, relation) | Item::Payload(_, relation, _) => relation.name(),
            // The `local` state `system.Type` has the docs of its type.
            Item::Resource(name) => name.rsplit('.').next()?,
            Item::Row(_) | Item::Clock | Item::FreeHandles => return None,
        });
        let mut whole = Spot::from(spot.item);
        for &key in &spot.path {
            if let Key::Field(field) = key {
                if let Some(Datum::Variant { name, .. }) = self.read_up_to(&whole, 0) {
                    path = S::DOCS.part(&path, name);
                }
                path = S::DOCS.part(&path, field);
            }
            whole.path.push(key);
        }
        Some(path)
    }
}
