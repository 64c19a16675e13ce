//! Buying towers.

use glam::IVec2;

use crate::ecs::*;
use crate::map;

/// What a tower costs.
pub const PRICE: u32 = 20;
const TICKS_BETWEEN_PURCHASES: u64 = 30;

/// Buys a tower, if there is gold for it and the tile is free ground.
pub fn build(world: &mut World, ammo: Ammo, tile: IVec2) -> Option<Id<Tower>> {
    let position = Position(map::centre(tile));
    let is_ground = tile.clamp(IVec2::ZERO, map::SIZE - 1) == tile && !map::is_road(tile);
    if !is_ground || world.query::<Towers>().iter().any(|tower| tower.position == position) {
        return None;
    }
    world.resources.game.gold = world.resources.game.gold.checked_sub(PRICE)?;
    Some(world.spawn(Tower { position, weapon: Weapon { ammo, cooldown: 0 } }))
}

/// Takes one tick in the player's place, buying towers of each kind in turn at random along the road.
pub fn autoplay(world: &mut World) {
    if world.time().step.is_multiple_of(TICKS_BETWEEN_PURCHASES) {
        let roadside = Vec::from_iter(map::tiles().filter(|&tile| map::is_road(tile + IVec2::Y)));
        let ammo = [Ammo::Arrow, Ammo::Frost, Ammo::Flame][world.count::<Tower>() % 3];
        if let Some(&tile) = world.rng().pick(&roadside) {
            build(world, ammo, tile);
        }
    }
    world.tick();
}
