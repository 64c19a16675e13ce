//! What a system's function is given of its entities. That is the same in all its loops.

use crate::collections::Set;
use crate::model::{
    Access, Body, ComponentId, Follow, InputId, List, Model, PartitionId, Query, RelationId, System, Watched,
};
use crate::plan::{Borrowed, Borrows, Request, Tests, Tracking};

/// The entities of a system, or one end of its pairs.
pub struct Side<'m> {
    pub query: &'m Query,
    pub tests: Tests,
    /// The partitions that its entities can move in.
    pub partitions: Vec<PartitionId>,
    pub request: Request,
    /// Whether its entities can have an `interpolate` component, and so its rows `skip_blending`.
    pub is_interpolated: bool,
}

impl<'m> Side<'m> {
    pub(super) fn new(model: &Model, system: &System, query: &'m Query) -> Self {
        let archetypes = query.tables.iter().map(|&table| &model.archetypes[model.tables[table].archetype]);
        let partitions: Set<_> = archetypes.flat_map(|archetype| archetype.partitions.iter().copied()).collect();
        let interpolated = model.components.values().filter(|component| component.interpolate);
        let mut holding = interpolated.flat_map(|component| [&component.required_in, &component.optional_in]);
        Self {
            query,
            tests: Tests::new(model, query, &query.tables),
            request: Request::new(model, &partitions),
            partitions: partitions.into_iter().collect(),
            // A module's rows are the same in every game.
            is_interpolated: model.is_of_module(&system.header) || holding.any(|it| !it.is_disjoint(&query.tables)),
        }
    }
}

/// A field of a row, or the payload of a pair.
#[derive(Clone, Copy)]
pub struct Input<'m> {
    /// 1 for a field of the target, and otherwise 0.
    pub side: usize,
    pub subject: Subject<'m>,
    pub access: Access,
    /// Whether the function gets an `Option`.
    pub maybe: bool,
    pub is_tag: bool,
    pub is_plain: bool,
    pub is_small: bool,
    /// Whether its writes are compared and marked.
    pub is_watched: bool,
    /// Whether the row also has it blended between two steps.
    pub is_blended: bool,
}

#[derive(Clone, Copy)]
pub enum Subject<'m> {
    Component(ComponentId),
    /// A component of the entity whose handle is in an earlier input.
    Followed(InputId, &'m Follow),
    Payload(RelationId),
}

impl<'m> Input<'m> {
    fn read(model: &Model, side: usize, subject: Subject<'m>) -> Self {
        let (body, is_tag) = match subject {
            Subject::Component(id) | Subject::Followed(_, &Follow { component: id, .. }) => {
                (&model.components[id].data.body, model.components[id].is_tag)
            }
            Subject::Payload(id) => (&model.relations[id].data.body, false),
        };
        Self {
            side,
            subject,
            access: Access::Read,
            maybe: false,
            is_tag,
            is_plain: model.is_plain(body),
            is_small: model.is_small(body),
            is_watched: false,
            is_blended: false,
        }
    }

    /// Where its values are.
    pub fn store(&self) -> Borrowed {
        match self.subject {
            Subject::Component(id) => Borrowed::Component(id),
            Subject::Followed(_, follow) => Borrowed::Component(follow.component),
            Subject::Payload(id) => Borrowed::Relation(id),
        }
    }

    /// If it is a component of the side's own entity.
    pub fn component(&self) -> Option<ComponentId> {
        if let Subject::Component(id) = self.subject { Some(id) } else { None }
    }

    pub fn writes(&self) -> bool {
        self.access == Access::Write
    }
}

/// Each side's components and then what it follows, and last the payload.
pub(super) fn inputs<'m>(
    model: &Model,
    tracking: &Tracking,
    system: &'m System,
    loans: &Borrows,
) -> List<InputId, Input<'m>> {
    let mut inputs = List::default();
    for (side, query) in system.own_queries().enumerate() {
        let mut ids = Vec::new();
        for term in &query.terms {
            let is_read = term.access == Access::Read;
            ids.push(inputs.push(Input {
                access: term.access,
                maybe: term.maybe,
                is_watched: !is_read && tracking.tracks_writes(Watched::Component(term.component)),
                is_blended: is_read
                    && system.blends
                    && !system.is_chunk()
                    && model.components[term.component].interpolate,
                ..Input::read(model, side, Subject::Component(term.component))
            }));
        }
        for follow in system.follows.iter().filter(|follow| follow.side == side) {
            let holder = query.terms.iter().position(|term| term.component == follow.handle.item);
            let subject = Subject::Followed(ids[holder.expect("a handle is in a term")], follow);
            inputs.push(Input { maybe: true, ..Input::read(model, side, subject) });
        }
    }
    if let Some(id) = system.pair_relation().filter(|&id| !matches!(model.relations[id].data.body, Body::Unit)) {
        inputs.push(Input { access: loans[&Borrowed::Relation(id)], ..Input::read(model, 0, Subject::Payload(id)) });
    }
    inputs
}
