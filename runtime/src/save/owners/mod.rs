//! Following a module's items when their names in the world change hands.
//!
//! A name goes to the first crate that declares it, so a module's `Speed` becomes `PhysicsSpeed` once the game has a
//! `Speed` too. Before a load, each saved name is replaced by the name that the same crate's item has now. A name that
//! no module lays claim to stays, so an item can move between a game and a module.

mod guess;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;

use super::document::{Document, Owner};
use super::followers::{self, FOLLOWERS, NAMED};
use super::notes::{DUE, STALE};
use super::{LoadError, Saves};
use crate::renames::ModuleItem;

/// The present name for each saved one that has an owner.
#[derive(Default)]
pub(crate) struct Names {
    items: Claims,
    systems: Claims,
}

type Claims = BTreeMap<String, String>;

impl Names {
    /// `given` are the game's own word on some items.
    pub fn of<S: Saves>(document: &Document, given: &[(&str, &str)]) -> Result<Self, LoadError> {
        let mut names = Self::default();
        names.items.extend(given.iter().map(|&(saved, item)| (saved.into(), item.into())));
        match &document.owners {
            Some(owners) => names.follow_owners::<S>(owners),
            None => guess::guess::<S>(document, &mut names)?,
        }
        for is_system in [false, true] {
            let claims = names.claims(is_system);
            // Whatever else was saved under a name that is now taken has no place in the schema.
            let displaced = BTreeSet::from_iter(claims.values().filter(|name| !claims.contains_key(*name)).cloned());
            claims.extend(displaced.into_iter().map(|name| (name.clone(), format!("the former {name}"))));
        }
        Ok(names)
    }

    fn claims(&mut self, is_system: bool) -> &mut Claims {
        if is_system { &mut self.systems } else { &mut self.items }
    }

    fn follow_owners<S: Saves>(&mut self, owners: &[Owner]) {
        for owner in owners {
            let of_module =
                S::MODULE_ITEMS.iter().filter(|it| it.is_system == owner.is_system && it.module == owner.module);
            let is_declared = |item: &&ModuleItem| item.declared[0] == owner.declared;
            let was_declared = |item: &&ModuleItem| item.declared.contains(&owner.declared.as_str());
            let Some(item) = of_module.clone().find(is_declared).or_else(|| of_module.clone().find(was_declared))
            else {
                continue;
            };
            // What `was` leads to is left to `was`, by which several items can merge.
            if !S::RENAMES.iter().any(|&(_, former, now)| former == owner.name && now == item.name) {
                self.claims(owner.is_system).entry(owner.name.clone()).or_insert_with(|| item.name.into());
            }
        }
    }

    /// Renames an item, or the local state of a system, which is called `system.Type`.
    pub fn item(&self, name: &mut String) {
        match name.split_once('.') {
            Some((system, ty)) => *name = format!("{}.{}", claimed(&self.systems, system), claimed(&self.items, ty)),
            None => *name = claimed(&self.items, name).into(),
        }
    }

    /// Renames the item whose name follows a mark, or that has none before it.
    pub fn marked_item(&self, mark: &str, name: &mut String) {
        for prefix in [NAMED, FOLLOWERS] {
            if let Some([holder, fields, component]) = followers::split(prefix, name) {
                *name = format!("{prefix}{}{fields}.{}", claimed(&self.items, holder), claimed(&self.items, component));
                return;
            }
        }
        match name.strip_prefix(mark) {
            Some(item) => *name = [mark, claimed(&self.items, item)].concat(),
            None => self.item(name),
        }
    }

    pub fn apply(&self, document: &mut Document) {
        for population in &mut document.archetypes {
            self.item(&mut population.name);
            population.partitions.iter_mut().for_each(|partition| self.item(&mut partition.name));
        }
        let components = document.components.iter_mut().map(|component| &mut component.values);
        let relations = document.relations.iter_mut().map(|relation| &mut relation.payloads);
        for values in components.chain(relations).chain(&mut document.resources).chain(&mut document.logs) {
            self.item(&mut values.name);
        }
        document.constants.iter_mut().for_each(|constant| self.item(&mut constant.name));
        for system in &mut document.systems {
            system.name = claimed(&self.systems, &system.name).into();
            for marks in &mut system.marks {
                self.marked_item(if marks.subject.starts_with(DUE) { DUE } else { STALE }, &mut marks.subject);
            }
            system.unread.iter_mut().for_each(|unread| self.item(&mut unread.log));
        }
    }
}

fn claimed<'a>(claims: &'a Claims, name: &'a str) -> &'a str {
    claims.get(name).map_or(name, String::as_str)
}
