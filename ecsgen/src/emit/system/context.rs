//! A system's `Context`: its type, and the code that fills one in.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident};

use super::super::data::tuple;
use super::super::modules::{Generics, Member};
use super::super::names::type_of;
use super::super::tokens::{field_value, mutability, own_doc};
use super::SystemEmitter;
use crate::model::{Access, Fold, Name, QueryId, Removable, ResourceId, Split, Term};
use crate::plan::{Borrowed, LogSubject};
use crate::template::quote;

/// How a context is filled in.
#[derive(Clone, Copy, Default)]
pub struct Filling<'a> {
    pub within: Within,
    /// Whether its commands and events go nowhere.
    pub is_dry: bool,
    /// The locations that its queries leave out, if they name components.
    pub own: &'a [TokenStream],
    /// The resources of which it gets a copy.
    pub copied: &'a [ResourceId],
}

/// Where a context is made.
#[derive(Clone, Copy, Default)]
pub enum Within {
    #[default]
    Run,
    /// The work of one thread, which has a queue of its own.
    Piece,
    /// A call for one lane of a pack, which also brings the time and the random numbers.
    Pack,
}

struct Field {
    name: Ident,
    about: String,
    ty: TokenStream,
    value: TokenStream,
    /// Its value in a dry run, if it is a recipient for commands or events.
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
        let fields = self.context_fields(&Filling::default()).into_iter().map(|field| field.declaration());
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

    /// `let mut cx = ...;`.
    pub fn context(&self, filling: &Filling) -> TokenStream {
        let fields = self.context_fields(filling);
        let fields = fields.iter().map(|field| {
            field_value(&field.name, field.dry.as_ref().filter(|_| filling.is_dry).unwrap_or(&field.value))
        });
        let lifetime = (!self.system.has_commands).then(|| quote!(world_: rt::PhantomData));
        quote!(let mut cx = Context { #(#fields,)* #lifetime };)
    }

    /// The fields through which it gives commands and sends events.
    pub fn recipients(&self) -> impl Iterator<Item = Ident> + use<> {
        self.context_fields(&Filling::default()).into_iter().filter(|field| field.dry.is_some()).map(|field| field.name)
    }

    fn context_fields(&self, &Filling { within, own, copied, .. }: &Filling) -> Vec<Field> {
        let (model, system) = (self.model, self.system);
        let (time, rng) = match within {
            Within::Run | Within::Piece => (quote!(*time), quote!(state.streams.rng(seed))),
            Within::Pack => (quote!(call.time), quote!(call.rng)),
        };
        let mut fields = vec![
            Field::built_in("time", "The time.", quote!(rt::Time), time),
            Field::built_in("rng", "Random numbers.", quote!(rt::Rng), rng),
        ];
        if self.system.has_commands {
            let commands = if model.world.is_module { quote!(ModuleCommands) } else { quote!(Commands) };
            let queue = match within {
                Within::Run => quote!(&mut state.queue),
                Within::Piece => quote!(queue),
                Within::Pack => quote!(call.queue),
            };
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
            let (header, item) = (&model.resources[id].header, Borrowed::Resource(id));
            let (ty, mutable) = (type_of(header), mutability(access));
            let (loan, copy) = (self.loan(item), self.of_item(item, "copy"));
            let value = match access {
                _ if !copied.contains(&id) => quote!(#loan),
                Access::Read => quote!(&#copy),
                Access::Write => quote!(&mut #copy.value),
            };
            fields.push(Field::named(self.name_of(header), "The {} resource.", quote!(&'a #mutable #ty), value));
        }
        fields.extend(system.locals.iter().map(|&id| {
            let (header, name) = (&model.locals[id].header, self.loan(Borrowed::Local(id)));
            let ty = type_of(header);
            Field::named(self.name_of(header), "The system's own {}.", quote!(&'a mut #ty), quote!(#name))
        }));
        fields.extend(system.folds.iter().map(|&(id, fold)| {
            let header = &model.resources[id].header;
            let about = "This call's share of the {} resource.";
            Field::named(self.name_of(header), about, type_of(header), self.identity(id, fold))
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
            let unread = self.unread(Borrowed::Removals(removable));
            field(removable, "Each removal of {}, oldest first.", quote!(#unread))
        });
        let pairs = self.system.former_pairs.iter().map(|&id| {
            let pairs = self.loan(Borrowed::FormerPairs(id));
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
            let store = self.loan(Borrowed::Component(term.component));
            match term.access {
                _ if self.runner.shared.contains(&term.component) => {
                    self.query_view(id, term.component).into_token_stream()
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
        let wrapping = self.topology(id).map(|topology| quote!(.wrapping(#topology)));
        let value = quote!(rt::#kind::new(structure, [#(#left_out),*], #views) #wrapping);
        Field::named(self.name_of(&named.header), "The {} query.", quote!(rt::#kind<'a, #query>), value)
    }

    fn relation_fields(&self) -> impl Iterator<Item = Field> {
        self.system.relations.iter().map(|&(id, access)| {
            let (ty, payloads) = (self.emitter.relation_type(id), self.loan(Borrowed::Relation(id)));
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
            let unread = self.unread(Borrowed::Event(id));
            let (header, ty) = (&event.header, type_of(&event.header));
            Some(match (unread, self.outbox(id)) {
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

    /// What the share of a resource starts as.
    pub fn identity(&self, id: ResourceId, fold: Fold) -> TokenStream {
        let (resource, fold) = (&self.model.resources[id], fold_type(fold));
        let lanes = &mut std::iter::repeat(quote!(#fold::IDENTITY));
        let split = Split::of(self.model, &resource.data.body);
        split.map(|split| self.emitter.assemble(&type_of(&resource.header), &split, lanes)).unwrap_or_default()
    }
}

/// The runtime's type for a fold.
pub fn fold_type(fold: Fold) -> TokenStream {
    match fold {
        Fold::Sum => quote!(rt::Sum),
        Fold::Min => quote!(rt::Min),
        Fold::Max => quote!(rt::Max),
    }
}
