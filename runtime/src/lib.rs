//! The runtime of [ecsgen](https://docs.rs/ecsgen): all that does not vary with the schema.
//!
//! A game names few of these items. Its generated module gives it `World`, which is [`World`] for its schema, and that
//! page lists what a game can do outside its systems. Inside them it has [`Commands`], [`Time`], [`Rng`] and what the
//! schema lists for it: [`Query`], [`QueryMut`], [`Related`], [`Sender`] and so on.
#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each of these imports only those above it; `tests/layers.rs` holds them to that.
mod copy;
mod data;
mod entity;
mod error;
mod freshness;
mod kind;
mod rng;
pub mod simd;
mod time;

mod structure;

mod storage;

mod system;

mod world;

mod access;

mod space;

#[cfg(target_has_atomic = "8")]
pub mod index;

pub mod math;

mod outgoing;

pub mod module;

mod persist;

#[cfg(feature = "inspect")]
pub mod inspect;

pub use access::{
    Channel, Commands, Dump, Group, LinkedTo, Links, NamedQuery, Query, QueryMut, ReadOnly, Related, RelatedMut, Rows,
    Sender, TableStats, strict, table,
};
pub use entity::MAX_ENTITIES;
pub use entity::{Entity, Handle, Id, Reason};
pub use error::{Error, Site};
pub use kind::Kind;
pub use outgoing::{GoesOut, OutgoingEvent};
pub use persist::checksum::{Checksummed, Checksums};
pub use persist::codec::Value as SavedValue;
pub use persist::handles::{FindsHandles, HandleMap, MapHandles};
#[cfg(any(feature = "json", feature = "toml"))]
pub use persist::level::{LevelEntities, LevelError, LevelFile};
#[cfg(any(feature = "json", feature = "toml"))]
pub use persist::prefab::PrefabError;
#[cfg(feature = "serde")]
pub use persist::prefab::Prefabs;
pub use persist::replay::{Playback, Recording, ReplayError};
pub use persist::save::{LoadError, LoadOptions, LoadReport, SaveError, Saves};
pub use persist::snapshot::{Snapshot, Snapshots};
pub use rng::Rng;
pub use storage::{Copied, Departure, Mut, PayloadMut, Ref, Removed, RemovedPair, Tracked};
pub use structure::RestoredEntities;
pub use system::Skipped;
#[cfg(feature = "parallel")]
pub use system::Threading;
pub use time::Time;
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
    pub use crate::access::*;
    pub use crate::data::{Float, Lerp};
    pub use crate::freshness::{check_files, digest};
    #[cfg(target_has_atomic = "8")]
    pub use crate::index::{Indexed, Key, Near, Ordered, Sort, own_key};
    pub use crate::module::bounds::*;
    pub use crate::outgoing::{GoesOut, HasOutboxes, Notice, Outbox, Outboxes};
    pub use crate::persist::checksum::{Checksummed, Hashing, checksum_of};
    pub use crate::persist::codec::{Collection, Dictionary, Otherwise, Pointer, Prefer};
    pub use crate::persist::codec::{Decode, Encode, Fault, Field, Hashed, Input, Shape, Sink, Unit};
    pub use crate::persist::codec::{Portable, Serde, Serialize};
    pub use crate::persist::fingerprint::{Fingerprint, LacksFingerprint};
    pub use crate::persist::handles::{Closed, FindsHandles, HandleMap, Handles, Inside};
    #[cfg(feature = "serde")]
    pub use crate::persist::prefab::{
        LevelItem, LevelItems, Prefab, PrefabReader, Prefabs, Unreadable, UnreadableItem,
    };
    pub use crate::persist::renames::{ModuleItem, Namespace, Renames};
    pub use crate::persist::resume::{Persistence, Resumable, needs_default, reset};
    pub use crate::persist::save::{Items, Lens, PairRemoval, Removal, Saves, TransientInput, Unrecordable};
    pub use crate::persist::snapshot::{Copying, CopyingResources, Snapshots};
    pub use crate::simd::{WriteBack, vectorized_as};
    pub use crate::space::{Coordinate, Dry, Neighbours, Real, Targets, is_before};
    pub use crate::storage::*;
    pub use crate::structure::{
        Allocator, Location, Order, PairKey, Run, Structure, TableId, TableRange, TableSet, Upkeep,
    };
    pub use crate::system::*;
    pub use crate::world::schema::*;
    pub use crate::world::{CommandQueue, FormerPairs, Holder, Observed, RequestQueue, Running, World};
    pub use crate::{
        __abilities as abilities, __accepts as accepts, __component as component, __deref as deref,
        __dispatch as dispatch, __fingerprint as fingerprint, __kind as kind, __lens as lens, __relation as relation,
        __require_parallel as require_parallel, __require_serde as require_serde, __row_methods as row_methods,
        __split as split, __vector_levels as vector_levels, __views as views,
    };
    pub use crate::{__monitor as monitor, Entity, Handle, Kind, Reason, RestoredEntities, Rng, Time};
    #[cfg(feature = "inspect")]
    pub use crate::{__opaque as opaque, __way as way, inspect::internal::*};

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

/// Lets generated code through only if it is of this version, so that a mismatch gives one error instead of hundreds.
#[doc(hidden)]
#[macro_export]
macro_rules! generated_by {
    ("0.1.0"; $($code:tt)*) => { $($code)* };
    ($version:literal; $($code:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "this code was generated by ecsgen ",
            $version,
            " but is compiled against ecsgen-runtime 0.1.0: use one version of both, and generate it again"
        ));
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(feature = "parallel")]
macro_rules! __require_parallel {
    () => {};
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "parallel"))]
macro_rules! __require_parallel {
    () => {
        ::core::compile_error!(
            "the schema has the \"parallel\" feature: give ecsgen-runtime `features = [\"parallel\"]` in Cargo.toml"
        );
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(feature = "serde")]
macro_rules! __require_serde {
    ($why:literal) => {};
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "serde"))]
macro_rules! __require_serde {
    ($why:literal) => {
        ::core::compile_error!($why);
    };
}
