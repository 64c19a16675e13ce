//! The doc of each generated item leads to its entry in the schema.

use crate::sandbox::Sandbox;

const GAME: &str = r#"
world = { include = ["parts/hull.toml"], modules = ["wind"] }
tags.Sunk.doc = "Below the waves."
archetypes.Ship = { components = ["Hull"], optional = ["Sunk"] }
queries.ships.read = ["Hull"]
stages = [{ name = "Late", after = "Update" }]
systems = [{ name = "leak", stage = "Late", write = ["Hull"] }]
"#;

#[test]
fn an_items_doc_names_its_entry_and_its_file() {
    let sandbox = Sandbox::with(GAME);
    sandbox.write("parts/hull.toml", "components.Hull.type = 'u8'");
    sandbox.add_module("wind", "world.kind = 'module'\nresources.Gust.type = 'f32'");
    sandbox.generate().succeeds();
    let files = sandbox.generated();
    for (file, entry, item) in [
        ("data.rs", "`[components.Hull]` in `parts/hull.toml`", "pub struct Hull"),
        ("data.rs", "`[tags.Sunk]` in `ecs.toml`", "pub struct Sunk"),
        ("tables.rs", "`[archetypes.Ship]` in `ecs.toml`", "pub struct Ship"),
        ("queries.rs", "`[queries.ships]` in `ecs.toml`", "pub enum Ships"),
        ("schema.rs", "`[resources.Gust]` in `ecs.toml` of `wind`", "pub gust"),
        ("schedule.rs", "`Late` under `[[stages]]` in `ecs.toml`", "fn late"),
        ("systems.rs", "`leak` under `[[systems]]` in `ecs.toml`", "pub mod leak"),
    ] {
        let (_, rest) = files[file].split_once(&format!("/// Declared as {entry}.\n")).expect(entry);
        let next = rest.lines().find(|line| !line.trim().starts_with("#[")).unwrap();
        assert!(next.contains(item), "{entry} is above `{next}`");
    }
}
