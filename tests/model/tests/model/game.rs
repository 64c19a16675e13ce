//! One generated world as a subject, through the public API alone.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use ecsgen_runtime::{Snapshot, Threading};

use super::ecs::*;
use super::calls::{body, by_tie, name, perform, typed};
use crate::Subject;
use crate::operations::{Axis, Kind, NOBODY, Note, Op, Pair, Part, Picture, Serial, Step, TIES, Thing, Tie};

pub struct Game {
    world: World,
    threading: Threading,
    /// By serial.
    handles: Vec<Entity>,
    serials: HashMap<Entity, Serial>,
    remembered: (Snapshot<Schema>, Vec<Entity>),
}

/// A batch that names an entity twice gives its new handle twice.
fn add_once(handles: &mut Vec<Entity>, new: Vec<Entity>) {
    let mut seen = HashSet::new();
    handles.extend(new.into_iter().filter(|&it| seen.insert(it)));
}

impl Subject for Game {
    fn new(threading: Threading) -> Self {
        let mut world = World::default();
        world.set_threading(threading);
        let remembered = (world.snapshot(), Vec::new());
        Self { world, threading, handles: Vec::new(), serials: HashMap::new(), remembered }
    }

    fn take(&mut self, step: &Step) -> u64 {
        let Self { world, handles, .. } = self;
        let done = match *step {
            Step::Tick(ref commands) => return self.tick(commands),
            Step::Direct(op) => perform!(op, world, handles, |result: Result<_, _>| result.is_ok()),
            Step::SpawnUnits(count) => {
                let units = (0..count).map(|value| Unit { body: body(value), name: name(value) });
                handles.extend(world.spawn_batch(units).into_iter().map(Id::entity));
                true
            }
            Step::MoveBatch(ref batch, to) => world.move_batch(batch.iter().map(|&it| handles[it]), Work::ALL[to]).is_ok(),
            Step::DespawnBatch(ref batch) => world.despawn_batch(batch.iter().map(|&it| handles[it])).is_ok(),
            Step::Set(it, part, value) => typed!(part part, value, |part| world.set(handles[it], part).is_ok()),
            Step::Duplicate(it) => world.clone_entity(handles[it]).map(|copy| handles.push(copy)).is_ok(),
            Step::Reinsert(it) => {
                world.take(handles[it]).map(|holder| handles.push(world.add(holder, Reason::Loaded).unwrap())).is_ok()
            }
            Step::CloneBatch(ref batch) => {
                world.clone_batch(batch.iter().map(|&it| handles[it])).map(|copies| add_once(handles, copies)).is_ok()
            }
            Step::CloneTree(root) => {
                let copy = world.clone_tree::<Parent>(handles[root]);
                copy.map(|it| handles.extend([it].into_iter().chain(world.relation::<Parent>().descendants(it)))).is_ok()
            }
            Step::Excursion(ref batch) => {
                let mut other = World::default();
                let away = world.transfer_batch(batch.iter().map(|&it| handles[it]), &mut other);
                away.map(|away| add_once(handles, other.transfer_batch(away, world).unwrap())).is_ok()
            }
            Step::Press(key) => {
                world.send(Pressed(key));
                true
            }
            Step::Drain => {
                let drained = world.drain_outgoing::<Weighed>();
                world.resources.late.notes.extend(drained.map(|sent| Note::Drained(sent.step, sent.event.0)));
                true
            }
            Step::Clear => {
                world.clear();
                true
            }
            Step::Snapshot => {
                world.snapshot_into(&mut self.remembered.0);
                self.remembered.1.clone_from(handles);
                true
            }
            Step::Restore => {
                world.restore(&self.remembered.0);
                handles.clone_from(&self.remembered.1);
                self.serials.clear();
                true
            }
            Step::SaveAndLoad => self.save_and_load(),
        };
        u64::from(!done)
    }

    fn picture(&mut self) -> Picture {
        for (serial, &handle) in self.handles.iter().enumerate().skip(self.serials.len()) {
            assert_eq!(self.serials.insert(handle, serial), None, "{handle} was given out twice");
        }
        let mut notes = take(&mut self.world.resources.early.notes);
        notes.append(&mut self.world.resources.late.notes);
        let mut picture = Picture::default();
        picture.notes.extend(notes.into_iter().map(|note| note.by_serial(|entity| self.serial(entity))));
        picture.notes.sort();

        let living = self.sorted(self.world.entities());
        picture.things.extend(living.iter().map(|&serial| (serial, self.thing(self.handles[serial]))));
        TIES.into_iter().for_each(|tie| self.add_pairs(tie, &living, &mut picture));
        let mut looped = Vec::new();
        self.world.query::<Looped>().for_each_within([0, 0], 2.0, |it| looped.push(it.entity()));
        picture.matches = [
            self.sorted(self.world.query::<Busy>().entities()),
            self.sorted(self.world.query::<PostedUnshielded>().entities()),
            self.sorted(self.world.query::<Placed>().within([2, 1], 1.5).map(|it| it.entity())),
            self.sorted(looped.into_iter()),
            self.sorted(self.world.query::<Shielded>().with_key(Shield(3)).map(|it| it.entity())),
            self.sorted(self.world.query::<Named>().range(name(2)..name(6)).map(|it| it.entity())),
        ];
        picture
    }

    fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}

impl Game {
    fn tick(&mut self, commands: &[Op]) -> u64 {
        let before = self.world.skipped(System::Scripted).count;
        let script = &mut self.world.resources.script;
        (script.commands, script.handles) = (commands.to_vec(), take(&mut self.handles));
        self.world.tick();
        self.handles = take(&mut self.world.resources.script.handles);
        self.world.skipped(System::Scripted).count - before
    }

    fn save_and_load(&mut self) -> bool {
        let before = self.world.checksum();
        let save = take(&mut self.world).save().unwrap();
        self.world.load(&save).unwrap();
        self.world.set_threading(self.threading);
        self.world.checksum() == before
    }

    fn serial(&self, entity: impl Into<Entity>) -> Serial {
        self.serials[&entity.into()]
    }

    fn sorted(&self, entities: impl Iterator<Item = Entity>) -> Vec<Serial> {
        let mut serials = Vec::from_iter(entities.map(|entity| self.serial(entity)));
        serials.sort();
        serials
    }

    fn thing(&self, entity: Entity) -> Thing {
        let world = &self.world;
        let whole = world.get::<Body>(entity).inspect(|it| assert_eq!(*it, body(it.whole))).map(|it| it.whole);
        let serial_of = |named| self.serials.get(&named).map_or(NOBODY, |&serial| serial as u32);
        let parts = [
            (Part::Body, whole),
            (Part::Name, world.get::<Name>(entity).map(|name| name.len() as u32)),
            (Part::Shield, world.get::<Shield>(entity).map(|shield| shield.0)),
            (Part::Mark, world.has::<Mark>(entity).then_some(0)),
            (Part::Task, world.get::<Task>(entity).map(|task| task.0)),
            (Part::Plan, world.get::<Plan>(entity).map(|plan| plan.len() as u32)),
            (Part::Lean, world.get::<Lean>(entity).map(|lean| lean.0)),
            (Part::Aim, world.get::<Aim>(entity).and_then(|aim| aim.0).map(serial_of)),
        ];
        let states =
            [(Axis::Work, world.state(entity).map(Work::index)), (Axis::Side, world.state(entity).map(Side::index))];
        let states = states.into_iter().chain([(Axis::Duty, world.state(entity).map(Duty::index))]);
        Thing {
            kind: match world.archetype_of(entity).unwrap() {
                Archetype::Unit => Kind::Unit,
                Archetype::Wall => Kind::Wall,
                Archetype::Ghost => Kind::Ghost,
            },
            parts: parts.into_iter().filter_map(|(part, value)| Some((part, value?))).collect(),
            states: states.filter_map(|(axis, state)| Some((axis, state?))).collect(),
        }
    }

    fn add_pairs(&self, tie: Tie, living: &[Serial], picture: &mut Picture) {
        let (posts, before) = (self.world.relation::<Post>(), picture.arriving.len());
        for &it in living {
            let entity = self.handles[it];
            let pair = |target, payload, orphan| Pair { tie, source: it, target, payload, orphan };
            by_tie!(tie, R => {
                let relation = self.world.relation::<R>();
                let payload = |target| relation.get(entity, target).unwrap().0;
                picture.leaving.extend(relation.targets(entity).map(|to| pair(self.serial(to), payload(to), false)));
                picture.arriving.extend(relation.sources(entity).map(|source| (tie, it, self.serial(source))));
            });
            if tie == Tie::Wed {
                let lost = self.world.relation::<Wed>().lost_target(entity).zip(self.world.relation::<Wed>().payload(entity));
                picture.leaving.extend(lost.map(|(target, payload)| pair(self.serial(target), payload.0, true)));
            }
            if tie == Tie::Post {
                let lost = posts.lost_target(entity).zip(posts.payload(entity));
                picture.leaving.extend(lost.map(|(target, payload)| pair(self.serial(target), payload.0, true)));
                let grouped = self.world.groups::<Post>(entity).flat_map(|group| group.sources());
                assert_eq!(self.sorted(grouped), self.sorted(posts.sources(entity)));
            }
        }
        let count = (picture.arriving.len() - before) / if tie.is_symmetric() { 2 } else { 1 };
        assert_eq!(by_tie!(tie, R => [self.world.relation::<R>().len(), self.world.pairs::<R>().count()]), [count; 2]);
    }
}
