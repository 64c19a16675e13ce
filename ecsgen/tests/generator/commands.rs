//! The command line itself.

use serde_json::{Value, json};

use crate::sandbox::{Run, SHIP, Sandbox};

#[test]
fn exit_status_tells_wrong_input_from_wrong_usage() {
    let sandbox = Sandbox::with(SHIP);
    assert_eq!(sandbox.check().succeeds().stderr, "");
    sandbox.run(&["check", "absent.toml"]).fails_with("cannot read `absent.toml`");
    for arguments in [&[][..], &["check"], &["generate", "ecs.toml"], &["completions", "teletype"]] {
        assert_eq!(sandbox.run(arguments).status, 2);
    }
}

#[test]
fn warnings_do_not_fail() {
    assert!(Sandbox::with("[tags.Lost]").check().succeeds().stderr.starts_with("warning: `Lost` is unused"));
}

#[test]
fn every_help_has_examples() {
    let sandbox = Sandbox::with("");
    for command in
        ["new", "stubs", "generate", "check", "explain", "graph", "report", "diff", "json-schema", "completions"]
    {
        assert!(sandbox.run(&[command, "--help"]).succeeds().stdout.contains("Examples:"));
    }
    assert!(sandbox.run(&["--help"]).succeeds().stdout.contains("Examples:"));
}

#[test]
fn json_columns_count_characters() {
    let expected = json!({
        "severity": "error",
        "message": "cannot find a type named `f23`",
        "location": { "file": "ecs.toml", "line": 1, "column": 35, "end_line": 1, "end_column": 40 },
        "related": [],
        "help": "did you mean `f32`?",
    });
    assert_eq!(Sandbox::with("resources.R = { doc = 'é', type = 'f23' }").diagnostics(), [expected]);
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::with("wrong = 1");
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(&["check", "ecs.toml"]);
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stderr.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let sandbox = Sandbox::with("wrong = 1");
    for (arguments, status) in [(&["json-schema"][..], 0), (&["completions", "bash"], 0), (&["check", "ecs.toml"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(arguments);
        assert_eq!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code(), Some(status));
    }
}

#[test]
fn the_json_schema_describes_keys() {
    let schema: Value = serde_json::from_str(&Sandbox::with("").run(&["json-schema"]).succeeds().stdout).unwrap();
    let system = &schema["properties"]["systems"]["items"];
    assert_eq!(system["required"], json!(["name"]));
    assert_eq!(system["additionalProperties"], false);
    assert_eq!(system["properties"]["kind"]["enum"], json!(["chunk", "exclusive"]));
    assert!(system["properties"]["every"]["description"].is_string());
}

#[test]
fn completions_know_the_commands() {
    assert!(Sandbox::with("").run(&["completions", "zsh"]).succeeds().stdout.contains("json-schema"));
}
