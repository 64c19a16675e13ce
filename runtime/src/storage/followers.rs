//! Whose handle names whom, for a system that watches a component behind a handle.
//!
//! Each follower has a note of what its handle led to when the system last ran. The notes that name one entity index
//! form a list, so a change finds its followers without a search.

use alloc::vec::Vec;

use super::Listing;
use crate::Entity;
use crate::copy::{copy_vec, prefetch};
use crate::structure::grown;

/// What a handle leads to: the index that it names, and a word with the generation above two flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sight {
    pub index: u32,
    pub word: u32,
}

impl Sight {
    const IS_SEEN: u32 = 1;
    const HAS_VALUE: u32 = 2;
    /// Of an entity without the handle's component, or that has gained it since the system ran.
    pub const UNSEEN: Self = Self { index: 0, word: 0 };

    /// `has_value` says that the handle names a living entity with the component.
    #[inline(always)]
    pub fn new(handle: Option<Entity>, has_value: bool) -> Self {
        let (index, generation) = handle.map_or((0, 0), |entity| (entity.index, entity.generation()));
        Self { index, word: generation << 2 | if has_value { Self::HAS_VALUE } else { 0 } | Self::IS_SEEN }
    }

    #[inline(always)]
    fn generation(self) -> u32 {
        self.word >> 2
    }

    #[inline(always)]
    fn has_value(self) -> bool {
        self.word & Self::HAS_VALUE != 0
    }
}

const END: u32 = u32::MAX;
/// In place of `previous`, for a note that is in no list.
const UNLISTED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Note {
    sight: Sight,
    next: u32,
    previous: u32,
}

const BLANK: Note = Note { sight: Sight::UNSEEN, next: END, previous: UNLISTED };

/// The followers of one watch.
#[derive(Default)]
pub(crate) struct Followers {
    /// By the follower's index.
    notes: Vec<Note>,
    /// The first note of each list. The length is a power of two that covers the world's indices, and a handle beyond
    /// those wraps round, so that it takes no memory.
    heads: Vec<u32>,
    /// How many notes are not blank.
    count: usize,
    /// Whether values may have been replaced without marks, so that every note must be checked.
    pub is_unchecked: bool,
    /// Scratch space: the entities to look at, and the followers to visit.
    pub pending: Vec<u32>,
    pub woken: Vec<u32>,
    pub listing: Listing,
}

impl Followers {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn sight(&self, follower: u32) -> Sight {
        self.notes.get(follower as usize).map_or(Sight::UNSEEN, |note| note.sight)
    }

    /// Gives each of this many entity indices a list of its own. It must come before the first note.
    #[inline]
    pub fn cover(&mut self, indices: usize) {
        if self.heads.len() <= indices {
            self.relist((indices + 1).next_power_of_two());
        }
    }

    #[cold]
    fn relist(&mut self, lists: usize) {
        self.heads.clear();
        self.heads.resize(lists, END);
        for follower in 0..self.notes.len() as u32 {
            if self.notes[follower as usize].previous != UNLISTED {
                self.list(follower);
            }
        }
    }

    /// Notes what a follower's handle leads to, and returns whether that is news.
    #[inline]
    pub fn note(&mut self, follower: u32, sight: Sight) -> bool {
        let old = self.sight(follower);
        if old == sight {
            return false;
        }
        grown(&mut self.notes, follower, || BLANK);
        self.count = self.count + usize::from(old == Sight::UNSEEN) - usize::from(sight == Sight::UNSEEN);
        self.unlist(follower);
        self.notes[follower as usize].sight = sight;
        if sight.generation() != 0 {
            self.list(follower);
        }
        true
    }

    /// Blanks the notes of those that fail the test.
    pub fn retain(&mut self, is_follower: impl Fn(u32) -> bool) {
        for follower in 0..self.notes.len() as u32 {
            if self.sight(follower) != Sight::UNSEEN && !is_follower(follower) {
                self.note(follower, Sight::UNSEEN);
            }
        }
    }

    #[inline(always)]
    fn head_of(&self, index: u32) -> usize {
        index as usize & (self.heads.len() - 1)
    }

    fn list(&mut self, follower: u32) {
        let head = self.head_of(self.notes[follower as usize].sight.index);
        let next = core::mem::replace(&mut self.heads[head], follower);
        if let Some(next) = self.notes.get_mut(next as usize) {
            next.previous = follower;
        }
        let note = &mut self.notes[follower as usize];
        (note.next, note.previous) = (next, END);
    }

    fn unlist(&mut self, follower: u32) {
        let Note { sight, next, previous } = self.notes[follower as usize];
        match previous {
            UNLISTED => return,
            END => {
                let head = self.head_of(sight.index);
                self.heads[head] = next;
            }
            _ => self.notes[previous as usize].next = next,
        }
        if let Some(next) = self.notes.get_mut(next as usize) {
            next.previous = previous;
        }
        self.notes[follower as usize].previous = UNLISTED;
    }

    /// Wakes the followers that had a value at this index, which has since been taken away.
    pub fn wake_for_loss(&mut self, index: u32) {
        let mut follower = self.heads[self.head_of(index)];
        while let Some(note) = self.notes.get_mut(follower as usize) {
            if note.sight.index == index && note.sight.has_value() {
                note.sight.word &= !Sight::HAS_VALUE;
                self.woken.push(follower);
            }
            follower = note.next;
        }
    }

    /// Starts to load the first note of each list. A walk down one list would wait for that before the next could begin.
    pub fn prefetch_lists(&self, indices: &[u32]) {
        for &index in indices {
            // An address that is not mapped would cost a walk of the page tables.
            let first = self.notes.len().min(self.heads[self.head_of(index)] as usize);
            prefetch(self.notes.as_ptr().wrapping_add(first).cast());
        }
    }

    /// Wakes the followers of the entity at this index, whose value is new or has changed. Losses must have been told.
    #[inline(always)]
    pub fn wake_for_change(&mut self, index: u32, generation: impl Fn() -> u32) {
        let mut next = self.heads[self.head_of(index)];
        while let Some(note) = self.notes.get_mut(next as usize) {
            let follower = core::mem::replace(&mut next, note.next);
            if note.sight.index != index {
                continue;
            }
            if note.sight.has_value() || note.sight.generation() == generation() {
                note.sight.word |= Sight::HAS_VALUE;
                self.woken.push(follower);
            } else if note.sight.generation() < generation() {
                // Its entity is gone for good, and the index's later ones should not pay for it.
                self.unlist(follower);
            }
        }
    }

    pub fn copy_from(&mut self, from: &Self) {
        copy_vec(&mut self.notes, &from.notes);
        copy_vec(&mut self.heads, &from.heads);
        (self.count, self.is_unchecked) = (from.count, from.is_unchecked);
    }

    /// Makes every follower new to the system.
    pub fn forget(&mut self) {
        self.notes.clear();
        self.heads.clear();
        (self.count, self.is_unchecked) = (0, true);
    }
}
