//! One slot as the server last told of it, and reading records into that.

use alloc::vec;
use alloc::vec::Vec;

use ecsgen_runtime::{Entity, Replicates};

use crate::bits::{Reader, low, signed};
use crate::catalog::{Blob, Catalog, ItemKind, Part, RESOURCES};
use crate::error::{Malformed, require};
use crate::form::{Form, Word, read_generation};
use crate::packet::{NEARNESS_BITS, RecordKind};

#[derive(Clone)]
pub(super) struct Mirror {
    /// `None` for the resources.
    pub handle: Option<Entity>,
    pub layout: usize,
    pub is_owned: bool,
    /// By cell. That of a whole part is 1 if the entity has it.
    pub words: Vec<u64>,
    /// As the bytes of a save.
    pub blobs: Vec<Blob<Vec<u8>>>,
    /// By part: whether the world may differ from it.
    pub is_due: Vec<bool>,
    /// The server's count of its teleports, and whether that has changed since the last update.
    jumps: Option<u64>,
    pub has_jumped: bool,
}

impl Mirror {
    /// Puts a part's value in `saved`, and returns whether it has one.
    pub fn value<S: Replicates>(&self, catalog: &Catalog<S>, part: &Part, saved: &mut Vec<u8>) -> bool {
        let (is_present, mut blobs) = (self.words[part.cell] == 1, self.blobs[part.blob..].iter());
        saved.clear();
        for (leaf, &word) in
            catalog.items[part.item].leaves.iter().zip(&self.words[part.cell + 1..]).filter(|_| is_present)
        {
            match leaf {
                Form::Word(kind) => kind.put_saved(word, saved),
                _ => saved.extend(blobs.next().and_then(Blob::value).into_iter().flatten()),
            }
        }
        is_present
    }

    /// The values that it has of some components.
    pub fn values<S: Replicates>(
        &self,
        catalog: &Catalog<S>,
        wanted: &dyn Fn(S::Component) -> bool,
        saved: &mut Vec<u8>,
    ) -> Vec<S::Value> {
        let value = |part: &Part| match &catalog.items[part.item].kind {
            ItemKind::Component(it) if wanted(it.component) && self.value(catalog, part, saved) => (it.decode)(saved),
            _ => None,
        };
        catalog.layouts[self.layout].parts.iter().filter_map(value).collect()
    }

    /// A state that only its owner is told is the first for others.
    pub fn states<S: Replicates>(&self, catalog: &Catalog<S>) -> impl Iterator<Item = (S::Partition, u8)> {
        catalog.layouts[self.layout].parts.iter().filter_map(|part| match catalog.items[part.item].kind {
            ItemKind::Partition(partition) => Some((partition, self.words[part.cell + 1] as u8)),
            _ => None,
        })
    }

    /// What a record makes of a slot that holds `old`.
    pub fn read<S: Replicates>(
        catalog: &Catalog<S>,
        slot: u32,
        old: Option<&Self>,
        from: &mut Reader<'_>,
    ) -> Result<Option<Self>, Malformed> {
        let kind = RecordKind::read(from)?;
        let mut mirror = match kind {
            RecordKind::Gone => return require(slot > 0, "the resources cannot go").map(|()| None),
            RecordKind::Changes => old.ok_or(Malformed("it changes an entity that was never sent"))?.clone(),
            RecordKind::Whole if slot == 0 => Self::new(catalog, None, RESOURCES, true),
            RecordKind::Whole => {
                let handle = read_generation(slot - 1, from)?;
                let layout = Word::Choice(catalog.layouts.len() as u64).read(from)? as usize;
                require(layout != RESOURCES, "an entity has no archetype")?;
                Self::new(catalog, Some(handle), layout, from.flag()?)
            }
        };
        let (is_whole, mut nearness, mut saved) = (kind == RecordKind::Whole, None, Vec::new());
        for (position, part) in catalog.layouts[mirror.layout].parts.iter().enumerate() {
            if part.to_owner && !mirror.is_owned || !is_whole && !from.flag()? {
                continue;
            }
            let (item, comes_whole) = (&catalog.items[part.item], is_whole || part.is_optional && from.flag()?);
            mirror.is_due[position] = true;
            if let ItemKind::Relation(_) = item.kind {
                mirror.blobs[part.blob] = read_pairs(&item.leaves[0], item.is_valid, from)?;
                continue;
            } else if comes_whole {
                mirror.words[part.cell] = u64::from(!part.is_optional || from.flag()?);
            }
            if mirror.words[part.cell] == 0 {
                require(comes_whole, "it changes a component that the entity lacks")?;
                continue;
            }
            mirror.read_leaves(part, &item.leaves, (!comes_whole).then_some(&mut nearness), from)?;
            mirror.value(catalog, part, &mut saved);
            require((item.is_valid)(&saved), "a value is not valid")?;
            if let ItemKind::Jumps = item.kind {
                mirror.jumps = Some(mirror.words[part.cell + 1]);
            }
        }
        // Every record tells of a teleport until one is acknowledged.
        let same = old.filter(|old| old.handle == mirror.handle);
        mirror.has_jumped = same.is_some_and(|old| old.has_jumped || old.jumps != mirror.jumps);
        Ok(Some(mirror))
    }

    fn new<S: Replicates>(catalog: &Catalog<S>, handle: Option<Entity>, layout: usize, is_owned: bool) -> Self {
        let sizes = &catalog.layouts[layout];
        let (words, blobs, is_due) =
            (vec![0; sizes.cells], vec![Blob::default(); sizes.blobs], vec![true; sizes.parts.len()]);
        Self { handle, layout, is_owned, words, blobs, is_due, jumps: None, has_jumped: false }
    }

    /// With `nearness`, which the record tells once, only some leaves follow.
    fn read_leaves(
        &mut self,
        part: &Part,
        leaves: &[Form],
        mut nearness: Option<&mut Option<u32>>,
        from: &mut Reader<'_>,
    ) -> Result<(), Malformed> {
        let mut blob = part.blob;
        for (leaf, word) in leaves.iter().zip(&mut self.words[part.cell + 1..]) {
            let follows = nearness.is_none() || leaves.len() == 1 || from.flag()?;
            match leaf {
                Form::Word(_) if !follows => {}
                Form::Word(kind) => {
                    let (bits, width) = match (&mut nearness, kind.counted_width()) {
                        (Some(Some(bits)), Some(width)) => (*bits, width),
                        (Some(untold), Some(width)) => (*untold.insert(from.get(NEARNESS_BITS)? as u32), width),
                        _ => (0, 0),
                    };
                    *word = match bits.min(width) {
                        0 => kind.read(from)?,
                        bits => low(word.wrapping_add_signed(signed(from.get(bits)?.wrapping_sub(*word), bits)), width),
                    };
                }
                _ if !follows => blob += 1,
                _ => {
                    let mut saved = Vec::new();
                    leaf.unpack(from, None, &mut saved)?;
                    self.blobs[blob] = Blob::Value(saved);
                    blob += 1;
                }
            }
        }
        Ok(())
    }
}

fn read_pairs(payload: &Form, is_valid: fn(&[u8]) -> bool, from: &mut Reader<'_>) -> Result<Blob<Vec<u8>>, Malformed> {
    let mut pairs = Vec::new();
    while from.flag()? {
        let (target, mut saved) =
            (if from.flag()? { Entity::from_bits(Word::Handle.read(from)?) } else { None }, Vec::new());
        payload.unpack(from, None, &mut saved)?;
        require(is_valid(&saved), "a payload is not valid")?;
        pairs.push((target, saved));
    }
    Ok(Blob::Pairs(pairs))
}
