//! Buying towers.

use glam::IVec2;

use crate::ecs::*;
use crate::map;

/// What a tower costs.
pub const PRICE: u32 = 20;
const TICKS_BETWEEN_PURCHASES: u64 = 30;

/// Buys each tower that the player asks for, if there is gold for it and the tile is free ground.
pub(crate) fn buy_towers(cx: &mut buy_towers::Context) {
    // They are in no query until the stage ends.
    let mut bought = Vec::new();
    for &Build { ammo, tile } in cx.build {
        let position = Position(map::centre(tile));
        let is_taken = bought.contains(&tile) || cx.obstacles.iter().any(|it| it.position == position);
        if is_taken || !map::contains(tile) || cx.road.crosses(tile) || cx.game.gold < PRICE {
            cx.sound.send(Sound(Sample::Buzzer));
            continue;
        }
        bought.push(tile);
        cx.game.gold -= PRICE;
        cx.commands.spawn(Tower { position, weapon: Weapon { ammo }, reload: Reload::STOPPED });
        cx.sound.send(Sound(Sample::Hammer));
    }
}

/// Takes one tick in the player's place, buying towers of each kind in turn at random along the road.
pub fn autoplay(world: &mut World) {
    if world.time().step.is_multiple_of(TICKS_BETWEEN_PURCHASES) && world.resources.game.gold >= PRICE {
        let roadside = Vec::from_iter(map::tiles().filter(|&tile| world.resources.road.crosses(tile + IVec2::Y)));
        let ammo = [Ammo::Arrow, Ammo::Frost, Ammo::Flame][world.count::<Tower>() % 3];
        if let Some(&tile) = world.rng().pick(&roadside) {
            world.send(Build { ammo, tile });
        }
    }
    world.tick();
}
