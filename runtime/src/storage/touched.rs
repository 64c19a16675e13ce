//! The changes of structure that the feed of changes has yet to collect.

use alloc::vec::Vec;

use super::Bits;

/// What has happened to an entity, other than a write.
#[derive(Clone, Copy)]
pub(crate) enum Touch {
    /// It has come or gone, or gained a component, or a pair as the target or lost one.
    Shape,
    /// It has changed its state or its archetype.
    Moved,
    /// It has teleported.
    Jumped,
    /// The values that frames blend it between have been replaced, as on a client.
    Steered,
    /// It has lost the component at this position.
    Lost(usize),
    /// It has gained or lost a pair, as the source of the relation at this position.
    Relinked(usize),
}

/// Sets of entities, by index.
#[derive(Default)]
pub struct Touched {
    /// All that may have come to match a query, or ceased to.
    pub(crate) shape: Bits,
    pub(crate) moved: Bits,
    pub(crate) jumped: Bits,
    pub(crate) steered: Bits,
    /// By component.
    pub(crate) lost: Vec<Bits>,
    /// By relation.
    pub(crate) relinked: Vec<Bits>,
    /// False in a world that is new, restored or loaded, where anything may differ and no mark means anything.
    pub(crate) is_complete: bool,
}

impl Touched {
    #[inline]
    pub(crate) fn note(&mut self, index: u32, touch: Touch) {
        let index = index as usize;
        match touch {
            Touch::Shape => {}
            Touch::Moved => self.moved.set(index),
            Touch::Jumped => return self.jumped.set(index),
            Touch::Steered => return self.steered.set(index),
            Touch::Lost(component) => nth(&mut self.lost, component).set(index),
            Touch::Relinked(relation) => nth(&mut self.relinked, relation).set(index),
        }
        self.shape.set(index);
    }
}

#[inline]
fn nth(sets: &mut Vec<Bits>, position: usize) -> &mut Bits {
    if sets.len() <= position {
        sets.resize_with(position + 1, Bits::default);
    }
    &mut sets[position]
}
