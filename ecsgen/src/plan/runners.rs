//! The code around each system's function, once the layouts are known.

use super::{Binding, Borrowed, Borrows, Layout, Loop, Passing, Side, Tracking};
use crate::collections::Set;
use crate::model::{
    Access, Body, Cardinality, ComponentId, Filter, List, Model, PartitionId, ResourceId, Scalar, Split, Step, System,
    SystemKind, Ty, Watch, Watched,
};

/// A vector loop works on its own copy of a plain resource up to this size, which it can then keep in registers.
const COPIED_RESOURCE_BYTES: usize = 256;

pub struct Runner {
    /// The parameters of `run`.
    pub loans: Borrows,
    /// By side.
    pub bindings: Vec<Vec<Binding>>,
    /// `None` unless it is a pair system whose relation has a payload.
    pub payload: Option<Access>,
    pub requests: Requests,
    /// By side: whether its entities can have an `interpolate` component, and so its rows `skip_blending`.
    pub is_interpolated: Vec<bool>,
    /// The flag partitions whose columns are the loop's mask, in place of a test of each row.
    pub masks: Set<PartitionId>,
    pub write_back: WriteBack,
    pub copied_resources: Set<ResourceId>,
    /// Whether each row has a context of its own, whose queries leave it out. Otherwise the loop is a function, `rows`,
    /// with a parameter for each column: that is how the compiler knows that they do not overlap.
    pub context_per_row: bool,
    /// The loans that the loop reaches entity by entity.
    pub looked_up: Borrows,
    /// Whether its watches may leave out some pairs of a source that it visits.
    pub picks_pairs: bool,
    /// The shared components that each row opens a view of.
    pub viewed: Set<ComponentId>,
    /// The components of a chunk that are kept for a flag's states, by which its runs are cut.
    pub stretched: Vec<ComponentId>,
    /// What it both watches in targets and writes in sources, on its way down from the roots.
    pub propagates: Vec<Watch>,
}

/// Where a row's `despawn` and `move_to` go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requests {
    /// It has neither.
    None,
    /// Straight to the queue.
    Queued,
    /// To a column, which lets the loop vectorise.
    Buffered,
    /// A source's go to a column for its block of `pair = "*"`, and a target's to the queue.
    ByBlock,
}

/// How a vector loop keeps masked stores out of its write-back. See `WriteBack` in the runtime.
pub enum WriteBack {
    Plain,
    /// It writes one number, which this leads to.
    Opaque(ComponentId, Vec<Step>),
    DummyStore,
}

impl Runner {
    pub fn new(
        model: &Model,
        tracking: &Tracking,
        layouts: &List<ComponentId, Layout>,
        system: &System,
        its_loop: &Loop,
    ) -> Self {
        let bind = |&term: &(crate::model::Term, _)| {
            Binding::new(model, tracking, (system, its_loop), &layouts[term.0.component], term)
        };
        let mut bindings: Vec<Vec<_>> =
            its_loop.sides.iter().map(|side| side.terms.iter().map(bind).collect()).collect();
        let referenced = referenced(model, system, &bindings);
        for binding in bindings.iter_mut().flatten().filter(|binding| referenced.contains(&binding.term.component)) {
            binding.passing = Passing::Referenced;
        }
        let relation = system.pair_relation();
        let payload = relation.filter(|&id| !matches!(model.relations[id].data.body, Body::Unit));
        let loans = system.loans(model);
        let found =
            bindings.iter().flatten().filter(|it| !(it.is_sliced() || it.passing == Passing::Listed) || it.blended);
        let found =
            found.map(|binding| Borrowed::Component(binding.term.component)).chain(payload.map(Borrowed::Relation));
        let found = found.chain(system.follows.iter().map(|follow| Borrowed::Component(follow.component)));
        let is_small =
            |body| model.is_plain(body) && model.body_bytes(body).is_some_and(|it| it <= COPIED_RESOURCE_BYTES);
        let resources =
            system.resources.iter().map(|(id, _)| *id).filter(|&id| is_small(&model.resources[id].data.body));
        let names_components = system.queries.iter().any(|&id| !model.queries[id].query.terms.is_empty());
        Self {
            payload: payload.map(|id| loans[&Borrowed::Relation(id)]),
            requests: match system.has_commands && !system.observes_despawns() && !system.is_chunk() {
                false => Requests::None,
                true if system.pairs_all() => Requests::ByBlock,
                true if its_loop.has_vector_rows(system) => Requests::Buffered,
                true => Requests::Queued,
            },
            is_interpolated: its_loop
                .sides
                .iter()
                .map(|side| model.is_of_module(&system.header) || is_interpolated(model, side))
                .collect(),
            masks: masks(model, system, its_loop),
            write_back: write_back(
                model,
                bindings.first().filter(|_| its_loop.has_vector_rows(system)).map_or(&[], Vec::as_slice),
            ),
            copied_resources: resources.filter(|_| its_loop.is_vectorized() && !system.is_chunk()).collect(),
            context_per_row: system.stage.is_none() || names_components && !system.is_chunk(),
            looked_up: found.map(|item| (item, loans[&item])).collect(),
            picks_pairs: relation.is_some_and(|id| {
                model.relations[id].cardinality == Cardinality::ManyToMany
                    && its_loop.order.is_none()
                    && (its_loop.selects_pairs || system.watches.iter().any(|it| it.subject == Watched::Relation(id)))
            }),
            stretched: (system.own_queries().filter(|_| system.is_chunk()))
                .flat_map(|query| query.terms.iter().map(move |term| (query, term.component)))
                .filter_map(|(query, id)| (!query.tables.is_disjoint(&model.components[id].optional_in)).then_some(id))
                .collect(),
            viewed: &its_loop.shared - &referenced,
            propagates: system
                .watches
                .iter()
                .copied()
                .filter(|watch| watch.ends[1] && its_loop.order.is_some())
                .filter(|watch| {
                    bindings[0].iter().any(|it| it.writes() && watch.subject == Watched::Component(it.term.component))
                })
                .collect(),
            loans,
            bindings,
        }
    }

    /// Whether the loop needs the place of a row's entity, and not only its columns.
    pub fn locates_rows(&self) -> bool {
        self.context_per_row || self.bindings.len() > 1 || !self.looked_up.is_empty()
    }
}

/// What a pair system can use where it lies, so that a pair that does nothing copies nothing.
fn referenced(model: &Model, system: &System, bindings: &[Vec<Binding>]) -> Set<ComponentId> {
    let (all, in_queries) =
        (|| bindings.iter().flatten(), || system.queries.iter().map(|&id| &model.queries[id].query));
    let can = |it: &Binding| {
        it.passing == Passing::LookedUp && it.plain && it.split.is_none() && !(it.blended || it.term.maybe)
    };
    let named = all().filter(|_| bindings.len() == 2).map(|it| it.term.component);
    let named = named.filter(|&id| {
        let ends = Vec::from_iter(all().filter(|it| it.term.component == id));
        // A mark is set through the store, which the other end's value would still borrow.
        ends.iter().all(|it| can(it)) && ends.iter().filter(|it| it.tracked).count() < 2
    });
    named.filter(|&id| !in_queries().any(|query| query.terms.iter().any(|term| term.component == id))).collect()
}

fn is_interpolated(model: &Model, side: &Side) -> bool {
    let components = model.components.values().filter(|component| component.interpolate);
    components.flat_map(|it| [&it.required_in, &it.optional_in]).any(|tables| !tables.is_disjoint(&side.query.tables))
}

fn masks(model: &Model, system: &System, its_loop: &Loop) -> Set<PartitionId> {
    let can_mask = its_loop.is_vectorized() && (matches!(system.kind, SystemKind::Each(_)) || system.pairs_all());
    let (true, [Side { query, tests, .. }, ..]) = (can_mask, &its_loop.sides[..]) else { return Set::new() };
    let flags = tests.filters().filter(|_| tests.are_flags(model, query));
    flags.filter_map(|filter| if let Filter::State(id, _) = filter { Some(id) } else { None }).collect()
}

fn write_back(model: &Model, bindings: &[Binding]) -> WriteBack {
    // A watched value has its change flag stored ahead of it, which does as well.
    let stored = bindings.iter().filter(|it| it.passing == Passing::Copied && it.writes() && !it.tracked);
    match Vec::from_iter(stored)[..] {
        [] => WriteBack::Plain,
        [Binding { term, .. }] => {
            let split = Split::of(model, &model.components[term.component].data.body);
            match split.as_ref().map(Split::lanes).as_deref() {
                Some([(path, Ty::Scalar(scalar))]) if !matches!(scalar, Scalar::Bool | Scalar::Char) => {
                    WriteBack::Opaque(term.component, path.clone())
                }
                _ => WriteBack::DummyStore,
            }
        }
        _ => WriteBack::DummyStore,
    }
}
