//! What a vector loop does to keep masked stores out of its write-back. See `Unmask` in the runtime.

use proc_macro2::TokenStream;
use quote::quote;

use super::super::components::part;
use super::SystemEmitter;
use super::terms::Binding;
use crate::model::{Scalar, SystemKind, Ty};
use crate::plan::Shape;

impl SystemEmitter<'_> {
    /// The values that are stored with no change flag ahead of them, which would do as well.
    fn maskable(&self) -> Vec<&Binding<'_>> {
        let in_row_loop = self.plan.is_vectorized() && !matches!(self.system.kind, SystemKind::Chunk(_));
        self.sliced().filter(|it| in_row_loop && it.writes() && it.changes.is_none() && self.is_copied(it)).collect()
    }

    /// The place of the one number in them, if that is all there is.
    fn lone_number(&self) -> Option<TokenStream> {
        let [Binding { term, local, .. }] = self.maskable()[..] else { return None };
        match &Shape::of(self.model, &self.model.components[term.component].data.body)?.lanes()[..] {
            [(_, Ty::Scalar(Scalar::Bool | Scalar::Char))] => None,
            [(path, Ty::Scalar(_))] => Some(part(&quote!(#local), path)),
            _ => None,
        }
    }

    pub fn needs_spare_bytes(&self) -> bool {
        !self.maskable().is_empty() && self.lone_number().is_none()
    }

    /// The statement that goes between the call and the write-back.
    pub fn unmask(&self) -> Option<TokenStream> {
        match self.lone_number() {
            Some(number) => Some(quote!(#number = unmask.disguise(#number);)),
            None => self.needs_spare_bytes().then(|| quote!(unmask.store_ahead(spare, i);)),
        }
    }
}
