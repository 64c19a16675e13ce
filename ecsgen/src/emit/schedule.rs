//! `schedule.rs`: a function for each stage, which lends each system what it names.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::names::{Namer, type_of};
use super::tokens::{docs, nested_by};
use crate::collections::Map;
use crate::model::{Body, Condition, StageId, SystemId, SystemKind};
use crate::plan::{Borrowed, parted};
use crate::template::quote;

impl Emitter<'_> {
    pub fn schedule(&self) -> TokenStream {
        let stages = self.model.stages.ids().filter(|&id| !self.plan.waves[id].is_empty()).map(|id| self.stage(id));
        let observers = self.model.systems.iter().filter(|(_, system)| system.stage.is_none()).map(|(id, system)| {
            let (name, body) = (system.header.name.snake(), self.alone(id));
            quote!(pub fn #name(world: &mut rt::World<Schema>, observed: rt::Observed) { #body })
        });
        let observers: TokenStream = observers.collect();
        let observers =
            (!observers.is_empty()).then(|| quote!(pub mod observers { use super::super::prelude::*; #observers }));
        quote!(#(#stages)* #observers)
    }

    fn stage(&self, id: StageId) -> TokenStream {
        let header = &self.model.stages[id].header;
        let (name, docs) = (header.name.snake(), docs(header, "The {} stage."));
        let waves = self.plan.waves[id]
            .iter()
            .map(|wave| if let [only] = wave[..] { self.alone(only) } else { self.side_by_side(wave) });
        let (kind, run_if) = (self.stage_kind(id), &self.model.stages[id].run_if);
        let test = (!run_if.is_empty()).then(|| self.all_hold(run_if));
        let test = test.map(|test| quote!(let is_due = world.latch_run_if(#kind, #test);));
        quote!(#docs pub fn #name(world: &mut rt::World<Schema>) { #test #(#waves)* })
    }

    fn alone(&self, id: SystemId) -> TokenStream {
        let (system, kind, condition) = (&self.model.systems[id], self.system_kind(id), self.run_if(id));
        if let (SystemKind::Exclusive, Some(stage)) = (&system.kind, system.stage) {
            let (stage, module) = (self.stage_kind(stage), system.header.name.snake());
            return quote! {
                world.flush(#stage);
                world.run_exclusive(#kind, #condition, systems::#module::run);
            };
        }
        let call = self.call(id, &Map::new());
        quote!(world.run_system(#kind, #condition, |system, parts| { #call; });)
    }

    fn side_by_side(&self, wave: &[SystemId]) -> TokenStream {
        let mut namer = Namer::new(&["world", "parts", "system", "dispatcher", "is_due"]);
        let names =
            Vec::from_iter(wave.iter().map(|&id| namer.fresh(&self.model.systems[id].header.name.snake_text())));
        let (kinds, conditions) = (wave.iter().map(|&id| self.system_kind(id)), wave.iter().map(|&id| self.run_if(id)));
        let (mut stores, mut parting) = (Map::<_, Map<_, _>>::new(), TokenStream::new());
        for (component, writers) in parted(self.model, wave) {
            let (field, text) =
                (self.store_field(component), self.model.components[component].header.name.snake_text());
            let (guard, rest) = (namer.fresh(&format!("parted_{text}")), namer.fresh(&text));
            let parts = Vec::from_iter(writers.iter().map(|_| namer.fresh(&format!("{text}_part"))));
            for &id in wave {
                let store = writers.iter().position(|(writer, _)| *writer == id).map_or(&rest, |part| &parts[part]);
                stores.get_or_default(id).insert(Borrowed::Component(component), store.clone());
            }
            let tables = writers.iter().map(|(_, tables)| self.table_set(tables));
            parting.extend(quote! {
                let mut #guard = parts.stores.#field.part([#(const { #tables }),*]);
                let (#rest, [#(#parts),*]) = #guard.stores();
            });
        }
        let tasks = wave.iter().zip(&names).map(|(&id, name)| {
            let call = self.call(id, &stores.remove(&id).unwrap_or_default());
            quote!(rt::Task::new(#name, |system| { #call; }))
        });
        let tasks = nested_by(2, tasks);
        quote! {
            comment!("These do not conflict, so they may run side by side.");
            let wave = [#((#kinds, #conditions)),*];
            world.run_wave(wave, |dispatcher, [#(#names),*], parts| { #parting dispatcher.side_by_side(#tasks); });
        }
    }

    fn call(&self, id: SystemId, parted: &Map<Borrowed, Ident>) -> TokenStream {
        let system = &self.model.systems[id];
        let (module, arguments) = (system.header.name.snake(), self.loans(id, parted));
        let observed = system.stage.is_none().then(|| quote!(observed,));
        quote!(systems::#module::run(system.structure, system, #observed #(#arguments),*))
    }

    fn run_if(&self, id: SystemId) -> TokenStream {
        let system = &self.model.systems[id];
        let is_gated = system.stage.is_some_and(|stage| !self.model.stages[stage].run_if.is_empty());
        match (is_gated, (!system.run_if.is_empty()).then(|| self.all_hold(&system.run_if))) {
            (true, Some(own)) => quote!(is_due && #own),
            (true, None) => quote!(is_due),
            (false, own) => own.unwrap_or(quote!(true)),
        }
    }

    /// An expression in `world`. There must be a condition.
    pub fn all_hold(&self, conditions: &[Condition]) -> TokenStream {
        let tests = conditions.iter().map(|condition| self.condition(condition));
        quote!(#(#tests)&&*)
    }

    fn condition(&self, condition: &Condition) -> TokenStream {
        let resource = &self.model.resources[condition.resource];
        let field = match (&resource.data.body, condition.field) {
            (Body::Fields(fields), Some(position)) => {
                let name = fields[position].header.name.snake();
                quote!(.#name)
            }
            (Body::Newtype { .. }, _) => quote!(.0),
            _ => quote!(),
        };
        let (name, not) = (resource.header.name.snake(), condition.negated.then(|| quote!(!)));
        let Some((id, position)) = condition.variant else { return quote!(#not world.resources.#name #field) };
        let (ty, variant) = (type_of(&self.model.enums[id].header), &self.model.enums[id].variants[position]);
        let (rest, variant) = ((!variant.fields.is_empty()).then(|| quote!({ .. })), variant.header.name.camel());
        quote!(#not matches!(world.resources.#name #field, #ty::#variant #rest))
    }
}
