//! Messages that reach a client once and in order, however long they are: events, and records too large for a packet.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use crate::bits::{Bits, Reader};
use crate::error::{Malformed, require};

/// How far beyond what has been acknowledged bytes are sent.
pub(crate) const WINDOW: u64 = 1 << 16;

/// While no more than this is unacknowledged, each send repeats it, so that a lost packet delays no event.
const REPEATED: u64 = 32;

/// The bytes of the length before each message.
const PREFIX: usize = 4;

/// Some bytes of the stream, and where they start.
#[derive(Default)]
pub(crate) struct Chunk {
    pub start: u64,
    pub bytes: Vec<u8>,
}

impl Chunk {
    pub fn write(&self, out: &mut Bits) {
        out.blob(self.bytes.iter().copied());
        if !self.bytes.is_empty() {
            out.number(self.start);
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        let bytes = from.blob()?;
        Ok(Self { start: if bytes.is_empty() { 0 } else { from.counter()? }, bytes })
    }

    pub fn range(&self) -> Range<u64> {
        self.start..self.start + self.bytes.len() as u64
    }
}

#[derive(Default)]
pub(crate) struct Sender {
    /// All from `acknowledged` on.
    bytes: VecDeque<u8>,
    acknowledged: u64,
    /// The first byte that has never been sent.
    unsent: u64,
    lost: Vec<Range<u64>>,
}

impl Sender {
    pub fn backlog(&self) -> usize {
        self.bytes.len()
    }

    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    pub fn sent(&self) -> u64 {
        self.unsent
    }

    /// Returns where the message ends.
    pub fn push(&mut self, message: &[u8]) -> u64 {
        self.bytes.extend((message.len() as u32).to_le_bytes());
        self.bytes.extend(message);
        self.acknowledged + self.bytes.len() as u64
    }

    pub fn acknowledge(&mut self, up_to: u64) {
        self.bytes.drain(..up_to.saturating_sub(self.acknowledged) as usize);
        self.acknowledged = self.acknowledged.max(up_to);
    }

    pub fn lose(&mut self, range: Range<u64>) {
        if range.end > self.acknowledged {
            self.lost.push(range);
        }
    }

    pub fn begin_send(&mut self) {
        self.lost.retain(|range| range.end > self.acknowledged);
        if self.unsent - self.acknowledged <= REPEATED {
            self.lost.clear();
            self.lost.extend(Some(self.acknowledged..self.unsent).filter(|range| !range.is_empty()));
        }
    }

    pub fn has_more(&self) -> bool {
        !self.lost.is_empty() || self.unsent < self.sendable()
    }

    fn sendable(&self) -> u64 {
        self.acknowledged + (self.bytes.len() as u64).min(WINDOW)
    }

    /// Up to `most` bytes to send, from the first that is lost or new. They run on through any others that fit, since
    /// a packet has one chunk.
    pub fn take(&mut self, most: usize) -> Chunk {
        let new = Some(self.unsent..self.sendable()).filter(|range| !range.is_empty());
        let wanted = || self.lost.iter().chain(&new);
        let start = wanted().map(|range| range.start).min().unwrap_or(self.unsent).max(self.acknowledged);
        let limit = start + most as u64;
        let end = wanted().filter(|range| range.start < limit).map(|range| range.end.min(limit)).max().unwrap_or(start);
        self.lost.retain_mut(|range| {
            range.start = range.start.max(end);
            range.start < range.end
        });
        self.unsent = self.unsent.max(end);
        let within = (start - self.acknowledged) as usize..(end - self.acknowledged) as usize;
        Chunk { start, bytes: self.bytes.range(within).copied().collect() }
    }
}

#[derive(Default)]
pub(crate) struct Receiver {
    /// How many bytes have come with no gap.
    received: u64,
    /// The last of those, which make no whole message yet.
    partial: Vec<u8>,
    /// The bytes from `received` on.
    ahead: VecDeque<Option<u8>>,
}

impl Receiver {
    pub fn received(&self) -> u64 {
        self.received
    }

    /// The bytes that the chunk would add to those that have come with no gap.
    fn gained(&self, chunk: &Chunk) -> Vec<u8> {
        let byte_at = |position: u64| {
            let in_chunk = position.checked_sub(chunk.start).and_then(|at| chunk.bytes.get(usize::try_from(at).ok()?));
            self.ahead.get((position - self.received) as usize).copied().flatten().or(in_chunk.copied())
        };
        (self.received..).map_while(byte_at).collect()
    }

    /// The messages that the chunk would complete, none of which may be longer than `most`.
    pub fn preview(&self, chunk: &Chunk, most: usize) -> Result<Vec<Vec<u8>>, Malformed> {
        require(chunk.range().end <= self.received + WINDOW, "a part of the stream is too far ahead")?;
        let (gained, mut messages) = (self.gained(chunk), Vec::new());
        let (mut bytes, mut left) = (self.partial.iter().chain(&gained).copied(), self.partial.len() + gained.len());
        while left >= PREFIX {
            let length = u32::from_le_bytes(core::array::from_fn(|_| bytes.next().unwrap_or(0))) as usize;
            require(length <= most, "a message is longer than the backlog may be")?;
            let Some(rest) = (left - PREFIX).checked_sub(length) else { break };
            messages.push(bytes.by_ref().take(length).collect());
            left = rest;
        }
        Ok(messages)
    }

    /// Takes in a chunk whose `messages` have been dealt with.
    pub fn accept(&mut self, chunk: &Chunk, messages: &[Vec<u8>]) {
        let gained = self.gained(chunk);
        self.received += gained.len() as u64;
        self.ahead.drain(..gained.len().min(self.ahead.len()));
        self.partial.extend(gained);
        self.partial.drain(..messages.iter().map(|message| PREFIX + message.len()).sum::<usize>());
        for (position, &byte) in chunk.range().zip(&chunk.bytes).filter(|(position, _)| *position >= self.received) {
            let offset = (position - self.received) as usize;
            self.ahead.resize(self.ahead.len().max(offset + 1), None);
            self.ahead[offset] = Some(byte);
        }
    }
}
