//! The vector loop of a `near` system, which takes a pack of sources past every target near any of them.
//!
//! Each source still meets its own targets in the order of their cells, and works on copies of its values. Commands and
//! requests are sorted by source afterwards. So nothing in the world shows in which order the packs went.

use alloc::vec::Vec;
use core::hint::black_box;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::neighbours::Target;
use super::packs::{Candidate, PACK, Pack, Packs, Scene, Stretch};
use super::search::Within;
use super::{Coordinate, Neighbours, Topology};
use crate::simd::{Levels, vectorized_as};
use crate::storage::Filled;
use crate::structure::Run;
use crate::system::{Origins, Partitions, Queue, Requests};
use crate::{Rng, Time};

/// What becomes of the commands and requests that a pack's calls make.
pub trait Effects: Copy + Send + Sync {
    /// Whether they only set the source aside.
    const IS_DRY: bool;
}

/// They count, so the function is called once for each pair.
#[derive(Clone, Copy)]
pub struct Real;

/// For `rare_effects`: a source that has any is left as it was, and stays pending.
#[derive(Clone, Copy)]
pub struct Dry;

impl Effects for Real {
    const IS_DRY: bool = false;
}

impl Effects for Dry {
    const IS_DRY: bool = true;
}

/// What one call has besides the values of its ends. `A` and `B` are the number of words in their requests.
pub struct PackCall<'a, W, P, const A: usize, const B: usize> {
    /// The stage's time.
    pub time: Time,
    /// The pair's random numbers.
    pub rng: Rng,
    /// The index of the source, and that of the target.
    pub indices: [u32; 2],
    /// The request of each.
    pub words: (&'a mut [u32; A], &'a mut [u32; B]),
    /// For its commands.
    pub queue: &'a mut Queue<W>,
    /// For the values that it parks.
    pub requests: &'a mut Requests<W, P>,
}

/// The partitions of the entities at one end, and an empty request for them.
type End<P, const WORDS: usize> = (&'static [P], [u32; WORDS]);

/// The commands and requests of some packs, and the source that each came from.
type Held<'a, W, P> = (&'a mut Queue<W>, &'a mut Requests<W, P>, &'a mut Origins);

/// All that the packs of a run pass.
struct Course<'a, T: Coordinate, const N: usize, V, S: Topology<T, N>, R> {
    scene: Scene<'a, T, N, S, R>,
    by_slot: &'a [Target<V>],
    stretches: &'a [Stretch<S::Shift>],
}

/// The sources of a pack.
#[derive(Clone)]
struct Members<X: Copy> {
    values: Filled<X, PACK>,
    /// Whether a dry run has left each to be visited alone.
    is_set_aside: [bool; PACK],
}

/// The values of a source. They are plain data.
pub trait Plain: Copy + Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}

impl<X: Copy + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Plain for X {}

/// All that is the same for each pack of a run.
struct Visitor<K, P: 'static, Call, const A: usize, const B: usize> {
    kernel: K,
    context: (Time, Rng),
    ends: (End<P, A>, End<P, B>),
    call: Call,
}

impl<L, E, P, Call, const A: usize, const B: usize> Visitor<(L, E), P, Call, A, B>
where
    L: Levels,
    E: Effects,
    P: Partitions,
{
    #[inline(always)]
    fn visit_all<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>, X: Plain, W>(
        &self,
        course: &Course<'_, T, N, V, S, R>,
        (packs, lanes): (&[Pack], &mut [Members<X>]),
        (queue, requests, origins): Held<'_, W, P>,
    ) where
        Call: Fn(X, (V, S::Offset), PackCall<'_, W, P, A, B>) -> (X, bool) + Copy,
    {
        vectorized_as(
            self.kernel.0,
            #[inline(always)]
            |_| {
                for (pack, lanes) in packs.iter().zip(lanes) {
                    self.visit(course, pack, lanes, (queue, requests, origins));
                }
            },
        );
    }

    #[inline(always)]
    fn visit<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>, X: Plain, W>(
        &self,
        Course { scene, by_slot, stretches }: &Course<'_, T, N, V, S, R>,
        pack: &Pack,
        lanes: &mut Members<X>,
        (queue, requests, origins): Held<'_, W, P>,
    ) where
        Call: Fn(X, (V, S::Offset), PackCall<'_, W, P, A, B>) -> (X, bool) + Copy,
    {
        // As locals, these can be read without a test of whether the lane has a pair.
        let (call, (time, rng), run) = (self.call, self.context.clone(), scene.run);
        let ((of_sources, _), (of_targets, _)) = self.ends;
        let (first, len) = (pack.slots.start as usize, pack.slots.len().min(PACK));
        let rows = scene.rows(first, len);
        let (tests, indices) = (scene.tests(first, len, rows), scene.indices(rows));
        let (grid, within) = (&scene.search.grid, &scene.search.within);
        let mut values = lanes.values.clone();
        let (mut words, mut target_words) = (Filled::<_, PACK>::new([0; A]), Filled::<_, PACK>::new([0; B]));
        let mut is_set_aside = [0_u32; PACK];
        // Knowing how few the lanes are, the compiler would unroll a short function's loop and then not vectorise it.
        let width = black_box(PACK) & PACK;
        for &Stretch { from, to, shift, is_large } in
            &stretches[pack.stretches.start as usize..pack.stretches.end as usize]
        {
            let slots = from as usize..to as usize;
            for (offset, ((point, tag), &(target, target_values))) in
                grid.in_slots(slots.clone()).zip(&by_slot[slots]).enumerate()
            {
                let candidate =
                    Candidate { point, tag, radius: within.of_target(from as usize + offset, is_large), shift };
                let (mut lane, mut is_target_requested) = (0, 0);
                while lane < width {
                    let (mut own, mut request, mut target_request) = (values.get(lane), words.get(lane), [0; B]);
                    let mut has_given = false;
                    let (is_pair, offset) = tests.meet(lane, candidate);
                    if is_pair {
                        let (mut rng, indices) = (rng.clone(), [indices[lane], target]);
                        rng.visit_pair(indices[0], indices[1]);
                        let words = (&mut request, &mut target_request);
                        (own, has_given) =
                            call(own, (target_values, offset), PackCall { time, rng, indices, words, queue, requests });
                    }
                    values.set(lane, own);
                    words.set(lane, request);
                    if E::IS_DRY {
                        is_set_aside[lane] |= u32::from(has_given) | any_of(target_request);
                    } else {
                        origins.note(rows[lane], if has_given { Some(queue.len()) } else { None }, None);
                        target_words.set(lane, target_request);
                        is_target_requested |= any_of(target_request);
                    }
                    lane += 1;
                }
                if is_target_requested != 0 {
                    for (lane, &row) in rows[..len].iter().enumerate() {
                        push(run, (target, row), (of_targets, target_words.get(lane)), requests, origins);
                    }
                }
            }
        }
        lanes.values = values;
        for (lane, &row) in rows.iter().enumerate() {
            let request = words.get(lane);
            if E::IS_DRY {
                lanes.is_set_aside[lane] = is_set_aside[lane] | any_of(request) != 0;
            } else if any_of(request) != 0 {
                push(run, (indices[lane], row), (of_sources, request), requests, origins);
            }
        }
    }
}

#[inline(always)]
fn any_of<const WORDS: usize>(words: [u32; WORDS]) -> u32 {
    let (mut any, mut word) = (0, 0);
    while word < WORDS {
        any |= words[word];
        word += 1;
    }
    any
}

/// Queues the request for an entity, if there is one, that came from the source in a row.
#[inline(always)]
fn push<W, P: Partitions, const WORDS: usize>(
    run: Run<'_>,
    (index, source): (u32, u32),
    (partitions, words): End<P, WORDS>,
    requests: &mut Requests<W, P>,
    origins: &mut Origins,
) {
    if any_of(words) != 0 {
        requests.push(run.structure, index, partitions, words);
        origins.note(source, None, Some(requests.count()));
    }
}

/// The row and the new values of each source that the packs have visited.
pub struct Visited<'a, X: Copy> {
    lanes: &'a [Members<X>],
    lane_of_row: &'a [u32],
    pending: &'a mut [u8],
    is_dry: bool,
    next: usize,
}

impl<X: Copy> Iterator for Visited<'_, X> {
    type Item = (usize, X);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, X)> {
        loop {
            let (row, lane) = (self.next, *self.lane_of_row.get(self.next)? as usize);
            self.next += 1;
            if let Some(lanes) = self.lanes.get(lane / PACK).filter(|it| !(self.is_dry && it.is_set_aside[lane % PACK]))
            {
                self.pending[row] = 0;
                return Some((row, lanes.values.get(lane % PACK)));
            }
        }
    }
}

impl<T: Coordinate, const N: usize, V: Copy, S: Topology<T, N>, R: Within<T, N>> Neighbours<T, N, V, S, R> {
    /// Visits the located sources in packs, if they are crowded. `load` gives the values of a row. `call` gives them
    /// back, and tells whether it gave a command or sent an event.
    #[inline(always)]
    pub fn in_packs<X: Plain, W, P: Partitions, const A: usize, const B: usize>(
        &mut self,
        kernel: (impl Levels, impl Effects),
        (run, time, rng): (Run<'_>, Time, Rng),
        outputs: (&mut Queue<W>, &mut Requests<W, P>),
        ends: (End<P, A>, End<P, B>),
        load: impl Fn(usize) -> X,
        call: impl Fn(X, (V, S::Offset), PackCall<'_, W, P, A, B>) -> (X, bool) + Copy,
    ) -> Visited<'_, X> {
        let visitor = Visitor { kernel, context: (time, rng), ends, call };
        self.with_packs(run, outputs, load, |course, packs, held| visitor.visit_all(course, packs, held));
        self.visited(visitor.kernel.1)
    }

    /// Visits the located sources in packs, which are shared among threads under the setting of `threads`.
    #[cfg(feature = "parallel")]
    #[inline(always)]
    pub fn in_parallel_packs<X: Plain, W: 'static, P: Partitions + Send + Sync, const A: usize, const B: usize>(
        &mut self,
        (levels, effects, threads): (impl Levels, impl Effects, &crate::system::Dispatcher),
        (run, time, rng): (Run<'_>, Time, Rng),
        outputs: (&mut Queue<W>, &mut Requests<W, P>),
        ends: (End<P, A>, End<P, B>),
        load: impl Fn(usize) -> X,
        call: impl Fn(X, (V, S::Offset), PackCall<'_, W, P, A, B>) -> (X, bool) + Copy + Sync,
    ) -> Visited<'_, X>
    where
        V: Sync,
    {
        let visitor = Visitor { kernel: (levels, effects), context: (time, rng), ends, call };
        let mut dispatcher = core::mem::take(&mut self.packs.dispatcher);
        dispatcher.threading = threads.threading;
        self.with_packs(run, outputs, load, |course, packs: (&[_], &mut [Members<X>]), held| {
            dispatcher.split::<(Queue<W>, Requests<W, P>, Origins), _>(
                packs.0.len(),
                1,
                packs,
                held,
                |_, packs, held| {
                    visitor.visit_all(course, packs, held);
                },
            );
        });
        self.packs.dispatcher = dispatcher;
        self.visited(visitor.kernel.1)
    }

    #[inline(always)]
    fn with_packs<X: Plain, W, P>(
        &mut self,
        run: Run<'_>,
        (queue, requests): (&mut Queue<W>, &mut Requests<W, P>),
        load: impl Fn(usize) -> X,
        visit: impl FnOnce(&Course<'_, T, N, V, S, R>, (&[Pack], &mut [Members<X>]), Held<'_, W, P>),
    ) {
        let Packs { sorter, cut, values, .. } = &mut self.packs;
        if let Some(scene) = sorter.pack(&self.search, &self.sources, run, cut) {
            let lanes = values.kept::<Vec<Members<X>>>(0);
            let values = Filled::new(load(scene.rows(0, 1)[0] as usize));
            lanes.resize(cut.packs.len(), Members { values, is_set_aside: [false; PACK] });
            let (lanes, lane_of_row) = (lanes.as_mut_slice(), &cut.lane_of_row[..run.indices.len()]);
            // In the order of rows, so that each column is read straight through.
            for (row, &lane) in lane_of_row.iter().enumerate() {
                if let Some(lanes) = lanes.get_mut(lane as usize / PACK) {
                    lanes.values.set(lane as usize % PACK, load(row));
                }
            }
            let (mut own_queue, mut own_requests, mut origins) = Default::default();
            let course = Course { scene, by_slot: &self.by_slot, stretches: &cut.stretches };
            visit(&course, (&cut.packs, lanes), (&mut own_queue, &mut own_requests, &mut origins));
            Origins::sort(&origins, |row| row, &mut own_queue, &mut own_requests);
            queue.append(own_queue);
            requests.append(own_requests);
        }
    }

    #[inline(always)]
    fn visited<X: Plain, E: Effects>(&mut self, _: E) -> Visited<'_, X> {
        let lanes = self.packs.values.kept::<Vec<Members<X>>>(0);
        Visited {
            lanes,
            lane_of_row: &self.packs.cut.lane_of_row,
            pending: &mut self.sources.pending,
            is_dry: E::IS_DRY,
            next: 0,
        }
    }
}
