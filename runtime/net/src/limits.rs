//! The bounds on packets, memory and work.

/// The bounds on packets, memory and work. Give a server and its clients the same; the handshake compares
/// `packet_bytes`, `entities` and `inputs_per_step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes in a packet, either way, from 256 to 65,536. Default: 1,200. A larger packet or input is an
    /// error, and a larger value is sent in pieces.
    pub packet_bytes: usize,
    /// The most packets that one [`Server::send`](crate::Server::send) gives a client, from 1 to 64. Default: 8. Past
    /// that, priorities decide which entities wait.
    pub packets_per_send: usize,
    /// How many packets a server takes from a client in a step, on average. Default: 8. A client can save up for 32
    /// steps. More are [`Error::TooFrequent`](crate::Error::TooFrequent).
    pub packets_per_step: u32,
    /// How many inputs of one client a step gets. Others wait. Default: 16. More than 1,024 that wait are an error.
    pub inputs_per_step: usize,
    /// The most bytes of events and large values that may wait for one client. Default: 4 MiB. Past that, `send`
    /// disconnects the client.
    pub backlog_bytes: usize,
    /// The server's entities have indices below this, and a client's own from here up. At most 2²⁹. Default: 2²⁰. If
    /// the server has more, `send` disconnects every client.
    pub entities: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            packet_bytes: 1200,
            packets_per_send: 8,
            packets_per_step: 8,
            inputs_per_step: 16,
            backlog_bytes: 4 << 20,
            entities: 1 << 20,
        }
    }
}

impl Limits {
    #[track_caller]
    pub(crate) fn assert_valid(&self) {
        assert!((256..=65_536).contains(&self.packet_bytes), "`packet_bytes` must be from 256 to 65,536");
        assert!((1..=64).contains(&self.packets_per_send), "`packets_per_send` must be from 1 to 64");
        assert!(self.packets_per_step >= 2, "`packets_per_step` must be at least 2, which a client may send");
        assert!(self.inputs_per_step >= 1, "`inputs_per_step` must be at least 1");
        assert!(self.entities <= 1 << 29, "`entities` must be at most 2^29");
    }

    /// The bits that any packet has room for after its header.
    pub(crate) fn room(&self) -> usize {
        (self.packet_bytes - HEADER_BYTES) * 8
    }
}

/// No header of a packet with data is longer.
const HEADER_BYTES: usize = 96;

/// The most steps by which a client is ahead of what it has heard.
pub(crate) const MOST_STEPS_AHEAD: u64 = 128;

/// The most inputs of one client that wait, at either end.
pub(crate) const MOST_INPUTS: usize = 1024;

/// For how many steps a client can save up its allowance of packets.
pub(crate) const BURST_STEPS: u32 = 32;

/// The bytes of the longest outline of a schema that a client takes.
pub(crate) const LONGEST_OUTLINE: u64 = 1 << 20;
