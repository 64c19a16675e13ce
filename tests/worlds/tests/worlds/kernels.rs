//! A system's loops visit its entities in table order, and each finds what is behind a handle.

mod ecs {
    ecsgen_runtime::include_schema!("kernels");
}

use ecs::*;

#[inline(always)]
pub fn burn(e: burn::Row, cx: &mut burn::Context) {
    e.heat.0 += e.fuel.left;
    cx.total.0 += e.fuel.left;
    cx.order.0.push(e.entity());
}

fn heat(heat: Option<&Heat>) -> u32 {
    heat.map_or(0, |heat| heat.0)
}

#[inline(always)]
pub fn sniff(e: sniff::Row, cx: &mut sniff::Context) {
    cx.total.0 += heat(e.brain_quarry_heat);
}

pub fn recall(e: recall::Row, cx: &mut recall::Context) {
    cx.total.0 += heat(e.diary_friend_heat);
}

pub fn bequeath(e: bequeath::Row, cx: &mut bequeath::Context) {
    cx.total.0 += heat(e.brain_quarry_heat);
}

macro_rules! pair_systems {
    ($($system:ident)*) => {$(
        #[inline(always)]
        pub fn $system(e: $system::Pair, cx: &mut $system::Context) {
            let fuel = e.target.fuel.map_or(0, |fuel| fuel.left);
            cx.total.0 += heat(e.source.brain_quarry_heat) + 3 * heat(e.target.brain_quarry_heat) + 7 * fuel;
        }
    )*};
}

pair_systems!(tease gossip whisper);

fn total(world: &mut World, system: System) -> u32 {
    world.run_alone(system);
    std::mem::take(&mut world.resources.total.0)
}

#[test]
fn tables_with_different_loops_are_visited_in_table_order() {
    let mut world = World::default();
    let mut expected = Vec::new();
    let fuel = Fuel { left: 5, rate: 1 };
    expected.extend(world.spawn_batch((0..40).map(|_| Anvil { heat: Heat(0), fuel })).iter().map(|id| id.entity()));
    for (barrel, number) in world.spawn_batch((0..40).map(|_| Barrel::default())).into_iter().zip(0..) {
        if number % 3 == 0 {
            world.insert(barrel, fuel).unwrap();
            expected.push(barrel.entity());
        }
    }
    for (candle, number) in world.spawn_batch((0..40).map(|_| Candle { heat: Heat(0), fuel })).into_iter().zip(0..) {
        if number % 4 == 0 { world.move_to(candle, Fire::Out).unwrap() } else { expected.push(candle.entity()) }
    }
    expected.push(world.spawn(Drum { heat: Heat(0), fuel }).entity());
    for step in 1..3 {
        assert_eq!(total(&mut world, System::Burn), 5 * expected.len() as u32);
        assert_eq!(std::mem::take(&mut world.resources.order.0), expected);
        assert!(world.each::<Heat>().all(|(id, heat)| heat.0 == if expected.contains(&id) { 5 * step } else { 0 }));
    }
}

#[test]
fn a_handle_in_a_field_is_followed_from_a_row_from_both_ends_of_a_pair_and_from_an_observer() {
    const IMPS: u32 = 300;
    let mut world = World::default();
    let anvils = world.spawn_batch((0..IMPS).map(|number| Anvil { heat: Heat(number + 1), ..Anvil::default() }));
    // Every fifth quarry is missing, and every seventh dead.
    let heat_of = |imp: u32| if imp.is_multiple_of(5) || imp.is_multiple_of(7) { 0 } else { imp + 1 };
    let fuel_of = |imp: u32| if imp.is_multiple_of(2) { imp } else { 0 };
    let imps = Vec::from_iter((0..IMPS).zip(&anvils).map(|(imp, anvil)| {
        let quarry = (imp % 5 != 0).then(|| anvil.entity());
        let id = world.spawn(Imp { brain: Brain { mood: 0, quarry }, spot: Spot([imp as i32 / 10 * 2, 0]) });
        if imp % 2 == 0 {
            world.insert(id, Fuel { left: imp, rate: 0 }).unwrap();
            world.insert(id, Diary { text: String::new(), friend: quarry }).unwrap();
        }
        id
    }));
    anvils.iter().step_by(7).for_each(|&anvil| world.despawn(anvil).unwrap());
    let teases = |source: u32, target: u32| !source.is_multiple_of(3) && target == (source + 17) % IMPS;
    let pairs = || (0..IMPS).flat_map(|source| (0..IMPS).map(move |target| (source, target))).filter(|it| it.0 != it.1);
    for (source, target) in pairs().filter(|it| teases(it.0, it.1)) {
        world.link(imps[source as usize], Teases, imps[target as usize]).unwrap();
    }
    let sum = |meets: &dyn Fn(u32, u32) -> bool| -> u32 {
        let met = pairs().filter(|it| meets(it.0, it.1));
        met.map(|(source, target)| heat_of(source) + 3 * heat_of(target) + 7 * fuel_of(target)).sum()
    };

    assert_eq!(total(&mut world, System::Sniff), (0..IMPS).map(heat_of).sum::<u32>());
    assert_eq!(total(&mut world, System::Recall), (0..IMPS).step_by(2).map(heat_of).sum::<u32>());
    assert_eq!(total(&mut world, System::Tease), sum(&teases));
    assert_eq!(total(&mut world, System::Gossip), sum(&|_, _| true));
    assert_eq!(total(&mut world, System::Whisper), sum(&|source, target| source / 10 == target / 10));
    world.despawn(imps[11]).unwrap();
    assert_eq!(world.resources.total.0, 12);
}
