//! Keeping the `constant` resources that a world was made with. Their values cannot be written, but the fields that
//! hold them can be assigned to.

use alloc::boxed::Box;

use super::World;
use super::schema::Schema;
use crate::constant::Identity;

pub(super) fn adopt<S: Schema>(resources: &S::Resources) -> Box<[Identity]> {
    let seals = S::CONSTANTS.iter().map(|info| (info.seal)(resources));
    seals.inspect(|seal| seal.forget_checksum()).map(|seal| seal.identity.clone()).collect()
}

impl<S: Schema> World<S> {
    /// Panics if another value has been put in the place of one.
    #[inline(always)]
    pub(crate) fn assert_same_constants(&self) {
        for (info, given) in S::CONSTANTS.iter().zip(&self.constants) {
            if (info.seal)(&self.resources).identity != *given {
                replaced(info.name);
            }
        }
    }
}

#[cold]
fn replaced(name: &str) -> ! {
    panic!(
        "the constant resource `{name}` has been replaced; give it to `World::new`, and make a new world to change it"
    );
}
