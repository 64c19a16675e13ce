//! What is typed into the search field: words, and comparisons such as `Health.current < 5`. All must hold.

use std::cmp::Ordering;

use ecsgen_runtime::inspect::{Datum, Inspectable};
use ecsgen_runtime::{Entity, Kind, World};

use super::Column;
use crate::text::brief;

const SIGNS: [char; 4] = ['<', '>', '=', '!'];

#[derive(Clone, Copy)]
enum Test {
    Contains,
    /// The value, or some part of it, is one of these to the text.
    Is(&'static [Ordering]),
    /// No part equals it.
    Differs,
}

struct Term<S: Inspectable> {
    /// In lower case.
    text: String,
    test: Test,
    /// It must hold for one of them, or for the entity's own name.
    columns: Vec<Column<S>>,
    tests_name: bool,
}

pub struct Search<S: Inspectable>(Vec<Term<S>>);

impl<S: Inspectable> Search<S> {
    pub fn parse(text: &str, columns: &[Column<S>]) -> Result<Self, String> {
        let mut terms = Vec::<String>::new();
        for word in text.split_whitespace() {
            match terms.last_mut() {
                Some(last) if last.ends_with(&SIGNS[..3]) || word.starts_with(SIGNS) => last.push_str(word),
                _ => terms.push(word.into()),
            }
        }
        terms.iter().map(|term| Term::parse(term, columns)).collect::<Result<_, _>>().map(Self)
    }

    /// Counts in `reads` the values that it looks at.
    pub fn finds(&self, world: &World<S>, entity: Entity, reads: &mut usize) -> bool {
        self.0.iter().all(|term| {
            let mut values = term.columns.iter().filter_map(|column| {
                let value = column.read_whole(world, entity);
                *reads += value.as_ref().map_or(1, size);
                value
            });
            term.tests_name && term.holds_for_name(world, entity) || values.any(|value| term.holds(&value))
        })
    }
}

impl<S: Inspectable> Term<S> {
    fn parse(term: &str, all: &[Column<S>]) -> Result<Self, String> {
        use Ordering::{Equal, Greater, Less};
        let Some(at) = term.find(&SIGNS[..3]) else { return Ok(Self::word(&term.to_lowercase(), all)) };
        let (name, rest) = term.split_at(at - usize::from(term[..at].ends_with('!')));
        let text = rest.trim_start_matches(SIGNS);
        let test = match &rest[..rest.len() - text.len()] {
            "<" => Test::Is(&[Less]),
            "<=" => Test::Is(&[Less, Equal]),
            "=" | "==" => Test::Is(&[Equal]),
            "!=" => Test::Differs,
            ">=" => Test::Is(&[Greater, Equal]),
            ">" => Test::Is(&[Greater]),
            sign => return Err(format!("`{sign}` is none of < <= = != >= >")),
        };
        let ending = format!(".{}", name.to_lowercase());
        let is_named = |column: &&Column<S>| format!(".{}", column.name().to_lowercase()).ends_with(&ending);
        let columns = Vec::from_iter(all.iter().filter(is_named).cloned());
        if columns.is_empty() {
            return Err(format!("no column is named `{name}`"));
        }
        if columns.iter().all(|column| column.is_numeric) && text.parse::<f64>().is_err() {
            return Err(format!("`{name}` needs a number to be compared with"));
        }
        Ok(Self { text: text.to_lowercase(), test, columns, tests_name: false })
    }

    fn word(word: &str, all: &[Column<S>]) -> Self {
        let is_handle =
            word.split_once('v').is_some_and(|(index, age)| [index, age].iter().all(|it| it.parse::<u32>().is_ok()));
        // Most columns are numbers, which most words cannot be in.
        let may_be_number = word.parse::<f64>().is_ok();
        let columns = all.iter().filter(|column| may_be_number || !column.is_numeric).cloned().collect();
        let test = if is_handle { Test::Is(&[Ordering::Equal]) } else { Test::Contains };
        Self { text: word.into(), test, columns, tests_name: true }
    }

    fn holds_for_name(&self, world: &World<S>, entity: Entity) -> bool {
        let archetype = world.archetype_of(entity).map_or("", Kind::name);
        archetype.to_lowercase().contains(&self.text) || self.holds(&Datum::Entity(entity))
    }

    fn holds(&self, value: &Datum) -> bool {
        match self.test {
            Test::Contains => brief(value).to_lowercase().contains(&self.text),
            Test::Is(orders) => self.is(orders, value),
            Test::Differs => !self.is(&[Ordering::Equal], value),
        }
    }

    fn is(&self, orders: &[Ordering], value: &Datum) -> bool {
        // Fields mean different things, so only equality looks among them.
        let looks_inside =
            orders == [Ordering::Equal] || matches!(value, Datum::List { .. } | Datum::Variant { name: "Some", .. });
        self.compare(value).is_some_and(|order| orders.contains(&order))
            || looks_inside && parts(value).any(|part| self.is(orders, part))
    }

    /// `None` if the text is no value of this kind, as a number is no variant.
    fn compare(&self, value: &Datum) -> Option<Ordering> {
        let by_name = || (brief(value).to_lowercase() == self.text).then_some(Ordering::Equal);
        match *value {
            Datum::Signed(value) => self.order(value).or_else(|| self.order(value as f64)),
            Datum::Unsigned(value) => self.order(value).or_else(|| self.order(value as f64)),
            // A NaN has no order, and is found by its name.
            Datum::F32(value) => {
                if value.is_nan() {
                    by_name()
                } else {
                    self.order(value)
                }
            }
            Datum::F64(value) => {
                if value.is_nan() {
                    by_name()
                } else {
                    self.order(value)
                }
            }
            Datum::Text(ref text) => Some(text.to_lowercase().cmp(&self.text)),
            Datum::Variant { name, ref among, .. } => {
                let position = |name: &str| among.iter().position(|it| it.eq_ignore_ascii_case(name));
                Some(position(name)?.cmp(&position(&self.text)?))
            }
            Datum::List { .. } => None,
            _ => by_name(),
        }
    }

    /// The text is read as the value's own type, so that an `f32` equals `0.1`.
    fn order<T: std::str::FromStr + PartialOrd>(&self, value: T) -> Option<Ordering> {
        value.partial_cmp(&self.text.parse().ok()?)
    }
}

fn parts(value: &Datum) -> impl Iterator<Item = &Datum> {
    let (items, fields): (&[_], &[_]) = match value {
        Datum::List { items, .. } => (items, &[]),
        Datum::Record(fields) | Datum::Variant { fields, .. } => (&[], fields),
        _ => (&[], &[]),
    };
    items.iter().chain(fields.iter().map(|(_, field)| field))
}

/// How many values it is made of.
fn size(value: &Datum) -> usize {
    1 + parts(value).map(size).sum::<usize>()
}
