//! Searching and sorting, spread over as many frames as a large world needs.

use std::collections::BTreeSet;

use ecsgen_runtime::inspect::{Datum, Inspectable};
use ecsgen_runtime::{Entity, World};

use super::search::Search;
use super::{Sort, SortBy};
use crate::text::brief;

/// How many entities and values one frame looks at.
const READS_PER_FRAME: usize = 20_000;

/// What a value is sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(i128),
    Text(String),
    Parts(Vec<Rank>),
}

impl Rank {
    fn of(datum: &Datum) -> Self {
        let float = |value: f64| {
            let size = i128::from(value.abs().to_bits());
            Self::Number(if value < 0.0 { -size } else { size })
        };
        let parts = |first: usize, rest: &mut dyn Iterator<Item = &Datum>| {
            Self::Parts([Self::Number(first as i128)].into_iter().chain(rest.map(Self::of)).collect())
        };
        match *datum {
            Datum::Signed(value) => Self::Number(value),
            Datum::Unsigned(value) => Self::Number(i128::MIN.wrapping_add_unsigned(value)),
            Datum::F32(value) => float(value.into()),
            Datum::F64(value) => float(value),
            Datum::Entity(entity) => Self::Number(entity.index().into()),
            Datum::List { ref items, len, .. } => parts(len, &mut items.iter()),
            Datum::Record(ref fields) => parts(0, &mut fields.iter().map(|(_, field)| field)),
            Datum::Variant { name, ref among, ref fields } => {
                parts(among.iter().position(|it| *it == name).unwrap_or(0), &mut fields.iter().map(|(_, field)| field))
            }
            _ => Self::Text(brief(datum).to_lowercase()),
        }
    }
}

pub struct Scan<S: Inspectable> {
    search: Search<S>,
    sort: Option<Sort<S>>,
    entities: Vec<Entity>,
    done: usize,
    ranked: BTreeSet<(Rank, Entity)>,
    /// Those that lack the value come last, whichever way the others are sorted.
    unranked: Vec<Entity>,
}

impl<S: Inspectable> Scan<S> {
    pub fn new(entities: Vec<Entity>, search: Search<S>, sort: Option<Sort<S>>) -> Self {
        Self { search, sort, entities, done: 0, ranked: BTreeSet::new(), unranked: Vec::new() }
    }

    pub fn percent_done(&self) -> usize {
        (self.done as u64 * 100 / self.entities.len().max(1) as u64) as usize
    }

    /// Does one frame's share, and returns the rows if that was the last.
    pub fn advance(&mut self, world: &World<S>) -> Option<Vec<Entity>> {
        let mut reads = 0;
        while let Some(&entity) = self.entities.get(self.done) {
            if reads >= READS_PER_FRAME {
                return None;
            }
            (self.done, reads) = (self.done + 1, reads + 2);
            if world.contains(entity) && self.search.finds(world, entity, &mut reads) {
                let value = self.sort.as_ref().and_then(|sort| match &sort.by {
                    SortBy::Handle => Some(Datum::Entity(entity)),
                    SortBy::Column(column) => column.read(world, entity),
                });
                match value {
                    Some(value) => _ = self.ranked.insert((Rank::of(&value), entity)),
                    None => self.unranked.push(entity),
                }
            }
        }
        let mut rows = Vec::from_iter(self.ranked.iter().map(|(_, entity)| *entity));
        if self.sort.as_ref().is_some_and(|sort| sort.is_descending) {
            rows.reverse();
        }
        rows.append(&mut self.unranked);
        Some(rows)
    }
}
