//! Optional components, holders and reflection.

use ecs::*;
use ecsgen_runtime::Error;

mod ecs {
    ecsgen_runtime::include_schema!("composition");
}

/// A user's type with no traits at all.
pub struct Socket(u16);

pub fn sicken(e: sicken::Row, _: &mut sicken::Context) {
    match e.shield {
        Some(shield) => shield.0 -= e.poison.0,
        None => e.health.0 -= e.poison.0,
    }
}

pub fn stun(e: stun::Row, cx: &mut stun::Context) {
    cx.visits.stunned.push(e.entity());
}

fn creatures(count: usize) -> (World, Vec<Id<Creature>>) {
    let mut world = World::default();
    let ids = world.spawn_batch(vec![Creature::default(); count]);
    (world, ids)
}

#[test]
fn every_mix_of_twelve_statuses_shares_one_table_and_moves_no_row() {
    use Value as V;
    let statuses = || {
        let tags = [V::Asleep(Asleep), V::Blind(Blind), V::Burning(Burning), V::Cursed(Cursed), V::Dazed(Dazed)];
        let more = [V::Frozen(Frozen), V::Hasted(Hasted), V::Mute(Mute), V::Slowed(Slowed), V::Wet(Wet)];
        tags.into_iter().chain(more).chain([V::Shield(Shield(5)), V::Poison(Poison(1))]).enumerate()
    };
    let (mut world, ids) = creatures(1 << 12);
    for (mix, &id) in ids.iter().enumerate() {
        let chosen = statuses().filter(|(bit, _)| mix >> bit & 1 == 1);
        chosen.for_each(|(_, status)| world.insert_value(id, status).unwrap());
    }
    assert_eq!(world.tables().filter(|table| table.archetype == Archetype::Creature).count(), 1);
    assert!(world.ids::<Creature>().eq(ids.iter().copied()));
    assert!((0_u32..).zip(ids).all(|(mix, id)| world.components_of(id).count() == 2 + mix.count_ones() as usize));
    assert_eq!(world.query::<Exposed>().len(), 1 << 10);
}

#[test]
fn code_grows_with_the_number_of_statuses_and_not_with_their_mixes() {
    let files = std::fs::read_dir(concat!(env!("OUT_DIR"), "/ecsgen/composition")).unwrap();
    let lines = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap().lines().count());
    assert!(lines.sum::<usize>() < 1 << 12);
}

#[test]
fn filters_over_optional_components_visit_in_row_order_however_many_hold_them() {
    for population in [4, 400] {
        let (mut world, ids) = creatures(population);
        [3, 1, 2].into_iter().for_each(|row| world.insert(ids[row], Frozen).unwrap());
        [3, 0].into_iter().for_each(|row| world.insert(ids[row], Asleep).unwrap());
        world.insert(ids[2], Hasted).unwrap();
        [1, 2].into_iter().for_each(|row| world.insert(ids[row], Poison(3)).unwrap());
        world.insert(ids[2], Shield(5)).unwrap();
        world.tick();
        assert_eq!(world.resources.visits.stunned, [ids[0], ids[1], ids[3]]);
        assert!(world.each::<Health>().take(4).map(|(_, health)| health.0).eq([10, 7, 10, 10]));
        assert_eq!(world.get::<Shield>(ids[2]).as_deref().copied(), Some(Shield(2)));
    }
}

#[test]
fn an_exchange_does_both_steps_or_neither() {
    let (mut world, ids) = creatures(1);
    let item = world.spawn(Item::default().with(Shield(1)));
    assert!(matches!(world.exchange::<Shield>(item, Wet), Err(Error::DoesNotFit { item: "Wet", .. })));
    assert!(matches!(world.exchange::<Health>(ids[0], Wet), Err(Error::Required { .. })));
    assert_eq!((world.has::<Shield>(item), world.has::<Wet>(ids[0])), (true, false));
    world.insert(ids[0], Burning).unwrap();
    world.exchange::<Burning>(ids[0], Wet).unwrap();
    assert_eq!((world.has::<Burning>(ids[0]), world.has::<Wet>(ids[0])), (false, true));
}

#[test]
fn a_holder_becomes_the_archetype_that_it_fits() {
    let mut world = World::default();
    let named = || Holder::new().with(Name("x".into()));
    let added = [named(), named().with(Health(1)).with(Wet)].map(|holder| world.add(holder, Reason::Loaded).unwrap());
    assert_eq!(added.map(|entity| world.archetype_of(entity).unwrap()), [Archetype::Item, Archetype::Creature]);
}

#[test]
fn a_refused_holder_names_its_faults_and_comes_back() {
    let mut world = World::default();
    let mut holder = Holder::new().with(Wet);
    holder.set_archetype(Some(Archetype::Item));
    let refused = world.add(holder, Reason::Loaded).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "the holder does not make a `Item`: it lacks `Name`, and there is no place for `Wet`"
    );
    assert!(refused.into_holder().has::<Wet>() && world.is_empty());
}

#[test]
fn an_entity_goes_to_another_world_whole_but_for_its_pairs() {
    let ((mut here, ids), mut there) = (creatures(1), World::default());
    let item = here.spawn(Item { name: Name("axe".into()) }.in_state(Side::Right).with(Shield(2)));
    here.link(ids[0], Holds(1), item).unwrap();
    let moved = here.transfer(item, &mut there).unwrap();
    assert_eq!(there.dump(moved).to_string(), "Item 0v1\n  Side: Right\n  Name(\"axe\")\n  Shield(2)");
    assert!(!here.contains(item) && here.relation::<Holds>().is_empty());
}

#[test]
fn a_type_with_no_traits_moves_but_does_not_clone() {
    let (mut world, ids) = creatures(1);
    world.insert(ids[0], Socket(80)).unwrap();
    assert!(matches!(world.clone_entity(ids[0]), Err(Error::NotClone { component: "Socket", .. })));
    assert!(world.dump(ids[0]).to_string().contains("Socket(..)"));
    assert_eq!(world.take(ids[0]).unwrap().remove::<Socket>().map(|socket| socket.0), Some(80));
}

#[test]
fn an_inspector_needs_no_types() {
    let (mut world, ids) = creatures(3);
    world.link(ids[0], Holds(4), ids[1]).unwrap();
    let health = Component::from_name("Health").unwrap();
    world.insert_value(ids[1], Value::Health(Health(3))).unwrap();
    assert!(matches!(world.value(ids[1], health), Ok(Value::Health(Health(3)))));
    assert!(world.components_of(ids[0]).map(Component::name).eq(["Health", "Name"]));
    assert!(world.dump(ids[0]).to_string().ends_with("Holds(4) -> 1v1"));
    assert!(world.dump(ids[1]).to_string().ends_with("Holds <- 1 source"));
    let table = world.tables().next().unwrap();
    assert_eq!((table.rows, table.row_bytes), (3, size_of::<Health>() + size_of::<Name>()));
    assert!(table.allocated_bytes >= 3 * table.row_bytes);
}
