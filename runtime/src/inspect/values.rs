//! Reading and editing the value at a spot.

use alloc::vec::Vec;

use super::catalog::Standing;
use super::{Datum, Edit, EditError, Inspectable, Item, Key, Spot, state_names};
use crate::reflection::EXCERPT;
use crate::system::MoveValues;
use crate::world::states::Move;
use crate::{Entity, Kind, World};

impl<S: Inspectable> World<S> {
    /// What a living entity has: its states, its components, and its targets and sources in each relation that it is in.
    pub fn items_of(&self, entity: impl Into<Entity>) -> Vec<Item<S>> {
        let entity = entity.into();
        let Some(at) = self.structure.locate(entity) else { return Vec::new() };
        let states = self.structure.states::<S>(at).map(|(partition, _)| Item::State(entity, partition));
        let mut items = Vec::from_iter(states.chain(self.components_of(entity).map(|it| Item::Component(entity, it))));
        for &relation in S::INFO.owner_of(at.table).relations {
            // The sources of a symmetric relation are its targets over again.
            let is_target =
                !S::INFO.relation(relation).symmetric && self.structure.graph(relation.index()).is_target(at.index);
            items.extend(self.leaving(entity, relation).next().map(|_| Item::Targets(entity, relation)));
            items.extend(is_target.then_some(Item::Sources(entity, relation)));
        }
        items
    }

    /// Each resource, and then each system's `local` state.
    pub fn resource_items(&self) -> Vec<Item<S>> {
        self.catalog().resources.iter().map(|(name, _)| Item::Resource(name)).collect()
    }

    /// Whether the item is a `constant` resource, which takes no edit.
    pub fn is_constant(&self, item: Item<S>) -> bool {
        matches!(item, Item::Resource(_)) && self.catalog().standing(item) == Standing::Constant
    }

    /// The living entity whose handle is written like this, as in `3v1`.
    ///
    /// # Errors
    /// If the text is no handle, or its entity is dead.
    pub fn parse_entity(&self, text: &str) -> Result<Entity, EditError> {
        crate::reflection::Reflection::leaf().0.parse(text, &self.structure)
    }

    /// A copy of the value, if it is there. Of a list it has the first 16 items, and [`Spot::index`] reaches the rest.
    pub fn read_spot(&self, spot: &Spot<S>) -> Option<Datum> {
        self.read_up_to(spot, EXCERPT)
    }

    /// As [`read_spot`](Self::read_spot), with up to `limit` items of each list.
    pub fn read_up_to(&self, Spot { item, path }: &Spot<S>, limit: usize) -> Option<Datum> {
        let structure = &self.structure;
        let list = |entities: &mut dyn Iterator<Item = Entity>, len: &dyn Fn() -> usize| match path[..] {
            [] => Some(Datum::list_of(entities, len(), limit)),
            [Key::Index(index)] => entities.nth(index).map(Datum::Entity),
            _ => None,
        };
        match *item {
            Item::Component(..) | Item::Payload(..) | Item::Resource(_) => {
                self.catalog().entry(*item)?.values.read(self, *item, path, limit)
            }
            Item::Targets(entity, relation) => {
                let len = || self.leaving(entity, relation).count();
                list(&mut self.leaving(entity, relation).map(|(_, target)| target), &len)
            }
            Item::Sources(entity, relation) => {
                let (graph, index) = (structure.graph(relation.index()), structure.locate(entity)?.index);
                list(&mut graph.arriving(index).map(|key| structure.entity(graph.source(key))), &|| {
                    graph.source_count(index)
                })
            }
            Item::FreeHandles => {
                let fresh = Entity::from_parts(self.allocator.issued(), 1);
                let handles = || self.allocator.free(structure).chain(fresh);
                list(&mut handles(), &|| handles().count())
            }
            _ if !path.is_empty() => None,
            Item::Archetype(entity) => Some(Datum::Opaque(self.archetype_of(entity)?.name().into())),
            Item::State(entity, partition) => {
                let state = structure.state::<S>(structure.locate(entity)?, partition)?;
                let among = state_names::<S>(partition).into();
                Some(Datum::Variant { name: S::INFO.state_name(partition, state), among, fields: Vec::new() })
            }
            Item::Row(entity) => Some(Datum::Unsigned(structure.locate(entity)?.row.into())),
            Item::Clock => {
                let fields = [("step", self.clock.step), ("seed", self.seed), ("streams", self.streams)];
                Some(Datum::Record(fields.map(|(name, value)| (name, Datum::Unsigned(value.into()))).into()))
            }
        }
    }

    /// Changes a component, a payload, a resource or a state, as a direct call would: watchers and observers see it.
    /// At a step that has been [gone back to](Self::go_to_step), it drops the later steps from the history, so that
    /// the step keeps the edit.
    ///
    /// # Errors
    /// If the value is not there or is constant, or the edit does not fit its type.
    pub fn edit_spot(&mut self, Spot { item, path }: &Spot<S>, edit: &Edit) -> Result<(), EditError> {
        let outcome = match (*item, edit) {
            _ if self.is_constant(*item) => Err(EditError::Constant),
            (Item::Component(..) | Item::Payload(..) | Item::Resource(_), _) => {
                self.catalog().clone().entry(*item).ok_or(EditError::Absent)?.values.edit(self, *item, path, edit)
            }
            (Item::State(entity, partition), &Edit::Choose(name)) if path.is_empty() => {
                let state = state_names::<S>(partition).iter().position(|state| *state == name);
                let state =
                    state.ok_or_else(|| EditError::DoesNotFit { given: name.into(), expected: partition.name() })?;
                let change = Move::requested(partition, state as u8, MoveValues::None);
                self.change(|world| world.apply_move(entity, change)).map_err(EditError::Refused)
            }
            _ => Err(EditError::Unsupported),
        };
        outcome.map(|()| self.drop_later_steps())
    }
}
