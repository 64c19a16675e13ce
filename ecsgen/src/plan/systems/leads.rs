//! What a loop over scattered rows loads ahead from behind their handles. A wrong guess costs only time.

use super::Outline;
use super::classes::{Class, Route};
use super::kernel::Lead;
use crate::collections::Set;
use crate::model::{ComponentId, Split, Ty};
use crate::plan::Borrowed;

/// With more handles than this, or more components behind one, a call would use too few of the values.
const MOST: usize = 3;

impl Outline<'_> {
    /// A handle that the system follows or watches leads to what its paths name, and any other to the rest of what
    /// the queries name.
    pub(super) fn leads(&self, class: &Class) -> Vec<Lead> {
        let Self { model, system, inputs, loans, .. } = self;
        let follows = || system.follows.iter().chain(&system.watched_follows);
        let terms = system.queries.iter().flat_map(|&id| &model.queries[id].query.terms).map(|term| term.component);
        let queried = Set::from_iter(terms.filter(|&id| follows().all(|follow| follow.component != id)));
        let is_at_hand = |id: &ComponentId| {
            let component = &model.components[*id];
            loans.contains_key(&Borrowed::Component(*id)) && !component.is_tag && !component.required_in.is_empty()
        };
        let is_handle = |ty: &Ty| matches!(model.unaliased(ty), Ty::Entity | Ty::Id(_));
        let mut leads = Vec::new();
        for (holder, input) in inputs.iter().filter(|&(id, input)| class.routes[id] == Route::Sliced && input.is_plain)
        {
            let Some(id) = input.component() else { continue };
            for (path, ty) in Split::of(model, &model.components[id].data.body).iter().flat_map(Split::lanes) {
                let own = follows().filter(|follow| follow.handle.item == id && follow.path == path);
                let named = Set::from_iter(own.map(|follow| follow.component));
                let components = if named.is_empty() { &queried } else { &named };
                let components = Vec::from_iter(components.iter().copied().filter(is_at_hand));
                let leads_on = is_handle(ty) || matches!(model.unaliased(ty), Ty::Option(inner) if is_handle(inner));
                if leads_on && (1..=MOST).contains(&components.len()) {
                    leads.push(Lead { holder, path, components });
                }
            }
        }
        if leads.len() <= MOST { leads } else { Vec::new() }
    }
}
