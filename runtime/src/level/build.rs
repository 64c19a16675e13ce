//! Making a level's values, and every check of them, before anything in a world changes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;

use super::outline::{Link, Outline, RESOURCES};
use crate::accessor::Assignment;
use crate::codec::{Fault, Names, excerpt};
use crate::handles::HandleMap;
use crate::prefab::level_items::Scope;
use crate::prefab::library::Layer;
use crate::prefab::place::{KeyPath, Mistake};
use crate::prefab::{LevelItems, Prefabs};
use crate::structure::{Graph, TableId};
use crate::trees::map_handles;
use crate::world::NewLink;
use crate::world::schema::{Cardinality, Need};
use crate::{Entity, Error, Holder, Kind};

pub(super) struct Built<S: Prefabs> {
    pub names: BTreeMap<String, Entity>,
    pub members: Vec<(Holder<S>, S::Archetype)>,
    pub links: Vec<NewLink<S>>,
    pub resources: Vec<Assignment<S::Resources>>,
}

impl<S: Prefabs> Outline<S> {
    /// There is a handle for each entity. Without `resources` to lay them over, the level's own are passed over.
    pub fn build(&self, handles: &[Entity], resources: Option<&S::Resources>) -> Result<Built<S>, Mistake> {
        let names = self.handles_by_name(handles);
        let members = self.entities.iter().map(|own| member(own, &self.prefabs, Some(&names)));
        let mut members = members.collect::<Result<Vec<_>, _>>()?;
        let archetypes = Vec::from_iter(members.iter().map(|(_, archetype)| *archetype));
        let targets = self.targets(handles, &archetypes);
        for ((holder, _), own) in members.iter_mut().zip(&self.entities) {
            targets.check_holder(holder, &own.place)?;
        }

        let check = |item: &mut dyn Any| targets.check(|map| map_handles::<S>(item, map));
        let (items, scope) = (LevelItems::<S>::new(), Scope { names: Some(&names), check: &check });
        let mut graphs = Vec::from_iter(S::INFO.relations.iter().map(|info| Graph::new(info.is_many_to_many())));
        let links = self.links.iter().map(|link| {
            let (relation, ends) = (link.relation.index(), [handles[link.source], handles[link.target]]);
            let read = link.check(&archetypes, &mut graphs[relation]);
            let read = read.and_then(|()| items.relations[relation](ends, link.payload.clone(), scope));
            read.map_err(|fault| link.place.fault(fault))
        });
        let links = links.collect::<Result<_, _>>()?;
        for (index, ((holder, _), own)) in (0..).zip(members.iter().zip(&self.entities)) {
            check_needs(holder, index, &graphs).map_err(|fault| own.place.fault(fault))?;
        }
        let written = resources.iter().flat_map(|&present| self.resources.iter().map(move |it| (present, it)));
        let resources =
            written.map(|(present, (position, value))| items.resources[*position].1(present, value.clone(), scope));
        let resources =
            resources.collect::<Result<_, _>>().map_err(|fault| KeyPath::top(0).key(RESOURCES).fault(fault))?;
        Ok(Built { names, members, links, resources })
    }

    /// Checks all that can be checked without a world, the prefabs that no entity uses included.
    pub fn check(&self) -> Result<(), Mistake> {
        let stand_ins = Vec::from_iter((0..self.entities.len() as u32).map(|index| Entity::new(index, 0)));
        let Built { names, members, .. } = self.build(&stand_ins, None)?;
        let archetypes = Vec::from_iter(members.iter().map(|(_, archetype)| *archetype));
        let targets = self.targets(&stand_ins, &archetypes);
        // A prefab that another extends is checked as a part of that one.
        let used = BTreeSet::from_iter(self.entities.iter().chain(&self.prefabs).filter_map(|layer| layer.base));
        for (_, prefab) in self.prefabs.iter().enumerate().filter(|(position, _)| !used.contains(position)) {
            let lay_over = |mut holder: Holder<S>| {
                prefab.lay_over(&mut holder, &self.prefabs, Some(&names))?;
                targets.check_holder(&mut holder, &prefab.place)
            };
            let start = prefab.start::<S>(&self.prefabs)?;
            let (has_archetype, checked) = (start.archetype().is_some(), lay_over(start));
            // An entity may bring an archetype, whose defaults have the fields that the prefab leaves out.
            let fits_some = || S::Archetype::ALL.iter().any(|&archetype| lay_over(Holder::of(archetype)).is_ok());
            if checked.is_err() && (has_archetype || !fits_some()) {
                return checked;
            }
        }
        Ok(())
    }

    fn handles_by_name(&self, handles: &[Entity]) -> BTreeMap<String, Entity> {
        self.names.iter().map(|(name, &position)| (name.clone(), handles[position])).collect()
    }

    fn targets(&self, handles: &[Entity], archetypes: &[S::Archetype]) -> Targets<'_, S> {
        Targets(self.names.iter().map(|(name, &it)| (handles[it], (name.as_str(), archetypes[it]))).collect())
    }
}

fn member<S: Prefabs>(own: &Layer, prefabs: &[Layer], names: Names<'_>) -> Result<(Holder<S>, S::Archetype), Mistake> {
    let mut holder = own.start(prefabs)?;
    own.lay_over(&mut holder, prefabs, names)?;
    holder.fit(S::Archetype::ALL).map_err(|refused| own.place.mistake(refused))
}

/// A state without its pair would end at once, which no level means.
fn check_needs<S: Prefabs>(holder: &Holder<S>, index: u32, graphs: &[Graph]) -> Result<(), Fault> {
    let mut needs = holder.states.iter().flat_map(|&(partition, state)| Need::<S>::of(partition, state));
    let Some(need) = needs.find(|need| !need.is_met(&graphs[need.relation.index()], index)) else { return Ok(()) };
    let (state, end, relation) = (S::INFO.state_name(need.partition, need.state), need.end, need.relation.name());
    Err(Fault::new(format_args!("`{state}` needs the entity to be a {end} of `{relation}`")).at(need.partition.name()))
}

/// Relations and typed handles take all of an archetype's tables, or none.
fn table_of<S: Prefabs>(archetype: S::Archetype) -> TableId {
    S::INFO.archetype(archetype).tables.first()
}

/// The name and archetype of each entity that a handle can name.
struct Targets<'a, S: Prefabs>(BTreeMap<Entity, (&'a str, S::Archetype)>);

impl<S: Prefabs> Targets<'_, S> {
    fn check_holder(&self, holder: &mut Holder<S>, place: &KeyPath) -> Result<(), Mistake> {
        holder.values.iter_mut().try_for_each(|value| {
            let checked = self.check(|map| map.apply_to_value::<S>(value));
            checked.map_err(|fault| place.fault(fault.at(S::kind_of(value).name())))
        })
    }

    fn check(&self, visit: impl FnOnce(&mut HandleMap<'_>)) -> Result<(), Fault> {
        let mut misfit = None;
        visit(&mut HandleMap::new(&mut |entity, tables| {
            let target = self.0.get(&entity).zip(tables);
            misfit = misfit.or(target.filter(|((_, archetype), tables)| !tables.contains(table_of::<S>(*archetype))));
            entity
        }));
        let Some(((name, archetype), _)) = misfit else { return Ok(()) };
        Err(Fault::new(format_args!("`{}` is a `{}`, which this `Id` cannot name", excerpt(name), archetype.name())))
    }
}

impl<S: Prefabs> Link<S> {
    /// Adds it to the graph of the earlier links. A link that would replace one of those is a mistake here.
    fn check(&self, archetypes: &[S::Archetype], graph: &mut Graph) -> Result<(), Fault> {
        let (info, relation) = (S::INFO.relation(self.relation), self.relation.name());
        let (source, target) = (self.source as u32, self.target as u32);
        let [from, to] = [archetypes[self.source], archetypes[self.target]];
        Err(if !info.sources.contains(table_of::<S>(from)) {
            Fault::new(Error::WrongSource { relation, archetype: from.name() })
        } else if !info.targets.contains(table_of::<S>(to)) {
            Fault::new(Error::WrongTarget { relation, archetype: to.name() })
        } else if source == target {
            Fault::new("an entity cannot be linked to itself")
        } else if graph.find(source, target).is_some() {
            let why = if info.symmetric { ": the relation is symmetric, so give it at one end" } else { "" };
            Fault::new(format_args!("this pair is given twice{why}"))
        } else if !info.is_many_to_many() && graph.leaving(source).next().is_some() {
            Fault::new(format_args!("`{relation}` takes one target for each source"))
        } else if info.cardinality == Cardinality::OneToOne && graph.is_target(target) {
            Fault::new(format_args!("`{relation}` is one-to-one, and an earlier entity has this target"))
        } else if info.acyclic && graph.would_cycle(source, target) {
            Fault::new(format_args!("this link would close a cycle in the acyclic relation `{relation}`"))
        } else {
            graph.insert(source, target);
            if info.symmetric {
                graph.insert(target, source);
            }
            return Ok(());
        })
    }
}
