//! What of a schema ends up in its saves.

use std::collections::{BTreeMap, BTreeSet};

use super::future::Schedule;
use crate::model::{
    Body, Cardinality, ComponentId, Container, Data, End, Field, FormerPlace, Header, Model, ModuleItem, OnDespawn,
    PairEnd, PartitionStorage, Persistence, Scalar, Ty, TypeArgument, TypeShape, Value, WhenTaken,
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
    /// With the local state of systems.
    pub resources: Vec<Named<Slot>>,
    /// The resources of which a save holds only a checksum.
    pub constants: Vec<Named<Slot>>,
    /// Those that a save can hold unread.
    pub events: Vec<Named<Slot>>,
    /// Each with whether it is an `input`.
    pub declared_events: Vec<Named<bool>>,
    pub relations: Vec<Named<Relation>>,
    pub partitions: Vec<Named<Partition>>,
    pub schedule: Schedule,
    pub archetypes: Vec<Named<Archetype>>,
    pub module_items: Vec<ModuleItem>,
    pub former_places: Vec<FormerPlace>,
}

/// The place for a value.
pub struct Slot {
    pub shape: SavedType,
    pub has_default: bool,
    /// As the schema gives it.
    pub default: Option<String>,
    /// Whether serde fills it in, where serde reads it.
    pub has_serde_default: bool,
}

pub struct Partition {
    pub states: Vec<Named<()>>,
    pub storage: PartitionStorage,
    pub needs: Vec<Need>,
}

/// A pair that a state needs.
pub struct Need {
    pub state: String,
    pub relation: String,
    pub end: PairEnd,
    pub holds: bool,
    pub otherwise: String,
}

pub enum SavedType {
    Scalar(Scalar),
    String,
    Handle,
    Timer,
    Option(Box<SavedType>),
    List(Box<SavedType>),
    Array(Box<SavedType>, usize),
    Tuple(Vec<SavedType>),
    Struct(Vec<Named<Slot>>),
    Enum(Vec<Named<Vec<Named<Slot>>>>),
    /// By its path, with the types that it takes.
    User(String, Vec<SavedType>),
}

pub struct Archetype {
    pub required: BTreeSet<String>,
    pub optional: BTreeSet<String>,
    /// For each component of its states: the partition, and the states that have it.
    pub of_states: BTreeMap<String, (String, BTreeSet<String>)>,
    pub defaults: BTreeMap<String, String>,
    pub partitions: BTreeSet<String>,
}

pub struct Relation {
    pub payload: SavedType,
    /// The archetypes of its sources, and of its targets.
    pub ends: [BTreeSet<String>; 2],
    pub cardinality: Cardinality,
    pub when_taken: WhenTaken,
    pub symmetric: bool,
    pub acyclic: bool,
    /// What the end of a source does, and that of a target.
    pub on_despawn: [OnDespawn; 2],
    pub grouped: bool,
}

pub fn named<T>(header: &Header, it: T) -> Named<T> {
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
                of_states: (it.of_states.iter())
                    .filter(|&(&id, _)| is_saved(model.components[id].persistence))
                    .map(|(&id, &partition)| {
                        let partition = &model.partitions[partition];
                        let states = partition.states_with(id).map(|state| partition.states[state].name.to_string());
                        (
                            model.components[id].header.name.to_string(),
                            (partition.header.name.to_string(), states.collect()),
                        )
                    })
                    .collect(),
                defaults: it
                    .defaults
                    .iter()
                    .map(|(&id, value)| (model.components[id].header.name.to_string(), spelling(value)))
                    .collect(),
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
                when_taken: it.when_taken,
                symmetric: it.symmetric,
                acyclic: it.acyclic,
                on_despawn: [it.on_source_despawn, it.on_target_despawn],
                grouped: it.grouped,
            };
            named(&it.header, relation)
        });
        let saved_components = model.components.values().filter(|it| is_saved(it.persistence));
        let saved_resources = model.resources.values().filter(|it| is_saved(it.persistence));
        let constants = model.resources.values().filter(|it| it.is_constant());
        let locals = model.locals.values().filter(|it| it.is_saved).map(|it| {
            let slot = Slot { has_default: true, ..slot(shape(model, &it.ty), None) };
            Named { name: it.label(), was: it.former_labels(), it: slot }
        });
        let received: BTreeSet<_> = model.systems.values().flat_map(|system| &system.receives).collect();
        let states = |it: &crate::model::Partition| Partition {
            states: it.states.values().map(|state| named(state, ())).collect(),
            storage: it.storage,
            needs: Vec::from_iter(it.needs.iter().map(|need| Need {
                state: it.states[need.state].name.to_string(),
                relation: model.relations[need.relation].header.name.to_string(),
                end: need.end,
                holds: need.holds,
                otherwise: it.states[need.otherwise].name.to_string(),
            })),
        };
        Self {
            // Any game that uses a module may save its items.
            saves: model.world.features.save || model.world.is_module,
            components: saved_components.map(|it| item(&it.header, &it.data)).collect(),
            resources: saved_resources.map(|it| item(&it.header, &it.data)).chain(locals).collect(),
            constants: constants.map(|it| item(&it.header, &it.data)).collect(),
            events: received.into_iter().map(|&id| item(&model.events[id].header, &model.events[id].data)).collect(),
            declared_events: model.events.values().map(|it| named(&it.header, it.input)).collect(),
            relations: relations.collect(),
            partitions: model.partitions.values().map(|it| named(&it.header, states(it))).collect(),
            schedule: Schedule::new(model),
            archetypes: archetypes.collect(),
            module_items: model.module_items(),
            former_places: model.former_places.clone(),
        }
    }
}

fn item(model: &Model, body: &Body) -> Slot {
    match body {
        Body::Unit => slot(SavedType::Struct(Vec::new()), None),
        Body::Fields(list) => slot(SavedType::Struct(fields(model, list)), None),
        Body::Newtype { ty, default } | Body::Extern { ty, default } => slot(shape(model, ty), default.as_ref()),
    }
}

pub fn slot(shape: SavedType, default: Option<&Value>) -> Slot {
    let default = default.map(|value| match (value, &shape) {
        (Value::Variant { index, .. }, SavedType::Enum(variants)) => {
            format!("{}{}", variants[*index].name, spelling(value))
        }
        _ => spelling(value),
    });
    let has_serde_default = matches!(shape, SavedType::Option(_));
    Slot { has_default: default.is_some() || shape.has_default(), default, has_serde_default, shape }
}

/// Enough of a default to see that it has changed.
fn spelling(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Rust(code) => code.to_string(),
        Value::Some(value) => spelling(value),
        Value::List(items) => format!("{:?}", Vec::from_iter(items.iter().map(spelling))),
        Value::Struct(fields) | Value::Variant { fields, .. } => {
            format!("{:?}", BTreeSet::from_iter(fields.iter().flatten().map(spelling)))
        }
        other => format!("{other:?}"),
    }
}

fn fields(model: &Model, fields: &[Field]) -> Vec<Named<Slot>> {
    let fields = fields.iter().map(|field| {
        let mut slot = slot(shape(model, &field.ty), field.default.as_ref());
        slot.has_serde_default |= field.attributes.iter().any(|tokens| tokens.to_string().contains("default"));
        named(&field.header, slot)
    });
    fields.collect()
}

fn shape(model: &Model, ty: &Ty) -> SavedType {
    let boxed = |inner| Box::new(shape(model, inner));
    match model.container(ty) {
        Some(Container::Collection { item, .. }) => return SavedType::List(boxed(item)),
        Some(Container::Map { key, value, .. }) => {
            return SavedType::List(Box::new(SavedType::Tuple(vec![shape(model, key), shape(model, value)])));
        }
        Some(Container::Pointer(item)) => return shape(model, item),
        None => {}
    }
    match ty {
        Ty::Scalar(Scalar::Usize) => SavedType::Scalar(Scalar::U64),
        Ty::Scalar(Scalar::Isize) => SavedType::Scalar(Scalar::I64),
        Ty::Scalar(scalar) => SavedType::Scalar(*scalar),
        Ty::String => SavedType::String,
        Ty::Entity | Ty::Id(_) => SavedType::Handle,
        Ty::Timer => SavedType::Timer,
        Ty::Array(inner, len) => SavedType::Array(boxed(inner), *len),
        Ty::Tuple(members) => SavedType::Tuple(members.iter().map(|member| shape(model, member)).collect()),
        Ty::Vec(inner) => SavedType::List(boxed(inner)),
        Ty::Option(inner) => SavedType::Option(boxed(inner)),
        Ty::Enum(id) => SavedType::Enum(
            model.enums[*id].variants.iter().map(|it| named(&it.header, fields(model, &it.fields))).collect(),
        ),
        Ty::Named(id) => match &model.types[*id].shape {
            TypeShape::Struct(list) | TypeShape::Described { fields: list, .. } => {
                SavedType::Struct(fields(model, list))
            }
            TypeShape::Alias(inner) | TypeShape::Newtype { ty: inner, .. } => shape(model, inner),
        },
        Ty::Glam(glam) => SavedType::Array(Box::new(SavedType::Scalar(glam.scalar)), glam.len),
        Ty::Opaque { path, arguments } => {
            let arguments = arguments.iter().filter_map(|argument| match argument {
                TypeArgument::Type(ty) | TypeArgument::Slice(ty) => Some(shape(model, ty)),
                TypeArgument::Other(_) => None,
            });
            SavedType::User(path.to_string().replace(' ', ""), arguments.collect())
        }
    }
}

impl SavedType {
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
            Self::Timer => "a timer".into(),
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
