//! The generator's set, map and sort.
//!
//! A game with a build script compiles this library, and the standard B-trees and sorts are compiled anew for each type
//! of key. These are sorted vectors, whose search and sort take positions and so are compiled once. They suit a schema,
//! which has some thousands of items at the most, and mostly lists them in order.

// Which methods are used depends on the `cli` feature.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Index;
use std::{fmt, slice, vec};

/// The position at which `compare` gives `Equal`, or else the first at which it gives `Greater`.
fn search(len: usize, compare: &dyn Fn(usize) -> Ordering) -> Result<usize, usize> {
    let (mut low, mut high) = (0, len);
    while low < high {
        // Most keys come in order, so the last position is tried first.
        let middle = if high == len { len - 1 } else { low.midpoint(high) };
        match compare(middle) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

/// The swaps that sort `len` items, and keep equal ones in their order.
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut order = Vec::from_iter(0..len);
    let mut width = 1;
    while width < len {
        let runs = std::mem::take(&mut order);
        while order.len() < len {
            let (mut left, middle) = (order.len(), len.min(order.len() + width));
            let (mut right, end) = (middle, len.min(middle + width));
            while order.len() < end {
                let takes_left = right == end || left < middle && compare(runs[left], runs[right]).is_le();
                let next = if takes_left { &mut left } else { &mut right };
                order.push(runs[*next]);
                *next += 1;
            }
        }
        width *= 2;
    }
    let mut swaps = Vec::new();
    for start in 0..len {
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut order[position], position);
            if source == start {
                break;
            }
            swaps.push((position, source));
            position = source;
        }
    }
    swaps
}

/// A stable sort.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (first, second) in sorting_swaps(items.len(), &|first, second| compare(&items[first], &items[second])) {
        items.swap(first, second);
    }
}

/// A stable sort.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |first, second| key(first).cmp(&key(second)));
}

/// Distinct values, in ascending order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set<T>(Vec<T>);

impl<T> Set<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn first(&self) -> Option<&T> {
        self.0.first()
    }

    pub fn last(&self) -> Option<&T> {
        self.0.last()
    }

    pub fn pop_first(&mut self) -> Option<T> {
        if self.is_empty() { None } else { Some(self.0.remove(0)) }
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }
}

impl<T: Ord> Set<T> {
    fn position<Q: Ord + ?Sized>(&self, value: &Q) -> Result<usize, usize>
    where
        T: Borrow<Q>,
    {
        search(self.len(), &|position| self.0[position].borrow().cmp(value))
    }

    pub fn contains<Q: Ord + ?Sized>(&self, value: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.position(value).is_ok()
    }

    /// Returns whether the value is new.
    pub fn insert(&mut self, value: T) -> bool {
        let Err(position) = self.position(&value) else { return false };
        self.0.insert(position, value);
        true
    }

    /// Returns whether the value was there.
    pub fn remove(&mut self, value: &T) -> bool {
        let Ok(position) = self.position(value) else { return false };
        self.0.remove(position);
        true
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.len() <= other.len() && self.difference(other).next().is_none()
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.intersection(other).next().is_none()
    }

    pub fn intersection<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        let (small, large) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        small.iter().filter(|value| large.contains(value))
    }

    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a T> + Clone {
        self.iter().filter(|value| !other.contains(value))
    }
}

impl<T: Ord + Copy> std::ops::BitOr for &Set<T> {
    type Output = Set<T>;

    fn bitor(self, other: Self) -> Set<T> {
        let mut union = self.clone();
        union.extend(other);
        union
    }
}

impl<T: Ord + Copy> std::ops::Sub for &Set<T> {
    type Output = Set<T>;

    fn sub(self, other: Self) -> Set<T> {
        self.difference(other).copied().collect()
    }
}

impl<T: Ord + Copy> std::ops::BitAnd for &Set<T> {
    type Output = Set<T>;

    fn bitand(self, other: Self) -> Set<T> {
        self.intersection(other).copied().collect()
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Ord> Extend<T> for Set<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, values: I) {
        for value in values {
            self.insert(value);
        }
    }
}

impl<'a, T: Ord + Copy> Extend<&'a T> for Set<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, values: I) {
        for &value in values {
            self.insert(value);
        }
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut set = Self::new();
        set.extend(values);
        set
    }
}

impl<T: Ord, const N: usize> From<[T; N]> for Set<T> {
    fn from(values: [T; N]) -> Self {
        Self::from_iter(values)
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Set<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// A value for each of some keys, in the order of the keys.
#[derive(Clone, PartialEq, Eq)]
pub struct Map<K, V> {
    keys: Set<K>,
    values: Vec<V>,
}

impl<K, V> Map<K, V> {
    pub const fn new() -> Self {
        Self { keys: Set::new(), values: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn iter(&self) -> Entries<'_, K, V> {
        Entries { keys: self.keys(), values: self.values() }
    }

    pub fn keys(&self) -> slice::Iter<'_, K> {
        self.keys.iter()
    }

    pub fn values(&self) -> slice::Iter<'_, V> {
        self.values.iter()
    }

    pub fn into_values(self) -> vec::IntoIter<V> {
        self.values.into_iter()
    }
}

impl<K: Ord, V> Map<K, V> {
    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.keys.contains(key)
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.values[self.keys.position(key).ok()?])
    }

    pub fn get_key_value(&self, key: &K) -> Option<(&K, &V)> {
        let position = self.keys.position(key).ok()?;
        Some((&self.keys.0[position], &self.values[position]))
    }

    /// How many keys come before this one.
    pub fn rank(&self, key: &K) -> usize {
        let (Ok(position) | Err(position)) = self.keys.position(key);
        position
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        Some(&mut self.values[self.keys.position(key).ok()?])
    }

    /// Returns the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.keys.position(&key) {
            Ok(position) => Some(std::mem::replace(&mut self.values[position], value)),
            Err(position) => {
                self.insert_at(position, key, value);
                None
            }
        }
    }

    /// The key's value, which is `value` if the key is new.
    pub fn get_or(&mut self, key: K, value: V) -> &mut V {
        match self.keys.position(&key) {
            Ok(position) => &mut self.values[position],
            Err(position) => self.insert_at(position, key, value),
        }
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or(key, V::default())
    }

    fn insert_at(&mut self, position: usize, key: K, value: V) -> &mut V {
        self.keys.0.insert(position, key);
        self.values.insert(position, value);
        &mut self.values[position]
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let position = self.keys.position(key).ok()?;
        self.keys.0.remove(position);
        Some(self.values.remove(position))
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V> Index<&Q> for Map<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the map has the key")
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = Pairs<vec::IntoIter<K>, vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        Pairs { keys: self.keys.into_iter(), values: self.values.into_iter() }
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Entries<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

pub type Entries<'a, K, V> = Pairs<slice::Iter<'a, K>, slice::Iter<'a, V>>;

/// A `Zip` without the specialisations, which are much code to compile.
#[derive(Clone)]
pub struct Pairs<K, V> {
    keys: K,
    values: V,
}

impl<K: Iterator, V: Iterator> Iterator for Pairs<K, V> {
    type Item = (K::Item, V::Item);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.keys.next()?, self.values.next()?))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{Map, Set, sort_by_key};

    /// Numbers below 23, in no order.
    fn numbers(count: u32) -> impl Iterator<Item = u32> {
        (0..count).map(move |position| (position + count).wrapping_mul(0x9E37_79B9) % 23)
    }

    #[test]
    fn the_sort_gives_what_the_standard_stable_one_does() {
        for count in 0..80 {
            let mut ours = Vec::from_iter(numbers(count).zip(0..));
            let mut standard = ours.clone();
            sort_by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }

    #[test]
    fn a_map_holds_what_a_b_tree_does() {
        let mut ours = Map::new();
        let mut standard = BTreeMap::new();
        for (key, value) in numbers(300).zip(0..) {
            match value % 4 {
                0 => assert_eq!(ours.remove(&key), standard.remove(&key)),
                1 => assert_eq!(ours.get_or(key, value), standard.entry(key).or_insert(value)),
                _ => assert_eq!(ours.insert(key, value), standard.insert(key, value)),
            }
            assert!(ours.iter().eq(&standard));
        }
    }

    #[test]
    fn sets_compare_by_their_members() {
        let [odd, even, few] = [&[5, 1, 3, 1][..], &[4, 2], &[3, 5]].map(|it| Set::from_iter(it.iter().copied()));
        assert!(odd.iter().eq(&[1, 3, 5]));
        assert!(odd.is_disjoint(&even) && !odd.is_disjoint(&few));
        assert!(few.is_subset(&odd) && !even.is_subset(&odd));
        assert!(odd.difference(&few).eq(&[1]));
    }
}
