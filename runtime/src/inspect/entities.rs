//! Spawning, despawning, inserting, removing, linking and unlinking, by name and with default values.

use alloc::vec::Vec;

use super::{EditError, Inspectable};
use crate::world::default_value;
use crate::world::schema::{Relation, RelationOp};
use crate::{Entity, Error, Holder, Kind, Reason, World};

/// A change to which entities there are, or to what one has. New values are the schema's defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityEdit<S: Inspectable> {
    /// Spawns an entity of this archetype.
    Spawn(S::Archetype),
    /// Spawns a copy of this one, without its pairs.
    Clone(Entity),
    /// Despawns it, with any cascade.
    Despawn(Entity),
    /// Gives it an optional component, unless it has that.
    Insert(Entity, S::Component),
    /// Takes an optional component from it.
    Remove(Entity, S::Component),
    /// Links a source to a target, unless they are a pair.
    Link(Entity, S::Relation, Entity),
    /// Unlinks a source from a target, which for an orphan is dead.
    Unlink(Entity, S::Relation, Entity),
}

impl<S: Inspectable> World<S> {
    /// Makes the change as a direct call would, and returns the new entity or else the first that the edit names. Like
    /// [`edit_spot`](Self::edit_spot), it drops any later steps from the history.
    ///
    /// # Errors
    /// If the direct call would fail, or a new value has no default.
    pub fn edit_entity(&mut self, edit: EntityEdit<S>) -> Result<Entity, EditError> {
        let entity = match edit {
            EntityEdit::Spawn(archetype) => self.add(Holder::of(archetype), Reason::Spawned).map_err(|refused| {
                let component = refused.missing().first().copied().unwrap_or_default();
                Error::NoDefault { archetype: archetype.name(), component }
            }),
            EntityEdit::Clone(entity) => self.clone_entity(entity),
            EntityEdit::Despawn(entity) => self.despawn(entity).map(|()| entity),
            EntityEdit::Insert(entity, component) if self.components_of(entity).any(|it| it == component) => {
                return Ok(entity);
            }
            EntityEdit::Insert(entity, component) => {
                let value = default_value::<S>(self.archetype_of(entity), component).ok_or(EditError::NoDefault)?;
                self.insert_value(entity, value).map(|()| entity)
            }
            EntityEdit::Remove(entity, component) => self.remove_value(entity, component).map(|_| entity),
            EntityEdit::Link(source, relation, target) => {
                if self.contains(target) && self.leaving(source, relation).any(|(_, it)| it == target) {
                    return Ok(source);
                }
                S::with_relation(relation, Link(self, source, target)).map(|()| Ok(source))?
            }
            EntityEdit::Unlink(source, relation, target) => {
                if !self.leaving(source, relation).any(|(_, it)| it == target) {
                    return Err(EditError::Absent);
                }
                S::with_relation(relation, Unlink(self, source, target)).map(|()| source)
            }
        };
        entity.inspect(|_| self.drop_later_steps()).map_err(EditError::Refused)
    }

    /// The components that can be inserted into a living entity and removed from it.
    pub fn optional_components(&self, entity: Entity) -> &'static [S::Component] {
        self.archetype_of(entity).map_or(&[], |archetype| S::INFO.archetype(archetype).optional)
    }

    /// The relations that take a living entity as a source.
    pub fn linkable_relations(&self, entity: Entity) -> Vec<S::Relation> {
        let Some(at) = self.structure.locate(entity) else { return Vec::new() };
        S::INFO.relations.iter().filter(|info| info.sources.contains(at.table)).map(|info| info.relation).collect()
    }
}

struct Link<'a, S: Inspectable>(&'a mut World<S>, Entity, Entity);

impl<S: Inspectable> RelationOp<S> for Link<'_, S> {
    type Output = Result<(), EditError>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        let (Self(world, source, target), payload) = (self, R::ABILITIES.default.ok_or(EditError::NoDefault)?());
        world.change(|world| world.apply_link(source, payload, target)).map_err(EditError::Refused)
    }
}

struct Unlink<'a, S: Inspectable>(&'a mut World<S>, Entity, Entity);

impl<S: Inspectable> RelationOp<S> for Unlink<'_, S> {
    type Output = Result<(), Error>;

    fn apply<R: Relation<S>>(self) -> Self::Output {
        let Self(world, source, target) = self;
        // An orphan has only the one pair, which cannot be named by its dead target.
        if world.contains(target) {
            world.unlink::<R>(source, target).map(drop)
        } else {
            world.unlink_all::<R>(source).map(drop)
        }
    }
}
