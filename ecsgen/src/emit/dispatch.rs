//! The `Schema` impl: a `match` from each of the schema's enums to the types behind it.

use proc_macro2::TokenStream;

use super::Emitter;
use super::data::Needs;
use super::tokens::{braced, number, verbatim};
use crate::model::{Body, Removable, SystemKind};
use crate::plan::LogSubject;
use crate::template::quote;

impl Emitter<'_> {
    pub fn dispatch(&self) -> TokenStream {
        let model = self.model;
        let lists = [
            braced(1, "components", model.components.values().map(|it| it.header.name.camel())),
            braced(1, "archetypes", self.concrete_archetypes().map(|id| model.archetypes[id].header.name.camel())),
            braced(1, "relations", model.relations.values().map(|it| it.header.name.camel())),
        ];
        let lists = verbatim(&format!("rt::dispatch! {{\n{}\n}}", lists.join("\n")));
        let features = model.world.features;
        let extension = if features.snapshot || features.save { quote!(rt::Persistence<Self>) } else { quote!(()) };
        let outboxes = if model.events.values().any(|it| it.outgoing) { quote!(rt::Outboxes) } else { quote!(()) };
        let timers = Vec::from_iter(self.plan.tracking.timers.iter().map(|&id| self.component_kind(id)));
        let timers = match timers.is_empty() {
            true => quote!(
                type Timers = ();
            ),
            false => quote!(type Timers = rt::Timers; const TIMERS: &'static [Component] = &[#(#timers),*];),
        };
        let may_queue =
            self.may_queue("VALUES_MAY_QUEUE", &quote!(Value), model.components.values().map(|it| &it.data));
        let (defaults, logs, running) = (self.declared_defaults(), self.log_methods(), self.run_methods());
        let (marks, requests, pairs) = (self.state_marks(), self.read_request(), self.former_pairs());
        let checks = self.world_checks();
        let feed = self.feed_members();
        let needs = self.needs();
        let constants = self.constants();
        quote! {
            impl rt::Schema for Schema {
                type Extension = #extension;
                type Outboxes = #outboxes;
                #timers
                const INFO: &'static rt::Info<Self> = &INFO;
                #may_queue
                #needs
                #constants
                #lists
                #checks
                #defaults
                #logs
                #marks
                #feed
                #requests
                #pairs
                #running
            }
        }
    }

    fn constants(&self) -> Option<TokenStream> {
        let constants = self.model.resources.values().filter(|it| it.is_constant());
        let names = Vec::from_iter(constants.map(|resource| resource.header.name.as_str()));
        (!names.is_empty()).then(|| quote!(const CONSTANTS: &'static [&'static str] = &[#(#names),*];))
    }

    fn declared_defaults(&self) -> Option<TokenStream> {
        let mut arms = Vec::new();
        let mut arm = |archetype: TokenStream, id, given, needs: &mut Needs| {
            let (component, kind) = (&self.model.components[id], self.component_kind(id));
            let value = self.types().item_value(&self.component_type(id), &component.data.body, given, needs);
            let (variant, is_certain) = (component.header.name.camel(), given.is_some() || needs.is_empty());
            arms.extend(
                value.filter(|_| is_certain).map(|value| quote!((#archetype, #kind) => Some(Value::#variant(#value)))),
            );
        };
        for id in self.concrete_archetypes() {
            let kind = self.archetype_kind(id);
            for (&id, value) in &self.model.archetypes[id].defaults {
                arm(quote!(Some(#kind)), id, Some(value), &mut Needs::default());
            }
        }
        for (id, _) in self.model.components.iter().filter(|(_, it)| matches!(it.data.body, Body::Extern { .. })) {
            arm(quote!(_), id, None, &mut Needs::default());
        }
        (!arms.is_empty()).then(|| {
            quote! {
                fn declared_default(archetype: Option<Archetype>, component: Component) -> Option<Value> {
                    match (archetype, component) { #(#arms,)* _ => None }
                }
            }
        })
    }

    fn log_methods(&self) -> TokenStream {
        let (mut logs, mut departures) = (Vec::new(), Vec::new());
        for (position, &log) in self.plan.tracking.logs.keys().enumerate() {
            let (position, field) = (number(position), self.log_field(log));
            logs.push(quote!(#position => Some(stores.#field.control())));
            if let LogSubject::Removals(Removable::Archetype(id)) = log {
                let archetype = self.archetype_type(id);
                departures.push(
                    quote!(stores.#field.depart(<#archetype as rt::ArchetypeIn<Self>>::TABLES, departure, from, to);),
                );
            }
        }
        let mut code = TokenStream::new();
        if !logs.is_empty() {
            code.extend(quote! {
                #[inline]
                fn log(stores: &mut Stores, log: usize) -> Option<rt::LogControl<'_>> {
                    match log { #(#logs,)* _ => None }
                }
            });
        }
        if !departures.is_empty() {
            code.extend(quote! {
                #[inline]
                fn log_departure(stores: &mut Stores, departure: rt::Departure, from: rt::TableId, to: Option<rt::TableId>) {
                    #(#departures)*
                }
            });
        }
        code
    }

    fn state_marks(&self) -> Option<TokenStream> {
        let (kinds, fields): (Vec<_>, Vec<_>) =
            self.watched_partitions().map(|(id, _)| (self.partition_kind(id), self.state_marks_field(id))).unzip();
        (!kinds.is_empty()).then(|| {
            quote! {
                fn state_marks(stores: &Stores, partition: Partition) -> Option<&rt::Marks> {
                    match partition { #(#kinds => Some(&stores.#fields.0),)* _ => None }
                }
                #[inline]
                fn state_marks_mut(stores: &mut Stores, partition: Partition) -> Option<&mut rt::Marks> {
                    match partition { #(#kinds => Some(&mut stores.#fields.0),)* _ => None }
                }
            }
        })
    }

    fn former_pairs(&self) -> Option<TokenStream> {
        let relations = &self.plan.tracking.former_pairs;
        let fields = Vec::from_iter(relations.keys().map(|&id| self.former_pairs_field(id)));
        let payloads = relations.keys().map(|&id| self.model.relations[id].header.name.snake());
        let observed = relations.values().map(|tables| self.table_set(tables));
        (!relations.is_empty()).then(|| {
            quote! {
                fn note_pairs(stores: &mut Stores, structure: &rt::Structure, at: rt::Location) {
                    #(stores.#fields.note(&stores.#payloads, structure, at, const { #observed });)*
                }
                #[inline]
                fn forget_pairs(stores: &mut Stores) { #(stores.#fields.clear();)* }
            }
        })
    }

    fn run_methods(&self) -> TokenStream {
        let stages = self.model.stages.iter().map(|(id, stage)| {
            let (kind, function) = (self.stage_kind(id), stage.header.name.snake());
            if self.plan.waves[id].is_empty() {
                quote!(#kind => {})
            } else {
                quote!(#kind => schedule::#function(world),)
            }
        });
        let turns = self.model.stages.iter().filter(|(_, stage)| !stage.when.is_empty());
        let (turns, tests): (Vec<_>, Vec<_>) =
            turns.map(|(id, it)| (self.stage_kind(id), self.all_hold(&it.when))).unzip();
        let turning = (!turns.is_empty()).then(|| {
            quote! {
                #[inline]
                fn holds(world: &rt::World<Self>, stage: Stage) -> bool {
                    match stage { #(#turns => #tests,)* _ => false }
                }
            }
        });
        let observers = self.model.systems.iter().filter(|(_, system)| matches!(system.kind, SystemKind::Observer(..)));
        let (kinds, modules): (Vec<_>, Vec<_>) =
            observers.map(|(id, system)| (self.system_kind(id), system.header.name.snake())).unzip();
        let observing = (!kinds.is_empty()).then(|| {
            quote! {
                #[inline]
                fn observes(observer: System, structure: &rt::Structure, at: rt::Location) -> bool {
                    match observer { #(#kinds => systems::#modules::observes(structure, at),)* _ => false }
                }
                fn run_observer(world: &mut rt::World<Self>, observer: System, observed: rt::Observed) {
                    match observer { #(#kinds => schedule::observers::#modules(world, observed),)* _ => {} }
                }
            }
        });
        quote! {
            #[inline]
            fn run_stage(world: &mut rt::World<Self>, stage: Stage) {
                match stage { #(#stages)* }
            }
            #turning
            #observing
        }
    }
}
