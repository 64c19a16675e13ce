//! All that both ends know of a schema: its replicated items, and which of them the record of an entity has.

mod items;

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ecsgen_runtime::internal::{ArchetypeInfo, Replication, Side, remote};
use ecsgen_runtime::{Kind, Replicates};
pub(crate) use items::{EventItem, Item, ItemKind, Named, RelationItem, constants};
use items::{Gatherer, replication};

use crate::Limits;
use crate::form::{Form, Word};

const PROTOCOL: u32 = 1;

/// The layout of slot 0.
pub(crate) const RESOURCES: usize = 0;

pub(crate) struct Catalog<S: Replicates> {
    pub items: Vec<Item<S>>,
    pub inputs: Vec<EventItem<S>>,
    pub outgoing: Vec<EventItem<S>>,
    pub event_logs: Vec<usize>,
    pub layouts: Vec<Layout<S>>,
    /// By archetype, for those whose entities can be replicated.
    pub layout_of: Vec<Option<usize>>,
    /// A line for each thing that the two ends must agree on.
    pub outline: String,
    pub hash: u64,
}

/// The parts of the record of one archetype's entities.
pub(crate) struct Layout<S: Replicates> {
    pub archetype: Option<S::Archetype>,
    pub parts: Vec<Part>,
    /// By item: the position of its part.
    pub part_of: Vec<Option<usize>>,
    pub cells: usize,
    pub blobs: usize,
}

/// Where a record keeps one item: a cell for the whole, and then one for each leaf. A leaf that is no word also has a
/// blob, as do the pairs of a relation.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub item: usize,
    pub cell: usize,
    pub blob: usize,
    /// Whether an entity may lack it.
    pub is_optional: bool,
    pub to_owner: bool,
}

/// The predicted systems, by name.
pub(crate) fn predicted<S: Replicates>() -> Vec<S::System> {
    let mut systems = Vec::from_iter(S::SIDES.iter().filter(|(_, side)| *side == Side::Predicted).map(|(it, _)| *it));
    systems.sort_by_key(|system| system.name());
    systems
}

impl<S: Replicates> Catalog<S> {
    #[track_caller]
    pub fn new(resources: &S::Resources, limits: &Limits) -> Self {
        limits.assert_valid();
        S::refuse_hidden_handles_in_events::<Self>();
        let (items, inputs, outgoing, event_logs, outline) = Default::default();
        let mut all = Gatherer::<S> { resources, items, inputs, outgoing, event_logs, outline };
        S::list(&mut all);
        let add = |all: &mut Gatherer<'_, S>, how, kind, words: Vec<Word>| {
            all.items.push(Item { how, kind, leaves: words.into_iter().map(Form::Word).collect(), is_valid: |_| true });
        };
        for &partition in S::Partition::ALL {
            if let Some(how) = replication::<S>(partition.name()) {
                let states = S::INFO.states[partition.index()];
                all.describe("partition", how, &states.join(", "));
                add(&mut all, how, ItemKind::Partition(partition), vec![Word::Choice(states.len() as u64)]);
            }
        }
        add(&mut all, Replication::of("teleports"), ItemKind::Jumps, vec![Word::Unsigned(8)]);
        let predicted = predicted::<S>();
        if !predicted.is_empty() {
            let words = vec![Word::Signed(64); predicted.len() + 1];
            add(&mut all, Replication::of("chance").predicted(), ItemKind::Chance, words);
        }

        // Packets number all these by name, so the two schemas may declare them in any order.
        let Gatherer { mut items, mut inputs, mut outgoing, event_logs, mut outline, .. } = all;
        items.sort_by_key(|item| item.how.name);
        [&mut inputs, &mut outgoing].into_iter().for_each(|events| events.sort_by_key(|event| event.how.name));
        outline.sort();
        let mut archetypes = Vec::from_iter(S::INFO.archetypes);
        archetypes.sort_by_key(|info| info.archetype.name());
        let is_global = |item: &Item<S>| matches!(item.kind, ItemKind::Resource(_) | ItemKind::Chance).then_some(false);
        let mut layouts = vec![Layout::new(None, &items, is_global)];
        let mut layout_of = vec![None; archetypes.len()];
        for info in archetypes {
            let layout = Layout::new(Some(info.archetype), &items, |item| is_optional_in(item, info));
            let is_target = |item: &Item<S>| match &item.kind {
                ItemKind::Relation(it) => {
                    remote::takes::<S>(S::INFO.relations[it.relation.index()].targets, info.archetype)
                }
                _ => false,
            };
            if !layout.parts.is_empty() || items.iter().any(is_target) {
                assert_defaults::<S>(info);
                let names = layout
                    .parts
                    .iter()
                    .map(|it| [items[it.item].how.name, if it.is_optional { "?" } else { "" }].concat());
                outline.push(format!("archetype {}: {}", info.archetype.name(), Vec::from_iter(names).join(", ")));
                layout_of[info.archetype.index()] = Some(layouts.len());
                layouts.push(layout);
            }
        }
        outline.extend(predicted.iter().map(|system| format!("predicted system {}", system.name())));
        outline.extend([
            format!("protocol {PROTOCOL}"),
            format!("tick_rate {}", S::INFO.tick_rate),
            format!("packet_bytes {}", limits.packet_bytes),
            format!("entities {}", limits.entities),
            format!("inputs_per_step {}", limits.inputs_per_step),
        ]);
        let outline = outline.join("\n");
        // FNV-1a. A client that forges it gains nothing, since all that it sends is checked.
        let hash = outline
            .bytes()
            .fold(0xCBF2_9CE4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
        Self { items, inputs, outgoing, event_logs, layouts, layout_of, outline, hash }
    }

    /// Each replicated relation, with its position among the items.
    pub fn relations(&self) -> impl Iterator<Item = (usize, &RelationItem<S>)> {
        self.items.iter().enumerate().filter_map(|(position, item)| match &item.kind {
            ItemKind::Relation(relation) => Some((position, relation)),
            _ => None,
        })
    }

    /// The lines that only one of the two outlines has.
    pub fn difference(&self, server: &str) -> String {
        let only = |side: &str, own: &str, other: &str| {
            let other = alloc::collections::BTreeSet::from_iter(other.lines());
            Vec::from_iter(own.lines().filter(|line| !other.contains(line)).map(|line| format!("{side} has {line}")))
        };
        [only("the server", server, &self.outline), only("this client", &self.outline, server)].concat().join("\n")
    }
}

/// `None` if the archetype's entities never have the item.
fn is_optional_in<S: Replicates>(item: &Item<S>, info: &ArchetypeInfo<S>) -> Option<bool> {
    let may_have = |component: &S::Component| {
        let mut others = info.optional.iter().chain(info.of_states.iter().map(|data| &data.component));
        if info.required.contains(component) { Some(false) } else { others.any(|it| it == component).then_some(true) }
    };
    match &item.kind {
        ItemKind::Component(it) => may_have(&it.component),
        ItemKind::Partition(partition) => info.partitions.iter().any(|(own, _)| own == partition).then_some(false),
        ItemKind::Relation(it) => {
            remote::takes::<S>(S::INFO.relations[it.relation.index()].sources, info.archetype).then_some(false)
        }
        ItemKind::Jumps => {
            let mut blended = S::INFO.interpolated.iter().filter(|it| replication::<S>(it.name()).is_some());
            blended.any(|component| may_have(component).is_some()).then_some(false)
        }
        ItemKind::Resource(_) | ItemKind::Chance => None,
    }
}

/// `ecsgen check` has done this for all but the types that it cannot see into.
#[track_caller]
fn assert_defaults<S: Replicates>(info: &ArchetypeInfo<S>) {
    let is_entered = |data: &&ecsgen_runtime::internal::StateData<S>| replication::<S>(data.partition.name()).is_some();
    for &component in info.required.iter().chain(info.of_states.iter().filter(is_entered).map(|data| &data.component)) {
        assert!(
            replication::<S>(component.name()).is_some_and(|how| !how.to_owner)
                || remote::default_in::<S>(info.archetype, component).is_some(),
            "a client can be sent a `{}` without `{}`, which has no default",
            info.archetype.name(),
            component.name(),
        );
    }
}

impl<S: Replicates> Layout<S> {
    fn new(archetype: Option<S::Archetype>, items: &[Item<S>], is_optional: impl Fn(&Item<S>) -> Option<bool>) -> Self {
        let mut layout = Self { archetype, parts: Vec::new(), part_of: Vec::new(), cells: 0, blobs: 0 };
        for (position, item) in items.iter().enumerate() {
            let is_optional = is_optional(item);
            layout.part_of.push(is_optional.map(|_| layout.parts.len()));
            if let Some(is_optional) = is_optional {
                let (cell, blob, to_owner) = (layout.cells, layout.blobs, item.how.to_owner);
                layout.parts.push(Part { item: position, cell, blob, is_optional, to_owner });
                layout.cells += 1 + item.leaves.len();
                layout.blobs += match item.kind {
                    ItemKind::Relation(_) => 1,
                    _ => item.leaves.iter().filter(|leaf| !matches!(leaf, Form::Word(_))).count(),
                };
            }
        }
        layout
    }
}

/// A leaf that is no word, or the pairs of a source. An orphan has no target.
#[derive(Clone, PartialEq)]
pub(crate) enum Blob<B> {
    Value(B),
    Pairs(Vec<(Option<ecsgen_runtime::Entity>, B)>),
}

impl<B> Blob<B> {
    pub fn value(&self) -> Option<&B> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn pairs(&self) -> &[(Option<ecsgen_runtime::Entity>, B)] {
        if let Self::Pairs(pairs) = self { pairs } else { &[] }
    }
}

impl<B> Default for Blob<B> {
    fn default() -> Self {
        Self::Pairs(Vec::new())
    }
}
