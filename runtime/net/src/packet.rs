//! The headers of packets.
//!
//! ```text
//! client                                   server
//!   Hello: session, hash of the schema  ->
//!                                       <-  Welcome: session, token   or   Refusal: a part of its outline
//!   Report: token, receipts, inputs     ->
//!                                       <-  Update: token, a chunk of the stream, records
//! ```
//!
//! A client chooses the session and the server the token, so neither takes a late packet of an earlier connection.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::ClientId;
use crate::bits::{Bits, Reader, unzigzag, zigzag};
use crate::error::{Malformed, require};
use crate::stream::Chunk;

/// A clock counts in this many parts of a step.
pub(crate) const CLOCK_PARTS: f64 = 16.0;

/// A hello and a refusal must keep their forms in later versions of the protocol, for the difference to be told.
pub(crate) enum ToServer {
    Hello {
        session: u32,
        schema: u64,
        /// How much of the server's outline it has, after a refusal.
        outlined: u64,
    },
    /// The inputs follow.
    Report(Report),
}

pub(crate) struct Report {
    pub token: u32,
    /// The time since the client was made.
    pub clock: u64,
    pub receipts: Receipts,
    /// How much of the stream it has.
    pub streamed: u64,
    /// How many inputs came before those of this packet.
    pub first_input: u64,
}

impl ToServer {
    pub fn write(&self, out: &mut Bits) {
        out.flag(matches!(self, Self::Report(_)));
        match self {
            Self::Hello { session, schema, outlined } => {
                out.put((*session).into(), 32);
                out.put(*schema, 64);
                out.number(*outlined);
            }
            Self::Report(Report { token, clock, receipts, streamed, first_input }) => {
                out.put((*token).into(), 32);
                out.number(*clock);
                receipts.write(out);
                out.number(*streamed);
                out.number(*first_input);
            }
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (is_report, id) = (from.flag()?, from.get(32)? as u32);
        Ok(match is_report {
            false => Self::Hello { session: id, schema: from.get(64)?, outlined: from.counter()? },
            true => Self::Report(Report {
                token: id,
                clock: from.counter()?,
                receipts: Receipts::read(from)?,
                streamed: from.counter()?,
                first_input: from.counter()?,
            }),
        })
    }
}

pub(crate) enum ToClient {
    Refusal {
        session: u32,
        length: u64,
        outline: Chunk,
    },
    Welcome {
        session: u32,
        token: u32,
        client: ClientId,
    },
    /// The records follow.
    Update(Update),
}

pub(crate) struct Update {
    pub token: u32,
    /// Packets count from 1.
    pub number: u64,
    /// How many packets of the same send come before it.
    pub part: u64,
    /// How many steps the server had completed.
    pub step: u64,
    /// In the first packet of a send.
    pub lead: Option<Lead>,
    pub chunk: Chunk,
}

#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub is_paused: bool,
    /// The server's step when a report came, less that report's clock.
    pub offset: Option<i64>,
    /// How many of the client's inputs steps have had, and how many more wait at the server.
    pub inputs_used: u64,
    pub inputs_waiting: u64,
}

impl ToClient {
    pub fn write(&self, out: &mut Bits) {
        match self {
            Self::Refusal { session, length, outline } => {
                out.put(u64::from(*session) << 2, 34);
                out.number(*length);
                outline.write(out);
            }
            Self::Welcome { session, token, client } => {
                out.put(u64::from(*session) << 2 | 1, 34);
                out.put((*token).into(), 32);
                out.put(*client, 64);
            }
            Self::Update(Update { token, number, part, step, lead, chunk }) => {
                out.put(u64::from(*token) << 2 | 2, 34);
                out.number(*number);
                out.small(*part, 0);
                out.number(*step);
                if let Some(lead) = lead {
                    out.flag(lead.is_paused);
                    out.flag(lead.offset.is_some());
                    lead.offset.into_iter().for_each(|offset| out.number(zigzag(offset)));
                    out.number(lead.inputs_used);
                    out.small(lead.inputs_waiting, 0);
                }
                chunk.write(out);
            }
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (kind, id) = (from.get(2)?, from.get(32)? as u32);
        match kind {
            0 => Ok(Self::Refusal { session: id, length: from.counter()?, outline: Chunk::read(from)? }),
            1 => Ok(Self::Welcome { session: id, token: from.get(32)? as u32, client: from.get(64)? }),
            2 => {
                let (number, part, step) = (from.counter()?, from.small(0)?, from.counter()?);
                require(part < number.min(64), "a send has no such part")?;
                let lead = if part == 0 { Some(Lead::read(from)?) } else { None };
                Ok(Self::Update(Update { token: id, number, part, step, lead, chunk: Chunk::read(from)? }))
            }
            _ => Err(Malformed("there is no such kind of packet")),
        }
    }
}

impl Lead {
    fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self {
            is_paused: from.flag()?,
            offset: if from.flag()? { Some(unzigzag(from.number()?)) } else { None },
            inputs_used: from.counter()?,
            inputs_waiting: from.small(0)?,
        })
    }
}

/// Which of the latest packets a client has taken. It takes none of an earlier send than one that it has, so what it
/// holds of an entity only ever gets newer.
#[derive(Clone, Default)]
pub(crate) struct Receipts {
    /// The highest number, or 0.
    pub newest: u64,
    /// The first number of that packet's send.
    pub send: u64,
    /// From the newest back.
    taken: VecDeque<bool>,
}

impl Receipts {
    const REMEMBERED: usize = 256;
    const MOST_RUNS: usize = 32;

    pub fn has(&self, number: u64) -> bool {
        let age = self.newest.checked_sub(number).and_then(|age| usize::try_from(age).ok());
        age.and_then(|age| self.taken.get(age)) == Some(&true)
    }

    pub fn wants(&self, update: &Update) -> bool {
        update.number - update.part >= self.send && !self.has(update.number)
    }

    pub fn note(&mut self, update: &Update) {
        let newer = update.number.saturating_sub(self.newest);
        (0..newer.min(Self::REMEMBERED as u64)).for_each(|_| self.taken.push_front(false));
        self.taken.truncate(Self::REMEMBERED);
        (self.newest, self.send) = (self.newest + newer, update.number - update.part);
        self.taken.get_mut((self.newest - update.number) as usize).into_iter().for_each(|taken| *taken = true);
    }

    fn write(&self, out: &mut Bits) {
        out.number(self.newest);
        out.small(self.newest - self.send, 0);
        let taken = Vec::from_iter(self.taken.iter().copied());
        let runs = Vec::from_iter(taken.chunk_by(|a, b| a == b).take(Self::MOST_RUNS));
        out.small(runs.len() as u64, 0);
        runs.iter().for_each(|run| out.small(run.len() as u64 - 1, 0));
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (newest, mut taken) = (from.counter()?, VecDeque::new());
        let send = newest.checked_sub(from.small(0)?).ok_or(Malformed("a send has no such part"))?;
        for run in 0..from.count(1)? {
            let length = from.small(0)? + 1;
            require(length <= (Self::REMEMBERED - taken.len()) as u64, "it has too many receipts")?;
            taken.extend((0..length).map(|_| run % 2 == 0));
        }
        Ok(Self { newest, send, taken })
    }
}

/// What a record says of its slot. Slot 0 has the resources, and each other the entity whose index is one less.
///
/// | After the kind | For |
/// |---|---|
/// | The generation, the layout and whether the client owns it; then each part, whole | `Whole` |
/// | For each part, whether it has changed; if it is optional, whether it comes whole; then which leaves follow | `Changes` |
///
/// The numbers in `Changes` come as their low bits, and the client takes the nearest value that has those. Before the
/// first of them, [`NEARNESS_BITS`] give how many bits that takes, or 0 if they come whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RecordKind {
    Changes,
    Whole,
    Gone,
}

pub(crate) const NEARNESS_BITS: u32 = 4;

impl RecordKind {
    #[inline]
    pub fn write(self, out: &mut Bits) {
        match self {
            Self::Changes => out.put(0, 1),
            Self::Whole => out.put(0b01, 2),
            Self::Gone => out.put(0b11, 2),
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(match from.flag()? {
            false => Self::Changes,
            true if from.flag()? => Self::Gone,
            true => Self::Whole,
        })
    }
}

/// The slots of a packet's records, each as its distance from the one before.
pub(crate) struct Slots {
    /// The order of the code, which suits the usual distance.
    order: u32,
    next: u32,
}

impl Slots {
    /// The most bits that one slot and the end take.
    pub const LONGEST: usize = 96;
    const END: u64 = 0;
    const RESTART: u64 = 1;

    pub fn start(usual_distance: u32, out: &mut Bits) -> Self {
        let order = usual_distance.max(1).ilog2().clamp(1, 15);
        out.put(order.into(), 4);
        Self { order, next: 0 }
    }

    #[inline]
    pub fn put(&mut self, slot: u32, out: &mut Bits) {
        if slot < self.next {
            out.small(Self::RESTART, self.order);
            self.next = 0;
        }
        out.small(u64::from(slot - self.next) + 2, self.order);
        self.next = slot + 1;
    }

    pub fn end(self, out: &mut Bits) {
        out.small(Self::END, self.order);
    }

    pub fn read_start(from: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self { order: from.get(4)? as u32, next: 0 })
    }

    pub fn read(&mut self, from: &mut Reader<'_>, most: u32) -> Result<Option<u32>, Malformed> {
        loop {
            match from.small(self.order)? {
                Self::END => return Ok(None),
                Self::RESTART => self.next = 0,
                distance => {
                    let slot = u64::from(self.next) + distance - 2;
                    require(slot <= most.into(), "an entity's index is beyond the limit")?;
                    self.next = slot as u32 + 1;
                    return Ok(Some(slot as u32));
                }
            }
        }
    }
}
