//! Working out whose items a save holds, when it is from before version 3 and does not say.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;

use super::Names;
use crate::Kind;
use crate::renames::{ModuleItem, Namespace, item_named};
use crate::save::document::{Document, Population};
use crate::save::{LoadError, SavedItems, Saves};

pub(super) fn guess<S: Saves>(document: &Document, names: &mut Names) -> Result<(), LoadError> {
    if S::MODULE_ITEMS.is_empty() {
        return Ok(());
    }
    let evidence = Evidence::<S>::new(document);
    // A name with the module's in front can be no one else's.
    for item in S::MODULE_ITEMS.iter().filter(|item| evidence.has(item.is_system, item.qualified)) {
        if item.name == item.qualified || !evidence.is_declared(item.is_system, item.qualified) {
            names.claims(item.is_system).entry(item.qualified.into()).or_insert_with(|| item.name.into());
        }
    }
    for item in S::MODULE_ITEMS.iter().filter(|item| item.name != item.declared[0]) {
        let saved = item.declared[0];
        let claims = names.claims(item.is_system);
        if !evidence.has(item.is_system, saved) || claims.contains_key(saved) {
            continue;
        }
        let namesakes = S::MODULE_ITEMS.iter().filter(|it| it.is_system == item.is_system && it.declared[0] == saved);
        let mut rivals = BTreeSet::from_iter(namesakes.clone().map(|it| it.name).chain([saved]));
        rivals.retain(|&rival| {
            let is_new = namesakes.clone().any(|it| it.name == rival && evidence.lacks_module(it));
            !is_new && !claims.values().any(|taken| taken == rival) && (item.is_system || evidence.fits(saved, rival))
        });
        match Vec::from_iter(rivals)[..] {
            [only] => _ = claims.insert(saved.into(), only.into()),
            [first, second, ..] if !item.is_system && evidence.has_values(saved) => {
                let cause = format!(
                    "the save does not say which crate declared it, so it could be `{first}` or `{second}`; \
                     say which with `LoadOptions::rename`"
                );
                return Err(LoadError::Incompatible { item: saved.into(), cause });
            }
            _ => {}
        }
    }
    Ok(())
}

struct Evidence<'a, S: Saves> {
    document: &'a Document,
    items: SavedItems<S>,
    /// The names of the save, each with whether it is a system's.
    names: BTreeSet<(bool, &'a str)>,
}

impl<'a, S: Saves> Evidence<'a, S> {
    fn new(document: &'a Document) -> Self {
        let values = document.items().chain(&document.logs).map(|values| &values.name);
        let archetypes = document.archetypes.iter();
        let partitions = archetypes.clone().flat_map(|it| &it.partitions).map(|it| &it.name);
        let items = values.chain(archetypes.map(|it| &it.name)).chain(partitions).map(|name| (false, name.as_str()));
        let systems = document.systems.iter().map(|system| (true, system.name.as_str()));
        Self { document, items: SavedItems::new(), names: items.chain(systems).collect() }
    }

    fn has(&self, is_system: bool, name: &str) -> bool {
        self.names.contains(&(is_system, name))
    }

    /// Whether the present schema has something of this name that every save lists.
    fn is_listed(&self, is_system: bool, name: &str) -> bool {
        if is_system {
            return S::System::NAMES.contains(&name);
        }
        S::Archetype::NAMES.contains(&name)
            || self.items.components.iter().any(|item| item.kind.name() == name)
            || self.items.relations.iter().any(|item| item.kind.name() == name)
            || self.items.resources.iter().any(|item| item.name == name)
    }

    fn is_declared(&self, is_system: bool, name: &str) -> bool {
        self.is_listed(is_system, name)
            || S::Partition::NAMES.contains(&name)
            || self.items.other_subjects.contains(&name)
    }

    /// Whether the item's module has others that a save would list, and the save has none of them.
    fn lacks_module(&self, item: &ModuleItem) -> bool {
        let others = S::MODULE_ITEMS.iter().filter(|it| it.module == item.module && it.name != item.name);
        let mut others = others.filter(|it| self.is_listed(it.is_system, it.name)).peekable();
        let is_saved =
            |it: &ModuleItem| it.declared.iter().chain([&it.qualified]).any(|name| self.has(it.is_system, name));
        others.peek().is_some() && !others.any(is_saved)
    }

    /// The archetypes whose entities have a saved component.
    fn holders(&self, saved: &str) -> Option<Vec<&'a Population>> {
        let component = self.document.components.iter().find(|it| it.values.name == saved)?;
        let listed = BTreeSet::from_iter(&component.holders);
        let holders = (0..).zip(&self.document.archetypes).filter(|(position, population)| {
            let is_required = component.archetypes.contains(position);
            population.entities.iter().any(|entity| is_required || listed.contains(entity))
        });
        Some(holders.map(|(_, population)| population).collect())
    }

    fn with_partition(&self, saved: &str) -> impl Iterator<Item = &'a Population> {
        self.document.archetypes.iter().filter(move |it| it.partitions.iter().any(|it| it.name == saved))
    }

    /// Whether the present item `rival` could take all that is saved under a name.
    fn fits(&self, saved: &str, rival: &str) -> bool {
        let info = |population: &Population| {
            item_named::<S, S::Archetype>(Namespace::Archetype, &population.name).map(|it| S::INFO.archetype(it))
        };
        let Self { document, items, .. } = self;
        if let Some(holders) = self.holders(saved) {
            let component = items.components.iter().find(|item| item.kind.name() == rival);
            component.is_some_and(|item| holders.into_iter().filter_map(info).all(|info| info.fits(item.kind)))
        } else if document.resources.iter().any(|it| it.name == saved) {
            items.resources.iter().any(|item| item.name == rival) || S::CONSTANTS.contains(&rival)
        } else if document.relations.iter().any(|it| it.payloads.name == saved) {
            items.relations.iter().any(|item| item.kind.name() == rival)
        } else if document.archetypes.iter().any(|it| it.name == saved) {
            S::Archetype::NAMES.contains(&rival)
        } else if document.logs.iter().any(|it| it.name == saved) {
            let records = document.systems.iter().filter(|it| it.unread.iter().any(|unread| unread.log == saved));
            let mut readers = records.filter_map(|it| item_named::<S, S::System>(Namespace::System, &it.name));
            readers.all(|system| S::INFO.system(system).logs.iter().any(|&log| S::INFO.logs[log].name == rival))
        } else {
            let mut owners = self.with_partition(saved).filter_map(info);
            S::Partition::from_name(rival).is_some_and(|partition| owners.all(|it| it.storage_of(partition).is_some()))
        }
    }

    /// Unread events do not count: a save lists only the logs that have some, so one that lacks a rival's may well be
    /// of this very schema.
    fn has_values(&self, saved: &str) -> bool {
        let populations = self.document.archetypes.iter().filter(|it| it.name == saved);
        self.document.items().any(|values| values.name == saved && values.count > 0)
            || populations.chain(self.with_partition(saved)).any(|population| !population.entities.is_empty())
    }
}
