//! Requested moves that are applied many at a time do what direct calls do one by one.

use ecs::*;
use ecsgen_runtime::Rng;

mod ecs {
    ecsgen_runtime::include_schema!("convoys");
}

const ORDERS: usize = 11;

/// Passes the destination of an order to a macro.
macro_rules! obey {
    ($order:expr, $go:ident) => {{
        let Order { kind, value } = $order;
        let aim = Aim { x: 0.5, left: value };
        match kind {
            1 => $go!(Mode::Idle),
            2 => $go!(Mode::Roaming),
            3 => $go!(mode::Roaming { aim }),
            4 => $go!(Mode::Charging),
            5 => $go!(mode::Charging { aim, stun: Stun(value) }),
            6 => $go!(Mode::Stunned),
            7 => $go!(mode::Stunned { stun: Stun(value) }),
            8 => $go!(mode::Asleep { dream: Dream(value) }),
            9 => $go!(cargo::Laden { load: Load(value) }),
            10 => $go!(Cargo::Empty),
            _ => {}
        }
    }};
}

#[inline(always)]
pub fn obey(mut e: obey::Row, _: &mut obey::Context) {
    macro_rules! request {
        ($to:expr) => {
            e.move_to($to)
        };
    }
    obey!(*e.order, request);
}

pub fn soothe(e: soothe::Row, cx: &mut soothe::Context) {
    e.stun.0 = 0;
    for mut beast in cx.stunned.with_key_mut(Stun(e.order.value)) {
        beast.stun.0 += 1;
        e.stun.0 += 1;
    }
}

#[inline(always)]
pub fn see_changes(e: see_changes::Row, cx: &mut see_changes::Context) {
    cx.seen.push((0, e.entity()));
}

#[inline(always)]
pub fn see_mates(e: see_mates::Row, cx: &mut see_mates::Context) {
    cx.seen.push((1, e.entity()));
}

pub fn see_wakers(cx: &mut see_wakers::Context) {
    cx.seen.extend(cx.removed.dream.iter().map(|removed| (2, removed.entity)));
}

fn herd(count: usize) -> (World, Vec<Id<Beast>>) {
    let mut world = World::default();
    let beasts = world.spawn_batch((0..count).map(|_| Beast::default()));
    beasts.windows(2).for_each(|pair| world.set(pair[0], Mate(Some(pair[1].entity()))).unwrap());
    beasts.iter().step_by(3).for_each(|&beast| world.insert(beast, Shy).unwrap());
    world.spawn(Keeper { order: Order { kind: 0, value: 1 }, stun: Stun(0) });
    world.tick();
    (world, beasts)
}

#[test]
fn requests_do_what_direct_moves_do() {
    for (count, rounds) in [(150, 150), (4500, 6)] {
        let ((mut asked, beasts), (mut direct, _), mut rng) = (herd(count), herd(count), Rng::new(1));
        for round in 0..rounds {
            let (kinds, share) = ([0; 2].map(|_| rng.below(ORDERS) as u32), [0.02, 0.3, 1.0][round % 3]);
            for &beast in &beasts {
                let kind = if rng.chance(share) { kinds[usize::from(rng.chance(0.1))] } else { 0 };
                let order = Order { kind, value: rng.below(4) as u32 };
                [&mut asked, &mut direct].into_iter().for_each(|world| world.set(beast, order).unwrap());
            }
            asked.run_stage(Stage::Obey);
            for beast in Vec::from_iter(direct.ids::<Beast>()) {
                macro_rules! call {
                    ($to:expr) => {
                        direct.move_to(beast, $to).unwrap()
                    };
                }
                obey!(*direct.get::<Order>(beast).unwrap(), call);
            }
            [&mut asked, &mut direct].into_iter().for_each(|world| world.tick());
            assert_eq!(std::mem::take(&mut asked.resources.seen.0), std::mem::take(&mut direct.resources.seen.0));
            assert_eq!(asked.checksum(), direct.checksum(), "round {round}");
        }
    }
}

#[test]
fn writes_through_a_row_and_through_a_query_of_other_tables_are_both_seen() {
    let (mut world, beasts) = herd(300);
    for (position, stun) in [(3, 1), (4, 1), (5, 2), (200, 1)] {
        world.move_to(beasts[position], mode::Stunned { stun: Stun(stun) }).unwrap();
    }
    let others = beasts.iter().enumerate().filter(|(position, _)| ![3, 4, 5, 200].contains(position));
    world.move_batch(others.map(|(_, &beast)| beast), mode::Stunned { stun: Stun(9) }).unwrap();
    world.set_enabled(System::Soothe, false);
    world.tick();
    world.resources.seen.clear();

    world.set_enabled(System::Soothe, true);
    world.tick();
    let keeper = world.ids::<Keeper>().next().unwrap().entity();
    assert_eq!(world.get::<Stun>(keeper).unwrap().0, 3);
    // The fourth beast is shy.
    assert_eq!(world.resources.seen.0, [(0, beasts[4].entity()), (0, beasts[200].entity()), (0, keeper)]);
    assert_eq!(world.query_mut::<Stunned>().with_key_mut(Stun(2)).count(), 4);
}
