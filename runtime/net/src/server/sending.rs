//! Choosing one client's records, and filling its packets.

use alloc::vec::Vec;
use core::ops::Range;

use ecsgen_runtime::{Replicates, World};

use super::Priority;
use super::peer::{Flight, Peer, Streamed};
use super::sharing::Shared;
use super::table::Table;
use super::writing::is_behind;
use crate::Limits;
use crate::bits::Bits;
use crate::catalog::Catalog;
use crate::packet::{Lead, Slots, ToClient, Update};
use crate::stream::WINDOW;

/// What a client owns goes this much sooner, since its predictions start from that.
const OWNED_WEIGHT: f32 = 256.0;

/// The least and the greatest priority. With a bound on their ratio, whatever waits long enough goes first.
const WEIGHTS: (f32, f32) = (1.0 / 64.0, 64.0);

/// For how many full sends a packet's fate is awaited.
const SENDS_IN_FLIGHT: usize = 128;

/// How many views are fetched at a time.
const AHEAD: usize = 64;

/// Kept between sends for its memory.
#[derive(Default)]
pub(super) struct Scratch {
    slots: Vec<u32>,
    ranked: Vec<(f32, u32)>,
    shared: Shared,
    records: Bits,
    /// The slot of each record to send, its travel, and where it is in `records`.
    chosen: Vec<(u32, u64, Range<usize>)>,
    packet: Bits,
    bytes: Vec<u8>,
}

impl Scratch {
    pub fn alone(&mut self, header: &ToClient) -> &[u8] {
        self.packet.clear();
        header.write(&mut self.packet);
        self.packet.write_to(&mut self.bytes);
        &self.bytes
    }
}

pub(super) struct Sending<'a, S: Replicates> {
    pub catalog: &'a Catalog<S>,
    pub limits: &'a Limits,
    pub table: &'a Table,
    pub world: &'a World<S>,
    pub priority: Option<&'a Priority<S>>,
    pub scratch: &'a mut Scratch,
}

impl<S: Replicates> Sending<'_, S> {
    pub fn send(&mut self, peer: &mut Peer, token: u32, transmit: &mut dyn FnMut(&[u8])) {
        let (slots, views) = (&mut self.scratch.slots, &peer.views);
        slots.clear();
        views.pending.list(|position| views.owned.word(position), slots);
        views.pending.list(|position| !views.owned.word(position), slots);
        if peer.is_short_of_room || !self.choose(peer, false) {
            self.rank(peer);
            peer.is_short_of_room = !self.choose(peer, true);
        }
        peer.stream.begin_send();
        let mut next = 0;
        for part in 0..self.limits.packets_per_send {
            next = self.fill(peer, (token, part as u64), next);
            transmit(&self.scratch.bytes);
            if next == self.scratch.chosen.len() && !peer.stream.has_more() {
                break;
            }
        }
        peer.is_short_of_room |= next < self.scratch.chosen.len();
    }

    /// Puts the slots in the order of how long they have waited, times their priority.
    fn rank(&mut self, peer: &Peer) {
        let Scratch { slots, ranked, .. } = self.scratch;
        ranked.clear();
        ranked.extend(slots.iter().filter_map(|&slot| {
            let view = peer.views.get(slot)?;
            let entity = view.handle.filter(|_| view.is_present);
            let priority =
                self.priority.zip(entity).map_or(1.0, |(priority, it)| priority(self.world, peer.client, it));
            // Unlike `clamp`, this takes NaN for the least.
            let weight = priority.max(WEIGHTS.0).min(WEIGHTS.1) * if view.is_owner { OWNED_WEIGHT } else { 1.0 };
            Some(((self.table.tick - view.waits_since + 1) as f32 * weight, slot))
        }));
        let order = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        // No record takes less than four bits, so the others would not fit anyway.
        let most = self.limits.packet_bytes * self.limits.packets_per_send * 2;
        if ranked.len() > most {
            ranked.select_nth_unstable_by(most, order);
            ranked.truncate(most + 1);
        }
        ranked.sort_unstable_by(order);
        slots.clear();
        slots.extend(ranked.iter().map(|&(_, slot)| slot));
    }

    /// Writes the records of the slots in turn, and returns whether there may be room for all. Only one that `is_ranked`
    /// goes into the stream, so that the large records take turns there too.
    fn choose(&mut self, peer: &mut Peer, is_ranked: bool) -> bool {
        let (Self { catalog, limits, table, .. }, mut has_all) = (&*self, true);
        let (catalog, limits, table) = (*catalog, *limits, *table);
        let Scratch { slots, shared, records, chosen, packet, .. } = self.scratch;
        records.clear();
        chosen.clear();
        for (position, &slot) in slots.iter().enumerate() {
            if position.is_multiple_of(AHEAD) {
                peer.views.warm(slots[position..].iter().copied().take(AHEAD));
            }
            let Some(view) = peer.views.get(slot).filter(|view| !view.is_streaming && is_behind(table, slot, view))
            else {
                peer.views.pending.put(slot, false);
                continue;
            };
            let (start, travel) =
                (records.len(), table.records[slot as usize].progress[usize::from(view.is_owner)].travel);
            if start > limits.packet_bytes * limits.packets_per_send * 8 {
                return false;
            }
            shared.write((catalog, table, &peer.views), slot, view, records);
            // The stream may take half of a packet, and any other record must fit the rest.
            if records.len() - start + Slots::LONGEST <= limits.room() / 2 {
                chosen.push((slot, travel, start..records.len()));
            } else if !is_ranked {
                return false;
            } else if peer.stream.backlog() as u64 >= WINDOW {
                has_all = false;
            } else if let Some(view) = peer.views.get_mut(slot) {
                (view.is_streaming, view.sent, view.waits_since) = (true, table.tick, table.tick);
                packet.clear();
                packet.small(0, 0);
                packet.number(slot.into());
                packet.extend(records, start..records.len());
                let end = peer.stream.push(&packet.to_bytes());
                peer.streamed.push_back(Streamed { end, tick: table.tick, slot, travel });
            }
        }
        has_all
    }

    /// Makes a packet of the chosen records from `next` on, and returns the first that did not fit.
    fn fill(&mut self, peer: &mut Peer, (token, part): (u32, u64), next: usize) -> usize {
        let (Scratch { records, chosen, packet, bytes, .. }, tick) = (&mut *self.scratch, self.table.tick);
        let chunk = peer.stream.take(self.limits.room() / if next < chosen.len() { 16 } else { 8 });
        let lead = (part == 0).then(|| Lead {
            is_paused: self.world.is_paused(),
            offset: peer.offset.take(),
            inputs_used: peer.inputs.used,
            inputs_waiting: peer.inputs.waiting(),
        });
        peer.sent += 1;
        let mut flight = Flight { number: peer.sent, tick, chunk: chunk.range(), records: Vec::new() };
        flight.records.reserve_exact((chosen.len() - next).min(self.limits.packet_bytes / 2));
        packet.clear();
        ToClient::Update(Update { token, number: peer.sent, part, step: self.world.time().step, lead, chunk })
            .write(packet);
        let span = chosen.last().map_or(0, |last| last.0.abs_diff(chosen[0].0));
        let mut slots = Slots::start(span / chosen.len().max(1) as u32, packet);
        for (slot, travel, range) in &chosen[next..] {
            if packet.len() + range.len() + Slots::LONGEST > self.limits.packet_bytes * 8 {
                break;
            }
            slots.put(*slot, packet);
            packet.extend(records, range.clone());
            flight.records.push((*slot, *travel));
            if let Some(view) = peer.views.get_mut(*slot) {
                (view.sent, view.waits_since) = (tick, tick);
                // What a client owns is in every send until it is acknowledged, so that any send can be predicted from.
                let stays = view.is_owner;
                peer.views.pending.put(*slot, stays);
            }
        }
        slots.end(packet);
        packet.write_to(bytes);

        let next = next + flight.records.len();
        peer.flights.push_back(flight);
        if peer.flights.len() > self.limits.packets_per_send * SENDS_IN_FLIGHT
            && let Some(oldest) = peer.flights.pop_front()
        {
            peer.land(oldest, false);
        }
        next
    }
}
