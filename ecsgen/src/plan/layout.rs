//! Whether a component is stored whole or a column per field.

use super::systems::Outline;
use crate::model::{ComponentId, GlamMath, Idx, LayoutChoice, List, MOST_LANES, Model, Split, SystemId};

/// A world's stores are built on the stack, so they hold about this many column headers at most.
const INLINE_COLUMNS: usize = 4096;

pub struct Layout {
    /// The number of its columns, if they are few enough to lie within its store.
    pub inline_columns: Option<usize>,
    pub plain: bool,
    /// `None` for a whole layout.
    pub split: Option<Split>,
    pub why: Why,
    /// A vector loop that takes it, and the type in it that glam's `scalar-math` would let that loop pack.
    pub wants_scalar_math: Option<(SystemId, String)>,
}

#[derive(Clone, Copy)]
pub enum Why {
    NotPlain,
    /// It has no more than one lane, so the two layouts are the same.
    OneLane,
    Declared,
    /// The chunk system sees its columns.
    PinnedBy(SystemId),
    TooManyFields,
    VectorizedBy(SystemId),
    /// Whole values are quicker to spawn, move and look up.
    NotVectorized,
}

impl Layout {
    pub fn new(model: &Model, outlines: &List<SystemId, Outline>, id: ComponentId) -> Self {
        let component = &model.components[id];
        let plain = model.is_plain(&component.data.body);
        // Declared columns are seen by chunks, even those of a module, so they cannot depend on a game's Cargo.toml.
        let split = if component.layout == LayoutChoice::Auto { Split::finest } else { Split::of };
        let shape = split(model, &component.data.body).filter(|shape| plain && shape.lanes().len() > 1);
        let chunk =
            model.systems.ids().find(|&it| model.systems[it].is_chunk() && outlines[it].slicing(id).count() > 0);
        let vectorized = model.systems.ids().find(|&it| outlines[it].slicing(id).any(|class| class.obstacle.is_none()));
        let why = match (&shape, chunk, vectorized) {
            _ if !plain => Why::NotPlain,
            (None, ..) => Why::OneLane,
            _ if component.layout != LayoutChoice::Auto => Why::Declared,
            (_, Some(system), _) => Why::PinnedBy(system),
            (Some(shape), ..) if shape.lanes().len() > MOST_LANES => Why::TooManyFields,
            (_, _, Some(system)) => Why::VectorizedBy(system),
            _ => Why::NotVectorized,
        };
        let splits = matches!(why, Why::VectorizedBy(_)) || component.layout == LayoutChoice::Split;
        let columns = component.required_in.last().map_or(0, |last| last.index() + 1)
            + usize::from(!component.optional_in.is_empty());
        let inline_columns = (columns <= INLINE_COLUMNS / model.components.len()).then_some(columns);
        let could_split = plain && component.layout == LayoutChoice::Auto && chunk.is_none();
        let unpacked = vectorized.filter(|_| could_split && model.glam == GlamMath::Simd);
        let wants_scalar_math = unpacked.zip(model.simd_type(&component.data.body));
        Self { inline_columns, plain, split: shape.filter(|_| splits), why, wants_scalar_math }
    }
}
