//! What keeps a loop from being built to vectorise.

use super::classes::{Class, Route};
use super::{Input, Outline, Subject};
use crate::model::{Access, Cardinality, Filter, Model, PairOrder, Pairs, RelationId, Removable, SystemKind, Ty};
use crate::plan::Borrowed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It is an observer.
    NoLoop,
    Declared,
    NoColumns,
    Scattered,
    NotPlain(Borrowed),
    /// Some of its entities lack the component.
    Optional(Borrowed),
    /// A query or the other end of a pair reaches the component too.
    Shared(Borrowed),
    /// The loop would have to copy it.
    NotSmall(Borrowed),
    Blended(Borrowed),
    /// A component of its targets, a payload or a resource, where one call could see what another wrote.
    Writes(Borrowed),
    /// It writes the handle that it follows for each of a source's pairs.
    WritesHandle(Borrowed),
    RowFilter(Filter),
    /// It has queries or relations.
    Lookups,
    /// It has events to send or `spawn`, and not `rare_effects`.
    Effects,
    Local,
    /// Packs make their calls in another order, which could show in a type that the generator does not know.
    Opaque(Borrowed),
    ManyToMany(RelationId),
    Ordered,
    /// It visits each pair of this symmetric relation from one end only.
    OneHalf(RelationId),
}

impl Obstacle {
    /// A clause for the user; `None` if there is no loop.
    pub fn reason(self, model: &Model) -> Option<String> {
        let name = |item: Borrowed| &item.header(model).name;
        Some(match self {
            Self::NoLoop => return None,
            Self::Declared => "it has `vectorize = false`".into(),
            Self::NoColumns => "it names no component that all its entities have".into(),
            Self::Scattered => "it visits scattered rows, which are due or have been woken".into(),
            Self::NotPlain(item) => format!("`{}` is not plain data", name(item)),
            Self::Optional(item) => format!("`{}` is not a column of every table that it matches", name(item)),
            Self::Shared(item) => format!("it shares `{}` with a query, or between the ends of a pair", name(item)),
            Self::NotSmall(item) => format!("it would have to copy `{}`, which is not small data", name(item)),
            Self::Blended(item) => format!("it blends `{}` for each pair", name(item)),
            Self::Writes(item @ Borrowed::Component(_)) => format!("it writes `{}` of its targets", name(item)),
            Self::Writes(item @ Borrowed::Relation(_)) => format!("it writes the payload of `{}`", name(item)),
            Self::Writes(item) => format!("it writes `{}` other than by `sum`, `min` or `max`", name(item)),
            Self::WritesHandle(item) => format!("it writes `{}`, and follows a handle in it", name(item)),
            Self::RowFilter(filter) => format!("each row is tested for `{}`", model.filter_name(filter)),
            Self::Lookups => "it has queries or relations".into(),
            Self::Effects => "it has events to send or `spawn`, and not `rare_effects = true`".into(),
            Self::Local => "it has `local` state".into(),
            Self::Opaque(item) => {
                format!("`{}` holds a type of yours, and it does not have `rare_effects = true`", name(item))
            }
            Self::ManyToMany(id) => format!("`{}` is many-to-many", model.relations[id].header.name),
            Self::Ordered => "it has an `order`".into(),
            Self::OneHalf(id) => format!("it picks one end of each pair of `{}`", model.relations[id].header.name),
        })
    }

    /// Whether some of the tables may be free of it.
    pub(super) fn may_be_local(self) -> bool {
        matches!(self, Self::Optional(_) | Self::RowFilter(_))
    }
}

impl Outline<'_> {
    /// For a class that has the routes of a vector loop.
    pub(super) fn obstacle(&self, class: &Class) -> Option<Obstacle> {
        let system = self.system;
        if matches!(system.kind, SystemKind::Observer(..)) {
            return Some(Obstacle::NoLoop);
        } else if system.vectorize == Some(false) {
            return Some(Obstacle::Declared);
        } else if system.vectorize.is_none() && self.is_scattered() {
            return Some(Obstacle::Scattered);
        }
        let looked_up = self.obstacle_in_inputs(class);
        if let Some(obstacle) = self.obstacle_to_pairs().or(looked_up.filter(|_| self.sides.len() == 2)) {
            return Some(obstacle);
        }
        // The key cannot override what it takes to undo a call, or to make it out of turn.
        if system.vectorize == Some(true) && !self.reorders_calls() {
            return None;
        }
        let own = self.inputs.values().filter(|input| input.side == 0 && input.component().is_some());
        let not_plain = own.clone().find(|input| !input.is_plain).map(|input| Obstacle::NotPlain(input.store()));
        let no_columns = class.routes.values().all(|&route| route != Route::Sliced).then_some(Obstacle::NoColumns);
        let is_tested = self.masks_rows() && !class.tests.are_flags(self.model, &class.tables);
        let filter = class.tests.filters().next().filter(|_| is_tested).map(Obstacle::RowFilter);
        not_plain.or(looked_up).or(no_columns).or(filter).or_else(|| self.obstacle_in_context())
    }

    fn reorders_calls(&self) -> bool {
        self.system.rare_effects || self.system.nearness().is_some()
    }

    fn obstacle_to_pairs(&self) -> Option<Obstacle> {
        let SystemKind::Pair { pairs, order, .. } = &self.system.kind else { return None };
        match *pairs {
            Pairs::Linked(id) if self.model.relations[id].cardinality == Cardinality::ManyToMany => {
                Some(Obstacle::ManyToMany(id))
            }
            _ if *order == PairOrder::TargetsFirst => Some(Obstacle::Ordered),
            Pairs::Linked(id) if *order == PairOrder::Unordered => Some(Obstacle::OneHalf(id)),
            _ => (!self.system.queries.is_empty()).then_some(Obstacle::Lookups),
        }
    }

    /// The first input that the loop would have to look up, or that a pack could not copy.
    fn obstacle_in_inputs(&self, class: &Class) -> Option<Obstacle> {
        let packs = self.system.nearness().is_some();
        self.inputs.iter().find_map(|(id, input)| match class.routes[id] {
            Route::Sliced if packs && !input.is_small => Some(Obstacle::NotSmall(input.store())),
            _ if packs && input.is_blended => Some(Obstacle::Blended(input.store())),
            Route::LookedUp if !(packs && self.can_copy_ahead(id, &class.routes)) => Some(self.why_looked_up(input)),
            _ => None,
        })
    }

    fn why_looked_up(&self, input: &Input) -> Obstacle {
        let item = input.store();
        match input.subject {
            Subject::Payload(_) if input.writes() => Obstacle::Writes(item),
            Subject::Component(_) if input.side == 1 && input.writes() => Obstacle::Writes(item),
            Subject::Component(id) if self.sharing.shared.contains(&id) => {
                let at_target = self.own_input(1, id).filter(|&it| self.inputs[it].writes());
                if at_target.is_some() { Obstacle::Writes(item) } else { Obstacle::Shared(item) }
            }
            Subject::Component(_) if input.side == 0 => Obstacle::Optional(item),
            Subject::Followed(handle, _) if input.is_small => Obstacle::WritesHandle(self.inputs[handle].store()),
            _ if input.is_small => Obstacle::Blended(item),
            _ => Obstacle::NotSmall(item),
        }
    }

    fn obstacle_in_context(&self) -> Option<Obstacle> {
        let system = self.system;
        let written = system.resources.iter().find(|(_, access)| *access == Access::Write);
        let in_order = written.map(|&(id, _)| Obstacle::Writes(Borrowed::Resource(id)));
        let in_order = in_order.or(system.locals.first().map(|_| Obstacle::Local)).filter(|_| self.reorders_calls());
        let effects = (system.spawns || !system.sends.is_empty()).then_some(Obstacle::Effects);
        let opaque = || self.opaque_loan().filter(|_| system.nearness().is_some()).map(Obstacle::Opaque);
        if system.is_chunk() {
            None
        } else if !(system.queries.is_empty() && system.relations.is_empty()) {
            Some(Obstacle::Lookups)
        } else if system.rare_effects {
            in_order
        } else {
            in_order.or(effects).or_else(opaque)
        }
    }

    /// Something in its context that a call could write through a shared reference.
    fn opaque_loan(&self) -> Option<Borrowed> {
        let model = self.model;
        self.loans.keys().copied().find(|&item| {
            let data = match item {
                Borrowed::Resource(id) if self.system.resources.iter().any(|it| it.0 == id) => {
                    &model.resources[id].data
                }
                Borrowed::Event(id) => &model.events[id].data,
                Borrowed::Removals(Removable::Component(id)) => &model.components[id].data,
                Borrowed::Removals(Removable::Relation(id)) => &model.relations[id].data,
                _ => return false,
            };
            data.body.types().any(|ty| model.any_within(ty, &|ty| matches!(ty, Ty::Opaque { .. })))
        })
    }
}
