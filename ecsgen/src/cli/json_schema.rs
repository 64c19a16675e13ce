//! `ecsgen json-schema`.

use clap::Args;
use serde_json::{Map, Value, json};

use super::{Reported, terminal};
use crate::parse::grammar::{Grammar, KeyRule};
use crate::parse::keys;

const EXAMPLES: &str = "\
Examples:
  ecsgen json-schema > ecsgen.schema.json

Editors that use Taplo pick it up from this first line in a schema:
  #:schema ./ecsgen.schema.json";

/// Print a JSON Schema of the schema language, for completion and hover text in editors
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments;

impl Arguments {
    pub(super) fn run(self) -> Result<(), Reported> {
        terminal::print(text())
    }
}

pub fn text() -> String {
    let mut root = translate(&keys::SCHEMA);
    root["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    root["title"] = json!("ecsgen schema");
    format!("{root:#}\n")
}

fn translate(grammar: &Grammar) -> Value {
    match grammar {
        Grammar::Text => json!({ "type": "string" }),
        Grammar::Flag => json!({ "type": "boolean" }),
        Grammar::Number => json!({ "type": "number" }),
        Grammar::Count(min, max) => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Grammar::Choice(choices) => json!({ "type": "string", "enum": choices }),
        Grammar::List(member) => json!({ "type": "array", "items": translate(member), "uniqueItems": true }),
        Grammar::Map(member) => json!({ "type": "object", "additionalProperties": translate(member) }),
        Grammar::Record(record) => {
            let properties: Map<String, Value> = record.keys().map(property).collect();
            let mut object = json!({ "type": "object", "properties": properties, "additionalProperties": false });
            let required: Vec<_> = record.keys().filter(|key| key.required).map(|key| key.name).collect();
            if !required.is_empty() {
                object["required"] = json!(required);
            }
            object
        }
        Grammar::Either(grammars) => json!({ "anyOf": grammars.iter().map(translate).collect::<Value>() }),
        Grammar::Any => json!({}),
    }
}

fn property(key: &KeyRule) -> (String, Value) {
    let mut schema = translate(&key.grammar);
    schema["description"] = json!(key.doc);
    (key.name.to_owned(), schema)
}
