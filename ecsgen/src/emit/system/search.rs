//! The loops of pair systems that have no relation: `pair = "*"` and `pair = { near, within }`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::super::indexes::{place, point};
use super::super::tokens::{nested, number};
use super::SystemEmitter;
use super::terms::{Bound, Column, Passage};
use super::visit::{Effects, Position};
use crate::model::{Nearness, Point, Radius, Ty};
use crate::plan::{Borrowed, Mirror, Passing, Requests};

impl<'a> SystemEmitter<'a> {
    fn listed(&self) -> impl Iterator<Item = &Bound<'a>> {
        self.terms[1].iter().filter(|bound| bound.passing == Passing::Listed)
    }

    pub(super) fn listed_locals(&self) -> TokenStream {
        nested(self.listed().map(|bound| &bound.local))
    }

    fn listed_types(&self) -> TokenStream {
        nested(
            self.listed()
                .map(|bound @ Bound { ty, .. }| if bound.term.maybe { quote!(Option<#ty>) } else { quote!(#ty) }),
        )
    }

    /// What `targets` refers to.
    pub fn targets_type(&self) -> TokenStream {
        let copies = self.listed_types();
        let Some(Nearness { point, .. }) = self.system.nearness() else { return quote!([(rt::Location, #copies)]) };
        let space = self.space(point);
        quote!(rt::Neighbours<#space, #copies>)
    }

    /// The type of a coordinate and their number, as generic arguments.
    pub(super) fn space(&self, point: &Point) -> TokenStream {
        let (scalar, axes) = (self.emitter.types().ty(&Ty::Scalar(point.scalar)), number(point.axes.len()));
        quote!(#scalar, #axes)
    }

    /// The term that a side's point is in.
    fn located_by(&self, side: usize, near: &Nearness) -> &Bound<'a> {
        self.terms[side].iter().find(|bound| bound.term.component == near.by.item).expect("both ends read it")
    }

    /// Whether the entity at a location is among those of a side.
    fn is_on_side(&self, side: usize, at: &TokenStream) -> TokenStream {
        let (tables, passes) = (Self::of_side(side, "TABLES"), self.passes(side, at).into_iter());
        quote!(#tables.contains(#at.table) #(&& #passes)*)
    }

    /// `let targets = ...;`, at the start of `run`.
    pub fn list_targets(&self) -> TokenStream {
        let (target, locals) = (quote!(target), self.listed_locals());
        let test = self.passes(1, &target).map(|passes| quote!(if !#passes { return None; }));
        let copy = |bound: &Bound| {
            let (local, read, required) =
                (&bound.local, self.read(bound, &target), (!bound.term.maybe).then(|| quote!(?)));
            quote!(let #local = #read #required;)
        };
        let copies = self.listed().map(copy);
        let Some(near) = self.system.nearness() else {
            let types = self.listed_types();
            return quote! {
                let targets = state.targets.kept::<rt::Targets<#types>>();
                let targets = targets.list(structure, TARGET_TABLES, |target| { #test #(#copies)* Some(#locals) });
            };
        };
        let (ty, located) = (self.targets_type(), self.located_by(1, near));
        let within = match &near.within {
            Radius::Fixed(length) => quote::ToTokens::into_token_stream(Literal::f64_unsuffixed(*length)),
            Radius::Resource(part, path) => {
                let resource = &self.loans.names[&Borrowed::Resource(part.item)];
                let number = place(&quote!(#resource), path);
                quote!(rt::Coordinate::to_f64(#number))
            }
        };
        let (local, locate) = (&located.local, (located.passing != Passing::Listed).then(|| copy(located)));
        let point = point(&near.point, &quote!(#local), near.by.path());
        let sources = (self.plan.mirror == Mirror::Tested).then(|| self.is_on_side(0, &target)).into_iter();
        let starts = self.plan.notes_starts.then(|| self.looked_up_point(near)).into_iter();
        quote! {
            let targets = state.targets.kept::<#ty>();
            targets.list(structure, TARGET_TABLES, #within, |target| { #test #(#copies)* #locate Some((#point, #locals)) });
            #(targets.note_sources(|target| #sources);)*
            #(targets.note_starts(structure, TABLES, |at| #starts);)*
            let targets = &*targets;
        }
    }

    /// An `Option` of the point of the source `at`, by a look-up.
    fn looked_up_point(&self, near: &Nearness) -> TokenStream {
        let located = self.located_by(0, near);
        let (local, store) = (&located.local, self.store(near.by.item));
        let point = point(&near.point, &quote!(#local), near.by.path());
        quote!(#store.get(structure, at).map(|#local| #point))
    }

    /// Statements that end in an `Option` of the point of row `i`, as it was when the run began.
    pub(super) fn source_point(&self, near: &Nearness) -> TokenStream {
        let located @ Bound { local, .. } = self.located_by(0, near);
        if self.plan.notes_starts {
            return quote!(Some(targets.start_of(at)));
        } else if !located.is_sliced() {
            return self.looked_up_point(near);
        }
        let (value, point) = (located.load(&quote!(i)), point(&near.point, &quote!(#local), near.by.path()));
        quote!(let #local = &#value; Some(#point))
    }

    /// Whether the source `at` has met, as their target, the sources before it.
    pub(super) fn is_mirrored(&self) -> TokenStream {
        match self.plan.mirror {
            Mirror::Never => quote!(false),
            Mirror::Always => quote!(true),
            Mirror::Tested => self.is_on_side(1, &quote!(at)),
        }
    }

    pub fn search_body(&self, columns: &[Column]) -> TokenStream {
        self.system.nearness().map_or_else(|| self.all_pairs(columns), |near| self.near_pairs(near))
    }

    fn ends(is_source_outer: bool) -> [Position; 2] {
        [
            Position { at: quote!(at), index: quote!(at.index), is_outer: is_source_outer },
            Position { at: quote!(target), index: quote!(target.index), is_outer: !is_source_outer },
        ]
    }

    /// A source stays in locals while it meets its neighbours.
    fn near_pairs(&self, near: &Nearness) -> TokenStream {
        let Passage { before, value: visit, after } =
            self.nested_visit(&Self::ends(true), Effects::Made, None, &quote!(continue));
        let (point, is_mirrored, locals) = (self.source_point(near), self.is_mirrored(), self.listed_locals());
        let test = self.passes(0, &quote!(at)).map(|passes| quote!(if !#passes { continue; }));
        quote! {
            let (mut hits, mut next) = (rt::Hits::default(), 0);
            while let Some(i) = rt::first_flagged(pending, next) {
                next = i + 1;
                let at = run.at(i);
                #test
                let point = { #point };
                let Some(point) = point else { continue };
                let targets = targets.near((at, point, #is_mirrored), &mut hits);
                #before
                for &(target, #locals) in targets { #visit }
                #after
            }
        }
    }

    /// A target stays in locals while it meets a block of sources, so that no pair waits for the one before.
    fn all_pairs(&self, columns: &[Column]) -> TokenStream {
        let is_wanted = match self.plan.mirror {
            Mirror::Never => quote!(at.index != target.index),
            Mirror::Always => quote!(rt::is_before(at, target)),
            Mirror::Tested => {
                let (is_source, is_target) = (self.is_on_side(0, &quote!(target)), self.is_on_side(1, &quote!(at)));
                quote!(rt::is_before(at, target) || !(#is_source && #is_target))
            }
        };
        let (test, mask) = match (self.plan.is_vectorized(), self.flag_mask()) {
            (false, _) => (quote!(let wanted = #is_wanted; if !wanted { continue; }), None),
            (true, None) => (quote!(), Some(is_wanted)),
            (true, Some(flags)) => {
                (quote!(let (wanted, matches) = (#is_wanted, #flags);), Some(quote!(wanted & matches)))
            }
        };
        let Passage { before, value: visit, after } =
            self.nested_visit(&Self::ends(false), Effects::Made, mask, &quote!(continue));
        let (rows, locals, words) =
            (self.row_loop(&quote!(#test #visit)), self.listed_locals(), self.request_columns());
        let block = columns.iter().map(|column| column.cut(&quote!([start..][..len])));
        let (clear, collect) = match (self.runner.requests, self.requests()) {
            (Requests::ByBlock, requests) => (
                quote!(#(let #words = &mut [0; rt::SOURCE_BLOCK][..len];)* let mut any_requested = 0;),
                quote!(if any_requested != 0 { #requests.collect(run, PARTITIONS, [#(#words),*]); }),
            ),
            _ => Default::default(),
        };
        quote! {
            let mut start = 0;
            while start < len {
                let len = (len - start).min(rt::SOURCE_BLOCK);
                let run = run.piece(start, len);
                #(#block)*
                #clear
                for &(target, #locals) in targets { #before #rows #after }
                #collect
                start += len;
            }
        }
    }
}
