//! What the outboxes hear of a world's running.

use crate::World;
use crate::world::schema::{Call, Hook, HookPoint, Schema, StageRun};

/// A schema with outgoing events.
pub trait HasOutboxes: Schema<Outboxes = Outboxes> {
    /// Passes a notice to the outbox of each.
    fn tell(stores: &mut Self::Stores, notice: Notice);
}

/// A point in the simulation: a step, or one of the calls that come between it and the step before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant {
    pub(super) step: u64,
    calls: u64,
}

/// What the outbox of an outgoing event is told.
#[derive(Clone, Copy)]
pub enum Notice {
    /// What is new in the event's log has just been sent.
    Sent(Stamp),
    /// The log has been restored or loaded, and nothing in it is new.
    Resumed {
        /// Where the world was.
        from: Instant,
        /// Where it is now.
        to: Instant,
        /// The present round.
        round: u64,
    },
}

/// When and by what an event was sent.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub(super) at: Instant,
    pub(super) round: u64,
    /// Not if a frame or load stage sent it, which no rollback runs again.
    pub(super) is_simulated: bool,
}

/// The hook of a schema with outgoing events.
#[derive(Default)]
pub struct Outboxes {
    /// Counts steps, manual stages and frames that had no step. Events age by it, and no restore winds it back.
    round: u64,
    round_of_last_frame: u64,
    latest: Instant,
}

impl<S: HasOutboxes> Hook<S> for Outboxes {
    #[inline(always)]
    fn reach(world: &mut World<S>, point: &HookPoint<S>) -> bool {
        if let HookPoint::Call(Call::Step | Call::RunStage(_)) = point {
            // What the main loop has sent belongs to the round that is ending.
            world.collect_outgoing(None);
        }
        let now = Instant { step: world.clock.step, calls: world.clock.calls };
        let Self { round, round_of_last_frame, latest } = &mut world.outboxes;
        match *point {
            HookPoint::Call(Call::Step | Call::RunStage(_)) => *round += 1,
            HookPoint::Frame => {
                *round += u64::from(round == round_of_last_frame);
                *round_of_last_frame = *round;
            }
            HookPoint::Sent(by) => {
                let is_simulated = !matches!(by, Some(StageRun::EarlyFrame | StageRun::Frame | StageRun::Load));
                *latest = now;
                S::tell(&mut world.stores, Notice::Sent(Stamp { at: now, round: *round, is_simulated }));
            }
            HookPoint::Resumed => S::tell(&mut world.stores, Notice::Resumed { from: *latest, to: now, round: *round }),
            _ => {}
        }
        true
    }
}
