//! Why a change to a world was refused.

use core::fmt;
use core::panic::Location;

use crate::Entity;

/// Why a change was refused. The world is as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The entity is not alive. Debug builds know where it was despawned, until its index is despawned again.
    #[non_exhaustive]
    Dead {
        /// The entity.
        entity: Entity,
        /// Where it was despawned, if that is known.
        despawned: Option<Site>,
    },
    /// The entity does not have the component.
    #[non_exhaustive]
    Missing {
        /// The entity.
        entity: Entity,
        /// The name of the component.
        component: &'static str,
    },
    /// The archetype lists the component or partition neither as required nor as optional.
    #[non_exhaustive]
    DoesNotFit {
        /// The name of the archetype.
        archetype: &'static str,
        /// The name of the component or partition.
        item: &'static str,
    },
    /// The archetype requires the component, so it cannot be removed.
    #[non_exhaustive]
    Required {
        /// The name of the archetype.
        archetype: &'static str,
        /// The name of the component.
        component: &'static str,
    },
    /// The component comes and goes with the states of a partition, and not by `insert` or `remove`.
    #[non_exhaustive]
    OfState {
        /// The name of the partition.
        partition: &'static str,
        /// The name of the component.
        component: &'static str,
    },
    /// A conversion needs a value for a component that has no default.
    #[non_exhaustive]
    NoDefault {
        /// The name of the archetype.
        archetype: &'static str,
        /// The name of the component.
        component: &'static str,
    },
    /// The relation does not take this archetype as a source.
    #[non_exhaustive]
    WrongSource {
        /// The name of the relation.
        relation: &'static str,
        /// The name of the archetype.
        archetype: &'static str,
    },
    /// The relation does not take this archetype as a target.
    #[non_exhaustive]
    WrongTarget {
        /// The name of the relation.
        relation: &'static str,
        /// The name of the archetype.
        archetype: &'static str,
    },
    /// An entity cannot be linked to itself.
    #[non_exhaustive]
    SelfLink {
        /// The name of the relation.
        relation: &'static str,
        /// The entity.
        entity: Entity,
    },
    /// The link would close a cycle in an acyclic relation.
    #[non_exhaustive]
    Cycle {
        /// The name of the relation.
        relation: &'static str,
        /// The source of the link.
        source: Entity,
        /// Its target.
        target: Entity,
    },
    /// An end of the link already has another pair, in a relation with `when_taken = "refuse"`.
    #[non_exhaustive]
    Taken {
        /// The name of the relation.
        relation: &'static str,
        /// The end that has one.
        end: PairEnd,
        /// The target of the link.
        target: Entity,
    },
    /// The state needs a pair, which the entity does not have.
    #[non_exhaustive]
    NoPair {
        /// The entity.
        entity: Entity,
        /// The name of the state.
        state: &'static str,
        /// The name of the relation.
        relation: &'static str,
        /// The end that the entity has to be.
        end: PairEnd,
    },
    /// The call needs a copy of a component whose type is not `Clone`.
    #[non_exhaustive]
    NotClone {
        /// The name of the component.
        component: &'static str,
    },
    /// A world holds at most [`MAX_ENTITIES`](crate::MAX_ENTITIES).
    #[non_exhaustive]
    TooManyEntities {
        /// How many more were wanted.
        wanted: usize,
    },
    /// The allocator could not supply the memory for this many more entities.
    #[non_exhaustive]
    OutOfMemory {
        /// How many more were wanted.
        wanted: usize,
    },
}

/// One end of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairEnd {
    /// The entity that is linked.
    Source,
    /// The entity that it is linked to.
    Target,
}

impl fmt::Display for PairEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Source { "source" } else { "target" })
    }
}

/// Where an entity was despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// By a direct call at this place in the source.
    Call(&'static Location<'static>),
    /// By a command of the system with this name.
    System(&'static str),
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(location) => write!(f, "at {location}"),
            Self::System(name) => write!(f, "by system `{name}`"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dead { entity, despawned: Some(site) } => write!(f, "entity {entity} was despawned {site}"),
            Self::Dead { entity, despawned: None } => write!(f, "entity {entity} is not alive"),
            Self::Missing { entity, component } => write!(f, "entity {entity} has no `{component}`"),
            Self::DoesNotFit { archetype, item } => write!(f, "archetype `{archetype}` has no place for `{item}`"),
            Self::Required { archetype, component } => {
                write!(f, "archetype `{archetype}` requires `{component}`, so it cannot be removed")
            }
            Self::OfState { partition, component } => {
                write!(f, "`{component}` belongs to states of `{partition}`, so only a move adds or removes it")
            }
            Self::NoDefault { archetype, component } => {
                write!(f, "archetype `{archetype}` requires `{component}`, which has no default")
            }
            Self::WrongSource { relation, archetype } => {
                write!(f, "a `{archetype}` cannot be a source of `{relation}`")
            }
            Self::WrongTarget { relation, archetype } => {
                write!(f, "a `{archetype}` cannot be a target of `{relation}`")
            }
            Self::SelfLink { relation, entity } => write!(f, "`{relation}` cannot link entity {entity} to itself"),
            Self::Cycle { relation, source, target } => {
                write!(f, "linking {source} to {target} would close a cycle in the acyclic relation `{relation}`")
            }
            Self::Taken { relation, end, target } => {
                write!(f, "`{relation}` refuses the link to {target}, as its {end} is taken")
            }
            Self::NoPair { entity, state, relation, end } => {
                write!(f, "entity {entity} cannot be in `{state}`, as it is not a {end} of `{relation}`")
            }
            Self::NotClone { component } => write!(f, "`{component}` must be copied, but it is not `Clone`"),
            Self::TooManyEntities { wanted } => {
                write!(f, "{wanted} more entities would pass the limit of {} in a world", crate::MAX_ENTITIES)
            }
            Self::OutOfMemory { wanted } => write!(f, "there is not enough memory for {wanted} more entities"),
        }
    }
}

impl core::error::Error for Error {}
