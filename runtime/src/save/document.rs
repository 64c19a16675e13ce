//! What a save holds. It knows no schema: everything goes by name, and entities by index.
//!
//! docs/save-format.md gives the encoding. Each record below is its fields in order. These are the ones that it leaves
//! out:
//!
//! - A system: its name, an enabled flag, its runs, its stage's runs, its hold on its logs (0 open, 1 until the next
//!   step, 2 closed, 3 until its next turn), a list of marks and a list of what is unread.
//! - Marks: the name of a component, partition or relation, a flag for `added`, and a list of entities or of positions
//!   of pairs. For a timer the name follows `(due)`. `notes.rs` and `followers.rs` keep further state in this form.
//! - What is unread: the name of a log, and how many of its last items. A log is named after its event, or after the
//!   component, relation or archetype whose removals it holds.
//! - An enter or exit stage: its name, its latch (0 outside, 1 inside, 2 to be entered again), and a flag for whether
//!   its condition held.
//! - An owner: the name of an item or system in the save, a flag for a system, its module's name, and its name there.
//! - A constant: the resource's name, and its checksum.
//!
//! An index that is neither an entity's nor free is retired.

use alloc::string::String;
use alloc::vec::Vec;

use super::wire::{Blob, FileKind, Wire, records};
use super::{LoadError, VERSION};
use crate::codec::{Input, Shape};

pub(crate) struct Document {
    pub step: u64,
    pub backlog_nanos: u64,
    pub seed: u64,
    pub streams: u64,
    pub started: bool,
    /// For every index ever given out: its entity's generation, or that of the next one to have it.
    pub generations: Vec<u32>,
    /// In the order in which they are used again.
    pub free: Vec<u32>,
    pub archetypes: Vec<Population>,
    pub components: Vec<ComponentValues>,
    pub relations: Vec<Pairs>,
    pub resources: Vec<Values>,
    pub logs: Vec<Values>,
    pub systems: Vec<SystemRecord>,
    /// The enter and exit stages. `None` in a file from before version 3, whose systems hold the latches.
    pub stages: Option<Vec<StageRecord>>,
    /// What modules declare; all else is the game's. `None` in a file that does not say.
    pub owners: Option<Vec<Owner>>,
    pub constants: Vec<NotedConstant>,
}

records! {
    struct StageRecord {
        name: String,
        /// A position in `LATCHES`.
        latch: u32,
        /// Whether its condition held in the saved world.
        holds: bool,
    }

    /// All that a save holds of a `constant` resource.
    struct NotedConstant {
        name: String,
        checksum: u64,
    }

    /// The module that declares an item or a system.
    struct Owner {
        /// As the rest of the document calls it.
        name: String,
        is_system: bool,
        module: String,
        /// As the module calls it.
        declared: String,
    }

    /// The entities of one archetype, in table order.
    struct Population {
        name: String,
        entities: Vec<u32>,
        partitions: Vec<States>,
    }

    struct States {
        name: String,
        names: Vec<String>,
        /// For each entity, a position in `names`.
        states: Blob,
    }

    /// Values of one item, one after another.
    struct Values {
        name: String,
        shape: Shape,
        count: u64,
        bytes: Blob,
    }

    /// The values belong to every entity of `archetypes`, and then to `holders`.
    struct ComponentValues {
        values: Values,
        archetypes: Vec<u32>,
        holders: Vec<u32>,
    }

    struct Pairs {
        payloads: Values,
        /// In link order.
        pairs: Vec<Pair>,
        /// Whether the rows of a grouped relation were waiting for the next flush to be put in order.
        awaits_grouping: bool,
    }

    #[derive(Clone, Copy)]
    struct Pair {
        source: u32,
        target: u32,
        /// For an orphan, the generation of its dead target; otherwise 0.
        lost: u32,
    }

    struct SystemRecord {
        name: String,
        enabled: bool,
        runs: u64,
        stage_runs: u64,
        /// A position in `READINGS`.
        reading: u32,
        marks: Vec<Marked>,
        unread: Vec<Unread>,
    }

    struct Marked {
        subject: String,
        is_added: bool,
        /// Entities, positions among a relation's pairs, or the low and high halves of a note.
        items: Vec<u32>,
    }

    /// The last `count` items of a log.
    struct Unread {
        log: String,
        count: u64,
    }
}

impl Document {
    pub fn to_file(&self) -> Vec<u8> {
        FileKind::Save.write(VERSION, |out| {
            [self.step, self.backlog_nanos, self.seed, self.streams].iter().for_each(|number| number.put(out));
            self.started.put(out);
            self.generations.put(out);
            self.free.put(out);
            self.archetypes.put(out);
            self.components.put(out);
            self.relations.put(out);
            self.resources.put(out);
            self.logs.put(out);
            self.systems.put(out);
            self.stages.as_ref().unwrap_or(&Vec::new()).put(out);
            self.owners.as_ref().unwrap_or(&Vec::new()).put(out);
            self.constants.put(out);
        })
    }

    pub fn from_file(file: &[u8]) -> Result<Self, LoadError> {
        let (version, body) = FileKind::Save.open(file)?;
        let read = |input: &mut Input<'_>| {
            Ok(Self {
                step: Wire::get(input)?,
                backlog_nanos: Wire::get(input)?,
                seed: Wire::get(input)?,
                streams: Wire::get(input)?,
                started: Wire::get(input)?,
                generations: Wire::get(input)?,
                free: Wire::get(input)?,
                archetypes: Wire::get(input)?,
                components: Wire::get(input)?,
                relations: Wire::get(input)?,
                resources: Wire::get(input)?,
                logs: Wire::get(input)?,
                systems: Wire::get(input)?,
                stages: (version >= 3).then(|| Wire::get(input)).transpose()?,
                owners: (version >= 3).then(|| Wire::get(input)).transpose()?,
                constants: if version >= 3 { Wire::get(input)? } else { Vec::new() },
            })
        };
        Input::whole(body, read).map_err(LoadError::corrupt)
    }

    /// The values of its components, relations and resources.
    pub fn items(&self) -> impl Iterator<Item = &Values> {
        let components = self.components.iter().map(|component| &component.values);
        components.chain(self.relations.iter().map(|relation| &relation.payloads)).chain(&self.resources)
    }
}

impl Values {
    pub fn parts(&self) -> (&Shape, u64, &[u8]) {
        (&self.shape, self.count, &self.bytes.0)
    }
}
