//! One function for each system of the schema. `W` is the schema of the game that runs it.

use crate::ecs::*;

#[inline(always)]
pub fn place_roots<W: Host>(e: place_roots::Row<W>, _: &mut place_roots::Context<W>) {
    let Local { x, y, angle } = *e.local;
    *e.global = Global { x, y, angle };
}

#[inline(always)]
pub fn place_children<W: Host>(e: place_children::Pair<W>, _: &mut place_children::Context<W>) {
    *e.source.global = e.target.global.place(*e.source.local);
}
