//! The server's end of one connection: the handshake, and what it learns from reports.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use ecsgen_runtime::Replicates;

use super::Sight;
use super::events::Held;
use super::inputs::Inputs;
use super::views::Views;
use crate::bits::Reader;
use crate::catalog::Catalog;
use crate::error::require;
use crate::limits::BURST_STEPS;
use crate::packet::{CLOCK_PARTS, Report, ToClient, ToServer};
use crate::stream::{Chunk, Sender};
use crate::{ClientId, Error, Limits};

/// A packet whose fate is not known yet.
pub(super) struct Flight {
    pub number: u64,
    pub tick: u64,
    pub chunk: Range<u64>,
    /// The slot and the travel of each record.
    pub records: Vec<(u32, u64)>,
}

/// A record in the stream.
pub(super) struct Streamed {
    pub end: u64,
    pub tick: u64,
    pub slot: u32,
    pub travel: u64,
}

pub(super) struct Peer {
    pub client: ClientId,
    /// How many connections the server had made before this one.
    serial: u32,
    /// That of the last hello that was welcomed.
    pub token: Option<u32>,
    /// Whether a report has come with that token.
    pub is_greeted: bool,
    /// The answer to the last hello.
    pub answer: Option<ToClient>,
    /// How many more packets it may send now.
    pub allowance: u32,
    /// The number of the last packet.
    pub sent: u64,
    pub flights: VecDeque<Flight>,
    pub offset: Option<i64>,
    pub views: Views,
    /// Whether the last send had no room for some record.
    pub is_short_of_room: bool,
    pub stream: Sender,
    pub streamed: VecDeque<Streamed>,
    pub held: Held,
    pub inputs: Inputs,
}

impl Peer {
    pub fn new(client: ClientId, serial: u32, sight: Sight, limits: &Limits) -> Self {
        Self {
            client,
            serial,
            token: None,
            is_greeted: false,
            answer: None,
            allowance: limits.packets_per_step.saturating_mul(BURST_STEPS),
            sent: 0,
            flights: VecDeque::new(),
            offset: None,
            views: Views::new(sight),
            is_short_of_room: false,
            stream: Sender::default(),
            streamed: VecDeque::new(),
            held: Held::default(),
            inputs: Inputs::default(),
        }
    }

    pub fn allow_a_step(&mut self, limits: &Limits) {
        let most = limits.packets_per_step.saturating_mul(BURST_STEPS);
        self.allowance = self.allowance.saturating_add(limits.packets_per_step).min(most);
    }

    pub fn receive<S: Replicates>(
        &mut self,
        catalog: &Catalog<S>,
        limits: &Limits,
        step: u64,
        packet: &[u8],
    ) -> Result<(), Error> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Error::TooFrequent)?;
        if packet.len() > limits.packet_bytes {
            return Err(Error::TooLarge { bytes: packet.len(), limit: limits.packet_bytes });
        }
        let mut from = Reader::new(packet);
        let report = match ToServer::read(&mut from)? {
            ToServer::Hello { session, schema, outlined } => {
                from.finish()?;
                return self.greet(catalog, session, Some(outlined).filter(|_| schema != catalog.hash));
            }
            ToServer::Report(report) if Some(report.token) == self.token => report,
            // It is of an earlier connection.
            ToServer::Report(_) => return Ok(()),
        };
        let inputs = self.inputs.read((catalog, limits), (self.client, report.first_input), &mut from)?;
        from.finish()?;
        require(report.receipts.newest <= self.sent, "it acknowledges a packet that was never sent")?;
        require(report.streamed <= self.stream.sent(), "it acknowledges events that were never sent")?;

        self.is_greeted = true;
        self.inputs.add(inputs);
        // The slowest report since the last send decides, so that few inputs come late.
        let offset = (step as i64).wrapping_mul(CLOCK_PARTS as i64).wrapping_sub(report.clock as i64);
        self.offset = self.offset.max(Some(offset));
        self.acknowledge(&report);
        Ok(())
    }

    /// `outlined` is given if the client has another schema.
    fn greet<S: Replicates>(&mut self, catalog: &Catalog<S>, session: u32, outlined: Option<u64>) -> Result<(), Error> {
        /// With its header, this fits the smallest packet that a client can have asked for.
        const OUTLINE_BYTES: usize = 224;

        match outlined {
            _ if self.is_greeted => Ok(()),
            Some(start) => {
                let rest = usize::try_from(start).ok().and_then(|start| catalog.outline.as_bytes().get(start..));
                let bytes = rest.into_iter().flatten().copied().take(OUTLINE_BYTES).collect();
                let length = catalog.outline.len() as u64;
                self.answer = Some(ToClient::Refusal { session, length, outline: Chunk { start, bytes } });
                Err(Error::OtherSchema(None))
            }
            None => {
                let token = session ^ self.serial.wrapping_mul(0x9E37_79B9);
                (self.token, self.answer) =
                    (Some(token), Some(ToClient::Welcome { session, token, client: self.client }));
                Ok(())
            }
        }
    }

    fn acknowledge(&mut self, Report { receipts, streamed, .. }: &Report) {
        self.stream.acknowledge(*streamed);
        while self.streamed.front().is_some_and(|record| record.end <= self.stream.acknowledged())
            && let Some(Streamed { tick, slot, travel, .. }) = self.streamed.pop_front()
        {
            self.views.get_mut(slot).into_iter().for_each(|view| view.is_streaming = false);
            self.views.pending.put(slot, true);
            self.views.acknowledge(slot, tick, travel);
        }
        let mut position = 0;
        while let Some(number) = self.flights.get(position).map(|it| it.number).filter(|&it| it <= receipts.newest) {
            // The client still takes the other packets of its latest send.
            if number >= receipts.send && !receipts.has(number) {
                position += 1;
            } else if let Some(flight) = self.flights.remove(position) {
                self.land(flight, receipts.has(number));
            }
        }
    }

    pub fn land(&mut self, Flight { tick, chunk, records, .. }: Flight, has_arrived: bool) {
        if has_arrived {
            self.views.warm(records.iter().map(|&(slot, _)| slot));
            return records.into_iter().for_each(|(slot, travel)| self.views.acknowledge(slot, tick, travel));
        }
        records.into_iter().for_each(|(slot, _)| self.views.lose(slot, tick));
        if !chunk.is_empty() {
            self.stream.lose(chunk);
        }
    }
}
