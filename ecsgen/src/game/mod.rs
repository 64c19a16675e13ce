//! What a game's own source says: which functions it has, and where it includes the generated module.
//!
//! This follows `mod` and `use` as the compiler would, but expands no macro and ignores `cfg`.

pub mod inlining;

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{LineColumn, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Item, UseTree};

use crate::collections::{Map, Set};
use crate::emit::MARKER;

/// The segments of a path as they are written, so the first of a full one is `crate`.
pub type ItemPath = Vec<String>;

/// How long a path can grow by following imports, which may go round in circles.
const LONGEST_PATH: usize = 32;

#[derive(Default)]
pub struct Game {
    pub modules: Map<ItemPath, Module>,
    /// The package's `src`.
    pub directory: PathBuf,
    /// By canonical path.
    files: Map<PathBuf, ItemPath>,
    unread: Vec<Unread>,
    /// The modules of generated code, each with the first line of its file or the argument of its `include_schema!`.
    generated: Vec<(ItemPath, String)>,
    /// The files that are not valid Rust at the moment, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// A file that may hold a module.
struct Unread {
    module: ItemPath,
    file: PathBuf,
    /// The directory of the files of the modules that it declares.
    children: PathBuf,
}

#[derive(Default)]
pub struct Module {
    /// More than one for a crate's root, or where `cfg` chooses.
    pub files: Vec<PathBuf>,
    pub functions: Map<String, Function>,
    /// Its modules and types, whose names an import would clash with.
    pub types: Set<String>,
    pub imports: Map<String, ItemPath>,
    pub globs: Vec<ItemPath>,
}

#[derive(Clone)]
pub struct Function {
    pub file: PathBuf,
    /// The position of its name.
    pub position: LineColumn,
    pub always_inlined: bool,
}

/// Where a search for a function went.
#[derive(Default)]
pub struct Search {
    pub function: Option<Function>,
    /// The files of the modules in which it looked for a name.
    pub files: Vec<PathBuf>,
    /// Whether one of those declares a module on the way whose file is missing or is not valid Rust.
    pub met_gap: bool,
}

impl Game {
    /// The package that `place` is in, whose files are read as they are needed. If there is none, the game is empty.
    pub fn around(place: &Path) -> Self {
        let mut game = Self::default();
        let absolute = std::path::absolute(place).unwrap_or_default();
        let absolute = absolute.canonicalize().unwrap_or(absolute);
        if let Some(package) = absolute.ancestors().find(|directory| directory.join("Cargo.toml").is_file()) {
            let here = Path::new(".").canonicalize().unwrap_or_default();
            game.directory = package.strip_prefix(here).unwrap_or(package).join("src");
            for root in ["main.rs", "lib.rs"] {
                game.expect(&["crate".into()], game.directory.join(root), game.directory.clone());
            }
        }
        game
    }

    /// Reads the modules that `is_wanted`, and those of them that they declare.
    pub fn read_modules(&mut self, is_wanted: &dyn Fn(&[String]) -> bool) {
        while let Some(index) = self.unread.iter().position(|unread| is_wanted(&unread.module)) {
            let Unread { module, file, children } = self.unread.remove(index);
            self.read(&file, &children, &module);
        }
    }

    /// The module that a file is. If nothing declares it yet, it is read as `assumed`.
    #[cfg(feature = "cli")]
    pub fn adopt(&mut self, file: &Path, assumed: ItemPath) -> ItemPath {
        if let Some(module) = file.canonicalize().ok().and_then(|file| self.files.get(&file)) {
            return module.clone();
        }
        let children = if file.ends_with("mod.rs") { file.with_file_name("") } else { file.with_extension("") };
        self.read(file, &children, &assumed);
        self.read_modules(&|_| true);
        assumed
    }

    /// The module that holds the code generated from this schema file.
    #[cfg(feature = "cli")]
    pub fn generated_module(&self, schema: &Path) -> Option<&ItemPath> {
        let (name, stem) = (schema.file_name()?.to_str()?, schema.file_stem()?.to_str()?);
        let is_its = |mark: &str| mark == stem || mark.contains(&format!(" from {}. ", name.escape_debug()));
        self.generated.iter().find(|(_, mark)| is_its(mark)).map(|(module, _)| module)
    }

    /// Looks for the function at a full path, wherever it is imported from.
    pub fn search(&mut self, path: &[String]) -> Search {
        let (mut search, mut pending, mut seen) = (Search::default(), vec![path.to_vec()], Set::new());
        while let Some(path) = pending.pop() {
            let Some((name, parent)) = path.split_last() else { continue };
            self.read_modules(&|module| parent.starts_with(module));
            // The first segment that is not a known module may be imported into the one before it.
            let known = (1..path.len()).rev().find_map(|len| Some((self.modules.get(&path[..len])?, &path[len..])));
            let Some((module, rest)) = known else {
                search.met_gap |= path[0] == "crate";
                continue;
            };
            search.files.extend_from_slice(&module.files);
            let is_function = rest.len() == 1;
            if is_function && let Some(function) = module.functions.get(name) {
                search.function = Some(function.clone());
                break;
            }
            search.met_gap |= !is_function && module.types.contains(&rest[0]);
            if path.len() < LONGEST_PATH && seen.insert(path.clone()) {
                pending.extend(module.globs.iter().filter(|_| is_function).map(|glob| [glob, rest].concat()));
                pending.extend(module.imports.get(&rest[0]).map(|import| [import, &rest[1..]].concat()));
            }
        }
        search
    }

    fn expect(&mut self, module: &[String], file: PathBuf, children: PathBuf) {
        self.unread.push(Unread { module: module.to_vec(), file, children });
    }

    fn read(&mut self, file: &Path, children: &Path, path: &[String]) {
        let Some(identity) = file.canonicalize().ok().filter(|file| file.is_file()) else { return };
        if self.files.contains_key(&identity) {
            return;
        }
        self.files.insert(identity, path.to_vec());
        let text = match fs::read_to_string(file) {
            Ok(text) => text,
            Err(error) => return self.unreadable.push((file.into(), error.to_string())),
        };
        if text.starts_with(MARKER) {
            return self.generated.push((path.to_vec(), text.lines().take(1).collect()));
        }
        match syn::parse_file(&text) {
            Ok(parsed) => self.add(&parsed.items, file, (file.parent().unwrap_or(file), children), path),
            Err(error) => self.unreadable.push((file.into(), format!("it is not valid Rust ({error})"))),
        }
    }

    /// `#[path]` attributes start from `base`.
    fn add(&mut self, items: &[Item], file: &Path, (base, children): (&Path, &Path), path: &[String]) {
        self.modules.get_or_default(path.to_vec()).files.push(file.into());
        for item in items {
            let module = self.modules.get_or_default(path.to_vec());
            module.types.extend(type_name(item).map(ToString::to_string));
            match item {
                Item::Fn(function) => {
                    let (name, position) = (function.sig.ident.to_string(), function.sig.ident.span().start());
                    // Of two that `cfg` chooses between, either may be the one in a release build.
                    let always_inlined = function.attrs.iter().any(inlines_always)
                        || module.functions.get(&name).is_some_and(|other| other.always_inlined);
                    module.functions.insert(name, Function { file: file.into(), position, always_inlined });
                }
                Item::Use(import) => module.import(&import.tree, path.to_vec()),
                Item::Macro(call) if call.mac.path.segments.last().is_some_and(|it| it.ident == "include_schema") => {
                    let stem = call.mac.parse_body::<syn::LitStr>().ok();
                    self.generated.extend(stem.map(|stem| (path.to_vec(), stem.value())));
                }
                Item::Mod(child) => {
                    let path = [path, &[child.ident.to_string()]].concat();
                    let directory = children.join(child.ident.unraw().to_string());
                    if let Some((_, items)) = &child.content {
                        self.add(items, file, (&directory, &directory), &path);
                    } else if let Some(file) = child.attrs.iter().find_map(path_attribute).map(|it| base.join(it)) {
                        self.expect(&path, file.clone(), file.parent().unwrap_or(base).into());
                    } else {
                        self.expect(&path, directory.with_extension("rs"), directory.clone());
                        self.expect(&path, directory.join("mod.rs"), directory);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Module {
    fn import(&mut self, tree: &UseTree, prefix: ItemPath) {
        match tree {
            UseTree::Path(step) => self.import(&step.tree, follow(prefix, &step.ident)),
            UseTree::Name(leaf) => {
                let path = follow(prefix, &leaf.ident);
                self.imports.extend(path.last().cloned().map(|name| (name, path)));
            }
            UseTree::Rename(leaf) => _ = self.imports.insert(leaf.rename.to_string(), follow(prefix, &leaf.ident)),
            UseTree::Glob(_) => self.globs.push(prefix),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(tree, prefix.clone())),
        }
    }
}

pub fn segments(path: TokenStream) -> ItemPath {
    path.into_iter().filter(|token| matches!(token, TokenTree::Ident(_))).map(|word| word.to_string()).collect()
}

fn follow(mut path: ItemPath, segment: &syn::Ident) -> ItemPath {
    match segment.to_string().as_str() {
        "self" => {}
        "super" => _ = path.pop(),
        "crate" => path.truncate(1),
        name => path.push(name.into()),
    }
    path
}

fn type_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Mod(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        _ => None,
    }
}

/// Also within `cfg_attr`, which is how a game inlines in release builds alone.
fn inlines_always(attribute: &Attribute) -> bool {
    let syn::Meta::List(list) = &attribute.meta else { return false };
    let inside = list.tokens.to_string().replace(' ', "");
    (list.path.is_ident("inline") && inside == "always")
        || (list.path.is_ident("cfg_attr") && inside.contains("inline(always)"))
}

fn path_attribute(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("path"))?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
