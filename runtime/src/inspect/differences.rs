//! Where two worlds differ.

use alloc::vec::Vec;
use core::fmt;

use super::catalog::Standing;
use super::{Datum, HistoryError, Inspectable, Item, Spot};
use crate::reflection::Comparison;
use crate::reflection::or_nothing;
use crate::{Entity, Kind, Recording, ReplayError, Saves, World};

/// How many differences a [`Desync`] lists.
const DESYNC_LIMIT: usize = 16;

/// One value that two worlds disagree on. It prints as `Fish 3v1 Health.current: 10.0 against 9.5`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference<S: Inspectable> {
    /// The archetype of its entity, if it has one.
    pub archetype: Option<S::Archetype>,
    /// Where it is.
    pub spot: Spot<S>,
    /// What this world has there.
    pub ours: Option<Datum>,
    /// What the other has.
    pub theirs: Option<Datum>,
}

impl<S: Inspectable> fmt::Display for Difference<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(archetype) = self.archetype {
            write!(f, "{} ", archetype.name())?;
        }
        write!(f, "{}: {} against {}", self.spot, or_nothing(&self.ours), or_nothing(&self.theirs))
    }
}

/// A replay that stopped, and the values that show why.
#[derive(Debug)]
#[non_exhaustive]
pub struct Desync<S: Inspectable> {
    /// Why it stopped.
    pub error: ReplayError,
    /// The first differences of the replayed world from the original, or why the original could not be had.
    pub differences: Result<Vec<Difference<S>>, HistoryError>,
}

impl<S: Inspectable> fmt::Display for Desync<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)?;
        match &self.differences {
            Ok(differences) => differences.iter().try_for_each(|difference| write!(f, "\n  {difference}")),
            Err(error) => write!(f, "\n  no values to compare: {error}"),
        }
    }
}

impl<S: Inspectable> core::error::Error for Desync<S> {}

struct Search<'a, S: Inspectable> {
    worlds: [&'a World<S>; 2],
    standings: &'a [Standing],
    limit: usize,
    comparison: Comparison,
    found: Vec<Difference<S>>,
}

impl<S: Inspectable> Search<'_, S> {
    fn report(&mut self, spot: Spot<S>, [ours, theirs]: [Option<Datum>; 2]) {
        let archetype = spot.item.entity().and_then(|it| self.worlds.iter().find_map(|world| world.archetype_of(it)));
        self.found.push(Difference { archetype, spot, ours, theirs });
    }

    /// Returns whether it is the same in both.
    fn item(&mut self, item: Item<S>) -> bool {
        let (catalog, known) = (self.worlds[0].catalog(), self.found.len());
        if known >= self.limit || !self.standings.contains(&catalog.standing(item)) {
            return false;
        }
        match (item, catalog.entry(item)) {
            (Item::Component(..) | Item::Payload(..) | Item::Resource(_), Some(entry)) => {
                self.comparison.limit = self.limit - known;
                entry.values.compare(self.worlds, item, &mut self.comparison);
                for (path, values) in core::mem::take(&mut self.comparison.found) {
                    self.report(Spot { item, path }, values);
                }
            }
            _ => match self.worlds.map(|world| world.read_up_to(&item.into(), usize::MAX)) {
                [ours, theirs] if ours == theirs => {}
                // The excerpts of two long lists may be the same.
                [Some(Datum::List { items: ours, .. }), Some(Datum::List { items: theirs, .. })] => {
                    let index = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
                    self.report(Spot::from(item).index(index), [ours, theirs].map(|it| it.into_iter().nth(index)));
                }
                values => self.report(item.into(), values),
            },
        }
        self.found.len() == known
    }

    fn entity(&mut self, entity: Entity) {
        let [ours, theirs] = self.worlds.map(|world| world.archetype_of(entity));
        let Some(info) = ours.filter(|_| ours == theirs).map(|archetype| S::INFO.archetype(archetype)) else {
            self.item(Item::Archetype(entity));
            return;
        };
        info.partitions.iter().for_each(|&(partition, _)| _ = self.item(Item::State(entity, partition)));
        info.components().for_each(|component| _ = self.item(Item::Component(entity, component)));
        for &relation in info.relations {
            if self.item(Item::Targets(entity, relation)) {
                let targets = self.worlds[0].leaving(entity, relation);
                targets.for_each(|(_, target)| _ = self.item(Item::Payload(entity, relation, target)));
            }
        }
    }

    /// The order of links, rows and free handles. Any other difference tends to upset these too.
    fn orders(&mut self) {
        let [ours, theirs] = self.worlds;
        for entity in ours.entities() {
            let relations = ours.archetype_of(entity).into_iter().flat_map(|it| S::INFO.archetype(it).relations);
            relations.for_each(|&relation| _ = self.item(Item::Sources(entity, relation)));
        }
        for (entity, _) in ours.entities().zip(theirs.entities()).filter(|(ours, theirs)| ours != theirs) {
            self.item(Item::Row(entity));
        }
        self.item(Item::FreeHandles);
    }
}

impl<S: Inspectable> World<S> {
    /// The first `limit` values that differ from the other world's, of those that a [checksum](Self::checksum) covers:
    /// the entities' in table order, then the resources, `constant` ones too, and the clock. If all of those agree, it compares the order of
    /// links, rows and free handles.
    ///
    /// A type whose fields the schema does not list is compared whole, by `PartialEq` or else `Debug`, if it has either.
    pub fn differences(&self, other: &Self, limit: usize) -> Vec<Difference<S>> {
        self.differences_in(other, &[Standing::Saved, Standing::Input, Standing::Constant], limit)
    }

    fn differences_in(&self, other: &Self, standings: &[Standing], limit: usize) -> Vec<Difference<S>> {
        let comparison = Comparison::new(limit);
        let mut search = Search { worlds: [self, other], standings, limit, comparison, found: Vec::new() };
        for entity in self.entities().chain(other.entities().filter(|&entity| !self.contains(entity))) {
            search.entity(entity);
            if search.found.len() >= limit {
                break;
            }
        }
        self.resource_items().into_iter().chain([Item::Clock]).for_each(|item| _ = search.item(item));
        if search.found.is_empty() {
            search.orders();
        }
        search.found
    }

    /// [`replay`](Self::replay), which names values where it differs. A recording has only checksums, so they come from
    /// `original`: the world that was recorded, if its [history](Self::keep_history) has the step, or any world that
    /// stands at that step, such as one loaded from the other machine's save.
    ///
    /// # Errors
    /// As for `replay`.
    pub fn replay_against(&mut self, recording: &Recording, original: &Self) -> Result<(), alloc::boxed::Box<Desync<S>>>
    where
        S: Saves,
    {
        let Err(error) = self.replay(recording) else { return Ok(()) };
        // The original may already have the inputs of the next step.
        let compare = |original: &Self| self.differences_in(original, &[Standing::Saved], DESYNC_LIMIT);
        let differences = match error {
            ReplayError::Diverged { step, .. } if step == original.clock.step => Ok(compare(original)),
            ReplayError::Diverged { step, .. } => original.world_at(step).map(|original| compare(&original)),
            _ => Ok(Vec::new()),
        };
        Err(Desync { error, differences }.into())
    }
}
