//! A program written against commit 8fca185, over what that added to the public surface. The only edit that it ever gets
//! is a step from the changelog.
//!
//! Each test compares what it observes with a file in `seen/`, which holds what the release gave.
#![cfg_attr(any(), rustfmt::skip)]
#![allow(warnings, clippy::all, clippy::pedantic, clippy::restriction)]

/// Adds the `Debug` form of each value to a list of lines.
macro_rules! see {
    ($lines:expr; $($value:expr),+ $(,)?) => {{
        let line = [$(format!("{:?}", $value)),+].join(" | ");
        $lines.push(line);
    }};
}

mod ecs { ecsgen_runtime::include_schema!("field"); }
mod cli;
mod logic;
mod world;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Memory { pub last_met: Option<ecs::Entity> }

impl ecsgen_runtime::MapHandles for Memory {
    fn map_handles(&mut self, map: &mut ecsgen_runtime::HandleMap<'_>) {
        if let Some(entity) = &mut self.last_met { map.apply(entity); }
    }
}

/// It is not `Clone`.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Engine(pub u32);

impl Engine {
    pub fn duplicate(&self) -> Self { Self(self.0) }
}

#[track_caller]
fn pin(lines: Vec<String>, name: &str) {
    let text = lines.join("\n") + "\n";
    println!("{text}");
    let path = format!("{}/8fca185/surface/seen/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let expected = std::fs::read_to_string(&path).unwrap();
    for (number, (line, expected)) in (1..).zip(text.lines().zip(expected.lines())) { assert_eq!(line, expected, "{path}:{number}"); }
    assert_eq!(text, expected);
}
