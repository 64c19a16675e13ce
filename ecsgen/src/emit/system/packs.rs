//! What a `near` system does ahead of its loop over rows: clearing sources without a pair, and the vector loop.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::tokens::{mutability, nested};
use super::SystemEmitter;
use super::terms::Column;
use super::visit::{Effects, Position};
use crate::model::{Access, Nearness};
use crate::plan::Passing;

impl SystemEmitter<'_> {
    /// The statements that leave `pending` set for the rows that are still to visit, and the function `lanes` if they
    /// call it.
    pub fn ahead_of_near_rows(&self, near: &Nearness, columns: &[Column]) -> (TokenStream, TokenStream) {
        let (point, fill) = (self.source_point(near), self.fill_scratch());
        let sift = quote!(#fill targets.sift(run, pending, |i| { let at = run.at(i); #point }););
        if !self.plan.has_packs(self.system) {
            return (sift, quote!());
        }
        // The loop only reads what has been fetched.
        let fetched = self.terms[0].iter().filter(|bound| bound.passing == Passing::Fetched);
        let fetched = Vec::from_iter(fetched.flat_map(|it| it.columns.iter().map(|it| &it.name).chain(&it.present)));
        let columns = columns.iter().filter(|column| column.name != "pending").map(|column| {
            match fetched.contains(&&column.name) {
                true => Column { access: Access::Read, ..column.clone() },
                false => column.clone(),
            }
        });
        let columns = Vec::from_iter(columns);
        let written = || columns.iter().filter(|column| column.access == Access::Write);
        let lanes = written().map(|Column { item, .. }| quote!([#item; rt::PACK]));
        let result = nested([quote!([u8; rt::PACK])].into_iter().chain(lanes));
        let (space, test) =
            (self.space(&near.point), self.passes(0, &quote!(at)).map(|it| quote!(if !#it { return None; })));
        let (is_mirrored, context, (copy_in, _)) = (self.is_mirrored(), self.dry_context(), self.resource_copies());
        let names = columns.iter().map(|column| &column.name);
        let work = quote! {
            rt::vectorized(#[inline(always)] |_| {
                for (pack, result) in packs.iter().zip(&mut *results) {
                    #copy_in
                    #context
                    *result = Some(lanes(cx, run, pack, targets, #(#names),*));
                }
            });
        };
        let work = match self.plan.threaded {
            true => {
                quote!(state.pack_dispatcher.split::<(), _>(packs.len(), 1, (packs, &mut *results), (), |_, (packs, results), ()| { #work 0 });)
            }
            false => work,
        };
        let locals = Vec::from_iter(
            written().map(|column| self.fresh(&format!("{}_lanes", column.name.to_string().trim_start_matches("r#")))),
        );
        let (pattern, names) = (
            nested([quote!(again)].into_iter().chain(locals.iter().map(|it| quote!(#it)))),
            written().map(|it| &it.name),
        );
        let statements = quote! {
            #sift
            let packs = state.packs.kept::<rt::Packs<#space, #result>>();
            let (packs, results) = packs.form(targets, run, |i| {
                let at = run.at(i);
                #test
                let point = { #point };
                Some((point?, #is_mirrored))
            });
            #work
            for (pack, #pattern) in packs.iter().zip(results.iter().flatten()) {
                #(pack.scatter(#locals, again, #names);)*
                pack.scatter(&[0; rt::PACK], again, pending);
            }
        };
        (statements, self.lanes(&space, &columns, &result))
    }

    fn lanes(&self, space: &TokenStream, columns: &[Column], result: &TokenStream) -> TokenStream {
        let parameters = columns.iter().map(|Column { name, item, .. }| quote!(#name: &[#item]));
        let gathers = columns.iter().map(|Column { name, access, .. }| {
            let mutable = mutability(*access);
            quote!(let #mutable #name = pack.gather(#name);)
        });
        let written =
            columns.iter().filter(|column| column.access == Access::Write).map(|Column { name, .. }| quote!(#name));
        let (returned, targets, locals) =
            (nested([quote!(again)].into_iter().chain(written)), self.targets_type(), self.listed_locals());
        let sides = [Position::new(quote!(), quote!(indices[i])), Position::new(quote!(), quote!(target.index))];
        let visit =
            self.nested_visit(&sides, Effects::Flagged, Some(quote!(pack.meets(i, point))), &quote!(continue)).value;
        quote! {
            #[doc = " Takes a pack of sources past each target near any. `again` flags those that must be visited alone."]
            #[inline(always)]
            fn lanes(mut cx: Context<'_>, run: rt::Run<'_>, pack: &rt::Pack<#space>, targets: &#targets, #(#parameters),*) -> #result {
                let (structure, indices, mut again) = (run.structure, pack.gather(run.indices), [0; rt::PACK]);
                #(#gathers)*
                for slots in targets.stretches(pack) {
                    for (point, &(target, #locals)) in targets.in_slots(slots) {
                        let mut next = 0;
                        while next < rt::PACK { let i = next; next += 1; #visit }
                    }
                }
                #returned
            }
        }
    }
}
