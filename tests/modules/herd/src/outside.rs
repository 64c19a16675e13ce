//! What a main loop or an exclusive system does with a world.

use std::error::Error;

use crate::ecs::*;

type Outcome = Result<(), Box<dyn Error>>;

fn sheep(x: f32, wool: u32) -> Sheep {
    Sheep { place: Place { x, y: 0.0 }, wool: Wool(wool), name: Name(format!("s{wool}")), ..Sheep::default() }
}

/// Reads and writes, by handle and by query.
pub fn components<W: Host>(world: &mut World<W>) -> Outcome {
    let id = world.spawn(sheep(0.0, 1));
    world.spawn_batch([sheep(1.0, 2), sheep(5.0, 3)]);
    world.set(id, Wool(4))?;
    world.modify(id, |name: &mut Name| name.push('!'))?;
    world.get_mut::<Place>(id).ok_or("no place")?.y = 2.0;
    world.skip_blending(id)?;
    world.each_mut::<Wool>().for_each(|(_, mut wool)| wool.0 *= 2);
    assert_eq!(world.each::<Wool>().map(|(_, wool)| wool.0).sum::<u32>(), 18);
    assert_eq!(world.try_get::<Name>(id)?.0, "s1!");
    assert_eq!(world.blended::<Place>(id), Some(Place { x: 0.0, y: 2.0 }));
    world.insert(id, Bell(3))?;
    world.exchange::<Bell>(id, Shorn)?;
    assert!(world.has::<Shorn>(id) && world.remove::<Shorn>(id)?);

    world.move_to(id, mood::Asleep { nap: Nap(7) })?;
    assert_eq!(world.state::<Mood>(id), Some(Mood::Asleep));
    assert_eq!(world.query::<Flock<W>>().range(Wool(5)..).count(), 2);
    world.query_mut::<Fleeces<W>>().iter_mut().for_each(|mut it| it.wool.0 = 0);
    assert_eq!(world.despawn_matches::<Sleepers<W>>(), 1);
    world.move_matches::<Fleeces<W>>(Mood::Asleep)?;
    assert_eq!(world.count_with::<Nap>(), 2);
    Ok(())
}

/// Links, groups, clones and cascades.
pub fn relations<W: Host>(world: &mut World<W>) -> Outcome {
    let pen = world.spawn(Pen::default());
    let [ewe, lamb] = [1, 2].map(|wool| world.spawn(sheep(0.0, wool)));
    world.link(lamb, Follows(3), ewe)?;
    world.link_matches::<Fleeces<W>>(PennedIn, pen)?;
    world.regroup();
    assert_eq!(world.groups::<PennedIn>(pen).flat_map(|it| it.values::<Wool>()).map(|it| it.0).sum::<u32>(), 3);
    world.relation_mut::<Follows>().payload_mut(lamb).ok_or("no pair")?.0 += 1;
    let copy = world.clone_tree::<Follows>(ewe)?;
    assert_eq!(Vec::from_iter(world.pairs::<Follows>().map(|(_, _, steps)| steps.0)), [4, 4]);
    world.retarget::<Follows>(lamb, copy)?;
    assert_eq!(world.target::<Follows>(lamb).map(Id::entity), Some(copy));
    world.despawn(pen)?;
    assert_eq!(world.ids::<Animal>().count(), 2);
    Ok(())
}

/// Takes entities out, and puts whole worlds away and back.
pub fn holders<W: Host>(world: &mut World<W>) -> Outcome {
    let holder = Holder::<W>::parse("sheep.toml", "archetype = 'Sheep'\nWool = 5")?.with(Bell(2));
    let sheep = world.add(holder, Reason::Spawned)?;
    let taken = world.take(sheep)?;
    assert_eq!((taken.get::<Wool>(), taken.state::<Mood>()), (Some(&Wool(5)), Some(Mood::Awake)));
    let sheep = world.add(taken, Reason::Spawned)?;
    let tuft = world.convert::<Tuft>(sheep)?;
    world.set(tuft, Velocity::default())?;
    world.spawn(Spark::default().linked(Touched, tuft))?;

    let (snapshot, save, checksum) = (world.snapshot(), world.save()?, world.checksum());
    let level = ecsgen_runtime::LevelFile::parse("field.toml", "[[entities]]\narchetype = 'Pen'")?;
    assert_eq!(world.add_level(&level)?.all().len(), 1);
    world.restore(&snapshot);
    assert_eq!(world.checksum(), checksum);
    world.clear();
    world.load(&save)?;
    assert!(world.dump(tuft).to_string().contains("Wool(5)"));
    world.send(Bleat(tuft.entity()));
    assert_eq!(world.drain_outgoing::<Crash>().count(), 0);
    Ok(())
}
