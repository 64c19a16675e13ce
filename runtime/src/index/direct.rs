//! An array with a cell for each key in a box of integers, and a list of members for each cell: rows, or entities.
//!
//! ```text
//! heads, by cell     | END |  7  | END |  2  |
//! next, by member          7 -> 4 -> END    2 -> END
//! ```
//!
//! A rebuild is one pass that neither hashes nor counts, and a look-up compares no keys.

use alloc::vec::Vec;

use crate::structure::grown;

const END: u32 = u32::MAX;
const HEAD: u32 = 1 << 31;
/// How far along a list a change looks for its place.
const SHORT: usize = 8;

/// A box of keys. Its borders are in it.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    least: [i64; 3],
    greatest: [i64; 3],
}

impl Default for Extent {
    fn default() -> Self {
        Self { least: [i64::MAX; 3], greatest: [i64::MIN; 3] }
    }
}

impl Extent {
    #[inline(always)]
    pub fn include(&mut self, key: [i64; 3]) {
        for (axis, integer) in key.into_iter().enumerate() {
            self.least[axis] = self.least[axis].min(integer);
            self.greatest[axis] = self.greatest[axis].max(integer);
        }
    }

    pub fn join(&mut self, other: Self) {
        for axis in 0..3 {
            self.least[axis] = self.least[axis].min(other.least[axis]);
            self.greatest[axis] = self.greatest[axis].max(other.greatest[axis]);
        }
    }

    /// Its length on each axis, if this many members would not be lost in it.
    pub fn sides_for(self, members: usize) -> Option<[u64; 3]> {
        let sides = [0, 1, 2].map(|axis| self.greatest[axis].abs_diff(self.least[axis]).saturating_add(1));
        let cells = sides.into_iter().fold(1, u64::saturating_mul);
        // Clearing a small array costs less for each member than hashing would, even if it is mostly empty.
        let members = members as u64;
        (cells <= (members * 8 + (members * 128).clamp(1024, 16_384)).min(HEAD.into())).then_some(sides)
    }
}

/// What points at a member: another member, or with [`HEAD`] a cell.
#[derive(Clone, Copy, Default)]
struct Link {
    from: u32,
    /// It counts only if this is the array's own, so a rebuild clears none.
    build: u32,
}

#[derive(Default)]
pub(super) struct Direct {
    pub extent: Extent,
    /// Zero if there is no array.
    sides: [u64; 3],
    heads: Vec<u32>,
    next: Vec<u32>,
    /// By member. Only removals need it, so the first change fills it.
    links: Vec<Link>,
    build: u32,
    has_links: bool,
}

impl Direct {
    pub fn has_cells(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Removes all, and takes a box for this many members. If that is too large, it has no cells and returns false.
    pub fn reset(&mut self, extent: Extent, members: usize) -> bool {
        self.extent = extent;
        self.sides = extent.sides_for(members).unwrap_or_default();
        self.heads.clear();
        self.heads.resize(self.sides.iter().product::<u64>() as usize, END);
        self.build = self.build.wrapping_add(1);
        if self.build == 0 {
            (self.links, self.build) = (Vec::new(), 1);
        }
        self.has_links = false;
        self.has_cells()
    }

    /// The cell of a key with this many integers, if it is in the box.
    #[inline(always)]
    pub fn cell(&self, key: [i64; 3], axes: usize) -> Option<usize> {
        cell(self.extent.least, self.sides, key, axes)
    }

    /// Gives a function that adds a member after a `reset`, ahead of those with its key, or else returns false.
    #[inline(always)]
    pub fn filler(&mut self, axes: usize) -> impl FnMut([i64; 3], u32) -> bool {
        let (least, sides) = (self.extent.least, self.sides);
        let (heads, next) = (self.heads.as_mut_slice(), &mut self.next);
        move |key, member| {
            let Some(cell) = cell(least, sides, key, axes) else { return false };
            *grown(next, member, || END) = core::mem::replace(&mut heads[cell], member);
            true
        }
    }

    /// Moves a member to a cell, or takes it out. In a short list it goes after those that `is_earlier` picks, which
    /// spares look-ups a sort.
    #[inline]
    pub fn put(&mut self, member: u32, cell: Option<usize>, is_earlier: impl Fn(u32) -> bool) {
        if !self.has_links {
            self.fill_links();
        }
        if let Some(link) = self.links.get_mut(member as usize).map(core::mem::take)
            && link.build == self.build
        {
            self.point(link.from, self.next[member as usize]);
        }
        if let Some(cell) = cell {
            grown(&mut self.next, member, || END);
            let (from, following) = match self.members(cell).take(SHORT).take_while(|&other| is_earlier(other)).last() {
                Some(earlier) => (earlier, self.next[earlier as usize]),
                None => (HEAD | cell as u32, self.heads[cell]),
            };
            self.point(member, following);
            self.point(from, member);
        }
    }

    #[inline(always)]
    fn point(&mut self, from: u32, to: u32) {
        let links = if from & HEAD == 0 { &mut self.next } else { &mut self.heads };
        links[(from & !HEAD) as usize] = to;
        if to != END {
            *grown(&mut self.links, to, Link::default) = Link { from, build: self.build };
        }
    }

    #[cold]
    fn fill_links(&mut self) {
        for cell in 0..self.heads.len() {
            let (mut from, mut member) = (HEAD | cell as u32, self.heads[cell]);
            while member != END {
                self.point(from, member);
                (from, member) = (member, self.next[member as usize]);
            }
        }
        self.has_links = true;
    }

    #[inline(always)]
    pub fn members(&self, cell: usize) -> impl Iterator<Item = u32> {
        let mut member = self.heads[cell];
        core::iter::from_fn(move || self.next.get(member as usize).map(|&next| core::mem::replace(&mut member, next)))
    }
}

#[inline(always)]
fn cell(least: [i64; 3], sides: [u64; 3], key: [i64; 3], axes: usize) -> Option<usize> {
    let mut cell = 0;
    for axis in (0..axes).rev() {
        let offset = key[axis].wrapping_sub(least[axis]) as u64;
        if offset >= sides[axis] {
            return None;
        }
        cell = cell * sides[axis] + offset;
    }
    Some(cell as usize)
}
