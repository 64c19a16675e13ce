//! Every key of the schema language. The parser checks files against these, and editors get their help from them.

use super::shape::Shape::{Any, Choice, Count, Either, Flag, List, Map, Number, Text};
use super::shape::{Key, Record, Shape};
use crate::limits;

const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, required: false }
}

const fn required(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, required: true }
}

macro_rules! record {
    ($noun:literal: $($group:expr),+ $(,)?) => {
        Shape::Record(&Record { noun: $noun, groups: &[$(&$group),+] })
    };
}

const NAMES: Shape = List(&Text);
const NAME_OR_NAMES: Shape = Either(&[Text, NAMES]);

const DOC: Key = key("doc", Text, "Plain text that documents this in the generated code.");
const HEADER: [Key; 2] = [DOC, key("was", NAMES, "Former names, so that older saves still load.")];
const NAME: Key = required("name", Text, "What to call it: an ASCII letter, then letters, digits and underscores.");
const DERIVE: Key = key("derive", NAMES, "Further derive macros, such as \"Hash\" or \"serde::Serialize\".");
const ATTRIBUTES: Key = key("attributes", NAMES, "Rust attributes, each without its `#[` and `]`.");
const DEFAULT: Key = key("default", Any, "A value in the shape of the type, or `{ rust = \"expression\" }`.");
const TRANSIENT: Key = key("transient", Flag, "Leaves it out of saves, snapshots and checksums.");
const DERIVED: Key = key("derived", Flag, "Leaves it out of saves and checksums, for a load stage to rebuild.");

const FIELD: Shape =
    record!("a field": [required("type", Text, "The field's Rust type."), DEFAULT, ATTRIBUTES], HEADER);
const FIELDS: Key = key("fields", Map(&Either(&[Text, FIELD])), "Named fields: each a Rust type, or a table.");

const DATA: [Key; 6] = [
    FIELDS,
    key("type", Text, "Makes it a newtype that dereferences to this Rust type."),
    key("extern", Text, "The path of your own type, to use without a wrapper."),
    DEFAULT,
    DERIVE,
    ATTRIBUTES,
];

const QUERY: [Key; 5] = [
    key(
        "read",
        NAMES,
        "Components to read (`\"Name?\"` if they may be absent). Systems add resources, events, relations.",
    ),
    key("write", NAMES, "Components to change. Systems add resources, events to send and relation payloads."),
    key("with", NAMES, "Components, tags, archetypes, states and relations that an entity must all have."),
    key("without", NAMES, "Components, tags, archetypes, states and relations that exclude an entity."),
    key("any", NAMES, "Components, tags, archetypes, states and relations of which an entity needs one."),
];

const WORLD: Shape = record!("`[world]`": [
    key("name", Text, "The name of the world's type. Default: \"World\"."),
    key("systems", Text, "The module that holds the system functions. Default: \"crate::systems\"."),
    key("include", NAMES, "Schema files to read before this one, relative to it."),
    key("tick_rate", Number, "Fixed steps per second. Default: 60."),
    key("features", List(&Choice(&["snapshot", "save", "prefabs", "parallel"])), "The optional abilities to generate."),
    key("deterministic", Flag, "Refuses any system through which the frame rate could affect the simulation."),
    key("strict", Flag, "Makes a write to a copy, and a command that cannot fit its handle, fail to compile."),
    DOC,
]);

const COMPONENT: Shape = record!("a component": DATA, [
    key("layout", Choice(&["auto", "split", "whole"]), "A column per field, or one in all. Default: \"auto\"."),
    key("interpolate", Flag, "Lets frame systems see its floats blended between the last two steps."),
    TRANSIENT,
    DERIVED,
], HEADER);

const RESOURCE: Shape = record!("a resource": DATA, [
    key("input", Flag, "Marks it as set from outside the simulation, so that recordings capture it."),
    TRANSIENT,
    DERIVED,
], HEADER);

const VARIANT: Shape = record!("a variant": [NAME, FIELDS], HEADER);
const ENUM: Shape = record!("an enum": [
    required("variants", List(&Either(&[Text, VARIANT])), "Names or `{ name, fields }`. The first is the default."),
    DERIVE,
    ATTRIBUTES,
], HEADER);

const TYPE: Shape = record!("a type": [
    FIELDS,
    key("path", Text, "The Rust type that this name stands for. With `fields`, list all of its fields."),
    DERIVE,
    ATTRIBUTES,
], HEADER);

const STATE: Shape = record!("a state": [NAME], HEADER);
const PARTITION: Shape = record!("a partition": [
    required("states", List(&Either(&[Text, STATE])), "An entity is in exactly one. The first is the default."),
    key("storage", Choice(&["tables", "flag"]), "A table per state (the default), or a column of states."),
], HEADER);

const ARCHETYPE: Shape = record!("an archetype": [
    key("components", NAMES, "The components that each of its entities has."),
    key("tags", NAMES, "The tags that each of its entities has."),
    key("partitions", NAMES, "The partitions in which each of its entities has a state."),
    key("optional", Either(&[NAMES, Choice(&["*"])]), "Components and tags that can be added later; \"*\" for all."),
    key("extends", NAME_OR_NAMES, "Archetypes whose components, tags, partitions and defaults it inherits."),
    key("abstract", Flag, "It has no entities of its own, and exists to be extended."),
    key("defaults", Map(&Any), "Default values for its required components."),
    key("capacity", Count(0, limits::CAPACITY), "How many rows to reserve when the world is made."),
], HEADER);

const RELATION: Shape = record!("a relation": DATA, [
    key("source", NAME_OR_NAMES, "The archetypes that can be a source. Default: all."),
    key("target", NAME_OR_NAMES, "The archetypes that can be a target. Default: all."),
    key(
        "cardinality",
        Choice(&["many-to-one", "one-to-one", "many-to-many"]),
        "How many sources go with how many targets. Default: \"many-to-one\".",
    ),
    key(
        "on_target_despawn",
        Choice(&["release", "cascade", "keep"]),
        "Drop the pair (the default), despawn the source, or keep the source and payload without a target.",
    ),
    key("on_source_despawn", Choice(&["release", "cascade"]), "Drop the pair (the default), or despawn the target."),
    key("acyclic", Flag, "Refuses a link that would close a cycle."),
    key("grouped", Flag, "Stores the sources of each target next to each other."),
    TRANSIENT,
], HEADER);

const STAGE: Shape = record!("a stage": [
    NAME,
    key("run", Choice(&["fixed", "frame", "startup", "load", "manual"]), "When it runs. Default: \"fixed\"."),
], HEADER);

const PAIR_END: Shape = record!("the end of a pair": QUERY);
const SYSTEM: Shape = record!("a system": [
    NAME,
    key("stage", Text, "The stage that it runs in. Default: \"Update\"."),
    key("after", NAMES, "Systems that run before this one."),
    key("before", NAMES, "Systems that run after this one."),
    key("function", Text, "The path of its function. Default: its name, in the world's `systems` module."),
], QUERY, [
    key("queries", NAMES, "Named queries that it can scan and look entities up in."),
    key("changed", NAMES, "Visits only entities where one of these has changed since its last run."),
    key("added", NAMES, "Visits only entities that have gained one of these since its last run."),
    key("removed", NAMES, "Components, tags, archetypes and relations whose removals it reads."),
    key("spawn", NAMES, "Archetypes that it can spawn, or convert entities to."),
    key("kind", Choice(&["chunk", "exclusive"]), "Calls it with slices of columns, or with the whole world."),
    key("pair", Text, "Calls it for each pair of this relation."),
    key("source", PAIR_END, "What it needs of a pair's source."),
    key("target", PAIR_END, "What it needs of a pair's target."),
    key("order", Choice(&["targets-first"]), "Visits the pairs of an acyclic relation from the roots down."),
    key("on", Choice(&["spawn", "despawn", "move"]), "Makes it an observer, called when this happens to an entity."),
    key("parallel", Flag, "Shares its rows out among threads."),
    key("vectorize", Flag, "Overrides the choice of whether its loop is built for SIMD."),
    key("run_if", Text, "A test of a resource: \"Game.running\", \"!Game.paused\" or \"Game.screen == Shop\"."),
    key("every", Count(1, u32::MAX as usize), "Runs it on one in this many runs of its stage."),
], HEADER);

/// A whole file.
pub const SCHEMA: Shape = record!("a schema": [
    key("world", WORLD, "Settings for the whole world."),
    key("components", Map(&COMPONENT), "Data that entities have."),
    key("tags", Map(&record!("a tag": [TRANSIENT], HEADER)), "Marks that entities have, without data."),
    key("resources", Map(&RESOURCE), "Data of which the world has one value."),
    key("events", Map(&record!("an event": DATA, HEADER)), "Messages between systems."),
    key("enums", Map(&ENUM), "Enums to use in fields."),
    key("types", Map(&TYPE), "Structs to use in fields, and short names for your own types."),
    key("partitions", Map(&PARTITION), "Sets of states that exclude each other."),
    key("archetypes", Map(&ARCHETYPE), "The kinds of entity."),
    key("relations", Map(&RELATION), "Kinds of link from one entity to another."),
    key("queries", Map(&record!("a query": QUERY, [DOC])), "Named selections of entities."),
    key("stages", List(&STAGE), "Groups of systems, in running order."),
    key("systems", List(&SYSTEM), "The functions that the world calls, in running order."),
]);
