// Each line that ends in a comment must be refused with that text, and no other line may be.
pub mod ecs;

use ecs::*;

pub fn blast(cx: &mut blast::Context) {
    for mut victim in cx.victims.iter_mut() {
        victim.health.0 -= victim.position.x as i32;
        victim.position.x += 5.0; // cannot assign
    }
}

pub fn order(cx: &mut order::Context) {
    let (enemy, player) = cx.victims.entities().zip(cx.players.entities()).next().unwrap();
    cx.commands.insert(player, Burning);
    cx.commands.insert(enemy, Health(1));
    cx.commands.insert(enemy.entity(), Burning);
    cx.commands.move_to(player, Work::Busy);
    cx.commands.unlink::<Hunts>(player, enemy);
    cx.commands.link_and_move(player, Hunts, enemy, Work::Busy);

    cx.commands.insert(enemy, Burning); // Insert
    cx.commands.remove::<Health>(enemy); // Remove
    cx.commands.move_to(enemy, Work::Busy); // MoveTo
    cx.commands.link_and_move(enemy, Fears, player, Work::Busy); // MoveTo
    cx.commands.unlink_all::<Hunts>(enemy); // SourceOf
    cx.commands.retarget::<Hunts>(player, player); // TargetOf
}

pub fn outside(world: &mut World, enemy: Id<Enemy>) {
    world.get_mut::<Position>(enemy).unwrap().y = world.get::<Position>(enemy).unwrap().x;
    world.get::<Position>(enemy).unwrap().y = 9.0; // cannot assign
    world.each::<Health>().for_each(|(_, mut health)| health.0 = 0); // cannot assign
}
