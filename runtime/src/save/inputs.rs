//! Input events, which recordings hold.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::SavedItems;
use crate::accessor::Accessor;
use crate::codec::{Decode, Fault, Input, Output, Shape};
use crate::encode::Sink;
use crate::storage::Log;
use crate::world::schema::Schema;

type WriteUnread<T> = Box<dyn Fn(&T, u64, &mut Output) + Send + Sync>;
type CountUnread<T> = Box<dyn Fn(&T, u64) -> usize + Send + Sync>;
type SendAll<T> = Box<dyn Fn(&mut T, &[u8]) -> Result<(), Fault> + Send + Sync>;

/// An event with `input = true`. Those from a cursor on are written as one list.
pub(crate) struct InputEvent<S: Schema> {
    pub name: &'static str,
    /// Its position among the logs.
    pub log: usize,
    pub shape: fn() -> Shape,
    pub count: CountUnread<S::Stores>,
    pub write: WriteUnread<S::Stores>,
    pub send: SendAll<S::Stores>,
}

impl<S: Schema> SavedItems<S> {
    /// Adds an input event with codec `K`, whose log is at this position.
    pub(super) fn add_input_event<K: Decode + 'static>(
        &mut self,
        log: usize,
        name: &'static str,
        Accessor(get, get_mut): Accessor<S::Stores, Log<K::Value>>,
    ) {
        self.input_events.push(InputEvent {
            name,
            log,
            shape: Vec::<K>::shape,
            count: Box::new(move |stores, cursor| get(stores).unread(cursor).len()),
            write: Box::new(move |stores, cursor, out| {
                let events = get(stores).unread(cursor);
                out.number(events.len() as u64);
                events.iter().for_each(|event| K::encode(event, out));
            }),
            send: Box::new(move |stores, bytes| {
                Input::whole(bytes, Vec::<K>::decode).map(|events| get_mut(stores).items.extend(events))
            }),
        });
    }
}
