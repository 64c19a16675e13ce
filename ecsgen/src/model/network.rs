//! What is replicated, and where each system runs.

use super::{
    ComponentId, EventId, Header, Model, PairOrder, PartitionId, RelationId, ResourceId, System, SystemKind, Ty,
};
use crate::collections::Map;

/// Empty without the "replicate" feature.
#[derive(Debug, Default)]
pub struct Network {
    pub items: Map<Replicated, Replication>,
    /// The component, a newtype of `u64`, that names the client which owns an entity.
    pub owner: Option<ComponentId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replicated {
    Component(ComponentId),
    Partition(PartitionId),
    Relation(RelationId),
    Resource(ResourceId),
    /// An input, or an outgoing event.
    Event(EventId),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Replication {
    /// Finite and above zero, and only for an item with a float.
    pub step: Option<f64>,
    pub to_owner: bool,
    /// Whether a predicted system writes it.
    pub is_predicted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Server,
    Client,
    Predicted,
}

impl Model {
    pub fn replicated_header(&self, item: Replicated) -> &Header {
        match item {
            Replicated::Component(id) => &self.components[id].header,
            Replicated::Partition(id) => &self.partitions[id].header,
            Replicated::Relation(id) => &self.relations[id].header,
            Replicated::Resource(id) => &self.resources[id].header,
            Replicated::Event(id) => &self.events[id].header,
        }
    }

    pub fn types_of_replicated(&self, item: Replicated) -> impl Iterator<Item = &Ty> {
        let data = match item {
            Replicated::Component(id) => Some(&self.components[id].data),
            Replicated::Partition(_) => None,
            Replicated::Relation(id) => Some(&self.relations[id].data),
            Replicated::Resource(id) => Some(&self.resources[id].data),
            Replicated::Event(id) => Some(&self.events[id].data),
        };
        data.into_iter().flat_map(|data| data.body.types())
    }

    /// Whether it is a constant resource, of which only the checksum is sent.
    pub fn is_only_compared(&self, item: Replicated) -> bool {
        matches!(item, Replicated::Resource(id) if self.resources[id].is_constant())
    }

    /// The types that packets hold.
    pub fn replicated_types(&self) -> impl Iterator<Item = &Ty> {
        let sent = self.network.items.keys().filter(|&&item| !self.is_only_compared(item));
        sent.flat_map(|&item| self.types_of_replicated(item))
    }

    /// The types whose checksums the handshake compares.
    pub fn compared_types(&self) -> impl Iterator<Item = &Ty> {
        let compared = self.network.items.keys().filter(|&&item| self.is_only_compared(item));
        compared.flat_map(|&item| self.types_of_replicated(item))
    }

    /// Whether a packet can hold a type of the user's, which it does through serde.
    pub fn replicates_user_types(&self) -> bool {
        self.replicated_types().any(|ty| self.any_within(ty, &|ty| matches!(ty, Ty::Opaque { .. })))
    }

    pub fn is_replicated(&self, item: Replicated) -> bool {
        self.network.items.contains_key(&item)
    }
}

impl System {
    /// Whether a client runs it only for the entities, or the sources, that it owns.
    pub fn visits_owned(&self) -> bool {
        let takes_any_rows = match &self.kind {
            SystemKind::Each(_) => true,
            SystemKind::Pair { order, .. } => {
                *order == PairOrder::Sources && !self.search().is_some_and(|search| search.unordered)
            }
            _ => false,
        };
        self.side == Side::Predicted && takes_any_rows
    }
}
