//! Names for the locals and functions of one system's module.
//!
//! A name that comes from the schema has an underscore in it, and is given out here. The emitters' own names, such as
//! `run` and `targets`, are single words. So the two kinds cannot collide.

use std::cell::RefCell;
use std::fmt::Debug;

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::super::names::Namer;
use super::SystemEmitter;
use crate::collections::Map;
use crate::model::InputId;
use crate::plan::systems::Subject;
use crate::plan::{Borrowed, Tests};
use crate::template::quote;

pub struct Locals {
    given: RefCell<(Namer, Map<String, Ident>)>,
    /// The row-by-row tests that have been called, each with the name of its function.
    tests: RefCell<Vec<(Tests, Ident)>>,
}

impl Default for Locals {
    fn default() -> Self {
        Self { given: RefCell::new((Namer::new(&[]), Map::new())), tests: RefCell::default() }
    }
}

impl Locals {
    /// `first_second`, or a name like it. One `key` always gets the same name.
    pub fn name(&self, key: &dyn Debug, first: &str, second: &str) -> Ident {
        let (namer, given) = &mut *self.given.borrow_mut();
        let key = format!("{key:?} {first} {second}");
        let name = given.get(&key).cloned().unwrap_or_else(|| namer.fresh(&format!("{first}_{second}")));
        given.insert(key, name.clone());
        name
    }
}

/// The word that goes before the names of a side.
fn prefix(side: usize) -> &'static str {
    ["own", "target"][side]
}

/// The name of a side's constant, such as `TABLES` or `TARGET_TABLES`.
pub fn constant(side: usize, name: &str) -> Ident {
    format_ident!("{}{name}", ["", "TARGET_"][side])
}

impl SystemEmitter<'_> {
    /// The name of something that goes with a borrowed item, such as `position_store`.
    pub fn of_item(&self, item: Borrowed, role: &str) -> Ident {
        self.locals.name(&item, &item.header(self.model).name.snake_text(), role)
    }

    /// The local that holds an input for one call.
    pub fn local(&self, id: InputId) -> Ident {
        let input = &self.runner.inputs[id];
        match input.subject {
            Subject::Payload(_) => self.locals.name(&id, "pair", "payload"),
            _ => self.locals.name(&id, prefix(input.side), &self.field_text(id)),
        }
    }

    /// The name of something that goes with an input, such as `position_x` or `target_position_block`.
    pub fn of_input(&self, id: InputId, key: &dyn Debug, role: &str) -> Ident {
        let stem = ["", "target_"][self.runner.inputs[id].side].to_owned() + &self.field_text(id);
        self.locals.name(&(id, key), &stem, role)
    }

    /// The local that holds the words of a side's request.
    pub fn request(&self, side: usize) -> Ident {
        self.locals.name(&side, prefix(side), "request")
    }

    /// The call of a side's row-by-row tests, if there are any.
    pub fn passes(&self, side: usize, tests: &Tests, at: &TokenStream) -> Option<TokenStream> {
        if tests.is_empty() {
            return None;
        }
        let mut called = self.locals.tests.borrow_mut();
        let position = called.iter().position(|(other, _)| other == tests).unwrap_or(called.len());
        if position == called.len() {
            called.push((tests.clone(), self.locals.name(&position, prefix(side), "matches")));
        }
        let function = &called[position].1;
        Some(quote!(#function(structure, #at)))
    }

    /// The functions that [`passes`](Self::passes) has called.
    pub fn test_functions(&self) -> TokenStream {
        let function = |(tests, name): &(Tests, Ident)| {
            let passes = self.emitter.passes(tests);
            quote!(#[inline(always)] fn #name(structure: &rt::Structure, at: rt::Location) -> bool { #passes })
        };
        self.locals.tests.borrow().iter().map(function).collect()
    }
}
