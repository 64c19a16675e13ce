//! `replicate` and `owner`: what crosses the network, and whether a client can make entities of it.

use super::Resolver;
use super::names::{self, Item};
use crate::model::{
    ArchetypeId, Body, ComponentId, EventId, Field, Header, PartitionId, Replicated, Replication, Scalar, Ty,
};
use crate::parse::keys::{self, replicate};
use crate::source::Span;

impl Resolver<'_> {
    pub(super) fn replication(&mut self) {
        let declared = self.declared;
        let items = (declared.components.iter().map(|(id, item)| (Replicated::Component(id), item)))
            .chain(declared.partitions.iter().map(|(id, item)| (Replicated::Partition(id), item)))
            .chain(declared.relations.iter().map(|(id, item)| (Replicated::Relation(id), item)))
            .chain(declared.resources.iter().map(|(id, item)| (Replicated::Resource(id), item)))
            .chain(declared.events.iter().map(|(id, item)| (Replicated::Event(id), item)));
        self.owner();
        for (id, item) in items {
            let Some(span) = item.table.enabled(keys::REPLICATE) else { continue };
            let replication = self.replication_of(id, item, span);
            if self.is_networked(span, keys::REPLICATE.rule.name) {
                self.model.network.items.insert(id, replication);
            }
        }
        for id in self.model.components.ids() {
            let is_sent = self.model.is_replicated(Replicated::Component(id)) || self.model.network.owner == Some(id);
            self.model.components[id].is_fed |= is_sent;
        }
        if !self.model.world.is_module {
            self.model.archetypes.ids().for_each(|id| self.check_replica(id));
            self.model.partitions.ids().for_each(|id| self.check_needs_are_sent(id));
        }
    }

    /// A client shows a state only while it has the pairs that the state needs.
    fn check_needs_are_sent(&mut self, id: PartitionId) {
        let (model, word) = (&self.model, self.declared.partitions[id].word);
        let mut needs = model.partitions[id].needs.iter().filter(|_| model.is_replicated(Replicated::Partition(id)));
        if let Some(need) = needs.find(|need| !model.is_replicated(Replicated::Relation(need.relation))) {
            let (state, relation) =
                (&model.partitions[id].states[need.state].name, self.declared.relations[need.relation].word);
            self.error(word.span, format!("no client would see the state `{state}`, which needs `{relation}`"))
                .related(relation.span, "this is not replicated")
                .help("give it `replicate`");
        }
    }

    /// Whether a key about the network takes effect. A module's has none in a game that does not replicate.
    pub(super) fn is_networked(&mut self, place: Span, key: &str) -> bool {
        let has_feature = self.model.world.features.replicate;
        if !has_feature && !self.is_in_module(place) {
            self.error(place, format!("`{key}` needs the \"replicate\" feature"))
                .help("add it to `features` under `[world]`");
        }
        has_feature && !self.model.world.is_module
    }

    fn owner(&mut self) {
        let mut first = None;
        for (id, item) in self.declared.components.iter() {
            let Some(span) = item.table.enabled(keys::component::OWNER) else { continue };
            if !matches!(self.model.components[id].data.body, Body::Newtype { ty: Ty::Scalar(Scalar::U64), .. }) {
                self.error(span, format!("`{}` names a client, so it needs `type = \"u64\"`", item.word));
            } else if let Some(other) = first.replace(span) {
                self.error(span, "only one component can have `owner = true`").related(other, "this one has it too");
            }
            if self.is_networked(span, keys::component::OWNER.rule.name) {
                self.model.network.owner = Some(id);
            }
        }
    }

    fn replication_of(&mut self, id: Replicated, item: &Item, span: Span) -> Replication {
        let (name, options) = (item.word, item.table.table(keys::REPLICATE));
        let has = |this: &Self, test: &dyn Fn(&Ty) -> bool| {
            this.model.types_of_replicated(id).any(|ty| this.model.any_within(ty, &|ty| test(ty)))
        };
        let step = options.number(replicate::STEP);
        if let Some((step, node)) = step.zip(options.get(replicate::STEP)) {
            if !(step.is_normal() && step > 0.0) {
                self.error(node.span, format!("`step` must be finite and above zero, but is {step}"));
            } else if self.model.is_only_compared(id) {
                self.error(node.span, format!("`{name}` is constant, so it is compared and not sent"));
            } else if !has(self, &Ty::is_float) {
                self.error(node.span, format!("`{name}` has no float to round to a `step`"));
            }
        }
        if has(self, &Ty::is_reference) && !self.model.is_only_compared(id) {
            self.error(span, format!("`{name}` holds a reference, which no packet can carry"))
                .help("use a type that owns its data, such as `String`");
        }
        let to_owner = options.word(replicate::TO).filter(|_| options.choice(replicate::TO) == Some(true));
        let lacks_owner = self.model.network.owner.is_none() && self.model.world.features.replicate;
        match (id, to_owner) {
            (Replicated::Resource(_), Some(to)) => _ = self.error(to.span, "a resource has no owner"),
            (Replicated::Event(id), Some(to)) if self.model.events[id].input => {
                self.error(to.span, "an input goes only to the server");
            }
            (Replicated::Event(_), Some(to)) if !has(self, &|ty| matches!(ty, Ty::Entity | Ty::Id(_))) => {
                self.error(to.span, format!("`{name}` names no entity whose owner it could go to"));
            }
            (_, Some(to)) if lacks_owner && !self.model.world.is_module => {
                self.error(to.span, format!("`{name}` goes to an owner, but no component says who that is"))
                    .help("declare one such as `Player = { type = \"u64\", owner = true }`");
            }
            _ => {}
        }
        match id {
            Replicated::Resource(id) if self.model.resources[id].input => {
                self.error(span, format!("the input resource `{name}` cannot be replicated"))
                    .help("each client has its own input, so send it as an event with `input = true`");
            }
            Replicated::Event(id) if self.model.events[id].input => self.add_sender(id, span),
            Replicated::Event(id) if !self.model.events[id].outgoing => {
                self.error(span, format!("`{name}` is replicated, but does not say which way"))
                    .help("give it `input = true` to go to the server, or `outgoing = true` to go to clients");
            }
            _ => {}
        }
        Replication { step, to_owner: to_owner.is_some(), is_predicted: false }
    }

    /// The sender is a field, so that systems, saves and recordings have it as they have any other.
    fn add_sender(&mut self, id: EventId, span: Span) {
        let field = |name, doc: &str, ty, default| {
            let (name, doc) = (names::built_in(name), Some(doc.to_owned()));
            let header = Header { name, doc, was: Vec::new(), origin: None, entry: None };
            Field { header, ty, default, attributes: Vec::new() }
        };
        let mut fields = match std::mem::take(&mut self.model.events[id].data.body) {
            Body::Unit => Vec::new(),
            Body::Fields(fields) => fields,
            Body::Newtype { ty, default } | Body::Extern { ty, default } => {
                vec![field("value", "The input.", ty, default)]
            }
        };
        if fields.iter().any(|field| field.header.name.snake_text() == "sender") {
            self.error(span, "a replicated input cannot declare the field `sender`")
                .help("it is given one, which the server fills in");
        }
        let doc = "The client that sent it. The server fills this in, whatever the client wrote.";
        fields.push(field("sender", doc, Ty::Scalar(Scalar::U64), None));
        self.model.events[id].data.body = Body::Fields(fields);
    }

    /// A client makes an entity of what it is sent, and of defaults.
    fn check_replica(&mut self, id: ArchetypeId) {
        let (model, archetype) = (&self.model, &self.model.archetypes[id]);
        let sent = |item| model.network.items.get(&item).copied();
        let held = || archetype.components.iter().chain(archetype.of_states.keys()).copied();
        let is_end = |(id, relation): (_, &crate::model::Relation)| {
            let mut ends = [&relation.source, &relation.target].into_iter();
            sent(Replicated::Relation(id)).is_some() && ends.any(|end| !end.tables.is_disjoint(&archetype.own_tables))
        };
        let is_sent =
            held().chain(archetype.optional.iter().copied()).any(|id| sent(Replicated::Component(id)).is_some())
                || archetype.partitions.iter().any(|&id| sent(Replicated::Partition(id)).is_some())
                || model.relations.iter().any(is_end);
        let mut faults: Vec<(ComponentId, String, &str)> = Vec::new();
        for component in held().filter(|_| is_sent && !archetype.is_abstract) {
            let (name, own) = (&model.components[component].header.name, sent(Replicated::Component(component)));
            let partition = archetype.of_states.get(&component).map(|&id| (id, sent(Replicated::Partition(id))));
            let has_default = archetype.defaults.contains_key(&component)
                || self.body_has_default(&model.components[component].data.body);
            match (own, partition) {
                (Some(own), Some((partition, states))) if states.is_none_or(|it| it.to_owner && !own.to_owner) => {
                    let partition = &model.partitions[partition].header.name;
                    let message = format!("`{name}` goes to clients that are not told the state of `{partition}`");
                    faults.push((component, message, "replicate the partition at least as widely as its data"));
                }
                (_, Some((_, None))) => {}
                _ if has_default || own.is_some_and(|own| !own.to_owner) => {}
                _ => {
                    let archetype = &archetype.header.name;
                    let message =
                        format!("a client can be sent a `{archetype}` without `{name}`, which has no default");
                    faults.push((component, message, "replicate it to all, or give it a default; an `Option` has one"));
                }
            }
        }
        for (component, message, help) in faults {
            let (archetype, component) = (self.declared.archetypes[id].word, self.declared.components[component].word);
            self.error(archetype.span, message).related(component.span, "declared here").help(help);
        }
    }
}
