//! An example is a small game: a schema, and the Rust that goes with it.

use std::fs;
use std::path::Path;

use crate::{Block, Role};

pub struct Example {
    /// Its module, which is also the stem of its hidden files.
    pub name: String,
    /// The folder of the package that compiles it, from the root of the repository.
    pub package: String,
    pub blocks: Vec<Block>,
}

/// Divides the blocks of one page into examples.
pub fn gather(blocks: Vec<Block>) -> Vec<Example> {
    let mut examples = Vec::<Example>::new();
    for block in blocks {
        if examples.is_empty() || block.example.is_some() || block.package.is_some() {
            let stem = Path::new(&block.page).file_stem().unwrap_or_default().display();
            let suffix = block.example.as_ref().map(|name| format!("_{name}")).unwrap_or_default();
            examples.push(Example {
                name: format!("{stem}{suffix}").to_lowercase().replace('-', "_"),
                package: block.package.clone().unwrap_or_else(|| "tests/manual".to_owned()),
                blocks: Vec::new(),
            });
        }
        examples.last_mut().expect("one was started").blocks.push(block);
    }
    examples
}

impl Example {
    /// Puts the example's files in `folder`, if it has any, before its blocks.
    pub fn add_hidden(&mut self, folder: &Path) {
        for (extension, role) in [("toml", Role::Schema { warns: false }), ("rs", Role::Items)] {
            let file = format!("{}.{extension}", self.name);
            if let Ok(text) = fs::read_to_string(folder.join(&file)) {
                let page = format!("{}/hidden/{file}", self.package);
                self.blocks.insert(0, Block { page, line: 0, text, role, source: None, example: None, package: None });
            }
        }
    }

    pub fn has_schema(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block.role, Role::Schema { .. }))
    }

    pub fn must_warn(&self) -> bool {
        self.blocks.iter().any(|block| block.role == Role::Schema { warns: true })
    }

    /// The names and texts of its schema's files, the root last. Each block is a file that the root includes, with the
    /// line numbers of its page. Only a root can have the keys of `[world]`, so those go there.
    pub fn schema_files(&self) -> Vec<(String, String)> {
        let (mut files, mut world) = (Vec::new(), String::new());
        for block in self.blocks.iter().filter(|block| matches!(block.role, Role::Schema { .. })) {
            let (mut text, mut is_world) = ("\n".repeat(block.line), false);
            for line in self.localised(block).lines() {
                if line.starts_with('[') {
                    is_world = line.starts_with("[world]");
                } else if is_world {
                    world += &format!("{line}\n");
                }
                text += &format!("{}\n", if is_world { "" } else { line });
            }
            files.push((format!("{}.{}.toml", self.name, block.line), text));
        }
        let included = Vec::from_iter(files.iter().map(|(name, _)| name));
        let root = format!("[world]\nsystems = \"crate::{}\"\ninclude = {included:?}\n{world}", self.name);
        files.push((format!("{}.toml", self.name), root));
        files
    }

    /// Its Rust module. Tests run in the folder `files`.
    pub fn module(&self, files: &Path) -> String {
        let (mut items, mut statements) = (String::new(), String::new());
        for block in &self.blocks {
            let text = format!("// {}\n{}", block.place(), self.localised(block));
            match block.role {
                Role::Items => items += &text,
                Role::Test => statements += &text,
                Role::NoRun => statements += &format!("if false {{\n{text}}}\n"),
                _ => {}
            }
        }
        let name = &self.name;
        if self.has_schema() {
            items += &format!("pub mod ecs {{ ecsgen_runtime::include_schema!({name:?}); }}\nuse self::ecs::*;\n");
        }
        if let Some(first) = self.blocks.iter().find(|block| matches!(block.role, Role::Test | Role::NoRun)) {
            if self.has_schema() && !first.text.contains("let mut world") {
                statements.insert_str(0, "let mut world = World::new(Resources::default());\n");
            }
            let attribute = if self.blocks.iter().any(|block| block.role == Role::Test) { "#[test]" } else { "" };
            items += &format!(
                "{attribute}\nfn works_as_written() -> std::result::Result<(), Box<dyn std::error::Error>> {{\n\
                 std::env::set_current_dir({files:?})?;\n{statements}Ok(())\n}}\n"
            );
        }
        format!(
            "#[allow(dead_code, unreachable_code, unused_imports, unused_mut, unused_variables)]\n\
             mod {name} {{\n{items}}}\n"
        )
    }

    /// The block's text, in which `crate::` means the example's module.
    fn localised(&self, block: &Block) -> String {
        block.text.replace("crate::", &format!("crate::{}::", self.name))
    }
}
