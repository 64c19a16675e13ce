//! How a row's `despawn` and `move_to` fit in words. `system/requests.rs` in the runtime has the layout.

use crate::collections::Set;
use crate::model::{ComponentId, Model, PartitionId, Scalar, Split, Ty};

/// The runtime's `MOST_WORDS`. Each is a column that every vector loop over the partition's entities is given.
const MOST_WORDS: usize = 16;
/// A word is turned back into a variant through a list of them all.
const MOST_VARIANTS: usize = 64;

/// The words of one row.
pub struct Request {
    /// How many hold bytes: one for a despawn, one for each partition, and one more for each that has values.
    pub byte_words: usize,
    /// For each word after those, the position of the partition whose values it holds.
    pub value_words: Vec<usize>,
    /// Whether some state's values do not fit, and are parked beside the request.
    pub parks: bool,
}

impl Request {
    pub fn new(model: &Model, partitions: &Set<PartitionId>) -> Self {
        let words = Vec::from_iter(partitions.iter().map(|&id| value_words(model, id)));
        let mut states = partitions.iter().flat_map(|&id| model.partitions[id].data.values());
        Self {
            byte_words: (1 + words.len() + words.iter().filter(|&&count| count > 0).count()).div_ceil(4),
            value_words: words.iter().enumerate().flat_map(|(position, &count)| vec![position; count]).collect(),
            parks: states.any(|data| state_words(model, data).is_none()),
        }
    }

    pub fn words(&self) -> usize {
        self.byte_words + self.value_words.len()
    }
}

/// The words that a request has for the values of any state of the partition. One says where parked values are.
pub fn value_words(model: &Model, id: PartitionId) -> usize {
    model.partitions[id].data.values().map(|data| state_words(model, data).unwrap_or(1)).max().unwrap_or(0)
}

/// The words that a state's values take, if they fit.
pub fn state_words(model: &Model, data: &[ComponentId]) -> Option<usize> {
    if data.iter().any(|&id| !model.is_plain(&model.components[id].data.body)) {
        return None;
    }
    let splits = Vec::from_iter(data.iter().filter_map(|&id| Split::of(model, &model.components[id].data.body)));
    let lanes = splits.iter().flat_map(Split::lanes).map(|(_, ty)| match model.unaliased(ty) {
        Ty::Glam(glam) => Some(glam.len * words(model, &Ty::Scalar(glam.scalar))?),
        Ty::Enum(id) => {
            let variants = &model.enums[*id].variants;
            (variants.len() <= MOST_VARIANTS && variants.iter().all(|variant| variant.fields.is_empty())).then_some(1)
        }
        ty => words(model, ty),
    });
    lanes.sum::<Option<usize>>().filter(|&words| words <= MOST_WORDS)
}

/// For a type that has the runtime's `Word`.
fn words(model: &Model, ty: &Ty) -> Option<usize> {
    match model.unaliased(ty) {
        Ty::Scalar(Scalar::U128 | Scalar::I128) => None,
        Ty::Scalar(scalar) => Some(scalar.bytes().div_ceil(4)),
        Ty::Entity | Ty::Id(_) => Some(2),
        Ty::Timer => Some(crate::model::TIMER_BYTES / 4),
        Ty::Option(inner) => Some(1 + words(model, inner)?),
        Ty::Array(inner, len) => Some(len * words(model, inner)?),
        _ => None,
    }
}
