//! The loop that each system gets.

use super::obstacles::{Obstacle, obstacle};
use super::searches::{listed, moves_sources};
use super::{Mirror, Request, Tests, Tracking};
use crate::collections::Set;
use crate::model::{
    Access, Cardinality, ComponentId, Filter, Model, PairOrder, Pairs, PartitionId, Query, RelationId, System,
    SystemKind, Term, Trigger, Watched,
};

pub struct Loop<'m> {
    /// Its rows; for a pair system, the source and then the target.
    pub sides: Vec<Side<'m>>,
    /// Components that more than one of its sides and queries name, and at least one writes.
    pub shared: Set<ComponentId>,
    /// Components whose column for a run leaves its store, so that the system can reach those of other tables.
    pub detached: Set<ComponentId>,
    pub rows: Rows,
    pub style: Style,
    /// Whether its rows are split among threads. `parallel = true` cannot do that for a write that is looked up.
    pub threaded: bool,
    /// A pair loop's relation, if the loop finds its targets through the rows kept for it.
    pub target_rows: Option<RelationId>,
    /// For `order = "targets-first"`.
    pub order: Option<Order>,
    /// Whether its watches select single pairs, rather than sources.
    pub selects_pairs: bool,

    /// Whether a vector loop first runs dry, and then again on the rows that gave a command or sent an event.
    pub runs_dry: bool,
    pub mirror: Mirror,
    /// Whether a `near` system notes where its sources are before it visits any.
    pub notes_starts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    BreadthFirst,
    /// Quicker, where nothing but the order of its commands could tell.
    ByRow,
}

pub struct Side<'m> {
    pub query: &'m Query,
    pub tests: Tests,
    pub terms: Vec<(Term, Route)>,
    /// The partitions that its entities can move in.
    pub partitions: Vec<PartitionId>,
    pub request: Request,
}

/// How a value gets to the user's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// From the columns of a run of rows.
    Sliced,
    /// Found entity by entity.
    LookedUp,
    /// Looked up for a block of pairs at a time, ahead of a vector loop.
    Gathered,
    /// Copied into the list of targets, ahead of a search for pairs.
    Listed,
    /// Looked up for a run at a time, ahead of a vector loop, since some rows lack it.
    Fetched,
    /// A dead entity's value, which has left its row.
    InTransit,
}

#[derive(Debug, PartialEq)]
pub enum Rows {
    All,
    Changed,
    /// The entities that have whichever of these optional components is the rarest.
    RarestOf(Vec<ComponentId>),
    AnyOf(Vec<ComponentId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Compiled for each vector level.
    Vectorized,
    /// Compiled once.
    Scalar(Obstacle),
}

impl<'m> Loop<'m> {
    pub fn new(model: &'m Model, tracking: &Tracking, system: &'m System) -> Self {
        let listed = listed(model, system);
        let mut shared = shared_components(model, system, &listed);
        let detached: Set<_> = shared.iter().copied().filter(|&id| can_detach(model, system, id)).collect();
        // A chunk's queries may still share what is left.
        shared.retain(|id| system.is_chunk() || !detached.contains(id));
        let side = |(position, query)| Side::new(model, system, &shared, position, query);
        let mut sides: Vec<_> = system.own_queries().enumerate().map(side).collect();
        for (term, route) in sides.iter_mut().skip(1).flat_map(|target| &mut target.terms) {
            *route = if listed.contains(&term.component) { Route::Listed } else { *route };
        }
        let style = obstacle(model, system, &shared, &sides).map_or(Style::Vectorized, Style::Scalar);
        if let (Style::Vectorized, None, [_, target]) = (style, system.search(), &mut sides[..]) {
            target.terms.iter_mut().for_each(|(_, route)| *route = Route::Gathered);
        }
        if let (Style::Vectorized, Some(own)) = (style, sides.first_mut()) {
            let fetched = own.terms.iter_mut().filter(|term| can_fetch(model, &shared, term));
            fetched.for_each(|(_, route)| *route = Route::Fetched);
        }

        Self {
            rows: rows(system, &sides),
            threaded: system.parallel
                && shared.is_empty()
                && detached.is_empty()
                && can_split(model, tracking, system, &sides),
            target_rows: whole_relation(model, system, &sides).filter(|_| style == Style::Vectorized),
            order: order(model, system),
            selects_pairs: selects_pairs(system),
            runs_dry: system.rare_effects
                && style == Style::Vectorized
                && (system.has_commands || !system.sends.is_empty()),
            mirror: Mirror::new(system, &sides),
            notes_starts: moves_sources(model, system),
            sides,
            shared,
            detached,
            style,
        }
    }

    pub fn is_vectorized(&self) -> bool {
        self.style == Style::Vectorized
    }

    /// Whether a vector loop takes packs of its sources, ahead of a scalar one for the rest.
    pub fn has_packs(&self, system: &System) -> bool {
        self.is_vectorized() && system.nearness().is_some()
    }

    /// Whether the loop over its rows is compiled for each vector level.
    pub fn has_vector_rows(&self, system: &System) -> bool {
        self.is_vectorized() && system.nearness().is_none()
    }

    /// Whether its runs are all the rows of its tables.
    pub fn visits_whole_tables(&self, system: &System) -> bool {
        self.rows == Rows::All && (!system.is_chunk() || self.sides[0].tests.is_empty())
    }

    /// Whether the table of each target is kept for it too.
    pub fn has_target_tables(&self) -> bool {
        self.target_rows.is_some() && self.sides[1].query.tables.len() > 1
    }

    /// How the rows, or the sources, get the component.
    pub fn route_of(&self, component: ComponentId) -> Option<Route> {
        self.sides.first()?.terms.iter().find(|(term, _)| term.component == component).map(|(_, route)| *route)
    }
}

impl<'m> Side<'m> {
    fn new(model: &Model, system: &System, shared: &Set<ComponentId>, position: usize, query: &'m Query) -> Self {
        let route = |term: &Term| {
            let in_every_table = query.tables.is_subset(&model.components[term.component].required_in);
            match system.kind {
                SystemKind::Observer(Trigger::Despawn, _) => Route::InTransit,
                SystemKind::Observer(..) | SystemKind::Pair { order: PairOrder::TargetsFirst, .. } => Route::LookedUp,
                SystemKind::Chunk(_) => Route::Sliced,
                _ if position == 0 && in_every_table && !shared.contains(&term.component) => Route::Sliced,
                _ => Route::LookedUp,
            }
        };
        let archetypes = query.tables.iter().map(|&table| &model.archetypes[model.tables[table].archetype]);
        let partitions: Set<_> = archetypes.flat_map(|archetype| archetype.partitions.iter().copied()).collect();
        Self {
            query,
            tests: Tests::new(model, query),
            terms: query.terms.iter().map(|term| (*term, route(term))).collect(),
            request: Request::new(model, &partitions),
            partitions: partitions.into_iter().collect(),
        }
    }
}

/// Whether a term that ends in `?` can be turned into columns.
pub(super) fn can_fetch(model: &Model, shared: &Set<ComponentId>, (term, route): &(Term, Route)) -> bool {
    *route == Route::LookedUp
        && term.maybe
        && term.access == Access::Read
        && !shared.contains(&term.component)
        && model.is_numbers(&model.components[term.component].data.body)
}

fn order(model: &Model, system: &System) -> Option<Order> {
    let SystemKind::Pair { pairs: Pairs::Linked(relation), target, order: PairOrder::TargetsFirst, .. } = &system.kind
    else {
        return None;
    };
    let queries = system.queries.iter().flat_map(|&id| &model.queries[id].query.terms);
    let writes_only_its_own = target.terms.iter().all(|term| term.access == Access::Read)
        && system.resources.iter().all(|(_, access)| *access == Access::Read)
        && system.locals.is_empty()
        && system.relations.iter().all(|(id, access)| id == relation || *access == Access::Read);
    let can_tell = !writes_only_its_own
        || model.relations[*relation].cardinality == Cardinality::ManyToMany
        || queries.count() + system.sends.len() + system.spawn.len() > 0;
    Some(if can_tell { Order::BreadthFirst } else { Order::ByRow })
}

fn selects_pairs(system: &System) -> bool {
    let (SystemKind::Pair { pairs: Pairs::Linked(relation), order, .. }, [first, others @ ..]) =
        (&system.kind, &system.watches[..])
    else {
        return false;
    };
    let watches_relation = system.watches.iter().any(|watch| watch.subject == Watched::Relation(*relation));
    *order == PairOrder::TargetsFirst || first.ends[1] || others.iter().any(|watch| watch.ends[1] || watches_relation)
}

fn shared_components(model: &Model, system: &System, listed: &Set<ComponentId>) -> Set<ComponentId> {
    let own = system.own_queries().filter(|_| !system.observes_despawns());
    let queries = own.chain(system.queries.iter().map(|&id| &model.queries[id].query));
    let terms: Vec<_> = queries.flat_map(|query| &query.terms).collect();
    let uses = |component| {
        terms.iter().filter(|term| term.component == component).count() - usize::from(listed.contains(&component))
    };
    let written = terms.iter().filter(|term| term.access == Access::Write).map(|term| term.component);
    written.filter(|&component| uses(component) > 1).collect()
}

/// Whether the system's own rows have a shared component in tables where nothing else of the system reaches it.
fn can_detach(model: &Model, system: &System, id: ComponentId) -> bool {
    let access = |query: &Query| query.terms.iter().find(|term| term.component == id).map(|term| term.access);
    match &system.kind {
        SystemKind::Chunk(own) => access(own).is_some(),
        SystemKind::Pair { pairs: Pairs::Linked(_), source, target, order: PairOrder::Sources } => {
            (access(source), access(target)) == (Some(Access::Write), Some(Access::Read))
                && source.tables.is_disjoint(&target.tables)
                && source.tables.is_subset(&model.components[id].required_in)
                && system.queries.iter().all(|&query| access(&model.queries[query].query).is_none())
        }
        _ => false,
    }
}

fn rows(system: &System, sides: &[Side]) -> Rows {
    let components = |filters: &[Filter]| -> Vec<_> {
        filters.iter().filter_map(|filter| if let Filter::Component(id) = filter { Some(*id) } else { None }).collect()
    };
    let Some(Side { tests, .. }) = sides.first() else { return Rows::All };
    let (required, any) = (components(&tests.with), components(&tests.any));
    match system.kind {
        _ if !system.watches.is_empty() => Rows::Changed,
        SystemKind::Observer(..) | SystemKind::Pair { order: PairOrder::TargetsFirst, .. } => Rows::All,
        _ if !required.is_empty() => Rows::RarestOf(required),
        _ if !any.is_empty() && any.len() == tests.any.len() => Rows::AnyOf(any),
        _ => Rows::All,
    }
}

/// The system's relation, if every pair runs and finds all that the system reads of its target in a table's columns.
fn whole_relation(model: &Model, system: &System, sides: &[Side]) -> Option<RelationId> {
    let (Some(relation), [source, target]) = (system.pair_relation(), sides) else { return None };
    let tables = &model.relations[relation].target.tables;
    (!tables.is_empty() && *tables == target.query.tables && target.tests.is_empty() && source.tests.is_empty())
        .then_some(relation)
}

fn can_split(model: &Model, tracking: &Tracking, system: &System, sides: &[Side]) -> bool {
    let writes = || sides.iter().flat_map(|side| &side.terms).filter(|(term, _)| term.access == Access::Write);
    let mut query_terms = system.queries.iter().flat_map(|&id| &model.queries[id].query.terms);
    let fits_kind = match system.kind {
        SystemKind::Pair { order, .. } => order == PairOrder::Sources,
        SystemKind::Chunk(_) => writes().all(|(term, _)| {
            let plain = model.is_plain(&model.components[term.component].data.body);
            plain || !tracking.tracks_writes(Watched::Component(term.component))
        }),
        _ => true,
    };
    fits_kind
        && writes().all(|(_, route)| *route == Route::Sliced)
        && query_terms.all(|term| term.access == Access::Read)
        && system.relations.iter().all(|(_, access)| *access == Access::Read)
}
