//! One record for one client: the leaves that differ from the version that it has acknowledged.
//!
//! Such a record is right for any later version too, so neither end keeps a history. A number goes as its low bits: the
//! table sums how far each entity's numbers have moved, which bounds the distance from whichever version the client
//! has.

use ecsgen_runtime::Replicates;

use super::table::{Record, Table, slot_of};
use super::views::{View, Views};
use crate::bits::{Bits, width_of};
use crate::catalog::{Catalog, ItemKind};
use crate::form::{Form, Word};
use crate::packet::{NEARNESS_BITS, RecordKind};

/// Whether the client may lack something of the slot.
#[inline]
pub(super) fn is_behind(table: &Table, slot: u32, view: &View) -> bool {
    let changed = table.records[slot as usize].progress[usize::from(view.is_owner)].changed;
    view.acknowledged < view.since.max(view.targets_changed).max(changed)
}

/// How many low bits tell each number from all that the client may have for it, or 0 if that is too many.
#[inline]
pub(super) fn nearness(record: &Record, view: &View) -> u32 {
    let distance = record.progress[usize::from(view.is_owner)].travel.wrapping_sub(view.travel);
    Some(width_of(distance) + 1).filter(|&width| width < 1 << NEARNESS_BITS).unwrap_or(0)
}

pub(super) fn write_record<S: Replicates>(
    (catalog, table, views): (&Catalog<S>, &Table, &Views),
    slot: u32,
    view: &View,
    out: &mut Bits,
) {
    let record = &table.records[slot as usize];
    let Some(layout) = record.layout.filter(|_| view.is_present) else { return RecordKind::Gone.write(out) };
    let (acknowledged, is_whole) = (view.acknowledged, view.acknowledged < view.since);
    if is_whole { RecordKind::Whole } else { RecordKind::Changes }.write(out);
    if let Some(handle) = view.handle.filter(|_| is_whole) {
        out.small(u64::from(handle.generation()) - 1, 0);
        Word::Choice(catalog.layouts.len() as u64).write(layout as u64, out);
        out.flag(view.is_owner);
    }
    let nearness = nearness(record, view);
    let mut has_told_nearness = false;

    for part in catalog.layouts[layout].parts.iter().filter(|part| view.is_owner || !part.to_owner) {
        let (item, whole) = (&catalog.items[part.item], record.cells[part.cell]);
        let is_relation = matches!(item.kind, ItemKind::Relation(_));
        let comes_whole = is_whole || part.is_optional && whole.came_or_went() > acknowledged;
        if !is_whole {
            let has_changed = whole.changed > acknowledged || is_relation && view.lacks_pairs(part.item);
            out.flag(has_changed);
            if !has_changed {
                continue;
            } else if part.is_optional {
                out.flag(comes_whole);
            }
        }
        if comes_whole && part.is_optional {
            out.flag(whole.is_present());
        }
        if is_relation {
            let pairs = record.blobs[part.blob].pairs().iter();
            for (target, payload) in pairs.filter(|pair| pair.0.is_none_or(|it| views.present.has(slot_of(it)))) {
                out.flag(true);
                out.flag(target.is_some());
                target.iter().for_each(|target| Word::Handle.write(target.to_bits(), out));
                out.append(payload);
            }
            out.flag(false);
        }
        if !whole.is_present() {
            continue;
        }
        let mut blobs = record.blobs[part.blob..].iter();
        for (leaf, cell) in item.leaves.iter().zip(&record.cells[part.cell + 1..]) {
            let follows = comes_whole || cell.changed > acknowledged;
            if !comes_whole && item.leaves.len() > 1 {
                out.flag(follows);
            }
            match leaf {
                Form::Word(_) if !follows => {}
                Form::Word(kind) => match kind.counted_width().filter(|_| !comes_whole) {
                    Some(width) => {
                        if !core::mem::replace(&mut has_told_nearness, true) {
                            out.put(nearness.into(), NEARNESS_BITS);
                        }
                        if nearness == 0 { kind.write(cell.word, out) } else { out.put(cell.word, nearness.min(width)) }
                    }
                    None => kind.write(cell.word, out),
                },
                _ => blobs
                    .next()
                    .and_then(|blob| blob.value())
                    .filter(|_| follows)
                    .into_iter()
                    .for_each(|it| out.append(it)),
            }
        }
    }
}
