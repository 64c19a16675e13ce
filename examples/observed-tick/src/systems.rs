//! One function for each system of the schema.

use crate::ecs::*;

#[inline(always)]
pub fn watch_position(e: watch_position::Row, cx: &mut watch_position::Context) {
    cx.sum_x.0 += f64::from(e.position.x);
}

#[inline(always)]
pub fn watch_health(e: watch_health::Row, cx: &mut watch_health::Context) {
    cx.sum_health.0 += i64::from(e.health.0);
}

#[inline(always)]
pub fn watch_mana(e: watch_mana::Row, cx: &mut watch_mana::Context) {
    cx.sum_mana.0 += i64::from(e.mana.0);
}
