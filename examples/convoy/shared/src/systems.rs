//! One function for each system of the schema.

use ecsgen_runtime::math::sin_cos;

use crate::ecs::*;

#[inline(always)]
pub fn sail<W: Host>(e: sail::Row<W>, cx: &mut sail::Context<W>) {
    let ((sin, cos), way) = (sin_cos(e.local.angle), e.speed.0 * cx.time.delta);
    e.local.x += cos * way;
    e.local.y += sin * way;
}
