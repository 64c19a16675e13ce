//! `transient` inputs, whose types need not be fit for a file.

use core::marker::PhantomData;

use super::{Items, Lens};
use crate::persist::codec::Decode;
use crate::world::schema::Schema;

/// Its inherent function exists only if `K` can decode; otherwise that of [`Unrecordable`] stands in.
pub struct TransientInput<K>(PhantomData<K>);

impl<K: Decode> TransientInput<K> {
    /// Adds it to what recordings hold.
    pub fn add<S: Schema>(items: &mut Items<S>, name: &'static str, lens: Lens<S::Resources, K::Value>) {
        items.resource::<K>(name, lens, None);
        items.transient_inputs.extend(items.resources.pop());
    }
}

/// For an input with a user's type that lacks serde's traits.
pub trait Unrecordable {
    /// Notes its name, for a replay that goes astray to give.
    fn add<S: Schema, T>(items: &mut Items<S>, name: &'static str, _: Lens<S::Resources, T>) {
        items.unrecordable.push(name);
    }
}

impl<K> Unrecordable for TransientInput<K> {}
