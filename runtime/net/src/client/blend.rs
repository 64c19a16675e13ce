//! What frames draw of the replicated `interpolate` components.
//!
//! An entity's own value is always the latest that the client has or predicts. Only the two values that frames blend
//! between are steered: along the values of past packets, or from where a wrong prediction was to the right one.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::borrow::Borrow;

use ecsgen_runtime::internal::{BlendedList, remote};
use ecsgen_runtime::{Entity, Interpolated, Kind, Replicates, World};

/// The share of a wrong prediction's error that goes in each step, and the steps after which the rest does.
const CORRECTION_RATE: f32 = 0.15;
const CORRECTION_STEPS: u32 = 60;

const MOST_SAMPLES: usize = 64;

pub(super) struct Blending<S: Replicates>(Vec<Box<dyn Blender<S>>>);

trait Blender<S: Replicates>: Send + Sync {
    /// Notes what is shown of an entity that is about to be written.
    fn hold(&mut self, world: &World<S>, entity: Entity, is_owned: bool);
    /// Takes the values that the entities which were held have now, as those of the server's `step`.
    fn release(&mut self, world: &World<S>, step: u64);
    fn step(&mut self, world: &mut World<S>, playback: [f64; 2]);
    /// Shows an entity at its own value, if it is `forced` or is on no track.
    fn settle(&mut self, world: &mut World<S>, entity: Entity, is_forced: bool);
    fn settle_all(&mut self, world: &mut World<S>);
}

impl<S: Replicates> BlendedList<S> for Blending<S> {
    fn component<C: Interpolated<S> + Send + Sync>(&mut self) {
        let is_predicted = S::REPLICATED.iter().any(|how| how.name == C::KIND.name() && how.is_predicted);
        self.0.push(Box::new(Tracks::<C> { is_predicted, tracks: BTreeMap::new(), held: Vec::new() }));
    }
}

impl<S: Replicates> Blending<S> {
    pub fn new() -> Self {
        let mut blending = Self(Vec::new());
        S::blended(&mut blending);
        blending
    }

    pub fn hold(&mut self, world: &World<S>, entity: Entity, is_owned: bool) {
        self.0.iter_mut().for_each(|it| it.hold(world, entity, is_owned));
    }

    pub fn release(&mut self, world: &World<S>, step: u64) {
        self.0.iter_mut().for_each(|it| it.release(world, step));
    }

    /// After a step, in which the server's time that is shown has gone from the first to the second.
    pub fn step(&mut self, world: &mut World<S>, playback: [f64; 2]) {
        self.0.iter_mut().for_each(|it| it.step(world, playback));
    }

    /// For an entity that has been put back.
    pub fn settle(&mut self, world: &mut World<S>, entity: Entity) {
        self.0.iter_mut().for_each(|it| it.settle(world, entity, false));
    }

    /// For one that has teleported.
    pub fn jump(&mut self, world: &mut World<S>, entity: Entity) {
        self.0.iter_mut().for_each(|it| it.settle(world, entity, true));
    }

    pub fn settle_all(&mut self, world: &mut World<S>) {
        self.0.iter_mut().for_each(|it| it.settle_all(world));
    }
}

struct Tracks<C> {
    is_predicted: bool,
    /// Only for the entities that are not shown where they are.
    tracks: BTreeMap<Entity, Track<C>>,
    /// Each with whether it is predicted, its value, and the newer of those that are shown.
    held: Vec<(Entity, bool, C, C)>,
}

struct Track<C> {
    shown: C,
    course: Course<C>,
}

enum Course<C> {
    /// The values that are yet to be shown, each with its step.
    Samples(VecDeque<(f64, C)>),
    /// The entity's own value before the next step, and for how many steps the prediction has been right.
    Correction(C, u32),
}

fn value<S: Replicates, C: Interpolated<S>>(world: &World<S>, entity: Entity) -> Option<C> {
    world.get::<C>(entity).map(|value| *value.borrow())
}

impl<S: Replicates, C: Interpolated<S> + Send + Sync> Blender<S> for Tracks<C> {
    fn hold(&mut self, world: &World<S>, entity: Entity, is_owned: bool) {
        if let Some((value, [_, shown])) = value(world, entity).zip(remote::shown::<S, C>(world, entity)) {
            self.held.push((entity, is_owned && self.is_predicted, value, shown));
        }
    }

    fn release(&mut self, world: &World<S>, step: u64) {
        for (entity, is_predicted, old, shown) in self.held.drain(..) {
            let Some(new) = value::<S, C>(world, entity).filter(|new| !new.is_same(&old)) else { continue };
            let track = self.tracks.entry(entity).or_insert(Track { shown, course: Course::Samples(VecDeque::new()) });
            match &mut track.course {
                course if is_predicted => *course = Course::Correction(new, 0),
                Course::Samples(samples) => {
                    samples.retain(|sample| sample.0 < step as f64);
                    samples.drain(..samples.len().saturating_sub(MOST_SAMPLES));
                    samples.push_back((step as f64, new));
                }
                course => *course = Course::Samples([(step as f64, new)].into()),
            }
        }
    }

    fn step(&mut self, world: &mut World<S>, [mut from, to]: [f64; 2]) {
        let start = from;
        self.tracks.retain(|&entity, Track { shown, course }| {
            let (Some(own), older) = (value::<S, C>(world, entity), *shown) else { return false };
            match course {
                Course::Samples(samples) if samples.is_empty() => return false,
                Course::Samples(samples) => {
                    from = start;
                    while let Some(&(step, sample)) = samples.front().filter(|sample| sample.0 <= to) {
                        (from, *shown) = (from.max(step), sample);
                        samples.pop_front();
                    }
                    if let Some((step, sample)) = samples.front() {
                        *shown = C::blend(shown, sample, ((to - from) / (step - from)) as f32);
                    }
                }
                Course::Correction(_, CORRECTION_STEPS..) => return false,
                Course::Correction(before, steps) => {
                    // This is `shown + own - before`: what is shown moves as the entity has.
                    let moved = C::blend(before, &C::blend(shown, &own, 0.5), 2.0);
                    (*shown, *before, *steps) = (C::blend(&moved, &own, CORRECTION_RATE), own, *steps + 1);
                }
            }
            remote::show(world, entity, [older, *shown]);
            true
        });
    }

    fn settle(&mut self, world: &mut World<S>, entity: Entity, is_forced: bool) {
        if is_forced {
            self.tracks.remove(&entity);
        }
        if let Some(own) = value::<S, C>(world, entity).filter(|_| !self.tracks.contains_key(&entity)) {
            remote::show(world, entity, [own; 2]);
        }
    }

    fn settle_all(&mut self, world: &mut World<S>) {
        core::mem::take(&mut self.tracks).into_keys().for_each(|entity| self.settle(world, entity, false));
    }
}
