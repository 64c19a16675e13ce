//! Moving saved values from one item to another, among the components of an entity or among the resources.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use crate::codec::{Notes, Shape, Value, excerpt};
use crate::renames::{FormerPlace, Namespace, Renames};

/// The value of one item, taken apart.
#[derive(Debug)]
pub(crate) struct Held<'a> {
    /// The present name, if the item has one.
    pub name: Cow<'a, str>,
    pub value: Value,
    /// Whether it was saved as a struct, or is what a move has left of a whole value.
    pub is_struct: bool,
    /// Whether a move or a hook may have taken from it.
    pub is_opened: bool,
    /// Whether a hook may have changed it, which allows floats to be rounded.
    pub is_edited: bool,
}

impl<'a> Held<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, value: Value, saved_as: Option<&Shape>) -> Self {
        let is_struct = matches!(saved_as, Some(Shape::Struct(_)));
        Self { name: name.into(), value, is_struct, is_opened: false, is_edited: false }
    }

    /// Whether all that it held has gone elsewhere, so that nothing is lost with it.
    pub fn is_emptied(&self) -> bool {
        self.is_opened && self.is_struct && is_empty(&self.value)
    }

    /// Whether it is a value for an item of this shape. An emptied one still says that its entity has the item.
    pub fn can_fill(&self, shape: &Shape) -> bool {
        !self.is_emptied() || matches!(shape, Shape::Struct(_))
    }
}

fn is_empty(value: &Value) -> bool {
    matches!(value, Value::Map(entries) if entries.is_empty())
}

/// Those of a schema's former places that a save has.
pub(crate) struct Moves(Vec<&'static FormerPlace>);

impl Moves {
    /// `saved` gives the shape in which an item was saved.
    pub fn of<'s, S: Renames>(namespace: Namespace, saved: impl Fn(&str) -> Option<&'s Shape>) -> Self {
        let has = |place: &FormerPlace, shape: &Shape| match place.path {
            [] => !(place.keeps_structs && matches!(shape, Shape::Struct(_))),
            path => path.iter().try_fold(shape, |shape, name| shape.field(name)).is_some(),
        };
        let places = S::FORMER_PLACES.iter().filter(|place| place.namespace == namespace);
        Self(places.filter(|place| saved(place.source).is_some_and(|shape| has(place, shape))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a value moves into the item or out of it.
    pub fn involve(&self, name: &str) -> bool {
        self.0.iter().any(|place| place.item == name || place.source == name)
    }

    /// A value stays where it is if its new place has a saved one.
    pub fn apply(&self, values: &mut Vec<Held<'_>>, notes: &mut Notes) {
        // All are taken before any is put, since an item can give up its fields and become one of them.
        let mut taken: Vec<(&FormerPlace, Value)> = Vec::new();
        for &place in &self.0 {
            let is_claimed = taken.iter().any(|(other, _)| (other.item, other.field) == (place.item, place.field));
            if is_claimed || values.iter().any(|held| self.occupies(held, place)) {
                continue;
            }
            if let Some(source) = values.iter_mut().find(|held| held.name == place.source) {
                (source.is_opened, source.is_struct) = (true, true);
                taken.extend(take(&mut source.value, place.path).map(|value| (place, value)));
            }
        }
        for (place, value) in taken {
            let position = values.iter().position(|held| held.name == place.item).unwrap_or(values.len());
            if position == values.len() {
                values.push(Held::new(place.item, Value::record([]), None));
            }
            if let [field, ..] = place.field {
                values[position].value.set(field, value);
            } else if let Value::Map(rest) =
                core::mem::replace(&mut values[position], Held::new(place.item, value, None)).value
            {
                let fields = rest.iter().filter_map(|(field, _)| field.as_str());
                notes.dropped.extend(fields.map(|field| format!("{}.{}", place.item, excerpt(field))));
            }
        }
    }

    fn occupies(&self, held: &Held<'_>, place: &FormerPlace) -> bool {
        let leaves_whole = || self.0.iter().any(|other| other.source == place.item && other.path.is_empty());
        held.name == place.item
            && match place.field {
                [] => place.source != place.item,
                _ if !held.is_struct => !leaves_whole(),
                names => names.iter().any(|name| held.value.get(name).is_some()),
            }
    }
}

/// A struct on the way that is left with no field goes too.
fn take(value: &mut Value, path: &[&str]) -> Option<Value> {
    let [field, rest @ ..] = path else { return Some(core::mem::replace(value, Value::record([]))) };
    let inner = value.get_mut(field)?;
    let taken = take(inner, rest);
    if is_empty(inner) {
        value.remove(field);
    }
    taken
}
