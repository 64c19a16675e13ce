//! Seeded operations. Most can apply, and some name dead entities or break a rule.

use fastrand::Rng;
use model::reference::Model;

use crate::operations::{Axis, Kind, Op, PARTS, Part, Serial, Step, TIES, Tie};

pub struct Dice {
    rng: Rng,
    /// The population to stay near. A small one makes operations meet, and a large one fills blocks of rows.
    crowd: usize,
    living: Vec<Serial>,
    /// Counts the spawns that wait in the present tick too.
    spawned: usize,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            crowd: [5, 12, 25, 40, 150][seed as usize % 5],
            living: Vec::new(),
            spawned: 0,
        }
    }

    pub fn step(&mut self, model: &Model) -> Step {
        (self.living, self.spawned) = (model.things.keys().copied().collect(), model.spawned);
        if self.living.len() * 3 < self.crowd {
            return Step::SpawnUnits(self.crowd as u32 * 2 / 3);
        }
        match self.rng.u32(0..445) {
            0 => Step::Clear,
            1..5 => Step::Snapshot,
            5..8 => Step::Restore,
            8..12 => Step::SaveAndLoad,
            12..32 => Step::MoveBatch(self.several(8), self.rng.usize(0..3)),
            32..37 => Step::DespawnBatch(self.several(4)),
            37..42 => Step::Duplicate(self.entity()),
            42..47 => Step::Reinsert(self.entity()),
            47..80 => {
                let (part, value) = self.part();
                Step::Set(self.entity(), part, value)
            }
            80..86 if self.living.len() < self.crowd => Step::CloneBatch(self.kin(model)),
            86..92 if self.living.len() < self.crowd => Step::CloneTree(self.kin(model)[0]),
            92..100 => Step::Excursion(self.kin(model)),
            100..110 => Step::Press(self.value()),
            110..125 => Step::Drain,
            125..245 => Step::Tick((0..self.rng.usize(0..30)).map(|_| self.op(model)).collect()),
            _ => Step::Direct(self.op(model)),
        }
    }

    fn op(&mut self, model: &Model) -> Op {
        let (it, other, value) = (self.entity(), self.entity(), self.value());
        let kind = self.one_of(&[Kind::Unit, Kind::Unit, Kind::Wall, Kind::Ghost]);
        let (tie, (part, held)) = (self.one_of(&TIES), self.part());
        let pair = self.rng.choice(&model.pairs);
        match (self.rng.u32(0..137), pair) {
            (0..14, _) if self.living.len() < self.crowd => {
                self.living.push(self.spawned);
                self.spawned += 1;
                if value < 4 { Op::SpawnIn(self.rng.usize(0..3), value) } else { Op::Spawn(kind, value) }
            }
            (14..17, _) => Op::Despawn(it),
            (17..30, _) => Op::Insert(it, part, held),
            (30..36, _) => Op::Remove(it, part),
            (36..41, _) => Op::Move(it, Axis::Work, self.rng.usize(0..3)),
            (41..46, _) => Op::MoveWith(it, Axis::Work, self.rng.usize(0..3), value),
            (46..49, _) => Op::Move(it, Axis::Side, self.rng.usize(0..2)),
            (49..51, _) => Op::MoveWith(it, Axis::Side, self.rng.usize(0..2), value),
            (51..55, _) => Op::Convert(it, kind),
            (55..58, _) => Op::ConvertWith(it, kind, value),
            (58..63, Some(pair)) => Op::Unlink(pair.tie, pair.source, pair.target),
            (63..66, Some(pair)) => Op::Link(pair.tie, pair.source, pair.target, value % 3),
            (66..71, Some(pair)) => Op::Retarget(pair.source, other),
            (71..72, _) => Op::Unlink(tie, it, other),
            (72..74, _) => Op::UnlinkAll(tie, it),
            (74..78, Some(pair)) => {
                Op::Move(self.one_of(&[pair.source, pair.target]), Axis::Duty, self.rng.usize(0..4))
            }
            (78..84, _) => Op::LinkAndMove(Tie::Does, it, other, 1),
            (84..88, _) => Op::LinkAndMove(self.one_of(&[Tie::Wed, tie]), it, other, self.rng.usize(0..4)),
            (88..98, _) => Op::Aim(it, other),
            (98..100, _) => Op::Remove(it, Part::Aim),
            _ => Op::Link(tie, it, other, value % 3),
        }
    }

    fn entity(&mut self) -> Serial {
        if self.rng.u32(0..12) == 0 {
            return self.rng.usize(self.spawned.saturating_sub(3 * self.crowd)..self.spawned);
        }
        self.living[self.rng.usize(0..self.living.len())]
    }

    fn several(&mut self, most: usize) -> Vec<Serial> {
        (0..self.rng.usize(0..most)).map(|_| self.entity()).collect()
    }

    /// The ends of a few pairs, each target first, and one more entity.
    fn kin(&mut self, model: &Model) -> Vec<Serial> {
        let pairs = (0..3).filter_map(|_| self.rng.choice(&model.pairs));
        let ends = Vec::from_iter(pairs.flat_map(|pair| [pair.target, pair.source]));
        [ends, vec![self.entity()]].concat()
    }

    fn part(&mut self) -> (Part, u32) {
        let part = self.one_of(&PARTS);
        (part, if part == Part::Mark { 0 } else { self.value() })
    }

    fn value(&mut self) -> u32 {
        self.rng.u32(0..12)
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(0..items.len())]
    }
}
