//! The loops that make the calls for one block of rows.

use proc_macro2::TokenStream;

use super::super::super::filters::combine;
use super::super::super::tokens::{field_value, number};
use super::super::targets::skip_unless;
use super::KernelEmitter;
use super::call::SideAt;
use super::inputs::Surrounded;
use crate::model::{Filter, RelationId};
use crate::plan::systems::{Frame, Mirror, Visits};
use crate::template::quote;

impl KernelEmitter<'_> {
    pub(super) fn visits(&self) -> TokenStream {
        let skip = quote!(continue);
        let own = || SideAt { index: quote!(indices[i]), ..SideAt::at(quote!(at)) };
        match self.kernel.visits {
            Visits::Row => self.each_row(&self.visit(&[own()], self.flag_mask(), &skip).value),
            Visits::Chunk => self.chunk(),
            Visits::Links { relation, is_many_to_many, picks_pairs, tests_tables, mirror } => {
                let picked = match self.kernel.frame {
                    Frame::Inline => quote!(state.changed_pairs),
                    Frame::Function(_) => quote!(picked),
                };
                let once = self.skip_second_half(mirror, picks_pairs.then_some(&picked));
                let picked = picks_pairs.then(|| quote!(#picked.contains(key)));
                let test = skip_unless(picked.into_iter().chain(self.target_tests(tests_tables)), &skip);
                let visit = self.visit_link();
                let visit = quote!(let Some(target) = pairs.target(key) else { continue }; #test #once #visit);
                let rows = self.each_row(&match is_many_to_many {
                    true => quote!(for key in pairs.leaving(at) { #visit }),
                    false => quote!(let key = rt::PairKey(at.index); #visit),
                });
                [self.pair_ends(relation), rows].into_iter().collect()
            }
            Visits::Target { .. } => {
                let visit = self.visit(&[own(), SideAt::at(quote!(target))], Some(quote!(targets.has(i))), &skip).value;
                self.row_loop(None, &quote!(let target = targets.location(i); #visit))
            }
            Visits::All => self.all_pairs(),
            Visits::Near { .. } => self.near_pairs(),
        }
    }

    /// Skips the symmetric pair `key` if it has already come from its other end.
    fn skip_second_half(&self, mirror: Mirror, picked: Option<&TokenStream>) -> Option<TokenStream> {
        let mut comes_back = Vec::from_iter(picked.map(|picked| quote!(#picked.contains(pairs.mirror(key)))));
        match mirror {
            Mirror::Never => return None,
            Mirror::Always => {}
            Mirror::Tested => comes_back.extend([self.is_on_side(0, &quote!(target)), self.is_on_side(1, &quote!(at))]),
        }
        Some(quote!(if pairs.is_second_half(at, target) #(&& #comes_back)* { continue; }))
    }

    /// Runs `body` for each row `i` that passes the tests.
    fn each_row(&self, body: &TokenStream) -> TokenStream {
        let test = (!self.kernel.call.is_masked).then(|| self.own_test(&quote!(run.at(i)))).flatten();
        self.row_loop(test, body)
    }

    fn row_loop(&self, test: Option<TokenStream>, body: &TokenStream) -> TokenStream {
        let at = self.kernel.call.is_located.then(|| quote!(let at = run.at(i);));
        if self.takes_picks() {
            let columns = self.slices().filter(|&id| !self.kernel.columns[id].is_scratch()).map(|id| self.column(id));
            let prefetches: TokenStream = columns.map(|column| quote!(rt::prefetch_row(#column, ahead);)).collect();
            let ahead = (!prefetches.is_empty()).then(|| quote!(let ahead = rt::row_ahead(chosen, k);));
            let test = skip_unless(test, &quote!(continue));
            return quote! {
                let (indices, mut next) = (run.indices, 0);
                while next < chosen.len() {
                    let (k, i) = (next, chosen[next] as usize);
                    next += 1;
                    #ahead #prefetches #test #at #body
                }
            };
        }
        // A `for` loop would be several times slower in a debug build.
        let rows = match test {
            // A loop that only tests keeps what it reads in registers.
            Some(test) => quote!(while let Some(i) = rt::first_of(next, len, |i| #test) { next = i + 1; #at #body }),
            None => quote!(while next < len { let i = next; next += 1; #at #body }),
        };
        quote!(let (indices, len, mut next) = (run.indices, run.indices.len(), 0); #rows)
    }

    /// Whether row `i` passes the tests, if they are all of flags.
    fn flag_mask(&self) -> Option<TokenStream> {
        let masks = &self.kernel.call.masks;
        (!masks.is_empty()).then(|| {
            combine(&self.kernel.tests, |filter, wanted| {
                let Filter::State(partition, state) = filter else { return quote!(true) };
                let column = masks.iter().find(|(id, _)| *id == partition).map(|&(_, id)| self.column(id));
                let state = self.emitter.state(partition, state);
                if wanted { quote!(#column[i] == #state as u8) } else { quote!(#column[i] != #state as u8) }
            })
        })
    }

    /// `let pairs = ...;`, which finds the ends of a pair.
    pub(super) fn pair_ends(&self, relation: RelationId) -> TokenStream {
        let relation = self.emitter.relation_type(relation);
        quote!(let pairs = structure.pair_ends::<Schema, #relation>();)
    }

    /// What `target` must pass.
    pub(super) fn target_tests(&self, tests_tables: bool) -> impl Iterator<Item = TokenStream> + use<> {
        let tables = tests_tables.then(|| quote!(TARGET_TABLES.contains(target.table)));
        tables.into_iter().chain(self.passes(1, &self.runner.sides[1].tests, &quote!(target)))
    }

    /// Visits the pair `key`, whose ends are `at` and `target`.
    pub(super) fn visit_link(&self) -> TokenStream {
        self.visit(&[SideAt::at(quote!(at)), SideAt::at(quote!(target))], None, &quote!(continue)).value
    }

    /// `let targets = ...;`, for a loop that finds the targets of a block ahead.
    pub(super) fn find_targets(&self) -> Option<TokenStream> {
        let Visits::Target { relation, is_kept, tests_tables } = self.kernel.visits else { return None };
        let pairs = self.pair_ends(relation);
        if is_kept {
            return Some(quote!(#pairs let targets = pairs.kept_targets(run);));
        }
        let tests = Vec::from_iter(self.own_test(&quote!(at)).into_iter().chain(self.target_tests(tests_tables)));
        let test = if tests.is_empty() { quote!(true) } else { quote!(#(#tests)&&*) };
        let rows = self.kernel.block.map(number);
        Some(quote! {
            #pairs
            let targets = &mut rt::TargetSpace::<#rows>::new();
            let targets = pairs.find_targets(run, targets, |at, target| #test);
        })
    }

    /// A target stays in locals while it meets a block of sources, so that no pair waits for the one before.
    fn all_pairs(&self) -> TokenStream {
        let Some(list) = &self.runner.targets else { return quote!() };
        let is_wanted = match list.mirror {
            Mirror::Never => quote!(at.index != target.index),
            Mirror::Always => quote!(rt::is_before(at, target)),
            Mirror::Tested => {
                let (is_source, is_target) = (self.is_on_side(0, &quote!(target)), self.is_on_side(1, &quote!(at)));
                quote!(rt::is_before(at, target) || !(#is_source && #is_target))
            }
        };
        let (test, mask) = match (self.kernel.call.is_masked, self.flag_mask()) {
            (false, _) => (quote!(let meets = #is_wanted; if !meets { continue; }), None),
            (true, None) => (quote!(), Some(is_wanted)),
            (true, Some(flags)) => {
                (quote!(let (meets, matches) = (#is_wanted, #flags);), Some(quote!(meets & matches)))
            }
        };
        let ends = [SideAt::at(quote!(at)), SideAt { is_outer: true, ..SideAt::at(quote!(target)) }];
        let Surrounded { before, value: visit, after } = self.visit(&ends, mask, &quote!(continue));
        let (rows, locals) = (self.each_row(&quote!(#test #visit)), self.listed_locals(list));
        quote!(for &(target, #locals) in targets { #before #rows #after })
    }

    fn chunk(&self) -> TokenStream {
        let mut flags = TokenStream::new();
        let mut fields = Vec::new();
        for (id, input) in self.fields(0) {
            let columns = self.kernel.bindings[id].columns.iter().map(|&id| self.column(id));
            let value = match self.lane_fields(id) {
                Some((ty, lanes)) => {
                    let names = lanes.iter().map(|(name, _)| name);
                    quote!(#ty { #(#names: #columns),* })
                }
                None if input.writes() && !input.is_plain => {
                    let touched = self.touched(id);
                    flags.extend((!input.is_watched).then(|| quote!(let #touched = &mut false;)));
                    quote!(rt::Tracked::wrap(#(#columns)*, #touched))
                }
                None => quote!(#(#columns)*),
            };
            fields.push(field_value(&self.field(id), &value));
        }
        let (call, marker) = (self.call(), self.marker());
        let keep_shares = self.keep_shares(|id| {
            let shares = self.column(id);
            quote!(#shares[0])
        });
        quote! {
            #flags
            cx.rng.visit(run.indices[0]);
            let e = Chunk { #(#fields,)* run_: run, #marker };
            #call
            #keep_shares
        }
    }
}
