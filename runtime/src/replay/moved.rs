//! Recorded inputs whose values have since moved between resources.

use crate::codec::{Input, Shape, decode_tree};
use crate::save::moves::{Held, Moves};
use crate::save::{LoadError, Migration, ResourceItem, Saves, lazy_default};

/// Gives each part of one recorded value to the resource that has it now. What the value lacks stays as it is, since
/// another input may have brought it.
pub(super) fn set_input<S: Saves>(
    resources: &mut S::Resources,
    items: &[ResourceItem<S>],
    moves: &Moves,
    (name, shape, bytes): (&str, &Shape, &[u8]),
) -> Result<(), LoadError> {
    let value = Input::whole(bytes, |input| decode_tree(shape, input)).map_err(LoadError::corrupt)?;
    let (mut values, mut migration) = (alloc::vec![Held::new(name, value, Some(shape))], Migration::default());
    moves.apply(&mut values, &mut migration.notes);
    for held in values {
        let Some(item) = items.iter().find(|item| item.name == held.name && held.can_fill(&item.shape)) else {
            continue;
        };
        let present = lazy_default(&item.shape, |out| {
            (item.write)(resources, out);
            true
        });
        let bytes = migration.assemble(held, &item.shape, false, present.as_ref())?;
        drop(present);
        (item.read)(Some(&bytes)).map_err(|fault| LoadError::incompatible(fault.at(item.name)))?(resources);
    }
    Ok(())
}
