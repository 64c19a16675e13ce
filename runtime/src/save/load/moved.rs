//! Loading the items that values move between, by `was` or by a hook. Those are taken apart one entity at a time, where
//! all others are converted a column at a time.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::Loader;
use super::logs::VALUE;
use crate::Kind;
use crate::codec::{Fault, Input, Shape, bytes_of_next, decode_tree, excerpt};
use crate::renames::{Namespace, present_name};
use crate::save::document::Values;
use crate::save::items::{ComponentItem, ResourceItem};
use crate::save::migrate::lazy_default;
use crate::save::moves::{Held, Moves};
use crate::save::{LoadError, SavedEntity, Saves, constants};
use crate::structure::Location;

/// What has been made of the saved components, or resources, that values move between.
pub(super) struct Moved<'a, T> {
    /// The saved names of those that have been used up.
    pub used: Vec<&'a str>,
    /// By present name.
    pub values: BTreeMap<&'static str, T>,
}

/// The values of a component in its present shape, with the entity of each.
#[derive(Default)]
pub(super) struct Column {
    pub owners: Vec<u32>,
    pub bytes: Vec<u8>,
}

/// One saved value of a component: its entity, the position of its record, and its bytes.
type Cell<'a> = (u32, usize, &'a [u8]);

/// The saved values of one namespace, each under its present name.
struct Records<'a>(Vec<(&'a str, &'a Values)>);

impl<'a> Records<'a> {
    /// Of several that stand for one item, the one that a load takes gets the name.
    fn new<S: Saves>(namespace: Namespace, saved: impl Iterator<Item = &'a Values> + Clone) -> Self {
        let mut records = Self(Vec::new());
        for values in saved.clone() {
            let name = present_name::<S>(namespace, &values.name);
            let is_taken = saved.clone().any(|other| other.name == name) || records.shape_of(name).is_some();
            records.0.push((if is_taken { &values.name } else { name }, values));
        }
        records
    }

    fn shape_of(&self, name: &str) -> Option<&'a Shape> {
        self.0.iter().find(|(own, _)| *own == name).map(|(_, values)| &values.shape)
    }

    fn has_as(&self, name: &str, shape: &Shape) -> bool {
        self.shape_of(name).is_some_and(|saved| saved.to_value() == shape.to_value()) && !shape.has_user_type()
    }

    fn take_apart(&self, position: usize, bytes: &[u8]) -> Result<Held<'a>, LoadError> {
        let (name, Values { shape, .. }) = self.0[position];
        let value = Input::whole(bytes, |input| decode_tree(shape, input)).map_err(damaged(name))?;
        Ok(Held::new(name, value, Some(shape)))
    }
}

fn damaged(name: &str) -> impl Fn(Fault) -> LoadError {
    move |fault| LoadError::corrupt(fault.at(&excerpt(name)))
}

impl<'a, S: Saves> Loader<'a, '_, S> {
    pub(super) fn move_components(&mut self, items: &[ComponentItem<S>]) -> Result<Moved<'a, Column>, LoadError> {
        let mut moved = Moved { used: Vec::new(), values: BTreeMap::new() };
        if S::FORMER_PLACES.is_empty() && !self.migration.has_entity_hooks() {
            return Ok(moved);
        }
        let records = Records::new::<S>(Namespace::Component, self.document.components.iter().map(|it| &it.values));
        let moves = Moves::of::<S>(Namespace::Component, |name| records.shape_of(name));
        let is_hooked = self.migration.has_entity_hooks() && !self.fits_as_it_is(&records, items)?;
        self.is_hooked = is_hooked;
        if moves.is_empty() && !is_hooked {
            return Ok(moved);
        }
        let is_involved = |name: &str| is_hooked || moves.involve(name);
        let positions = Vec::from_iter((0..records.0.len()).filter(|&position| is_involved(records.0[position].0)));
        moved.used.extend(positions.iter().map(|&position| &*records.0[position].1.name));
        let cells = self.cells(&positions)?;
        let targets = items.iter().filter(|item| is_involved(item.kind.name())).map(|item| {
            let default_in = |&archetype| lazy_default(&item.shape, move |out| (item.write_default)(archetype, out));
            let defaults = Vec::from_iter(S::Archetype::ALL.iter().map(default_in));
            (item.kind.name(), (item, records.has_as(item.kind.name(), &item.shape), defaults))
        });
        let targets = BTreeMap::from_iter(targets);
        moved.values.extend(targets.keys().map(|&name| (name, Column::default())));

        for at in self.structure.tables().flat_map(|table| self.structure.table(table).locations()) {
            let own =
                cells[cells.partition_point(|cell| cell.0 < at.index)..].iter().take_while(|cell| cell.0 == at.index);
            let mut components =
                own.map(|&(_, position, bytes)| records.take_apart(position, bytes)).collect::<Result<_, _>>()?;
            moves.apply(&mut components, &mut self.migration.notes);
            let archetype = S::INFO.archetype_at(at.table);
            if is_hooked {
                let mut entity = self.saved_entity(at, components);
                self.migration.convert_entity(&mut entity)?;
                components = entity.components;
            }
            for held in components {
                let Some((item, is_unchanged, defaults)) = targets.get(&*held.name) else {
                    if records.shape_of(&held.name).is_none() {
                        let unknown = Fault::unknown("saved component", &held.name, targets.keys().copied());
                        return Err(LoadError::incompatible(unknown.at(&excerpt(&held.name))));
                    }
                    self.migration.notes.dropped.extend((!held.is_emptied()).then(|| excerpt(&held.name)));
                    continue;
                };
                if !self.has_place(at, item.kind) {
                    let place = (!held.is_emptied()).then(|| format!("{}.{}", archetype.name(), held.name));
                    self.migration.notes.dropped.extend(place);
                } else if held.can_fill(&item.shape) {
                    let base = defaults[archetype.index()].as_ref();
                    let column = moved.values.entry(item.kind.name()).or_default();
                    column.bytes.extend(self.migration.assemble(held, &item.shape, *is_unchanged, base)?);
                    column.owners.push(at.index);
                }
            }
        }
        Ok(moved)
    }

    fn has_place(&self, at: Location, component: S::Component) -> bool {
        let info = S::INFO.owner_of(at.table);
        info.fits(component) && (info.state_data(component).is_none() || self.structure.takes::<S>(at, component))
    }

    /// Whether the present schema could have written these components.
    fn fits_as_it_is(&self, records: &Records<'a>, items: &[ComponentItem<S>]) -> Result<bool, LoadError> {
        for item in items {
            let saved = self.document.components.iter().find(|saved| saved.values.name == item.kind.name());
            let Some(saved) = saved.filter(|_| records.has_as(item.kind.name(), &item.shape)) else { return Ok(false) };
            let needs_it = |at: Location| {
                self.has_place(at, item.kind) && !S::INFO.owner_of(at.table).optional.contains(&item.kind)
            };
            let holders = Vec::from_iter(self.holders(saved)?.into_iter().filter_map(|index| self.place_of(index)));
            let tables = self.structure.tables().filter(|&table| S::INFO.owner_of(table).fits(item.kind));
            let needing = tables.flat_map(|table| self.structure.table(table).locations()).filter(|&at| needs_it(at));
            if holders.iter().any(|&at| !self.has_place(at, item.kind))
                || holders.iter().filter(|&&at| needs_it(at)).count() != needing.count()
            {
                return Ok(false);
            }
        }
        Ok(records.0.len() == items.len())
    }

    /// The values of the components at these positions in the save, sorted by entity.
    fn cells(&self, positions: &[usize]) -> Result<Vec<Cell<'a>>, LoadError> {
        let mut cells = Vec::new();
        for &position in positions {
            let saved = &self.document.components[position];
            let (Values { name, shape, .. }, mut input) = (&saved.values, Input::new(&saved.values.bytes.0));
            for index in self.holders(saved)? {
                cells.push((index, position, bytes_of_next(shape, &mut input).map_err(damaged(name))?));
            }
            input.finish().map_err(damaged(name))?;
        }
        cells.sort_by_key(|&(index, ..)| index);
        Ok(cells)
    }

    fn saved_entity(&self, at: Location, components: Vec<Held<'a>>) -> SavedEntity<'a> {
        let states = self.structure.states::<S>(at).map(|(of, state)| (of.name(), S::INFO.state_name(of, state)));
        let archetype = S::INFO.archetype_at(at.table).name();
        SavedEntity { handle: self.structure.entity(at.index), archetype, states: states.collect(), components }
    }

    pub(super) fn move_resources(&mut self, items: &[ResourceItem<S>]) -> Result<Moved<'a, Vec<u8>>, LoadError> {
        let mut moved = Moved { used: Vec::new(), values: BTreeMap::new() };
        if S::FORMER_PLACES.is_empty() {
            return Ok(moved);
        }
        let records = Records::new::<S>(Namespace::Resource, self.document.resources.iter());
        let moves = Moves::of::<S>(Namespace::Resource, |name| records.shape_of(name));
        let mut resources = Vec::new();
        for (position, (_, saved)) in records.0.iter().enumerate().filter(|(_, (name, _))| moves.involve(name)) {
            moved.used.push(&saved.name);
            resources.push(records.take_apart(position, &saved.bytes.0)?);
        }
        moves.apply(&mut resources, &mut self.migration.notes);
        for held in resources {
            match items.iter().find(|item| item.name == held.name) {
                Some(item) if held.can_fill(&item.shape) => {
                    let default = lazy_default(&item.shape, &item.write_default);
                    let is_unchanged = records.has_as(item.name, &item.shape);
                    moved
                        .values
                        .insert(item.name, self.migration.assemble(held, &item.shape, is_unchanged, default.as_ref())?);
                }
                _ if held.is_emptied() || constants::is_constant::<S>(&held.name) => {}
                _ => _ = self.migration.notes.dropped.insert(excerpt(&held.name)),
            }
        }
        Ok(moved)
    }

    /// Takes from a component's unread removals the values that have left it, which its readers can no longer ask for.
    /// Returns `None` if none has. `removal` is the present shape of one.
    pub(super) fn move_in_removals(
        &mut self,
        name: &'static str,
        saved: &Values,
        removal: &Shape,
    ) -> Result<Option<Vec<u8>>, LoadError> {
        let former = saved.shape.field(VALUE);
        let moves = Moves::of::<S>(Namespace::Component, |source| former.filter(|_| source == name));
        let Some(shape) = removal.field(VALUE).filter(|_| !moves.is_empty()) else { return Ok(None) };
        let (mut input, mut bytes) = (Input::new(&saved.bytes.0), Vec::new());
        for _ in 0..saved.count {
            let mut entry = decode_tree(&saved.shape, &mut input).map_err(damaged(name))?;
            let mut values = alloc::vec![Held::new(name, entry.remove(VALUE).unwrap_or_default(), former)];
            moves.apply(&mut values, &mut self.migration.notes);
            let value = self.migration.assemble(values.swap_remove(0), shape, false, None)?;
            entry.set(VALUE, decode_tree(shape, &mut Input::new(&value)).map_err(damaged(name))?);
            bytes.extend(self.migration.assemble(Held::new(name, entry, None), removal, true, None)?);
        }
        input.finish().map_err(damaged(name))?;
        Ok(Some(bytes))
    }
}
