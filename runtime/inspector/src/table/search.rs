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
    /// Holds if the value is one of these to the text.
    Is(&'static [Ordering]),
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
            let mut values = term.columns.iter().inspect(|_| *reads += 1).filter_map(|it| it.read(world, entity));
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
        let orders: &[Ordering] = match &rest[..rest.len() - text.len()] {
            "<" => &[Less],
            "<=" => &[Less, Equal],
            "=" | "==" => &[Equal],
            "!=" => &[Less, Greater],
            ">=" => &[Greater, Equal],
            ">" => &[Greater],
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
        Ok(Self { text: text.to_lowercase(), test: Test::Is(orders), columns, tests_name: false })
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
        let Test::Is(orders) = self.test else { return brief(value).to_lowercase().contains(&self.text) };
        let order = match *value {
            Datum::Signed(value) => self.order(value).or_else(|| self.order(value as f64)),
            Datum::Unsigned(value) => self.order(value).or_else(|| self.order(value as f64)),
            Datum::F32(value) => self.order(value),
            Datum::F64(value) => self.order(value),
            Datum::List { ref items, .. } => return items.iter().any(|item| self.holds(item)),
            Datum::Variant { name: "Some", ref fields, .. } => return fields.iter().any(|(_, it)| self.holds(it)),
            Datum::Variant { name, .. } => Some(name.to_lowercase().cmp(&self.text)),
            _ => Some(brief(value).to_lowercase().cmp(&self.text)),
        };
        // A NaN has no order, and is found by `= nan` and by `!=` any number.
        match order {
            Some(order) => orders.contains(&order),
            None if brief(value).eq_ignore_ascii_case(&self.text) => orders.contains(&Ordering::Equal),
            None => orders == [Ordering::Less, Ordering::Greater],
        }
    }

    /// The text is read as the value's own type, so that an `f32` equals `0.1`.
    fn order<T: std::str::FromStr + PartialOrd>(&self, value: T) -> Option<Ordering> {
        value.partial_cmp(&self.text.parse().ok()?)
    }
}
