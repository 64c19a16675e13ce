//! The present world, by the names and in the types of a recording's schema.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::Kind;
use crate::codec::{Coercer, Input, Notes, Origin, Scalar, Shape, bytes_of_next, transcode};
use crate::encode::Hasher;
use crate::renames::{Namespace, item_named, present_name};
use crate::save::document::{Document, Population, States, Values};
use crate::world::schema::ArchetypeInfo;
use crate::{Entity, Saves};

/// One value in a former type.
pub(super) struct Former<'a> {
    shape: &'a Shape,
    bytes: Vec<u8>,
}

impl Former<'_> {
    pub fn hash(&self, mut hasher: Hasher) -> Option<Hasher> {
        transcode(self.shape, &mut Input::new(&self.bytes), &mut hasher).ok().map(|()| hasher)
    }
}

/// The pairs that one entity is an end of, in link order.
#[derive(Default)]
pub(super) struct Ends {
    /// Each one's position in the relation, and its target's index or the bits of its dead target.
    pub leaving: Vec<(usize, u64)>,
    pub sources: Vec<u32>,
}

/// Every name that it takes is a former one. `None` means that the present schema cannot tell.
pub(super) struct View<'a, S> {
    pub old: &'a Document,
    pub now: &'a Document,
    components: BTreeMap<&'a str, BTreeMap<u32, Former<'a>>>,
    schema: PhantomData<S>,
}

impl<'a, S: Saves> View<'a, S> {
    pub fn new(old: &'a Document, now: &'a Document) -> Self {
        let components = old.components.iter().filter_map(|former| {
            let name = present_name::<S>(Namespace::Component, &former.values.name);
            let present = now.components.iter().find(|it| it.values.name == name)?;
            let rows = present.archetypes.iter().flat_map(|&position| &now.archetypes[position as usize].entities);
            let values = rows.chain(&present.holders).copied().zip(turn_back(&present.values, &former.values.shape)?);
            Some((&*former.values.name, values.collect()))
        });
        Self { old, now, components: components.collect(), schema: PhantomData }
    }

    pub fn entity(&self, index: u32) -> Option<Entity> {
        Entity::from_parts(index, *self.now.generations.get(index as usize)?)
    }

    pub fn archetype(&self, name: &str) -> Option<(&'a Population, &'static ArchetypeInfo<S>)> {
        let archetype: S::Archetype = item_named::<S, _>(Namespace::Archetype, name)?;
        Some((&self.now.archetypes[archetype.index()], S::INFO.archetype(archetype)))
    }

    /// How many former archetypes have become the one that this has.
    pub fn merged_with(&self, archetype: &str) -> usize {
        let present = |name| present_name::<S>(Namespace::Archetype, name);
        self.old.archetypes.iter().filter(|other| present(&other.name) == present(archetype)).count()
    }

    /// The former name of each entity's state.
    pub fn states(&self, population: &'a Population, former: &'a States) -> Option<Vec<&'a str>> {
        let partition: S::Partition = item_named::<S, _>(Namespace::Partition, &former.name)?;
        let present = population.partitions.iter().find(|it| it.name == partition.name())?;
        let names = present.names.iter().map(|name| {
            let namespace = Namespace::State(partition.name());
            let mut before = former.names.iter().filter(|old| present_name::<S>(namespace, old) == name);
            Some(before.next().unwrap_or(name).as_str()).filter(|_| before.next().is_none())
        });
        let names: Vec<_> = names.collect::<Option<_>>()?;
        Some(present.states.0.iter().map(|&state| names[usize::from(state)]).collect())
    }

    /// By entity index.
    pub fn component(&self, name: &str) -> Option<(S::Component, &BTreeMap<u32, Former<'a>>)> {
        item_named::<S, _>(Namespace::Component, name).zip(self.components.get(name))
    }

    /// By entity index.
    pub fn pairs(&self, relation: &str) -> Option<BTreeMap<u32, Ends>> {
        let name = present_name::<S>(Namespace::Relation, relation);
        let mut ends = BTreeMap::<_, Ends>::new();
        for (position, pair) in self.now.relations.iter().find(|it| it.payloads.name == name)?.pairs.iter().enumerate()
        {
            let lost = Entity::from_parts(pair.target, pair.lost).filter(|_| pair.lost != 0);
            let target = lost.map_or(pair.target.into(), Entity::to_bits);
            ends.entry(pair.source).or_default().leaving.push((position, target));
            if lost.is_none() {
                ends.entry(pair.target).or_default().sources.push(pair.source);
            }
        }
        Some(ends)
    }

    pub fn payloads(&self, relation: &str) -> Option<Vec<Former<'a>>> {
        let all = |document: &'a Document| document.relations.iter().map(|it| &it.payloads);
        let name = present_name::<S>(Namespace::Relation, relation);
        turn_back(all(self.now).find(|it| it.name == name)?, &all(self.old).find(|it| it.name == relation)?.shape)
    }

    pub fn resource(&self, resource: &str) -> Option<u64> {
        let name = present_name::<S>(Namespace::Resource, resource);
        let present = self.now.resources.iter().find(|it| it.name == name)?;
        let former = self.old.resources.iter().find(|it| it.name == resource)?;
        turn_back(present, &former.shape)?.first()?.hash(Hasher::new()).map(Hasher::finish)
    }

    pub fn clock(&self) -> u64 {
        Hasher::of([self.now.step, self.now.seed, self.now.streams])
    }
}

/// New fields are left out. A field that is gone, or a value that the former type cannot hold, gives `None`.
fn turn_back<'a>(present: &Values, shape: &'a Shape) -> Option<Vec<Former<'a>>> {
    if may_be_garbled(&present.shape, shape) {
        return None;
    }
    let (mut input, mut notes) = (Input::new(&present.bytes.0), Notes::default());
    let mut coercer = Coercer::new("", Origin::Saved, &mut notes);
    (0..present.count).try_for_each(|_| coercer.push_bytes(&present.shape, shape, &mut input, None)).ok()?;
    let bytes = coercer.finish().ok()?;
    let mut input = Input::new(&bytes);
    (0..present.count).map(|_| Some(Former { shape, bytes: bytes_of_next(shape, &mut input).ok()?.into() })).collect()
}

/// Whether the value may have been hashed through glam's `Serialize` for a `BVec4A`, which repeats the third lane.
/// Shapes do not tell that type from a `BVec4`.
fn may_be_garbled(present: &Shape, former: &Shape) -> bool {
    let is_mask = |part: &Shape| matches!(part, Shape::Array(lane, 4) if matches!(**lane, Shape::Scalar(Scalar::Bool)));
    former.has_user_type() && present.count(is_mask) > former.count(is_mask)
}
