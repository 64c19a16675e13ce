//! Every key of the schema language. Files are checked against these, the resolver reads through them, and editors and
//! the manual get their help from them.
//!
//! A key's help names its default, unless that is `false` or nothing.

use super::grammar::{Grammar, KeyRule, Record};
use super::key::{
    Choice, Choices, Count, Entries, Flag, FlagOrNested, Key, Literal, Members, Nested, Number, Quantities, Quantity,
    Text, TextOrNested, Words, choice, choices, count, entries, flag, flag_or_nested, literal, members, nested, number,
    quantities, quantity, text, text_or_nested, word_or_words, words, words_or_all,
};
use crate::limits;
use crate::model::{
    Cardinality, LayoutChoice, OnDespawn, PairOrder, PartitionStorage, Side, StageRun, Trigger, WhenTaken,
};

/// A module of keys, and their rules as `ALL`, so that none can be read without being accepted.
macro_rules! keys {
    ($group:ident { $($name:ident: $kind:ty = $key:expr;)+ }) => {
        pub mod $group {
            use super::*;
            $(pub const $name: Key<$kind> = $key;)+
            pub const ALL: &[KeyRule] = &[$($name.rule),+];
        }
    };
}

macro_rules! among {
    ($($word:literal => $meaning:expr),+ $(,)?) => {
        Choice::new(&[$($word),+], &[$($meaning),+])
    };
}

macro_rules! record {
    ($noun:literal: $($group:expr),+) => {
        Grammar::Record(&Record { noun: $noun, groups: &[$($group),+] })
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Snapshot,
    Save,
    Prefabs,
    Parallel,
    Feed,
    Replicate,
}

/// What `kind` under `[world]` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SchemaKind {
    Game,
    Module,
}

/// What a system's `kind` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calling {
    Chunk,
    Exclusive,
}

pub const DOC: Key<Text> = text("doc", "Documentation for the generated code. Paragraphs and code spans are kept.");
pub const WAS: Key<Words> =
    words("was", "Former names, or a former place such as \"Cooldown.period\", so that older saves load.");
pub const NAME: Key<Text> =
    text("name", "What to call it: an ASCII letter, then letters, digits and underscores.").required();
pub const DERIVE: Key<Words> = words("derive", "Further derive macros, such as \"Hash\" or \"serde::Serialize\".");
pub const ATTRIBUTES: Key<Words> = words("attributes", "Rust attributes, each without its `#[` and `]`.");
pub const DEFAULT: Key<Literal> =
    literal("default", "A value in the shape of the type, or `{ rust = \"expression\" }`. Default: the type's own.");
pub const RUST: Key<Text> = text("rust", "A default as a Rust expression.");
pub const TRANSIENT: Key<Flag> = flag("transient", "Leaves it out of saves, snapshots and checksums.");
pub const DERIVED: Key<Flag> = flag("derived", "As `transient`, but a restore resets it, for a load stage to rebuild.");
pub const NO_HIDDEN_HANDLES: Key<Flag> =
    flag("no_hidden_handles", "Promises that its types without `MapHandles` hold no handles.");
pub const COPY: Key<Text> = text("copy", "The path of a `fn(&T) -> T` that copies it, in place of `Clone`.");
pub const RUN_IF: Key<Words> = word_or_words(
    "run_if",
    "Tests of resources that must all hold: \"Game.running\", \"!Game.paused\" or \"Game.screen == Shop\".",
);
pub const FIELDS: Key<Entries> =
    entries("fields", &Grammar::Either(&[Grammar::Text, FIELD]), "Named fields: each a Rust type, or a table.");

keys!(replicate {
    STEP: Number = number("step", "Its floats are sent as the nearest multiples of this.");
    TO: Choice<bool> = choice("to", among!("all" => false, "owner" => true), "Which clients get it. Default: \"all\".");
});
pub const REPLICATE: Key<FlagOrNested> = flag_or_nested(
    "replicate",
    &[Grammar::Flag, record!("`replicate`": replicate::ALL)],
    "Sends it from a server to its clients or, for an input event, the other way.",
);

const HEADER: &[KeyRule] = &[DOC.rule, WAS.rule];
const VALUED: &[KeyRule] = &[DEFAULT.rule, DERIVE.rule, ATTRIBUTES.rule];
const UNSAVED: &[KeyRule] = &[TRANSIENT.rule, DERIVED.rule];
/// What goes on a type that the generator defines.
pub const DEFINITION: &[KeyRule] = &[DERIVE.rule, ATTRIBUTES.rule];

keys!(field {
    TYPE: Text = text("type", "The field's Rust type.").required();
});
const FIELD: Grammar = record!("a field": field::ALL, &[DEFAULT.rule, ATTRIBUTES.rule], HEADER);

keys!(data {
    TYPE: Text = text("type", "Makes it a newtype that dereferences to this Rust type.");
    EXTERN: Text = text("extern", "The path of your own type, to use without a wrapper.");
});
pub const BODIES: &[KeyRule] = &[FIELDS.rule, data::TYPE.rule, data::EXTERN.rule];

keys!(access {
    READ: Words = words(
        "read",
        "Components to read (`\"Name?\"` if they may be absent). Systems add resources, events, relations and \
         `\"Handle.Component\"`.",
    );
    WRITE: Words = words("write", "Components to change. Systems add resources, events to send and relation payloads.");
});

keys!(filter {
    WITH: Words = words("with", "Components, tags, archetypes, states and relations that an entity must all have.");
    WITHOUT: Words = words("without", "Filters, as in `with`, of which none may hold.");
    ANY: Words = words("any", "Filters, as in `with`, of which at least one must hold.");
});

const FEATURE: Choice<Feature> = among! {
    "snapshot" => Feature::Snapshot,
    "save" => Feature::Save,
    "prefabs" => Feature::Prefabs,
    "parallel" => Feature::Parallel,
    "feed" => Feature::Feed,
    "replicate" => Feature::Replicate,
};

keys!(world {
    NAME: Text = text("name", "The name of the world's type. Default: \"World\".");
    SYSTEMS: Text = text("systems", "The module that holds the system functions. Default: \"crate::systems\".");
    INCLUDE: Words = words("include", "Schema files to read first, relative to this one. Each is read once.");
    MODULES: Words = words("modules", "Crates among the dependencies whose items and systems this schema takes in.");
    KIND: Choice<SchemaKind> = choice(
        "kind",
        among!("game" => SchemaKind::Game, "module" => SchemaKind::Module),
        "A module runs in the worlds that list it. Default: \"game\".",
    );
    TICK_RATE: Number = number("tick_rate", "Fixed steps per second. Default: 60.");
    FEATURES: Choices<Feature> =
        choices("features", FEATURE, &FEATURE.grammar(), "The optional capabilities to generate.");
    DETERMINISTIC: Flag =
        flag("deterministic", "Refuses whatever would let frames or unsaved state affect the simulation.");
    STRICT: Flag = flag("strict", "Has no effect, and can only be `true`.");
});
const WORLD: Record = Record { noun: "`[world]`", groups: &[world::ALL, &[DOC.rule]] };

keys!(component {
    LAYOUT: Choice<LayoutChoice> = choice(
        "layout",
        among!("auto" => LayoutChoice::Auto, "split" => LayoutChoice::Split, "whole" => LayoutChoice::Whole),
        "\"split\" is a column for each field, and \"whole\" one column. Default: \"auto\".",
    );
    INTERPOLATE: Flag = flag("interpolate", "Lets frames blend its floats between the last two steps.");
    OWNER: Flag = flag("owner", "Its value, a `u64`, is the client that owns the entity, or 0 for none.");
    FEED: Flag = flag("feed", "Whether the feed of changes reports it. Default: `true`.");
    TIMER: Flag = flag("timer", "Makes it a timer, which systems can list under `due`. Its `default` is in seconds.");
});
const COMPONENT: Grammar = record!("a component": &[FIELDS.rule], data::ALL, VALUED, component::ALL, UNSAVED, &[COPY.rule, NO_HIDDEN_HANDLES.rule, REPLICATE.rule], HEADER);
const TAG: Grammar = record!("a tag": &[TRANSIENT.rule], &[REPLICATE.rule], HEADER);

keys!(resource {
    INPUT: Flag = flag("input", "It is set from outside the simulation, and recordings capture it.");
    CONSTANT: Flag = flag("constant", "It is given when the world is made, and never written, copied, saved or reset.");
});
const RESOURCE: Grammar = record!("a resource": &[FIELDS.rule], data::ALL, VALUED, resource::ALL, UNSAVED, &[COPY.rule, REPLICATE.rule], HEADER);

keys!(event {
    INPUT: Flag = flag("input", "It is sent from outside the simulation, and recordings capture it.");
    OUTGOING: Flag = flag("outgoing", "Keeps each one, with its step, for the main loop to drain.");
});
const EVENT: Grammar = record!("an event": &[FIELDS.rule], data::ALL, VALUED, event::ALL, &[NO_HIDDEN_HANDLES.rule, REPLICATE.rule], HEADER);

keys!(enumeration {
    VARIANTS: Members = members(
        "variants",
        &Grammar::Either(&[Grammar::Text, record!("a variant": &[NAME.rule, FIELDS.rule], HEADER)]),
        "Names or tables. The first variant is the default.",
    )
    .required();
});
const ENUM: Grammar = record!("an enum": enumeration::ALL, DEFINITION, HEADER);

keys!(named_type {
    PATH: Text = text("path", "The Rust type that this name stands for. If you give `fields`, list them all, and make them public.");
});
const TYPE: Grammar = record!("a type": &[FIELDS.rule], named_type::ALL, DEFINITION, HEADER);

keys!(state {
    COMPONENTS: Words = words("components", "Components and tags that an entity has exactly while it is in this state.");
    NEEDS: Words = word_or_words(
        "needs",
        "Relations (\"Name.target\" for that end) in which an entity must have a pair to enter this state and to stay.",
    );
    HOLDS: Words = word_or_words("holds", "As `needs`, and leaving for a state that does not need the pair unlinks it.");
    OTHERWISE: Text = text("otherwise", "The state that an entity goes to when such a pair ends. Default: the first.");
});

keys!(partition {
    STATES: Members = members(
        "states",
        &Grammar::Either(&[Grammar::Text, record!("a state": &[NAME.rule], state::ALL, HEADER)]),
        "Names or tables. An entity is in exactly one state, and starts in the first.",
    )
    .required();
    STORAGE: Choice<PartitionStorage> = choice(
        "storage",
        among!("tables" => PartitionStorage::Tables, "flag" => PartitionStorage::Flag),
        "A table for each state or, for frequent changes, a column of states. Default: \"tables\".",
    );
});
const PARTITION: Grammar = record!("a partition": partition::ALL, &[REPLICATE.rule], HEADER);

keys!(archetype {
    COMPONENTS: Words = words("components", "The components that each of its entities has.");
    TAGS: Words = words("tags", "The tags that each of its entities has.");
    PARTITIONS: Words = words("partitions", "The partitions in which each of its entities has a state.");
    OPTIONAL: Words = words_or_all("optional", "Components and tags that can be added later; \"*\" for all.");
    EXTENDS: Words =
        word_or_words("extends", "Archetypes whose components, tags, partitions and defaults it inherits.");
    ABSTRACT: Flag = flag("abstract", "It has no entities of its own, and exists to be extended.");
    DEFAULTS: Entries = entries("defaults", &Grammar::Any, "Values for its required components, and those of its states. Each replaces an inherited value whole.");
    CAPACITY: Count = count("capacity", 0, limits::CAPACITY, "Rows to reserve at the start, over all its tables. It is not inherited.");
});
const ARCHETYPE: Grammar = record!("an archetype": archetype::ALL, HEADER);

keys!(relation {
    SOURCE: Words = word_or_words("source", "The archetypes that can be a source. Default: all.");
    TARGET: Words = word_or_words("target", "The archetypes that can be a target. Default: all.");
    CARDINALITY: Choice<Cardinality> = choice(
        "cardinality",
        among! {
            "many-to-one" => Cardinality::ManyToOne,
            "one-to-one" => Cardinality::OneToOne,
            "many-to-many" => Cardinality::ManyToMany,
        },
        "How many sources go with how many targets. Default: \"many-to-one\".",
    );
    WHEN_TAKEN: Choice<WhenTaken> = choice(
        "when_taken",
        among!("replace" => WhenTaken::Replace, "refuse" => WhenTaken::Refuse),
        "What a link does when an end that takes one pair already has one. Default: \"replace\".",
    );
    SYMMETRIC: Flag = flag("symmetric", "A link is seen from both ends, with one payload.");
    ON_TARGET_DESPAWN: Choice<OnDespawn> = choice(
        "on_target_despawn",
        among!("release" => OnDespawn::Release, "cascade" => OnDespawn::Cascade, "keep" => OnDespawn::Keep),
        "Drops the pair, despawns the source, or keeps the source and payload as an orphan. Default: \"release\".",
    );
    ON_SOURCE_DESPAWN: Choice<OnDespawn> = choice(
        "on_source_despawn",
        among!("release" => OnDespawn::Release, "cascade" => OnDespawn::Cascade),
        "Drops the pair, or despawns the target. Default: \"release\".",
    );
    ACYCLIC: Flag = flag("acyclic", "Refuses a link that would close a cycle.");
    GROUPED: Flag = flag("grouped", "Stores the sources of each target in adjacent rows.");
});
const RELATION: Grammar = record!("a relation": &[FIELDS.rule], data::ALL, VALUED, relation::ALL, &[TRANSIENT.rule, NO_HIDDEN_HANDLES.rule, REPLICATE.rule], HEADER);

keys!(near {
    BY: Text = text("by", "A component, or a field of one, of two or three numbers.").required();
    CELL: Number = number("cell", "The side of a cell of its grid: about the usual radius of a search.").required();
});
const NEAR: Record = Record { noun: "`near`", groups: &[near::ALL, &[WRAP.rule]] };
pub const WRAP: Key<Quantities> =
    quantities("wrap", "The size of a world whose edges meet: numbers, or a resource's as in \"Sky.size\".");

keys!(index {
    NEAR: Nested = nested("near", &super::NEAR, "Finds its matches within a radius, in a box, or nearest to a point.");
    KEY: Text = text("key", "Finds its matches by the value of this component, or of this field of one.");
    SORT: Text = text("sort", "Gives its matches in the order of this component, or of this field of one.");
});

keys!(query {
    INCLUDE_SELF: Flag = flag("include_self", "Keeps a system's current entity, or both ends of its pair, among the matches.");
});
const QUERY: Grammar = record!("a query": access::ALL, filter::ALL, index::ALL, query::ALL, &[DOC.rule]);

keys!(stage {
    RUN: Choice<StageRun> = choice(
        "run",
        among! {
            "fixed" => StageRun::Fixed,
            "frame" => StageRun::Frame,
            "startup" => StageRun::Startup,
            "load" => StageRun::Load,
            "manual" => StageRun::Manual,
            "enter" => StageRun::Enter,
            "exit" => StageRun::Exit,
        },
        "Runs it in each step, in each frame, at the start, after a restore or load, on `run_stage`, or as `when` \
         turns. Default: \"fixed\".",
    );
    WHEN: Words = word_or_words("when", "Tests, as in `run_if`. An enter stage runs when they turn true, and an exit stage when they turn false.");
    EVERY: Count = count("every", 1, u32::MAX, "Runs it on one in this many steps, frames or calls of `run_stage`.");
    AFTER: Text = text("after", "Adds it just after that stage.");
    BEFORE: Text = text("before", "Adds it just before that stage.");
});
const STAGE: Grammar = record!("a stage": &[NAME.rule], stage::ALL, &[RUN_IF.rule], HEADER);

keys!(placing {
    STAGE: Text = text("stage", "The stage that it runs in. Default: \"Update\".");
    AFTER: Words = words("after", "Systems that run before this one.");
    BEFORE: Words = words("before", "Systems that run after this one.");
    FUNCTION: Text = text("function", "The path of its function. Default: its name, in the world's `systems` module.");
});

keys!(radii {
    SOURCE: Text = text("source", "A component of the source, or a field of one, that is its radius.");
    TARGET: Text = text("target", "A component of the target, or a field of one, that is its radius.");
});
const WITHIN: [Grammar; 3] = [Grammar::Number, Grammar::Text, record!("`within`": radii::ALL)];

keys!(pair {
    NEAR: Text = text("near", "A component, or a field of one, of two or three numbers.").required();
    WITHIN: Quantity = quantity(
        "within",
        &super::WITHIN,
        "The greatest distance: a number, a resource's as in \"Settings.sight\", or the sum of the two ends' radii.",
    )
    .required();
});
const PAIRS: [Grammar; 2] = [Grammar::Text, record!("`pair`": pair::ALL, &[WRAP.rule])];

const PAIR_SOURCE: Record = Record { noun: "the source of a pair", groups: &[access::ALL, filter::ALL] };

keys!(target {
    CHANGED: Words = words("changed", "Also visits the pairs of each target where one of these has changed.");
});
const PAIR_TARGET: Record = Record { noun: "the target of a pair", groups: &[access::ALL, filter::ALL, target::ALL] };

keys!(system {
    QUERIES: Words = words("queries", "Named queries that it can scan and look entities up in.");
    LOCAL: Words = words("local", "Types of which it has its own value, saved with the world.");
    CHANGED: Words = words(
        "changed",
        "Visits only entities where one of these components, tags, relations, partitions or `\"Handle.Component\"` \
         paths has changed. A changed resource selects every entity.",
    );
    ADDED: Words = words("added", "Visits only entities that have gained one of these components, tags or relations.");
    DUE: Words = words("due", "Visits only entities where one of these timers has run out.");
    REMOVED: Words = words("removed", "Components, tags, archetypes and relations whose removals it reads.");
    RESTORED: Flag = flag("restored", "Tells a load system which entities have vanished, and which have come back.");
    SPAWN: Words = words("spawn", "Archetypes that it can spawn, or convert entities to. An abstract one stands for its descendants.");
    SUM: Words = words("sum", "Resources of at most 16 numbers, to which each call adds a share.");
    MIN: Words = words("min", "As `sum`, keeping the least share.");
    MAX: Words = words("max", "As `sum`, keeping the greatest share.");
    KIND: Choice<Calling> = choice(
        "kind",
        among!("chunk" => Calling::Chunk, "exclusive" => Calling::Exclusive),
        "Calls it with slices of columns, or once with the whole world.",
    );
    PAIR: TextOrNested = text_or_nested(
        "pair",
        &PAIRS,
        "Calls it for each pair of this relation, for every pair (\"*\"), or for those `{ near, within }` each other.",
    );
    UNORDERED: Flag = flag("unordered", "Visits two entities once, where they would make a pair both ways round.");
    SOURCE: Nested = nested("source", &PAIR_SOURCE, "What it needs of a pair's source.");
    TARGET: Nested = nested("target", &PAIR_TARGET, "What it needs of a pair's target.");
    ORDER: Choice<PairOrder> = choice(
        "order",
        among!("targets-first" => PairOrder::TargetsFirst),
        "Visits the pairs of an acyclic relation from the roots down.",
    );
    ON: Choice<Trigger> = choice(
        "on",
        among! {
            "spawn" => Trigger::Spawn,
            "despawn" => Trigger::Despawn,
            "move" => Trigger::Move,
            "enter" => Trigger::Enter,
            "exit" => Trigger::Exit,
        },
        "Makes it an observer of the entities that it matches.",
    );
    SIDE: Choice<Side> = choice(
        "side",
        among!("server" => Side::Server, "client" => Side::Client, "predicted" => Side::Predicted),
        "Where it runs in a networked game. Default: \"server\".",
    );
    PARALLEL: Flag = flag("parallel", "Shares its rows out among threads.");
    VECTORIZE: Flag = flag("vectorize", "Whether its loop is built for SIMD. Default: the generator chooses.");
    RARE_EFFECTS: Flag = flag(
        "rare_effects",
        "Keeps a loop vectorised that seldom gives commands, sends or spawns. A row that does is called twice.",
    );
    EVERY: Count = count("every", 1, u32::MAX, "Runs it on one in this many runs of its stage.");
});
const SYSTEM: Grammar =
    record!("a system": &[NAME.rule], placing::ALL, access::ALL, filter::ALL, system::ALL, &[RUN_IF.rule], HEADER);

keys!(overriding {
    OMIT: Flag = flag("omit", "Leaves the system out of this world.");
});
const OVERRIDE: Grammar = record!(
    "an override": &[placing::STAGE.rule, placing::AFTER.rule, placing::BEFORE.rule, RUN_IF.rule, system::EVERY.rule],
    &[system::SIDE.rule],
    overriding::ALL
);

keys!(section {
    WORLD: Nested = nested("world", &super::WORLD, "Settings for the whole world.");
    COMPONENTS: Entries = entries("components", &COMPONENT, "Data that entities have.");
    TAGS: Entries = entries("tags", &TAG, "Marks that entities have, without data.");
    RESOURCES: Entries = entries("resources", &RESOURCE, "Data of which the world has one value.");
    EVENTS: Entries = entries("events", &EVENT, "Messages between systems.");
    ENUMS: Entries = entries("enums", &ENUM, "Enums to use in fields.");
    TYPES: Entries = entries("types", &TYPE, "Structs to use in fields, and short names for your own types.");
    PARTITIONS: Entries = entries("partitions", &PARTITION, "Sets of states that exclude each other.");
    ARCHETYPES: Entries = entries("archetypes", &ARCHETYPE, "The kinds of entity.");
    RELATIONS: Entries = entries("relations", &RELATION, "Kinds of link from one entity to another.");
    QUERIES: Entries = entries("queries", &QUERY, "Named selections of entities.");
    STAGES: Members = members("stages", &STAGE, "Groups of systems, in running order.");
    SYSTEMS: Members = members("systems", &SYSTEM, "The functions that the world calls, in running order.");
    OVERRIDES: Entries = entries("overrides", &OVERRIDE, "Where and when the systems of modules run in this world.");
});

/// A whole file.
pub const SCHEMA: Grammar = record!("a schema": section::ALL);
