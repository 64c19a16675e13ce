//! A random game whose functions do things has the same values as its twins, however each is played.
//!
//! `game/twins.rs` has the ways to play, which cost no compilation. Each schema does, so one twin has every
//! [`Alteration`]; `RANDOM_APART=1` builds a twin for each, to tell which one matters. `RANDOM_TWINS` sets how many
//! games are tried.

use fastrand::Rng;

use crate::package::{Package, text};
use crate::random::{Functions, LINTS, RandomSchema, SchemaKind, accepts, played_package, prune, seeds, setting};

/// A change of schema that must change no value.
#[derive(Clone, Copy, Debug)]
enum Alteration {
    Observers,
    Readers,
    Indexes,
    Layouts,
    Scalar,
    Feed,
    Replication,
}

const ALTERATIONS: [Alteration; 7] = [
    Alteration::Observers,
    Alteration::Readers,
    Alteration::Indexes,
    Alteration::Layouts,
    Alteration::Scalar,
    Alteration::Feed,
    Alteration::Replication,
];

/// The schema of one twin, which keeps each edit that `check` accepts.
struct Twin<'a> {
    package: &'a Package,
    path: String,
    lines: Vec<String>,
    original: &'a Functions,
    rng: Rng,
}

impl Twin<'_> {
    fn edit(&mut self, edit: impl FnOnce(&mut Vec<String>)) -> bool {
        let mut lines = self.lines.clone();
        edit(&mut lines);
        let is_accepted = lines != self.lines && accepts(self.package, &self.path, &lines);
        if is_accepted {
            self.lines = lines;
        }
        is_accepted
    }

    fn add_idle_system(&mut self, keys: &str) -> bool {
        let end = self.lines.iter().position(|line| line == "]").unwrap();
        self.edit(|lines| lines.insert(end, format!("{{ name = 'idle{end}', {keys}, function = 'crate::idle' }},")))
    }

    fn add_feature(&mut self, feature: &str) -> bool {
        self.edit(|lines| {
            let features = lines.iter_mut().find(|line| line.starts_with("features = [")).unwrap();
            *features = features.replace('[', &format!("['{feature}', "));
        })
    }

    /// Puts `key` in place of the `former` keys, in the table on a line.
    fn set_key(&mut self, line: usize, former: &[&str], key: &str) -> bool {
        self.edit(|lines| {
            let cleared = former.iter().fold(lines[line].clone(), |line, key| line.replace(&format!(", {key}"), ""));
            let (start, end) = cleared.rsplit_once(" }").unwrap();
            lines[line] = format!("{start}, {key} }}{end}");
        })
    }

    /// The name of an item of a section. Faults hide where every item is treated alike.
    fn pick(&mut self, section: &str) -> String {
        self.rng.choice(self.original.items(section)).map_or(String::new(), |(name, _)| name.into())
    }

    /// Returns how many edits were accepted.
    fn alter(&mut self, alteration: Alteration) -> usize {
        let accepted = match alteration {
            Alteration::Observers => {
                let (partition, archetype) = (self.pick("partitions"), self.pick("archetypes"));
                let of_state = self.rng.choice(["enter", "exit", "move"]).unwrap();
                let of_entity = self.rng.choice(["spawn", "despawn"]).unwrap();
                vec![
                    self.add_idle_system(&format!("on = '{of_state}', with = ['{partition}.Type']")),
                    self.add_idle_system(&format!("on = '{of_entity}', with = ['{archetype}']")),
                ]
            }
            Alteration::Readers => {
                let mut accepted =
                    Vec::from_iter(["components", "components", "partitions", "relations"].map(|section| {
                        let name = self.pick(section);
                        self.add_idle_system(&format!("changed = ['{name}']"))
                    }));
                let timers = self.original.items("components").into_iter().filter(|(_, it)| it.get("timer").is_some());
                accepted.extend(
                    timers.map(|(name, _)| self.add_idle_system(&format!("due = ['{name}'], stage = 'Frame'"))),
                );
                accepted
            }
            Alteration::Indexes => {
                let end = self.lines.len();
                let components = self.original.items("components");
                let index = |(name, item): &(&str, &toml::Value)| {
                    // The game's own types are neither `Ord` nor `Hash`, and neither is a declared type that has one.
                    let ty = item.get("type")?.as_str().filter(|ty| INDEXED_TYPES.contains(ty))?;
                    let near = format!("near = {{ by = '{name}', cell = 1 }}");
                    let key = if ty.contains(['2', '3']) && ty != "u32" { near } else { format!("key = '{name}'") };
                    Some(format!("unused_{name} = {{ {key}, sort = '{name}' }}"))
                };
                let indexes = Vec::from_iter(components.iter().filter_map(index));
                Vec::from_iter(indexes.into_iter().map(|line| self.edit(|lines| lines.insert(end, line))))
            }
            Alteration::Layouts => {
                let layouts = [r#"layout = "split""#, r#"layout = "whole""#];
                let mut components = self.original.items("components");
                components.retain(|(name, _)| !self.original.is_in_a_chunk(name));
                Vec::from_iter(components.into_iter().map(|(name, _)| {
                    let line = self.lines.iter().position(|line| line.starts_with(&format!("{name} = "))).unwrap();
                    let is_split = self.lines[line].contains(layouts[0]);
                    let layout = layouts[usize::from(is_split || self.rng.u8(..3) == 0)];
                    self.set_key(line, &layouts, layout)
                }))
            }
            Alteration::Feed => vec![self.add_feature("feed")],
            Alteration::Replication => {
                let mut accepted = vec![self.add_feature("replicate")];
                let sections = ["relations", "partitions", "components", "resources"];
                for (name, _) in sections.into_iter().flat_map(|section| self.original.items(section)) {
                    let line = self.lines.iter().position(|line| line.starts_with(&format!("{name} = ")));
                    accepted.extend(line.map(|line| self.set_key(line, &[], "replicate = true")));
                }
                let number = self.lines.iter().position(|line| line.contains(r#" = { type = "u64""#));
                accepted.extend(number.map(|line| self.set_key(line, &[], "owner = true")));
                let is_system = |line: &String| line.starts_with("{ name");
                for line in Vec::from_iter((0..self.lines.len()).filter(|&line| is_system(&self.lines[line]))) {
                    accepted.push(self.set_key(line, &[], "side = 'predicted'"));
                }
                accepted
            }
            Alteration::Scalar => {
                let systems = (0..self.lines.len()).filter(|&line| self.lines[line].starts_with("{ name"));
                let keys = ["vectorize = true", "vectorize = false"];
                Vec::from_iter(Vec::from_iter(systems).into_iter().map(|line| self.set_key(line, &keys, keys[1])))
            }
        };
        accepted.into_iter().filter(|&is_accepted| is_accepted).count()
    }
}

const INDEXED_TYPES: [&str; 7] = ["glam::Vec2", "glam::Vec3", "[f64; 2]", "u8", "u32", "String", "Option<Entity>"];

/// A row of a system that can match nothing has no partitions to move in. Returns whether there was such a system.
fn drop_unmatched_systems(package: &Package, lines: &mut Vec<String>) -> bool {
    package.write("ecs.toml", &lines.join("\n"));
    let report = text(&package.try_ecsgen("check ecs.toml").stderr);
    let unmatched = |warning: &str| {
        let (message, place) = warning.split_once("ecs.toml:")?;
        let line = &lines[place.split(':').next()?.parse::<usize>().ok()? - 1];
        (message.contains("match") && line.starts_with("{ name")).then(|| line.clone())
    };
    let unmatched = Vec::from_iter(report.split("warning: ").filter_map(unmatched));
    lines.retain(|line| !unmatched.contains(line));
    !unmatched.is_empty()
}

/// Keeps the first few random systems of each kind, which is the first of these that its line has.
fn thin_systems(lines: &mut Vec<String>) {
    let mut places = [
        ("kind = \"exclusive", 1),
        ("kind = \"chunk", 2),
        ("pair = {", 2),
        ("pair = \"*", 1),
        ("pair = ", 3),
        (" on = ", 2),
        ("rare_effects", 1),
        ("spawn = ", 2),
        ("queries = ", 2),
        ("changed = ", 2),
        ("", 4),
    ];
    lines.retain(|line| {
        if !line.starts_with("{ name = \"") {
            return true;
        }
        let (_, left) = places.iter_mut().find(|(kind, _)| line.contains(kind)).unwrap();
        *left -= 1;
        *left >= 0
    });
}

/// `None` if a refused item has taken most systems with it.
fn rich_schema(package: &Package, seed: u64) -> Option<Vec<String>> {
    let mut lines = RandomSchema::new(seed, SchemaKind::Played).lines;
    prune(package, &mut [("ecs.toml", &mut lines)]);
    while drop_unmatched_systems(package, &mut lines) {}
    thin_systems(&mut lines);
    (lines.iter().filter(|line| line.starts_with("{ name")).count() >= 25).then_some(lines)
}

#[test]
fn random_games_agree_with_their_twins() {
    let package = played_package("twins");
    package.add_net();
    package.write("src/replicas.rs", include_str!("../../game/replicas.rs"));
    let mut twins = vec![("original".to_owned(), &ALTERATIONS[..0])];
    if setting("RANDOM_APART", 0) == 0 {
        twins.push(("altered".into(), &ALTERATIONS));
    } else {
        twins.extend(ALTERATIONS.chunks(1).map(|one| (format!("{:?}", one[0]).to_lowercase(), one)));
    }

    let mut modules = String::new();
    let mut games = String::new();
    let mut served = String::new();
    let mut edits = [0; ALTERATIONS.len()];
    for seed in seeds(setting("RANDOM_TWINS", 3)) {
        let lines = (seed * 100..).find_map(|attempt| rich_schema(&package, attempt)).unwrap();
        assert!(accepts(&package, "ecs.toml", &lines));
        let original = Functions::new(&lines);
        let functions = original.module(&package.ecsgen("stubs ecs.toml --package blank"));

        games += "twins::agree(&[\n";
        for (name, alterations) in &twins {
            let module = format!("game{seed}_{name}");
            let mut lines = lines.clone();
            let key = lines.iter_mut().find(|line| line.starts_with("systems = '")).unwrap();
            *key = format!("systems = 'crate::{module}::systems'");
            let path = format!("src/{module}/ecs.toml");
            let mut twin = Twin { package: &package, path, lines, original: &original, rng: Rng::new() };
            for &alteration in *alterations {
                twin.rng.seed(seed * 8 + alteration as u64);
                edits[alteration as usize] += twin.alter(alteration);
            }
            package.write(&twin.path, &twin.lines.join("\n"));
            package.ecsgen(&format!("generate {} --out src/{module}/ecs", twin.path));
            package.write(&format!("src/{module}/systems.rs"), &functions);
            package.write(&format!("src/{module}/mod.rs"), "pub mod ecs;\npub mod systems;\n");
            modules += &format!("pub mod {module};\n");
            let calls = format!("twins::Calls {{ edit: {module}::systems::edit, input: {module}::systems::input }}");
            games += &format!("({module:?}, |way, seed| twins::play(way, seed, &{calls})),\n");
            if alterations.iter().any(|it| matches!(it, Alteration::Replication)) {
                served += &format!("replicas::converges({module:?}, &{calls}),\n");
            }
        }
        games += "]),\n";
    }
    assert!(!edits.contains(&0), "of {ALTERATIONS:?}, only {edits:?} were accepted");

    package.write(
        "src/main.rs",
        &format!(
            "{LINTS}pub mod dice;\npub mod replicas;\npub mod twins;\npub mod user;\n{modules}\
             pub fn idle<E, C>(_: E, _: &mut C) {{}}\n\
             fn main() {{\nlet agree = [{games}];\ndice::assert_no_complaints();\nassert!(!agree.contains(&false));\n\
             dice::assert_every_effect_happened();\nassert!(![{served}].contains(&false));\n}}\n"
        ),
    );
    let output = package.cargo("run");
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
}
