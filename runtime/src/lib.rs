//! The runtime of [ecsgen](https://docs.rs/ecsgen): all that does not vary with the schema.
//!
//! A game names few of these items. Its generated module gives it `World`, which is [`World`] for its schema, and that
//! page lists what a game can do outside its systems. Inside them it has [`Commands`], [`Time`], [`Rng`] and what the
//! schema lists for it: [`Query`], [`QueryMut`], [`Related`], [`Sender`] and so on.
#![no_std]
#![deny(unsafe_code)]
// The core has helpers that only some feature calls. A build with all of those finds what is really unused.
#![cfg_attr(
    not(all(
        feature = "snapshot",
        feature = "save",
        feature = "prefabs",
        feature = "spatial",
        feature = "timers",
        feature = "replicate",
        feature = "json"
    )),
    allow(dead_code, unused_imports)
)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each of these imports only those above it; `tests/layers.rs` holds them to that.
mod accessor;
mod constant;
mod copy;
mod data;
mod entity;
mod error;
mod freshness;
mod kind;
#[cfg(target_has_atomic = "8")]
mod lock;
mod rng;
pub mod simd;
mod time;
mod timer;

mod structure;

mod storage;

mod system;

mod world;

mod access;

#[cfg(feature = "spatial")]
mod space;

#[cfg(all(feature = "spatial", target_has_atomic = "8"))]
pub mod index;

#[cfg(feature = "math")]
pub mod math;

mod outgoing;

#[cfg(all(feature = "feed", target_has_atomic = "ptr"))]
mod feed;

pub mod module;

mod features;

mod encode;

#[cfg(any(feature = "save", feature = "serde"))]
mod codec;
#[cfg(any(feature = "save", feature = "serde"))]
mod renames;

#[cfg(feature = "trees")]
mod handles;

#[cfg(feature = "inspect")]
mod reflection;

mod items;

mod checksum;

#[cfg(feature = "timers")]
mod timers;

#[cfg(feature = "trees")]
mod trees;

#[cfg(all(feature = "prefabs", feature = "serde"))]
mod prefab;

#[cfg(all(feature = "prefabs", any(feature = "json", feature = "toml")))]
mod level;

#[cfg(any(feature = "snapshot", feature = "save"))]
mod resume;

#[cfg(feature = "snapshot")]
mod snapshot;

#[cfg(feature = "save")]
mod save;

#[cfg(feature = "save")]
mod replay;

#[cfg(all(feature = "replicate", target_has_atomic = "ptr"))]
mod remote;

#[cfg(feature = "inspect")]
pub mod inspect;

pub use access::{
    Channel, Commands, Dump, Group, LinkedTo, Links, MaySpawn, NamedQuery, Query, QueryMut, ReadOnly, Related,
    RelatedMut, Rows, Sender, TableStats, strict, table,
};
pub use checksum::{Checksummed, Checksums};
#[cfg(any(feature = "save", feature = "serde"))]
pub use codec::Value as SavedValue;
pub use constant::Constant;
pub use entity::MAX_ENTITIES;
pub use entity::{Entity, Handle, Id, Reason};
pub use error::{Error, PairEnd, Site};
#[cfg(all(feature = "feed", target_has_atomic = "ptr"))]
pub use feed::{Changes, Cursor, Feeds};
#[cfg(feature = "trees")]
pub use handles::{HandleMap, MapHandles};
pub use kind::Kind;
#[cfg(all(feature = "prefabs", any(feature = "json", feature = "toml")))]
pub use level::{LevelEntities, LevelError, LevelFile};
pub use outgoing::{GoesOut, OutgoingEvent};
#[cfg(all(feature = "prefabs", any(feature = "json", feature = "toml")))]
pub use prefab::PrefabError;
#[cfg(all(feature = "prefabs", feature = "serde"))]
pub use prefab::Prefabs;
#[cfg(all(feature = "replicate", target_has_atomic = "ptr"))]
pub use remote::Replicates;
#[cfg(feature = "save")]
pub use replay::{Playback, Recording, ReplayError};
pub use rng::Rng;
#[cfg(feature = "save")]
pub use save::{LoadError, LoadOptions, LoadReport, SaveError, SavedEntity, Saves};
#[cfg(feature = "snapshot")]
pub use snapshot::{Snapshot, Snapshots};
pub use storage::{Copied, Departure, Mut, PayloadMut, Ref, Removed, RemovedPair, Tracked};
pub use structure::RestoredEntities;
pub use system::Skipped;
#[cfg(feature = "parallel")]
pub use system::Threading;
pub use time::Time;
pub use timer::Timer;
#[cfg(feature = "trees")]
pub use trees::FindsHandles;
pub use world::schema::{
    Archetype, ArchetypeIn, Bundle, BundleIn, Component, Event, Interpolated, IntoState, Relation, Schema, State,
    StateIn, ToOne,
};
pub use world::{Blueprint, BlueprintIn, Holder, InState, Linked, Ran, Refused, Unfinished, With, World};

/// What generated code uses. It changes between versions without notice.
#[doc(hidden)]
pub mod internal {
    pub use alloc::boxed::Box;
    pub use alloc::vec::Vec;
    pub use core::marker::PhantomData;

    pub use crate::__check_files as check_files;
    pub use crate::__timer as timer;
    pub use crate::access::*;
    pub use crate::accessor::Accessor;
    pub use crate::checksum::{Checksummed, checksum_of, checksum_of_constant};
    #[cfg(feature = "serde")]
    pub use crate::codec::Serialize;
    #[cfg(any(feature = "save", feature = "serde"))]
    pub use crate::codec::{Borrowing, Collection, Decode, Dictionary, Fault, Field, Input, Pointer, Serde, Shape};
    pub use crate::constant::Constant;
    pub use crate::data::{Float, Lerp};
    pub use crate::encode::{Encode, Hashed, Sink, Unit};
    pub use crate::features::switches as features;
    #[cfg(all(feature = "feed", target_has_atomic = "ptr"))]
    pub use crate::feed::{Feed, Feeds};
    pub use crate::freshness::{check_files, digest};
    #[cfg(feature = "trees")]
    pub use crate::handles::{Closed, HandleMap, Handles, Inside};
    #[cfg(all(feature = "spatial", target_has_atomic = "8"))]
    pub use crate::index::{Indexed, Key, Near, Ordered, Sort, own_key};
    pub use crate::items::*;
    pub use crate::module::bounds::*;
    pub use crate::outgoing::{GoesOut, HasOutboxes, Notice, Outbox, Outboxes};
    #[cfg(all(feature = "prefabs", feature = "serde"))]
    pub use crate::prefab::Prefabs;
    #[cfg(any(feature = "save", feature = "serde"))]
    pub use crate::renames::{FormerPlace, ModuleItem, Namespace, Renames};
    #[cfg(any(feature = "snapshot", feature = "save"))]
    pub use crate::resume::{Persistence, Resumable, needs_default};
    #[cfg(feature = "save")]
    pub use crate::save::Saves;
    pub use crate::simd::{WriteBack, vectorized_as};
    #[cfg(feature = "spatial")]
    pub use crate::space::{Coordinate, Dry, Neighbours, OwnRadii, Real, Targets, Torus, is_before};
    pub use crate::storage::*;
    pub use crate::structure::{
        Allocator, Bookkeeping, Held, Location, Order, PairKey, Run, Structure, TableId, TableRange, TableSet,
    };
    pub use crate::system::*;
    pub use crate::timer::{Timer, Timing};
    #[cfg(feature = "timers")]
    pub use crate::timers::{TimerOf, Timers};
    pub use crate::world::schema::*;
    pub use crate::world::{CommandQueue, FormerPairs, Holder, Observed, RequestQueue, Running, World};
    pub use crate::{
        __abilities as abilities, __accepts as accepts, __archetype as archetype, __component as component,
        __decoded as decoded, __deref as deref, __describe as describe, __dispatch as dispatch,
        __enumeration as enumeration, __field as field, __if_decoding as if_decoding, __if_trees as if_trees,
        __is_empty as is_empty, __kind as kind, __label as label, __lend_column as lend_column,
        __lend_table as lend_table, __member as member, __newtype as newtype, __numbers as numbers, __opaque as opaque,
        __or_none as or_none, __record as record, __relation as relation, __row_methods as row_methods,
        __split as split, __stored as stored, __variant_maker as variant_maker, __vector_levels as vector_levels,
        __views as views,
    };
    #[cfg(feature = "snapshot")]
    pub use crate::{
        __fingerprint as fingerprint,
        snapshot::{Snapshots, fingerprint},
    };
    pub use crate::{__monitor as monitor, Entity, Handle, Kind, PairEnd, Reason, RestoredEntities, Rng, Time};
    #[cfg(feature = "inspect")]
    pub use crate::{__opaque_reflection as opaque_reflection, inspect::internal::*};

    #[cfg(all(feature = "replicate", target_has_atomic = "ptr"))]
    pub use crate::remote::{BlendedList, Replicates, Replication, Side};

    /// What `ecsgen-net` uses.
    #[cfg(all(feature = "replicate", target_has_atomic = "ptr"))]
    pub mod remote {
        pub use crate::codec::Scalar;
        pub use crate::remote::*;
    }

    /// The names that a schema's types are written with.
    pub mod prelude {
        pub use alloc::string::String;
        pub use alloc::vec::Vec;

        pub use crate::{Entity, Id, internal as rt};
    }
}

/// Includes the code that `ecsgen::build` generated from the schema file with this stem.
///
/// With `ecsgen::build("ecs.toml")` in build.rs, write `mod ecs { ecsgen_runtime::include_schema!("ecs"); }`.
#[macro_export]
macro_rules! include_schema {
    ($stem:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "`include_schema!` needs a build.rs that calls `ecsgen::build`"),
            "/ecsgen/",
            $stem,
            "/mod.rs"
        ));
    };
}

/// Lets generated code through only if it is of this version, and the features that it needs are on. So a mismatch
/// gives one error instead of hundreds.
#[doc(hidden)]
#[macro_export]
macro_rules! generated_by {
    ("0.1.0" $(, needs $needs:tt)?; $($code:tt)*) => {
        $crate::internal::features::check! { $($needs)? [] { $($code)* } }
    };
    ($version:literal $($rest:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "this code was generated by ecsgen ",
            $version,
            " but is compiled against ecsgen-runtime 0.1.0: use one version of both, and generate it again"
        ));
    };
}
