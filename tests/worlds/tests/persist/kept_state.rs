//! A simulation whose checksum depends on every kind of state.

pub use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("kept_state");
}

pub fn new_colony(seed: u64, steps: u32) -> World {
    let mut world = World::default();
    world.set_seed(seed);
    world.resources.controls.births = 3;
    (0..steps).for_each(|_| world.tick());
    world
}

/// The checksum and the entities in table order after each of the next steps.
pub fn future(world: &mut World, steps: u32) -> Vec<(u64, Vec<Entity>)> {
    let step = |_| {
        world.tick();
        (world.checksum(), world.entities().collect())
    };
    (0..steps).map(step).collect()
}

pub fn ant() -> Ant {
    Ant { doubled: Doubled(40), ..Ant::default() }
}

fn digest(digest: &mut Digest, value: impl Into<u64>) {
    digest.0 = digest.0.wrapping_mul(31).wrapping_add(value.into());
}

pub fn found(cx: &mut found::Context) {
    for _ in 0..3 {
        cx.commands.spawn(Nest::default());
    }
}

pub fn rebuild(e: rebuild::Row, cx: &mut rebuild::Context) {
    e.doubled.0 = e.energy.0.wrapping_mul(2);
    cx.census.0 += 1;
}

pub fn see_changes(e: see_changes::Row, cx: &mut see_changes::Context) {
    digest(cx.digest, e.entity().index());
}

pub fn see_friendships(e: see_friendships::Pair, cx: &mut see_friendships::Context) {
    digest(cx.digest, e.source.entity().index());
    digest(cx.digest, e.target.entity().index());
}

pub fn see_endings(cx: &mut see_endings::Context) {
    let loads = cx.removed.load.iter().map(|removed| removed.entity.to_bits() + u64::from(removed.value.0));
    let friends = cx.removed.knows.iter().map(|removed| u64::from(removed.payload.0));
    let ants = cx.removed.ant.iter().map(|departure| departure.entity.to_bits());
    loads.chain(friends).chain(ants).for_each(|value| digest(cx.digest, value));
}

pub fn see_bites(cx: &mut see_bites::Context) {
    cx.bite.iter().for_each(|bite| digest(cx.digest, bite.victim.index() ^ bite.force.unsigned_abs()));
}

/// Twenty structural changes at random. Some are refused, which is part of the mix.
pub fn churn(world: &mut World) {
    let mut rng = world.rng();
    for _ in 0..world.resources.controls.births {
        world.spawn(ant());
    }
    let (ants, nests): (Vec<_>, Vec<_>) = (world.ids::<Ant>().collect(), world.ids::<Nest>().collect());
    for _ in 0..20 {
        let (Some(&a), Some(&b), Some(&nest)) = (rng.pick(&ants), rng.pick(&ants), rng.pick(&nests)) else { return };
        _ = match rng.below(14) {
            0 => world.despawn(a),
            1 => world.insert(a, Load(rng.u32() as u8)),
            2 => world.remove::<Load>(a).map(drop),
            3 => world.insert(a, Queen),
            4 => world.move_to(a, Task::ALL[rng.below(2)]),
            5 => world.move_to(a, Mood::ALL[rng.below(2)]),
            6 => world.link(a, Home, nest),
            7 => world.link(a, Follows, b),
            8 if rng.chance(0.1) => world.despawn(nest).map(|()| _ = world.spawn(Nest::default())),
            9 => {
                let friend = world.sources::<Knows>(a).next();
                friend.map_or(Ok(()), |friend| world.unlink::<Knows>(friend, a).map(drop))
            }
            _ => world.link(a, Knows(rng.u32() as u16), b),
        };
    }
}

#[inline(always)]
pub fn wander(e: wander::Row, cx: &mut wander::Context) {
    e.position.x += cx.rng.f32() + cx.controls.wind;
    if cx.rng.chance(0.2) {
        e.energy.0 = e.energy.0.wrapping_sub(1) % 1000;
        e.doubled.0 = e.energy.0.wrapping_mul(2);
        cx.bite.send(Bite { victim: e.entity(), force: e.energy.0 });
    }
}

#[inline(always)]
pub fn scatter(e: scatter::Row, cx: &mut scatter::Context) {
    e.position.y += cx.rng.f32();
}

pub fn count_birth(_: count_birth::Row, cx: &mut count_birth::Context) {
    cx.lives.born = cx.lives.born.wrapping_add(1);
}

pub fn count_death(_: count_death::Row, cx: &mut count_death::Context) {
    cx.lives.died = cx.lives.died.wrapping_add(1);
}

pub fn draw_changed(_: draw_changed::Row, cx: &mut draw_changed::Context) {
    cx.screen.changed += 1;
}

pub fn draw_added(_: draw_added::Row, cx: &mut draw_added::Context) {
    cx.screen.added += 1;
}

pub fn draw_bites(cx: &mut draw_bites::Context) {
    cx.screen.bites += cx.bite.len() as u32;
}
