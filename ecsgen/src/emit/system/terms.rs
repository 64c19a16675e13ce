//! How each component that a system names gets from its store into a row, and back.

use std::ops::Deref;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::super::Emitter;
use super::super::names::Namer;
use super::super::splits::{lane_name, part};
use super::super::tokens::mutability;
use super::SystemEmitter;
use crate::model::{Access, Split, Step, System};
use crate::plan::{Binding, Passing};

/// A slice with an item for each row of a run, or a block of what is gathered for it.
#[derive(Clone)]
pub struct Column {
    pub name: Ident,
    pub item: TokenStream,
    pub access: Access,
    /// The way to its lane from the whole value.
    pub path: Vec<Step>,
}

/// A binding, with its names.
pub struct Bound<'a> {
    binding: &'a Binding,
    emitter: &'a Emitter<'a>,
    pub ty: TokenStream,
    /// Its field in the row.
    pub field: Ident,
    /// The local that holds it, or its staged block.
    pub local: Ident,
    pub columns: Vec<Column>,
    /// The flag per row that says whether a sliced value changed.
    pub changes: Option<Ident>,
    /// The one that says whether a row has a fetched value.
    pub present: Option<Ident>,
}

impl Deref for Bound<'_> {
    type Target = Binding;

    fn deref(&self) -> &Binding {
        self.binding
    }
}

/// What goes before the call of the user's function, into its row, and after the call.
#[derive(Default)]
pub struct Passage {
    pub before: TokenStream,
    pub value: TokenStream,
    pub after: TokenStream,
}

impl<'a> Bound<'a> {
    pub fn new(
        emitter: &'a Emitter<'a>,
        system: &System,
        side: usize,
        binding: &'a Binding,
        namer: &mut Namer,
    ) -> Self {
        let (id, access) = (binding.term.component, binding.term.access);
        let (name, ty) = (&emitter.model.components[id].header.name, emitter.component_type(id));
        let text = format!("{}{}", if side == 0 { "" } else { "target_" }, name.snake_text());
        let local = namer.fresh(&text);
        let columns = match &binding.split {
            Some(split) if binding.is_sliced() || binding.passing == Passing::Gathered => {
                Column::of_split(emitter, split, &text, access, namer)
            }
            Some(split) if binding.passing == Passing::Fetched => {
                Column::of_split(emitter, split, &text, Access::Write, namer)
            }
            None if binding.is_sliced() => {
                vec![Column::new(namer.fresh(&format!("{text}_column")), ty.clone(), access)]
            }
            _ => Vec::new(),
        };
        let has_flags = binding.tracked && binding.is_sliced() && !system.is_chunk();
        let changes = has_flags.then(|| namer.fresh(&format!("{text}_changes")));
        let present = (binding.passing == Passing::Fetched).then(|| namer.fresh(&format!("has_{text}")));
        Self { binding, emitter, ty, field: emitter.field_in(&system.header, id), local, columns, changes, present }
    }

    /// The value in row `at` of the columns.
    pub fn load(&self, at: &TokenStream) -> TokenStream {
        let mut lanes = self.columns.iter().map(|Column { name, .. }| quote!(#name[#at]));
        match &self.split {
            Some(split) => self.emitter.assemble(&self.ty, split, &mut lanes),
            None => lanes.next().unwrap_or_else(|| self.ty.clone()),
        }
    }

    /// Writes the local to row `i` of the columns, and notes whether that is a change.
    pub fn store(&self) -> TokenStream {
        let (local, old) = (&self.local, self.load(&quote!(i)));
        let note = self
            .changes
            .as_ref()
            .map(|changes| quote!(#changes[i] |= u8::from(!rt::is_same::<Schema, _>(&#local, &#old));));
        let stores = self.columns.iter().map(|column| column.keep(&quote!(#local)));
        quote!(#note #(#stores)*)
    }
}

impl Column {
    pub fn new(name: Ident, item: TokenStream, access: Access) -> Self {
        Self { name, item, access, path: Vec::new() }
    }

    pub fn of_split(emitter: &Emitter, split: &Split, prefix: &str, access: Access, namer: &mut Namer) -> Vec<Self> {
        let column = |(path, ty): (Vec<Step>, _)| {
            let name =
                Some(lane_name(prefix, &path)).filter(|name| name != prefix).unwrap_or(format!("{prefix}_column"));
            Self { path, ..Self::new(namer.fresh(&name), emitter.types().ty(ty), access) }
        };
        split.lanes().into_iter().map(column).collect()
    }

    /// Puts its lane of `value` in row `i`.
    pub fn keep(&self, value: &TokenStream) -> TokenStream {
        let (name, lane) = (&self.name, part(value, &self.path));
        quote!(#name[i] = #lane;)
    }

    /// A closure that puts each lane of a value in a row of its column.
    pub fn keeper(value: &Ident, columns: &[Self]) -> TokenStream {
        let keep = columns.iter().map(|column| column.keep(&quote!(#value)));
        quote!(|i, &#value| { #(#keep)* })
    }

    /// Shadows it with some of its rows.
    pub fn cut(&self, range: &TokenStream) -> TokenStream {
        let (name, mutable) = (&self.name, mutability(self.access));
        quote!(let #name = &#mutable #name #range;)
    }
}

impl SystemEmitter<'_> {
    /// `at` is the entity's location, and `skip` leaves the visit if it lacks the component.
    pub fn passage(&self, bound: &Bound, at: &TokenStream, skip: &TokenStream) -> Passage {
        if !self.model.components[bound.term.component].is_tag {
            return self.passage_of_data(bound, at, skip);
        }
        let (local, present, store) = (&bound.local, &bound.present, self.store(bound.term.component));
        let value = match bound.passing {
            Passing::Fetched => quote!(#present[i] != 0),
            Passing::Listed => quote!(#local.is_some()),
            Passing::InTransit => quote!(!#store.in_transit.is_empty()),
            _ if bound.is_sliced() => quote!(true),
            _ => {
                let ty = &bound.ty;
                quote!(structure.has::<Schema, #ty>(#at))
            }
        };
        Passage { value, ..Passage::default() }
    }

    fn passage_of_data(&self, bound: &Bound, at: &TokenStream, skip: &TokenStream) -> Passage {
        let (local, mutable, place) = (&bound.local, mutability(bound.term.access), bound.load(&quote!(i)));
        let passage = match (bound.passing, &bound.changes) {
            (Passing::LookedUp, _) => return self.looked_up(bound, at, skip),
            (Passing::Referenced, _) => return self.referenced(bound, at, skip),
            (Passing::InTransit, _) => return self.in_transit(bound),
            (Passing::Fetched, _) => {
                let present = &bound.present;
                let value = quote!(if #present[i] != 0 { Some(&#local) } else { None });
                return Passage { before: quote!(let #local = #place;), value, after: quote!() };
            }
            (Passing::Listed, _) if bound.term.maybe => {
                return Passage { value: quote!(#local.as_ref()), ..Passage::default() };
            }
            (Passing::Listed, _) => Passage { value: quote!(&#local), ..Passage::default() },
            (Passing::Staged, _) => Passage { value: quote!(&#mutable #local[i - start]), ..Passage::default() },
            (Passing::Copied | Passing::Gathered, _) => Passage {
                before: quote!(let #mutable #local = #place;),
                value: quote!(&#mutable #local),
                after: if bound.writes() { bound.store() } else { quote!() },
            },
            (Passing::InPlace, changes) if bound.writes() && !bound.plain => Passage {
                before: quote!(let mut #local = false;),
                value: quote!(rt::Tracked::wrap(&mut #place, &mut #local)),
                after: changes.iter().map(|changes| quote!(#changes[i] |= u8::from(#local);)).collect(),
            },
            (Passing::InPlace, Some(changes)) => Passage {
                before: quote!(let #local = #place;),
                value: quote!(&mut #place),
                after: quote!(#changes[i] |= u8::from(!rt::is_same::<Schema, _>(&#local, &#place));),
            },
            (Passing::InPlace, None) => Passage { value: quote!(&#mutable #place), ..Passage::default() },
        };
        let value = &passage.value;
        if bound.term.maybe { Passage { value: quote!(Some(#value)), ..passage } } else { passage }
    }

    /// An `Option` of the entity's plain value, or of a reference to another.
    pub fn read(&self, bound: &Bound, at: &TokenStream) -> TokenStream {
        let unwrapped = bound.plain.then(|| quote!(.as_deref().copied()));
        let store = self.store(bound.term.component);
        quote!(#store.get(structure, #at) #unwrapped)
    }

    fn looked_up(&self, bound: &Bound, at: &TokenStream, skip: &TokenStream) -> Passage {
        let (local, component) = (&bound.local, bound.term.component);
        let (store, view) = (self.store(component), self.shared_view(component));
        let is_guard = bound.writes() || self.plan.shared.contains(&component);
        let fetch = match bound.term.access {
            _ if self.plan.shared.contains(&component) => quote!(#view.lend(#at)),
            Access::Write => quote!(rt::ViewMut::new(#store, structure).claim(#at)),
            Access::Read => self.read(bound, at),
        };
        let value = match (bound.term.access, bound.term.maybe) {
            (Access::Write, false) if bound.plain => quote!(&mut #local),
            (Access::Write, true) if bound.plain => quote!(#local.as_deref_mut()),
            (Access::Write, false) => quote!(rt::Mut::tracked(&mut #local)),
            (Access::Write, true) => quote!(#local.as_mut().map(rt::Mut::tracked)),
            (Access::Read, false) if bound.plain || is_guard => quote!(&#local),
            (Access::Read, true) if is_guard => quote!(#local.as_deref()),
            (Access::Read, true) if bound.plain => quote!(#local.as_ref()),
            (Access::Read, _) => quote!(#local),
        };
        let mutable = mutability(bound.term.access);
        let before = match bound.term.maybe {
            true => quote!(let #mutable #local = #fetch;),
            false => quote!(let Some(#mutable #local) = #fetch else { #skip };),
        };
        Passage { before, value, after: quote!() }
    }

    /// If both ends name the component, the source finds the two values.
    fn referenced(&self, bound: &Bound, at: &TokenStream, skip: &TokenStream) -> Passage {
        let (local, store) = (&bound.local, self.store(bound.term.component));
        let ends = self.terms.iter().flatten().filter(|it| it.term.component == bound.term.component);
        let is_written = ends.clone().any(|it| it.writes());
        let before = match Vec::from_iter(ends.map(|it| &it.local))[..] {
            _ if !is_written => quote!(let Some(#local) = #store.value(structure, #at) else { #skip };),
            [source, target] if source == local => {
                quote!(let Some([#source, #target]) = #store.values_mut(structure, [at, target]) else { #skip };)
            }
            [_, _] => quote!(),
            _ => quote!(let Some(#local) = #store.value_mut(structure, #at) else { #skip };),
        };
        if !bound.tracked {
            return Passage { before, value: quote!(#local), after: quote!() };
        }
        let old = self.fresh(&format!("old_{}", local.to_string().trim_start_matches("r#")));
        let after = quote! {
            let is_same = rt::is_same::<Schema, _>(&#old, #local);
            #store.mark_unless(is_same, structure, #at);
        };
        Passage { before: quote!(#before let #old = *#local;), value: quote!(#local), after }
    }

    /// The value leaves its store for the length of the call, so that the system's queries can borrow that.
    fn in_transit(&self, bound: &Bound) -> Passage {
        let (local, store, mutable) = (&bound.local, self.store(bound.term.component), mutability(bound.term.access));
        let touched = (bound.writes() && !bound.plain).then(|| self.fresh("touched"));
        let value = match (bound.term.maybe, &touched) {
            (false, None) => quote!(&#mutable #local),
            (false, Some(_)) => quote!(rt::Tracked::wrap(&mut #local, &mut #touched)),
            (true, None) if bound.writes() => quote!(#local.as_mut()),
            (true, None) => quote!(#local.as_ref()),
            (true, Some(_)) => {
                quote!(#local.as_mut().zip(Some(&mut #touched)).map(|(value, touched)| rt::Tracked::wrap(value, touched)))
            }
        };
        let flag = touched.map(|touched| quote!(let mut #touched = false;));
        let (take, after) = match bound.term.maybe {
            true => (quote!(let #mutable #local = #store.in_transit.pop();), quote!(#store.in_transit.extend(#local);)),
            false => (
                quote!(let Some(#mutable #local) = #store.in_transit.pop() else { return };),
                quote!(#store.in_transit.push(#local);),
            ),
        };
        Passage { before: quote!(#take #flag), value, after }
    }
}
