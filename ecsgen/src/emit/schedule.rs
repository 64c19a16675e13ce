//! `schedule.rs`: a function for each stage, which lends each system what it is granted.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::names::{Namer, type_of};
use super::tokens::{docs, imports_at, nested_by, number};
use crate::model::{Body, Condition, Idx, StageId, SystemId, SystemKind};

impl Emitter<'_> {
    pub fn schedule(&self) -> TokenStream {
        let stages = self.model.stages.ids().filter(|&id| !self.plan.waves[id].is_empty()).map(|id| self.stage(id));
        let observers = self.model.systems.iter().filter(|(_, system)| system.stage.is_none()).map(|(id, system)| {
            let (name, body) = (system.header.name.snake(), self.alone(id));
            quote!(pub fn #name(world: &mut rt::World<Schema>, observed: rt::Observed<'_, Schema>) { #body })
        });
        let observers: TokenStream = observers.collect();
        let imports = imports_at(&quote!(super::super), "observers", &observers);
        let observers = (!observers.is_empty()).then(|| quote!(pub mod observers { #imports #observers }));
        quote!(#(#stages)* #observers)
    }

    fn stage(&self, id: StageId) -> TokenStream {
        let header = &self.model.stages[id].header;
        let (name, docs) = (header.name.snake(), docs(header, "The {} stage."));
        let waves = self.plan.waves[id]
            .iter()
            .map(|wave| if let [only] = wave[..] { self.alone(only) } else { self.side_by_side(wave) });
        quote!(#docs pub fn #name(world: &mut rt::World<Schema>) { #(#waves)* })
    }

    fn alone(&self, id: SystemId) -> TokenStream {
        let (system, kind, begin) = (&self.model.systems[id], self.system_kind(id), self.begin(id));
        if let (SystemKind::Exclusive, Some(stage)) = (&system.kind, system.stage) {
            let (stage, module) = (self.stage_kind(stage), system.header.name.snake());
            return quote! {
                world.flush(#stage);
                if #begin {
                    systems::#module::run(world);
                    world.end(#kind);
                }
            };
        }
        let call = self.call(id, &quote!(parts.turns.of(#kind)));
        quote! {
            if #begin {
                let parts = world.parts();
                #call;
                world.end(#kind);
            }
        }
    }

    fn side_by_side(&self, wave: &[SystemId]) -> TokenStream {
        let mut namer = Namer::new(&["world", "parts", "due"]);
        let turns: Vec<_> =
            wave.iter().map(|&id| namer.fresh(&self.model.systems[id].header.name.snake_text())).collect();
        let kinds: Vec<_> = wave.iter().map(|&id| self.system_kind(id)).collect();
        let (begins, positions) = (wave.iter().map(|&id| self.begin(id)), Vec::from_iter((0..wave.len()).map(number)));
        let tasks = wave.iter().zip(&turns).zip(&positions).map(|((&id, turn), position)| {
            let call = self.call(id, &quote!(#turn));
            quote!(rt::Task(|| { if due[#position] { #call; } }))
        });
        let (tasks, first) = (nested_by(2, tasks), number(wave[0].index()));
        quote! {
            comment!("These do not conflict, so they may run side by side.");
            let due = [#(#begins),*];
            if due.contains(&true) {
                let parts = world.parts();
                let [#(#turns),*] = parts.turns.of_each([#(#kinds),*]);
                parts.waves[#first].side_by_side(#tasks);
            }
            #(if due[#positions] { world.end(#kinds); })*
        }
    }

    fn call(&self, id: SystemId, turn: &TokenStream) -> TokenStream {
        let system = &self.model.systems[id];
        let (module, arguments) = (system.header.name.snake(), self.loans(id));
        let observed = system.stage.is_none().then(|| quote!(observed,));
        quote!(systems::#module::run(#turn, #observed #(#arguments),*))
    }

    fn begin(&self, id: SystemId) -> TokenStream {
        let (kind, condition) = (
            self.system_kind(id),
            self.model.systems[id].run_if.as_ref().map_or(quote!(true), |it| self.condition(it)),
        );
        quote!(world.begin(#kind, #condition))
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
