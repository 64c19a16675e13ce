//! What of a schema ends up in its saves.

use std::collections::BTreeSet;

use crate::model::{
    Body, Cardinality, ComponentId, Data, End, Field, Header, Model, OnDespawn, Persistence, Scalar, Ty, TypeArgument,
    TypeShape,
};

/// Something with a name, and perhaps former ones.
pub struct Named<T> {
    pub name: String,
    pub was: Vec<String>,
    pub it: T,
}

impl<T> Named<T> {
    pub fn stands_for(&self, name: &str) -> bool {
        self.name == name || self.was.iter().any(|former| former == name)
    }
}

pub struct Outline {
    pub saves: bool,
    pub components: Vec<Named<Slot>>,
    pub resources: Vec<Named<Slot>>,
    /// Those that a save can hold unread.
    pub events: Vec<Named<Slot>>,
    pub relations: Vec<Named<Relation>>,
    pub partitions: Vec<Named<Vec<Named<()>>>>,
    pub archetypes: Vec<Named<Archetype>>,
}

/// The place for a value.
pub struct Slot {
    pub shape: Shape,
    pub has_default: bool,
}

pub enum Shape {
    Scalar(Scalar),
    String,
    Handle,
    Option(Box<Shape>),
    List(Box<Shape>),
    Array(Box<Shape>, usize),
    Tuple(Vec<Shape>),
    Struct(Vec<Named<Slot>>),
    Enum(Vec<Named<Vec<Named<Slot>>>>),
    /// By its path, with the types that it takes.
    User(String, Vec<Shape>),
}

pub struct Archetype {
    pub required: BTreeSet<String>,
    pub optional: BTreeSet<String>,
    pub defaults: BTreeSet<String>,
    pub partitions: BTreeSet<String>,
}

pub struct Relation {
    pub payload: Shape,
    /// The archetypes of its sources, and of its targets.
    pub ends: [BTreeSet<String>; 2],
    pub cardinality: Cardinality,
    pub acyclic: bool,
    pub keeps_orphans: bool,
}

fn named<T>(header: &Header, it: T) -> Named<T> {
    Named { name: header.name.to_string(), was: header.was.clone(), it }
}

impl Outline {
    pub fn new(model: &Model) -> Self {
        let is_saved = |persistence| persistence == Persistence::Saved;
        let item = |header, data: &Data| named(header, item(model, &data.body));
        let components = |ids: &mut dyn Iterator<Item = &ComponentId>| {
            let saved = ids.map(|&id| &model.components[id]).filter(|it| is_saved(it.persistence));
            saved.map(|it| it.header.name.to_string()).collect()
        };
        let archetypes = model.archetypes.values().filter(|it| !it.is_abstract).map(|it| {
            let archetype = Archetype {
                required: components(&mut it.components.iter()),
                optional: components(&mut it.optional.iter()),
                defaults: components(&mut it.defaults.keys()),
                partitions: it.partitions.iter().map(|&id| model.partitions[id].header.name.to_string()).collect(),
            };
            named(&it.header, archetype)
        });
        let end = |end: &End| {
            let archetypes = end.tables.iter().map(|&table| &model.archetypes[model.tables[table].archetype]);
            archetypes.map(|it| it.header.name.to_string()).collect()
        };
        let relations = model.relations.values().filter(|it| is_saved(it.persistence)).map(|it| {
            let relation = Relation {
                payload: item(&it.header, &it.data).it.shape,
                ends: [end(&it.source), end(&it.target)],
                cardinality: it.cardinality,
                acyclic: it.acyclic,
                keeps_orphans: it.on_target_despawn == OnDespawn::Keep,
            };
            named(&it.header, relation)
        });
        let saved_components = model.components.values().filter(|it| is_saved(it.persistence));
        let saved_resources = model.resources.values().filter(|it| is_saved(it.persistence));
        let received: BTreeSet<_> = model.systems.values().flat_map(|system| &system.receives).collect();
        let states = |it: &crate::model::Partition| it.states.values().map(|state| named(state, ())).collect();
        Self {
            saves: model.world.features.save,
            components: saved_components.map(|it| item(&it.header, &it.data)).collect(),
            resources: saved_resources.map(|it| item(&it.header, &it.data)).collect(),
            events: received.into_iter().map(|&id| item(&model.events[id].header, &model.events[id].data)).collect(),
            relations: relations.collect(),
            partitions: model.partitions.values().map(|it| named(&it.header, states(it))).collect(),
            archetypes: archetypes.collect(),
        }
    }
}

fn item(model: &Model, body: &Body) -> Slot {
    match body {
        Body::Unit => slot(Shape::Struct(Vec::new()), false),
        Body::Fields(list) => slot(Shape::Struct(fields(model, list)), false),
        Body::Newtype { ty, default } | Body::Extern { ty, default } => slot(shape(model, ty), default.is_some()),
    }
}

fn slot(shape: Shape, is_given: bool) -> Slot {
    Slot { has_default: is_given || shape.has_default(), shape }
}

fn fields(model: &Model, fields: &[Field]) -> Vec<Named<Slot>> {
    fields.iter().map(|field| named(&field.header, slot(shape(model, &field.ty), field.default.is_some()))).collect()
}

fn shape(model: &Model, ty: &Ty) -> Shape {
    let boxed = |inner| Box::new(shape(model, inner));
    match ty {
        Ty::Scalar(Scalar::Usize) => Shape::Scalar(Scalar::U64),
        Ty::Scalar(Scalar::Isize) => Shape::Scalar(Scalar::I64),
        Ty::Scalar(scalar) => Shape::Scalar(*scalar),
        Ty::String => Shape::String,
        Ty::Entity | Ty::Id(_) => Shape::Handle,
        Ty::Array(inner, len) => Shape::Array(boxed(inner), *len),
        Ty::Tuple(members) => Shape::Tuple(members.iter().map(|member| shape(model, member)).collect()),
        Ty::Vec(inner) => Shape::List(boxed(inner)),
        Ty::Option(inner) => Shape::Option(boxed(inner)),
        Ty::Enum(id) => Shape::Enum(
            model.enums[*id].variants.iter().map(|it| named(&it.header, fields(model, &it.fields))).collect(),
        ),
        Ty::Named(id) => match &model.types[*id].shape {
            TypeShape::Struct(list) | TypeShape::Described { fields: list, .. } => Shape::Struct(fields(model, list)),
            TypeShape::Alias(inner) => shape(model, inner),
        },
        Ty::Glam(glam) => Shape::Array(Box::new(Shape::Scalar(glam.scalar)), glam.len),
        Ty::Opaque { path, arguments } => {
            let arguments = arguments.iter().filter_map(|argument| match argument {
                TypeArgument::Type(ty) | TypeArgument::Slice(ty) => Some(shape(model, ty)),
                TypeArgument::Other(_) => None,
            });
            Shape::User(path.to_string().replace(' ', ""), arguments.collect())
        }
    }
}

impl Shape {
    fn has_default(&self) -> bool {
        let all = |fields: &[Named<Slot>]| fields.iter().all(|field| field.it.has_default);
        match self {
            Self::Handle => false,
            Self::Array(inner, _) => inner.has_default(),
            Self::Tuple(members) => members.iter().all(Self::has_default),
            Self::Struct(fields) => all(fields),
            Self::Enum(variants) => all(&variants[0].it),
            _ => true,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Scalar(scalar) => format!("`{}`", scalar.name()),
            Self::String => "a string".into(),
            Self::Handle => "a handle".into(),
            Self::Option(_) => "an `Option`".into(),
            Self::List(_) => "a `Vec`".into(),
            Self::Array(_, len) => format!("an array of {len}"),
            Self::Tuple(members) => format!("a tuple of {}", members.len()),
            Self::Struct(_) => "a struct".into(),
            Self::Enum(_) => "an enum".into(),
            Self::User(path, _) => format!("`{path}`"),
        }
    }
}
