//! `ecsgen diff` says what a real load does, over random changes of schema.
//!
//! `RANDOM_DIFFS` sets how many schemas are tried, and `RANDOM_CHANGES` how many changed forms of each.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::package::text;
use crate::random::{Changer, Functions, LINTS, RandomSchema, SchemaKind};
use crate::random::{accepts, played_package, prune, seeds, setting};

/// What befalls a save, the worst first.
const EFFECTS: [&str; 3] = ["refused", "dropped", "defaulted"];

/// The effects that start these lines. A save that is refused shows no other.
fn effects<'a>(lines: impl IntoIterator<Item = &'a str> + Clone) -> Vec<&'static str> {
    let effects = EFFECTS.into_iter().filter(|effect| lines.clone().into_iter().any(|line| line.starts_with(effect)));
    let mut effects = Vec::from_iter(effects);
    if effects.first() == Some(&EFFECTS[0]) {
        effects.truncate(1);
    }
    effects
}

/// The data of a random game, with one system, which keeps its events unread.
fn data(seed: u64) -> Vec<String> {
    let mut lines = RandomSchema::new(seed, SchemaKind::Played).lines;
    lines.truncate(lines.iter().position(|line| line == "[queries]").unwrap());
    lines.retain(|line| !line.starts_with("{ name"));
    let schema = Functions::new(&lines);
    let [events, partitions] =
        ["events", "partitions"].map(|section| Vec::from_iter(schema.items(section).into_iter().map(|(name, _)| name)));

    // `diff` also warns of a change to an item that no entity can have, which no load can confirm.
    lines.iter_mut().for_each(|line| *line = line.replace(", abstract = true", ""));
    let relations = lines.iter().position(|line| line == "[relations]").unwrap();
    lines.insert(relations, format!("Anything = {{ optional = '*', partitions = {partitions:?} }}"));

    let end = lines.iter().position(|line| line == "]").unwrap();
    lines.insert(end, format!("{{ name = 'hear', read = {events:?}, function = 'crate::idle' }},"));
    lines
}

struct Case {
    module: String,
    /// The lines that are gone and those that are new.
    change: String,
    diff: String,
    passes: bool,
}

#[test]
fn diff_agrees_with_a_load() {
    let package = played_package("diffs");
    package.write("src/loading.rs", include_str!("../../game/loading.rs"));
    let mut modules = String::new();
    let mut calls = String::new();
    let mut cases = Vec::new();
    for seed in seeds(setting("RANDOM_DIFFS", 2)) {
        let mut old = data(seed);
        let old_path = format!("src/old{seed}/ecs.toml");
        prune(&package, &mut [(&old_path, &mut old)]);
        package.ecsgen(&format!("generate {old_path} --out src/old{seed}/ecs"));
        package.write(&format!("src/old{seed}/calls.rs"), &Functions::new(&old).without_systems());
        modules += &format!("pub mod old{seed} {{ pub mod calls; pub mod ecs; }}\n");
        let functions = format!("edit: old{seed}::calls::edit, input: old{seed}::calls::fill");
        calls += &format!("let saves = loading::saves(&twins::Calls {{ {functions} }});\n");

        let mut rng = Rng::with_seed(seed);
        for number in 0..setting("RANDOM_CHANGES", 6) {
            let module = format!("new{seed}_{number}");
            let path = format!("src/{module}/ecs.toml");
            let mut new = old.clone();
            // One change would often hide another, so most cases have one.
            for _ in 0..1 + number % 3 / 2 {
                new = std::iter::repeat_with(|| {
                    let mut changer = Changer { lines: new.clone(), rng: &mut rng };
                    // Each schema has a value that moves.
                    if number == 0 { changer.move_value() } else { changer.change() }.map(|()| changer.lines)
                })
                .flatten()
                .find(|lines| *lines != new && accepts(&package, &path, lines))
                .unwrap();
            }
            package.ecsgen(&format!("generate {path} --out src/{module}/ecs"));
            modules += &format!("pub mod {module} {{ pub mod ecs; }}\n");
            calls += &format!("loading::report::<{module}::ecs::schema::Schema>({module:?}, &saves);\n");

            let only = |sign: &str, ours: &[String], theirs: &[String]| {
                String::from_iter(ours.iter().filter(|it| !theirs.contains(it)).map(|it| format!("{sign} {it}\n")))
            };
            let change = only("-", &old, &new) + &only("+", &new, &old);
            let output = package.try_ecsgen(&format!("diff {old_path} {path}"));
            cases.push(Case { module, change, diff: text(&output.stdout), passes: output.status.success() });
        }
    }
    let start = "pub mod dice;\npub mod loading;\npub mod twins;\npub mod user;\npub fn idle<C>(_: &mut C) {}";
    package.write("src/main.rs", &format!("{LINTS}{start}\n{modules}fn main() {{\n{calls}}}\n"));
    let output = package.cargo("run");
    assert!(output.status.success(), "{}", text(&output.stderr));

    let loads = text(&output.stdout);
    let mut disagreements = String::new();
    let mut verdicts = BTreeSet::new();
    for Case { module, change, diff, passes } in &cases {
        let load = BTreeSet::from_iter(loads.lines().filter_map(|line| line.strip_prefix(&format!("{module} "))));
        assert!(!load.is_empty(), "{module} was not loaded");
        let actual = effects(load.iter().copied());
        let opens = actual.iter().all(|effect| *effect == "defaulted");
        if effects(diff.lines()) != actual || *passes != opens {
            disagreements += &format!("\n{module}:\n{change}`diff` says:\n{diff}The loads say: {load:#?}\n");
        }
        verdicts.insert(opens);
    }
    assert!(disagreements.is_empty(), "{disagreements}");
    assert_eq!(verdicts.len(), 2, "every case has the same verdict, so try more");
}
