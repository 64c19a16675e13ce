//! Copies of a few plain values, laid out so that a loop over them vectorises.
//!
//! ```text
//! [Position; 4]        | x0 y0 | x1 y1 | x2 y2 | x3 y3 |
//! Block<Position, 4>   | x0 x1 x2 x3 | y0 y1 y2 y3 |
//! ```
//!
//! A value is cut into words, and not into fields, so a block needs no description of its type.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ptr::copy_nonoverlapping;

/// Room for `N` values.
pub struct Block<T, const N: usize>([MaybeUninit<T>; N]);

impl<T: Copy, const N: usize> Block<T, N> {
    /// It divides the size of a value. A debug build has no vectors, so it keeps values whole.
    const WORD: usize = match (size_of::<T>(), align_of::<T>()) {
        (0, _) => 1,
        (size, _) if cfg!(all(debug_assertions, not(test))) => size,
        (_, 8) => 8,
        (size, _) if size % 4 == 0 => 4,
        (size @ ..=32, _) if size % 2 == 0 => 2,
        (..=16, _) => 1,
        (size, _) => size,
    };

    /// With no values.
    #[inline(always)]
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self([const { MaybeUninit::uninit() }; N])
    }

    /// The offsets of the word and of the row are added one by one. The compiler may turn their sum into an `or`, and then
    /// not see that rows are apart.
    #[inline(always)]
    fn write(&mut self, row: usize, value: MaybeUninit<T>) {
        assert!(row < N, "row out of range");
        let (from, to) = (value.as_ptr() as *const u8, &raw mut self.0 as *mut u8);
        let mut word = 0;
        while word < const { size_of::<T>() / Self::WORD } {
            // SAFETY: the word lies in the value, and its place in the block. The bytes may be uninitialised.
            unsafe {
                copy_nonoverlapping(
                    from.add(word * Self::WORD),
                    to.add(word * N * Self::WORD).add(row * Self::WORD),
                    Self::WORD,
                )
            }
            word += 1;
        }
    }

    #[inline(always)]
    fn read(&self, row: usize) -> MaybeUninit<T> {
        assert!(row < N, "row out of range");
        let mut value = MaybeUninit::<T>::uninit();
        let (from, to) = (&raw const self.0 as *const u8, &raw mut value as *mut u8);
        let mut word = 0;
        while word < const { size_of::<T>() / Self::WORD } {
            // SAFETY: as in `write`.
            unsafe {
                copy_nonoverlapping(
                    from.add(word * N * Self::WORD).add(row * Self::WORD),
                    to.add(word * Self::WORD),
                    Self::WORD,
                )
            }
            word += 1;
        }
        value
    }

    /// Gives the first `len` rows a value each.
    #[inline(always)]
    pub(crate) fn fill(&mut self, len: usize, mut value: impl FnMut(usize) -> T) -> Full<'_, T, N> {
        let mut row = 0;
        while row < len {
            self.write(row, MaybeUninit::new(value(row)));
            row += 1;
        }
        Full { block: self, len }
    }

    /// Leaves the first `len` rows without a value.
    #[inline(always)]
    pub(crate) fn clear(&mut self, len: usize) -> Sparse<'_, T, N> {
        // A vector loop computes on the empty rows too, and stale bytes could be subnormal floats, which are slow.
        let mut row = 0;
        while row < len {
            self.write(row, MaybeUninit::zeroed());
            row += 1;
        }
        Sparse { block: self, is_present: [0; N] }
    }
}

/// A block in which each of the first rows has a value.
pub struct Full<'a, T, const N: usize> {
    block: &'a mut Block<T, N>,
    len: usize,
}

impl<T: Copy, const N: usize> Full<'_, T, N> {
    /// The value of a row.
    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        assert!(row < self.len, "row out of range");
        // SAFETY: `fill` wrote the first `len` rows, and `set` writes only values.
        unsafe { self.block.read(row).assume_init() }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, row: usize, value: T) {
        self.block.write(row, MaybeUninit::new(value));
    }
}

/// A block that has a value in every row, and can be kept. No vector of it lies in two cache lines.
#[cfg(feature = "spatial")]
#[repr(align(64))]
pub(crate) struct Filled<T, const N: usize>(Block<T, N>);

#[cfg(feature = "spatial")]
impl<T: Copy, const N: usize> Filled<T, N> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        let mut block = Block::new();
        block.fill(N, |_| value);
        Self(block)
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        // SAFETY: `new` wrote every row, and `set` writes only values.
        unsafe { self.0.read(row).assume_init() }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, value: T) {
        self.0.write(row, MaybeUninit::new(value));
    }
}

#[cfg(feature = "spatial")]
impl<T: Copy, const N: usize> Clone for Filled<T, N> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(Block(self.0.0))
    }
}

/// A block in which some rows have a value.
pub struct Sparse<'a, T, const N: usize> {
    block: &'a mut Block<T, N>,
    is_present: [u8; N],
}

impl<T: Copy, const N: usize> Sparse<'_, T, N> {
    /// The value of a row, if it has one.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Option<T> {
        let value = self.block.read(row);
        // SAFETY: only `set` marks a row as present, and it writes that row.
        if self.is_present[row] != 0 { Some(unsafe { value.assume_init() }) } else { None }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, row: usize, value: T) {
        self.block.write(row, MaybeUninit::new(value));
        self.is_present[row] = 1;
    }
}

#[cfg(test)]
mod tests {
    use core::fmt::Debug;

    use super::Block;

    fn keeps<T: Copy + PartialEq + Debug>(value: impl Fn(u8) -> T) {
        let mut block = Block::<T, 5>::new();
        let mut full = block.fill(5, |row| value(row as u8));
        full.set(2, value(9));
        assert_eq!([0, 1, 2, 3, 4].map(|row| full.get(row)), [0, 1, 9, 3, 4].map(&value));
        let mut sparse = block.clear(3);
        sparse.set(1, value(7));
        assert_eq!([0, 1, 2, 4].map(|row| sparse.get(row)), [None, Some(value(7)), None, None]);
    }

    #[test]
    fn values_of_every_size_and_alignment_come_back_whole() {
        keeps(|_| ());
        keeps(|n| [n, n + 1, n + 2]);
        keeps(|n| [n; 17]);
        keeps(|n| (n, u16::from(n) << 8, n + 1, [n; 2]));
        keeps(|n| (f32::from(n), n > 3, char::from(n)));
        keeps(|n| (n, f64::from(n) / 3.0));
        keeps(|n| (n % 2 == 0).then_some(u128::from(n) << 100 | 1));
    }
}
