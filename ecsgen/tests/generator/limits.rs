//! Oversized schemas get a refusal that names the limit, under a cap on memory and time.

use crate::sandbox::Sandbox;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn names(prefix: &str, count: usize) -> String {
    format!("[{}]", lines(count, |index| format!("'{prefix}{index}',")))
}

#[track_caller]
fn refuses(schema: String, message: &str) {
    Sandbox::with(schema).check_capped().fails_with(message);
}

#[track_caller]
fn accepts(schema: String) {
    Sandbox::with(schema).check_capped().succeeds();
}

#[test]
fn files() {
    refuses("#".repeat((4 << 20) + 1), "may hold 4 MiB");
    let sandbox = Sandbox::with("world.include = ['f0']");
    for index in 0..300 {
        sandbox.write(
            &format!("f{index}"),
            if index < 20 { format!("world.include = ['f{}']", index + 1) } else { String::new() },
        );
    }
    sandbox.check_capped().fails_with("includes may nest 16 deep");
    sandbox.write("ecs.toml", format!("world.include = {}", names("f", 300)));
    sandbox.check_capped().fails_with("may have 256 files");
}

#[test]
fn deep_syntax_does_not_overflow_the_stack() {
    refuses(format!("a = {}", "[".repeat(100_000)), "invalid TOML");
    let dotted = vec!["a"; 70].join(".");
    refuses(format!("{}b = 1{}", format!("{dotted} = {{").repeat(70), "}".repeat(70)), "error");
    let typed = |ty: String| format!("resources.R.type = {ty:?}");
    refuses(typed(format!("{}u8{}", "Vec<".repeat(200), ">".repeat(200))), "nest 32 deep");
    refuses(typed(format!("{}u8", "&".repeat(1000))), "cannot keep the reference");
    refuses(typed(format!("{}u8", "&'static ".repeat(100))), "nest 32 deep");
    refuses(typed(format!("{}u8", "&".repeat(100_000))), "1024 bytes");
    for expression in [format!("{}1", "-".repeat(1000)), format!("{}1{}", "{".repeat(500), "}".repeat(500))] {
        accepts(format!("resources.R = {{ type = 'i8', default.rust = '{expression}' }}"));
    }
}

#[test]
fn declared_types() {
    let chain = |count, ty: fn(usize) -> String| {
        lines(count, |index| format!("types.T{index}.fields.a = '{}'", ty(index + 1)))
            + &format!("types.T{count}.path = 'u8'")
    };
    accepts(chain(20, |next| format!("T{next}")));
    refuses(chain(4000, |next| format!("T{next}")), "nest 32 deep");
    refuses(chain(10, |next| format!("(T{next}, T{next}, T{next}, T{next})")), "more than 4096 types");
    refuses("resources.R.type = '[u8; 65537]'".into(), "from 1 to 65536");
    refuses("resources.R.type = '[[u8; 65536]; 65536]'".into(), "larger than 1 MiB");
}

#[test]
fn counts() {
    accepts(format!("resources.{} = {{}}", "A".repeat(64)));
    refuses(format!("resources.{} = {{}}", "A".repeat(65)), "64 characters");
    accepts(lines(4096, |index| format!("events.E{index} = {{}}")));
    refuses(lines(4097, |index| format!("events.E{index} = {{}}")), "4096 events");
    refuses(lines(4097, |index| format!("[[systems]]\nname = 's{index}'")), "4096 systems");
    accepts(format!("partitions.P.states = {}", names("S", 255)));
    refuses(format!("partitions.P.states = {}", names("S", 256)), "255 states");
    refuses("archetypes.A.capacity = 1_000_000_000".into(), "from 0 to 16777216");
    refuses(
        lines(40, |index| format!("archetypes.A{}.extends = 'A{index}'", index + 1)) + "[archetypes.A0]",
        "32 deep",
    );
    refuses(format!("[[systems]]\nname = 's'\nqueries = {}", names("q", 65)), "64 queries");
    refuses(lines(150, |index| format!("resources.R{index}.type = 'Nope'")), "and 50 more");
}

#[test]
fn tables() {
    let world = |partitions, archetypes| {
        lines(partitions, |index| format!("partitions.P{index}.states = ['On', 'Off']"))
            + &lines(archetypes, |index| {
                format!("archetypes.A{index} = {{ optional = '*', partitions = {} }}", names("P", partitions))
            })
    };
    accepts(world(8, 15));
    refuses(world(9, 1), "more than 256 tables");
    refuses(world(100, 1), "more than 256 tables");
    refuses(world(8, 16), "4000 tables");
    refuses(world(8, 15) + &lines(300, |index| format!("tags.T{index} = {{}}")), "components in all");
    refuses(world(8, 15) + &lines(600, |index| format!("queries.q{index} = {{}}")), "tables in all");
}

#[test]
fn a_long_default_is_written_once() {
    let long = |marker: u32| format!("[{marker}{}]", ", 1".repeat(99));
    let schema =
        format!(
            "components.Path.type = 'Vec<u32>'
        components.Map.fields = {{ size = 'u8', tiles = {{ type = 'Vec<u32>', default = {} }} }}
        components.Own = {{ extern = 'Route', default.stops = {} }}
        types.Route.fields.stops = 'Vec<u32>'
        archetypes.Base = {{ abstract = true, components = ['Path', 'Map', 'Own'], defaults.Path = {} }}\n",
            long(70_001),
            long(70_002),
            long(70_003),
        ) + &lines(100, |index| format!("archetypes.A{index} = {{ extends = 'Base', defaults.Map.size = {index} }}"));
    let output: String = Sandbox::with(schema).generated().into_values().collect();
    assert_eq!(["70001", "70002", "70003"].map(|marker| output.matches(marker).count()), [1, 1, 1]);
}
