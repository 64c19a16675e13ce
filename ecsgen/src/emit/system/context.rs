//! A system's `Context`: its type, and the code that fills one in.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::super::data::tuple;
use super::super::modules::{Generics, Member};
use super::super::names::type_of;
use super::super::tokens::{field_value, mutability, own_doc};
use super::SystemEmitter;
use crate::model::{Access, ComponentId, Name, QueryId, Removable, Term};
use crate::plan::{Borrowed, LogSubject};

struct Field {
    name: Ident,
    about: String,
    ty: TokenStream,
    value: TokenStream,
    /// Its value in a dry run, if it is an outlet for commands or events.
    dry: Option<TokenStream>,
}

impl Field {
    fn built_in(name: &str, about: &str, ty: TokenStream, value: TokenStream) -> Self {
        Self { name: format_ident!("{name}"), about: about.into(), ty, value, dry: None }
    }

    fn named(name: &Name, about: &str, ty: TokenStream, value: TokenStream) -> Self {
        Self { name: name.snake(), about: about.replace("{}", &format!("`{name}`")), ty, value, dry: None }
    }

    fn declaration(&self) -> TokenStream {
        let (docs, Self { name, ty, .. }) = (own_doc(&self.about), self);
        quote!(#docs pub #name: #ty)
    }

    fn or_dry(self, dry: TokenStream) -> Self {
        Self { dry: Some(dry), ..self }
    }
}

impl SystemEmitter<'_> {
    pub fn context_type(&self) -> TokenStream {
        let fields = self.context_fields(&[]).into_iter().map(|field| field.declaration());
        let Generics { declared, marker, .. } = &self.emitter.generics;
        let marker = if marker.is_empty() { &quote!(world_: rt::PhantomData<&'a ()>,) } else { marker };
        let lifetime = (!self.system.has_commands).then_some(marker);
        let (removed, spawns) = (self.removed_type(), self.spawns_type());
        quote! {
            #[doc = " What the system has apart from its entities."]
            pub struct Context<'a #declared> { #(#fields,)* #lifetime }
            #removed
            #spawns
        }
    }

    /// `let mut cx = ...;`. Queries that name components leave out the entities at the locations in `own`.
    pub fn context(&self, own: &[TokenStream]) -> TokenStream {
        self.context_of(self.context_fields(own))
    }

    pub fn dry_context(&self) -> TokenStream {
        let dry = |mut field: Field| Field { value: field.dry.take().unwrap_or(field.value), ..field };
        self.context_of(self.context_fields(&[]).into_iter().map(dry).collect())
    }

    /// The fields through which it gives commands and sends events.
    pub fn outlets(&self) -> impl Iterator<Item = Ident> + use<> {
        self.context_fields(&[]).into_iter().filter(|field| field.dry.is_some()).map(|field| field.name)
    }

    fn context_of(&self, fields: Vec<Field>) -> TokenStream {
        let fields = fields.iter().map(|field| field_value(&field.name, &field.value));
        let lifetime = (!self.system.has_commands).then(|| quote!(world_: rt::PhantomData));
        quote!(let mut cx = Context { #(#fields,)* #lifetime };)
    }

    fn context_fields(&self, own: &[TokenStream]) -> Vec<Field> {
        let (model, system) = (self.model, self.system);
        let mut fields = vec![
            Field::built_in("time", "The time.", quote!(rt::Time), quote!(*time)),
            Field::built_in("rng", "Random numbers.", quote!(rt::Rng), quote!(state.streams.rng(seed))),
        ];
        if self.system.has_commands {
            let commands = if model.world.is_module { quote!(ModuleCommands) } else { quote!(Commands) };
            let queue = if self.plan.threaded { quote!(queue) } else { quote!(&mut state.queue) };
            let (ty, value) = match system.spawns {
                false => (quote!(rt::#commands<'a, Schema>), quote!(rt::Commands::new(#queue))),
                true => (
                    quote!(rt::#commands<'a, Schema, Spawns>),
                    quote!(rt::Commands::spawning(#queue, allocator, structure)),
                ),
            };
            let about = "Structural changes, which apply at the next flush.";
            fields.push(Field::built_in("commands", about, ty, value).or_dry(quote!(rt::Commands::dry())));
        }
        for &(id, access) in &system.resources {
            let (header, name, mutable) =
                (&model.resources[id].header, &self.loans.names[&Borrowed::Resource(id)], mutability(access));
            let (ty, value) = (
                type_of(header),
                if self.runner.copied_resources.contains(&id) {
                    let copy = self.resource_copy(name);
                    quote!(&#mutable #copy)
                } else {
                    quote!(#name)
                },
            );
            fields.push(Field::named(self.name_of(header), "The {} resource.", quote!(&'a #mutable #ty), value));
        }
        fields.extend(system.locals.iter().map(|&id| {
            let (header, name) = (&model.locals[id].header, &self.loans.names[&Borrowed::Local(id)]);
            let ty = type_of(header);
            Field::named(self.name_of(header), "The system's own {}.", quote!(&'a mut #ty), quote!(#name))
        }));
        fields.extend(self.shares.iter().map(|share| {
            let header = &model.resources[share.resource].header;
            Field::named(
                self.name_of(header),
                "This call's share of the {} resource.",
                type_of(header),
                share.identity.clone(),
            )
        }));
        fields.extend(system.queries.iter().map(|&id| self.query_field(id, own)));
        fields.extend(self.relation_fields());
        fields.extend(self.event_fields());
        if let Some((about, removals)) = self.removals() {
            let values = removals.iter().map(|field| field_value(&field.name, &field.value));
            fields.push(Field::built_in("removed", about, quote!(Removed<'a>), quote!(Removed { #(#values),* })));
        }
        if system.restored {
            let about = "The entities that have vanished, and those that have come back.";
            fields.push(Field::built_in(
                "restored",
                about,
                quote!(&'a rt::RestoredEntities),
                quote!(&structure.restored),
            ));
        }
        fields
    }

    /// What `removed` stands for, and its fields, if it has any.
    fn removals(&self) -> Option<(&'static str, Vec<Field>)> {
        let field = |removable, about, value| {
            let (log, item) = (LogSubject::Removals(removable), self.emitter.log_item(LogSubject::Removals(removable)));
            Field::named(self.name_of(self.emitter.log_owner(log)), about, quote!(&'a [#item]), value)
        };
        let logs = self.system.removed.iter().map(|&removable| {
            let unread = &self.loans.unread[&LogSubject::Removals(removable)];
            field(removable, "Each removal of {}, oldest first.", quote!(#unread))
        });
        let pairs = self.system.former_pairs.iter().map(|&id| {
            let pairs = &self.loans.names[&Borrowed::FormerPairs(id)];
            field(Removable::Relation(id), "Those of {}, at either end.", quote!(#pairs.of(observed.entity)))
        });
        let about = if self.system.stage.is_some() {
            "What was removed since the system last ran."
        } else {
            "The pairs that the entity had."
        };
        Some((about, Vec::from_iter(logs.chain(pairs)))).filter(|(_, fields)| !fields.is_empty())
    }

    fn query_field(&self, id: QueryId, own: &[TokenStream]) -> Field {
        let named = &self.model.queries[id];
        let view = |term: &Term| {
            let store = self.store(term.component);
            match term.access {
                _ if self.plan.shared.contains(&term.component) => {
                    let share = self.share_name(id, term.component);
                    quote!(#share)
                }
                Access::Read => quote!(rt::View::new(#store, structure)),
                Access::Write => quote!(rt::ViewMut::new(#store, structure)),
            }
        };
        let views = tuple(named.query.terms.iter().map(view));
        let own = if named.query.terms.is_empty() || named.includes_self { &[] } else { own };
        let left_out = (0..2).map(|position| own.get(position).map_or(quote!(None), |at| quote!(Some(#at))));
        let (query, kind) =
            (self.emitter.query_type(id), if self.emitter.is_read_only(id) { quote!(Query) } else { quote!(QueryMut) });
        let value = quote!(rt::#kind::new(structure, [#(#left_out),*], #views));
        Field::named(self.name_of(&named.header), "The {} query.", quote!(rt::#kind<'a, #query>), value)
    }

    fn relation_fields(&self) -> impl Iterator<Item = Field> {
        self.system.relations.iter().map(|&(id, access)| {
            let (ty, payloads) = (self.emitter.relation_type(id), &self.loans.names[&Borrowed::Relation(id)]);
            let is_own = self.system.pair_relation() == Some(id);
            let (kind, arguments) = match access {
                Access::Read => (quote!(Related), quote!(structure, #payloads)),
                Access::Write if is_own => (quote!(Links), quote!(structure)),
                Access::Write => (quote!(RelatedMut), quote!(structure, #payloads)),
            };
            let header = &self.model.relations[id].header;
            Field::named(
                self.name_of(header),
                "The {} relation.",
                quote!(rt::#kind<'a, Schema, #ty>),
                quote!(rt::#kind::new(#arguments)),
            )
        })
    }

    fn event_fields(&self) -> impl Iterator<Item = Field> {
        self.model.events.iter().filter_map(|(id, event)| {
            let unread = self.loans.unread.get(&LogSubject::Event(id));
            let (header, ty) = (&event.header, type_of(&event.header));
            Some(match (unread, self.loans.outboxes.get(&id)) {
                (None, None) => return None,
                (Some(unread), None) => Field::named(
                    self.name_of(header),
                    "The {} events since the system last ran.",
                    quote!(&'a [#ty]),
                    quote!(#unread),
                ),
                (None, Some(outbox)) => Field::named(
                    self.name_of(header),
                    "Sends {} events.",
                    quote!(rt::Sender<'a, #ty>),
                    quote!(rt::Sender::new(#outbox)),
                )
                .or_dry(quote!(rt::Sender::dry())),
                (Some(unread), Some(outbox)) => Field::named(
                    self.name_of(header),
                    "Receives and sends {} events.",
                    quote!(rt::Channel<'a, #ty>),
                    quote!(rt::Channel::new(#unread, #outbox)),
                )
                .or_dry(quote!(rt::Channel::dry(#unread))),
            })
        })
    }

    fn removed_type(&self) -> Option<TokenStream> {
        let (about, fields) = self.removals()?;
        let (about, fields) = (own_doc(about), fields.iter().map(Field::declaration));
        Some(quote!(#about pub struct Removed<'a> { #(#fields,)* }))
    }

    fn spawns_type(&self) -> Option<TokenStream> {
        let types = self.system.spawn.iter().map(|&id| self.emitter.archetype_type(id));
        let kinds = self.system.spawn.iter().map(|&id| self.emitter.archetype_kind(id));
        let (of_impl, listed) = match self.model.world.is_module {
            true => (&self.emitter.generics.of_impl, Member::Spawns.path(&self.system.header)),
            false => (&quote!(), quote!(&[#(#kinds),*])),
        };
        let kind = if self.model.world.is_module { quote!(Schema::Archetype) } else { quote!(Archetype) };
        self.system.spawns.then(|| {
            quote! {
                #[doc = " Stands for the archetypes that the system may create."]
                pub enum Spawns {}
                impl #of_impl rt::Spawns<Schema> for Spawns {
                    const ARCHETYPES: &'static [#kind] = #listed;
                }
                #(impl rt::MaySpawn<#types> for Spawns {})*
            }
        })
    }

    /// No name from the schema ends in an underscore, unless it is a keyword.
    fn resource_copy(&self, name: &Ident) -> Ident {
        format_ident!("{}_copy_", name.to_string().trim_start_matches("r#").trim_end_matches('_'))
    }

    /// The statements that copy small resources in before a vector loop, and those that copy them back after it.
    pub fn resource_copies(&self) -> (TokenStream, TokenStream) {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for &(id, access) in self.system.resources.iter().filter(|(id, _)| self.runner.copied_resources.contains(id)) {
            let (name, mutable) = (&self.loans.names[&Borrowed::Resource(id)], mutability(access));
            let copy = self.resource_copy(name);
            before.extend(quote!(let #mutable #copy = *#name;));
            after.extend(mutable.map(|_| quote!(*#name = #copy;)));
        }
        (before, after)
    }

    fn share_name(&self, query: QueryId, component: ComponentId) -> Ident {
        let position = self.system.queries.iter().take_while(|&&other| other != query).count();
        format_ident!("{}_for_{position}_", self.model.components[component].header.name.snake_text())
    }

    pub fn shared_view(&self, component: ComponentId) -> Ident {
        format_ident!("{}_view_", self.model.components[component].header.name.snake_text())
    }

    /// Opens a view on each store that the row and its queries share, for the row to borrow from.
    pub fn open_shared(&self) -> TokenStream {
        let views = self.runner.viewed.iter().map(|&id| {
            let (view, store) = (self.shared_view(id), self.store(id));
            quote!(let mut #view = rt::ViewMut::new(#store, structure);)
        });
        views.collect()
    }

    /// Divides what the row has left of each shared store among the queries.
    pub fn divide_shared(&self) -> TokenStream {
        self.runner.viewed.iter().filter_map(|&component| self.division(component)).collect()
    }

    fn division(&self, id: ComponentId) -> Option<TokenStream> {
        let component = &self.model.components[id];
        let shares = |access| -> (Vec<_>, Vec<_>) {
            let uses = |query: &&QueryId| {
                self.model.queries[**query].query.terms.iter().any(|term| (term.component, term.access) == (id, access))
            };
            let share = |&query: &QueryId| {
                let (all, ty) = (&self.model.queries[query].query.tables, self.emitter.query_type(query));
                let holding = all & &(&component.required_in | &component.optional_in);
                let some = self.emitter.table_set(&holding);
                let tables =
                    if holding == *all { quote!(<#ty as rt::NamedQuery>::TABLES) } else { quote!(const { #some }) };
                (self.share_name(query, id), tables)
            };
            self.system.queries.iter().filter(uses).map(share).unzip()
        };
        let ((writers, written), (readers, read), view) =
            (shares(Access::Write), shares(Access::Read), self.shared_view(id));
        (writers.len() + readers.len() > 0).then(|| {
            quote!(let ([#(#writers),*], [#(#readers),*]) = #view.divide(const { rt::Division::new([#(#written),*], [#(#read),*]) });)
        })
    }

    /// For a system with no row of its own in any store.
    pub fn share_out(&self) -> TokenStream {
        [self.open_shared(), self.divide_shared()].into_iter().collect()
    }
}
