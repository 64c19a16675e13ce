//! What a change of schema does to existing saves and recordings.
//! It assumes the worst save that the old schema could have written.

mod constants;
mod future;
mod links;
mod moves;
mod outline;
mod owners;
mod shapes;
mod states;

use std::collections::BTreeSet;
use std::fmt;

pub use outline::Outline;
use outline::{Archetype, Named, Partition, Relation};

use crate::model::{Cardinality, OnDespawn, PartitionStorage};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Loading fails unless the game converts or supplies a value.
    Refused,
    /// Loading fails unless the game allows data to be dropped.
    Dropped,
    Defaulted,
    Kept,
    /// A loaded game goes on in another way, and so may a replay.
    Alters,
}

/// Each with the item or field that it concerns, the worst first.
#[derive(Default)]
pub struct Changes {
    notes: BTreeSet<(Effect, String, String)>,
    /// While the arguments of a user's generic type are compared, which serde reads.
    is_within_serde: bool,
}

/// Each item of the new schema, with its path and those of the old that it stands for.
type Paired<'a, T> = Vec<(String, Vec<&'a T>, &'a T)>;

fn successor<'a, T>(items: &'a [Named<T>], name: &str) -> Option<&'a Named<T>> {
    items.iter().find(|item| item.stands_for(name))
}

impl Changes {
    pub fn between(mut old: Outline, new: &Outline) -> Self {
        let mut changes = Self::default();
        changes.follow_modules(&mut old, new);
        changes.follow_moves(&mut old, new);
        changes.constants(&mut old, new);
        let old = &old;
        if !new.saves {
            changes.note(Effect::Refused, "[world]", "lacks the \"save\" feature");
        }
        for (path, before, after) in changes.pair_up("", &old.components, &new.components, Effect::Dropped) {
            changes.only(&path, &before).into_iter().for_each(|before| changes.slot(&path, before, after));
        }
        let mut resources = changes.pair_up("", &old.resources, &new.resources, Effect::Dropped);
        resources.retain(|(name, before, _)| !(before.is_empty() && constants::was_constant(old, new, name)));
        changes.slots(resources);
        for gone in old.events.iter().filter(|it| successor(&new.declared_events, &it.name).is_none()) {
            changes.note(
                Effect::Dropped,
                &gone.name,
                "is gone, and a save may hold some unread; if it was renamed, add `was`",
            );
        }
        // An unread event that nothing receives any more is no loss.
        for (before, after) in old.events.iter().filter_map(|it| Some((it, successor(&new.events, &it.name)?))) {
            changes.shape(&after.name, &before.it.shape, &after.it.shape);
        }
        for (path, before, after) in changes.pair_up("", &old.relations, &new.relations, Effect::Dropped) {
            changes.only(&path, &before).into_iter().for_each(|before| changes.relation(&path, before, after, new));
        }
        for (path, before, after) in changes.pair_up("", &old.partitions, &new.partitions, Effect::Dropped) {
            for before in before {
                changes.partition(&path, before, after);
                changes.needs(&path, [before, after], [old, new]);
            }
        }
        for (path, before, after) in changes.pair_up("", &old.archetypes, &new.archetypes, Effect::Dropped) {
            before.into_iter().for_each(|before| changes.archetype(&path, before, after, [old, new]));
        }
        changes.future(old, new);
        changes
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.notes.iter().any(|note| note.0 == effect)
    }

    pub fn worst(&self) -> Option<Effect> {
        self.notes.first().map(|(effect, ..)| *effect)
    }

    fn note(&mut self, effect: Effect, path: &str, what: impl Into<String>) {
        self.notes.insert((effect, path.into(), what.into()));
    }

    /// Notes what has been renamed, and gives what is gone this effect.
    fn pair_up<'a, T>(&mut self, owner: &str, old: &'a [Named<T>], new: &'a [Named<T>], gone: Effect) -> Paired<'a, T> {
        let path = |name: &str| if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") };
        for before in old {
            match successor(new, &before.name) {
                None => {
                    self.note(gone, &path(&before.name), "is gone or no longer saved; if it was renamed, add `was`")
                }
                Some(after) if after.name == before.name => {}
                Some(after) => self.note(Effect::Kept, &path(&after.name), format!("was `{}`", before.name)),
            }
        }
        let paired = new.iter().map(|after| {
            let before = old.iter().filter(|before| after.stands_for(&before.name));
            (path(&after.name), before.map(|before| &before.it).collect(), &after.it)
        });
        paired.collect()
    }

    /// States, variants and archetypes can merge, but values cannot.
    fn only<'a, T>(&mut self, path: &str, before: &[&'a T]) -> Option<&'a T> {
        if before.len() > 1 {
            self.note(Effect::Dropped, path, "stands for several saved items, and can take only one");
        }
        before.first().copied()
    }

    fn new_value(&mut self, path: &str, has_default: bool) {
        match has_default {
            true => self.note(Effect::Defaulted, path, "takes its default where a save lacks it"),
            false => self.note(Effect::Refused, path, "is not in every save, and has no default"),
        }
    }

    fn archetype(&mut self, path: &str, old: &Archetype, new: &Archetype, schemas @ [_, schema]: [&Outline; 2]) {
        let component = |name: &String| successor(&schema.components, name);
        for held in old.required.iter().chain(&old.optional).chain(old.of_states.keys()).filter_map(component) {
            if !(new.required.contains(&held.name)
                || new.optional.contains(&held.name)
                || new.of_states.contains_key(&held.name))
            {
                self.note(Effect::Dropped, &format!("{path}.{}", held.name), "is no longer part of the archetype");
            }
        }
        self.state_data(path, old, new, schemas);
        let had: BTreeSet<_> = old.required.iter().filter_map(component).map(|it| &it.name).collect();
        for added in new.required.iter().filter(|name| !had.contains(name)).filter_map(component) {
            self.new_value(
                &format!("{path}.{}", added.name),
                added.it.has_default || new.defaults.contains_key(&added.name),
            );
        }
        for kept in old.required.iter().filter_map(|name| Some((name, &component(name)?.name))) {
            if new.required.contains(kept.1) && old.defaults.get(kept.0) != new.defaults.get(kept.1) {
                self.alters(&format!("{path}.{}", kept.1), "has another default");
            }
        }
        let had = old.partitions.iter().filter_map(|name| successor(&schema.partitions, name));
        let had: BTreeSet<_> = had.map(|partition| partition.name.clone()).collect();
        for partition in had.difference(&new.partitions) {
            self.note(Effect::Dropped, &format!("{path}.{partition}"), "is no longer part of the archetype");
        }
        for partition in new.partitions.difference(&had) {
            self.note(Effect::Defaulted, &format!("{path}.{partition}"), "starts in its first state");
        }
    }

    fn partition(&mut self, path: &str, old: &Partition, new: &Partition) {
        self.pair_up(path, &old.states, &new.states, Effect::Dropped);
        let is_reordered = new.storage == PartitionStorage::Tables && future::is_reordered(&old.states, &new.states);
        if old.storage != new.storage || is_reordered {
            self.alters(path, "puts entities in another order");
        }
        if !new.states[0].stands_for(&old.states[0].name) {
            self.alters(path, format!("starts new entities in `{}`", new.states[0].name));
        }
    }

    fn relation(&mut self, path: &str, old: &Relation, new: &Relation, schema: &Outline) {
        self.shape(path, &old.payload, &new.payload);
        for ((end, before), after) in ["source", "target"].iter().zip(&old.ends).zip(&new.ends) {
            let archetypes = before.iter().map(|name| successor(&schema.archetypes, name).map_or(name, |it| &it.name));
            for archetype in archetypes.filter(|name| !after.contains(*name)) {
                self.note(Effect::Dropped, path, format!("no longer takes a `{archetype}` as a {end}"));
            }
        }
        if old.on_despawn != new.on_despawn {
            self.alters(path, "does something else when an end is despawned");
        }
        if old.grouped != new.grouped {
            self.alters(path, "puts entities in another order");
        }
        if old.cardinality != new.cardinality || old.acyclic != new.acyclic || old.when_taken != new.when_taken {
            self.alters(path, "treats a new link in another way");
        }
        if old.on_despawn[1] == OnDespawn::Keep && new.on_despawn[1] != OnDespawn::Keep {
            self.note(Effect::Dropped, path, "no longer keeps orphans");
        }
        let strictness = |cardinality| match cardinality {
            Cardinality::ManyToMany => 0,
            Cardinality::ManyToOne => 1,
            Cardinality::OneToOne => 2,
        };
        if strictness(new.cardinality) > strictness(old.cardinality) {
            self.note(Effect::Refused, path, "allows fewer pairs per entity");
        }
        self.symmetry(path, old, new, schema);
        if new.acyclic && !old.acyclic {
            self.note(Effect::Refused, path, "becomes acyclic, and a save may hold a cycle");
        }
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|(effect, path, what)| {
            let effect = match effect {
                Effect::Refused => "refused",
                Effect::Dropped => "dropped",
                Effect::Defaulted => "defaulted",
                Effect::Kept => "kept",
                Effect::Alters => "alters",
            };
            writeln!(f, "{effect:<9}  `{path}` {what}")
        })
    }
}
