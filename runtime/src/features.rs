//! The errors that a game gets when it needs a Cargo feature that is off.

/// A macro for each feature that a schema can need. Each hands on to `check`, and adds to the missing features if off.
pub mod switches {
    macro_rules! switch {
        ($name:ident, $feature:literal) => {
            #[cfg(not(feature = $feature))]
            pub use crate::__feature_is_off as $name;
            #[cfg(feature = $feature)]
            pub use crate::__feature_is_on as $name;
        };
    }

    switch!(feed, "feed");
    switch!(parallel, "parallel");
    switch!(prefabs, "prefabs");
    switch!(replicate, "replicate");
    switch!(save, "save");
    switch!(serde, "serde");
    switch!(snapshot, "snapshot");
    switch!(spatial, "spatial");
    switch!(timers, "timers");
    // Prefabs can be in any of serde's formats. A game that has none is told to take TOML.
    switch!(toml, "serde");

    pub use crate::__check_features as check;
}

/// Takes the features that are left to check, those that are missing, and the code that needs them.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_features {
    ($([])+ { $($code:tt)* }) => { $($code)* };
    ([] [$first:ident $($missing:ident)*] $code:tt) => {
        ::core::compile_error!(::core::concat!(
            "the schema needs more of ecsgen-runtime: run `cargo add ecsgen-runtime --features ",
            ::core::stringify!($first),
            $(",", ::core::stringify!($missing),)*
            "`"
        ));
    };
    ([$next:ident $(, $rest:ident)*] $missing:tt $code:tt) => {
        $crate::internal::features::$next! { $next [$($rest),*] $missing $code }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __feature_is_on {
    ($feature:ident $($rest:tt)*) => { $crate::internal::features::check! { $($rest)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __feature_is_off {
    ($feature:ident $rest:tt [$($missing:ident)*] $code:tt) => {
        $crate::internal::features::check! { $rest [$($missing)* $feature] $code }
    };
}

/// Keeps its items only with the `trees` feature.
#[doc(hidden)]
#[macro_export]
#[cfg(feature = "trees")]
macro_rules! __if_trees {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "trees"))]
macro_rules! __if_trees {
    ($($item:tt)*) => {};
}

/// Keeps its items only in a build that can read values back.
#[doc(hidden)]
#[macro_export]
#[cfg(any(feature = "save", feature = "serde"))]
macro_rules! __if_decoding {
    ($($item:tt)*) => { $($item)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(any(feature = "save", feature = "serde")))]
macro_rules! __if_decoding {
    ($($item:tt)*) => {};
}

/// Where a feature is off, its methods have a bound that no world meets. A call then gets a remedy, and not only
/// "no such method".
macro_rules! absent {
    ($feature:literal, $trait:ident, $message:literal, $note:literal: $($method:ident)*) => {
        #[cfg(not(feature = $feature))]
        #[diagnostic::on_unimplemented(message = $message, note = $note)]
        #[doc(hidden)]
        pub trait $trait {}

        #[cfg(not(feature = $feature))]
        #[doc(hidden)]
        impl<S: crate::Schema> crate::World<S> where Self: $trait {
            $(pub fn $method(&self) {})*
        }
    };
}

absent! {
    "snapshot", Snapshots, "this world has no snapshots",
    "add \"snapshot\" to `features` under `[world]` in the schema":
    snapshot snapshot_into restore
}

absent! {
    "save", Saves, "this world cannot be saved", "add \"save\" to `features` under `[world]` in the schema":
    save save_json save_to load load_with load_from start_recording finish_recording replay start_replay
}

absent! {
    "trees", FindsHandles, "cloning and transferring groups of entities needs ecsgen-runtime's `trees` feature",
    "run `cargo add ecsgen-runtime --features trees`":
    clone_tree clone_batch transfer transfer_tree transfer_batch
}

absent! {
    "feed", Feeds, "this world has no feed of changes",
    "add \"feed\" to `features` under `[world]` in the schema":
    changes
}
