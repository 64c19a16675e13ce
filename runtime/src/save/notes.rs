//! The counters of a system that its record has no field for. A file packs each as a list of marks, low half first.
//!
//! | Name | Number |
//! |---|---|
//! | A resource's | Its checksum as the system last saw it |
//! | `(turns)` | The turns that a system with `every` has sat out |
//! | `(stale)` and a log's | How many unread items came before the latest step |
//! | `(behind)` | For how many rounds an idle reader has been far behind |

use alloc::string::String;
use alloc::vec::Vec;

use super::Saves;
use super::document::{Marked, SystemRecord};
use crate::renames::{Namespace, is_log, present_name};
use crate::resume::Progress;
use crate::world::schema::SystemInfo;

const TURNS_SAT_OUT: &str = "(turns)";
const ROUNDS_BEHIND: &str = "(behind)";
/// What comes before the name of a log.
pub(super) const STALE: &str = "(stale)";
/// What comes before the name of a timer, for the marks of a system that has it under `due`.
pub(super) const DUE: &str = "(due)";

/// Those that are zero are left out.
pub(super) fn pack<S: Saves>(info: &SystemInfo<S>, progress: &Progress) -> Vec<Marked> {
    let checksums = info.resources.iter().map(|it| String::from(it.name)).zip(progress.seen_checksums.iter().copied());
    let stale =
        info.logs.iter().map(|&log| [STALE, S::INFO.logs[log].name].concat()).zip(progress.stale.iter().copied());
    let counts = [(TURNS_SAT_OUT.into(), progress.turns_sat_out), (ROUNDS_BEHIND.into(), progress.rounds_behind)];
    let notes = checksums.chain(counts).chain(stale).filter(|&(_, note)| note != 0);
    let halves = |note: u64| alloc::vec![note as u32, (note >> 32) as u32];
    notes.map(|(subject, note)| Marked { subject, is_added: false, items: halves(note) }).collect()
}

pub(super) fn unpack<S: Saves>(info: &SystemInfo<S>, record: &SystemRecord, progress: &mut Progress) {
    let note = |is_subject: &dyn Fn(&str) -> bool| match record
        .marks
        .iter()
        .find(|saved| is_subject(&saved.subject))
        .map(|saved| &saved.items[..])
    {
        Some(&[low, high]) => u64::from(high) << 32 | u64::from(low),
        _ => 0,
    };
    for (resource, seen) in info.resources.iter().zip(&mut progress.seen_checksums) {
        *seen = note(&|subject| present_name::<S>(Namespace::Resource, subject) == resource.name);
    }
    for (&log, stale) in info.logs.iter().zip(&mut progress.stale) {
        let name = S::INFO.logs[log].name;
        *stale = note(&|subject| subject.strip_prefix(STALE).is_some_and(|saved| is_log::<S>(saved, name)));
    }
    progress.turns_sat_out = note(&|subject| subject == TURNS_SAT_OUT);
    progress.rounds_behind = note(&|subject| subject == ROUNDS_BEHIND);
}
