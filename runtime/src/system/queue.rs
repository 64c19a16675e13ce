//! Commands that wait for a flush.
//!
//! Each is a closure, stored by value after a pointer to its functions. So a command takes the room of its own values,
//! however large the schema's others are, and only the commands that a game gives are compiled.
//!
//! ```text
//! | applied | &Functions | closure | &Functions | closure |
//!           ^ head
//! ```
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use crate::Error;

/// The commands of one system that could not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there have been.
    pub count: u64,
    /// Why the latest could not.
    pub last: Option<Error>,
}

impl Skipped {
    #[inline(always)]
    pub(crate) fn note<T>(&mut self, result: Result<T, Error>) {
        if let Err(error) = result {
            *self = Self { count: self.count + 1, last: Some(error) };
        }
    }
}

struct Functions<W> {
    size: usize,
    /// Moves the closure out of the queue, and then calls it or, with `None`, drops it.
    consume: unsafe fn(*const u8, Option<(&mut W, &mut Skipped)>),
}

/// Commands for a world of type `W`, first in and first out.
pub struct Queue<W> {
    bytes: Vec<MaybeUninit<u8>>,
    head: usize,
    len: usize,
    world: PhantomData<fn(&mut W)>,
}

impl<W> Default for Queue<W> {
    fn default() -> Self {
        Self { bytes: Vec::new(), head: 0, len: 0, world: PhantomData }
    }
}

impl<W> Queue<W> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, command: impl FnOnce(&mut W, &mut Skipped) + Send + 'static) {
        // SAFETY: the command is `Send`.
        unsafe { self.push_unchecked(command) }
    }

    /// # Safety
    /// Unless the command is `Send`, it must be applied or dropped on this thread.
    #[inline(always)]
    pub(crate) unsafe fn push_unchecked<F: FnOnce(&mut W, &mut Skipped) + 'static>(&mut self, command: F) {
        unsafe fn consume<W, F: FnOnce(&mut W, &mut Skipped)>(bytes: *const u8, world: Option<(&mut W, &mut Skipped)>) {
            // SAFETY: `pop` gives each stored closure's address once.
            let command = unsafe { bytes.cast::<F>().read_unaligned() };
            if let Some((world, skipped)) = world {
                command(world, skipped);
            }
        }

        let functions: *const Functions<W> = const { &Functions { size: size_of::<F>(), consume: consume::<W, F> } };
        let size = size_of_val(&functions) + size_of::<F>();
        if self.bytes.capacity() - self.bytes.len() < size {
            self.make_room(size);
        }
        // SAFETY: there is room for both, and the length covers them only once they are written.
        unsafe {
            let end = self.bytes.as_mut_ptr().add(self.bytes.len()).cast::<*const Functions<W>>();
            end.write_unaligned(functions);
            end.add(1).cast::<F>().write_unaligned(command);
            self.bytes.set_len(self.bytes.len() + size);
        }
        self.len += 1;
    }

    /// An observer's queue may never be empty while a chain lasts.
    #[cold]
    fn make_room(&mut self, size: usize) {
        self.bytes.drain(..core::mem::take(&mut self.head));
        self.bytes.reserve(size.max(self.bytes.len()));
    }

    /// Gives up the first command. Its bytes stay in place until the next push.
    #[inline(always)]
    fn pop(&mut self) -> Option<(&Functions<W>, *const u8)> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: a command starts at `head`, with a pointer to a constant.
        let (functions, closure) = unsafe {
            let start = self.bytes.as_ptr().add(self.head).cast::<*const Functions<W>>();
            (&*start.read_unaligned(), start.add(1).cast::<u8>())
        };
        self.head += size_of::<*const Functions<W>>() + functions.size;
        if self.len == 0 {
            self.head = 0;
            self.bytes.clear();
        }
        Some((functions, closure))
    }

    /// Applies the first command of a queue that the world holds, and returns whether there was one.
    #[inline(always)]
    pub(crate) fn apply_first(world: &mut W, queue: impl FnOnce(&mut W) -> &mut Self, skipped: &mut Skipped) -> bool {
        let Some((&Functions { consume, .. }, closure)) = queue(world).pop() else { return false };
        // SAFETY: the closure is read before it is called, and so before anything can push.
        unsafe { consume(closure, Some((world, skipped))) };
        true
    }

    /// Applies commands that cannot fail, from a queue that the world does not hold.
    pub(crate) fn apply(mut self, world: &mut W) {
        while let Some((&Functions { consume, .. }, closure)) = self.pop() {
            // SAFETY: nothing pushes meanwhile.
            unsafe { consume(closure, Some((world, &mut Skipped::default()))) }
        }
    }

    /// Sorts the commands by a rank for each, and keeps the order of equals.
    pub(super) fn sort_by<R: Ord + Copy>(&mut self, mut ranks: impl Iterator<Item = R>) {
        let (mut commands, mut start) = (Vec::new(), self.head);
        while start < self.bytes.len() {
            // SAFETY: a command starts here, with a pointer to a constant.
            let functions = unsafe { &*self.bytes.as_ptr().add(start).cast::<*const Functions<W>>().read_unaligned() };
            let end = start + size_of::<*const Functions<W>>() + functions.size;
            commands.push((ranks.next(), start..end));
            start = end;
        }
        commands.sort_by_key(|(rank, _)| *rank);
        let sorted = Vec::from_iter(commands.into_iter().map(|(_, range)| &self.bytes[range])).concat();
        self.bytes[self.head..].copy_from_slice(&sorted);
    }

    /// Drops every command, even if dropping one panics.
    pub(crate) fn clear(&mut self) {
        if self.len > 0 {
            drop(core::mem::take(self));
        }
    }

    pub(crate) fn append(&mut self, mut later: Self) {
        self.bytes.extend_from_slice(&later.bytes[later.head..]);
        self.len += core::mem::take(&mut later.len);
    }
}

impl<W> Drop for Queue<W> {
    fn drop(&mut self) {
        /// Goes on with the rest after a panic, as a `Vec` does.
        struct Rest<'a, W>(&'a mut Queue<W>);

        impl<W> Drop for Rest<'_, W> {
            fn drop(&mut self) {
                self.0.clear();
            }
        }

        let rest = Rest(self);
        while let Some((functions, closure)) = rest.0.pop() {
            // SAFETY: nothing pushes meanwhile.
            unsafe { (functions.consume)(closure, None) }
        }
    }
}
