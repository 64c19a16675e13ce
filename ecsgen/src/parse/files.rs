//! Follows `include` from file to file, and `modules` from crate to crate.

use std::path::{Path, PathBuf};

use super::keys::{self, section, world};
use super::{Entry, Files, Node, Package, Schema, Word, tree};
use crate::collections::{Map, Set};
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::model::{Idx, ModuleId, Name};
use crate::packages::{Missing, Packages, SCHEMA_FILE, crate_name};
use crate::source::{Sources, Span};

/// Reads the schema at `path`, with all that it includes and its modules.
pub fn parse(
    path: &Path,
    packages: &mut Packages,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Schema> {
    let mut reader = Reader { packages, sources, diagnostics, units: Vec::new(), modules: Map::new() };
    reader.unit(path, None);
    let units = reader.units;
    (diagnostics.error_count() == 0).then_some(Schema { units })
}

struct Reader<'a> {
    packages: &'a mut Packages,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    units: Vec<Files>,
    modules: Map<String, Progress>,
}

#[derive(Clone, Copy)]
enum Progress {
    Started,
    Finished(ModuleId),
}

/// The files of one crate's schema, as they are read.
#[derive(Default)]
struct Includes {
    /// The chain of files being read, each with the place that includes it.
    open: Vec<(PathBuf, Option<Span>)>,
    seen: Set<PathBuf>,
    trees: Vec<Node>,
}

fn relative_name(file: &Path, root: &Path) -> String {
    let within = root.parent().and_then(|folder| file.strip_prefix(folder).ok()).filter(|it| it.is_relative());
    within.map_or(file.file_name().unwrap_or_default(), Path::as_os_str).to_string_lossy().replace('\\', "/")
}

impl Reader<'_> {
    fn unit(&mut self, path: &Path, package: Option<Package>) -> ModuleId {
        let (mut includes, errors_before) = (Includes::default(), self.diagnostics.error_count());
        self.file(path, package.as_ref().map(|it| it.listed_at), &mut includes);
        let names = includes.trees.iter().map(|tree| relative_name(&self.sources.files[tree.span.file].path, path));
        let mut files = Files { package, uses: Vec::new(), names: names.collect(), trees: includes.trees };
        if let Some(Package { name, listed_at, .. }) = &files.package
            && self.diagnostics.error_count() == errors_before
            && !files.is_module()
        {
            self.diagnostics
                .error(*listed_at, format!("`{name}` is not a module"))
                .help(format!("`{}` lacks `kind = \"module\"` under `[world]`", path.display()));
        } else {
            let user = files.package.as_ref().map(|package| package.directory.as_path());
            files.uses = files.world().words(world::MODULES).filter_map(|word| self.module(word, user)).collect();
        }
        self.units.push(files);
        ModuleId::new(self.units.len() - 1)
    }

    fn module(&mut self, word: Word, user: Option<&Path>) -> Option<ModuleId> {
        let name = crate_name(word.text);
        if name.len() > limits::NAME_LENGTH || Name::new(&name).is_none() {
            self.diagnostics
                .error(word.span, format!("`{word}` is not the name of a crate"))
                .help("list the module in Cargo.toml, by path, URL or version, and give its package's name here");
            return None;
        }
        // One that has been read for another module must still be a dependency, for the root to name it.
        let found = self.packages.find(&name, user).inspect_err(|Missing { reason, help }| {
            self.diagnostics.error(word.span, format!("cannot find the module `{word}`: {reason}")).help(help);
        });
        let directory = found.ok()?;
        match self.modules.get(&name) {
            Some(&Progress::Finished(id)) => return Some(id),
            Some(Progress::Started) => {
                self.diagnostics.error(word.span, format!("the module `{word}` uses itself"));
                return None;
            }
            None => self.modules.insert(name.clone(), Progress::Started),
        };
        let schema = directory.join(SCHEMA_FILE);
        if !schema.exists() {
            self.diagnostics
                .error(word.span, format!("`{word}` is not a module"))
                .help(format!("its package has no {SCHEMA_FILE}; other crates are listed only in Cargo.toml"));
            self.modules.remove(&name);
            return None;
        }
        let id = self.unit(&schema, Some(Package { name: name.clone(), directory, listed_at: word.span }));
        self.modules.insert(name, Progress::Finished(id));
        Some(id)
    }

    fn file(&mut self, path: &Path, wanted_at: Option<Span>, includes: &mut Includes) {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(start) = includes.open.iter().position(|(open, _)| *open == identity) {
            let mut error = self.diagnostics.error(wanted_at, format!("`{}` includes itself", path.display()));
            for span in includes.open[start + 1..].iter().filter_map(|(_, span)| *span) {
                error = error.related(span, "through this include");
            }
            return;
        }
        if !includes.seen.insert(identity.clone()) {
            return;
        }
        let file = if includes.open.len() > limits::INCLUDE_DEPTH {
            Err(format!("includes may nest {} deep", limits::INCLUDE_DEPTH))
        } else if self.sources.files.len() == limits::FILES {
            Err(format!("a schema may have {} files", limits::FILES))
        } else {
            self.sources.read(path)
        };
        let root = match file {
            Ok(file) => tree::parse(&self.sources.files[file], file, self.diagnostics),
            Err(reason) => {
                self.diagnostics.error(wanted_at, format!("cannot read `{}`: {reason}", path.display()));
                None
            }
        };
        let Some(root) = root else { return };
        keys::SCHEMA.check("the schema", &root, self.diagnostics);

        let settings = root.table().table(section::WORLD);
        if !includes.open.is_empty() {
            for key in settings.entries.iter().map(Entry::key).filter(|key| key.text != world::INCLUDE.rule.name) {
                self.diagnostics.error(key.span, format!("only the root schema file can set `world.{key}`"));
            }
        }
        includes.open.push((identity, wanted_at));
        for include in settings.words(world::INCLUDE) {
            self.file(&path.parent().unwrap_or(path).join(include.text), Some(include.span), includes);
        }
        includes.open.pop();
        includes.trees.push(root);
    }
}
