//! Making a payload or a resource of what a level says about it. Prefabs hold neither.
#![cfg_attr(not(any(feature = "json", feature = "toml")), allow(dead_code))]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::readers::{lacks_serde, read_over};
use crate::Entity;
use crate::Kind;
use crate::accessor::{Accessor, Assignment};
use crate::codec::{Fault, Names, Value};
use crate::items::{Description, ItemList, Items, Keeping, Resource};
use crate::world::NewLink;
use crate::world::schema::{Relation, Schema};

/// What a level's values are read with.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub names: Names<'a>,
    /// Fails if a typed handle in the value names an entity of another archetype.
    pub check: &'a dyn Fn(&mut dyn Any) -> Result<(), Fault>,
}

type ReadValue<T> = fn(&str, Value, Option<&T>, Names<'_>) -> Result<Option<T>, Fault>;
type ReadLink<S> = Box<dyn Fn([Entity; 2], Option<Value>, Scope<'_>) -> Result<NewLink<S>, Fault>>;
type ReadResource<T> = Box<dyn Fn(&T, Value, Scope<'_>) -> Result<Assignment<T>, Fault>>;

/// A reader for each relation and resource.
pub(crate) struct LevelItems<S: Schema> {
    /// By relation.
    pub(crate) relations: Vec<ReadLink<S>>,
    pub(crate) resources: Vec<(&'static str, ReadResource<S::Resources>)>,
}

impl<S: super::Prefabs> LevelItems<S> {
    pub(crate) fn new() -> Self {
        let mut items = Self { relations: Vec::new(), resources: Vec::new() };
        S::list(&mut items);
        items
    }
}

impl<S: Schema> LevelItems<S> {
    fn add_relation<R: Relation<S>>(&mut self, default: Option<fn() -> R>, read: Option<ReadValue<R>>) {
        self.relations.push(Box::new(move |[source, target], written, scope| {
            let default = default.map(|default| default());
            let payload = match written {
                Some(written) => scope.read(read, "payload", written, default.as_ref())?,
                None => default.ok_or_else(|| {
                    Fault::new(format_args!(
                        "`{}` has no default: write a table with `target` and `payload`",
                        R::KIND.name()
                    ))
                })?,
            };
            Ok(Box::new(move |world| world.put_link(source.index, payload, target.index)))
        }));
    }

    fn add_resource<T: 'static>(
        &mut self,
        name: &'static str,
        field: Accessor<S::Resources, T>,
        read: Option<ReadValue<T>>,
    ) {
        let Accessor(get, get_mut) = field;
        let read: ReadResource<S::Resources> = Box::new(move |resources, written, scope| {
            let value = scope.read(read, name, written, Some(get(resources))).map_err(|fault| fault.at(name))?;
            Ok(Box::new(move |resources| *get_mut(resources) = value))
        });
        self.resources.push((name, read));
    }
}

impl Scope<'_> {
    fn read<T: 'static>(
        self,
        read: Option<ReadValue<T>>,
        key: &str,
        written: Value,
        base: Option<&T>,
    ) -> Result<T, Fault> {
        let value = read.ok_or_else(lacks_serde)?(key, written, base, self.names)?;
        let mut value = value.ok_or_else(|| Fault::new("it has no data, and cannot be switched off"))?;
        (self.check)(&mut value).map(|()| value)
    }
}

impl<S: Items> ItemList<S> for LevelItems<S> {
    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        default: Option<fn() -> K::Value>,
    ) {
        self.add_relation(default, reader::<S, K>());
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        self.add_resource(member.name, member.field, reader::<S, K>());
    }
}

/// `None` for an item with a user's type that lacks serde's traits. Only a level that gives that item a value fails.
fn reader<S, K: Description<S>>() -> Option<ReadValue<K::Value>> {
    if const { K::SUPPORT.decodes } { Some(read_over::<K>) } else { None }
}
