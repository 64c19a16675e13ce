//! How large a schema may be. Each limit is far above what a game needs, and bounds the generator's time and memory.

/// All the files of a schema together.
pub const SCHEMA_BYTES: usize = 4 << 20;
pub const FILES: usize = 256;
pub const INCLUDE_DEPTH: usize = 16;
pub const NAME_LENGTH: usize = 64;
/// Of each kind, and the variants of an enum.
pub const ITEMS: usize = 4096;
pub const STATES: usize = 255;
/// A type, path, attribute or expression. It bounds the recursion of the Rust parser.
pub const RUST_BYTES: usize = 1024;
/// Counted through declared types.
pub const TYPE_DEPTH: usize = 32;
/// The types within one item, once every declared type is written out.
pub const TYPE_PARTS: usize = 4096;
/// What one value holds outside the heap.
pub const TYPE_BYTES: usize = 1 << 20;
/// Larger values get a warning. A debug build has up to 34 copies of a component on the stack at once, 16 of any other
/// value, and 11 of an archetype's struct, of all resources or of an item of a `Vec`. A thread has 2 MiB by default.
pub const SAFE_COMPONENT_BYTES: usize = 32 << 10;
pub const SAFE_VALUE_BYTES: usize = 64 << 10;
pub const SAFE_TOTAL_BYTES: usize = 128 << 10;
pub const ARRAY_LENGTH: usize = 65_536;
pub const TUPLE_MEMBERS: usize = 12;
pub const CAPACITY: u32 = 1 << 24;
pub const EXTENDS_DEPTH: usize = 32;
pub const TABLES_PER_ARCHETYPE: usize = 256;
pub const TABLES: usize = 4000;
/// The components and partitions of every table, summed.
pub const TABLE_MEMBERS: usize = 1 << 20;
/// The tables that each query, system and relation end selects, summed.
pub const TABLE_MATCHES: usize = 1 << 21;
pub const QUERIES_PER_SYSTEM: usize = 64;
pub const TICK_RATES: std::ops::RangeInclusive<f64> = 0.001..=1_000_000.0;
/// Of each severity. Any more are only counted.
pub const DIAGNOSTICS: usize = 100;
