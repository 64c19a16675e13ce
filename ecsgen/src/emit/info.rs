//! The constant description of the schema.

use proc_macro2::{Literal, TokenStream};
use quote::format_ident;

use super::Emitter;
use super::splits::part;
use super::tokens::number;
use crate::model::{
    ArchetypeId, Relation, RelationId, StageId, StageRun, SystemId, SystemKind, Watch, WatchKind, Watched,
};
use crate::plan::Tracking;
use crate::template::quote;

/// A variant of a runtime enum that has the same name as the model's.
pub fn variant(of: TokenStream, value: impl std::fmt::Debug) -> TokenStream {
    let name = format_ident!("{}", format!("{value:?}"));
    quote!(rt::#of::#name)
}

/// `name: &[items],`, or nothing if there are none.
fn list(name: &str, items: impl IntoIterator<Item = TokenStream>) -> Option<TokenStream> {
    let (name, items) = (format_ident!("{name}"), Vec::from_iter(items));
    (!items.is_empty()).then(|| quote!(#name: &[#(#items),*],))
}

/// `ty::of(arguments)`, with those of the fields that are given.
fn updated<const N: usize>(ty: TokenStream, fields: [Option<TokenStream>; N], arguments: TokenStream) -> TokenStream {
    if fields.iter().all(Option::is_none) {
        quote!(#ty::of(#arguments))
    } else {
        quote!(#ty { #(#fields)* ..#ty::of(#arguments) })
    }
}

impl Emitter<'_> {
    pub fn info(&self) -> TokenStream {
        let model = self.model;
        let tick_rate = Literal::f64_unsuffixed(model.world.tick_rate);
        let deterministic = model.world.deterministic;
        let archetypes = self.concrete_archetypes().map(|id| self.archetype_info(id));
        let tables = model.tables.values().map(|table| self.archetype_kind(table.archetype));
        let states = model.partitions.values().map(|partition| super::names::type_of(&partition.header));
        let relations = model.relations.ids().map(|id| self.relation_info(id));
        let interpolated =
            model.components.iter().filter(|(_, it)| it.interpolate).map(|(id, _)| self.component_kind(id));
        let stages = model.stages.ids().map(|id| self.stage_info(id));
        let systems = model.systems.ids().map(|id| self.system_info(id));
        let observers = model.systems.iter().filter_map(|(id, system)| {
            let SystemKind::Observer(trigger, _) = system.kind else { return None };
            let (trigger, system) = (variant(quote!(Trigger), trigger), self.system_kind(id));
            Some(quote!((#trigger, #system)))
        });
        let logs = self.plan.tracking.logs.iter().map(|(&log, readers)| {
            let cursors = readers.iter().map(|&id| number(Tracking::cursor(&model.systems[id], log)));
            let readers = readers.iter().map(|&id| self.system_kind(id));
            let name = self.log_owner(log).name.as_str();
            quote!(rt::LogInfo { name: #name, readers: &[#((#readers, #cursors)),*] })
        });
        quote! {
            const INFO: rt::Info<Schema> = rt::Info {
                tick_rate: #tick_rate,
                deterministic: #deterministic,
                archetypes: &[#(#archetypes),*],
                tables: &[#(#tables),*],
                states: &[#(<#states as rt::Kind>::NAMES),*],
                relations: &[#(#relations),*],
                interpolated: &[#(#interpolated),*],
                stages: &[#(#stages),*],
                systems: &[#(#systems),*],
                observers: &[#(#observers),*],
                logs: &[#(#logs),*],
            };
        }
    }

    fn archetype_info(&self, id: ArchetypeId) -> TokenStream {
        let (archetype, plan, tables) =
            (&self.model.archetypes[id], &self.plan.tables[id], &self.table_names.archetypes[id]);
        let partitions = plan.strides.iter().map(|&(id, stride)| match (self.partition_kind(id), stride.map(number)) {
            (kind, Some(stride)) => quote!((#kind, rt::StateStorage::Tables { stride: #stride })),
            (kind, None) => quote!((#kind, rt::StateStorage::Flag)),
        });
        let grouped_by = plan.grouped_by.map(|id| self.relation_kind(id)).map(|kind| quote!(grouped_by: Some(#kind),));
        let capacity =
            Some(archetype.capacity).filter(|&rows| rows > 0).map(number).map(|rows| quote!(capacity: #rows,));
        let of_states = archetype.of_states.iter().map(|(&id, &partition)| {
            let states = self.model.partitions[partition].states_with(id).map(|state| self.state(partition, state));
            let (component, partition) = (self.component_kind(id), self.partition_kind(partition));
            quote!(rt::StateData::of(#component, #partition, &[#(#states as u8),*]))
        });
        let fields = [
            list("required", archetype.components.iter().map(|&id| self.component_kind(id))),
            list("of_states", of_states),
            list("optional", archetype.optional.iter().map(|&id| self.component_kind(id))),
            list("partitions", partitions),
            list("relations", plan.relations.iter().map(|&id| self.relation_kind(id))),
            grouped_by,
            self.plan.has_bookkeeping(id).then(|| quote!(bookkeeping: rt::Bookkeeping::FlagsAndRelations,)),
            capacity,
        ];
        let kind = self.archetype_kind(id);
        updated(quote!(rt::ArchetypeInfo), fields, quote!(#kind, tables::#tables))
    }

    fn relation_info(&self, id: RelationId) -> TokenStream {
        let relation = &self.model.relations[id];
        let (kind, keeps_rows) = (self.relation_kind(id), self.plan.keeps_rows(id));
        let (sources, targets) = (self.table_set(&relation.source.tables), self.table_set(&relation.target.tables));
        let cardinality = variant(quote!(Cardinality), relation.cardinality);
        let [on_source, on_target] =
            [relation.on_source_despawn, relation.on_target_despawn].map(|it| variant(quote!(OnDespawn), it));
        let Relation { acyclic, grouped, symmetric, .. } = relation;
        let when_taken = variant(quote!(WhenTaken), relation.when_taken);
        quote!(rt::RelationInfo {
            relation: #kind,
            sources: #sources,
            targets: #targets,
            cardinality: #cardinality,
            when_taken: #when_taken,
            symmetric: #symmetric,
            on_source_despawn: #on_source,
            on_target_despawn: #on_target,
            acyclic: #acyclic,
            grouped: #grouped,
            keeps_rows: #keeps_rows,
        })
    }

    fn stage_info(&self, id: StageId) -> TokenStream {
        let run = match self.model.stages[id].run {
            StageRun::Frame if self.model.is_early_frame(id) => quote!(rt::StageRun::EarlyFrame),
            run => variant(quote!(StageRun), run),
        };
        let before = |bound: &dyn Fn(StageId) -> bool| {
            number(self.model.systems.values().filter(|it| it.stage.is_some_and(bound)).count())
        };
        let (start, end) = (before(&|stage| stage < id), before(&|stage| stage <= id));
        let (kind, regroups) = (self.stage_kind(id), self.plan.regroups_after(id).then(|| quote!(regroups: true,)));
        let screen = list("screen", self.plan.screen_of(id).into_iter().map(|id| self.stage_kind(id)));
        let tests_unsaved = self.plan.tests_unsaved(id).then(|| quote!(tests_unsaved: true,));
        let every = self.model.stages[id].every;
        let every = (every > 1).then(|| number(every as usize)).map(|every| quote!(every: #every,));
        updated(quote!(rt::StageInfo), [every, regroups, screen, tests_unsaved], quote!(#kind, #run, #start..#end))
    }

    fn system_info(&self, id: SystemId) -> TokenStream {
        let (system, tracking) = (&self.model.systems[id], &self.plan.tracking);
        let stage = system.stage.map(|stage| self.stage_kind(stage)).map_or(quote!(None), |stage| quote!(Some(#stage)));
        let every = (system.every > 1).then(|| number(system.every as usize)).map(|every| quote!(every: #every,));
        let watches = system.watches.iter().filter(|watch| watch.is_direct()).map(|&watch| {
            let (subject, watcher) = (self.subject(watch.subject), number(tracking.watcher(id, watch)));
            quote!((#subject, #watcher))
        });
        let hides =
            Tracking::hides_own_writes(system, &self.plan.runners[id].loans).then(|| quote!(hides_own_writes: true,));
        let listed = self.plan.runners[id].listed(self.model);
        let has_tables = !system.watches.is_empty() || system.visits_owned() || !listed.is_empty();
        let tables = system.own_queries().next().filter(|_| has_tables).map(|query| {
            let tables = self.table_set(&query.tables);
            quote!(tables: #tables,)
        });
        let logs = Tracking::logs_of(system).map(|log| number(tracking.position(log))).map(|log| quote!(#log));
        let resources = system.watched_resources.iter().map(|&id| {
            let header = &self.model.resources[id].header;
            let (name, checksum) = (header.name.as_str(), Self::checksum_function(header));
            quote!(rt::WatchedResource { name: #name, checksum: super::persist::#checksum })
        });
        let fields = [
            every,
            list("awaits", self.plan.awaited_stages(id).into_iter().map(|id| self.stage_kind(id))),
            list("sorted", self.plan.runners[id].stretches().iter().map(|&id| self.component_kind(id))),
            list(
                "listed",
                listed.iter().map(|group| {
                    let kinds = group.iter().map(|&id| self.component_kind(id));
                    quote!(&[#(#kinds),*])
                }),
            ),
            list("watches", watches),
            list("follows", system.watches.iter().filter_map(|&watch| self.watched_follow(id, watch))),
            list("resources", resources),
            list("partitions", system.observed_partitions().map(|id| self.partition_kind(id))),
            hides,
            system.visits_owned().then(|| quote!(visits_owned: true,)),
            tables,
            list("logs", logs),
            self.pairs_info(id),
        ];
        let kind = self.system_kind(id);
        updated(quote!(rt::SystemInfo), fields, quote!(#kind, #stage))
    }

    /// For the watch on a component behind a handle.
    fn watched_follow(&self, id: SystemId, watch: Watch) -> Option<TokenStream> {
        let WatchKind::Named(position) = watch.kind else { return None };
        let follow = &self.model.systems[id].watched_follows[position];
        let of_handle =
            Watch { subject: Watched::Component(follow.handle.item), kind: WatchKind::Handle(position), ..watch };
        let [holder, component] =
            [(follow.handle.item, of_handle), (follow.component, watch)].map(|(component, watch)| {
                let (kind, watcher) = (self.component_kind(component), number(self.plan.tracking.watcher(id, watch)));
                quote!((#kind, #watcher))
            });
        let (store, handle) = (self.store_field(follow.handle.item), part(&quote!(value), &follow.path));
        let (fields, [source, target]) = (follow.fields(), watch.ends);
        Some(quote!(rt::WatchedFollow {
            holder: #holder,
            fields: #fields,
            component: #component,
            ends: [#source, #target],
            handle: |stores, structure, at| stores.#store.get(structure, at).map(|value| rt::Follow::entity(#handle)),
        }))
    }

    fn pairs_info(&self, id: SystemId) -> Option<TokenStream> {
        let (system, runner) = (&self.model.systems[id], &self.plan.runners[id]);
        let (relation, target_rows) = (self.relation_kind(system.pair_relation()?), runner.keeps_target_rows());
        let order =
            runner.order.map(|order| variant(quote!(Order), order)).map_or(quote!(None), |it| quote!(Some(#it)));
        let ends = system.watches.iter().filter(|watch| watch.is_direct()).map(|watch| watch.ends);
        let ends = ends.map(|[source, target]| quote!([#source, #target]));
        let ends = if runner.selects_pairs { quote!(Some(&[#(#ends),*])) } else { quote!(None) };
        let info = quote!(rt::PairsInfo { relation: #relation, target_rows: #target_rows, order: #order, ends: #ends });
        (target_rows || runner.order.is_some() || runner.selects_pairs).then(|| quote!(pairs: Some(#info),))
    }

    fn subject(&self, subject: Watched) -> TokenStream {
        let (variant, kind) = match subject {
            Watched::Component(id) => (quote!(Component), self.component_kind(id)),
            Watched::Relation(id) => (quote!(Relation), self.relation_kind(id)),
            Watched::Partition(id) => (quote!(Partition), self.partition_kind(id)),
        };
        quote!(rt::Subject::#variant(#kind))
    }
}
