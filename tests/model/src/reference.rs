//! The rules of `items.toml`'s world, with maps and linear scans and no thought for speed.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use crate::operations::{Axis, BUSY, Kind, NOBODY, Note, Op, Pair, Part, Picture, Serial, Step, Thing, Tie, spot};

impl Kind {
    fn required(self) -> &'static [Part] {
        match self {
            Self::Unit => &[Part::Body, Part::Name],
            Self::Wall => &[Part::Body, Part::Shield],
            Self::Ghost => &[],
        }
    }

    /// As a required or an optional component.
    fn allows(self, part: Part) -> bool {
        match part {
            Part::Mark | Part::Aim => self != Self::Wall,
            Part::Task => self == Self::Wall,
            Part::Plan | Part::Lean => false,
            _ => true,
        }
    }

    fn axes(self) -> &'static [Axis] {
        match self {
            Self::Unit => &[Axis::Work, Axis::Side],
            Self::Wall => &[Axis::Side, Axis::Duty],
            Self::Ghost => &[Axis::Work, Axis::Duty],
        }
    }
}

impl Axis {
    fn data(self, state: usize) -> &'static [Part] {
        match (self, state) {
            (Self::Work, BUSY) => &[Part::Task, Part::Plan],
            (Self::Work, 2) => &[Part::Task],
            (Self::Side, 0) => &[Part::Lean],
            _ => &[],
        }
    }
}

impl Thing {
    fn state_data(&self) -> Vec<Part> {
        self.states.iter().flat_map(|(axis, &state)| axis.data(state)).copied().collect()
    }

    fn takes(&self, part: Part) -> bool {
        self.kind.allows(part) || self.state_data().contains(&part)
    }
}

impl Tie {
    pub fn takes_source(self, kind: Kind) -> bool {
        !matches!(
            (self, kind),
            (Self::Post, Kind::Wall) | (Self::Mate, Kind::Wall | Kind::Ghost) | (Self::Wed, Kind::Unit)
        )
    }

    pub fn takes_target(self, kind: Kind) -> bool {
        !matches!(
            (self, kind),
            (Self::Post, Kind::Unit | Kind::Ghost) | (Self::Mate, Kind::Ghost) | (Self::Wed, Kind::Unit)
        )
    }
}

/// The states of `Duty` that need pairs.
const BOUND: usize = 1;
const LOYAL: usize = 2;
const MANNED: usize = 3;

impl Pair {
    /// A symmetric pair is listed from each end, unless it is an orphan's.
    fn mirror(&self) -> Option<Self> {
        (self.tie.is_symmetric() && !self.orphan).then_some(Self { source: self.target, target: self.source, ..*self })
    }

    /// Whether it is what an entity needs in this state of `Duty`.
    fn serves(&self, it: Serial, state: usize) -> bool {
        match (state, self.tie) {
            (BOUND, Tie::Does) | (LOYAL, Tie::Wed) => self.source == it && !self.orphan,
            (MANNED, Tie::Does) => self.target == it,
            _ => false,
        }
    }

    /// The end that dies with this one.
    fn cascade_from(&self, it: Serial) -> Option<Serial> {
        match self.tie {
            Tie::Parent | Tie::Mate if self.target == it => Some(self.source),
            Tie::Owns | Tie::Mate if self.source == it => Some(self.target),
            _ => None,
        }
    }
}

fn are_adjacent(a: u32, b: u32) -> bool {
    spot(a).into_iter().zip(spot(b)).all(|(a, b)| a.abs_diff(b) <= 1)
}

/// The shortest way from one body to another in a world of 5 by 4, if it is no longer than `radius`.
fn way_round(from: u32, to: u32, radius: f64) -> Option<[i64; 2]> {
    let [x, y] = [(0, 5), (1, 4)].map(|(axis, size)| {
        let direct = i64::from(spot(to)[axis]) % size - i64::from(spot(from)[axis]) % size;
        if direct.abs() * 2 > size { direct - size * direct.signum() } else { direct }
    });
    ((x * x + y * y) as f64 <= radius * radius).then_some([x, y])
}

#[derive(Clone, Default)]
pub struct Model {
    pub things: BTreeMap<Serial, Thing>,
    pub spawned: usize,
    /// In link order.
    pub pairs: Vec<Pair>,
    changed_parts: BTreeSet<(Serial, Part)>,
    changed_sides: BTreeSet<Serial>,
    changed_pairs: BTreeSet<(Tie, Serial, Serial)>,
    /// By follower and watched part, as of the last step: its `Aim`, and whether that led to the part.
    sights: BTreeMap<(Serial, Part), (u32, bool)>,
    /// Events and removals that their reader has yet to get.
    unread: Vec<Note>,
    notes: Vec<Note>,
    steps: u64,
    outbox: Outbox,
}

/// Outgoing events, which are outside the simulation.
#[derive(Clone, Default)]
struct Outbox {
    /// Each with its step.
    waiting: Vec<(u64, u32)>,
    /// Those that have been drained, on whichever branch of play. A step sends one at most.
    delivered: Vec<(u64, u32)>,
}

impl Model {
    /// Returns how many operations were refused.
    pub fn take(&mut self, step: &Step, remembered: &mut Self) -> u64 {
        let done = match *step {
            Step::Tick(ref commands) => return self.tick(commands),
            Step::Direct(op) => self.apply(op),
            Step::SpawnUnits(count) => (0..count).try_for_each(|value| self.apply(Op::Spawn(Kind::Unit, value))),
            Step::MoveBatch(ref batch, state) => self.move_batch(batch, state),
            Step::DespawnBatch(ref batch) => self.despawn_batch(batch),
            Step::Clear => self.despawn_batch(&Vec::from_iter(self.things.keys().copied())),
            Step::Set(it, part, value) => self.part(it, part).and_then(|_| self.insert(it, part, value)),
            Step::Duplicate(it) => self.things.get(&it).cloned().map(|copy| self.add(copy)),
            Step::Reinsert(it) => self.things.get(&it).cloned().map(|copy| {
                self.despawn(it);
                self.add(copy);
            }),
            Step::CloneBatch(ref batch) => self.copy(batch, false),
            Step::CloneTree(root) => self.copy(&self.tree(root), false),
            Step::Excursion(ref batch) => self.copy(batch, true),
            Step::Press(_) | Step::Drain | Step::Snapshot | Step::Restore | Step::SaveAndLoad => {
                match *step {
                    Step::Press(key) => self.unread.push(Note::Pressed(key)),
                    Step::Drain => self.drain(),
                    Step::Snapshot => remembered.clone_from(self),
                    Step::Restore => {
                        *self = Self { outbox: take(&mut self.outbox), ..remembered.clone() };
                        self.outbox.waiting.retain(|&(step, _)| step < self.steps);
                    }
                    _ => self.outbox = Outbox::default(),
                }
                Some(())
            }
        };
        self.end_duties();
        done.is_none().into()
    }

    pub fn picture(&mut self) -> Picture {
        let mut leaving = self.pairs.clone();
        leaving.sort_by_key(|pair| (pair.tie, pair.source));
        let living = self.pairs.iter().filter(|pair| !pair.orphan);
        let mut arriving = Vec::from_iter(living.map(|pair| (pair.tie, pair.target, pair.source)));
        arriving.sort_by_key(|&(tie, target, _)| (tie, target));
        let busy = self.things.iter().filter(|(_, thing)| thing.states.get(&Axis::Work) == Some(&BUSY));
        let posted = leaving.iter().filter(|pair| pair.tie == Tie::Post).map(|pair| pair.source);
        let unshielded = posted.filter(|&it| self.part(it, Part::Shield).is_none());
        let having = |part, test: &dyn Fn(&Thing, u32) -> bool| {
            let things = self.things.iter().filter(|(_, it)| it.parts.get(&part).is_some_and(|&value| test(it, value)));
            things.map(|(&it, _)| it).collect()
        };
        let is_here = |thing: &Thing| thing.states.get(&Axis::Work) != Some(&2);
        let matches = [
            busy.map(|(&it, _)| it).collect(),
            unshielded.collect(),
            having(Part::Body, &|_, body| are_adjacent(body, 7)),
            having(Part::Body, &|thing, body| way_round(0, body, 2.0).is_some() && is_here(thing)),
            having(Part::Shield, &|thing, shield| shield == 3 && is_here(thing)),
            having(Part::Name, &|_, name| (2..6).contains(&name)),
        ];
        self.notes.sort();
        Picture {
            things: Vec::from_iter(self.things.clone()),
            leaving,
            arriving,
            matches,
            notes: take(&mut self.notes),
        }
    }

    fn weigh(&mut self) {
        let mut weight = 0;
        for (it, thing) in self.things.clone() {
            let Some(&body) = thing.parts.get(&Part::Body).filter(|_| thing.kind != Kind::Ghost) else { continue };
            weight += body + self.part(it, Part::Shield).unwrap_or(0);
            self.unread.extend((body == 7).then_some(Note::Heard(it)));
        }
        for pair in self.pairs.iter().filter(|pair| pair.tie == Tie::Post) {
            weight +=
                self.part(pair.target, Part::Shield).unwrap_or(0) * self.part(pair.source, Part::Shield).unwrap_or(1);
        }
        let bodies = Vec::from_iter(self.things.values().filter_map(|it| Some((it, *it.parts.get(&Part::Body)?))));
        for (position, &(first, a)) in bodies.iter().enumerate() {
            for &(second, b) in &bodies[..position] {
                weight += if are_adjacent(a, b) && [first.kind, second.kind].contains(&Kind::Wall) { a ^ b } else { 0 };
                for (_, from, to) in [(first, a, b), (second, b, a)].into_iter().filter(|it| it.0.kind == Kind::Wall) {
                    weight += way_round(from, to, f64::from(from) / 2.0).map_or(0, |[x, y]| (x * 3 + y + 9) as u32);
                }
                weight += match (first.kind, second.kind) {
                    (Kind::Unit, Kind::Wall) => a & second.parts[&Part::Shield],
                    (Kind::Wall, Kind::Unit) => b & first.parts[&Part::Shield],
                    _ => 0,
                };
            }
        }
        self.notes.push(Note::Weight(weight));
        self.outbox.waiting.push((self.steps, weight));
    }

    /// A system that watches these parts behind `Aim`.
    fn wake(&mut self, parts: &[Part]) {
        for (&it, thing) in &self.things {
            let Some(&aim) = thing.parts.get(&Part::Aim) else { continue };
            let mut is_woken = false;
            for &part in parts {
                let sight = (aim, self.part(aim as Serial, part).is_some());
                is_woken |= self.sights.insert((it, part), sight) != Some(sight);
                is_woken |= self.changed_parts.contains(&(aim as Serial, part));
            }
            self.notes.extend(is_woken.then_some(Note::Woken(it, parts[0])));
        }
    }

    fn drain(&mut self) {
        let Outbox { waiting, delivered } = &mut self.outbox;
        waiting.retain(|sent| !delivered.contains(sent));
        self.notes.extend(waiting.iter().map(|&(step, weight)| Note::Drained(step, weight)));
        delivered.append(waiting);
    }

    /// The systems in their order, and then the flush.
    fn tick(&mut self, commands: &[Op]) -> u64 {
        let bodies = self.changed_parts.iter().filter(|(_, part)| *part == Part::Body);
        self.notes.extend(bodies.map(|&(it, _)| Note::ChangedEarly(it)));
        self.changed_parts.retain(|(_, part)| *part != Part::Body);
        self.notes.append(&mut self.unread);

        let mut requests = Vec::new();
        for (it, thing) in self.things.clone() {
            let Some(&body) = thing.parts.get(&Part::Body) else { continue };
            if thing.kind == Kind::Unit && thing.states[&Axis::Work] == BUSY {
                self.insert(it, Part::Body, if body % 4 == 0 { body } else { body + 6 });
                if body % 23 == 1 && self.pairs.iter().any(|pair| pair.cascade_from(it).is_some()) {
                    requests.insert(0, Op::Despawn(it));
                }
                let given = (body % 3 == 1).then_some(Op::MoveWith(it, Axis::Work, 2, body));
                requests.extend(given.or((body % 5 == 2).then_some(Op::Move(it, Axis::Work, 2))));
                requests.extend((body % 23 == 1).then_some(Op::Despawn(it)));
            }
            self.unread.extend(thing.parts.contains_key(&Part::Mark).then_some(Note::Heard(it)));
        }
        for pair in self.pairs.clone().into_iter().filter(|pair| pair.tie == Tie::Likes) {
            if let Some(shield) = self.part(pair.target, Part::Shield) {
                self.insert(pair.target, Part::Shield, shield + pair.payload % 2);
            }
        }

        self.weigh();
        let parents = self.pairs.iter().filter(|pair| pair.tie == Tie::Parent);
        let changed = parents.filter(|pair| self.changed_parts.contains(&(pair.target, Part::Shield)));
        self.notes.extend(changed.map(|pair| Note::ParentChanged(pair.source)));

        self.wake(&[Part::Shield]);
        self.wake(&[Part::Task, Part::Mark]);
        let parts = self.changed_parts.iter().filter(|(_, part)| !matches!(part, Part::Body | Part::Aim));
        let mut late = BTreeSet::from_iter(parts.map(|&(it, _)| it));
        self.changed_parts.retain(|(_, part)| *part == Part::Body);
        for (tie, source, target) in take(&mut self.changed_pairs) {
            match tie {
                Tie::Parent | Tie::Post | Tie::Wed => _ = late.insert(source),
                Tie::Likes => self.notes.push(Note::ChangedPair(source, target)),
                Tie::Allied => self.notes.extend((source < target).then_some(Note::ChangedAlliance(source, target))),
                Tie::Mate | Tie::Owns | Tie::Does => {}
            }
        }
        self.notes.extend(late.into_iter().map(Note::ChangedLate));
        self.notes.extend(take(&mut self.changed_sides).into_iter().map(Note::ChangedSide));

        self.steps += 1;
        requests.into_iter().for_each(|request| _ = self.apply(request));
        commands.iter().filter(|&&command| self.apply(command).is_none()).count() as u64
    }

    /// `None` if it is refused.
    fn apply(&mut self, op: Op) -> Option<()> {
        match op {
            Op::Spawn(kind, value) => self.add(Thing {
                kind,
                parts: kind.required().iter().map(|&part| (part, value)).collect(),
                states: kind.axes().iter().map(|&axis| (axis, 0)).collect(),
            }),
            Op::SpawnIn(state, value) => self.add(Thing {
                kind: Kind::Unit,
                parts: Kind::Unit.required().iter().chain(Axis::Work.data(state)).map(|&part| (part, value)).collect(),
                states: [(Axis::Work, state), (Axis::Side, 0)].into(),
            }),
            Op::Despawn(it) => self.despawn_batch(&[it])?,
            Op::Insert(it, part, value) => self.insert(it, part, value)?,
            Op::Aim(it, at) => self.insert(it, Part::Aim, at as u32)?,
            Op::Remove(it, part) => {
                let thing = self.things.get(&it)?;
                let is_fixed = thing.kind.required().contains(&part) || thing.state_data().contains(&part);
                (!is_fixed).then(|| self.remove(it, part))?;
            }
            Op::Move(it, axis, state) => self.move_to(it, axis, state, None)?,
            Op::MoveWith(it, axis, state, value) => self.move_to(it, axis, state, Some(value))?,
            Op::Convert(it, kind) => self.convert(it, kind, None)?,
            Op::ConvertWith(it, kind, value) => self.convert(it, kind, Some(value))?,
            Op::Link(tie, source, target, payload) => {
                self.link(Pair { tie, source, target, payload, orphan: false })?
            }
            Op::LinkAndMove(tie, source, target, state) => {
                let mut linked = self.clone();
                linked.link(Pair { tie, source, target, payload: 0, orphan: false })?;
                linked.move_to(source, Axis::Duty, state, None)?;
                *self = linked;
            }
            Op::Unlink(tie, source, target) => {
                self.kind(source).and(self.kind(target))?;
                self.unlink(|pair| (pair.tie, pair.source, pair.target) == (tie, source, target));
            }
            Op::UnlinkAll(tie, source) => {
                self.kind(source)?;
                self.unlink(|pair| (pair.tie, pair.source) == (tie, source));
            }
            Op::Retarget(source, target) => {
                let former = self.pairs.iter().find(|pair| (pair.tie, pair.source) == (Tie::Post, source))?;
                self.link(Pair { target, orphan: false, ..*former })?;
            }
        }
        self.end_duties();
        Some(())
    }

    fn can_be(&self, it: Serial, state: usize) -> bool {
        state == 0 || self.pairs.iter().any(|pair| pair.serves(it, state))
    }

    /// A state that holds a pair ends only for the lack of it, so none of these moves releases another.
    fn end_duties(&mut self) {
        for (it, thing) in self.things.clone() {
            let Some(&state) = thing.states.get(&Axis::Duty).filter(|&&state| !self.can_be(it, state)) else {
                continue;
            };
            let otherwise = if state == LOYAL && self.can_be(it, BOUND) { BOUND } else { 0 };
            self.things.entry(it).and_modify(|thing| _ = thing.states.insert(Axis::Duty, otherwise));
        }
    }

    fn leave_duty(&mut self, it: Serial, state: usize) {
        self.unlink(|pair| state != LOYAL && pair.serves(it, state));
    }

    fn kind(&self, it: Serial) -> Option<Kind> {
        Some(self.things.get(&it)?.kind)
    }

    fn part(&self, it: Serial, part: Part) -> Option<u32> {
        self.things.get(&it)?.parts.get(&part).copied()
    }

    fn add(&mut self, thing: Thing) {
        self.changed_parts.extend(thing.parts.keys().map(|&part| (self.spawned, part)));
        self.things.insert(self.spawned, thing);
        self.spawned += 1;
        self.fit_states(self.spawned - 1);
        self.enter_side(self.spawned - 1);
    }

    /// Breadth first, and in link order.
    fn tree(&self, root: Serial) -> Vec<Serial> {
        let (mut tree, mut next) = (vec![root], 0);
        while let Some(&parent) = tree.get(next) {
            let children = self.pairs.iter().filter(|pair| (pair.tie, pair.target) == (Tie::Parent, parent));
            tree.extend(children.map(|pair| pair.source));
            next += 1;
        }
        tree
    }

    /// Adds a copy of each, once, with the pairs and handles among them.
    fn copy(&mut self, batch: &[Serial], is_transfer: bool) -> Option<()> {
        let (mut copies, mut things) = (BTreeMap::new(), Vec::new());
        for &it in batch {
            let thing = self.things.get(&it)?.clone();
            copies.entry(it).or_insert_with(|| {
                things.push(thing);
                self.spawned + things.len() - 1
            });
        }
        let copy = |it: &Pair| Some(Pair { source: *copies.get(&it.source)?, target: *copies.get(&it.target)?, ..*it });
        let pairs = Vec::from_iter(self.pairs.iter().filter_map(copy));
        for aim in things.iter_mut().filter_map(|thing| thing.parts.get_mut(&Part::Aim)) {
            let outsider = if is_transfer { NOBODY } else { *aim };
            *aim = copies.get(&(*aim as Serial)).map_or(outsider, |&copy| copy as u32);
        }
        batch.iter().filter(|_| is_transfer).for_each(|&it| self.despawn(it));
        things.into_iter().for_each(|thing| self.add(thing));
        pairs.into_iter().try_for_each(|pair| self.link(pair))
    }

    /// Takes away what has no place, and gives the data of its states their defaults.
    fn fit_states(&mut self, it: Serial) {
        let thing = self.things[&it].clone();
        thing.parts.keys().filter(|&&part| !thing.takes(part)).for_each(|&part| self.remove(it, part));
        for part in thing.state_data().into_iter().filter(|part| !thing.parts.contains_key(part)) {
            self.insert(it, part, if part == Part::Task { 5 } else { 0 });
        }
    }

    fn enter_side(&mut self, it: Serial) {
        self.changed_sides.extend(self.things[&it].states.contains_key(&Axis::Side).then_some(it));
        self.notes.extend(self.part(it, Part::Lean).map(|lean| Note::Entered(it, lean)));
    }

    fn exit_side(&mut self, it: Serial) {
        self.changed_sides.remove(&it);
        self.notes.extend(self.part(it, Part::Lean).map(|lean| Note::Exited(it, lean)));
    }

    fn move_to(&mut self, it: Serial, axis: Axis, state: usize, given: Option<u32>) -> Option<()> {
        let former = *self.things.get(&it)?.states.get(&axis)?;
        if axis == Axis::Duty && former != state {
            self.can_be(it, state).then(|| self.leave_duty(it, former))?;
        }
        let turns = former != state && axis == Axis::Side;
        turns.then(|| self.exit_side(it));
        self.things.get_mut(&it)?.states.insert(axis, state);
        self.fit_states(it);
        given.into_iter().for_each(|value| axis.data(state).iter().for_each(|&part| _ = self.insert(it, part, value)));
        turns.then(|| self.enter_side(it));
        Some(())
    }

    fn insert(&mut self, it: Serial, part: Part, value: u32) -> Option<()> {
        let thing = self.things.get_mut(&it).filter(|thing| thing.takes(part))?;
        // A name or a plan is not plain data, so any write to it is a change.
        if thing.parts.insert(part, value) != Some(value) || matches!(part, Part::Name | Part::Plan) {
            self.changed_parts.insert((it, part));
        }
        Some(())
    }

    fn remove(&mut self, it: Serial, part: Part) {
        let last = self.things.get_mut(&it).and_then(|thing| thing.parts.remove(&part));
        match part {
            Part::Aim => self.sights.retain(|&(follower, _), _| follower != it),
            _ => self.unread.extend(last.map(|value| Note::Removed(it, part, value))),
        }
        self.changed_parts.remove(&(it, part));
    }

    fn move_batch(&mut self, batch: &[Serial], state: usize) -> Option<()> {
        batch.iter().try_for_each(|it| self.things.get(it)?.states.get(&Axis::Work).map(drop))?;
        batch.iter().try_for_each(|&it| self.apply(Op::Move(it, Axis::Work, state)))
    }

    fn despawn_batch(&mut self, batch: &[Serial]) -> Option<()> {
        batch.iter().try_for_each(|&it| self.kind(it).map(drop))?;
        batch.iter().for_each(|&it| self.despawn(it));
        Some(())
    }

    fn despawn(&mut self, it: Serial) {
        let Some(thing) = self.things.get(&it).cloned() else { return };
        self.exit_side(it);
        thing.parts.keys().for_each(|&part| self.remove(it, part));
        self.things.remove(&it);
        match thing.kind {
            Kind::Unit => self.unread.push(Note::NoLongerUnit(it)),
            Kind::Wall => self.notes.push(Note::Mourned(it, thing.parts[&Part::Shield])),
            Kind::Ghost => {}
        }
        for half in self.pairs.extract_if(.., |pair| (pair.tie, pair.source) == (Tie::Wed, it) && !pair.orphan) {
            self.changed_pairs.remove(&(half.tie, half.source, half.target));
        }
        for pair in self.pairs.iter_mut().filter(|pair| matches!(pair.tie, Tie::Post | Tie::Wed) && pair.target == it) {
            pair.orphan = true;
            self.changed_pairs.insert((pair.tie, pair.source, pair.target));
        }
        for pair in self.unlink(|pair| pair.source == it || pair.target == it && !pair.orphan) {
            pair.cascade_from(it).into_iter().for_each(|other| self.despawn(other));
        }
    }

    fn convert(&mut self, it: Serial, kind: Kind, given: Option<u32>) -> Option<()> {
        let old = self.things.get(&it)?.clone();
        let [had_side, has_side] = [old.kind, kind].map(|kind| kind.axes().contains(&Axis::Side));
        (!has_side).then(|| self.exit_side(it));
        if let Some(&duty) = old.states.get(&Axis::Duty).filter(|_| kind == Kind::Unit) {
            self.leave_duty(it, duty);
        }
        let thing = self.things.get_mut(&it)?;
        thing.kind = kind;
        thing.states = kind.axes().iter().map(|&axis| (axis, old.states.get(&axis).copied().unwrap_or(0))).collect();
        for &part in kind.required().iter().filter(|part| given.is_some() || !old.parts.contains_key(part)) {
            self.insert(it, part, given.unwrap_or(0));
        }
        self.fit_states(it);
        (!had_side).then(|| self.enter_side(it));
        self.unlink(|pair| {
            pair.source == it && !pair.tie.takes_source(kind) || pair.target == it && !pair.tie.takes_target(kind)
        });
        self.unread.extend((old.kind == Kind::Unit && kind != Kind::Unit).then_some(Note::NoLongerUnit(it)));
        Some(())
    }

    fn link(&mut self, new: Pair) -> Option<()> {
        let Pair { tie, source, target, .. } = new;
        let fits = tie.takes_source(self.kind(source)?) && tie.takes_target(self.kind(target)?);
        if !fits || source == target || matches!(tie, Tie::Parent | Tie::Owns) && self.reaches(tie, target, source) {
            return None;
        }
        let is_same = |old: &Pair| tie.ordered([old.source, old.target]) == tie.ordered([source, target]);
        let is_rival = |old: &Pair| match tie {
            _ if old.tie != tie || is_same(old) => false,
            Tie::Parent | Tie::Post => old.source == source,
            Tie::Mate | Tie::Does => old.source == source || old.target == target,
            Tie::Wed => [source, target].contains(&old.source),
            Tie::Likes | Tie::Owns | Tie::Allied => false,
        };
        if tie == Tie::Does && self.pairs.iter().any(is_rival) {
            return None;
        }
        self.unlink(is_rival);
        for half in [new].into_iter().chain(new.mirror()) {
            let ends = (tie, half.source, half.target);
            match self.pairs.iter_mut().find(|pair| (pair.tie, pair.source, pair.target) == ends) {
                Some(same) if *same == half => continue,
                Some(same) => *same = half,
                None => self.pairs.push(half),
            }
            self.changed_pairs.insert(ends);
        }
        Some(())
    }

    fn reaches(&self, tie: Tie, from: Serial, to: Serial) -> bool {
        let mut leaving = self.pairs.iter().filter(|pair| (pair.tie, pair.source) == (tie, from));
        from == to || leaving.any(|pair| self.reaches(tie, pair.target, to))
    }

    fn unlink(&mut self, chosen: impl Fn(&Pair) -> bool) -> Vec<Pair> {
        let ended = Vec::from_iter(
            self.pairs.extract_if(.., |pair| chosen(pair) || pair.mirror().is_some_and(|it| chosen(&it))),
        );
        for pair @ &Pair { tie, source, target, payload, .. } in &ended {
            self.changed_pairs.remove(&(tie, source, target));
            let [first, second] = tie.ordered([source, target]);
            if pair.mirror().is_none() || first == source {
                self.unread.push(Note::Unlinked(tie, first, second, payload));
            }
        }
        ended
    }
}
