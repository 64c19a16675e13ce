//! What a save holds. It knows no schema: everything goes by name, and entities by index.

use alloc::string::String;
use alloc::vec::Vec;

use super::wire::{Blob, records};
use crate::persist::codec::Shape;

records! {
    struct Document {
        step: u64,
        backlog_nanos: u64,
        seed: u64,
        streams: u64,
        started: bool,
        /// For every index ever given out: its entity's generation, or that of the next one to have it.
        generations: Vec<u32>,
        /// In the order in which they are used again.
        free: Vec<u32>,
        archetypes: Vec<Population>,
        components: Vec<ComponentValues>,
        relations: Vec<Pairs>,
        resources: Vec<Values>,
        logs: Vec<Values>,
        systems: Vec<SystemRecord>,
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
    /// The values of its components, relations and resources.
    pub fn items(&self) -> impl Iterator<Item = &Values> {
        let components = self.components.iter().map(|component| &component.values);
        components.chain(self.relations.iter().map(|relation| &relation.payloads)).chain(&self.resources)
    }
}

impl Marked {
    /// One of the numbers that a system keeps after its cursors.
    pub fn note(name: &str, note: u64) -> Self {
        Self { subject: name.into(), is_added: false, items: alloc::vec![note as u32, (note >> 32) as u32] }
    }

    pub fn as_note(&self) -> Option<u64> {
        if let [low, high] = self.items[..] { Some(u64::from(high) << 32 | u64::from(low)) } else { None }
    }
}

impl Values {
    pub fn parts(&self) -> (&Shape, u64, &[u8]) {
        (&self.shape, self.count, &self.bytes.0)
    }
}
