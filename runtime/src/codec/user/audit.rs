//! Finding what a user's type does not read, by comparing what it was given with what it then writes.
//!
//! Serde reads tagged, untagged and flattened types from a buffer of its own, where no deserializer can see what is
//! passed over. So this asks the type: a key is unread if spoiling its value changes nothing.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::codec::{Fault, Value, excerpt};
use crate::encode::{Hasher, Sink};

/// Each costs a reading of the whole value, so a file must not be able to ask for any number.
const MAX_PROBES: usize = 256;

/// What a type writes after reading a value; `None` if it will not write.
pub(super) type Rewrite = fn(&Value) -> Result<Option<Value>, Fault>;

pub(super) struct Audit<'a> {
    rewrite: Rewrite,
    given: &'a Value,
    rewritten: Option<&'a Value>,
    /// Positions in lists and maps, down to the part in hand.
    path: Vec<usize>,
    /// Whether a key is unread, by a hash of it and its siblings: the items of a list need only one probe.
    probed: BTreeMap<u64, bool>,
}

impl<'a> Audit<'a> {
    pub fn new(rewrite: Rewrite, given: &'a Value, rewritten: Option<&'a Value>) -> Self {
        Self { rewrite, given, rewritten, path: Vec::new(), probed: BTreeMap::new() }
    }

    /// Fails at a key that the type neither writes nor reads: a typo, or a saved field that it has lost.
    pub fn find_stray(mut self) -> Result<(), Fault> {
        self.stray_in(self.given, self.rewritten)
    }

    /// Fails at a part that the type reads and yet writes otherwise. Returns whether some part differs because it is
    /// not read, as under `skip_deserializing`.
    pub fn find_change(mut self) -> Result<bool, Fault> {
        self.change_in(self.given, self.rewritten)?;
        Ok(self.probed.values().any(|&is_unread| is_unread))
    }

    fn stray_in(&mut self, given: &Value, rewritten: Option<&Value>) -> Result<(), Fault> {
        match given {
            Value::List(items) => items.iter().enumerate().try_for_each(|(position, item)| {
                let twin = if let Some(Value::List(twins)) = rewritten { twins.get(position) } else { None };
                self.at(position, |this| this.stray_in(item, twin))
            }),
            Value::Map(entries) => {
                let (twins, siblings) = (by_key(rewritten), hash_keys(entries));
                entries.iter().enumerate().try_for_each(|(position, (key, value))| {
                    let twin = twins.get(&hash(key)).or_else(|| twins.get(&hash(&key.as_scalar_key()?))).copied();
                    self.at(position, |this| match key.as_str() {
                        Some(name) if twin.is_none() && this.is_unread(key, siblings) => {
                            let known = entries_of(rewritten).iter().filter_map(|(key, _)| key.as_str());
                            Err(Fault::unknown("field", name, known))
                        }
                        _ => this.stray_in(value, twin).map_err(|fault| fault.under(key)),
                    })
                })
            }
            _ => Ok(()),
        }
    }

    fn change_in(&mut self, given: &Value, rewritten: Option<&Value>) -> Result<(), Fault> {
        match (given, rewritten) {
            (_, Some(twin)) if hash(given) == hash(twin) => Ok(()),
            (Value::List(items), Some(Value::List(twins))) if items.len() == twins.len() => {
                let mut pairs = items.iter().zip(twins).enumerate();
                pairs
                    .try_for_each(|(position, (item, twin))| self.at(position, |this| this.change_in(item, Some(twin))))
            }
            (Value::Map(entries), Some(Value::Map(others))) => {
                let (twins, siblings) = (by_key(rewritten), hash_keys(entries));
                for (position, (key, value)) in entries.iter().enumerate() {
                    let twin = twins.get(&hash(key)).copied();
                    self.at(position, |this| match this.change_in(value, twin) {
                        Err(fault) if !this.is_unread(key, siblings) => Err(fault.under(key)),
                        _ => Ok(()),
                    })?;
                }
                let known = by_key(Some(given));
                match others.iter().find(|(key, _)| !known.contains_key(&hash(key))) {
                    Some((key, _)) => Err(Fault::new(format_args!("it would load with {}", key.describe()))),
                    None => Ok(()),
                }
            }
            (_, Some(twin)) => Err(Fault::new(format_args!("{} would load as {}", given.describe(), twin.describe()))),
            (_, None) => Err(Fault::new(format_args!("{} would be lost on loading", given.describe()))),
        }
    }

    fn at(&mut self, position: usize, visit: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.path.push(position);
        let outcome = visit(self);
        self.path.pop();
        outcome
    }

    /// Whether the type passes over the entry that `path` leads to.
    fn is_unread(&mut self, key: &Value, siblings: u64) -> bool {
        let kind = hash(key).rotate_left(1) ^ siblings;
        if let Some(&is_unread) = self.probed.get(&kind) {
            return is_unread;
        }
        if self.probed.len() == MAX_PROBES {
            return false;
        }
        let mut spoilt = self.given.clone();
        let part = self.path.iter().fold(&mut spoilt, |part, &position| match part {
            Value::List(items) => &mut items[position],
            Value::Map(entries) => &mut entries[position].1,
            other => other,
        });
        // No struct, sequence, scalar or ordinary map takes this.
        *part = Value::Map([Value::Float(0.5), Value::List(Vec::new())].map(|key| (key, Value::None)).into());
        let is_unread = (self.rewrite)(&spoilt).is_ok_and(|again| again.as_ref().map(hash) == self.rewritten.map(hash));
        *self.probed.entry(kind).or_insert(is_unread)
    }
}

fn entries_of(value: Option<&Value>) -> &[(Value, Value)] {
    if let Some(Value::Map(entries)) = value { entries } else { &[] }
}

fn by_key(value: Option<&Value>) -> BTreeMap<u64, &Value> {
    entries_of(value).iter().map(|(key, value)| (hash(key), value)).collect()
}

fn hash_keys(entries: &[(Value, Value)]) -> u64 {
    entries.iter().fold(0, |sum, (key, _)| sum.wrapping_add(hash(key)))
}

/// No order counts, since serde writes a hash set or a heap as a list.
fn hash(value: &Value) -> u64 {
    let mut hasher = Hasher::new();
    match value {
        Value::List(items) => hasher.number(items.iter().map(hash).fold(11, u64::wrapping_add)),
        Value::Map(entries) => {
            let each = entries.iter().map(|(key, value)| Hasher::of([hash(key), hash(value)]));
            hasher.number(each.fold(12, u64::wrapping_add));
        }
        scalar => scalar.write_tagged(&mut hasher, 0),
    }
    hasher.finish()
}

impl Fault {
    /// Notes that it arose under this key of a user's type.
    pub(super) fn under(self, key: &Value) -> Self {
        self.inside(&key.as_str().map_or_else(|| key.describe(), excerpt))
    }
}
