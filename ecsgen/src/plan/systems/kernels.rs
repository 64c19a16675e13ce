//! Drawing the kernel of one class of tables.

use super::classes::{Class, Route};
use super::kernel::*;
use super::{Input, Mirror, Order, Outline, Selection, Subject};
use crate::model::{
    Access, Cardinality, ColumnId, ComponentId, Filter, InputId, List, PairOrder, RelationId, ResourceId, Scalar,
    Split, SystemKind, Ty, Watched,
};
use crate::plan::{Borrows, Layout};

/// The rows whose values are fetched at once. Their blocks stay in the nearest cache.
pub const FETCHED_ROWS: usize = 128;
/// With `pair = "*"`, this many sources meet one target before any meets the next.
const SOURCE_ROWS: usize = 256;
/// A parallel chunk has this many rows, so that chunks are the same on any number of threads.
const CHUNK_ROWS: usize = 4096;
/// A vector loop works on its own copy of a plain resource up to this size.
const COPIED_RESOURCE_BYTES: usize = 256;

impl<'m> Outline<'m> {
    pub(super) fn kernel(&self, class: &Class, layouts: &List<ComponentId, Layout>) -> Kernel {
        let is_vectorized = class.obstacle.is_none();
        let at_each_level = is_vectorized && self.system.nearness().is_none();
        Drawing { outline: self, class, layouts, is_vectorized, at_each_level, columns: List::default() }.kernel()
    }

    pub(super) fn takes_requests(&self) -> bool {
        self.system.has_commands && !self.system.observes_despawns() && !self.system.is_chunk()
    }

    pub(super) fn fetch(&self, id: InputId) -> Fetch {
        let whose = match self.inputs[id] {
            Input { subject: Subject::Followed(handle, _), .. } => Whose::Handle(handle),
            Input { side: 1, .. } if self.system.pair_relation().is_some() => Whose::Target,
            _ => Whose::Row,
        };
        Fetch { input: id, whose }
    }
}

struct Drawing<'a, 'm> {
    outline: &'a Outline<'m>,
    class: &'a Class,
    layouts: &'a List<ComponentId, Layout>,
    is_vectorized: bool,
    at_each_level: bool,
    columns: List<ColumnId, Column>,
}

impl Drawing<'_, '_> {
    fn kernel(mut self) -> Kernel {
        let (outline, class) = (self.outline, self.class);
        let bindings: List<InputId, _> = outline.inputs.ids().map(|id| self.binding(id)).collect();
        let call = self.call(&bindings);
        let fetched = outline.inputs.ids().filter(|&id| class.routes[id] == Route::Fetched);
        let fetches = Vec::from_iter(fetched.map(|id| outline.fetch(id)));
        let visits = self.visits();
        let block = match visits {
            Visits::All => Some(SOURCE_ROWS),
            Visits::Chunk => self.is_threaded().then_some(CHUNK_ROWS),
            Visits::Target { .. } => Some(FETCHED_ROWS),
            _ => (!fetches.is_empty()).then_some(FETCHED_ROWS),
        };
        let granule = if matches!(visits, Visits::All | Visits::Chunk) { block } else { Some(1) };
        let at_each_level = self.at_each_level || self.is_arithmetic_descent();
        let dispatch = Dispatch { at_each_level, granule: granule.filter(|_| self.is_threaded()) };

        let guards = Vec::from_iter(bindings.iter().filter_map(|(id, binding)| match binding.changes {
            Some(changes) => Some(Guard::Marking(id, changes)),
            None => (outline.system.is_chunk() && outline.inputs[id].is_watched).then_some(Guard::Editing(id)),
        }));
        let mut requests = Vec::new();
        for sink in &call.requests {
            if let Sink::Columns(columns) | Sink::Merged(columns) = sink {
                requests.extend(columns);
            }
        }
        let requests = (!requests.is_empty()).then_some(Drain::Requests(requests));
        let marks = bindings.iter().filter(|(_, binding)| binding.changes.is_some()).map(|(id, _)| Drain::Marks(id));
        let folds = call.shares.iter().flat_map(|(_, fold, columns)| columns.iter().map(|&id| Drain::Fold(*fold, id)));
        Kernel {
            tables: class.tables.clone(),
            tests: class.tests.clone(),
            decided: self.holders().filter(|components| components.len() == 1).map(|it| Filter::Component(it[0])),
            obstacle: class.obstacle,
            walk: self.walk(),
            frame: self.frame(&call, &bindings),
            after_block: call.deferred.map(Drain::Deferred).into_iter().chain(requests).collect(),
            after_run: marks.chain(folds).collect(),
            columns: self.columns,
            guards,
            bindings,
            dispatch,
            block,
            fetches,
            visits,
            call,
        }
    }

    fn column(&mut self, holds: Holds, access: Access) -> ColumnId {
        self.columns.push(Column { holds, access })
    }

    fn runs_dry(&self) -> bool {
        let system = self.outline.system;
        self.is_vectorized && system.rare_effects && (system.has_commands || !system.sends.is_empty())
    }

    /// Whether it goes down a hierarchy with nothing but small data. Such a loop stays scalar, but it is most often the
    /// arithmetic of transforms, which takes far fewer instructions at the wider levels.
    fn is_arithmetic_descent(&self) -> bool {
        let Outline { system, inputs, .. } = self.outline;
        self.outline.order().is_some()
            && system.vectorize != Some(false)
            && system.queries.is_empty()
            && inputs.values().all(|input| input.is_small)
    }

    fn can_copy(&self, id: ResourceId) -> bool {
        let (model, body) = (self.outline.model, &self.outline.model.resources[id].data.body);
        model.is_plain(body) && model.body_bytes(body).is_some_and(|bytes| bytes <= COPIED_RESOURCE_BYTES)
    }

    /// Whether each row can write a resource that stays in memory, such as a map of tiles. The compiler seldom
    /// vectorises such a loop, so columns of requests and dummy stores would only slow it.
    fn is_serial(&self) -> bool {
        let system = self.outline.system;
        let stays = |&(id, access): &(ResourceId, Access)| access == Access::Write && !self.can_copy(id);
        matches!(system.kind, SystemKind::Each(_)) && system.resources.iter().any(stays) && !self.runs_dry()
    }

    fn binding(&mut self, id: InputId) -> Binding {
        let Outline { system, sharing, inputs, .. } = self.outline;
        let input = &inputs[id];
        let without_columns = |passing| Binding { passing, columns: Vec::new(), changes: None, is_detached: false };
        let component = match (self.class.routes[id], input.component()) {
            (Route::Sliced, Some(_)) if input.is_tag => return without_columns(Passing::Present),
            (Route::Sliced, Some(component)) => component,
            (Route::Fetched, _) => return without_columns(Passing::Fetched),
            (Route::Listed, _) => return without_columns(Passing::Listed),
            (Route::InTransit, _) => return without_columns(Passing::InTransit),
            (_, Some(id)) if self.is_referenced(id) => return without_columns(Passing::Referenced),
            (_, Some(id)) if sharing.shared.contains(&id) => return without_columns(Passing::Lent),
            (_, Some(id)) if self.is_held(id, input) => return without_columns(Passing::Held),
            _ => return without_columns(Passing::LookedUp),
        };
        let split = &self.layouts[component].split;
        // On a copy, the stores of a vector loop depend on no branch, a change shows, and a call can be undone.
        let gains = input.is_small && (self.is_vectorized || system.search().is_some());
        let needs = split.is_some() || input.is_watched || input.writes() && self.runs_dry();
        let is_copied = input.is_plain && !system.is_chunk() && (gains || needs);
        let holds = match split {
            _ if is_copied && system.nearness().is_some() => vec![Holds::Values(id)],
            Some(split) => (split.lanes().into_iter().enumerate())
                .map(|(position, (path, ty))| Holds::Lane(id, position, path, ty.clone()))
                .collect(),
            None => vec![Holds::Whole(id)],
        };
        Binding {
            passing: if is_copied { Passing::Copied } else { Passing::InPlace },
            columns: holds.into_iter().map(|holds| self.column(holds, input.access)).collect(),
            changes: (input.is_watched && !system.is_chunk()).then(|| self.column(Holds::Changes(id), Access::Write)),
            is_detached: sharing.detached.contains(&component),
        }
    }

    /// Whether the walk finds the value of an input with each row, and nothing else need be done to use it.
    fn is_held(&self, id: ComponentId, input: &Input) -> bool {
        let can_write = self.layouts[id].split.is_none() && !input.is_watched;
        self.holders() == Some(vec![id])
            && self.outline.sides.len() == 1
            && input.is_plain
            && !(input.maybe || input.is_tag)
            && (can_write || !input.writes())
    }

    /// The optional components by whose holders it can walk.
    fn holders(&self) -> Option<Vec<ComponentId>> {
        let Outline { model, system, .. } = self.outline;
        let Selection::RarestOf(mut components) = self.outline.selection() else { return None };
        components.retain(|&id| self.class.tables.is_subset(&model.components[id].optional_in));
        // A chunk, a sum of floats and the order of a search all show where a run ends.
        let shows_runs = system.is_chunk() || !system.folds.is_empty() || system.search().is_some();
        (!(components.is_empty() || shows_runs || self.is_vectorized || self.is_threaded())).then_some(components)
    }

    /// Whether a pair system can use a component where it lies, so that a pair that does nothing copies nothing.
    fn is_referenced(&self, id: ComponentId) -> bool {
        let Outline { model, system, inputs, sides, .. } = self.outline;
        let ends = Vec::from_iter(inputs.iter().filter(|(_, input)| input.component() == Some(id)));
        let can = |&(id, input): &(InputId, &Input)| {
            self.class.routes[id] == Route::LookedUp && input.is_plain && !(input.is_blended || input.maybe)
        };
        let mut in_queries = system.queries.iter().flat_map(|&query| &model.queries[query].query.terms);
        sides.len() == 2
            && self.layouts[id].split.is_none()
            && ends.iter().all(can)
            // A mark is set through the store, which the other end's value would still borrow.
            && ends.iter().filter(|(_, input)| input.is_watched).count() < 2
            && !in_queries.any(|term| term.component == id)
    }

    fn call(&mut self, bindings: &List<InputId, Binding>) -> Call {
        let Outline { model, system, sharing, inputs, sides, .. } = self.outline;
        let names_components = system.queries.iter().any(|&id| !model.queries[id].query.terms.is_empty());
        let has_own_context = system.stage.is_none() || names_components && !system.is_chunk();
        let looks_up = |(id, binding): (InputId, &Binding)| {
            matches!(binding.passing, Passing::LookedUp | Passing::Lent) || inputs[id].is_blended
        };
        let tests = &self.class.tests;
        let is_masked = self.at_each_level && self.outline.masks_rows() && tests.are_flags(model, &self.class.tables);
        let mut masks = Vec::new();
        for filter in tests.filters().filter(|_| is_masked) {
            if let Filter::State(id, _) = filter
                && !masks.iter().any(|(masked, _)| *masked == id)
            {
                masks.push((id, self.column(Holds::States(id), Access::Read)));
            }
        }
        let resources = system.resources.iter().filter(|_| self.is_vectorized && !system.is_chunk());
        let copied = resources.map(|(id, _)| *id).filter(|&id| self.can_copy(id)).collect();
        let mut shares = Vec::new();
        for &(id, fold) in &system.folds {
            let split = Split::of(model, &model.resources[id].data.body);
            let lanes = split.iter().flat_map(Split::lanes).enumerate();
            let holds = lanes.map(|(position, (path, ty))| Holds::Share(id, position, path, ty.clone()));
            shares.push((id, fold, holds.map(|holds| self.column(holds, Access::Write)).collect()));
        }
        let is_dry = self.at_each_level && self.runs_dry();
        Call {
            has_own_context,
            is_located: has_own_context || sides.len() == 2 || bindings.iter().any(looks_up),
            is_masked,
            masks,
            viewed: sharing.shared.iter().copied().filter(|&id| !self.is_referenced(id)).collect(),
            copied,
            requests: (0..sides.len()).map(|side| self.sink(side)).collect(),
            shares,
            deferred: is_dry.then(|| self.column(Holds::Deferred, Access::Write)),
            write_back: self.write_back(bindings),
        }
    }

    fn sink(&mut self, side: usize) -> Sink {
        let sink = match (self.outline.system.pairs_all(), side) {
            _ if !self.outline.takes_requests() => return Sink::None,
            (true, 0) => Sink::Merged,
            (false, _) if self.at_each_level && !self.is_serial() => Sink::Columns,
            _ => return Sink::Queue,
        };
        let words = 0..self.outline.sides[side].request.words();
        sink(words.map(|word| self.column(Holds::Request(side, word), Access::Write)).collect())
    }

    fn write_back(&mut self, bindings: &List<InputId, Binding>) -> WriteBack {
        let Outline { model, inputs, .. } = self.outline;
        // A watched value has its change flag stored ahead of it, which does as well.
        let is_stored = |&id: &InputId| {
            self.at_each_level
                && !self.is_serial()
                && bindings[id].passing == Passing::Copied
                && inputs[id].writes()
                && !inputs[id].is_watched
        };
        let stored = Vec::from_iter(inputs.ids().filter(is_stored));
        if let [id] = stored[..]
            && let Some(split) = inputs[id].component().and_then(|it| Split::of(model, &model.components[it].data.body))
            && let [(path, Ty::Scalar(scalar))] = &split.lanes()[..]
            && !matches!(scalar, Scalar::Bool | Scalar::Char)
        {
            return WriteBack::Opaque(id, path.clone());
        }
        if stored.is_empty() {
            WriteBack::Plain
        } else {
            WriteBack::DummyStore(self.column(Holds::Dummy, Access::Write))
        }
    }

    fn visits(&self) -> Visits {
        let Outline { model, system, sides, .. } = self.outline;
        let Some(relation) = system.pair_relation() else {
            let packs = if self.runs_dry() { Effects::Dry } else { Effects::Real };
            return match system.search() {
                Some(search) if search.near.is_some() => Visits::Near { packs: self.is_vectorized.then_some(packs) },
                Some(_) => Visits::All,
                None if system.is_chunk() => Visits::Chunk,
                None => Visits::Row,
            };
        };
        let tests_tables = sides[1].query.tables != model.relations[relation].target.tables;
        if self.is_vectorized {
            let runs_all = !tests_tables && sides[1].tests.is_empty() && self.class.tests.is_empty();
            return Visits::Target { relation, is_kept: runs_all && !sides[1].query.tables.is_empty(), tests_tables };
        }
        let is_many_to_many = model.relations[relation].cardinality == Cardinality::ManyToMany;
        let watches_pairs = self.outline.selects_pairs() || self.outline.watches_its_relation();
        let is_unordered = matches!(system.kind, SystemKind::Pair { order: PairOrder::Unordered, .. });
        let picks_pairs = (is_many_to_many || is_unordered) && watches_pairs && self.outline.order().is_none();
        let mirror = if is_unordered { Mirror::between(&sides[0], &sides[1]) } else { Mirror::Never };
        Visits::Links { relation, is_many_to_many, picks_pairs, tests_tables, mirror }
    }

    /// `parallel = true` cannot share out a write that is looked up, or marked as a whole.
    fn is_threaded(&self) -> bool {
        let Outline { model, system, sharing, inputs, .. } = self.outline;
        let can_share = |(id, input): (InputId, &Input)| {
            !input.writes()
                || self.class.routes[id] == Route::Sliced
                    && (input.is_plain || !(system.is_chunk() && input.is_watched))
        };
        let mut in_queries = system.queries.iter().flat_map(|&id| &model.queries[id].query.terms);
        system.parallel
            && sharing.shared.is_empty()
            && sharing.detached.is_empty()
            && self.outline.order().is_none()
            && inputs.iter().all(can_share)
            && in_queries.all(|term| term.access == Access::Read)
            && system.relations.iter().all(|(_, access)| *access == Access::Read)
    }

    fn walk(&self) -> Walk {
        let Outline { model, system, inputs, .. } = self.outline;
        if matches!(system.kind, SystemKind::Observer(..)) {
            return Walk::Observed;
        } else if let Some((order, relation)) = self.outline.order().zip(system.pair_relation()) {
            return self.descent(order, relation);
        }
        if self.outline.can_take_picks() && !self.is_vectorized && !self.is_threaded() {
            return Walk::Picks(self.outline.leads(self.class));
        }
        let is_selected = match self.outline.selection() {
            Selection::All => false,
            Selection::Changed => true,
            _ => self.class.tests.filters().any(|filter| matches!(filter, Filter::Component(_))),
        };
        let is_cut_by_tests = system.is_chunk() && !self.class.tests.is_empty();
        if self.at_each_level && !(self.is_threaded() || is_selected || is_cut_by_tests) {
            let fetches = self.class.routes.values().any(|&route| route == Route::Fetched);
            return Walk::Tables {
                is_divisible: matches!(self.visits(), Visits::Row) && !fetches && !self.is_serial(),
            };
        }
        if let Some(components) = self.holders() {
            return Walk::Holders(components);
        }
        // A fold, a chunk or a search would show where a run is cut.
        let is_by_row = system.folds.is_empty() && !system.is_chunk() && system.search().is_none();
        if self.at_each_level && !self.is_threaded() && is_by_row && self.outline.selection() == Selection::Changed {
            return Walk::Changes;
        }
        let of_chunk = inputs.values().filter(|_| system.is_chunk()).filter_map(Input::component);
        Walk::Runs {
            is_selected,
            // Where a run is cut would decide the order of all pairs, and thin out the packs of near ones.
            is_bounded: self.columns.values().any(Column::is_scratch)
                && !self.is_threaded()
                && system.search().is_none(),
            is_cut_by_tests,
            stretches: of_chunk
                .filter(|&id| !self.class.tables.is_disjoint(&model.components[id].optional_in))
                .collect(),
        }
    }

    fn descent(&self, order: Order, relation: RelationId) -> Walk {
        let Outline { model, system, inputs, .. } = self.outline;
        let written = || inputs.values().filter(|input| input.side == 0 && input.writes()).filter_map(Input::component);
        let watches = system.watches.iter().copied().filter(|watch| watch.is_direct());
        let spreads = watches.filter(|it| it.ends[1] && written().any(|id| it.subject == Watched::Component(id)));
        Walk::Descent {
            order,
            spreads: self.outline.selects_pairs().then(|| spreads.collect()),
            tests_tables: self.class.tables != model.relations[relation].source.tables,
            notes_origins: order == Order::ByRow && system.has_commands,
        }
    }

    fn frame(&self, call: &Call, bindings: &List<InputId, Binding>) -> Frame {
        let Outline { system, inputs, loans, .. } = self.outline;
        if call.has_own_context || system.nearness().is_some() || self.outline.order().is_some() {
            return Frame::Inline;
        }
        let is_at_hand = |id: InputId| {
            matches!(bindings[id].passing, Passing::Present | Passing::InPlace | Passing::Copied | Passing::Listed)
        };
        let reached = inputs.iter().filter(|&(id, input)| !is_at_hand(id) || input.is_blended);
        Frame::Function(Borrows::from_iter(reached.map(|(_, input)| (input.store(), loans[&input.store()]))))
    }
}
