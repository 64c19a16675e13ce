//! Printing one kernel. `plan/systems/kernel.rs` has its outline, and these files follow that from the outside in.

mod about;
mod call;
mod columns;
mod inputs;
mod near;
mod rows;
mod visits;
mod walk;

use std::ops::Deref;

use proc_macro2::TokenStream;

use super::SystemEmitter;
use super::context::{Filling, Within};
use crate::model::KernelId;
use crate::plan::systems::{Frame, Kernel, Passing, Walk};
use crate::template::quote;

pub(super) struct KernelEmitter<'a> {
    of_system: &'a SystemEmitter<'a>,
    position: KernelId,
    kernel: &'a Kernel,
}

impl<'a> Deref for KernelEmitter<'a> {
    type Target = SystemEmitter<'a>;

    fn deref(&self) -> &SystemEmitter<'a> {
        self.of_system
    }
}

impl<'a> KernelEmitter<'a> {
    pub fn new(of_system: &'a SystemEmitter<'a>, position: KernelId) -> Self {
        Self { of_system, position, kernel: &of_system.runner.kernels[position] }
    }

    /// For a context in its loop over rows.
    fn filling(&self) -> Filling<'a> {
        let within = if self.kernel.dispatch.granule.is_some() { Within::Piece } else { Within::Run };
        Filling { within, copied: &self.kernel.call.copied, ..Filling::default() }
    }

    /// The requests as `run` has them: to call a method on, and to lend.
    fn requests_in_run(&self) -> [TokenStream; 2] {
        match self.kernel.dispatch.granule {
            Some(_) => [quote!(requests), quote!(requests)],
            None => [quote!(state.requests), quote!(&mut state.requests)],
        }
    }

    /// The requests as a call has them.
    fn requests(&self) -> [TokenStream; 2] {
        match self.kernel.frame {
            Frame::Function(_) => [quote!(requests), quote!(requests)],
            Frame::Inline => self.requests_in_run(),
        }
    }

    fn takes_picks(&self) -> bool {
        matches!(self.kernel.walk, Walk::Picks(_))
    }

    /// The present row's place in the flags of changes.
    fn flag_row(&self) -> TokenStream {
        if self.takes_picks() { quote!(k) } else { quote!(i) }
    }

    /// The call of the tests of its rows, if there are any.
    fn own_test(&self, at: &TokenStream) -> Option<TokenStream> {
        self.passes(0, &self.kernel.row_tests(), at)
    }

    fn takes_held(&self) -> bool {
        self.kernel.bindings.values().any(|binding| binding.passing == Passing::Held)
    }
}
