//! The colony, random things to do to it, and what a client should have of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use ecsgen_runtime::{Rng, Timer};

mod ecs {
    ecsgen_runtime::include_schema!("colony");
}

pub use ecs::*;

pub type Network = crate::network::Network<Schema>;

pub fn obey(cx: &mut obey::Context) {
    for command in cx.command.iter() {
        cx.treasury.0 = cx.treasury.0.wrapping_mul(31).wrapping_add(u64::from(command.value) ^ command.sender);
        cx.heard.send(Heard { sender: command.sender, number: command.value });
    }
    for attack in cx.attack.iter() {
        cx.heard.send(Heard { sender: attack.sender, number: attack.victim.index() });
    }
}

pub fn worker(owner: u64) -> Worker {
    Worker { player: Player(owner), ..Worker::default() }
}

fn text(rng: &mut Rng) -> String {
    let length = if rng.chance(0.1) { 700 } else { 6 };
    String::from_iter((0..rng.below(length)).map(|_| *rng.pick(&['a', 'é', '字']).unwrap()))
}

fn kit(rng: &mut Rng, entity: Entity) -> Kit {
    let mut kit =
        Kit { hue: *rng.pick(&[Hue::Red, Hue::Blue]).unwrap(), mark: ('☃', rng.chance(0.5)), ..Kit::default() };
    kit.slots[rng.below(3)] = *rng.pick(&[i16::MIN, i16::MAX, -3, 4]).unwrap();
    kit.map[rng.below(70)] = rng.u32() as u8;
    kit.wide = -i128::from(rng.u64()) << rng.below(60);
    kit.charm.words.extend(rng.chance(0.5).then(|| text(rng)));
    if rng.chance(0.5) {
        kit.deed = Deed::Carry { load: Some(entity), weight: rng.f64() };
    }
    kit
}

#[derive(Default)]
pub struct Fate {
    snapshot: Option<Snapshot>,
    save: Option<Vec<u8>>,
}

impl Fate {
    pub fn act(&mut self, world: &mut World, rng: &mut Rng) {
        let all = Vec::from_iter(world.entities());
        let (owner, number) = (rng.below(4) as u64, rng.below(8) as u8);
        let (Some(&a), Some(&b), 8..) = (rng.pick(&all), rng.pick(&all), all.len()) else {
            world.spawn(worker(owner));
            return;
        };
        let far = [1e9, -4000.3, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.1, 77.7][usize::from(number)];
        match rng.below(56) {
            0 | 1 => _ = world.spawn(worker(owner)),
            2 => _ = world.spawn(Rock::default()),
            3 => _ = world.spawn(Vault { player: Player(owner), purse: Purse(rng.u64()) }),
            4 => _ = world.spawn(Spirit::default()),
            5..=8 => _ = world.despawn(a),
            9 => _ = world.insert(a, Player(owner)),
            10 => _ = world.insert(a, Health(rng.u32() as i32)),
            11 | 12 => _ = world.modify(a, |it: &mut Health| it.0 = it.0.wrapping_sub(1 << (2 * number))),
            13 => _ = (world.remove::<Health>(a), world.remove::<Player>(b)),
            14 => _ = world.set(a, Name(text(rng))),
            15 => _ = world.modify(a, |it: &mut Orders| it.push(rng.u32())),
            16 => _ = world.insert(a, Purse(rng.u64() >> rng.below(64))),
            17 => _ = world.insert(a, kit(rng, b)),
            18 => _ = (world.remove::<Kit>(a), world.remove::<Purse>(b)),
            19 => _ = (world.insert(a, Lit), world.insert(b, Suspect)),
            20 => _ = world.remove::<Lit>(a),
            21 => _ = world.move_to(a, mode::Hunting { quarry: Quarry(b) }),
            22 => _ = world.move_to(a, mode::Stunned { stun: Stun(number), scheme: Scheme(rng.u32() as u16) }),
            23 => _ = (world.move_to(a, mode::Idle), world.move_to(b, Sleep::Asleep)),
            24 => _ = world.move_to(a, *rng.pick(Plot::ALL).unwrap()),
            25 => _ = world.convert::<Rock>(a),
            26 => _ = world.convert::<Worker>(a),
            27 if number < 3 => _ = world.convert::<Spirit>(a),
            28 => _ = world.link(a, Follows(number), b),
            29 => _ = (world.unlink_all::<Rides>(b), world.link(a, Rides, b)),
            30 => _ = world.link(a, Holds, b),
            31 | 32 => _ = world.link(a, Knows(text(rng)), b),
            33 => _ = (world.link(a, Spies, b), world.link(b, Fears, a)),
            34 => _ = (world.unlink_all::<Knows>(a), world.unlink_all::<Follows>(b), world.unlink_all::<Holds>(a)),
            35 => world.resources.weather.wind = rng.f32(),
            36 => world.resources.weather.omens = vec![text(rng)],
            37 => _ = (world.set(a, Position { x: far, y: 1.0 }), world.skip_blending(a), world.set(a, Mind(9))),
            38 if number == 0 => self.snapshot = Some(world.snapshot()),
            38 if number == 1 => self.snapshot.iter().for_each(|snapshot| world.restore(snapshot)),
            39 if number == 0 => self.save = Some(world.save().unwrap()),
            39 if number == 1 => self.save.iter().for_each(|save| _ = world.load(save).unwrap()),
            40 | 41 => _ = world.link_and_move(a, Does, b, mode::Working {}),
            42 => _ = world.link(a, Allied(number), b),
            43 => _ = world.link(a, Wed(number), b),
            44 | 45 => _ = world.link(a, Pact, b),
            46 => _ = (world.unlink_all::<Allied>(a), world.unlink_all::<Pact>(a), world.unlink_all::<Wed>(b)),
            47 => _ = world.insert(a, Craft(Timer::steps(number.into()))),
            _ => _ = world.modify(a, |it: &mut Position| (it.x, it.y) = (it.x + rng.range(-3.0..3.0), it.y + 0.2)),
        }
    }
}

fn rounded(value: f32) -> f32 {
    let most = f64::from(i32::MAX - 1);
    if value.is_finite() { ((f64::from(value) * 4.0).round().clamp(-most, most) / 4.0) as f32 + 0.0 } else { value }
}

/// An entity but for its pairs. Unless it `is_whole`, what is secret or the server's own has its default.
pub fn values(world: &World, entity: Entity, [is_owner, is_whole, has_job]: [bool; 3]) -> String {
    let mode =
        world.state::<Mode>(entity).map(|mode| if mode == Mode::Working && !has_job { Mode::Idle } else { mode });
    let mut text = format!("{:?} {mode:?}", world.archetype_of(entity));
    macro_rules! add {
        ($is_told:expr; $($component:ident = $otherwise:expr),*) => {$(
            let value = world.get::<$component>(entity).map(|it| format!("{it:?}"));
            let otherwise: Option<$component> = $otherwise;
            write!(text, " {:?}", value.and_then(|it| if $is_told { Some(it) } else { otherwise.map(|it| format!("{it:?}")) })).unwrap();
        )*};
    }
    let is = |archetype| world.archetype_of(entity) == Some(archetype);
    add!(true; Health = None, Name = None, Quarry = None, Stun = None, Kit = None, Craft = None, Lit = None);
    add!(is_owner || is_whole; Orders = Some(Orders::default()), Scheme = Some(Scheme(7)), Purse = is(Archetype::Vault).then_some(Purse(0)));
    add!(is_whole; Mind = Some(Mind(3)), Suspect = None);
    let plot = world.state::<Plot>(entity).map(|plot| if is_owner || is_whole { plot } else { Plot::Loyal });
    let sleep = world.state::<Sleep>(entity).map(|sleep| if is_whole { sleep } else { Sleep::Awake });
    let position =
        world.get::<Position>(entity).map(|it| if is_whole { (it.x, it.y) } else { (rounded(it.x), rounded(it.y)) });
    text + &format!(" {plot:?} {sleep:?} {position:?}")
}

/// The lines of its dump that are pairs with an end that `is_seen`, or orphans.
fn pairs(world: &World, entity: Entity, relations: &[&str], is_seen: &BTreeSet<String>) -> BTreeSet<String> {
    let dump = world.dump(entity).to_string();
    let lines = dump.lines().filter(|line| relations.iter().any(|it| line.trim().starts_with(it)));
    let is_told =
        |line: &&str| line.rsplit_once(" -> ").is_some_and(|(_, it)| is_seen.contains(it) || it.starts_with("nothing"));
    lines.filter(is_told).map(str::to_owned).collect()
}

pub type View = BTreeMap<Entity, (String, BTreeSet<String>)>;

const PUBLIC: [&str; 7] = ["Follows", "Rides", "Holds", "Knows", "Does", "Allied", "Wed"];

pub fn owner(world: &World, entity: Entity) -> u64 {
    world.get::<Player>(entity).map_or(0, |it| it.0)
}

/// What a client should have of the server's world.
pub fn expected(world: &World, client: u64, sees: impl Fn(Entity) -> bool) -> View {
    let is_public = |entity: Entity| {
        let dump = world.dump(entity).to_string();
        world.has::<Position>(entity) || world.has::<Lit>(entity) || PUBLIC.iter().any(|it| dump.contains(it))
    };
    let is_sent = |&entity: &Entity| match owner(world, entity) == client {
        true => is_public(entity) || world.has::<Purse>(entity),
        false => is_public(entity) && sees(entity),
    };
    let sent = Vec::from_iter(world.entities().filter(is_sent));
    let is_seen = sent.iter().map(Entity::to_string).collect();
    let is_owned = sent.iter().filter(|&&it| owner(world, it) == client).map(Entity::to_string).collect();
    let view = |&entity: &Entity| {
        let is_owner = owner(world, entity) == client;
        let relations = [&PUBLIC[..], if is_owner { &["Spies", "Pact"] } else { &[] }].concat();
        let has_job = !pairs(world, entity, &["Does"], &is_seen).is_empty();
        let mut told = pairs(world, entity, &relations, &is_seen);
        told.extend(pairs(world, entity, &["Pact"], &is_owned));
        (entity, (values(world, entity, [is_owner, false, has_job]), told))
    };
    sent.iter().map(view).collect()
}

/// All that a client has.
pub fn found(world: &World) -> View {
    let (is_seen, relations) =
        (world.entities().map(|it| it.to_string()).collect(), Relation::ALL.iter().map(|it| it.name()));
    let relations = Vec::from_iter(relations);
    world.entities().map(|it| (it, (values(world, it, [true; 3]), pairs(world, it, &relations, &is_seen)))).collect()
}
