//! The feed of changes: its field in the stores, and its place among the watchers of each item.

use proc_macro2::TokenStream;

use super::Emitter;
use super::tokens::number;
use crate::model::Watched;
use crate::template::quote;

impl Emitter<'_> {
    pub fn feed_field(&self) -> Option<TokenStream> {
        self.model.world.features.has_feed().then(|| quote!(pub feed_: rt::Feed))
    }

    /// What the `Schema` impl has for the feed.
    pub fn feed_members(&self) -> Option<TokenStream> {
        self.model.world.features.has_feed().then(|| {
            quote! {
                const HAS_FEED: bool = true;
                #[inline(always)]
                fn touched(stores: &mut Stores) -> Option<&mut rt::Touched> { Some(&mut stores.feed_.touched) }
            }
        })
    }

    pub fn feed_impl(&self) -> Option<TokenStream> {
        let position = |subject| self.plan.tracking.feed_watcher(subject).map(number);
        let components = self.model.components.ids().map(|id| match position(Watched::Component(id)) {
            Some(position) => quote!(Some(#position)),
            None => quote!(None),
        });
        let relations = self.model.relations.ids().filter_map(|id| position(Watched::Relation(id)));
        self.model.world.features.has_feed().then(|| {
            quote! {
                impl rt::Feeds for Schema {
                    const FEED: rt::Accessor<Stores, rt::Feed> = rt::Accessor(|stores| &stores.feed_, |stores| &mut stores.feed_);
                    const COMPONENTS: &'static [Option<usize>] = &[#(#components),*];
                    const RELATIONS: &'static [usize] = &[#(#relations),*];
                }
            }
        })
    }
}
