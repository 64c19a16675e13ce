//! What the author of a schema is told.

use std::path::Path;
use std::{env, fs};

use crate::sandbox::{Sandbox, fixture, fixtures};

/// Each schema in `invalid/` has its exact output beside it, and marks with `# <-` where its error may point.
#[test]
fn invalid_schemas_give_their_pinned_output() {
    for path in fixtures("invalid") {
        let schema = fs::read_to_string(&path).unwrap();
        let sandbox = Sandbox::with(&schema);
        let mentioned = schema.lines().next().unwrap().strip_prefix("# error: ").unwrap();
        let output = sandbox.check().fails_with(mentioned).stderr;
        let pinned = path.with_extension("stderr");
        if env::var_os("ECSGEN_BLESS").is_some() {
            fs::write(&pinned, &output).unwrap();
        }
        assert_eq!(output, fs::read_to_string(&pinned).unwrap(), "if intended, run again with ECSGEN_BLESS=1");
        for diagnostic in sandbox.diagnostics() {
            let line = diagnostic["location"]["line"].as_u64().unwrap() as usize;
            assert!(schema.lines().nth(line - 1).unwrap().ends_with("# <-"), "{output}");
        }
    }
}

/// A file in `errors/` holds several schemas, divided by `# ---`. Each diagnostic is announced by a comment that ends
/// its line and quotes part of the message or help. The schemas of modules follow that of their game, each after a
/// `# module NAME`.
#[test]
fn each_rule_is_reported_where_it_is_broken() {
    let mut mismatches = Vec::new();
    for path in fixtures("errors") {
        for schema in fs::read_to_string(&path).unwrap().split("# ---") {
            let (schema, mut expected) = (format!("#{schema}"), Vec::new());
            let (game, modules) = schema.split_at(schema.find("# module ").unwrap_or(schema.len()));
            let (sandbox, mut files) = (Sandbox::with(game), vec![("", game)]);
            for (name, text) in modules.split("# module ").filter_map(|module| module.split_once('\n')) {
                sandbox.add_module(name, text);
                files.push((name, text));
            }
            for (module, text) in files {
                for (index, line) in text.lines().enumerate() {
                    let notes = line.split(" # ").skip(1).filter_map(|note| note.split_once(": "));
                    expected.extend(notes.map(|(severity, text)| (module, index + 1, severity, text)));
                }
            }
            for found in sandbox.diagnostics() {
                let said = format!("{} {}", found["message"].as_str().unwrap(), found["help"].as_str().unwrap_or(""));
                let folder = Path::new(found["location"]["file"].as_str().unwrap_or("")).iter().nth_back(1);
                let is_match = |&(module, line, severity, text): &(&str, usize, &str, &str)| {
                    let is_there = folder.unwrap_or_default() == module && found["location"]["line"] == line;
                    is_there && found["severity"] == severity && said.contains(text)
                };
                match expected.iter().position(is_match) {
                    Some(position) => drop(expected.remove(position)),
                    None => mismatches.push(format!("{}: unexpected {said}", path.display())),
                }
            }
            mismatches.extend(expected.iter().map(|missing| format!("{}: missing {missing:?}", path.display())));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn awkward_schemas_are_accepted_unless_their_names_collide() {
    for path in fixtures("awkward") {
        let sandbox = Sandbox::with(fs::read(&path).unwrap());
        if path.ends_with("case_collisions.toml") {
            sandbox.check().fails_with("`HpBar` and `HPBar` are both `hp_bar` in Rust");
        } else {
            sandbox.generate().succeeds();
        }
    }
}

#[test]
fn a_whole_game_is_accepted_without_warnings() {
    assert_eq!(Sandbox::with(fs::read(fixture("roguelike.toml")).unwrap()).generate().succeeds().stderr, "");
}

#[test]
fn a_parallel_system_that_must_stay_on_one_thread_gets_a_warning() {
    let sandbox = Sandbox::with(fs::read(fixture("every_key.toml")).unwrap());
    let [warning] = &sandbox.diagnostics()[..] else { panic!("not one diagnostic") };
    assert_eq!(warning["message"], "the rows of `guard` stay on one thread");
    assert_eq!(warning["location"]["line"], 70);
    assert!(sandbox.generate().succeeds().stderr.contains("stay on one thread"));
}
