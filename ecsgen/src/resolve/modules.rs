//! Modules: what their `[world]` may say, the way to their crates, and the Rust paths that their schemas quote.

use proc_macro2::{Group, TokenStream, TokenTree};

use super::Resolver;
use crate::collections::Map;
use crate::model::{Module, ModuleId, Scalar, identifier};
use crate::parse::keys::{section, world};
use crate::source::Span;
use crate::template::quote;

impl Resolver<'_> {
    pub(super) fn modules(&mut self) {
        let schema = self.schema;
        for files in schema.units().map(|unit| schema.files(unit)).filter(|files| files.is_module()) {
            let of_games = [world::NAME.rule, world::TICK_RATE.rule];
            self.refuse_keys(files.world(), &of_games, "a module", "each game that uses it chooses that");
            self.refuse_keys(files.world(), &[world::STRICT.rule], "a module", "delete the key, which has no effect");
        }
        for entry in schema.named(section::OVERRIDES) {
            if self.is_in_module(entry.key().span) {
                self.error(entry.key().span, "a module cannot have `overrides`")
                    .help("the game decides where and when a module's systems run");
            }
        }
        // Each is reached through the first crate that lists it.
        let mut paths = Map::<ModuleId, TokenStream>::new();
        for &user in self.scopes.reach(None) {
            for &id in &schema.files(user).uses {
                let name = schema.files(Some(id)).package.as_ref().map(|package| identifier(&package.name));
                let path = user.zip(name.as_ref()).map(|(user, name)| Module::dependency(&paths[&user], name));
                paths.get_or(id, path.unwrap_or(quote!(::#name)));
            }
        }
        for (id, package) in schema.modules() {
            let (name, directory) = (package.name.clone(), package.directory.clone());
            let (path, names) = (paths[&id].clone(), self.declared.names_in(id));
            let fingerprint = schema.files(Some(id)).fingerprint();
            self.model.modules.push(Module { name, directory, fingerprint, path, names });
            self.check_features(id, package.listed_at);
        }
        self.model.fingerprint = self.model.world.is_module.then(|| schema.files(None).fingerprint());
        let used = schema.files(None).uses.iter().map(|&id| self.model.modules[id].name.clone());
        self.model.crates.extend(used.filter(|_| self.model.world.is_module));
    }

    fn check_features(&mut self, id: ModuleId, listed_at: Span) {
        let (root, settings) = (self.schema.world(), self.schema.files(Some(id)).world());
        for (feature, word) in settings.choices(world::FEATURES).zip(settings.choice_words(world::FEATURES)) {
            if !root.choices(world::FEATURES).any(|it| it == feature) {
                let message = format!("the module `{}` needs the \"{word}\" feature", self.model.modules[id].name);
                self.error(listed_at, message)
                    .related(word.span, "it says so here")
                    .help("add it to `features` under `[world]`");
            }
        }
    }

    /// Whether a module has written this, be that the root or another. A module cannot know what its games have, so
    /// nothing in it counts as unused or idle.
    pub(super) fn is_in_module(&self, place: Span) -> bool {
        self.model.world.is_module || self.schema.unit_of(place).is_some()
    }

    /// Warns of a module that has systems for entities, and finds none in the whole game.
    pub(super) fn warn_of_idle_modules(&mut self) {
        for (id, package) in self.schema.modules().filter(|_| !self.model.world.is_module) {
            let systems = self.model.systems.values().filter(|system| system.header.module() == Some(id));
            let mut queries = systems.flat_map(|system| system.own_queries().next()).peekable();
            if self.schema.files(None).uses.contains(&id)
                && queries.peek().is_some()
                && queries.all(|it| it.tables.is_empty())
            {
                self.diagnostics
                    .warning(package.listed_at, format!("no system of `{}` can match an entity", package.name))
                    .help("give its components to an archetype, or extend one of its archetypes");
            }
        }
    }

    /// Rust that is quoted at this place, as the root's crate must write it. There `crate` is another crate, and those
    /// that a module depends on can be reached only through the module.
    pub(super) fn rebased(&mut self, code: TokenStream, place: Span) -> TokenStream {
        if !self.is_in_module(place) {
            return code;
        }
        let (tokens, mut output) = (Vec::from_iter(code), Vec::new());
        for (position, token) in tokens.iter().enumerate() {
            match (token, path_start(&tokens, position)) {
                (TokenTree::Group(group), _) => {
                    output.push(Group::new(group.delimiter(), self.rebased(group.stream(), place)).into());
                }
                (TokenTree::Ident(root), Some(start)) => match self.schema.unit_of(place) {
                    Some(id) => {
                        let module = &self.model.modules[id].path;
                        output.truncate(output.len() - (position - start));
                        output.extend(if root == "crate" { module.clone() } else { Module::dependency(module, root) });
                    }
                    None => {
                        self.model.crates.extend(Some(root.to_string()).filter(|root| root != "crate"));
                        output.push(token.clone());
                    }
                },
                _ => output.push(token.clone()),
            }
        }
        output.into_iter().collect()
    }
}

/// If this token is the crate that a path starts with, the position of the path's first token.
fn path_start(tokens: &[TokenTree], position: usize) -> Option<usize> {
    let is_punct = |at: Option<usize>, mark| matches!(at.and_then(|at| tokens.get(at)), Some(TokenTree::Punct(it)) if it.as_char() == mark);
    let is_separator = |at: Option<usize>| is_punct(at, ':') && is_punct(at.map(|at| at + 1), ':');
    let name = tokens[position].to_string();
    let is_everywhere = ["std", "core", "str"].contains(&&*name) || Scalar::ALL.iter().any(|it| it.name() == name);
    let is_turbofish = is_punct(Some(position + 3), '<');
    if !name.starts_with(char::is_lowercase) || is_everywhere || !is_separator(Some(position + 1)) || is_turbofish {
        return None;
    } else if !is_separator(position.checked_sub(2)) {
        return Some(position);
    }
    let is_segment = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word != "as" && word != "dyn");
    let before = position.checked_sub(3);
    (!(before.is_some_and(|at| is_segment(&tokens[at])) || is_punct(before, '>'))).then_some(position - 2)
}
