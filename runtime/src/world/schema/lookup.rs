//! The structure, read in terms of a schema's types.

use super::{
    Cardinality, Component, ComponentOp, Relation, RelationInfo, RelationOp, Schema, StateIn, StateStorage, Subject,
};
use crate::storage::Marks;
use crate::structure::{Graph, Items, Location, Structure, Table};
use crate::system::PairEnds;
use crate::{Entity, Kind};

impl Structure {
    pub(crate) fn empty<S: Schema>() -> Self {
        let table = |&archetype| {
            let info = S::INFO.archetype(archetype);
            let flags = info.partitions.iter().filter(|(_, storage)| *storage == StateStorage::Flag);
            let by_row = info.relations.iter().filter(|&&relation| S::INFO.relation(relation).keeps_rows);
            let by_row = by_row.map(|relation| relation.index()).collect();
            Table::new(flags.map(|(partition, _)| partition.index()), by_row, info.grouped_by.map(Kind::index))
        };
        let graphs = S::INFO.relations.iter().map(|info| Graph::new(info.is_many_to_many()));
        Self::new(S::INFO.tables.iter().map(table).collect(), S::Component::ALL.len(), graphs)
    }

    /// Whether the entity has the component.
    #[inline(always)]
    pub fn has<S: Schema, C: Component<S>>(&self, at: Location) -> bool {
        C::REQUIRED_IN.contains(at.table)
            || !C::OPTIONAL_IN.is_empty() && self.optional(C::INDEX).row(at.index).is_some()
    }

    pub(crate) fn has_kind<S: Schema>(&self, at: Location, component: S::Component) -> bool {
        S::INFO.columns(at.table).any(|column| column == component)
            || self.optional(component.index()).row(at.index).is_some()
    }

    /// Whether the entity has a place for the component, in the states that it is in.
    #[inline]
    pub(crate) fn takes<S: Schema>(&self, at: Location, component: S::Component) -> bool {
        let info = S::INFO.owner_of(at.table);
        match info.state_data(component) {
            Some(data) => self.state::<S>(at, data.partition).is_some_and(|state| data.is_of(state)),
            None => info.fits(component),
        }
    }

    /// The entities whose states give them the component, in a flag partition.
    pub(crate) fn flagged_for<S: Schema, C: Component<S>>(&self) -> impl Iterator<Item = Location> {
        let tables = C::BY_STATE.iter().filter(|&table| C::OPTIONAL_IN.contains(table));
        tables.flat_map(|table| self.table(table).locations()).filter(|&at| self.takes::<S>(at, C::KIND))
    }

    /// How many entities have it.
    #[inline]
    pub fn count_with<S: Schema, C: Component<S>>(&self) -> usize {
        self.count(C::REQUIRED_IN) + self.optional(C::INDEX).entities().len()
    }

    #[inline(always)]
    pub(crate) fn graph_of<S: Schema, R: Relation<S>>(&self) -> &Graph {
        self.graph(R::KIND.index())
    }

    /// What a pair system needs of its relation.
    #[inline(always)]
    pub fn pair_ends<S: Schema, R: Relation<S>>(&self) -> PairEnds<'_> {
        let (RelationInfo { sources, targets, .. }, relation) = (S::INFO.relation(R::KIND), R::KIND.index());
        PairEnds { structure: self, graph: self.graph(relation), relation, sources, targets }
    }

    /// The keys of the source's pairs in link order, or its orphan.
    #[inline(always)]
    pub(crate) fn leaving<S: Schema, R: Relation<S>>(&self, source: u32) -> Items<'_> {
        self.graph_of::<S, R>().leaving_as(source, S::INFO.relation(R::KIND).is_many_to_many())
    }

    /// The keys of the target's pairs in link order; none if it is dead.
    #[inline(always)]
    pub(crate) fn arriving<S: Schema, R: Relation<S>>(&self, target: Entity) -> Items<'_> {
        self.locate(target).map_or(Items::default(), |at| self.graph_of::<S, R>().arriving(at.index))
    }

    /// The indices of their sources.
    #[inline(always)]
    pub(crate) fn sources_of<S: Schema, R: Relation<S>>(
        &self,
        target: Entity,
    ) -> impl Iterator<Item = u32> + use<'_, S, R> {
        let (graph, keys) = (self.graph_of::<S, R>(), self.arriving::<S, R>(target));
        keys.map(|key| graph.source_as(key, S::INFO.relation(R::KIND).is_many_to_many()))
    }

    /// Whether the entity is the source of a pair, or an orphan.
    #[inline(always)]
    pub fn is_source<S: Schema, R: Relation<S>>(&self, at: Location) -> bool {
        match S::INFO.relation(R::KIND).cardinality {
            Cardinality::ManyToMany => self.leaving::<S, R>(at.index).next().is_some(),
            _ => self.graph_of::<S, R>().is_used(crate::structure::PairKey(at.index)),
        }
    }

    /// Whether it is the target of one.
    #[inline(always)]
    pub fn is_target<S: Schema, R: Relation<S>>(&self, at: Location) -> bool {
        self.graph_of::<S, R>().is_target(at.index)
    }

    /// Whether it is in the state.
    #[inline(always)]
    pub fn is_in<S: Schema, P: StateIn<S>>(&self, at: Location, state: P) -> bool {
        self.state::<S>(at, P::KIND) == Some(state.index() as u8)
    }

    /// The state of the living entity with this index, if it has the partition.
    #[inline(always)]
    pub fn state_of<S: Schema, P: StateIn<S>>(&self, index: u32) -> Option<P> {
        P::ALL.get(usize::from(self.state::<S>(self.at(index), P::KIND)?)).copied()
    }

    #[inline(always)]
    pub(crate) fn state<S: Schema>(&self, at: Location, partition: S::Partition) -> Option<u8> {
        let archetype = S::INFO.owner_of(at.table);
        match archetype.storage_of(partition)? {
            StateStorage::Tables { stride } => Some(archetype.state_in(at.table, partition, stride)),
            StateStorage::Flag => self.flag(at.table, partition.index()).get(at.row as usize).copied(),
        }
    }

    pub(crate) fn states<S: Schema>(&self, at: Location) -> impl Iterator<Item = (S::Partition, u8)> {
        let partitions = S::INFO.owner_of(at.table).partitions.iter();
        partitions.filter_map(move |&(partition, _)| Some((partition, self.state::<S>(at, partition)?)))
    }
}

impl<S: Schema> Subject<S> {
    #[inline(always)]
    pub(crate) fn marks(self, stores: &mut S::Stores) -> &mut Marks {
        struct MarksIn<'a, Stores>(&'a mut Stores);

        impl<'a, S: Schema> ComponentOp<S> for MarksIn<'a, S::Stores> {
            type Output = &'a mut Marks;

            #[inline(always)]
            fn apply<C: Component<S>>(self) -> &'a mut Marks {
                &mut C::store_mut(self.0).marks
            }
        }

        impl<'a, S: Schema> RelationOp<S> for MarksIn<'a, S::Stores> {
            type Output = &'a mut Marks;

            #[inline(always)]
            fn apply<R: Relation<S>>(self) -> &'a mut Marks {
                &mut R::payloads_mut(self.0).marks
            }
        }

        match self {
            Self::Component(component) => S::with_component(component, MarksIn(stores)),
            Self::Relation(relation) => S::with_relation(relation, MarksIn(stores)),
            Self::Partition(partition) => S::state_marks_mut(stores, partition).expect("it is watched"),
        }
    }
}
