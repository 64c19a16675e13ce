//! The systems of `arena.toml`. Positions stay multiples of a power of two, so that any way to blend them is exact.
#![cfg_attr(any(), rustfmt::skip)]

use crate::ecs::*;
use ecsgen_runtime::*;
use crate::ecs::{Archetype, Holder, Schema};

pub mod elsewhere {
    pub fn begin(cx: &mut crate::ecs::systems::boot::Context<'_>) { see!(cx.seen; "boot", cx.time.step); }
}

#[inline(always)]
pub fn rank(e: rank::Row<'_>, cx: &mut rank::Context<'_>) {
    let (health, rank, best): (&Health, &mut Rank, &mut Best) = (e.health, e.rank, cx.best);
    rank.0 = health.0 * 2;
    best.0 = best.0.max(**health);
}

pub fn poll(cx: &mut poll::Context) { see!(cx.drawn; "poll", cx.time.step); }

#[inline(always)]
pub fn drift(e: drift::Row, cx: &mut drift::Context) {
    let Time { delta, .. } = cx.time;
    e.position.x += e.velocity.x * delta;
    e.position.y += e.velocity.y * delta;
}

#[inline(always)]
pub fn steer(e: steer::Chunk<'_>, cx: &mut steer::Context) {
    let (rows, stick): (usize, &Stick) = (e.len(), cx.stick);
    let (health, velocity): (&[Health], &mut [Velocity]) = (e.health, e.velocity);
    let steer::PositionColumns { x, y } = e.position;
    let (x, y): (&mut [f32], &mut [f32]) = (x, y);
    for row in 0..rows {
        velocity[row].x += stick.0;
        x[row] += health[row].0 as f32;
        y[row] -= 1.0;
    }
}

#[inline(always)]
pub fn survey(mut e: survey::Chunk, cx: &mut survey::Context) {
    let (x, names): (&[f32], &[Name]) = (e.position.x, e.name);
    see!(cx.seen; "survey", e.entities().len(), e.entities().collect::<Vec<Entity>>(), x, names);
    let books: &mut Tracked<'_, [Book]> = &mut e.book;
    books[0].pages.push(cx.time.step as u16);
}

pub fn age(mut e: age::Row, cx: &mut age::Context) {
    let _: Id<Living> = e.id();
    e.health.0 -= 1;
    let temper: Option<Temper> = e.state::<Temper>();
    if e.health.0 <= 0 { e.despawn(); }
    else if e.health.0 % 4 == 0 && temper == Some(Temper::Calm) { e.move_to(Mode::Busy); }
    else if cx.rng.chance(0.2) { e.move_to(Temper::Wild); }
}

pub fn cast(mut e: cast::Row, cx: &mut cast::Context) {
    let (me, id, book): (Entity, Id<Mage>, &Book) = (e.entity(), e.id(), e.book);
    let name: &mut Tracked<'_, Name> = &mut e.name;
    name.push('!');
    let shield: Option<&mut Shield> = e.shield;
    if let Some(shield) = shield { shield.0 += 1; }
    let wolves: &mut QueryMut<'_, Wolves> = &mut cx.wolves;
    let hit: &mut Sender<'_, Hit> = &mut cx.hit;
    let commands: &mut Commands<'_, Schema> = &mut cx.commands;
    for mut wolf in wolves.iter_mut() {
        let position: Position = *wolf.position;
        if position.x > e.position.x && cx.rng.chance(0.3) {
            wolf.health.0 += 2;
            hit.send(Hit { victim: wolf.entity(), force: wolf.health.0 });
            match wolf.shield { Some(_) => commands.remove::<Shield>(wolf.entity()), None => commands.insert(wolf.id(), Shield(1)) }
        }
    }
    let notable: &Query<'_, Notable> = &cx.notable;
    let likes: &Related<'_, Schema, Likes> = &cx.likes;
    let guards: &mut RelatedMut<'_, Schema, Guards> = &mut cx.guards;
    let sentry: Option<Id<Wolf>> = guards.pairs().next().map(|pair| pair.0);
    if let Some(sentry) = sentry { guards.payload_mut(sentry).unwrap().0 += 1; }
    see!(cx.seen; "cast", me, book.first, notable.len(), notable.contains(me), notable.entities().collect::<Vec<Entity>>(), likes.targets(id).collect::<Vec<Id<Living>>>());
}

pub fn listen(cx: &mut listen::Context) {
    let (hits, cries, pings, creed): (&[Hit], &[Cry], &[Ping], &Creed) = (cx.hit, cx.cry, cx.ping, cx.creed);
    let echo: &mut Channel<'_, Echo> = &mut cx.echo;
    let heard: std::slice::Iter<'_, Echo> = echo.iter();
    for old in &*echo { echo.send(Echo(old.0 + 1)); }
    see!(cx.seen; "listen", hits, cries, pings.len(), creed, heard.as_slice(), cx.part_of.len(), cx.hunts.orphans().collect::<Vec<_>>());
    let removed: &listen::Removed<'_> = &cx.removed;
    let (shields, heroes, wolves): (&[Removed<Shield>], &[Removed<Hero>], &[Departure]) = (removed.shield, removed.hero, removed.wolf);
    let likes: &[RemovedPair<Likes, Entity, Id<Living>>] = removed.likes;
    let rides: &[RemovedPair<Rides, Id<Mage>, Id<Wolf>>] = removed.rides;
    for Removed { entity, value, .. } in shields.to_vec() { see!(cx.seen; entity, value); }
    for it in heroes { see!(cx.seen; it.entity, it.value, it == it); }
    for &Departure { entity, reason, .. } in wolves { see!(cx.seen; entity, reason); }
    for RemovedPair { source, target, payload, .. } in likes.to_vec() { see!(cx.seen; source, target, payload); }
    for it in rides { see!(cx.seen; it.source, it.target, it == it); }
}

#[inline(always)]
pub fn guard(e: guard::Pair<'_>, _: &mut guard::Context) {
    let guard::Pair { source, target, payload, .. } = e;
    let (mut source, mut target, payload): (guard::Source<'_>, guard::Target<'_>, &Guards) = (source, target, payload);
    let _: (Id<Wolf>, Id<Tower>, &Anchor) = (source.id(), target.id(), target.anchor);
    source.velocity.y = target.anchor.y + payload.0 as f32;
    if payload.0 > 8 && source.state::<Mode>() == Some(Mode::Busy) { source.move_to(Temper::Wild); }
    if payload.0 > 200 { source.despawn(); target.despawn(); }
}

pub fn inherit(e: inherit::Pair, _: &mut inherit::Context) {
    let shield: Option<&Shield> = e.target.shield;
    e.source.position.y = e.target.position.y + shield.map_or(1.0, |shield| shield.0 as f32);
}

pub fn befriend(mut e: befriend::Pair, cx: &mut befriend::Context) {
    let payload: &mut Tracked<'_, Likes> = &mut e.payload;
    payload.much += 1;
    e.target.health.0 += 1;
    let (links, name): (Links<'_, Schema, Likes>, Option<&Name>) = (cx.likes, e.source.name);
    see!(cx.seen; "befriend", e.source.entity(), e.target.entity(), name, *e.payload, links.source_count(e.target.id()));
}

#[inline(always)]
pub fn hurt(e: hurt::Row, cx: &mut hurt::Context) { see!(cx.seen; "hurt", e.entity(), e.health); }

pub fn storage(world: &mut Arena) {
    let (time, len) = (world.time(), world.len());
    see!(world.resources.seen; "exclusive", time.step, time.delta, time.elapsed, len);
}

#[inline(always)]
pub fn show(e: show::Row, cx: &mut show::Context) {
    let blended: Position = e.blended_position();
    e.glow.0 += 1.0;
    see!(cx.drawn; e.entity(), blended, e.position, cx.time.alpha, (cx.time.delta * 128.0).round());
}

/// Gives every command.
pub fn order(cx: &mut order::Context) {
    fn pup<G>(commands: &mut Commands<'_, Schema, G>, of: Entity) { commands.insert(of, Hero); }
    let commands: &mut Commands<'_, Schema, order::Spawns> = &mut cx.commands;
    let mage: Id<Mage> = cx.mages.nth(0).unwrap().id();
    let towers: [Id<Tower>; 2] = [commands.spawn(Tower::default()), commands.spawn(Tower::default())];
    let wolf: Id<Wolf> = commands.spawn(Wolf::default().in_state(Mode::Busy).with(Shield(4)).linked(Guards(1), towers[0]));
    let added: Result<Entity, Refused<Schema>> = commands.add(Holder::of(Archetype::Wolf), Reason::Custom(3));
    let (added, spare) = (added.unwrap(), commands.spawn(Wolf::default()));
    pup(commands, added);
    commands.exchange::<Shield>(wolf, Hero);
    commands.remove::<Hero>(added);
    commands.move_to(mage, Mode::Busy);
    commands.retarget::<Guards>(wolf, towers[1]);
    commands.link(mage, Likes::default(), wolf);
    commands.link(wolf, Likes::default(), mage);
    commands.unlink::<Likes>(mage, wolf);
    commands.unlink_all::<Likes>(wolf);
    commands.convert::<Mage>(added);
    commands.convert_with(spare, Tower { position: Position { x: 9.0, y: 9.0 }, anchor: Point { x: 0.0, y: 0.0 } });
    commands.despawn(towers[0]);
    commands.insert(towers[0].entity(), Shield(1));
    see!(cx.seen; "order", towers, wolf, added, spare, commands.add(Holder::of(Archetype::Chest), Reason::Loaded).is_err());
}

pub fn born(e: born::Row, cx: &mut born::Context) { see!(cx.seen; "born", e.entity(), e.reason(), e.position); }

pub fn greeted(mut e: greeted::Row, cx: &mut greeted::Context) {
    e.name.insert(0, '+');
    see!(cx.seen; "greeted", e.id(), e.state::<Mode>());
}

pub fn died(e: died::Row, cx: &mut died::Context) {
    let (health, reason): (Option<&Health>, Reason) = (e.health, e.reason());
    cx.ping.send(Ping);
    see!(cx.seen; "died", e.entity(), reason, health, e.position);
}

pub fn roused(e: roused::Row, cx: &mut roused::Context) { see!(cx.seen; "roused", e.entity(), e.reason()); }
