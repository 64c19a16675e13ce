//! A world with every kind of structure and of pending work. Its readers write what they are told to `Heard`.

use std::fmt::Write;
use std::time::Duration;

pub mod ecs {
    ecsgen_runtime::include_schema!("town");
}
use ecs::*;

pub fn found(cx: &mut found::Context) {
    cx.founded.0 += 1 + cx.bell.iter().map(|bell| bell.0).sum::<u32>();
}

pub fn appraise(e: appraise::Row, cx: &mut appraise::Context) {
    e.wealth.0 = e.coins.0 * 2;
    cx.loads.0 += 1;
}

pub fn news(cx: &mut news::Context) {
    let (heard, removed) = (&mut cx.heard.0, &cx.removed);
    heard.extend(cx.bell.iter().map(|bell| format!("bell {}", bell.0)));
    heard.extend(cx.shout.iter().map(|shout| format!("{} shouts {}", shout.who, shout.words)));
    heard.extend(cx.dawn.iter().map(|_| "dawn".to_owned()));
    heard.extend(removed.hat.iter().map(|it| format!("{} lost hat {}", it.entity, it.value.0)));
    heard.extend(removed.mayor.iter().map(|it| format!("{} resigned", it.entity)));
    heard.extend(removed.name.iter().map(|it| format!("{} was {}", it.entity, it.value.0)));
    heard.extend(removed.owes.iter().map(|it| format!("{} repaid {} {}", it.source, it.target, it.payload.sum)));
    heard.extend(removed.married.iter().map(|it| format!("{} left {}", it.source, it.target)));
    heard.extend(removed.dog.iter().map(|it| format!("dog {} {:?}", it.entity, it.reason)));
    heard.extend(removed.house.iter().map(|it| format!("house {} {:?}", it.entity, it.reason)));
}

pub fn paid(e: paid::Row, cx: &mut paid::Context) {
    cx.heard.push(format!("{} has {}", e.entity(), e.coins.0));
}

pub fn dressed(e: dressed::Row, cx: &mut dressed::Context) {
    cx.heard.push(format!("{} dressed", e.entity()));
}

pub fn debts(e: debts::Pair, cx: &mut debts::Context) {
    cx.heard.push(format!("{} owes {} {}", e.source.entity(), e.target.entity(), e.payload.sum));
}

pub fn wed(e: wed::Pair, cx: &mut wed::Context) {
    cx.heard.push(format!("{} wed {}", e.source.entity(), e.target.entity()));
}

macro_rules! bell_readers {
    ($($name:ident)*) => {$(
        pub fn $name(cx: &mut $name::Context) {
            let bells: Vec<_> = cx.bell.iter().map(|bell| bell.0).collect();
            cx.heard.push(format!("{} hears {bells:?} and draws {}", stringify!($name), cx.rng.below(1000)));
        }
    )*};
}
bell_readers!(seldom asleep shop crier juggler);

#[inline(always)]
pub fn wander(e: wander::Row, cx: &mut wander::Context) {
    e.place.x += cx.wind.x * cx.time.delta;
    e.place.y += if cx.wind.gust { cx.rng.f32() } else { 0.25 };
}

pub fn breed(cx: &mut breed::Context) {
    cx.commands.spawn(Dog { place: Place { x: cx.rng.f32(), y: 0.0 } });
    cx.bell.send(Bell(100 + cx.time.step as u32));
}

pub fn draw(cx: &mut draw::Context) {
    cx.frames.0 += 1;
}

#[inline(always)]
pub fn trade(e: trade::Row, cx: &mut trade::Context) {
    e.coins.0 += cx.tax.0;
}

/// A world that has yet to start, with free handles, a retired one, and an event for a startup system.
pub fn unstarted() -> World {
    let mut world = World::default();
    // Retiring a slot by use takes billions of spawns.
    let mut save: serde_json::Value = serde_json::from_str(&world.save_json().unwrap()).unwrap();
    save["free"] = serde_json::json!(["2v70000", "0v3"]);
    save["retired"] = serde_json::json!(["1v1"]);
    world.load(save.to_string().as_bytes()).unwrap();
    world.set_seed(0xfeed_f00d_dead_beef);
    world.send(Bell(40));
    world
}

/// The world that was saved in mid-game.
pub fn build() -> World {
    let mut world = unstarted();
    let place = |n: usize| Place { x: n as f32, y: 0.5 };
    let (mut p, mut h, mut d) = (Vec::new(), Vec::new(), Vec::new());
    for n in 0..12 {
        let person =
            Person { place: place(n), name: Name(format!("P{n}")), coins: Coins(n as u32), ..Person::default() };
        let shift = [Shift::Play, Shift::Work, Shift::Work, Shift::Rest][n % 4];
        p.push(world.spawn(person.in_state(shift).in_state([Mood::Cross, Mood::Glad, Mood::Glad][n % 3])));
        if n % 2 == 0 {
            d.push(world.spawn(Dog { place: place(20 + n) }));
            h.push(world.spawn(House { place: place(40 + n), coins: Coins(500) }));
        }
    }
    let owes = |sum| Owes { sum, note: format!("for {sum}") };
    for n in [7, 2, 9, 0, 5, 11, 4, 1, 6] {
        world.link(p[n], LivesIn(n as u16), h[n % 3]).unwrap();
    }
    for (sum, (a, b)) in (1..).zip([(5, 1), (2, 9), (5, 0), (9, 1), (0, 1), (5, 9), (3, 2), (2, 1)]) {
        world.link(p[a], owes(sum), p[b]).unwrap();
    }
    for (a, b) in [(9, 2), (4, 7)] {
        world.link(p[a], Married, p[b]).unwrap();
    }
    for (dog, leader) in [(4, p[3].entity()), (0, h[1].entity()), (2, p[3].entity()), (5, p[8].entity())] {
        world.link(d[dog], Follows(-(dog as i8)), leader).unwrap();
    }
    for (a, b) in [(4, 0), (3, 0), (5, 3)] {
        world.link(h[a], Annex, h[b]).unwrap();
    }
    for n in [9, 1, 6, 3] {
        world.insert(p[n], Hat(n as u8)).unwrap();
    }
    world.insert(d[2], Name("Rex".into())).unwrap();
    world.insert(p[4], Mayor).unwrap();
    world.set_enabled(System::Asleep, false);
    world.resources.wind = Wind { x: 1.5, gust: true };
    world.resources.tax.0 = 2;
    // This dead leader's slot is used again before the save.
    world.despawn(p[8]).unwrap();
    world.run_stage(Stage::Market);
    assert_eq!(world.update(Duration::from_millis(153)), 7);
    world.rng().u64();
    world.rng().u64();
    world.resources.heard.clear();

    // What follows is pending in the save.
    world.send(Bell(2));
    world.send(Shout { who: p[3].entity(), words: "farewell".into() });
    world.send(Dawn);
    world.send(Bell(1));
    for n in [10, 0, 7] {
        world.set(p[n], Coins(900 + n as u32)).unwrap();
    }
    world.insert(d[5], Hat(55)).unwrap();
    world.insert(p[0], Hat(50)).unwrap();
    world.remove::<Hat>(p[1]).unwrap();
    world.remove::<Mayor>(p[4]).unwrap();
    world.insert(p[11], Mayor).unwrap();
    world.relation_mut::<Owes>().get_mut(p[0], p[1]).unwrap().sum = 77;
    world.link(p[11], owes(78), p[5]).unwrap();
    world.unlink::<Owes>(p[5], p[0]).unwrap();
    world.link(p[6], Married, p[7]).unwrap();
    world.link(p[10], Married, p[0]).unwrap();
    world.retarget::<LivesIn>(p[2], h[0]).unwrap();
    world.link(p[10], LivesIn(10), h[2]).unwrap();
    world.move_to(p[7], Shift::Work).unwrap();
    world.move_to(d[4], Mood::Cross).unwrap();
    world.despawn(d[3]).unwrap();
    world.take(d[1]).unwrap();
    world.despawn(p[3]).unwrap();
    world.despawn(h[3]).unwrap();
    let newest = world.ids::<Dog>().max().unwrap();
    world.convert::<House>(newest).unwrap();
    world
}

/// What was recorded.
pub fn play(world: &mut World) {
    for step in 0..10 {
        if step % 3 == 1 {
            world.resources.wind = Wind { x: step as f32, gust: step != 4 };
        }
        world.tick();
        if step % 4 == 0 {
            world.resources.tax.0 = step;
            world.run_stage(Stage::Market);
        }
    }
    world.run_stage(Stage::Fair);
}

/// All that the world shows of its saved state, and then of its future.
pub fn story(world: &mut World) -> String {
    let mut text = String::new();
    describe(world, &mut text);
    world.resources.open.0 = true;
    world.set_enabled(System::Asleep, true);
    world.send(Bell(3));
    world.tick();
    // Which of these completes a step depends on the time left over.
    let steps = [6, 1].map(|millis| world.update(Duration::from_millis(millis)));
    writeln!(text, "\nsteps {steps:?}, draw {}", world.rng().u64()).unwrap();
    play(world);
    let handles: Vec<_> = (0..6).map(|_| world.spawn(Dog::default())).collect();
    writeln!(text, "next handles {handles:?}\n").unwrap();
    describe(world, &mut text);
    text
}

fn describe(world: &World, text: &mut String) {
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    let Resources { wind, tax, open, founded, heard, .. } = &world.resources;
    line(format!("checksum {:#018x}, seed {:#x}", world.checksum(), world.seed()));
    line(format!("{wind:?} {tax:?} {open:?} {founded:?}, asleep is enabled: {}", world.is_enabled(System::Asleep)));
    for e in world.entities() {
        let states = (world.archetype_of(e).unwrap(), world.state::<Shift>(e), world.state::<Mood>(e));
        let values = (world.get::<Place>(e), world.get::<Coins>(e), world.get::<Name>(e), world.get::<Hat>(e));
        line(format!("{e} {states:?} {values:?} mayor: {}", world.has::<Mayor>(e)));
        links::<LivesIn>(world, e, &mut line);
        links::<Owes>(world, e, &mut line);
        links::<Married>(world, e, &mut line);
        links::<Follows>(world, e, &mut line);
        links::<Annex>(world, e, &mut line);
        let follows = world.relation::<Follows>();
        if let Some(lost) = follows.lost_target(e) {
            line(format!("    lost {lost} {:?}", follows.payload(e)));
        }
    }
    heard.iter().cloned().for_each(line);
}

fn links<R: ecsgen_runtime::Relation<Schema> + std::fmt::Debug>(world: &World, e: Entity, line: impl FnOnce(String)) {
    let related = world.relation::<R>();
    let targets: Vec<(Entity, _)> = related.targets(e).map(|to| (to.into(), related.get(e, to).unwrap())).collect();
    let sources: Vec<Entity> = related.sources(e).map(Into::into).collect();
    if !targets.is_empty() || !sources.is_empty() {
        line(format!("    {} to {targets:?} from {sources:?}", R::KIND.name()));
    }
}
