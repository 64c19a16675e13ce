//! What the runtime knows of each component: its columns, its tables and who watches it.

use proc_macro2::TokenStream;

use super::Emitter;
use super::tokens::verbatim;
use crate::model::{ComponentId, Removable, Watched};
use crate::template::quote;

impl Emitter<'_> {
    pub fn copy_function(&self, path: Option<&TokenStream>) -> Option<TokenStream> {
        Some(self.types().aliased(path?))
    }

    /// The word by which the runtime's macros know the component's layout.
    pub fn column_form(&self, id: ComponentId) -> &'static str {
        let layout = &self.plan.layouts[id];
        match layout.split {
            Some(_) => "split",
            None if layout.plain => "plain",
            None => "guarded",
        }
    }

    pub fn component(&self, id: ComponentId) -> TokenStream {
        let (component, layout) = (&self.model.components[id], &self.plan.layouts[id]);
        let ty = self.component_type(id);
        let inline = layout.inline_columns.map_or_else(String::new, |count| format!(", {count} inline"));
        let stored =
            verbatim(&format!("rt::stored!({}, {}{inline});", component.header.name.camel(), self.column_form(id)));
        let sets = [
            (quote!(REQUIRED_IN), &component.required_in),
            (quote!(OPTIONAL_IN), &component.optional_in),
            (quote!(BY_STATE), &component.by_state),
        ];
        let sets = sets.into_iter().filter(|(_, tables)| !tables.is_empty()).map(|(name, tables)| {
            let tables = self.table_set(tables);
            quote!(const #name: &'static rt::TableSet = #tables;)
        });
        let (watchers, may_queue) =
            (self.watchers(Watched::Component(id)), self.may_queue("MAY_QUEUE", &ty, [&component.data]));
        let is_compared = component.interpolate || self.plan.tracking.tracks_writes(Watched::Component(id));
        let is_same = (layout.plain && is_compared).then(|| {
            let same = self.types().is_same(&component.data.body, &quote!(self), &quote!(other));
            quote!(#[inline(always)] fn is_same(&self, other: &Self) -> bool { #same })
        });
        let interpolated = component.interpolate.then(|| quote! { const INTERPOLATED: bool = true; });
        let timer = self.plan.tracking.wheel(id).map(super::tokens::number).map(|watcher| {
            let feed = self.plan.tracking.feed_watcher(Watched::Component(id)).map(super::tokens::number);
            let feed = feed.map_or(quote!(None), |feed| quote!(Some(#feed)));
            quote!(const TIMER: Option<rt::Timing<Self>> = Some(rt::Timing { read: |it| it.0, wrap: Self, watcher: #watcher, feed: #feed });)
        });
        let blend = component.interpolate.then(|| {
            let blend = self.types().blend_item(&component.data.body);
            quote! {
                impl rt::Interpolated<Schema> for #ty {
                    #[inline]
                    fn blend(from: &Self, to: &Self, alpha: f32) -> Self { #blend }
                }
            }
        });
        let copy = self.copy_function(component.copy.as_ref());
        let copy = copy.map(|path| format!("; copied by {}", super::print::type_text(&path)));
        let place = self.place(&component.header, Removable::Component(id)) + &copy.unwrap_or_default();
        let place = verbatim(&format!("rt::component!({place});"));
        quote! {
            #place
            impl rt::Stored<Schema> for #ty {
                #stored
                #(#sets)*
                #interpolated
                #timer
                #may_queue
                #watchers
                #is_same
            }
            #blend
        }
    }
}
