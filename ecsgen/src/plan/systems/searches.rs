//! Pair systems without a relation: what is copied of their targets, and what is tested for each pair.

use super::{Fetch, Outline, Side, Subject};
use crate::collections::Set;
use crate::model::{Access, ComponentId, InputId, Model, Nearness, Number, Query, Radius, Step, System, SystemKind};

/// The targets, which are listed once for all the system's loops.
pub struct TargetList<'m> {
    /// Each entry has a copy of these.
    pub fetches: Vec<Fetch>,
    pub mirror: Mirror,
    pub near: Option<Near<'m>>,
}

pub struct Near<'m> {
    pub nearness: &'m Nearness,
    /// By side: the input that has the point.
    pub points: [InputId; 2],
    /// By side, if entities have their own.
    pub radii: Option<[Option<OwnRadius<'m>>; 2]>,
    /// Whether it notes where its sources are before it visits any, since a call may move one ahead of its turn.
    pub notes_starts: bool,
}

/// The input that has an entity's radius, and the way to the number.
type OwnRadius<'m> = (InputId, &'m [Step]);

/// How a system with `unordered` tells whether a pair could also come the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// It never could, or the system wants both.
    Never,
    /// The two ends match the same entities.
    Always,
    /// If the source passes as a target, and the target as a source.
    Tested,
}

impl Mirror {
    pub(super) fn between(source: &Side, target: &Side) -> Self {
        match (&source.query.tables, &target.query.tables) {
            (sources, targets) if sources.is_disjoint(targets) => Self::Never,
            (sources, targets) if sources == targets && source.tests == target.tests => Self::Always,
            _ => Self::Tested,
        }
    }
}

impl<'m> Outline<'m> {
    pub(super) fn target_list(&self) -> Option<TargetList<'m>> {
        let (search, [source, target]) = (self.system.search()?, &self.sides[..]) else { return None };
        let mirror = if search.unordered { Mirror::between(source, target) } else { Mirror::Never };
        let near = search.near.as_ref().map(|nearness| Near {
            nearness,
            points: [0, 1].map(|side| self.own_input(side, nearness.by.item).expect("both ends read it")),
            radii: match &nearness.within {
                Radius::Fixed(_) | Radius::Resource(_) => None,
                Radius::Own(ends) => Some([0, 1].map(|side| {
                    let Number { part, path } = ends[side].as_ref()?;
                    Some((self.own_input(side, part.item).expect("that end reads it"), &path[..]))
                })),
            },
            notes_starts: is_written(
                nearness.by.item,
                source.query,
                queries(self.model, self.system).chain([target.query]),
            ),
        });
        let fetches = self.inputs.ids().filter(|&id| self.is_listed(id)).map(|id| self.fetch(id)).collect();
        Some(TargetList { fetches, mirror, near })
    }

    pub(super) fn is_listed(&self, id: InputId) -> bool {
        let input = &self.inputs[id];
        input.side == 1
            && match input.subject {
                Subject::Component(component) => self.sharing.listed.contains(&component),
                Subject::Followed(handle, _) => input.is_small && self.is_listed(handle),
                Subject::Payload(_) => false,
            }
    }
}

/// The components of which the list of targets has copies: small, and not written where a target has them.
pub fn listed(model: &Model, system: &System) -> Set<ComponentId> {
    let (Some(_), SystemKind::Pair { source, target, .. }) = (system.search(), &system.kind) else { return Set::new() };
    let can_copy = |&id: &ComponentId| {
        model.is_small(&model.components[id].data.body)
            && !(system.blends && model.components[id].interpolate)
            && !is_written(id, target, [source, target].into_iter().chain(queries(model, system)))
    };
    // A target that matches no table writes nowhere, but its row must still be able to.
    let read = target.terms.iter().filter(|term| term.access == Access::Read);
    read.map(|term| term.component).filter(can_copy).collect()
}

fn queries<'m>(model: &'m Model, system: &'m System) -> impl Iterator<Item = &'m Query> {
    system.queries.iter().map(|&id| &model.queries[id].query)
}

fn is_written<'m>(id: ComponentId, of: &Query, mut by: impl Iterator<Item = &'m Query>) -> bool {
    by.any(|writer| {
        let writes = writer.terms.iter().any(|term| term.component == id && term.access == Access::Write);
        writes && !writer.tables.is_disjoint(&of.tables)
    })
}
