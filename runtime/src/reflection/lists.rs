//! Reflections of arrays, `Vec`s and glam's types.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::heap::{Scale, block};
use super::leaves::Leaf;
use super::{Checked, Comparison, Reflect, Reflection};
use super::{Datum, Edit, EditError, Key};
use crate::structure::Structure;

/// The way to change the length of a list.
type Resize<L, T> = fn(&mut L) -> &mut Vec<T>;

struct List<L, T> {
    item: Reflection<T>,
    /// If there are any, the items are shown as fields with these names.
    names: &'static [&'static str],
    resize: Option<Resize<L, T>>,
    default: Option<fn() -> T>,
}

impl<L, T> List<L, T> {
    fn key(&self, index: usize) -> Key {
        self.names.get(index).map_or(Key::Index(index), |name| Key::Field(name))
    }

    fn index(&self, key: Key) -> Option<usize> {
        match key {
            Key::Index(index) => Some(index),
            Key::Field(name) => self.names.iter().position(|known| *known == name),
        }
    }
}

impl<L: AsRef<[T]> + AsMut<[T]> + 'static, T: 'static> Reflect<L> for List<L, T> {
    fn read(&self, list: &L, path: &[Key], limit: usize) -> Option<Datum> {
        let list = list.as_ref();
        if let [key, rest @ ..] = path {
            return self.item.0.read(list.get(self.index(*key)?)?, rest, limit);
        }
        let items = list.iter().filter_map(|item| self.item.0.read(item, &[], limit));
        Some(match self.names {
            [] => {
                Datum::List { items: items.take(limit).collect(), len: list.len(), is_resizable: self.resize.is_some() }
            }
            names => Datum::Record(names.iter().copied().zip(items).collect()),
        })
    }

    fn compare(&self, lists: [&L; 2], comparison: &mut Comparison) {
        let lists = lists.map(L::as_ref);
        for index in 0..lists[0].len().max(lists[1].len()) {
            comparison.within(self.key(index), &self.item, lists.map(|list| list.get(index)));
        }
    }

    fn weigh(&self, list: &L, scale: &mut Scale) {
        if self.resize.is_some() {
            scale.bytes += block(size_of_val(list.as_ref()));
        }
        self.item.weigh(list.as_ref(), scale);
    }

    fn check(&self, list: &L, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<L>, EditError> {
        match (path, edit, self.resize) {
            ([key, rest @ ..], ..) => {
                let index = self.index(*key).filter(|&index| index < list.as_ref().len()).ok_or(EditError::Absent)?;
                let checked = self.item.0.check(&list.as_ref()[index], rest, edit, structure)?;
                Ok(Box::new(move |list| checked(&mut list.as_mut()[index])))
            }
            ([], Edit::Push, Some(resize)) => {
                let item = self.default.ok_or(EditError::NoDefault)?();
                Ok(Box::new(move |list| resize(list).push(item)))
            }
            ([], &Edit::Remove(index), Some(_)) if index >= list.as_ref().len() => Err(EditError::Absent),
            ([], &Edit::Remove(index), Some(resize)) => Ok(Box::new(move |list| drop(resize(list).remove(index)))),
            _ => Err(EditError::Unsupported),
        }
    }
}

/// A type that is seen as an array.
struct Numbers<T, A> {
    array: Reflection<A>,
    to: fn(&T) -> A,
    from: fn(A) -> T,
}

impl<T: 'static, A: 'static> Reflect<T> for Numbers<T, A> {
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum> {
        self.array.0.read(&(self.to)(value), path, limit)
    }

    fn compare(&self, values: [&T; 2], comparison: &mut Comparison) {
        self.array.0.compare(values.map(self.to).each_ref(), comparison);
    }

    fn weigh(&self, _: &T, _: &mut Scale) {}

    fn check(&self, value: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError> {
        let mut array = (self.to)(value);
        self.array.0.check(&array, path, edit, structure)?(&mut array);
        Ok(super::replace_with((self.from)(array)))
    }
}

impl<T: 'static> Reflection<T> {
    /// The reflection of an array of the reflected type.
    pub fn array<const N: usize>(self) -> Reflection<[T; N]> {
        Reflection::new(List { item: self, names: &[], resize: None, default: None })
    }

    /// The reflection of a `Vec` of the reflected type.
    pub fn vec(self, default: Option<fn() -> T>) -> Reflection<Vec<T>> {
        Reflection::new(List { item: self, names: &[], resize: Some(|list| list), default })
    }

    /// The reflection of a glam type. A matrix has no `names`.
    pub fn numbers<F: Leaf, const N: usize>(
        names: &'static [&'static str],
        to: fn(&T) -> [F; N],
        from: fn([F; N]) -> T,
    ) -> Self {
        let array = Reflection::new(List { item: Reflection::<F>::leaf(), names, resize: None, default: None });
        Self::new(Numbers { array, to, from })
    }
}
