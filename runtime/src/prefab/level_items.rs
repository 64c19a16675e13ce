//! Making a payload or a resource of what a level says about it. Prefabs hold neither.
#![cfg_attr(not(any(feature = "json", feature = "toml")), allow(dead_code))]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;

use super::readers::{lacks_serde, read_over};
use crate::Entity;
use crate::Kind;
use crate::accessor::{Accessor, Assignment};
use crate::codec::{Decode, Fault, Names, Value};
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

/// Generated code adds each relation and resource.
pub struct LevelItems<S: Schema> {
    /// By relation.
    pub(crate) relations: Vec<ReadLink<S>>,
    pub(crate) resources: Vec<(&'static str, ReadResource<S::Resources>)>,
}

impl<S: super::Prefabs> LevelItems<S> {
    pub(crate) fn new() -> Self {
        let mut items = Self { relations: Vec::new(), resources: Vec::new() };
        S::list_for_levels(&mut items);
        items
    }
}

impl<S: Schema> LevelItems<S> {
    fn relation<R: Relation<S>>(&mut self, default: Option<fn() -> R>, read: Option<ReadValue<R>>) {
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

    fn resource<T: 'static>(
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

/// Its inherent functions exist only if `K` can decode; otherwise those of [`UnreadableItem`] stand in.
pub struct LevelItem<K>(PhantomData<K>);

impl<K: Decode> LevelItem<K> {
    /// Adds the next relation.
    pub fn relation<S: Schema>(items: &mut LevelItems<S>, default: Option<fn() -> K::Value>)
    where
        K::Value: Relation<S>,
    {
        items.relation(default, Some(read_over::<K>));
    }

    /// Adds a resource.
    pub fn resource<S: Schema>(items: &mut LevelItems<S>, name: &'static str, field: Accessor<S::Resources, K::Value>) {
        items.resource(name, field, Some(read_over::<K>));
    }
}

/// For an item with a user's type that lacks serde's traits. Only a level that gives it a value fails.
#[doc(hidden)]
pub trait UnreadableItem {
    fn relation<S: Schema, R: Relation<S>>(items: &mut LevelItems<S>, default: Option<fn() -> R>) {
        items.relation(default, None);
    }

    fn resource<S: Schema, T: 'static>(
        items: &mut LevelItems<S>,
        name: &'static str,
        field: Accessor<S::Resources, T>,
    ) {
        items.resource(name, field, None);
    }
}

impl<K> UnreadableItem for LevelItem<K> {}
