//! The game whose files commit 8fca185 wrote. Its systems write what they are told to `Log`.
#![cfg_attr(any(), rustfmt::skip)]
#![allow(warnings, clippy::all, clippy::pedantic, clippy::restriction)]

use std::fmt::Write;
use std::time::Duration;

pub mod ecs { ecsgen_runtime::include_schema!("quest"); }
use ecs::*;

pub fn choose(cx: &mut choose::Context) {
    for choice in cx.choose.iter() {
        if cx.game.screen == Screen::Shop && choice.0 != Screen::Shop { cx.receipt.send(Receipt(7)); }
        cx.game.screen = choice.0;
    }
}

pub fn poke(cx: &mut poke::Context) {
    for poke in cx.poke.iter() {
        cx.log.push(format!("{} is poked: {}", poke.who, poke.words));
        cx.sound.send(Sound(poke.words.len() as u32));
        cx.commands.move_to(poke.who, mode::Talking { speech: Speech(poke.words.clone()) });
    }
}

pub fn build_level(cx: &mut build_level::Context) {
    cx.timer.ticks += 1;
    cx.log.push(format!("level {} is built in step {}", cx.timer.ticks, cx.time.step));
    let walls = Walls(glam::BVec4A::new(true, false, false, true));
    cx.commands.spawn(Cart { place: Place { x: cx.rng.f32(), y: 2.0 }, walls, ..Cart::default() });
}

pub fn greet(cx: &mut greet::Context) { cx.log.push("welcome".into()); }

#[inline(always)]
pub fn tidy(e: tidy::Row, _: &mut tidy::Context) { e.fuel.0 -= 10; }

pub fn open_shop(cx: &mut open_shop::Context) {
    cx.price.0 += 1;
    cx.log.push(format!("the shop opens in step {}", cx.time.step));
}

pub fn pay(cx: &mut pay::Context) {
    cx.game.gold += 1 + cx.receipt.iter().map(|receipt| receipt.0).sum::<u32>();
    cx.log.push(format!("the shop closes with {} gold", cx.game.gold));
}

#[inline(always)]
pub fn charge(mut e: charge::Row, cx: &mut charge::Context) {
    e.place.x += 1.0;
    e.place.y += e.goal.y * f32::from(cx.stick.0);
    if e.place.x >= e.goal.x { e.move_to(Mode::Stunned); }
}

#[inline(always)]
pub fn recover(mut e: recover::Row, cx: &mut recover::Context) {
    e.stun_left.0 -= 1;
    if e.stun_left.0 == 0 { e.move_to(mode::Charging { goal: Goal { x: 30.0, y: cx.rng.f32() } }); }
}

#[inline(always)]
pub fn fester(e: fester::Row, cx: &mut fester::Context) { e.venom.0 += cx.rng.below(5) as u16; }

pub fn lap(cx: &mut lap::Context) {
    cx.timer.laps.push(cx.time.step as u32);
    cx.price.0 += 2;
    let nearest = cx.guards.nearest(Place { x: 9.0, y: 0.0 }).map(|guard| guard.entity());
    cx.log.push(format!("laps {:?}, price {}, after {}, nearest {nearest:?}", cx.timer.laps, cx.price.0, cx.time.interval));
}

pub fn reprice(cx: &mut reprice::Context) { cx.log.push(format!("the price is {}", cx.price.0)); }

pub fn moods(e: moods::Row, cx: &mut moods::Context) { cx.log.push(format!("{} is {:?}", e.entity(), e.state::<Mode>())); }

pub fn silences(cx: &mut silences::Context) {
    cx.log.extend(cx.removed.speech.iter().map(|it| format!("{} said {}", it.entity, it.value.0)));
}

#[inline(always)]
pub fn weigh(e: weigh::Row, cx: &mut weigh::Context) { cx.weight.0 += e.place.x * 0.1; }

pub fn wake(e: wake::Row, cx: &mut wake::Context) { cx.log.push(format!("{} wakes", e.name.0)); }

/// A world in the middle of `Playing`, whose enter stage has run, with unread input, moves and removals.
pub fn playing() -> World {
    let mut world = World::default();
    world.set_seed(0x8fca_185);
    let guards: Vec<_> = (0..9u8).map(|n| {
        let place = Place { x: f32::from(n), y: 0.5 };
        world.spawn(Guard { place, name: Name(format!("G{n}")), ..Guard::default() })
    }).collect();
    world.spawn(Torch::default());
    world.spawn(Torch { fuel: lanterns::ecs::Fuel(2) });
    for n in [6, 1, 3] { world.move_to(guards[n], mode::Charging { goal: Goal { x: 10.0, y: n as f32 } }).unwrap(); }
    for n in [7, 2, 4] { world.move_to(guards[n], blood::Poisoned { venom: Venom(n as u16) }).unwrap(); }
    world.move_to(guards[2], mode::Stunned { stun_left: StunLeft(3) }).unwrap();
    world.set(guards[0], Quarry(Some(guards[5].entity()))).unwrap();
    world.insert(guards[5], Pack([("rope".to_owned(), Timer { ticks: 4, laps: vec![1, 2] })].into())).unwrap();
    world.link(guards[1], Serves(4), guards[0]).unwrap();
    world.tick();
    world.tick();
    world.send(Choose(Screen::Playing));
    world.send(Poke { who: guards[8].entity(), words: "halt".into() });
    world.send(Poke { who: guards[4].entity(), words: "who goes?".into() });
    world.resources.stick.0 = -1;
    assert_eq!(world.update(Duration::from_millis(113)), 5);

    world.move_to(guards[8], Mode::Idle).unwrap();
    world.move_to(guards[0], Mode::Stunned).unwrap();
    world.send(Poke { who: guards[7].entity(), words: "unread".into() });
    world
}

/// The same, later, in the middle of `Shop`: one exit stage has run, and the other is yet to.
pub fn shopping() -> World {
    let mut world = playing();
    world.send(Choose(Screen::Shop));
    for _ in 0..3 { world.tick(); }
    world.resources.price.0 = 40;
    world
}

/// The main loop has chosen `Shop`, and no stage has heard of that.
pub fn turning() -> World {
    let mut world = playing();
    world.resources.game.screen = Screen::Shop;
    world
}

/// What was recorded.
pub fn play(world: &mut World) {
    for step in 0..16 {
        match step {
            3 | 11 => world.send(Choose(Screen::Shop)),
            6 => world.send(Choose(Screen::Playing)),
            8 => world.resources.stick.0 = 2,
            9 => {
                let first = world.ids::<Guard>().min();
                if let Some(who) = first { world.send(Poke { who: who.entity(), words: "again".into() }); }
            }
            13 => world.send(Choose(Screen::Menu)),
            _ => {}
        }
        world.tick();
    }
}

/// All that the world shows of its saved state, and then of its future.
pub fn story(world: &mut World) -> String {
    let mut text = describe(world);
    world.resources.log.clear();
    play(world);
    text + "\n" + &describe(world)
}

pub fn describe(world: &World) -> String {
    let mut text = String::new();
    let Resources { game, stick, price, weight, census, log, .. } = &world.resources;
    writeln!(text, "checksum {:#018x}, step {}", world.checksum(), world.time().step).unwrap();
    writeln!(text, "{game:?} {stick:?} {price:?} {weight:?} {census:?}").unwrap();
    for e in world.entities() {
        write!(text, "{e} {:?}", world.archetype_of(e).unwrap()).unwrap();
        macro_rules! states { ($($ty:ty)*) => {$(
            if let Some(state) = world.state::<$ty>(e) { write!(text, " {state:?}").unwrap(); }
        )*}}
        macro_rules! values { ($($ty:ty)*) => {$(
            if let Some(value) = world.get::<$ty>(e) { write!(text, " {}={:?}", stringify!($ty), *value).unwrap(); }
        )*}}
        states!(Mode Blood Flame);
        values!(Place Fuel LanternsFuel Embers Name Goal StunLeft Speech Venom Quarry Pack);
        if let Some(walls) = world.get::<Walls>(e) { write!(text, " walls={:04b}", walls.0.bitmask()).unwrap(); }
        if world.has::<Elite>(e) { text += " Elite"; }
        if world.has::<Loud>(e) { text += " Loud"; }
        if let Some(chief) = world.target::<Serves>(e) { write!(text, " serves {chief:?} {:?}", world.relation::<Serves>().payload(e)).unwrap(); }
        text += "\n";
    }
    for line in log.iter() { writeln!(text, "{line}").unwrap(); }
    text
}

/// A world that is made of the prefabs and levels in this folder.
pub fn authored(folder: &std::path::Path) -> World {
    let mut world = World::default();
    for name in ["guard.toml", "cart.json"] { world.add(Holder::from_file(folder.join(name)).unwrap(), Reason::Loaded).unwrap(); }
    for name in ["keep.toml", "yard.json"] { world.add_level(&ecsgen_runtime::LevelFile::from_file(folder.join(name)).unwrap()).unwrap(); }
    world
}
