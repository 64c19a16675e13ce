//! What frames blend between, and the jumps that they must not draw as movement.

use super::schema::{Component, ComponentOp, Schema};
use super::{World, touch};
use crate::storage::{CatchUp, Touch};
use crate::structure::Location;
use crate::{Entity, Error};

impl<S: Schema> World<S> {
    /// Makes a teleport of what has been written to an entity: frames blend its `interpolate` components from their
    /// present values, and not from those of the step before.
    ///
    /// # Errors
    /// If the entity is dead.
    pub fn skip_blending(&mut self, entity: impl Into<Entity>) -> Result<(), Error> {
        struct Skip<'a, S: Schema>(&'a mut World<S>, Location);

        impl<S: Schema> ComponentOp<S> for Skip<'_, S> {
            type Output = ();

            fn apply<C: Component<S>>(self) {
                if C::INTERPOLATED {
                    C::store_mut(&mut self.0.stores).skip_blending(&self.0.structure, self.1);
                }
            }
        }

        let at = self.structure.check_alive(entity.into())?;
        touch::<S>(&mut self.stores, at.index, Touch::Jumped);
        if const { !S::INFO.interpolated.is_empty() } {
            for &component in S::INFO.interpolated {
                if self.structure.has_kind::<S>(at, component) {
                    S::with_component(component, Skip(self, at));
                }
            }
        }
        Ok(())
    }

    /// Has frames show what has been written since the last step, as a jump. A frame does this by itself while the
    /// world is [paused](Self::set_paused), so call it only while you hold the steps back in another way.
    pub fn show_writes(&mut self) {
        self.catch_up_blending(CatchUp::Written);
    }

    /// Sets how far frames blend from the older of the last two steps to the newer, from 0 to 1. It is for a game that
    /// calls [`tick`](Self::tick) by a clock of its own, since only [`update`](Self::update) moves the world's.
    pub fn set_alpha(&mut self, alpha: f32) {
        self.clock.set_alpha(alpha);
    }

    /// Has every entity stand still at its present values, after a restore or a load.
    pub(crate) fn remember_step(&mut self) {
        self.catch_up_blending(CatchUp::All);
    }

    #[inline(always)]
    pub(super) fn catch_up_blending(&mut self, what: CatchUp) {
        struct Op<'a, S: Schema>(&'a mut World<S>, CatchUp);

        impl<S: Schema> ComponentOp<S> for Op<'_, S> {
            type Output = ();

            fn apply<C: Component<S>>(self) {
                C::store_mut(&mut self.0.stores).catch_up(&self.0.structure, self.1);
            }
        }

        if const { !S::INFO.interpolated.is_empty() } {
            S::INFO.interpolated.iter().for_each(|&component| S::with_component(component, Op(self, what)));
        }
    }
}
