//! Random schemas that mix all features. Each item is one line, so that those that break a rule can be taken out.

use fastrand::Rng;

/// The kinds of pair without a relation. `@` is a point.
const SEARCHES: &str = concat!(
    r#"pair = "*";pair = "*";pair = { near = "@", within = 2 };pair = { near = "@", within = 2, wrap = [9, 0] };"#,
    r#"pair = { near = "@", within = { source = "@.x", target = "@.y" } }"#,
);

/// Words that Rust, its prelude or the generated code also use.
const ITEM_NAMES: &str = "Row Table Context Pair Source Target Chunk Box Result Some None Ok Err Default Clone Copy Send \
    Type Match Loop Fn Crate Super Store Stores Schema Value System Stage Holder Resources Archetype Component Spawns Len \
    Run Key Payload At I E S Cx Rt Structure Queue Parts Data Core Std Iterator Into From Debug Sized Drop Reason Indices \
    Targets Hits Point Near Sort IsDue Next Start End Again Wanted Seed Sum Fold Observed Gen Async Tables Partitions Matches Rows Systems Queries Bundle Relation Partition Kind \
    Position PositionX PositionStore Health Speed Mass Ship Rock Log Views Touched Requested Selection Scratch PartialEq \
    Host Items W AnyContext Crates PhantomData";
const FIELD_NAMES: &str =
    "x y type self len id entity value fn crate i at rt clone default f other field0 x_0 out input";
const SYSTEM_NAMES: &str = "move loop run rows world parts due wave observers systems schema data rt std core self \
    update tick cx e main queries generated ecs call type a b c d f g h j k l m n o p q r t u v w";
const PLAIN_TYPES: &str = "f32;f32;f32;f64;u8;i32;u64;usize;i128;bool;char;Option<Entity>;Option<f32>;[f32; 3];\
    [f32; 40];[[u8; 2]; 3];(f32, bool);(u8,);glam::Vec3;glam::Quat;glam::Mat4;glam::IVec2;[glam::Vec2; 2]";

/// Choices that would leave a part of the world unsaved, or without a default.
const NOT_PLAYED: [&str; 3] = ["transient = true", "derived = true", r#"type = "Entity""#];

#[derive(Clone, Copy, PartialEq)]
pub enum SchemaKind {
    Game,
    Module,
    /// A deterministic game with saves, snapshots and screens, all of whose data is saved and has defaults.
    Played,
}

pub struct RandomSchema {
    pub lines: Vec<String>,
    kind: SchemaKind,
    rng: Rng,
    states_have_defaults: bool,
    features: Vec<&'static str>,
    types: Vec<&'static str>,
    components: Vec<&'static str>,
    /// Those of `components` that belong to states, one for each of the first partitions.
    of_states: Vec<&'static str>,
    /// Those of `components` that are timers. A second one belongs to a state.
    timers: Vec<&'static str>,
    /// An enum, a struct and a described struct.
    declared: [&'static str; 3],
    tags: Vec<&'static str>,
    partitions: Vec<&'static str>,
    archetypes: Vec<&'static str>,
    relations: Vec<&'static str>,
    resources: Vec<&'static str>,
    events: Vec<&'static str>,
    queries: Vec<&'static str>,
}

impl RandomSchema {
    pub fn new(seed: u64, kind: SchemaKind) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut names = Vec::from_iter(ITEM_NAMES.split_whitespace());
        rng.shuffle(&mut names);
        let mut some = |least, most| names.split_off(names.len() - rng.usize(least..=most));
        let is_played = kind == SchemaKind::Played;
        let if_played = |least| if is_played { least } else { 0 };
        let mut schema = Self {
            components: some(3, 7),
            of_states: some(if_played(2), 3),
            timers: some(1, 1),
            declared: some(3, 3).try_into().unwrap(),
            tags: some(0, 2),
            partitions: some(if_played(3), 4),
            archetypes: some(1, 4),
            relations: some(if_played(2), 4),
            resources: some(if_played(2), 4),
            events: some(if_played(1), 2),
            queries: some(if_played(2), 4),
            features: ["snapshot", "save", "prefabs", "parallel"]
                .into_iter()
                .filter(|name| rng.bool() || is_played && *name != "prefabs")
                .collect(),
            types: Vec::new(),
            states_have_defaults: is_played || !seed.is_multiple_of(3),
            lines: Vec::new(),
            kind,
            rng,
        };
        schema.of_states.truncate(schema.partitions.len());
        schema.components.extend(schema.timers.iter().chain(&schema.of_states));
        schema.timers.extend(schema.of_states.get(if is_played { 2 } else { 1 }));
        schema.add_systems();
        schema.add_world(seed);
        schema.add_types();
        schema.add_data();
        schema.add_structure();
        schema
    }

    /// A game that uses this schema as the module `name`, declares some of its names again, and overrides some systems.
    pub fn host(&mut self, name: &str) -> Vec<String> {
        let features = list("features", &self.features);
        let mut lines = vec![format!("world = {}", table(&[list("modules", &[name]), features]))];
        let [first, second] = [0, 1].map(|position| self.components[position]);
        lines.extend([first, second].map(|it| format!("components.{it} = {{ fields = {{ x = 'u8', y = 'f32' }} }}")));
        lines.push(format!("archetypes.Heir = {{ extends = '{}', components = ['{first}'] }}", self.archetypes[0]));
        lines.push(format!("archetypes.Guest = {{ components = ['{name}::{first}', '{second}'], optional = '*' }}"));
        for system in self.subset(&Vec::from_iter(SYSTEM_NAMES.split_whitespace()), 8, 8) {
            lines.push(format!(
                "overrides.{system} = {{ {} }}",
                self.choose("omit = true;every = 3;stage = 'PostUpdate';stage = 'Frame'")
            ));
        }
        lines
    }

    /// The Rust module that plays the game.
    pub fn driver(&self) -> String {
        let mut steps = String::new();
        for relation in &self.relations {
            if self.lines.iter().any(|line| line.starts_with(&format!("{relation} = "))) {
                let link = format!("world.link(ends[0], ecs::data::{relation}::default(), ends[1])");
                steps += &format!("for ends in entities.windows(2) {{ _ = {link}; }}\n");
            }
        }
        for partition in &self.partitions {
            let line = self.lines.iter().find(|line| line.starts_with(&format!("{partition} = ")));
            if line.is_some_and(|line| line.contains("components")) && self.states_have_defaults {
                steps += &format!(
                    "for &it in entities.iter().step_by(2) {{ _ = world.move_to(it, ecs::data::{partition}::Type); }}\n"
                );
            }
        }
        steps += "crate::user::run(&mut world, &entities);\n";
        if self.features.contains(&"snapshot") {
            steps += "let snapshot = world.snapshot();\nworld.tick();\nworld.restore(&snapshot);\n";
        }
        if self.features.contains(&"save") {
            steps += "let checksum = world.checksum();\nworld.load(&world.save().unwrap()).unwrap();\n";
            steps += "assert_eq!(world.checksum(), checksum);\n";
        }
        let start = "let mut world = ecs::World::default();\nlet entities = crate::user::populate(&mut world);";
        let systems = if self.kind == SchemaKind::Game { "mod systems;" } else { "" };
        format!("mod ecs;\n{systems}\npub fn play() {{\n{start}\n{steps}world.tick();\n}}\n")
    }

    fn is_played(&self) -> bool {
        self.kind == SchemaKind::Played
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(0..odds) == 0
    }

    /// One of the choices, which semicolons part. An empty choice stands for leaving a key out.
    fn choose(&mut self, choices: &str) -> String {
        let choices = choices.replace("; ", "\0");
        let mut choices = Vec::from_iter(choices.split(';'));
        choices.retain(|choice| !self.is_played() || !NOT_PLAYED.contains(choice));
        choices[self.rng.usize(0..choices.len())].replace('\0', "; ")
    }

    fn subset<T: Clone>(&mut self, items: &[T], least: usize, most: usize) -> Vec<T> {
        let (mut items, count) = (items.to_vec(), self.rng.usize(least..=most));
        self.rng.shuffle(&mut items);
        items.truncate(count);
        items
    }

    fn item(&mut self, name: &str, keys: &[String]) {
        self.lines.push(format!("{name} = {}", table(keys)));
    }

    fn add_world(&mut self, seed: u64) {
        let (features, deterministic) = (list("features", &self.features), self.one_in(5) || self.is_played());
        self.lines.extend(["[world]".into(), features, format!("deterministic = {deterministic}")]);
        self.lines.extend(match self.kind {
            SchemaKind::Game | SchemaKind::Played => {
                vec![format!("systems = 'crate::game{seed}::systems'")]
            }
            SchemaKind::Module => vec!["kind = 'module'".into()],
        });
    }

    fn is_copied(&self) -> bool {
        self.features.contains(&"snapshot") || self.features.contains(&"save")
    }

    /// `needs_default` keeps out the types that have none.
    fn field_type(&mut self, needs_default: bool) -> String {
        match self.rng.u32(0..20) {
            0 => self.choose("String;Vec<u16>;Option<String>;[String; 2];Vec<glam::Vec3>"),
            1 => self.choose("crate::user::Full;Vec<crate::user::Full>;std::collections::VecDeque<u8>"),
            2 if !self.is_copied() => {
                self.choose(if needs_default { "Option<crate::user::Bare>" } else { "crate::user::Bare" })
            }
            3 if !needs_default && !self.is_played() => "Entity".into(),
            4 => format!("Option<Id<{}>>", self.archetypes[0]),
            5..9 if !self.types.is_empty() => {
                let declared = self.types[self.rng.usize(0..self.types.len())];
                self.choose("@;@;@;[@; 2];Option<@>;Vec<@>").replace('@', declared)
            }
            _ => self.choose(PLAIN_TYPES),
        }
    }

    fn fields(&mut self, needs_default: bool) -> String {
        let (names, is_wide) = (Vec::from_iter(FIELD_NAMES.split(' ')), self.one_in(12));
        let names = if is_wide { names } else { self.subset(&names, 1, 3) };
        let fields = names.iter().map(|name| {
            let ty = if is_wide { self.choose("f32;u8;glam::Vec3") } else { self.field_type(needs_default) };
            format!("{name} = {ty:?}")
        });
        format!("fields = {}", table(&Vec::from_iter(fields)))
    }

    fn data(&mut self, needs_default: bool) -> String {
        match self.rng.u32(0..10) {
            0..4 => format!("type = {:?}", self.field_type(needs_default)),
            _ => self.fields(needs_default),
        }
    }

    fn add_types(&mut self) {
        let [choice, record, span] = self.declared;
        self.lines.push("[enums]".into());
        let fields = self.fields(true);
        self.item(choice, &[format!(r#"variants = ["None", "Type", {{ name = "Some", {fields} }}]"#)]);
        self.types.push(choice);
        self.lines.push("[types]".into());
        let fields = self.fields(true);
        self.item(record, &[fields]);
        self.item(span, &[r#"path = "crate::user::Span", fields = { from = "f32", to = "u16" }"#.into()]);
        self.types.extend([record, span]);
    }

    fn add_data(&mut self) {
        self.lines.push("[components]".into());
        for (position, name) in self.components.clone().into_iter().enumerate() {
            let (data, extra) = match position {
                0 => {
                    let first = if self.is_played() { "glam::Vec2" } else { "f32" };
                    let ty = self.choose(&format!("{first};glam::Vec3;[f64; 2]"));
                    (format!("type = {ty:?}"), r#";layout = "split";interpolate = true"#)
                }
                _ if self.timers.contains(&name) => (
                    self.choose("timer = true;timer = true, default = 0.04;timer = true, default = { steps = 1 }"),
                    r#";;;layout = "split";transient = true;derived = true"#,
                ),
                // A move carries the first in its request, and the second in a command.
                _ if self.is_played() && self.of_states[0] == name => {
                    (self.choose(r#"type = "u32";fields = { x = "f32", id = "Option<Entity>" }"#), "")
                }
                _ if self.is_played() && self.of_states[1] == name => (r#"type = "String""#.into(), ""),
                2 => (self.choose(r#"type = "Option<Entity>";type = "Entity";type = "u8""#), ""),
                1 if self.one_in(2) => {
                    let span = self.types[2];
                    let ty = self.choose(&format!("crate::user::Full;glam::Vec2;{span}"));
                    let copy = if ty.ends_with("Full") && name.len().is_multiple_of(2) {
                        r#"copy = "crate::user::Full::clone""#
                    } else {
                        ""
                    };
                    (format!("extern = {ty:?}"), copy)
                }
                _ => (
                    self.data(self.states_have_defaults && self.of_states.contains(&name)),
                    r#";;;;layout = "split";layout = "whole";transient = true;derived = true"#,
                ),
            };
            let extra = self.choose(extra);
            self.item(name, &[data, extra]);
            self.types.extend((position == 0).then_some(name));
        }
        self.lines.push("[tags]".into());
        for name in self.tags.clone() {
            let extra = self.choose(";;transient = true");
            self.item(name, &[extra]);
        }
        self.lines.push("[resources]".into());
        for (position, name) in self.resources.clone().into_iter().enumerate() {
            let data = match position {
                0 => r#"type = "bool", default = true"#.into(),
                1 => self.choose(r#"type = "f32";fields = { x = "glam::Vec2", type = "[i8; 2]" }"#),
                _ => self.data(true),
            };
            let extra = self.choose(";;input = true;transient = true;derived = true");
            self.item(name, &[data, if position == 3 { "constant = true".into() } else { extra }]);
        }
        self.lines.push("Tariffs = { type = 'Vec<u32>', default = [3, 1, 4], constant = true }".into());
        if self.is_played() {
            self.lines.extend(["Shown = { type = 'bool' }".into(), "Heard = { type = 'Vec<u32>' }".into()]);
        }
        self.lines.push("[events]".into());
        for name in self.events.clone() {
            let data = if self.one_in(4) { String::new() } else { self.data(false) };
            // A system that receives an outgoing event needs a copy of it.
            let extra = ["", "input = true", if self.is_copied() { "outgoing = true" } else { "" }][name.len() % 3];
            self.item(name, &[data, extra.into()]);
        }
    }

    fn add_structure(&mut self) {
        self.lines.push("[partitions]".into());
        let mut partitions = self.partitions.clone();
        let needed = self.relations.last().copied().filter(|_| !self.one_in(3));
        if self.is_played() {
            self.rng.shuffle(&mut partitions);
        }
        for (position, name) in partitions.into_iter().enumerate() {
            let storage = self.choose(if self.is_played() { r#";;storage = "flag""# } else { r#";storage = "flag""# });
            let data = self.of_states.get(position).copied();
            let need = needed.filter(|_| position == 1).map_or(String::new(), |relation| {
                self.choose(r#"needs = ["@"];holds = ["@"];holds = ["@"]"#).replace('@', relation)
            });
            let second = table(&["name = 'Type'".into(), list("components", data.as_slice()), need]);
            self.item(name, &[format!("states = ['None', {second}]"), storage]);
        }
        self.lines.push("[archetypes]".into());
        let (archetypes, mut components) = (self.archetypes.clone(), self.components.clone());
        components.retain(|name| !self.of_states.contains(name));
        for (position, name) in archetypes.iter().enumerate() {
            self.rng.shuffle(&mut components);
            if self.is_played() {
                // Loops over a required component are the ones that vectorise.
                components.sort_by_key(|name| *name != self.components[0]);
            }
            let (required, others) = components.split_at(self.rng.usize(components.len() / 2..=components.len()));
            let optional = [others, &self.tags].concat();
            let keys = [
                list("components", required),
                if self.one_in(3) {
                    r#"optional = "*""#.into()
                } else {
                    list("optional", &self.subset(&optional, 0, 4))
                },
                list("partitions", &self.partitions_of_archetype()),
                if position > 0 && self.one_in(3) { list("extends", &archetypes[..1]) } else { String::new() },
                self.choose(if position == 0 && archetypes.len() > 1 { ";abstract = true" } else { ";capacity = 9" }),
            ];
            self.item(name, &keys);
        }
        self.lines.push("[relations]".into());
        for name in self.relations.clone() {
            let keys = self.relation(Some(name) == needed);
            self.item(name, &keys);
        }
        self.lines.push("[queries]".into());
        for name in self.queries.clone() {
            let mut keys = self.query(&[], &[]);
            keys.push(self.choose(";;include_self = true"));
            let near =
                ["near = { by = @, cell = 2 }", "near = { by = @, cell = 2, wrap = [9, 7] }"][self.rng.usize(0..2)];
            for key in [near, "key = @", "sort = @"] {
                let by = if key.starts_with("near") { 0 } else { self.rng.usize(0..self.components.len()) };
                // The game's own types are neither `Ord` nor `Hash`.
                let is_known = |name: &&str| {
                    let line = self.lines.iter().find(|line| line.starts_with(&format!("{name} = ")));
                    line.is_some_and(|it| {
                        !["crate::", "VecDeque", "timer"].iter().chain(&self.types).any(|ty| it.contains(ty))
                    })
                };
                let by = Some(self.components[by]).filter(is_known).filter(|_| self.one_in(3));
                keys.extend(by.map(|by| key.replace('@', &format!("{by:?}"))));
            }
            self.item(name, &keys);
        }
    }

    /// One that a state needs is saved, and takes any source.
    fn relation(&mut self, is_needed: bool) -> Vec<String> {
        let (archetypes, is_symmetric) = (self.archetypes.clone(), self.one_in(3));
        let (shapes, many) = match is_symmetric {
            true => (r#"symmetric = true;symmetric = true, cardinality = "one-to-one""#, "symmetric = true"),
            false => (
                r#";grouped = true;cardinality = "one-to-one";cardinality = "many-to-many""#,
                r#"cardinality = "many-to-many""#,
            ),
        };
        let shape = self.choose(shapes);
        let is_many = shape == many;
        let policies = r#";on_target_despawn = "cascade";on_source_despawn = "cascade""#;
        let keep = if is_many { "" } else { r#";on_target_despawn = "keep""# };
        vec![
            if self.one_in(3) { String::new() } else { self.data(true) },
            list("source", &self.subset(&archetypes, 0, if is_needed { 0 } else { 2 })),
            list("target", &self.subset(&archetypes, 0, if is_symmetric { 0 } else { 2 })),
            shape,
            self.choose(&format!("{policies}{keep}")),
            self.choose(if is_many { "" } else { r#";when_taken = "refuse""# }),
            self.choose(if is_symmetric { "" } else { ";acyclic = true" }),
            self.choose(if is_needed { "" } else { ";;;transient = true" }),
        ]
    }

    /// In a played game every archetype has the first three, so that any row can move in several.
    fn partitions_of_archetype(&mut self) -> Vec<&'static str> {
        let partitions = self.partitions.clone();
        let (common, others) = partitions.split_at(if self.is_played() { 3 } else { 0 });
        [common, &self.subset(others, 0, 4)].concat()
    }

    fn query(&mut self, also_read: &[&str], also_written: &[&str]) -> Vec<String> {
        let names = self.subset(&self.components.clone(), 0, 3);
        let terms = Vec::from_iter(names.iter().map(|name| format!("{name}{}", self.choose(";;;?"))));
        let (read, written) = terms.split_at(self.rng.usize(0..=terms.len()));
        let with = |own: &[String], more: &[&str]| [own.to_vec(), more.iter().map(|&it| it.into()).collect()].concat();
        let tags = Vec::from_iter(self.tags.clone().iter().filter(|_| self.one_in(6)).map(|tag| format!("{tag}?")));
        let read = &[read, &tags].concat();
        let mut keys = vec![list("read", &with(read, also_read)), list("write", &with(written, also_written))];

        let named = [&self.components[..], &self.tags, &self.archetypes, &self.relations].concat();
        let mut filters = Vec::from_iter(named.iter().map(ToString::to_string));
        filters.extend(self.relations.iter().map(|name| format!("{name}.target")));
        filters.extend(self.partitions.iter().flat_map(|name| [format!("{name}.None"), format!("{name}.Type")]));
        for (key, odds, count) in [("with", 2, 1), ("without", 5, 1), ("any", 6, 2)] {
            if self.one_in(odds) {
                keys.push(list(key, &self.subset(&filters, count, count)));
            }
        }
        keys
    }

    fn add_systems(&mut self) {
        let stages = [("Startup", "startup"), ("Load", "load"), ("Early", "frame"), ("Update", "fixed")];
        let stages = stages.into_iter().chain([("Frame", "frame"), ("Match", "manual")]);
        let mut stages = Vec::from_iter(stages.map(|(name, run)| format!("{{ name = {name:?}, run = {run:?} }}")));
        if self.kind == SchemaKind::Module {
            stages = vec![stages[1].clone(), stages[2].replace(" }", ", before = 'PreUpdate' }"), stages[5].clone()];
        }
        stages.push("{ name = 'Slow', after = 'Update', every = 2 }".into());
        if self.components.len().is_multiple_of(2) {
            stages.iter_mut().for_each(|stage| *stage = stage.replace("\"manual\"", "\"manual\", every = 2"));
        }
        let keys = self
            .resources
            .first()
            .map_or(String::new(), |switch| format!("run = 'enter', when = '{switch}', run_if = '{switch}', "));
        stages.push(format!("{{ name = 'Turn', {keys}after = 'Update' }}"));
        if self.is_played() {
            let switch = self.resources[0];
            *stages.last_mut().unwrap() = format!("{{ name = 'Turn', run = 'enter', when = '{switch}' }}");
            stages.push(format!("{{ name = 'Leave', run = 'exit', when = '{switch}' }}"));
            stages.push(format!("{{ name = 'Other', run = 'enter', when = '!{switch}' }}"));
        }
        self.lines.extend([format!("stages = [{}]", stages.join(", ")), "systems = [".into()]);
        let names = self.subset(&Vec::from_iter(SYSTEM_NAMES.split_whitespace()), 30, 40);
        // Most break a rule, and a played game wants some of each kind.
        let spare = (0..if self.is_played() { 200 } else { 0 }).map(|number| format!("spare{number}"));
        for name in names.into_iter().map(String::from).chain(spare) {
            let keys = [vec![format!("name = {name:?}")], self.system()].concat();
            self.lines.push(table(&keys) + ",");
        }
        if self.is_played() {
            self.add_rovers();
            self.add_followers();
            self.add_waiters();
            self.add_screens();
        }
        self.lines.push("]".into());
    }

    /// Loops that are sure to have many rows, which few random filters leave.
    fn add_rovers(&mut self) {
        let (place, archetype) = (self.components[0], self.archetypes[self.archetypes.len() - 1]);
        self.lines.extend([
            format!("{{ name = 'roam', write = ['{place}'] }},"),
            format!("{{ name = 'retune', stage = 'Slow', changed = ['Tariffs'], write = ['{place}'] }},"),
            format!("{{ name = 'breed', read = ['{place}'], spawn = ['{archetype}'], rare_effects = true }},"),
        ]);
        // `check` leaves those whose relation is symmetric.
        for (number, relation) in self.relations.clone().into_iter().enumerate() {
            let changed = self.choose(&format!(";changed = ['{relation}'];changed = ['{relation}', '{place}']"));
            let keys = format!(
                "name = 'meet{number}', pair = '{relation}', unordered = true, write = ['{relation}'], target = {{}}"
            );
            self.lines.push(table(&[keys, format!("source = {{ write = ['{place}'] }}"), changed]) + ",");
        }
    }

    /// Systems that wake through a handle. Those whose first half is no handle are taken out.
    fn add_followers(&mut self) {
        let (place, handle, of_state) = (self.components[0], self.components[2], self.of_states[0]);
        self.lines.extend([
            format!("{{ name = 'wake', changed = ['{handle}.{of_state}'], write = ['{place}', '{handle}'] }},"),
            format!("{{ name = 'stir', changed = ['{of_state}.id.{place}'], write = ['{place}'], every = 2 }},"),
        ]);
    }

    /// Systems that wait for each timer: one that starts it again, and one that sits steps out.
    fn add_waiters(&mut self) {
        let place = self.components[0];
        for (number, timer) in self.timers.iter().enumerate() {
            self.lines.extend([
                format!("{{ name = 'ring{number}', due = ['{timer}'], write = ['{timer}'] }},"),
                format!("{{ name = 'doze{number}', due = ['{timer}'], write = ['{place}'], every = 4 }},"),
            ]);
        }
    }

    /// A path from a component that may be a handle, to any component or tag.
    fn watched_path(&mut self) -> String {
        let named = self.subset(&[&self.components[..], &self.tags].concat(), 1, 1)[0];
        format!("{}.{named}", self.components[2])
    }

    /// Systems that turn the switch and send to its stages. `Shown` tells whether its enter stage ran last or its exit
    /// stage, and the systems that read `Shown` check it.
    fn add_screens(&mut self) {
        let (switch, events) = (self.resources[0], self.events.clone());
        let read = list("read", &events);
        let write = list("write", &events);
        self.lines.extend([
            format!("{{ name = 'begin', stage = 'Startup', {write} }},"),
            format!("{{ name = 'announce', {write} }},"),
            format!("{{ name = 'turn', write = ['{switch}'] }},"),
            format!("{{ name = 'show', stage = 'Turn', {read}, write = ['Shown', 'Heard'] }},"),
            format!("{{ name = 'hide', stage = 'Leave', {read}, write = ['Shown', 'Heard'] }},"),
            format!("{{ name = 'play', run_if = '{switch}', read = ['Shown'] }},"),
            format!("{{ name = 'draw', stage = 'Early', run_if = '{switch}', read = ['Shown'] }},"),
        ]);
    }

    fn system(&mut self) -> Vec<String> {
        let listable = [&self.resources[..], &self.events, &self.relations].concat();
        let (mut read, written) = (self.subset(&listable, 0, 2), self.subset(&listable, 0, 1));
        read.extend((read.len() == 1).then_some("Tariffs"));
        let stages = match self.kind {
            SchemaKind::Played => "Update;Update;Update;Update;Update;Slow;Frame;Startup;Match;Turn;Leave;Other",
            _ => "Update;Update;Update;Slow;Frame;Frame;Early;Startup;Load;Match;Turn",
        };
        let stage = format!("stage = {:?}", self.choose(stages));
        let watchable = [&self.components[..], &self.tags, &self.relations].concat();
        let kind = self.rng.u32(0..25);
        let mut keys = match kind {
            0 => return vec![stage, r#"kind = "exclusive""#.into()],
            1..3 => vec![list("read", &read), list("write", &written)],
            3..9 if !self.relations.is_empty() => vec![
                format!("pair = {:?}", self.subset(&self.relations.clone(), 1, 1)[0]),
                format!("source = {}", table(&self.query(&[], &[]))),
                format!("target = {}", {
                    let path = self.watched_path();
                    let changed = list("changed", &self.subset(&[&self.components[..], &[&path]].concat(), 0, 1));
                    table(&[self.query(&[], &[]), vec![changed]].concat())
                }),
                list("read", &read),
                list("write", &written),
                self.choose(r#";;order = "targets-first";unordered = true"#),
            ],
            9..12 => [self.query(&read, &written), vec![r#"kind = "chunk""#.into()]].concat(),
            15..17 => {
                let component = self.subset(&self.components.clone(), 1, 1)[0];
                self.query(&[&format!("{}.{component}", self.components[2])], &[])
            }
            20.. => vec![
                self.choose(SEARCHES).replace('@', self.components[0]),
                format!("source = {}", table(&self.query(&[], &[]))),
                format!("target = {}", table(&self.query(&[], &[]))),
                list("read", &read),
                list("write", &written),
                self.choose(";;unordered = true"),
            ],
            14 if !self.partitions.is_empty() => {
                let mut keys = self.query(&[], &written);
                keys.retain(|key| !key.starts_with("with ="));
                keys.push(self.choose("with = ['@.None'];with = ['@.Type']").replace('@', self.partitions[0]));
                return [keys, vec![self.choose("on = 'enter';on = 'exit'")]].concat();
            }
            17 => self.query(&[], &self.events.clone()),
            _ => self.query(&read, &written),
        };
        if self.one_in(3) {
            keys.push(list("queries", &self.subset(&self.queries.clone(), 1, 2)));
        }
        if self.one_in(6) {
            keys.push(list("spawn", &self.subset(&self.archetypes.clone(), 1, 2)));
        }
        if let (Some(switch), true) = (self.resources.first().copied(), self.one_in(8)) {
            keys.push(self.choose("run_if = '@';run_if = ['@', '!@']").replace('@', switch));
        }
        if self.one_in(6) {
            keys.push(list("local", &self.subset(&[&self.declared[..], &self.components[..1]].concat(), 1, 2)));
        }
        if (12..15).contains(&kind) {
            let trigger = self.choose("spawn;despawn;despawn;move");
            let pairs = self.subset(&self.relations.clone(), 0, usize::from(trigger == "despawn"));
            keys.extend([format!("on = {trigger:?}"), list("removed", &pairs)]);
            return keys;
        }
        for (key, odds) in [("changed", 4), ("added", 10), ("removed", 5)] {
            if self.one_in(odds) {
                let paths = [self.watched_path(), self.watched_path()];
                let paths = [paths[0].as_str(), &paths[1]];
                let whole = [&self.partitions[..], &self.resources[..self.resources.len().min(2)], &paths].concat();
                let names = [&watchable[..], if key == "changed" { &whole } else { &[] }].concat();
                keys.push(list(key, &self.subset(&names, 1, 2)));
            }
        }
        if self.one_in(6) {
            keys.push(list("due", &self.subset(&self.timers.clone(), 1, 2)));
        }
        if self.resources.len() > 1 && self.one_in(4) {
            keys.push(list(&self.choose("sum;min;max"), &self.resources[1..2]));
        }
        keys.push(if (3..9).contains(&kind) || (15..20).contains(&kind) {
            self.choose(";rare_effects = true")
        } else {
            String::new()
        });
        let threads = if self.features.contains(&"parallel") { ";parallel = true" } else { "" };
        if stage.contains("Load") && self.is_copied() && kind.is_multiple_of(2) {
            keys.push("restored = true".into());
        }
        keys.extend([stage, self.choose(threads), self.choose(";;;vectorize = true;vectorize = false;every = 2")]);
        keys
    }
}

/// Nothing, if there are no items.
fn list(key: &str, items: &[impl std::fmt::Debug]) -> String {
    if items.is_empty() { String::new() } else { format!("{key} = {items:?}") }
}

fn table(keys: &[String]) -> String {
    format!("{{ {} }}", Vec::from_iter(keys.iter().filter(|key| !key.is_empty()).cloned()).join(", "))
}
