//! Reading a server's entities, and making a client's like them.

use alloc::vec::Vec;

use super::Replicates;
use crate::storage::Touch;
use crate::structure::{PairKey, TableSet};
use crate::system::MoveValues;
use crate::world::schema::{Cardinality, Component, ComponentOp, Need, Relation, Schema};
use crate::world::states::Move;
use crate::world::{default_value, touch};
use crate::{Entity, Holder, Kind, Reason, World};

/// Despawns every entity with an index below `count`, and gives none of those indices to a spawn from now on.
pub fn keep_indices_for_server<S: Replicates>(world: &mut World<S>, count: u32) {
    world.allocator.raise_floor(&mut world.structure, count);
    for entity in Vec::from_iter(world.entities().filter(|entity| entity.index() < count)) {
        _ = world.despawn(entity);
    }
}

/// Makes changes that the server has made already, so that no state follows from a pair and no pair from a state.
pub fn mirror<S: Replicates>(world: &mut World<S>, change: impl FnOnce(&mut World<S>)) {
    world.structure.is_mirroring = true;
    world.on_panic(|world| world.structure.is_mirroring = false, |world| world.change(change));
    world.structure.is_mirroring = false;
}

/// The entity that has this index.
pub fn occupant<S: Replicates>(world: &World<S>, index: u32) -> Option<Entity> {
    world.structure.occupant(index).map(|_| world.structure.entity(index))
}

/// Whether the entity is alive, and in one of the tables.
pub fn is_among<S: Replicates>(world: &World<S>, entity: Entity, tables: &TableSet) -> bool {
    world.structure.locate(entity).is_some_and(|at| tables.contains(at.table))
}

/// Whether an end of a relation takes the entities of an archetype.
pub fn takes<S: Replicates>(end: &TableSet, archetype: S::Archetype) -> bool {
    end.contains(S::INFO.archetype(archetype).tables.first())
}

/// What an entity of the archetype has for a component that it is not given.
pub fn default_in<S: Replicates>(archetype: S::Archetype, component: S::Component) -> Option<S::Value> {
    default_value::<S>(Some(archetype), component)
}

/// The number of an entity's state.
pub fn state<S: Replicates>(world: &World<S>, entity: Entity, partition: S::Partition) -> Option<u8> {
    world.structure.state::<S>(world.structure.locate(entity)?, partition)
}

/// The state, or the one that an entity with this handle's pairs has in its place for lack of one.
pub fn within_needs<S: Replicates>(world: &World<S>, entity: Entity, partition: S::Partition, state: u8) -> u8 {
    let is_unmet = |need: &&Need<S>| !need.is_met(world.structure.graph(need.relation.index()), entity.index);
    let next = |&state: &u8| Need::<S>::of(partition, state).find(is_unmet).map(|need| need.otherwise);
    core::iter::successors(Some(state), next).last().unwrap_or(state)
}

/// Brings one of the server's handles to life, unless its index is taken. Values that have no place are dropped, and
/// those that are lacking take their defaults.
pub fn place<S: Replicates>(
    world: &mut World<S>,
    entity: Entity,
    archetype: S::Archetype,
    states: Vec<(S::Partition, u8)>,
    values: Vec<S::Value>,
) {
    let mut holder = Holder { states, ..Holder::<S>::of(archetype) };
    values.into_iter().for_each(|value| holder.insert_value(value));
    for (component, _) in Vec::from_iter(holder.state_data(archetype).filter(|(_, is_held)| !is_held)) {
        holder.remove_value(component);
    }
    if let Ok((holder, _)) = holder.fit(S::Archetype::ALL)
        && world.structure.occupant(entity.index).is_none()
    {
        world.change(|world| world.apply_add(entity, holder, archetype, Reason::Spawned));
    }
}

/// Converts an entity, with values for some of the components that the archetype requires.
pub fn convert<S: Replicates>(world: &mut World<S>, entity: Entity, archetype: S::Archetype, values: Vec<S::Value>) {
    if world.contains(entity) {
        supply(world, values);
        _ = world.change(|world| world.apply_convert(entity, archetype));
    }
}

/// Moves an entity, which must have the partition, with values for some of the state's data.
pub fn move_to<S: Replicates>(
    world: &mut World<S>,
    entity: Entity,
    (partition, state): (S::Partition, u8),
    values: Vec<S::Value>,
) {
    if world.contains(entity) {
        supply(world, values);
        _ = world.change(|world| world.apply_move(entity, Move::requested(partition, state, MoveValues::None)));
    }
}

fn supply<S: Schema>(world: &mut World<S>, values: Vec<S::Value>) {
    struct Supply<'a, S: Schema>(&'a mut S::Stores, S::Value);

    impl<S: Schema> ComponentOp<S> for Supply<'_, S> {
        type Output = ();

        fn apply<C: Component<S>>(self) {
            C::store_mut(self.0).in_transit.extend(C::from_value(self.1));
        }
    }

    for value in values {
        S::with_component(S::kind_of(&value), Supply::<S>(&mut world.stores, value));
    }
}

/// Each pair of a source, in link order. An orphan has no target.
pub fn pairs<S: Replicates, R: Relation<S>>(
    world: &World<S>,
    source: Entity,
    mut each: impl FnMut(Option<Entity>, &R),
) {
    let (structure, graph) = (&world.structure, world.structure.graph_of::<S, R>());
    for key in structure.locate(source).into_iter().flat_map(|at| graph.leaving(at.index)) {
        if let Some(payload) = R::payloads(&world.stores).get(key) {
            each(graph.target(key).map(|target| structure.entity(target)), payload);
        }
    }
}

/// The sources of a target.
pub fn sources<S: Replicates>(world: &World<S>, relation: S::Relation, target: Entity) -> impl Iterator<Item = Entity> {
    let (structure, graph) = (&world.structure, world.structure.graph(relation.index()));
    let keys = structure.locate(target).into_iter().flat_map(|at| graph.arriving(at.index));
    keys.map(|key| structure.entity(graph.source(key)))
}

/// Makes a pair or an orphan, or replaces its payload, and returns whether it could. It takes no target from another
/// source.
pub fn link<S: Replicates, R: Relation<S>>(
    world: &mut World<S>,
    source: Entity,
    payload: R,
    target: Option<Entity>,
) -> bool {
    let info = S::INFO.relation(R::KIND);
    if let Some(target) = target {
        let (graph, own) = (world.structure.graph_of::<S, R>(), PairKey(target.index));
        let has_rival = || {
            sources(world, R::KIND, target).any(|rival| rival != source)
                || R::SYMMETRIC && graph.lost_target(own).is_some()
        };
        return !(info.cardinality == Cardinality::OneToOne && has_rival())
            && world.apply_link(source, payload, target).is_ok();
    }
    let key = PairKey(source.index);
    if info.is_many_to_many() || !is_among(world, source, info.sources) {
        return false;
    } else if world.structure.graph_of::<S, R>().is_used(key) {
        return R::payloads_mut(&mut world.stores).get_mut(key).map(|mut old| *old = payload).is_some();
    }
    // The client may never have seen the target, so the orphan has lost one that no entity is.
    world.structure.orphan(R::KIND.index(), source.index, Entity::new(crate::MAX_ENTITIES as u32 - 1, 0));
    world.structure.version += 1;
    R::payloads_mut(&mut world.stores).insert(key, payload);
    touch::<S>(&mut world.stores, source.index, Touch::Relinked(R::KIND.index()));
    true
}
