//! One client's inputs, from its packets to the steps that they are for.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use ecsgen_runtime::internal::remote;
use ecsgen_runtime::{Replicates, World};

use super::views::Views;
use crate::bits::{Reader, unzigzag};
use crate::catalog::{Catalog, Named};
use crate::error::{Malformed, require};
use crate::form::Word;
use crate::limits::{MOST_INPUTS, MOST_STEPS_AHEAD};
use crate::{ClientId, Error, Limits};

pub(super) struct Input {
    step: u64,
    kind: usize,
    saved: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Inputs {
    waiting: VecDeque<Input>,
    /// The bytes of those.
    bytes: usize,
    /// How many have left the queue.
    pub used: u64,
    pub refused: u64,
}

impl Inputs {
    pub fn waiting(&self) -> u64 {
        self.waiting.len() as u64
    }

    /// Reads and checks the inputs of a report, and returns the new ones.
    pub fn read<S: Replicates>(
        &self,
        (catalog, limits): (&Catalog<S>, &Limits),
        (sender, first): (ClientId, u64),
        from: &mut Reader<'_>,
    ) -> Result<Vec<Input>, Error> {
        let known = (self.used + self.waiting()).checked_sub(first).ok_or(Malformed("it skips inputs"))?;
        let (mut inputs, mut step, mut number) = (Vec::new(), 0_u64, 0);
        while from.flag()? {
            step = step.wrapping_add_signed(unzigzag(from.small(0)?));
            let (kind, mut saved) = (Word::Choice(catalog.inputs.len() as u64).read(from)? as usize, Vec::new());
            catalog.inputs[kind].form.unpack(from, Some(sender), &mut saved)?;
            if number >= known {
                require((catalog.inputs[kind].handles)(&saved).is_some(), "an input is not valid")?;
                inputs.push(Input { step, kind, saved });
            }
            number += 1;
        }
        let bytes = self.bytes + inputs.iter().map(|input| input.saved.len()).sum::<usize>();
        if self.waiting.len() + inputs.len() > MOST_INPUTS || bytes > limits.backlog_bytes {
            return Err(Error::TooFrequent);
        }
        Ok(inputs)
    }

    pub fn add(&mut self, inputs: Vec<Input>) {
        self.bytes += inputs.iter().map(|input| input.saved.len()).sum::<usize>();
        self.waiting.extend(inputs);
    }

    /// Sends the world those that are due in its next step.
    pub fn deliver<S: Replicates>(&mut self, catalog: &Catalog<S>, views: &Views, world: &mut World<S>, most: usize) {
        let now = world.time().step;
        // No client is so far ahead, unless the world has been wound back.
        let is_due = |input: &Input| input.step <= now || input.step - now > 2 * MOST_STEPS_AHEAD;
        for _ in 0..most {
            let true = self.waiting.front().is_some_and(is_due) else { return };
            let Some(Input { kind, saved, .. }) = self.waiting.pop_front() else { return };
            (self.used, self.bytes) = (self.used + 1, self.bytes - saved.len());
            let is_seen = |&(entity, tables): &Named| {
                views.of(entity).is_some()
                    && tables.map_or(world.contains(entity), |tables| remote::is_among(world, entity, tables))
            };
            if (catalog.inputs[kind].handles)(&saved).is_some_and(|named| named.iter().all(is_seen)) {
                (catalog.inputs[kind].send)(world, &saved);
            } else {
                self.refused += 1;
            }
        }
    }
}
