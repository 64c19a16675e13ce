//! What is wrong with one value, and where within it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// Boxed, so that the result of decoding a scalar stays small.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    place: String,
    /// The keys that lead to it within a user's type.
    keys: String,
    cause: String,
    #[cfg(feature = "serde")]
    repeated_field: Option<&'static str>,
}

impl Fault {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), ..Details::default() }))
    }

    /// A name that is none of `known`, with the one that was probably meant.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let distances = known.iter().filter(|_| name.len() <= 64).map(|&known| (distance(name, known), known));
        let hint = match distances.min() {
            Some((distance, nearest)) if distance <= name.chars().count() / 3 => format!("; did you mean `{nearest}`?"),
            _ if (1..=8).contains(&known.len()) => format!("; expected `{}`", known.join("`, `")),
            _ => String::new(),
        };
        Self::new(format_args!("there is no {what} `{}`{hint}", excerpt(name)))
    }

    /// Names the place, unless a more exact one is known.
    #[must_use]
    pub(crate) fn at(mut self, path: &str) -> Self {
        if self.0.place.is_empty() {
            self.0.place = path.into();
        }
        self
    }

    /// The place, such as `Health.regen[2]`, and the cause.
    pub(crate) fn into_parts(self) -> (String, String) {
        let cause = self.cause();
        (self.0.place, cause)
    }

    fn cause(&self) -> String {
        let Details { keys, cause, .. } = &*self.0;
        if keys.is_empty() { cause.clone() } else { format!("in `{keys}`: {cause}") }
    }
}

#[cfg(feature = "serde")]
impl Fault {
    /// A user's struct was given this field twice, perhaps once under an alias.
    pub(super) fn repeated(field: &'static str) -> Self {
        let mut fault = Self::new(format_args!("`{field}` is given twice"));
        fault.0.repeated_field = Some(field);
        fault
    }

    pub(super) fn repeated_field(&self) -> Option<&'static str> {
        self.0.repeated_field
    }

    pub(super) fn inside(mut self, key: &str) -> Self {
        self.0.keys = if self.0.keys.is_empty() { key.into() } else { format!("{key}.{}", self.0.keys) };
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.place, self.cause()) {
            (path, cause) if path.is_empty() => f.write_str(&cause),
            (path, cause) => write!(f, "`{path}`: {cause}"),
        }
    }
}

impl core::error::Error for Fault {}

/// Text from a file, made short and safe to print.
pub(crate) fn excerpt(text: &str) -> String {
    const LIMIT: usize = 64;
    let ellipsis = text.chars().nth(LIMIT).map(|_| '…');
    text.chars().take(LIMIT).flat_map(char::escape_debug).chain(ellipsis).collect()
}

/// Edits and swaps of neighbours, ignoring case and separators.
fn distance(a: &str, b: &str) -> usize {
    let [a, b] = [a, b].map(|word| word.replace(['_', '-', ' '], "").to_lowercase().chars().collect::<Vec<_>>());
    let mut rows = alloc::vec![Vec::from_iter(0..=b.len())];
    for i in 0..a.len() {
        let mut row = alloc::vec![i + 1];
        for j in 0..b.len() {
            let edited = (rows[i][j] + usize::from(a[i] != b[j])).min(rows[i][j + 1] + 1).min(row[j] + 1);
            let swapped = i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j];
            row.push(if swapped { edited.min(rows[i - 1][j - 1] + 1) } else { edited });
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
