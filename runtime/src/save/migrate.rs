//! Bringing saved values into the shapes that the schema has now.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::LazyCell;
use core::fmt;

use super::document::Values;
use super::moves::Held;
use super::{LoadError, SavedEntity};
use crate::codec::{
    Coercer, Fault, Input, Notes, Origin, Output, Shape, Value, bytes_of_next, coerce_written, decode_tree,
};

type Hook<'a> = Box<dyn FnMut(&mut Value) -> Result<(), String> + 'a>;
type EntityHook<'a> = Box<dyn FnMut(&mut SavedEntity<'_>) -> Result<(), String> + 'a>;

/// What [`World::load_with`](crate::World::load_with) may do to a save from another version of the schema.
///
/// Items go by the names that they have now.
///
/// A serde type migrates by its own attributes, and a saved field that it lacks is an error. So does a declared type
/// that derives serde's traits, inside a generic type other than `Vec` and `Option`. There `was` becomes
/// `serde(alias)`, spelled as in Rust whatever `rename_all` says, and a new field needs `serde(default)`.
///
/// Migrating takes linear time, and a few times an item's size in memory. A value that a hook sees, that moves or that
/// is of a serde type is first taken apart, at 32 bytes for each number in it. So is all of a JSON save.
#[derive(Default)]
#[must_use]
pub struct LoadOptions<'a> {
    allows_dropping: bool,
    hooks: Vec<(&'a str, Hook<'a>)>,
    entity_hooks: Vec<EntityHook<'a>>,
    supplies: Vec<(&'a str, Value)>,
    pub(super) renames: Vec<(&'a str, &'a str)>,
}

impl<'a> LoadOptions<'a> {
    /// The options of a plain [`load`](crate::World::load).
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets go of saved data that the schema has no place for. The report lists it.
    pub fn allow_dropping(mut self) -> Self {
        self.allows_dropping = true;
        self
    }

    /// Edits each saved value of a component, resource, relation or event before it is matched to the item's type.
    ///
    /// The hook runs only if the type has changed since the save, or holds a type of yours that could have.
    pub fn convert(mut self, item: &'a str, hook: impl FnMut(&mut Value) -> Result<(), String> + 'a) -> Self {
        self.hooks.push((item, Box::new(hook)));
        self
    }

    /// Edits each saved entity with all its components at once, as to move a value from one to another. That comes after
    /// the moves of `was`, and before the hooks of [`convert`](Self::convert).
    ///
    /// The hook runs only if the components, their types or their archetypes have changed since the save, or if one
    /// holds a type of yours that could have. It does not see the last values in unread removals, so change the type of
    /// a component that a system has under `removed` with `convert`.
    pub fn convert_entities(mut self, hook: impl FnMut(&mut SavedEntity<'_>) -> Result<(), String> + 'a) -> Self {
        self.entity_hooks.push(Box::new(hook));
        self
    }

    /// Gives the value of a resource or required component that the save lacks, in place of its default.
    pub fn supply(mut self, item: &'a str, value: impl Into<Value>) -> Self {
        self.supplies.push((item, value.into()));
        self
    }

    /// Says which item the save means by a name. A save from before format version 3 does not tell a module's items
    /// from the game's, so it needs this where the two have come to share a name.
    pub fn rename(mut self, saved: &'a str, item: &'a str) -> Self {
        self.renames.push((saved, item));
        self
    }

    fn items(&self) -> impl Iterator<Item = &'a str> {
        self.hooks.iter().map(|(item, _)| *item).chain(self.supplies.iter().map(|(item, _)| *item))
    }
}

impl fmt::Debug for LoadOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = Vec::from_iter(self.items());
        f.debug_struct("LoadOptions").field("allows_dropping", &self.allows_dropping).field("items", &items).finish()
    }
}

/// What a load did to make the save fit. Each list is sorted, and names items (`Mana`) and fields (`Health.max`).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// What the save lacked, and took its default or a supplied value.
    pub defaulted: Vec<String>,
    /// What the save had, and the schema has no place for.
    pub dropped: Vec<String>,
    /// The `constant` resources that the saved world had other values of. They keep this world's. One that was constant
    /// then and is not now counts too, since the save lacks its value.
    pub changed_constants: Vec<String>,
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[String]| if items.is_empty() { "nothing".into() } else { items.join(", ") };
        write!(f, "defaulted {}; dropped {}", list(&self.defaulted), list(&self.dropped))?;
        if self.changed_constants.is_empty() {
            Ok(())
        } else {
            write!(f, "; saved with other {}", list(&self.changed_constants))
        }
    }
}

/// A default that is worked out only if a migration needs it.
pub(crate) fn lazy_default(
    shape: &Shape,
    write: impl FnOnce(&mut Output) -> bool,
) -> LazyCell<Option<Value>, impl FnOnce() -> Option<Value>> {
    LazyCell::new(move || {
        let mut out = Output::default();
        let bytes = write(&mut out).then(|| out.finish())?.ok()?;
        decode_tree(shape, &mut Input::new(&bytes)).ok()
    })
}

#[derive(Default)]
pub(crate) struct Migration<'a> {
    options: LoadOptions<'a>,
    pub notes: Notes,
}

impl<'a> Migration<'a> {
    /// A misspelt item would otherwise leave its hook unused without a word.
    pub fn new(options: LoadOptions<'a>, known: &[&str]) -> Result<Self, LoadError> {
        if let Some(item) = options.items().find(|item| !known.contains(item)) {
            return Err(LoadError::incompatible(Fault::unknown("saved item", item, known.iter().copied()).at(item)));
        }
        Ok(Self { options, notes: Notes::default() })
    }

    pub fn values<'v>(&mut self, name: &str, saved: &'v Values, shape: &Shape) -> Result<Cow<'v, [u8]>, LoadError> {
        self.bytes(name, saved.parts(), shape, None, &mut |_| None)
    }

    /// The saved bytes as they would be in `shape`. A hook gets the field `hooked` of each value, or else all of it.
    /// `base` gives, for each position, the default that a new field is taken from.
    pub fn bytes<'v, 'b>(
        &mut self,
        name: &str,
        (saved_shape, count, bytes): (&Shape, u64, &'v [u8]),
        shape: &Shape,
        hooked: Option<&str>,
        base: &mut dyn FnMut(usize) -> Option<&'b Value>,
    ) -> Result<Cow<'v, [u8]>, LoadError> {
        let mut hooks: Vec<_> = self.options.hooks.iter_mut().filter(|(item, _)| *item == name).collect();
        if saved_shape.to_value() == shape.to_value() && (hooks.is_empty() || !shape.has_user_type()) {
            return Ok(Cow::Borrowed(bytes));
        }
        let origin = if hooks.is_empty() { Origin::Saved } else { Origin::Converted };
        let (mut input, mut coercer) = (Input::new(bytes), Coercer::new(name, origin, &mut self.notes));
        let damaged = |fault: Fault| LoadError::corrupt(fault.at(name));
        for position in 0..count {
            let base = base(position as usize);
            if hooks.is_empty() {
                let value = &mut Input::new(bytes_of_next(saved_shape, &mut input).map_err(damaged)?);
                coercer.push_bytes(saved_shape, shape, value, base).map_err(LoadError::incompatible)?;
                continue;
            }
            let mut value = decode_tree(saved_shape, &mut input).map_err(damaged)?;
            for (_, hook) in &mut hooks {
                let part = match hooked {
                    Some(field) => value.get_mut(field),
                    None => Some(&mut value),
                };
                part.map_or(Ok(()), hook).map_err(|cause| LoadError::Incompatible { item: name.into(), cause })?;
            }
            coercer.push(shape, value, base).map_err(LoadError::incompatible)?;
        }
        input.finish().map_err(damaged)?;
        coercer.finish().map(Cow::Owned).map_err(LoadError::incompatible)
    }

    pub fn has_entity_hooks(&self) -> bool {
        !self.options.entity_hooks.is_empty()
    }

    pub(super) fn convert_entity(&mut self, entity: &mut SavedEntity<'_>) -> Result<(), LoadError> {
        let converted = self.options.entity_hooks.iter_mut().try_for_each(|hook| hook(entity));
        converted.map_err(|cause| LoadError::Incompatible { item: entity.title(), cause })
    }

    /// The bytes of a value that has been taken apart. Its hooks run unless the type `is_unchanged`.
    pub fn assemble(
        &mut self,
        Held { name, mut value, mut is_edited, .. }: Held<'_>,
        shape: &Shape,
        is_unchanged: bool,
        base: Option<&Value>,
    ) -> Result<Vec<u8>, LoadError> {
        for (_, hook) in self.options.hooks.iter_mut().filter(|(item, _)| *item == name && !is_unchanged) {
            hook(&mut value).map_err(|cause| LoadError::Incompatible { item: (*name).into(), cause })?;
            is_edited = true;
        }
        let mut coercer =
            Coercer::new(&name, if is_edited { Origin::Converted } else { Origin::Saved }, &mut self.notes);
        coercer.push(shape, value, base).and_then(|()| coercer.finish()).map_err(LoadError::incompatible)
    }

    pub fn supplied(&self, name: &str, shape: &Shape) -> Result<Option<Vec<u8>>, LoadError> {
        let Some((_, value)) = self.options.supplies.iter().rfind(|(item, _)| *item == name) else { return Ok(None) };
        coerce_written(name, shape, [(value.clone(), None)], None).map(Some).map_err(LoadError::incompatible)
    }

    pub fn finish(self, changed_constants: Vec<String>) -> Result<LoadReport, LoadError> {
        let dropped = Vec::from_iter(self.notes.dropped);
        if !dropped.is_empty() && !self.options.allows_dropping {
            return Err(LoadError::WouldDrop(dropped));
        }
        Ok(LoadReport { defaulted: self.notes.defaulted.into_iter().collect(), dropped, changed_constants })
    }
}
