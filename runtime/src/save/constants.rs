//! What a save notes of the `constant` resources, and which of them have changed since.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::document::{Document, NotedConstant};
use super::{SavedItems, Saves};
use crate::World;
use crate::codec::{Input, transcode};
use crate::encode::Hasher;
use crate::renames::{Namespace, present_name};

pub(super) fn noted<S: Saves>(world: &World<S>) -> Vec<NotedConstant> {
    world.constant_checksums().0.into_iter().map(|(name, checksum)| NotedConstant { name, checksum }).collect()
}

/// Whether a name in a save is that of a resource that is `constant` now.
pub(super) fn is_constant<S: Saves>(saved: &str) -> bool {
    S::CONSTANTS.contains(&present_name::<S>(Namespace::Resource, saved))
}

/// The checksum of a resource that was `constant` in the saved world.
pub(super) fn checksum_in<S: Saves>(document: &Document, name: &str) -> Option<u64> {
    let noted = document.constants.iter().find(|it| present_name::<S>(Namespace::Resource, &it.name) == name);
    noted.map(|noted| noted.checksum)
}

/// The resources that are `constant` in either world, and that the saved one had another value of. They are sorted.
pub(crate) fn changed<S: Saves>(world: &World<S>, document: &Document, items: &SavedItems<S>) -> Vec<String> {
    let differs = |&(name, checksum): &(&str, u64)| {
        let mut values = document.resources.iter();
        match values.find(|values| present_name::<S>(Namespace::Resource, &values.name) == name) {
            Some(values) => {
                let mut hasher = Hasher::new();
                let read = transcode(&values.shape, &mut Input::new(&values.bytes.0), &mut hasher);
                read.is_err() || hasher.finish() != checksum
            }
            None => checksum_in::<S>(document, name).is_some_and(|noted| noted != checksum),
        }
    };
    let constants = world.constant_checksums();
    let former = items.resources.iter().filter(|item| checksum_in::<S>(document, item.name).is_some());
    let present = constants.iter().chain(former.map(|item| (item.name, (item.hash)(&world.resources))));
    BTreeSet::from_iter(present.filter(differs).map(|(name, _)| name)).into_iter().map(String::from).collect()
}
