//! How each component that a system names gets from its store into a row, and back.

use super::{Layout, Loop, Route, Tracking};
use crate::model::{Access, Model, Split, System, Term, Watched};

/// A vector loop copies whole values up to this size in and out, so that its stores do not depend on branches.
const COPIED_BYTES: usize = 64;

pub struct Binding {
    pub term: Term,
    pub passing: Passing,
    pub plain: bool,
    /// Its lanes in the loop; `None` where one column holds whole values.
    pub split: Option<Split>,
    /// Whether its writes are watched.
    pub tracked: bool,
    /// Whether the row also has it blended between two steps.
    pub blended: bool,
}

/// What the row refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// The value in its column.
    InPlace,
    /// A local, which is loaded from the columns and stored back.
    Copied,
    /// A value in a block that was put together ahead of the calls, for a function that may not be inlined.
    Staged,
    /// A local, from a block of targets that was fetched ahead.
    Gathered,
    /// A local, from the list of targets.
    Listed,
    /// A local, from scratch columns that were filled ahead of the loop and say which rows have a value.
    Fetched,
    /// The value in its column, found for one pair.
    Referenced,
    /// What a look-up gave.
    LookedUp,
    /// A dead entity's value.
    InTransit,
}

impl Binding {
    pub fn new(
        model: &Model,
        tracking: &Tracking,
        (system, its_loop): (&System, &Loop),
        layout: &Layout,
        (term, route): (Term, Route),
    ) -> Self {
        let component = &model.components[term.component];
        let is_small = model.body_bytes(&component.data.body).is_some_and(|bytes| bytes <= COPIED_BYTES);
        let passing = match route {
            Route::LookedUp => Passing::LookedUp,
            Route::InTransit => Passing::InTransit,
            Route::Gathered => Passing::Gathered,
            Route::Listed => Passing::Listed,
            Route::Fetched => Passing::Fetched,
            Route::Sliced if system.is_chunk() => Passing::InPlace,
            Route::Sliced if system.search().is_some() && layout.plain && is_small => Passing::Copied,
            Route::Sliced if system.search().is_none() && layout.split.is_some() && system.vectorize == Some(false) => {
                Passing::Staged
            }
            Route::Sliced if layout.split.is_some() => Passing::Copied,
            Route::Sliced if its_loop.is_vectorized() && layout.plain && is_small => Passing::Copied,
            Route::Sliced if its_loop.runs_dry && term.access == Access::Write => Passing::Copied,
            Route::Sliced => Passing::InPlace,
        };

        let is_read_by_row = term.access == Access::Read && !system.is_chunk() && route != Route::Gathered;
        Self {
            term,
            passing,
            plain: layout.plain,
            split: if matches!(route, Route::Gathered | Route::Fetched) {
                Split::of(model, &component.data.body)
            } else {
                layout.split.clone()
            },
            tracked: term.access == Access::Write && tracking.tracks_writes(Watched::Component(term.component)),
            blended: system.blends && component.interpolate && is_read_by_row,
        }
    }

    pub fn writes(&self) -> bool {
        self.term.access == Access::Write
    }

    /// Whether it comes from the columns of a run.
    pub fn is_sliced(&self) -> bool {
        matches!(self.passing, Passing::InPlace | Passing::Copied | Passing::Staged)
    }
}
