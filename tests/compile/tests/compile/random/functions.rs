//! Writes functions that use all that their systems list, for a schema of the kind `Played`. See `game/dice.rs`.

use heck::ToSnakeCase;
use toml::{Table, Value};

pub struct Functions {
    schema: Table,
}

/// How often a system is called, by which its effects are thinned so that the world neither dies nor bursts.
#[derive(Clone, Copy)]
struct Odds(usize);

const KEYWORDS: [&str; 8] = ["async", "box", "fn", "gen", "loop", "match", "move", "type"];

/// The name of a field, function or module.
fn ident(name: &str) -> String {
    let snake = name.to_snake_case();
    match snake.as_str() {
        "self" | "crate" | "super" => snake + "_",
        word if KEYWORDS.contains(&word) => format!("r#{snake}"),
        _ => snake,
    }
}

fn names<'a>(owner: &'a Value, key: &str) -> Vec<&'a str> {
    owner.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

fn word<'a>(owner: &'a Value, key: &str) -> &'a str {
    owner.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn fields(item: &Value) -> String {
    match item.get("fields").and_then(Value::as_table) {
        Some(fields) => String::from_iter(fields.keys().map(|name| ident(name) + " ")),
        None if item.get("type").or(item.get("timer")).is_some() => "0".into(),
        None => String::new(),
    }
}

/// Takes the `?` from a component that is searched by, since every match has it.
fn require(query: &mut Value, component: &str) {
    for key in ["read", "write"] {
        let terms = query.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        terms.filter(|term| term.as_str() == Some(&format!("{component}?"))).for_each(|term| *term = component.into());
    }
}

fn sometimes(effect: &str, odds: usize, statement: &str) -> String {
    format!("if dice.does(Effect::{effect}, {odds}) {{ {statement}; }}\n")
}

impl Functions {
    pub fn new(lines: &[String]) -> Self {
        let mut schema: Table = lines.join("\n").parse().unwrap();
        let queries = schema.get_mut("queries").and_then(Value::as_table_mut);
        for (_, query) in queries.into_iter().flatten() {
            let near = query.get("near").map_or("", |near| word(near, "by"));
            let indexed = [near, word(query, "key"), word(query, "sort")].map(String::from);
            indexed.iter().for_each(|component| require(query, component));
        }
        for system in schema["systems"].as_array_mut().unwrap() {
            if let Some(near) = system.get("pair").map(|pair| word(pair, "near").to_owned()) {
                require(&mut system["source"], &near);
                require(&mut system["target"], &near);
            }
        }
        Self { schema }
    }

    /// The items of a section, such as `components`.
    pub fn items(&self, section: &str) -> Vec<(&str, &Value)> {
        self.schema[section].as_table().unwrap().iter().map(|(name, item)| (name.as_str(), item)).collect()
    }

    fn item(&self, section: &str, name: &str) -> Option<&Value> {
        self.schema[section].get(name)
    }

    fn systems(&self) -> &[Value] {
        self.schema["systems"].as_array().unwrap()
    }

    /// Whether a chunk system names the component, whose layout its function then depends on.
    pub fn is_in_a_chunk(&self, component: &str) -> bool {
        let chunks = self.systems().iter().filter(|system| word(system, "kind") == "chunk");
        let mut terms = chunks.flat_map(|system| [names(system, "read"), names(system, "write")].concat());
        terms.any(|term| term.trim_end_matches('?') == component)
    }

    /// A module beside `ecs` with only the direct calls.
    pub fn without_systems(&self) -> String {
        let imports = "#![allow(unused)]\nuse super::ecs;\nuse crate::dice::{Dice, Effect};\n";
        [imports, &self.values(), &self.direct_calls()].concat()
    }

    /// The module `systems`, beside `ecs`. The stubs tell what each function takes.
    pub fn module(&self, stubs: &str) -> String {
        let mut code = self.without_systems();
        for system in self.systems() {
            let name = ident(word(system, "name"));
            let stub = stubs.split("pub fn ").find(|stub| stub.starts_with(&format!("{name}("))).unwrap();
            code += &self
                .function(system, ["Row", "Pair", "Chunk"].into_iter().find(|it| stub.contains(&format!("::{it},"))));
        }
        code
    }

    fn values(&self) -> String {
        let sections = ["types", "components", "tags", "resources", "events", "relations"];
        let items = sections.into_iter().flat_map(|section| self.items(section));
        let structs = items.filter(|(_, item)| item.get("extern").or(item.get("path")).is_none());
        let structs = structs.map(|(name, item)| format!("struct ecs::{name} {{ {} }}", fields(item)));
        let enums = self.items("enums").into_iter();
        let enums = enums.map(|(name, item)| format!("enum ecs::{name} {{ {} }}", fields(&item["variants"][2])));
        String::from_iter(structs.chain(enums).map(|item| format!("crate::declared!({item});\n")))
    }

    /// Expressions for each state of a partition, with and without values.
    fn states(&self, partition: &str) -> Vec<String> {
        let mut states = Vec::from_iter(["None", "Type"].map(|state| format!("ecs::{partition}::{state}")));
        let data = names(&self.schema["partitions"][partition]["states"][1], "components");
        let module = ident(partition);
        let with_values = |name| format!("ecs::schema::states::{module}::Type {{ {}: dice.make() }}", ident(name));
        states.extend(data.into_iter().map(with_values));
        states
    }

    /// The functions of `Calls`, and `fill`, which sets every resource that it can and sends every event.
    fn direct_calls(&self) -> String {
        let mut edit = String::new();
        for (name, _) in [self.items("components"), self.items("tags")].concat() {
            edit += &format!("if !dice.one_in(3) {{ _ = world.insert(entity, dice.make::<ecs::{name}>()); }}\n");
        }
        for state in self.items("partitions").into_iter().flat_map(|(name, _)| self.states(name)) {
            edit += &format!("if dice.one_in(3) {{ _ = world.move_to(entity, {state}); }}\n");
        }
        for (name, _) in self.items("relations") {
            edit +=
                &format!("if dice.one_in(2) {{ _ = world.link(entity, dice.make::<ecs::{name}>(), dice.other); }}\n");
        }

        let give = |is_wanted: fn(&Value) -> bool| {
            let wanted = |section| self.items(section).into_iter().filter(move |(_, item)| is_wanted(item));
            let set = wanted("resources").map(|(name, _)| format!("world.resources.{} = dice.make();\n", ident(name)));
            let send = wanted("events").map(|(name, _)| format!("world.send(dice.make::<ecs::{name}>());\n"));
            String::from_iter(set.chain(send))
        };
        let input = give(|item| item.get("input").is_some());
        let fill = give(|item| item.get("constant").is_none());
        // The first step or frame runs the startup stage, unless `run_stage` has.
        let manual = "if world.time().step > 0 && dice.one_in(2) { world.run_stage(ecs::schema::Stage::Match); }";
        format!(
            "pub fn edit(world: &mut ecs::World, dice: &mut Dice, entity: ecsgen_runtime::Entity) {{\n{edit}}}\n\
             pub fn input(world: &mut ecs::World, dice: &mut Dice) {{\n{input}{manual}\n}}\n\
             pub fn fill(world: &mut ecs::World, dice: &mut Dice) {{\n{fill}}}\n"
        )
    }

    fn function(&self, system: &Value, argument: Option<&str>) -> String {
        let name = ident(word(system, "name"));
        if word(system, "kind") == "exclusive" {
            return format!(
                "pub fn {name}(world: &mut ecs::World) {{\nlet mut dice = Dice::new(world.rng().u64());\n\
                 for entity in Vec::from_iter(world.entities().step_by(9)) {{ edit(world, &mut dice, entity); }}\n}}\n"
            );
        }
        let is_search = argument == Some("Pair") && self.item("relations", word(system, "pair")).is_none();
        let odds = Odds(match argument {
            None => 1,
            _ if is_search => 100,
            // Observers set each other off.
            _ if system.get("on").is_some() => 40,
            _ => 6,
        });
        let rows: &[(&str, &Value)] = match argument {
            Some("Row") => &[("e", system)],
            Some("Pair") => &[("e.source", &system["source"]), ("e.target", &system["target"])],
            _ => &[],
        };
        let is_frame = matches!(word(system, "stage"), "Frame" | "Early");

        let mut body = String::from("let dice = &mut Dice::new(cx.rng.u64());\nlet mut entity = dice.other;\n");
        if is_search {
            body += &sometimes("Search", 1, "()");
            body.extend(system["pair"].get("wrap").map(|_| "dice.feed(&e.offset);\n"));
        }
        for (row, query) in rows {
            body += &self.reads(row, query);
        }
        match argument {
            Some("Row") => body += "entity = e.entity();\n",
            Some("Pair") => body += "entity = e.source.entity();\ndice.meet(e.target.entity());\n",
            _ => {}
        }
        body += &self.context(system, odds, is_frame);
        body += &self.payload(system);
        for (row, query) in rows {
            body += &self.writes(row, query, 2);
        }
        if argument == Some("Chunk") {
            body += &self.chunk(system);
        }
        if !is_frame {
            body += &self.commands(system, odds);
            let living = rows.iter().filter(|_| word(system, "on") != "despawn");
            body += &String::from_iter(living.map(|(row, _)| self.requests(row, odds)));
        }
        let argument = argument.map_or(String::new(), |ty| format!("mut e: ecs::systems::{name}::{ty}, "));
        format!("pub fn {name}({argument}cx: &mut ecs::systems::{name}::Context) {{\n{body}}}\n")
    }

    fn reads(&self, row: &str, query: &Value) -> String {
        let read = |term: &str| {
            let name = term.trim_end_matches('?');
            let field = format!("{row}.{}", ident(&name.replace('.', "_")));
            Some(if self.item("tags", name).is_some() {
                format!("dice.feed(&{field});\n")
            } else if term.contains(['?', '.']) {
                format!("if let Some(it) = &{field} {{ dice.feed(&**it); }}\n")
            } else {
                self.item("components", name).map(|_| format!("dice.feed(&*{field});\n"))?
            })
        };
        [names(query, "read"), names(query, "write")].concat().into_iter().filter_map(read).collect()
    }

    fn writes(&self, row: &str, query: &Value, odds: usize) -> String {
        let write = |term: &str| {
            let name = term.trim_end_matches('?');
            let field = format!("{row}.{}", ident(name));
            let statement = match term.ends_with('?') {
                true => format!("if let Some(it) = &mut {field} {{ **it = dice.make(); }}"),
                false => format!("*{field} = dice.make()"),
            };
            self.item("components", name).map(|_| sometimes("Write", odds, &statement))
        };
        names(query, "write").into_iter().filter_map(write).collect()
    }

    fn chunk(&self, system: &Value) -> String {
        let is_whole = |name: &&str| self.item("components", name).is_some_and(|it| word(it, "layout") != "split");
        let slices = |key| names(system, key).into_iter().filter(is_whole).map(ident);
        let reads = slices("read").map(|it| format!("e.{it}.iter().for_each(|it| dice.feed(it));\n"));
        let write = sometimes("Write", 2, "dice.feed(it); *it = dice.make()");
        let writes = slices("write").map(|it| format!("for it in e.{it}.iter_mut() {{ {write} }}\n"));
        reads.chain(writes).collect()
    }

    fn payload(&self, system: &Value) -> String {
        let relation = word(system, "pair");
        match self.item("relations", relation).map(fields) {
            Some(fields) if !fields.is_empty() && names(system, "write").contains(&relation) => {
                sometimes("Write", 2, "dice.feed(&*e.payload); *e.payload = dice.make()")
            }
            Some(fields) if !fields.is_empty() => "dice.feed(&*e.payload);\n".into(),
            _ => String::new(),
        }
    }

    fn context(&self, system: &Value, Odds(odds): Odds, is_frame: bool) -> String {
        let mut code = String::from("dice.feed(&cx.time.interval);\n");
        let written = names(system, "write");
        for name in [names(system, "read"), written.clone()].concat() {
            let field = format!("cx.{}", ident(name));
            if self.item("resources", name).is_some() {
                code += &format!("dice.feed(&*{field});\n");
            } else if self.item("relations", name).is_some() {
                code += &format!("for it in {field}.targets(entity) {{ dice.meet(it); }}\n");
                code += &format!("for it in {field}.sources(entity) {{ dice.meet(it); }}\n");
            } else if self.item("events", name).is_some() && names(system, "read").contains(&name) {
                code += &format!("for it in {field}.iter() {{ dice.feed(it); }}\n");
            }
        }
        for name in names(system, "removed") {
            let is_relation = self.item("relations", name).is_some();
            let end = if is_relation { "source" } else { "entity" };
            code += &format!("for it in cx.removed.{}.iter() {{ dice.meet(it.{end}); }}\n", ident(name));
        }
        for name in names(system, "queries") {
            code += &self.search(name, odds);
        }
        for field in names(system, "local").into_iter().map(ident) {
            code += &format!("dice.feed(&*cx.{field});\n*cx.{field} = dice.make();\n");
        }
        for name in ["sum", "min", "max"].into_iter().flat_map(|key| names(system, key)) {
            code += &format!("cx.{} = dice.make();\n", ident(name));
        }
        if names(system, "read").contains(&"Shown") {
            code += "crate::dice::expect(cx.shown.0, \"a system of a screen ran before the screen's enter stage\");\n";
        }
        // What a frame system may write is input, and so differs with the number of frames.
        for name in written.into_iter().filter(|_| !is_frame) {
            let field = format!("cx.{}", ident(name));
            if name == "Shown" {
                let is_entering = word(system, "stage") == "Turn";
                code += &format!(
                    "crate::dice::expect({field}.0 != {is_entering}, \"a stage ran twice\");\n{field}.0 = {is_entering};\n"
                );
            } else if name == "Heard" {
                code += &format!("{field}.push(dice.roll() as u32);\n");
            } else if self.item("resources", name).is_some() {
                code += &sometimes("Write", odds, &format!("*{field} = dice.make()"));
            } else if self.item("events", name).is_some() {
                code += &sometimes("Send", odds, &format!("{field}.send(dice.make())"));
            }
        }
        code
    }

    /// One of the ways to go through a query, by chance.
    fn search(&self, name: &str, odds: usize) -> String {
        let query = &self.schema["queries"][name];
        let mut calls = vec![("iter", String::new())];
        let value = |component: &str| format!("dice.make::<ecs::{component}>()");
        if let Some(near) = query.get("near") {
            let centre = value(word(near, "by"));
            calls.extend([("within", format!("{centre}, 1.5")), ("k_nearest", format!("{centre}, 3"))]);
        }
        calls.extend(query.get("key").map(|_| ("with_key", value(word(query, "key")))));
        calls.extend(query.get("sort").map(|_| ("range", value(word(query, "sort")) + "..")));

        let suffix = if names(query, "write").is_empty() { "" } else { "_mut" };
        let visit = format!("dice.meet(row.entity());\n{}{}", self.reads("row", query), self.writes("row", query, 8));
        let search = |(method, arguments): &(&str, String)| {
            let rows = format!("cx.{}.{method}{suffix}({arguments}).take(6)", ident(name));
            sometimes("Search", odds.min(calls.len() * 4), &format!("for mut row in {rows} {{\n{visit}}}"))
        };
        let for_each = query.get("near").map(|near| {
            let (query, centre) = (ident(name), value(word(near, "by")));
            let call = format!("cx.{query}.for_each_within{suffix}({centre}, 1.5, |mut row| {{\n{visit}}})");
            sometimes("Search", odds.min(calls.len() * 4), &call)
        });
        calls.iter().map(search).chain(for_each).collect()
    }

    fn commands(&self, system: &Value, Odds(odds): Odds) -> String {
        let mut code = String::new();
        for name in names(system, "spawn") {
            if self.schema["archetypes"][name].get("abstract").is_none() {
                let spawn = format!("dice.other = cx.commands.spawn(ecs::{name}::default()).entity()");
                code += &sometimes("Spawn", odds * 2, &spawn);
                code += &sometimes("Spawn", odds * 8, &format!("cx.commands.convert::<ecs::{name}>(entity)"));
            }
        }
        // A few of each kind keep the function short, and differ from one system to the next.
        let turn = self.systems().iter().position(|it| it == system).unwrap();
        let pick = |items: Vec<(&str, &Value)>| items.get(turn % items.len().max(1)).map(|(name, _)| name.to_string());
        if let Some(name) = pick([self.items("components"), self.items("tags")].concat()) {
            code +=
                &sometimes("Write", odds * 2, &format!("cx.commands.insert(dice.other, dice.make::<ecs::{name}>())"));
            code += &sometimes("Write", odds * 4, &format!("cx.commands.remove::<ecs::{name}>(entity)"));
        }
        if let Some(name) = pick(self.items("relations")) {
            let link = format!("cx.commands.link(entity, dice.make::<ecs::{name}>(), dice.other)");
            code += &sometimes("Link", odds, &link);
            for state in self.items("partitions").iter().take(2).flat_map(|(name, _)| self.states(name).pop()) {
                let both =
                    format!("cx.commands.link_and_move(entity, dice.make::<ecs::{name}>(), dice.other, {state})");
                code += &sometimes("Link", odds * 2, &both);
            }
            code += &sometimes("Link", odds * 8, &format!("cx.commands.unlink_all::<ecs::{name}>(entity)"));
        }
        for state in pick(self.items("partitions")).iter().flat_map(|name| self.states(name)) {
            code += &sometimes("Move", odds * 4, &format!("cx.commands.move_to(entity, {state})"));
        }
        code + &sometimes("Despawn", odds * 32, "cx.commands.despawn(dice.other)")
    }

    fn requests(&self, row: &str, Odds(odds): Odds) -> String {
        let archetypes = self.items("archetypes");
        let is_common = |name: &&str| archetypes.iter().all(|(_, it)| names(it, "partitions").contains(name));
        let partitions = self.items("partitions").into_iter().map(|(name, _)| name).filter(is_common);
        let states = partitions.flat_map(|name| self.states(name));
        let moves = states.map(|state| sometimes("Move", odds * 3, &format!("{row}.move_to({state})")));
        String::from_iter(moves) + &sometimes("Despawn", odds * 32, &format!("{row}.despawn()"))
    }
}
