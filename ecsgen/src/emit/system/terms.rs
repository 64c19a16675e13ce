//! How each component that a system names gets from its store into a row, and back.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::Emitter;
use super::super::components::{lane_name, part};
use super::super::names::Namer;
use super::super::tokens::mutability;
use super::{Parameter, SystemEmitter};
use crate::model::{Access, Run, SystemId, SystemKind, Term, Watched};
use crate::plan::{Route, Shape, Step};

/// A vector loop copies whole values up to this size in and out, so that its stores do not depend on branches.
const COPIED_BYTES: usize = 64;

/// One column of a term, or one lane of what is gathered for it.
pub struct Column {
    pub name: Ident,
    pub item: TokenStream,
    pub path: Vec<Step>,
}

pub struct Binding<'a> {
    pub term: Term,
    pub route: Route,
    pub ty: TokenStream,
    pub plain: bool,
    /// Its field in the row.
    pub field: Ident,
    /// The local that holds it.
    pub local: Ident,
    /// `None` where one column holds whole values.
    pub shape: Option<Shape>,
    pub columns: Vec<Column>,
    /// Whether its writes are watched.
    pub tracked: bool,
    /// The flag per row that says whether a sliced value changed.
    pub changes: Option<Ident>,
    /// The block that a split value is staged in, for a function that may not be inlined.
    pub stage: Option<Ident>,
    /// The row's field for its blend, in a frame system.
    pub blended: Option<Ident>,
    pub emitter: &'a Emitter<'a>,
}

/// What goes before the call of the user's function, into its row, and after the call.
#[derive(Default)]
pub struct Passage {
    pub before: TokenStream,
    pub value: TokenStream,
    pub after: TokenStream,
}

impl<'a> Binding<'a> {
    pub fn of_side(emitter: &'a Emitter<'a>, id: SystemId, side: usize, namer: &mut Namer) -> Vec<Self> {
        let (model, system) = (emitter.model, &emitter.model.systems[id]);
        let is_chunk = matches!(system.kind, SystemKind::Chunk(_));
        let in_frame = system.stage.is_some_and(|stage| model.stages[stage].run == Run::Frame);
        let bind = |&(term, route): &(Term, Route)| {
            let (component, layout) = (&model.components[term.component], &emitter.plan.layouts[term.component]);
            let (ty, snake) = (emitter.component_type(term.component), component.header.name.snake_text());
            let text = if side == 0 { snake.clone() } else { format!("target_{snake}") };
            let shape =
                if route == Route::Gathered { Shape::of(model, &component.data.body) } else { layout.split.clone() };
            let local = namer.fresh(&text);
            let columns = match (&shape, route) {
                (Some(shape), Route::Sliced | Route::Gathered) => Column::of_shape(emitter, shape, &text, namer),
                (None, Route::Sliced) => {
                    vec![Column { name: namer.fresh(&format!("{text}_column")), item: ty.clone(), path: Vec::new() }]
                }
                _ => Vec::new(),
            };
            let tracked =
                term.access == Access::Write && emitter.plan.tracking.tracks_writes(Watched::Component(term.component));
            let in_row_loop = route == Route::Sliced && !is_chunk;
            let blends = in_frame
                && component.interpolate
                && term.access == Access::Read
                && !is_chunk
                && route != Route::Gathered;
            Self {
                changes: (tracked && in_row_loop).then(|| namer.fresh(&format!("{text}_changes"))),
                stage: (in_row_loop && shape.is_some() && system.vectorize == Some(false))
                    .then(|| namer.fresh(&format!("{text}_block"))),
                blended: blends.then(|| format_ident!("{snake}_blended_")),
                field: component.header.name.snake(),
                plain: layout.plain,
                term,
                route,
                ty,
                local,
                shape,
                columns,
                tracked,
                emitter,
            }
        };
        emitter.plan.loops[id].sides[side].terms.iter().map(bind).collect()
    }

    pub fn writes(&self) -> bool {
        self.term.access == Access::Write
    }

    /// The columns as parameters of `rows`.
    pub fn slices(&self) -> impl Iterator<Item = Parameter> {
        let mutable = mutability(self.term.access);
        self.columns
            .iter()
            .map(move |Column { name, item, .. }| Parameter { name: name.clone(), ty: quote!(&#mutable [#item]) })
    }

    /// The value in row `at` of the columns.
    pub fn load(&self, at: &TokenStream) -> TokenStream {
        let mut lanes = self.columns.iter().map(|Column { name, .. }| quote!(#name[#at]));
        match &self.shape {
            Some(shape) => self.emitter.assemble(&self.ty, shape, &mut lanes),
            None => lanes.next().unwrap_or_else(|| self.ty.clone()),
        }
    }

    /// Writes the local to row `i` of the columns, and notes whether that is a change.
    pub fn store(&self) -> TokenStream {
        let (local, old) = (&self.local, self.load(&quote!(i)));
        let note = self
            .changes
            .as_ref()
            .map(|changes| quote!(#changes[i] |= u8::from(!rt::same_bits::<Schema, _>(&#local, &#old));));
        let stores = self.columns.iter().map(|Column { name, path, .. }| {
            let value = part(&quote!(#local), path);
            quote!(#name[i] = #value;)
        });
        quote!(#note #(#stores)*)
    }
}

impl Column {
    pub fn of_shape(emitter: &Emitter, shape: &Shape, prefix: &str, namer: &mut Namer) -> Vec<Self> {
        let column = |(path, ty): (Vec<Step>, _)| {
            let name =
                Some(lane_name(prefix, &path)).filter(|name| name != prefix).unwrap_or(format!("{prefix}_column"));
            Self { name: namer.fresh(&name), item: emitter.types().ty(ty), path }
        };
        shape.lanes().into_iter().map(column).collect()
    }
}

impl SystemEmitter<'_> {
    /// `at` is the entity's location, and `skip` leaves the visit if it lacks the component.
    pub fn passage(&self, binding: &Binding, at: &TokenStream, skip: &TokenStream) -> Passage {
        match binding.route {
            Route::Sliced | Route::Gathered => {
                let Passage { before, value, after } = self.copied_or_sliced(binding);
                Passage { before, value: if binding.term.maybe { quote!(Some(#value)) } else { value }, after }
            }
            Route::LookedUp => self.looked_up(binding, at, skip),
            Route::Remains => self.remains(binding),
        }
    }

    /// Whether the row refers to a local copy of the value rather than into its column.
    pub fn is_copied(&self, binding: &Binding) -> bool {
        let bytes = self.model.body_bytes(&self.model.components[binding.term.component].data.body);
        let in_registers =
            self.plan.is_vectorized() && binding.plain && bytes.is_some_and(|bytes| bytes <= COPIED_BYTES);
        binding.shape.is_some() || in_registers || binding.route == Route::Gathered
    }

    fn copied_or_sliced(&self, binding: &Binding) -> Passage {
        let (local, mutable) = (&binding.local, mutability(binding.term.access));
        if let Some(stage) = &binding.stage {
            return Passage { value: quote!(&#mutable #stage[i - start]), ..Passage::default() };
        }
        if self.is_copied(binding) {
            let load = binding.load(&quote!(i));
            let after = if binding.writes() { binding.store() } else { quote!() };
            return Passage { before: quote!(let #mutable #local = #load;), value: quote!(&#mutable #local), after };
        }
        let place = binding.load(&quote!(i));
        match (&binding.changes, binding.writes() && !binding.plain) {
            (changes, true) => Passage {
                before: quote!(let mut #local = false;),
                value: quote!(rt::Tracked::wrap(&mut #place, &mut #local)),
                after: changes.iter().map(|changes| quote!(#changes[i] |= u8::from(#local);)).collect(),
            },
            (Some(changes), false) => Passage {
                before: quote!(let #local = #place;),
                value: quote!(&mut #place),
                after: quote!(#changes[i] |= u8::from(!rt::same_bits::<Schema, _>(&#local, &#place));),
            },
            (None, false) => Passage { value: quote!(&#mutable #place), ..Passage::default() },
        }
    }

    fn looked_up(&self, binding: &Binding, at: &TokenStream, skip: &TokenStream) -> Passage {
        let (local, component) = (&binding.local, binding.term.component);
        let (store, view) = (&self.grants.stores[&component], self.shared_view(component));
        let is_guard = binding.writes() || self.plan.shared.contains(&component);
        let fetch = match binding.term.access {
            _ if self.plan.shared.contains(&component) => quote!(#view.lend(#at)),
            Access::Write => quote!(rt::ViewMut::new(#store, structure).claim(#at)),
            Access::Read => quote!(#store.get(structure, #at)),
        };
        let value = match (binding.term.access, binding.term.maybe) {
            (Access::Write, false) if binding.plain => quote!(&mut #local),
            (Access::Write, true) if binding.plain => quote!(#local.as_deref_mut()),
            (Access::Write, false) => quote!(rt::Mut::tracked(&mut #local)),
            (Access::Write, true) => quote!(#local.as_mut().map(rt::Mut::tracked)),
            (Access::Read, false) if binding.plain || is_guard => quote!(&#local),
            (Access::Read, true) if is_guard => quote!(#local.as_deref()),
            (Access::Read, true) if binding.plain => quote!(#local.as_ref()),
            (Access::Read, _) => quote!(#local),
        };
        let mutable = mutability(binding.term.access);
        let before = match binding.term.maybe {
            true => quote!(let #mutable #local = #fetch;),
            false => quote!(let Some(#mutable #local) = #fetch else { #skip };),
        };
        Passage { before, value, after: quote!() }
    }

    /// A written value leaves the remains for the length of the call, so that it borrows apart from the others.
    fn remains(&self, binding: &Binding) -> Passage {
        let (local, ty, maybe) = (&binding.local, &binding.ty, binding.term.maybe);
        if !binding.writes() {
            let fetch = quote!(observed.remains.get::<#ty>());
            let before =
                if maybe { quote!(let #local = #fetch;) } else { quote!(let Some(#local) = #fetch else { return };) };
            return Passage { before, value: quote!(#local), after: quote!() };
        }
        let (fetch, touched) = (quote!(observed.remains.remove::<#ty>()), self.fresh("touched"));
        let flag = (!binding.plain).then(|| quote!(let mut #touched = false;));
        let value = match (maybe, binding.plain) {
            (false, true) => quote!(&mut #local),
            (true, true) => quote!(#local.as_mut()),
            (false, false) => quote!(rt::Tracked::wrap(&mut #local, &mut #touched)),
            (true, false) => {
                quote!(#local.as_mut().zip(Some(&mut #touched)).map(|(value, touched)| rt::Tracked::wrap(value, touched)))
            }
        };
        if maybe {
            let after = quote!(if let Some(#local) = #local { observed.remains.insert(#local); });
            return Passage { before: quote!(let mut #local = #fetch; #flag), value, after };
        }
        let before = quote!(let Some(mut #local) = #fetch else { return }; #flag);
        Passage { before, value, after: quote!(observed.remains.insert(#local);) }
    }
}
