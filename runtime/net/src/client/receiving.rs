//! Reading the server's packets. Each is checked in full before any of it counts.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ecsgen_runtime::Replicates;

use super::mirror::Mirror;
use super::{Client, Handshake};
use crate::Error;
use crate::bits::Reader;
use crate::error::{Malformed, require};
use crate::limits::LONGEST_OUTLINE;
use crate::packet::{Slots, ToClient, Update};
use crate::stream::Chunk;

#[derive(Default)]
struct News {
    records: BTreeMap<u32, Option<Mirror>>,
    /// The position of each among the outgoing events, and its bytes.
    events: Vec<(usize, Vec<u8>)>,
}

impl<S: Replicates> Client<S> {
    /// Takes a packet from the server. The world gets what it holds in the next [`update`](Self::update). One that is
    /// late, repeated or of an earlier connection is passed over.
    ///
    /// # Errors
    /// If the server has another schema, the packet is malformed or too large, or events have piled up with no update.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        if packet.len() > self.limits.packet_bytes {
            return Err(Error::TooLarge { bytes: packet.len(), limit: self.limits.packet_bytes });
        }
        let mut from = Reader::new(packet);
        match (ToClient::read(&mut from)?, &self.handshake) {
            (ToClient::Refusal { session, length, outline }, Handshake::Greeting(_)) if session == self.session => {
                from.finish()?;
                self.hear_refusal(length, &outline)
            }
            (ToClient::Welcome { session, token, client }, Handshake::Greeting(_)) if session == self.session => {
                from.finish()?;
                self.handshake = Handshake::Welcomed { token, client };
                Ok(())
            }
            (ToClient::Update(update), Handshake::Welcomed { token, .. }) if update.token == *token => {
                if self.receipts.wants(&update) { self.hear_update(&update, from) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn hear_refusal(&mut self, length: u64, chunk: &Chunk) -> Result<(), Error> {
        require(length <= LONGEST_OUTLINE && chunk.range().end <= length, "the server's outline is too long")?;
        let Handshake::Greeting(outline) = &mut self.handshake else { return Ok(()) };
        if chunk.start == outline.len() as u64 {
            outline.extend(&chunk.bytes);
        }
        if (outline.len() as u64) < length {
            return Ok(());
        }
        let difference = self.catalog.difference(&String::from_utf8_lossy(outline));
        self.handshake = Handshake::Refused;
        Err(Error::OtherSchema(Some(difference)))
    }

    fn hear_update(&mut self, update: &Update, mut from: Reader<'_>) -> Result<(), Error> {
        let (mut news, mut slots) = (News::default(), Slots::read_start(&mut from)?);
        while let Some(slot) = slots.read(&mut from, self.limits.entities)? {
            self.read_record(slot, &mut from, &mut news)?;
        }
        from.finish()?;
        let messages = self.stream.preview(&update.chunk, self.limits.backlog_bytes)?;
        messages.iter().try_for_each(|message| self.read_message(message, &mut news))?;
        let arrived = update.lead.map_or(0, |lead| lead.inputs_used + lead.inputs_waiting);
        require(arrived <= self.inputs.total(), "it acknowledges inputs that were never sent")?;
        let event_bytes =
            self.event_bytes + news.events.iter().map(|event| size_of_val(event) + event.1.len()).sum::<usize>();
        if self.event_bytes > self.limits.backlog_bytes && event_bytes > self.event_bytes {
            return Err(Error::Backlog);
        }

        self.receipts.note(update);
        self.stream.accept(&update.chunk, &messages);
        self.clock.hear(update);
        self.inputs.arrived = self.inputs.arrived.max(arrived);
        if let Some(lead) = update.lead {
            (self.base, self.has_new_base) = (Some((update.step, lead.inputs_used)), true);
        }
        news.records.into_iter().for_each(|(slot, mirror)| self.replica.put(slot, mirror));
        self.events.extend(news.events);
        self.event_bytes = event_bytes;
        Ok(())
    }

    fn read_record(&self, slot: u32, from: &mut Reader<'_>, news: &mut News) -> Result<(), Malformed> {
        let mirror = Mirror::read(&self.catalog, slot, self.replica.mirrors.get(&slot), from)?;
        // A record of a few bits copies a whole mirror, so repeats could ask for gigabytes.
        require(news.records.insert(slot, mirror).is_none(), "it has two records of one entity")
    }

    fn read_message(&self, message: &[u8], news: &mut News) -> Result<(), Malformed> {
        let mut from = Reader::new(message);
        match from.small(0)?.checked_sub(1) {
            None => {
                let slot = from.number()?;
                require(slot <= self.limits.entities.into(), "an entity's index is beyond the limit")?;
                self.read_record(slot as u32, &mut from, news)?;
            }
            Some(kind) => {
                require(kind < self.catalog.outgoing.len() as u64, "there is no such event")?;
                let (event, mut saved) = (&self.catalog.outgoing[kind as usize], Vec::new());
                event.form.unpack(&mut from, None, &mut saved)?;
                require((event.handles)(&saved).is_some(), "an event is not valid")?;
                news.events.push((kind as usize, saved));
            }
        }
        from.finish()
    }
}
