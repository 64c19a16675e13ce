//! Putting commands and requests in order afterwards, for a loop that makes its calls in another.

use alloc::vec::Vec;

use super::{Queue, Requests};

/// The pair or row that each of a system's commands came from, and each of its requests.
#[derive(Default)]
pub struct Origins([Vec<u32>; 2]);

impl Origins {
    /// After a call: how many commands and requests there are, if it has added any.
    #[inline(always)]
    pub fn note(&mut self, origin: u32, commands: Option<usize>, requests: Option<usize>) {
        if let Some(count) = commands {
            self.0[0].resize(count, origin);
        }
        if let Some(count) = requests {
            self.0[1].resize(count, origin);
        }
    }

    /// Whether there is more than one origin to sort by. Those of one must be adjacent.
    #[inline(always)]
    pub(crate) fn is_unsorted(&self) -> bool {
        self.0.iter().any(|origins| origins.first() != origins.last())
    }

    /// Sorts the commands and requests by the rank of their origins, and keeps the order of equals.
    pub(crate) fn sort<W, P, R: Ord + Copy>(
        &self,
        rank: impl Fn(u32) -> R,
        queue: &mut Queue<W>,
        requests: &mut Requests<W, P>,
    ) {
        let [of_commands, of_requests] = self.0.each_ref().map(|origins| origins.iter().map(|&origin| rank(origin)));
        queue.sort_by(of_commands);
        let mut ranked = Vec::from_iter(of_requests.zip(requests.waiting.drain(..)));
        ranked.sort_by_key(|(rank, _)| *rank);
        requests.waiting.extend(ranked.into_iter().map(|(_, request)| request));
    }

    #[cfg(feature = "parallel")]
    pub(super) fn append(&mut self, later: Self) {
        self.0.iter_mut().zip(later.0).for_each(|(origins, later)| origins.extend(later));
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}
