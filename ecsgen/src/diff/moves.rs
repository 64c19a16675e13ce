//! Values that move between items. The old schema is rewritten to have each in its new place, as a load rewrites each
//! entity. What is left to note is the entities that had only one of the two items.

use super::outline::{Archetype, Named, SavedType, Slot, slot};
use super::{Changes, Effect, Outline, successor};
use crate::model::FormerPlace;

/// A value that has been taken from the old schema.
struct Taken<'a> {
    place: &'a FormerPlace,
    /// The name of its item there.
    source: String,
    value: Slot,
}

fn items(outline: &Outline, is_resource: bool) -> &[Named<Slot>] {
    if is_resource { &outline.resources } else { &outline.components }
}

fn items_mut(outline: &mut Outline, is_resource: bool) -> &mut Vec<Named<Slot>> {
    if is_resource { &mut outline.resources } else { &mut outline.components }
}

/// The position of the old item that a load takes for the one with this present name.
fn position_of(old: &[Named<Slot>], new: &[Named<Slot>], name: &str) -> Option<usize> {
    let is_renamed = |it: &Named<Slot>| successor(new, &it.name).is_some_and(|now| now.name == name);
    old.iter().position(|it| it.name == name).or_else(|| old.iter().position(is_renamed))
}

fn fields(value: &Slot) -> Option<&[Named<Slot>]> {
    if let SavedType::Struct(fields) = &value.shape { Some(fields) } else { None }
}

fn emptied() -> Slot {
    slot(SavedType::Struct(Vec::new()), None)
}

fn is_emptied(value: &Slot) -> bool {
    fields(value).is_some_and(<[_]>::is_empty)
}

fn take(value: &mut Slot, path: &[String]) -> Option<Slot> {
    let [name, rest @ ..] = path else { return Some(std::mem::replace(value, emptied())) };
    let SavedType::Struct(fields) = &mut value.shape else { return None };
    let position = fields.iter().position(|field| field.name == *name)?;
    let taken = take(&mut fields[position].it, rest)?;
    if is_emptied(&fields[position].it) {
        fields.remove(position);
    }
    Some(taken)
}

fn path_of(place: &FormerPlace) -> String {
    place.field.first().map_or_else(|| place.item.clone(), |field| format!("{}.{field}", place.item))
}

impl Archetype {
    fn may_have(&self, component: &str) -> bool {
        self.required.contains(component) || self.optional.contains(component) || self.of_states.contains_key(component)
    }

    /// Whether some entity can have the first component and lack the second.
    fn can_part(&self, held: &str, lacked: &str) -> bool {
        let states = self.of_states.get(held).zip(self.of_states.get(lacked));
        let go_together = states.is_some_and(|(held, lacked)| held.0 == lacked.0 && held.1.is_subset(&lacked.1));
        held != lacked && self.may_have(held) && !self.required.contains(lacked) && !go_together
    }

    /// Gives `to` to the entities that have `from`.
    fn extend(&mut self, from: &str, to: &str) {
        if !self.can_part(from, to) {
            return;
        }
        match self.of_states.get(from).cloned().filter(|_| !self.may_have(to)) {
            Some(states) => _ = self.of_states.insert(to.into(), states),
            None if self.required.contains(from) => {
                self.remove(to);
                self.required.insert(to.into());
            }
            None => {
                self.remove(to);
                self.optional.insert(to.into());
            }
        }
    }

    fn remove(&mut self, component: &str) {
        self.required.remove(component);
        self.optional.remove(component);
        self.of_states.remove(component);
    }
}

impl Changes {
    pub(super) fn follow_moves(&mut self, old: &mut Outline, new: &Outline) {
        let taken = new.former_places.iter().filter_map(|place| {
            let position = position_of(items(old, place.is_resource), items(new, place.is_resource), &place.source)?;
            let source = &mut items_mut(old, place.is_resource)[position];
            let is_its_own = place.path.is_empty() && place.keeps_structs && fields(&source.it).is_some();
            let value = if is_its_own { None } else { take(&mut source.it, &place.path) }?;
            Some(Taken { place, source: source.name.clone(), value })
        });
        let taken = Vec::from_iter(taken);
        let sources = Vec::from_iter(taken.iter().map(|it| (it.place.is_resource, it.source.clone())));
        taken.into_iter().for_each(|taken| self.put(taken, old, new));
        sources.iter().for_each(|(is_resource, source)| forget_if_emptied(*is_resource, source, old, new));
    }

    fn put(&mut self, Taken { place, source, value }: Taken, old: &mut Outline, new: &Outline) {
        let (path, present) = (path_of(place), items(new, place.is_resource));
        let from = format!("{source}.{}", if place.path.is_empty() { "0".into() } else { place.path.join(".") });
        self.note(Effect::Kept, &path, format!("was `{from}`"));
        let Some(now) = successor(present, &place.item).map(|now| &now.it) else { return };
        let position = position_of(items(old, place.is_resource), present, &place.item);
        let target = position.map_or_else(|| place.item.clone(), |it| items(old, place.is_resource)[it].name.clone());
        let archetypes = || old.archetypes.iter().map(|it| &it.it).filter(|_| !place.is_resource);
        let can_meet = place.is_resource || archetypes().any(|it| it.may_have(&source) && it.may_have(&target));
        let [target_alone, source_alone] = [(&target, &source), (&source, &target)]
            .map(|(held, lacked)| archetypes().any(|it| it.can_part(held, lacked)));
        old.archetypes.iter_mut().filter(|_| !place.is_resource).for_each(|it| it.it.extend(&source, &target));

        let items = items_mut(old, place.is_resource);
        if position.is_none() {
            items.push(Named { name: target.clone(), was: Vec::new(), it: emptied() });
        }
        let before = &mut items.iter_mut().find(|it| it.name == target).expect("it was there, or has been added").it;
        let is_occupied = match (&place.field[..], fields(before)) {
            ([], _) => position.is_some() && source != target,
            (names, fields) => fields.is_none_or(|fields| fields.iter().any(|field| names.contains(&field.name))),
        };
        let new_fields = fields(now).unwrap_or_default();
        let new_value = place.field.first().and_then(|name| successor(new_fields, name)).map_or(now, |field| &field.it);
        if source_alone {
            // Such an entity gets the item with only this field.
            let others = new_fields.iter().filter(|field| place.field.first().is_some_and(|own| *own != field.name));
            let is_moved_too = |field: &&Named<Slot>| {
                let mut places = new.former_places.iter();
                places.any(|it| {
                    (&it.item, &it.source) == (&place.item, &place.source) && it.field.first() == Some(&field.name)
                })
            };
            for field in others.filter(|field| !is_moved_too(field)) {
                self.new_value(&format!("{}.{}", place.item, field.name), field.it.has_default);
            }
        }
        if is_occupied {
            if can_meet {
                self.note(Effect::Dropped, &from, format!("cannot move to `{path}` where a save has a value there"));
            }
            return self.shape(&path, &value.shape, &new_value.shape);
        }
        match (place.field.first(), &mut before.shape) {
            (Some(field), SavedType::Struct(fields)) => {
                if target_alone {
                    self.new_value(&path, new_value.has_default);
                }
                fields.push(Named { name: field.clone(), was: Vec::new(), it: value });
            }
            _ => {
                for field in fields(before).unwrap_or_default() {
                    let gone = format!("{}.{}", place.item, field.name);
                    self.note(Effect::Dropped, &gone, "is gone or no longer saved; if it has moved, add `was`");
                }
                *before = value;
            }
        }
    }
}

/// Nothing is lost with an item whose values have all moved.
fn forget_if_emptied(is_resource: bool, name: &str, old: &mut Outline, new: &Outline) {
    if !items(old, is_resource).iter().any(|it| it.name == name && is_emptied(&it.it)) {
        return;
    }
    let now = successor(items(new, is_resource), name).filter(|now| fields(&now.it).is_some());
    if now.is_none() {
        items_mut(old, is_resource).retain(|it| it.name != name);
    }
    for archetype in old.archetypes.iter_mut().filter(|_| !is_resource) {
        let present = successor(&new.archetypes, &archetype.name);
        if !present.zip(now).is_some_and(|(present, now)| present.it.may_have(&now.name)) {
            archetype.it.remove(name);
        }
    }
}
