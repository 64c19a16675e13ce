//! What can go wrong.

use alloc::string::String;
use core::fmt;

/// Why a packet or a call was refused, or a client dropped. What was refused has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The packet is not one that the other end could have sent.
    Malformed(&'static str),
    /// A packet or an input has more bytes than the limit.
    TooLarge {
        /// How many it has.
        bytes: usize,
        /// How many it may have.
        limit: usize,
    },
    /// Packets or inputs come faster than the [`Limits`](crate::Limits) allow.
    TooFrequent,
    /// The server has no client of this number.
    UnknownClient(u64),
    /// The two ends replicate different things. A client is told the difference, a line for each item.
    OtherSchema(Option<String>),
    /// The server's world has been given another value of a replicated constant since the client connected.
    ChangedConstants,
    /// More events and large values wait than [`Limits::backlog_bytes`](crate::Limits::backlog_bytes).
    Backlog,
    /// The index of a replicated entity is not below [`Limits::entities`](crate::Limits::entities).
    TooManyEntities,
    /// A value of a type of yours would not be serialised.
    Unsendable {
        /// The item that holds it.
        item: &'static str,
        /// What serde said.
        cause: String,
    },
    /// The event is not an input with `replicate`, or holds a float that is not finite.
    BadInput(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(why) => write!(f, "a packet is malformed: {why}"),
            Self::TooLarge { bytes, limit } => write!(f, "{bytes} bytes are more than the {limit} that fit a packet"),
            Self::TooFrequent => f.write_str("packets or inputs come faster than the limits allow"),
            Self::UnknownClient(client) => write!(f, "client {client} is not connected"),
            Self::OtherSchema(None) => f.write_str("the client has another schema, and is being told the difference"),
            Self::OtherSchema(Some(difference)) => write!(f, "the server has another schema:\n{difference}"),
            Self::ChangedConstants => f.write_str("the server has reloaded a replicated constant with another value"),
            Self::Backlog => f.write_str("more events and large values wait than `Limits::backlog_bytes`"),
            Self::TooManyEntities => f.write_str("the world has more entities than `Limits::entities`"),
            Self::Unsendable { item, cause } => write!(f, "a value of `{item}` cannot be sent: {cause}"),
            Self::BadInput(why) => write!(f, "the input cannot be sent: {why}"),
        }
    }
}

impl core::error::Error for Error {}

/// The error of every reader of packets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Malformed(pub &'static str);

impl From<Malformed> for Error {
    fn from(Malformed(why): Malformed) -> Self {
        Self::Malformed(why)
    }
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(Malformed(otherwise)) }
}
