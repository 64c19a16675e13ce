//! The columns of the table of entities: one for each field of a component, and for each state and relation.

use ecsgen_runtime::inspect::{Attribute, Datum, Inspectable, Key, Spot};
use ecsgen_runtime::{Entity, Kind, World};

use crate::text::is_number;

#[derive(Clone, PartialEq)]
pub struct Column<S: Inspectable> {
    pub attribute: Attribute<S>,
    path: Vec<&'static str>,
    pub is_numeric: bool,
}

impl<S: Inspectable> Column<S> {
    pub fn spot(&self, entity: Entity) -> Spot<S> {
        Spot { item: self.attribute.of(entity), path: self.path.iter().map(|name| Key::Field(name)).collect() }
    }

    /// `None` if the entity lacks the value, or has no targets.
    pub fn read(&self, world: &World<S>, entity: Entity) -> Option<Datum> {
        self.present(world.read_spot(&self.spot(entity)))
    }

    /// With every item of its lists.
    pub fn read_whole(&self, world: &World<S>, entity: Entity) -> Option<Datum> {
        self.present(world.read_up_to(&self.spot(entity), usize::MAX))
    }

    fn present(&self, value: Option<Datum>) -> Option<Datum> {
        let has_no_targets =
            |it: &Datum| matches!((self.attribute, it), (Attribute::Targets(_), Datum::List { len: 0, .. }));
        value.filter(|datum| !has_no_targets(datum))
    }

    /// Such as `offset.x`. It is empty for a whole value.
    pub fn field(&self) -> String {
        self.path.join(".")
    }

    /// Such as `Health.current`.
    pub fn name(&self) -> String {
        self.path.iter().fold(self.attribute.name().into(), |name, field| format!("{name}.{field}"))
    }

    fn split(self, datum: &Datum, columns: &mut Vec<Self>) {
        match datum {
            Datum::Record(fields) if !fields.is_empty() => {
                for (name, field) in fields {
                    Self { path: [&self.path[..], &[name]].concat(), ..self }.split(field, columns);
                }
            }
            _ => columns.push(Self { is_numeric: is_number(datum), ..self }),
        }
    }
}

/// By component: its columns. Only a value tells what they are, and they stay when the last entity with one has gone.
pub struct KnownColumns<S: Inspectable>(Vec<Vec<Column<S>>>);

impl<S: Inspectable> Default for KnownColumns<S> {
    fn default() -> Self {
        Self(vec![Vec::new(); S::Component::ALL.len()])
    }
}

impl<S: Inspectable> KnownColumns<S> {
    pub fn of(&mut self, world: &World<S>, attribute: Attribute<S>) -> Vec<Column<S>> {
        let whole = Column { attribute, path: Vec::new(), is_numeric: false };
        let Attribute::Component(component) = attribute else { return vec![whole] };
        let known = &mut self.0[component.index()];
        if known.is_empty()
            && let Some(datum) = world.any_entity_with(component).and_then(|entity| whole.read(world, entity))
        {
            whole.split(&datum, known);
        }
        known.clone()
    }
}
