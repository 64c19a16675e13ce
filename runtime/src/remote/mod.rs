//! What `ecsgen-net` needs of a world and a game does not: a client's entities have the server's handles, and its steps
//! the server's numbers.

mod entities;
mod steps;
mod values;

use core::any::Any;

pub use entities::*;
pub use steps::*;
pub use values::*;

use crate::items::Items;
use crate::{Entity, Feeds, Interpolated, World};

/// A schema with the "replicate" feature.
#[diagnostic::on_unimplemented(
    message = "this world cannot be replicated",
    note = "add \"replicate\" to `features` under `[world]` in the schema"
)]
pub trait Replicates: Feeds + Items {
    /// The items with `replicate`.
    #[doc(hidden)]
    const REPLICATED: &'static [Replication];
    /// The systems that run on a client.
    #[doc(hidden)]
    const SIDES: &'static [(Self::System, Side)];
    /// The component with `owner = true`.
    #[doc(hidden)]
    const OWNER: Option<Self::Component> = None;

    /// The value of that component, or 0.
    #[doc(hidden)]
    fn owner(_world: &World<Self>, _entity: Entity) -> u64 {
        0
    }

    /// Names the components that have both `replicate` and `interpolate`.
    #[doc(hidden)]
    fn blended(_list: &mut impl BlendedList<Self>) {}

    /// Does not compile, once it is called, if a replicated event may hold a handle that the server cannot find.
    #[doc(hidden)]
    fn refuse_hidden_handles_in_events<Caller>() {}

    /// The outbox from which a server sends the event of this log.
    #[doc(hidden)]
    fn outbox(_stores: &mut Self::Stores, _log: usize) -> Option<&mut dyn Any> {
        None
    }
}

/// Is told of each component that a client blends between packets.
pub trait BlendedList<S: Replicates> {
    /// One of them.
    fn component<C: Interpolated<S> + Send + Sync>(&mut self);
}

/// Where a system runs, other than only on the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Only on a client.
    Client,
    /// On the server, and ahead of it on a client.
    Predicted,
}

/// How one item is replicated.
#[derive(Clone, Copy)]
pub struct Replication {
    /// Its name in the schema.
    pub name: &'static str,
    /// What its floats are rounded to multiples of.
    pub step: Option<f64>,
    /// Whether only an entity's owner gets it.
    pub to_owner: bool,
    /// Whether a predicted system writes it.
    pub is_predicted: bool,
}

impl Replication {
    /// As with `replicate = true`.
    pub const fn of(name: &'static str) -> Self {
        Self { name, step: None, to_owner: false, is_predicted: false }
    }

    /// Sets `step`.
    #[must_use]
    pub const fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// Sets `to_owner`.
    #[must_use]
    pub const fn for_owner(self) -> Self {
        Self { to_owner: true, ..self }
    }

    /// Sets `is_predicted`.
    #[must_use]
    pub const fn predicted(self) -> Self {
        Self { is_predicted: true, ..self }
    }
}
