//! Typed indices, and the list that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub trait Idx: Copy + Ord {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! indices {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl Idx for $name {
            fn new(index: usize) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }
    )*};
}

indices!(EnumId TypeId ComponentId ResourceId EventId PartitionId StateId ArchetypeId TableId RelationId QueryId);
indices!(StageId SystemId LocalId ModuleId InputId ColumnId KernelId);

/// A `Vec` that only its own index type can index.
#[derive(Clone, Debug)]
pub struct List<I, T>(Vec<T>, PhantomData<I>);

impl<I: Idx, T> List<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the command line asks"))]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> + Clone {
        Entries { items: self.0.iter(), index: 0, id: PhantomData }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }

    pub fn into_values(self) -> std::vec::IntoIter<T> {
        self.0.into_iter()
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }
}

/// Unlike a `Zip`, it adds no code to each loop that is compiled over it.
struct Entries<'a, I, T> {
    items: std::slice::Iter<'a, T>,
    index: usize,
    id: PhantomData<I>,
}

impl<I, T> Clone for Entries<'_, I, T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), ..*self }
    }
}

impl<'a, I: Idx, T> Iterator for Entries<'a, I, T> {
    type Item = (I, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.items.next()?;
        self.index += 1;
        Some((I::new(self.index - 1), item))
    }
}

impl<I, T> Default for List<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for List<I, T> {
    fn from_iter<A: IntoIterator<Item = T>>(items: A) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I: Idx, T> Index<I> for List<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Idx, T> IndexMut<I> for List<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
