//! Outgoing events: which clients get each, and when.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use ecsgen_runtime::{Entity, Replicates, World};

use super::table::Table;
use super::views::Views;
use crate::Error;
use crate::bits::Bits;
use crate::catalog::Catalog;
use crate::stream::Sender;

#[derive(Clone)]
pub(super) struct Message {
    step: u64,
    bytes: Vec<u8>,
    handles: Vec<Entity>,
    to_owner: bool,
}

/// Packs the events since the last call, in the order of their steps.
pub(super) fn drain<S: Replicates>(catalog: &Catalog<S>, table: &mut Table, world: &mut World<S>) -> Vec<Message> {
    let (mut messages, mut bits) = (Vec::new(), Bits::default());
    for (number, event) in (1..).zip(&catalog.outgoing) {
        (event.drain)(world, &mut table.saved, &mut |step, mut saved, named| {
            bits.clear();
            bits.small(number, 0);
            event.form.pack(&mut saved, &mut bits);
            let handles = named.into_iter().map(|(entity, _)| entity).collect();
            messages.push(Message { step, bytes: bits.to_bytes(), handles, to_owner: event.how.to_owner });
        });
        if let Some(cause) = table.saved.failure.take() {
            table.fault = Some(Error::Unsendable { item: event.how.name, cause });
        }
    }
    messages.sort_by_key(|message| message.step);
    messages
}

/// The events of one client that wait for the entities which they name to arrive.
#[derive(Default)]
pub(super) struct Held {
    messages: VecDeque<Message>,
    pub bytes: usize,
}

impl Message {
    fn size(&self) -> usize {
        size_of::<Self>() + self.bytes.len() + size_of_val(&*self.handles)
    }

    /// The views must still be those of the last tick, which know the entities that have died since.
    fn is_for(&self, table: &Table, views: &Views) -> bool {
        match self.to_owner {
            true => self.handles.first().is_some_and(|&entity| views.owns(table, entity)),
            false => self.handles.iter().all(|&entity| views.may_know(table, entity)),
        }
    }
}

impl Held {
    pub fn add(&mut self, messages: &[Message], table: &Table, views: &Views) {
        for message in messages.iter().filter(|message| message.is_for(table, views)) {
            self.bytes += message.size();
            self.messages.push_back(message.clone());
        }
    }

    pub fn release(&mut self, views: &Views, stream: &mut Sender) {
        let is_ready =
            |message: &Message| message.handles.iter().all(|&it| views.of(it).is_none_or(|view| view.has_arrived));
        while self.messages.front().is_some_and(is_ready)
            && let Some(message) = self.messages.pop_front()
        {
            self.bytes -= message.size();
            stream.push(&message.bytes);
        }
    }
}
