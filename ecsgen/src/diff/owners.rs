//! Following a module's items when their names in the world change hands, as a load does.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::Named;
use super::{Changes, Effect, Outline};

/// The new name for each old one that changes.
#[derive(Default)]
pub(super) struct Names {
    items: BTreeMap<String, String>,
    systems: BTreeMap<String, String>,
}

impl Names {
    /// Also for the local state of a system, which is called `system.Type`.
    pub fn item(&self, name: &str) -> String {
        match name.split_once('.') {
            Some((system, ty)) => format!("{}.{}", self.system(system), self.item(ty)),
            None => self.items.get(name).map_or(name, String::as_str).to_owned(),
        }
    }

    pub fn system(&self, name: &str) -> String {
        self.systems.get(name).map_or(name, String::as_str).to_owned()
    }

    fn list<T>(&self, items: &mut [Named<T>]) {
        items.iter_mut().for_each(|item| item.name = self.item(&item.name));
    }

    fn set(&self, names: &mut BTreeSet<String>) {
        *names = names.iter().map(|name| self.item(name)).collect();
    }

    fn keys<T>(&self, map: &mut BTreeMap<String, T>) {
        *map = std::mem::take(map).into_iter().map(|(name, value)| (self.item(&name), value)).collect();
    }
}

impl Changes {
    /// Gives each module's items in the old schema the names that they have in the new one.
    pub(super) fn follow_modules(&mut self, old: &mut Outline, new: &Outline) {
        let mut names = Names::default();
        for before in &old.module_items {
            let of_module =
                new.module_items.iter().filter(|it| it.is_system == before.is_system && it.module == before.module);
            let same = of_module.clone().find(|it| it.declared[0] == before.declared[0]);
            let after = same.or_else(|| of_module.clone().find(|it| it.declared.contains(&before.declared[0])));
            let Some(after) = after.filter(|it| it.name != before.name && !new.says_was(&it.name, &before.name)) else {
                continue;
            };
            let was = &before.name;
            if before.is_system {
                self.alters(&after.name, format!("was `{was}`, and draws other random numbers under its new name"));
                names.systems.insert(was.clone(), after.name.clone());
                continue;
            }
            let caveat = "; a save from before format version 3 may need `LoadOptions::rename`";
            let caveat = if *was == before.qualified { "" } else { caveat };
            self.note(Effect::Kept, &after.name, format!("is `{}`'s, and was `{was}`{caveat}", after.module));
            names.items.insert(was.clone(), after.name.clone());
        }
        for claims in [&mut names.items, &mut names.systems] {
            // Whatever else had a name that is now taken has no place in the new schema.
            let displaced = Vec::from_iter(claims.values().filter(|name| !claims.contains_key(*name)).cloned());
            claims.extend(displaced.into_iter().map(|name| (name.clone(), format!("the former {name}"))));
        }
        old.rename(&names);
    }
}

impl Outline {
    /// Whether the item or system of this name has the other under `was`.
    fn says_was(&self, name: &str, former: &str) -> bool {
        fn says<T>(items: &[Named<T>], name: &str, former: &str) -> bool {
            items.iter().any(|item| item.name == name && item.stands_for(former))
        }
        says(&self.components, name, former)
            || says(&self.resources, name, former)
            || says(&self.constants, name, former)
            || says(&self.declared_events, name, former)
            || says(&self.relations, name, former)
            || says(&self.partitions, name, former)
            || says(&self.archetypes, name, former)
            || says(&self.schedule.systems, name, former)
    }

    fn rename(&mut self, names: &Names) {
        [&mut self.components, &mut self.resources, &mut self.events].into_iter().for_each(|items| names.list(items));
        names.list(&mut self.constants);
        names.list(&mut self.declared_events);
        names.list(&mut self.relations);
        names.list(&mut self.partitions);
        names.list(&mut self.archetypes);
        self.relations.iter_mut().flat_map(|relation| &mut relation.it.ends).for_each(|end| names.set(end));
        let needs = self.partitions.iter_mut().flat_map(|partition| &mut partition.it.needs);
        needs.for_each(|need| need.relation = names.item(&need.relation));
        for Named { it, .. } in &mut self.archetypes {
            [&mut it.required, &mut it.optional, &mut it.partitions].into_iter().for_each(|set| names.set(set));
            names.keys(&mut it.defaults);
            names.keys(&mut it.of_states);
            it.of_states.values_mut().for_each(|(partition, _)| *partition = names.item(partition));
        }
        self.schedule.rename(names);
    }
}
