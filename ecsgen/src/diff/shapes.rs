//! What becomes of a saved value when its type changes.

use super::outline::{Named, SavedType, Slot};
use super::{Changes, Effect};
use crate::model::Scalar;

impl Changes {
    pub(super) fn shape(&mut self, path: &str, old: &SavedType, new: &SavedType) {
        let change = || format!("changes from {} to {}", old.describe(), new.describe());
        match (old, new) {
            (SavedType::Scalar(old), SavedType::Scalar(new)) if old == new => {}
            (SavedType::Scalar(old), SavedType::Scalar(new)) if holds_all(*new, *old) => {
                self.note(Effect::Kept, path, change())
            }
            (SavedType::Scalar(Scalar::Char), SavedType::String) => self.note(Effect::Kept, path, change()),
            (SavedType::String, SavedType::String) | (SavedType::Handle, SavedType::Handle) => {}
            (SavedType::Timer, SavedType::Timer) => {}
            (SavedType::Option(old), SavedType::Option(new)) | (SavedType::List(old), SavedType::List(new)) => {
                self.shape(path, old, new)
            }
            (_, SavedType::Option(new)) => {
                self.note(Effect::Kept, path, "becomes optional");
                self.shape(path, old, new);
            }
            (SavedType::Struct(old), SavedType::Struct(new)) => self.fields(path, old, new),
            (SavedType::Enum(old), SavedType::Enum(new)) => {
                if !new[0].stands_for(&old[0].name) {
                    self.alters(path, format!("is `{}` where no variant is given", new[0].name));
                }
                for (path, old, new) in self.pair_up(path, old, new, Effect::Refused) {
                    old.into_iter().for_each(|old| self.fields(&path, old, new));
                }
            }
            (SavedType::User(old_path, old), SavedType::User(new_path, new)) if old.len() == new.len() => {
                if old_path != new_path {
                    self.note(Effect::Kept, path, change() + ", which must read what the other wrote");
                }
                let outer = std::mem::replace(&mut self.is_within_serde, true);
                old.iter().zip(new).for_each(|(old, new)| self.shape(path, old, new));
                self.is_within_serde = outer;
            }
            _ => match (members(old), members(new), new) {
                (Some((old, _)), _, SavedType::List(new)) => {
                    self.note(Effect::Kept, path, change());
                    old.into_iter().for_each(|old| self.shape(path, old, new));
                }
                (Some((old, old_len)), Some((new, new_len)), _) if old_len == new_len => {
                    let pairs = old.iter().cycle().zip(new.iter().cycle()).take(old.len().max(new.len()));
                    pairs.for_each(|(old, new)| self.shape(path, old, new));
                }
                _ => self.note(Effect::Refused, path, change()),
            },
        }
    }

    fn fields(&mut self, path: &str, old: &[Named<Slot>], new: &[Named<Slot>]) {
        let paired = self.pair_up(path, old, new, if self.is_within_serde { Effect::Refused } else { Effect::Dropped });
        self.slots(paired);
    }

    pub(super) fn slot(&mut self, path: &str, old: &Slot, new: &Slot) {
        self.shape(path, &old.shape, &new.shape);
        if old.default != new.default {
            self.alters(path, "has another default");
        }
    }

    pub(super) fn slots(&mut self, paired: super::Paired<'_, Slot>) {
        for (path, old, new) in paired {
            match self.only(&path, &old) {
                Some(old) => self.slot(&path, old, new),
                None if self.is_within_serde && !new.has_serde_default => {
                    self.note(Effect::Refused, &path, "is not in every save, and needs the attribute `serde(default)`");
                }
                None => self.new_value(&path, new.has_default),
            }
        }
    }
}

/// The types in an array or a tuple, and its length; an array has one type.
fn members(shape: &SavedType) -> Option<(Vec<&SavedType>, usize)> {
    match shape {
        SavedType::Array(inner, len) => Some((vec![inner], *len)),
        SavedType::Tuple(members) => Some((members.iter().collect(), members.len())),
        _ => None,
    }
}

/// Whether every value of one number type is exactly a value of another.
fn holds_all(wide: Scalar, narrow: Scalar) -> bool {
    // Whether it is a float, whether it has a sign, and its bits of precision.
    let number = |scalar: Scalar| match scalar {
        Scalar::Bool | Scalar::Char => None,
        Scalar::F32 => Some((true, true, f32::MANTISSA_DIGITS as usize)),
        Scalar::F64 => Some((true, true, f64::MANTISSA_DIGITS as usize)),
        _ if scalar.name().starts_with('i') => Some((false, true, scalar.bytes() * 8 - 1)),
        _ => Some((false, false, scalar.bytes() * 8)),
    };
    number(wide)
        .zip(number(narrow))
        .is_some_and(|(wide, narrow)| wide.0 >= narrow.0 && wide.1 >= narrow.1 && wide.2 >= narrow.2)
}
