//! Checking a replay under a schema that has changed since the recording.
//!
//! Each step's world is turned back into the names and types of the recording's schema, which its first save
//! describes, and hashed as that schema would have. A part for which that cannot be done is left unchecked.

mod causes;
mod version_1;
mod version_2;
mod view;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

pub(super) use causes::{causes, have_same_items};
use view::View;

use super::{Part, Recording};
use crate::Saves;
use crate::save::document::Document;

/// How one part of the world compares with the recording.
struct Finding {
    /// As in [`Checksums`](crate::Checksums).
    name: String,
    /// Also says which of an archetype's items it is.
    detail: String,
    /// `None` if the schemas do not share it.
    agrees: Option<bool>,
}

pub(super) struct Comparer {
    /// The recording's first save.
    old: Document,
    /// The parts of its legend, with their items named as in `old`.
    parts: Option<Vec<Part>>,
    /// By finding: whether it differed at the start, which only the migration can have caused.
    is_migrated: Vec<bool>,
    pub unchecked: BTreeSet<String>,
}

impl Comparer {
    pub fn new<S: Saves>(
        old: Document,
        parts: Option<Vec<Part>>,
        start: &Document,
        recording: &Recording,
        expected: &[u64],
    ) -> Self {
        let findings = findings::<S>(&old, parts.as_deref(), start, recording, expected);
        let is_migrated = findings.iter().map(|finding| finding.agrees == Some(false)).collect();
        Self { old, parts, is_migrated, unchecked: BTreeSet::new() }
    }

    pub fn first_difference<S: Saves>(
        &mut self,
        now: &Document,
        recording: &Recording,
        expected: &[u64],
    ) -> Option<String> {
        for (finding, &is_migrated) in
            findings::<S>(&self.old, self.parts.as_deref(), now, recording, expected).into_iter().zip(&self.is_migrated)
        {
            match finding.agrees.filter(|_| !is_migrated) {
                Some(true) => {}
                Some(false) => return Some(finding.name),
                None => _ = self.unchecked.insert(finding.detail),
            }
        }
        None
    }
}

/// The same parts in the same order at every step.
fn findings<S: Saves>(
    old: &Document,
    parts: Option<&[Part]>,
    now: &Document,
    recording: &Recording,
    expected: &[u64],
) -> Vec<Finding> {
    let view = View::<S>::new(old, now);
    match parts {
        Some(parts) => version_2::findings(&view, parts, expected),
        None => version_1::findings(&view, &recording.tape.parts, expected),
    }
}
