//! The inputs that the server's steps have yet to use. They are sent until it has them, and predicted with until then.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use ecsgen_runtime::internal::Event;
use ecsgen_runtime::{Replicates, World};

use crate::bits::{Bits, Reader, zigzag};
use crate::catalog::Catalog;
use crate::form::{Saved, Word};
use crate::limits::MOST_INPUTS;
use crate::{ClientId, Error, Limits};

/// The most bits that come with an input in a packet.
const OVERHEAD: usize = 128;

struct Input {
    step: u64,
    kind: usize,
    bits: Bits,
}

/// The numbers count from the first input of the connection.
#[derive(Default)]
pub(super) struct Inputs {
    /// Those from `used` on.
    kept: VecDeque<Input>,
    used: u64,
    /// How many the server has.
    pub arrived: u64,
    /// How many the client's world has had.
    fed: u64,
}

impl Inputs {
    pub fn total(&self) -> u64 {
        self.used + self.kept.len() as u64
    }

    pub fn add<S: Replicates, E: Event<S>>(
        &mut self,
        catalog: &Catalog<S>,
        limits: &Limits,
        step: u64,
        event: &E,
    ) -> Result<(), Error> {
        let kind = catalog.inputs.iter().position(|input| input.log == E::POSITION);
        let kind = kind.ok_or(Error::BadInput("its event lacks `input = true` or `replicate` in the schema"))?;
        let (item, mut saved, mut bits) = (&catalog.inputs[kind], Saved::default(), Bits::default());
        (item.encode)(event, &mut saved);
        if let Some(cause) = saved.failure {
            return Err(Error::Unsendable { item: item.how.name, cause });
        }
        item.form.pack(&mut saved.bytes.as_slice(), &mut bits);
        if bits.len() + OVERHEAD > limits.room() {
            return Err(Error::TooLarge { bytes: bits.len().div_ceil(8), limit: (limits.room() - OVERHEAD) / 8 });
        } else if self.kept.len() >= MOST_INPUTS {
            return Err(Error::TooFrequent);
        }
        // The server would refuse this and every later report.
        saved.bytes.clear();
        item.form
            .unpack(&mut Reader::new(&bits.to_bytes()), Some(0), &mut saved.bytes)
            .map_err(|why| Error::BadInput(why.0))?;
        (item.handles)(&saved.bytes).ok_or(Error::BadInput("a type of yours in it does not read what it wrote"))?;
        self.kept.push_back(Input { step, kind, bits });
        Ok(())
    }

    /// Adds as many of those that have not arrived as fit.
    pub fn write<S: Replicates>(&self, catalog: &Catalog<S>, limits: &Limits, out: &mut Bits) {
        let mut step = 0;
        for input in self.kept.iter().skip((self.arrived - self.used) as usize) {
            if out.len() + input.bits.len() + OVERHEAD > limits.packet_bytes * 8 {
                break;
            }
            out.flag(true);
            out.small(zigzag(input.step.wrapping_sub(core::mem::replace(&mut step, input.step)) as i64), 0);
            Word::Choice(catalog.inputs.len() as u64).write(input.kind as u64, out);
            out.append(&input.bits);
        }
        out.flag(false);
    }

    /// The server's steps have had this many, which must have arrived.
    pub fn forget(&mut self, used: u64) {
        self.kept.drain(..used.saturating_sub(self.used) as usize);
        self.used = self.used.max(used);
        self.fed = self.fed.max(self.used);
    }

    /// Has the world get all the others again.
    pub fn rewind(&mut self) {
        self.fed = self.used;
    }

    /// Sends the world those of this step as the server will: rounded, and with their sender.
    pub fn feed<S: Replicates>(
        &mut self,
        (catalog, limits): (&Catalog<S>, &Limits),
        world: &mut World<S>,
        sender: ClientId,
        step: u64,
    ) {
        let unfed = self.kept.iter().skip((self.fed - self.used) as usize);
        for Input { kind, bits, .. } in unfed.take_while(|input| input.step <= step).take(limits.inputs_per_step) {
            let mut saved = Vec::new();
            if catalog.inputs[*kind].form.unpack(&mut Reader::new(&bits.to_bytes()), Some(sender), &mut saved).is_ok() {
                (catalog.inputs[*kind].send)(world, &saved);
            }
            self.fed += 1;
        }
    }
}
