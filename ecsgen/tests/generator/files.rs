//! Encodings, ways to spell the same TOML, and includes.

use crate::sandbox::{SHIP, Sandbox};

const PLAIN: &str = r#"
[components.Position]
doc = """
Two
lines"""
fields = { y = "f32", x = { type = "f32", default = 1 } }

[tags.Hidden]

[archetypes.Ship]
components = ["Position"]
optional = ["Hidden"]

[[systems]]
name = "drift"
write = ["Position"]
"#;

const REARRANGED: &str = r#"
systems = [{ write = ["Position"], name = "drift" }]
archetypes.Ship = { optional = ["Hidden"], components = ["Position"] }
tags = { "Hidden" = {} }

[components]
Position.fields.y.type = 'f32'
Position.fields.x.default = 1.0
Position.fields.x.type = "f32"
Position.doc = "Two\nlines"
"#;

#[test]
fn spelling_does_not_change_the_output() {
    let expected = Sandbox::with(PLAIN).generated();
    for variant in [REARRANGED.to_owned(), format!("\u{feff}{PLAIN}"), PLAIN.replace('\n', "\r\n")] {
        assert_eq!(Sandbox::with(variant).generated(), expected);
    }
}

#[test]
fn other_encodings_are_named() {
    for text in [PLAIN.to_owned(), format!("\u{feff}{PLAIN}")] {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            Sandbox::with(text.encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>()).check().fails_with("UTF-16");
        }
    }
    Sandbox::with(b"[world]\ndoc = \"caf\xe9\"").check().fails_with("line 2 is not valid UTF-8");
}

#[test]
fn includes_are_read_once_and_first() {
    let system = |name| format!("[[systems]]\nname = '{name}'\nwrite = ['Hull']\n");
    let sandbox = Sandbox::with(format!("world.include = ['d é/a.toml', 'ship.toml']\n{}", system("a_root")));
    sandbox.write("d é/a.toml", format!("world.include = ['../ship.toml']\n{}", system("included")));
    sandbox.write("ship.toml", SHIP);
    let in_one_file = Sandbox::with(format!("{SHIP}{}{}", system("included"), system("a_root")));
    // An item's doc names the file that declares it.
    let code = |sandbox: &Sandbox| {
        let text = String::from_iter(sandbox.generated().into_values());
        Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("///")).map(str::to_owned))
    };
    assert_eq!(code(&sandbox), code(&in_one_file));
}

#[test]
fn a_conflict_between_files_shows_both() {
    let sandbox = Sandbox::with("world.include = ['ship.toml']\n[tags.Hull]");
    sandbox.write("ship.toml", SHIP);
    sandbox.check().fails_with("declared twice").fails_with("ecs.toml:2:7").fails_with("ship.toml:2:13");
}

#[test]
fn bad_includes_are_refused() {
    let sandbox = Sandbox::with("world.include = ['other.toml']");
    sandbox.write("other.toml", "world.include = ['ecs.toml']");
    sandbox.check().fails_with("`ecs.toml` includes itself");
    sandbox.write("other.toml", "world.tick_rate = 30");
    sandbox.check().fails_with("only the root schema file can set `world.tick_rate`");
    Sandbox::with("world.include = ['.']").check().fails_with("not a regular file");
}
