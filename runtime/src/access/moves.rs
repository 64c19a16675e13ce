//! `e.move_to()`. Values that fit in the words of a request go there, and any others into a command.

use alloc::boxed::Box;

use crate::system::{Skipped, Visit, record_move};
use crate::world::World;
use crate::world::schema::{Gives, IntoState, Schema, StateIn};
use crate::{Entity, Kind};

type Apply<S> = Box<dyn FnOnce(&mut World<S>, Entity, &mut Skipped)>;

/// A row's move in one partition, from its request until its call returns.
pub type BoxedMove<S> = Option<Boxed<S>>;

/// A move whose values may go into a command.
pub struct Boxed<S: Schema>(pub(super) Entity, pub(super) Apply<S>);

impl<W: ?Sized + AsMut<[u32]>> Visit<'_, W> {
    /// Records a move. `partitions` are those of the system's entities, and `boxed` has a place for each if some state
    /// needs one.
    #[inline(always)]
    pub fn request_move<S: Schema, D: IntoState<S>>(
        &mut self,
        partitions: &[S::Partition],
        boxed: &mut [BoxedMove<S>],
        destination: D,
    ) {
        assert_may_queue!(D::MAY_QUEUE);
        let Some(position) = partitions.iter().position(|&listed| listed == D::State::KIND) else { return };
        let (place, state) = ((partitions, position), destination.state().index() as u8);
        if let Some(earlier) = boxed.get_mut(position) {
            *earlier = None;
        }
        match D::GIVES {
            Gives::Nothing => _ = record_move(self.requested.as_mut(), place, Some(state), false),
            Gives::Words => destination.write(&mut record_move(self.requested.as_mut(), place, Some(state), true)),
            Gives::Values => {
                record_move(self.requested.as_mut(), place, None, false);
                let apply: Apply<S> = Box::new(|world, entity, skipped| skipped.note(world.enter(entity, destination)));
                boxed[position] = Some(Boxed(self.entity(), apply));
            }
        }
    }
}
