//! The blocks that this package does not compile are what they claim to be.

use std::fs;

use manual_extract::{Block, Role, blocks_in, blocks_of, pages, root};
use toml::de::{DeTable, DeValue};

use crate::links::files_ending_in;

fn blocks() -> impl Iterator<Item = Block> {
    pages().into_iter().flat_map(|page| blocks_of(&page).unwrap())
}

#[test]
fn a_block_that_nothing_would_check_is_refused() {
    for info in ["", "rs", "rust ignore", "rust,ignore", "toml no_run", "rust replace=src/main.rs"] {
        let error = blocks_in("page.md", &format!("Text\n\n```{info}\nx\n```\n")).unwrap_err();
        assert!(error.starts_with("page.md:3: "), "{error}");
    }
}

#[test]
fn excerpts_are_in_their_files() {
    let trimmed = |text: &str| {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        String::from_iter(lines.map(|line| format!("\n{line}"))) + "\n"
    };
    for block in blocks() {
        let Some(path) = &block.source else { continue };
        let file = trimmed(&fs::read_to_string(root().join(path)).expect(path));
        let mut rest = file.as_str();
        for piece in trimmed(&block.text).replace("\n# ...\n", "\n// ...\n").split("\n// ...") {
            let Some(start) = rest.find(piece) else { panic!("{}: {path} does not have this:{piece}", block.place()) };
            rest = &rest[start + piece.len()..];
        }
    }
}

#[test]
fn the_tests_and_packages_that_blocks_name_exist() {
    let sources = String::from_iter(files_ending_in(".rs").iter().map(|file| fs::read_to_string(file).unwrap()));
    for block in blocks() {
        if let Role::Claimed(test) = &block.role {
            assert!(sources.contains(&format!("#[test]\nfn {test}(")), "{}: there is no test `{test}`", block.place());
        }
        if let Some(package) = &block.package {
            let script = fs::read_to_string(root().join(package).join("build.rs")).unwrap_or_default();
            assert!(script.contains("manual_extract::build()"), "{}: {package} builds no examples", block.place());
        }
    }
}

#[test]
fn manifests_ask_for_features_that_exist() {
    let ours = Vec::from_iter(files_ending_in("Cargo.toml").iter().map(|file| fs::read_to_string(file).unwrap()));
    for block in blocks().filter(|block| block.role == Role::Manifest) {
        let place = block.place();
        let manifest = DeTable::parse(&block.text).unwrap_or_else(|error| panic!("{place}: {error}")).into_inner();
        let tables = manifest.iter().filter(|(key, _)| key.get_ref().ends_with("dependencies"));
        for (name, entry) in tables.filter_map(|(_, table)| table.get_ref().as_table()).flatten() {
            if !name.get_ref().starts_with("ecsgen") {
                continue;
            }
            let own = ours.iter().find(|text| text.contains(&format!("[package]\nname = \"{name}\"\n")));
            let own = own.unwrap_or_else(|| panic!("{place}: there is no crate `{name}`"));
            let own = DeValue::Table(DeTable::parse(own).unwrap().into_inner());
            let asked = entry.get_ref().get("features").and_then(|list| list.get_ref().as_array());
            for feature in asked.into_iter().flatten().filter_map(|feature| feature.get_ref().as_str()) {
                let found = own.get("features").and_then(|features| features.get_ref().get(feature));
                assert!(found.is_some(), "{place}: `{name}` has no feature `{feature}`");
            }
        }
    }
}
