//! No name of the generator's collides with a schema's.
//!
//! The names are harvested from the output for a schema with every kind of system, and from the runtime's macros. The
//! same schema then gets an item for each name, in each role in turn, and is compiled.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::package::{Package, text};

/// Its own names start with `zz`. Each `@role` stands for the names that have that role, as members of a list.
const SCHEMA: &str = r#"
enums.ZzEnum.variants = [@variants { name = "ZzVariant", fields = { @fields zz = "u8" } }]
partitions.ZzMode.states = ["ZzIdle", { name = "ZzBusy", components = ["ZzTimer"] }]
partitions.ZzFlag = { states = [@states "ZzOff", { name = "ZzOn", components = ["ZzFuel"] }], storage = "flag" }
archetypes.ZzThing.components = [@components "ZzPlace", "ZzName", "ZzAim", "ZzWide"]
archetypes.ZzThing.optional = [@tags "ZzShield"]
archetypes.ZzThing.partitions = ["ZzMode", "ZzFlag"]
relations.ZzLink = { type = "u8", acyclic = true }
events.ZzEvent = { type = "ZzEnum", outgoing = true }
resources.ZzTotal.type = "f32"
components.ZzPlace = { fields = { x = "f32", y = "f32" }, interpolate = true }
components.ZzWide = { fields = { @fields zz = "u8" }, layout = "split" }
components.ZzName.type = "String"
components.ZzAim.type = "Option<Entity>"
components.ZzShield.type = "f32"
components.ZzTimer.type = "f32"
components.ZzFuel.type = "f32"
queries.zz_query = { read = [@components "ZzPlace"], near = { by = "ZzPlace", cell = 1.0 } }
systems = [
    @systems
    { name = "zz_rows", write = [@components @resources "ZzWide"], read = [@tags? "ZzShield?", "ZzAim.ZzPlace"] },
    { name = "zz_rare", write = [@components "ZzPlace", "ZzEvent"], rare_effects = true, spawn = ["ZzThing"] },
    { name = "zz_watch", read = [@components "ZzName"], changed = ["ZzPlace"], removed = ["ZzShield"] },
    { name = "zz_threads", write = [@components "ZzPlace"], parallel = true, sum = ["ZzTotal"] },
    { name = "zz_chunk", kind = "chunk", write = [@components "ZzPlace"] },
    { name = "zz_once", queries = ["zz_query"], read = [@resources "ZzEvent", "ZzLink"] },
    { name = "zz_observe", on = "despawn", read = [@components "ZzName"] },
    { name = "zz_link", pair = "ZzLink", source.write = [@components "ZzName"], target.read = ["ZzPlace"] },
    { name = "zz_down", pair = "ZzLink", order = "targets-first", source.read = [@components "ZzName"] },
    { name = "zz_near", pair = { near = "ZzPlace", within = 1.0 }, source = { read = ["ZzPlace"], write = [@components "ZzWide"] }, target.read = ["ZzPlace"] },
]
"#;

const FEATURES: &str = r#"features = ["snapshot", "save", "prefabs", "parallel"]"#;

/// As the manual lists them.
const RESERVED: &str = "world entity id string vec option self";
const PRIMITIVES: &str = "bool char str f32 f64 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";
const RESERVED_IN_CONTEXTS: &str = "time rng commands removed";

/// A role, and the TOML that declares an item in it.
type Role = (&'static str, &'static str);

/// These become locals, fields and modules, and get every name.
const ROLES_OF_VALUES: [Role; 3] = [
    ("components", "components.{} = { type = 'f32', layout = 'split' }"),
    ("resources", "resources.{}.type = 'u8'"),
    ("members", ""),
];

/// These get the names that start with a capital.
const ROLES_OF_TYPES: [Role; 3] = [
    ("tags", "tags.{}.transient = false"),
    ("archetypes", "archetypes.{}.components = ['ZzPlace', 'ZzName']"),
    ("queries", "queries.{}.read = ['ZzPlace']"),
];

/// The identifiers that are looked up in a scope, and not behind a `.` or a path.
fn unqualified(code: &str) -> Vec<String> {
    let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    let code = String::from_iter(lines.flat_map(|line| line.split('"').step_by(2).chain(["\n"])));
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts = (1..code.len()).filter(|&at| {
        let before = &code[..at];
        code[at..].starts_with(|c: char| c.is_ascii_alphabetic())
            && !before.ends_with(|c| is_in_word(c) || ".'$@".contains(c))
            && (!before.ends_with("::") || before.ends_with("Self::"))
    });
    starts.filter_map(|at| code[at..].split(|c| !is_in_word(c)).next().map(String::from)).collect()
}

fn rust_files(folder: &Path) -> Vec<String> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![fs::read_to_string(path).unwrap()] })
        .collect()
}

fn runtime_macros() -> String {
    let files = rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../runtime/src"));
    let macros = files.iter().flat_map(|file| file.split("#[macro_export]").skip(1));
    macros.filter_map(|rest| rest.split("\n}\n").next()).collect()
}

fn schema(world: &str, (role, declaration): Role, names: &[&str]) -> String {
    let each = |wanted: &str, form: &str| -> String {
        names.iter().filter(|_| role == wanted).map(|name| form.replace("{}", name)).collect()
    };
    let lists = [
        ("@components", each("components", "'{}', ")),
        ("@tags?", each("tags", "'{}?', ")),
        ("@tags", each("tags", "'{}', ")),
        ("@resources", each("resources", "'{}', ")),
        ("@variants", each("members", "'{}', ")),
        ("@states", each("archetypes", "'{}', ")),
        ("@fields", each("members", "{} = 'u8', ")),
        ("@systems", each("members", "{ name = '{}', read = ['ZzName'] },\n")),
    ];
    let schema = lists.iter().fold(SCHEMA.to_owned(), |schema, (mark, list)| schema.replace(mark, list));
    format!("world = {{ {FEATURES}, {world} }}{schema}{}", each(role, &format!("{declaration}\n")))
}

/// One for each Rust spelling, with a capital if the output has it so.
fn harvest(package: &Package) -> Vec<String> {
    let mut code = runtime_macros();
    code.extend(('A'..='Z').flat_map(|letter| [' ', letter, ' ']));
    for world in ["kind = 'game'", "kind = 'module'"] {
        package.write("harvest.toml", &schema(world, ("", ""), &[]));
        package.ecsgen("generate harvest.toml --out harvest");
        code.extend(rust_files(&package.path("harvest")));
    }
    let mut names = BTreeMap::new();
    for name in unqualified(&code) {
        let is_reserved = RESERVED.split(' ').any(|reserved| reserved == name.to_snake_case());
        if !(is_reserved || name.to_lowercase().contains("zz") || name.ends_with('_')) {
            let known: &mut String = names.entry(name.to_upper_camel_case().to_lowercase()).or_default();
            let is_type =
                name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase));
            if is_type {
                *known = name;
            } else if known.is_empty() {
                *known = name.to_snake_case();
            }
        }
    }
    let is_primitive = |name: &str| PRIMITIVES.split(' ').any(|primitive| primitive == name);
    let names = names.into_values().map(|name| if is_primitive(&name) { name.to_upper_camel_case() } else { name });
    names.collect()
}

#[test]
fn every_name_in_the_output_can_be_a_name_in_the_schema() {
    let package = Package::new("harvested");
    package.write("blank/Cargo.toml", "");
    package.write("src/lib.rs", "");
    let harvested = harvest(&package);
    let all = Vec::from_iter(harvested.iter().map(String::as_str));
    assert!(
        ["Schema", "Host", "stores", "structure"].iter().all(|name| all.iter().any(|it| it.eq_ignore_ascii_case(name))),
        "{all:?}"
    );
    let capitals = Vec::from_iter(all.iter().copied().filter(|name| name.starts_with(char::is_uppercase)));

    let mut root = String::from("#![deny(warnings)]\n");
    let roles =
        ROLES_OF_VALUES.map(|role| (role, &all)).into_iter().chain(ROLES_OF_TYPES.map(|role| (role, &capitals)));
    for (role @ (name, _), names) in roles {
        let is_in_context = ["resources", "queries"].contains(&name);
        let is_free = |it: &&str| {
            !is_in_context || !RESERVED_IN_CONTEXTS.split(' ').any(|reserved| reserved == it.to_snake_case())
        };
        let names = Vec::from_iter(names.iter().copied().filter(is_free));

        let path = format!("src/{name}/ecs.toml");
        package.write(&path, &schema(&format!("systems = 'crate::{name}::systems'"), role, &names));
        package.ecsgen(&format!("generate {path} --out src/{name}/ecs"));
        let stubs = package.ecsgen(&format!("stubs {path} --ecs crate::{name}::ecs --package blank"));
        package.write(&format!("src/{name}/systems.rs"), &stubs);
        root += &format!("pub mod {name} {{ pub mod ecs; mod systems; }}\n");

        // A module's generic code has parameters, but no loops, so only types are at stake.
        let module = format!("module_of_{name}");
        let names = Vec::from_iter(names.into_iter().filter(|it| capitals.contains(it)));
        package.add_library(&module);
        package.write(&format!("{module}/src/lib.rs"), "#![deny(warnings)]\npub mod ecs;\nmod systems;\n");
        package.write(&format!("{module}/ecs.toml"), &schema("kind = 'module'", role, &names));
        package.ecsgen(&format!("generate {module}/ecs.toml --out {module}/src/ecs"));
        package.write(
            &format!("{module}/src/systems.rs"),
            &package.ecsgen(&format!("stubs {module}/ecs.toml --package blank")),
        );
    }
    package.write("src/lib.rs", &root);
    let output = package.cargo("check");
    assert!(output.status.success(), "{}", text(&output.stderr));
}
