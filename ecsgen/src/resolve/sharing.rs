//! Long defaults are kept once, however many archetypes inherit them and however many values leave a field to them.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

use super::Resolver;
use crate::model::{Defaulted, Name, SharedDefault, Value, identifier};

/// Up to the weight of a 4x4 matrix, a default reads better in place.
const HEAVIEST_IN_PLACE: usize = 16;

/// The bytes of text that weigh as much as a number.
const WORD_BYTES: usize = 8;

impl Resolver<'_> {
    /// The value itself, or a reference to it if it is long. `owners` go into the name of its function.
    pub(super) fn share(&mut self, value: Value, of: Defaulted, owners: &[&Name]) -> Value {
        // An expression is short by the limit on its length.
        if matches!(value, Value::Rust(_)) || weight(&value).is_none_or(|weight| weight <= HEAVIEST_IN_PLACE) {
            return value;
        }
        let mut name = owners.iter().fold("default".to_owned(), |name, owner| name + "_" + &owner.snake_text());
        while !self.default_functions.insert(name.clone()) {
            name = format!("{name}_{}", self.default_functions.len());
        }
        let shared = Rc::new(SharedDefault { function: identifier(&name), of, value });
        self.model.shared_defaults.push(Rc::clone(&shared));
        Value::Shared(shared)
    }
}

/// About how many numbers it takes to write. `None` if it has to stay where it is, as it mentions `Self`.
fn weight(value: &Value) -> Option<usize> {
    match value {
        Value::Bool(_) | Value::Char(_) | Value::Integer(_) | Value::Float(_) | Value::Timer(_) | Value::Shared(_) => {
            Some(1)
        }
        Value::String(text) => Some(1 + text.len() / WORD_BYTES),
        Value::Rust(code) => (!mentions_self(code.clone())).then(|| 1 + code.to_string().len() / WORD_BYTES),
        Value::Some(inner) => weight(inner),
        Value::List(members) => members.iter().map(|member| Some(weight(member)?.max(1))).sum(),
        Value::Struct(fields) | Value::Variant { fields, .. } => {
            fields.iter().map(|field| field.as_ref().map_or(Some(1), weight)).sum()
        }
    }
}

fn mentions_self(code: TokenStream) -> bool {
    code.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "Self",
        TokenTree::Group(group) => mentions_self(group.stream()),
        _ => false,
    })
}
