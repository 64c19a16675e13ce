//! A value for each entity index, in pages, so that indices which lie far apart cost no more than those in use.

use alloc::boxed::Box;
use alloc::vec::Vec;

const PAGE: usize = 256;

#[derive(Clone)]
pub(super) struct Paged<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + Default> Paged<T> {
    #[inline]
    pub fn get(&self, index: u32) -> T {
        match self.0.get(index as usize / PAGE) {
            Some(Some(page)) => page[index as usize % PAGE],
            _ => T::default(),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> &mut T {
        let page = index as usize / PAGE;
        if self.0.len() <= page {
            self.grow(page + 1);
        }
        &mut self.0[page].get_or_insert_with(Self::new_page)[index as usize % PAGE]
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        self.0.resize(pages, None);
    }

    #[cold]
    fn new_page() -> Box<[T; PAGE]> {
        Box::new([T::default(); PAGE])
    }

    /// Every value that may not be the default.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.0.iter().flatten().flat_map(|page| page.iter().copied())
    }
}
