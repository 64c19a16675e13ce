//! The HTML page. The template escapes all that it is given.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tera::{Context, Tera};

use super::excerpts::{Code, declaration};
use super::picture::lay_out;
use super::{Entry, entries, graph, schedule, summary};
use crate::emit::emit;
use crate::model::{Access, Model};
use crate::parse::Schema;
use crate::plan::Plan;
use crate::source::Sources;

const TEMPLATE: &str = include_str!("../../templates/report.html.tera");

/// A larger matrix could not be read.
const MOST_CELLS: usize = 100_000;

pub fn page(plan: &Plan, schema: &Schema, sources: &Sources, file_name: &str) -> Result<String, tera::Error> {
    let (model, files) = (plan.model, emit(plan, file_name));
    let code = Code::new(&files);
    let item = |entry: &Entry| {
        json!({
            "name": entry.header.name.as_str(),
            "doc": entry.header.doc.as_deref().unwrap_or_default().trim(),
            "facts": entry.labelled_facts().map(|(label, text)| json!({ "label": label, "text": text })).collect::<Value>(),
            "declaration": declaration(entry, schema, sources),
            "code": code.of(entry).iter().map(|(file, text)| json!({ "file": file, "text": text })).collect::<Value>(),
        })
    };
    let entries = entries(plan, None);
    let sections = entries.chunk_by(|a, b| a.kind == b.kind);
    let sections = sections
        .map(|all| json!({ "name": all[0].kind.words().0, "entries": all.iter().map(item).collect::<Value>() }));
    let relations = model.relations.values().map(|relation| lay_out(&graph::relation(model, relation)));
    let page = json!({
        "title": file_name,
        "doc": model.world.doc.as_deref().unwrap_or_default().trim(),
        "summary": summary(model),
        "galleries": [
            {
                "name": "schedule",
                "legend": "An arrow leads to a system that must wait, and names what the two both use.",
                "pictures": graph::stages(model).iter().map(lay_out).collect::<Value>(),
            },
            { "name": "links", "legend": "Each relation leads from its sources to its targets.", "pictures": relations.collect::<Value>() },
        ],
        "matrix": matrix(model),
        "sections": sections.collect::<Value>(),
    });
    Tera::one_off(TEMPLATE, &Context::from_serialize(&page)?, true)
}

fn matrix(model: &Model) -> Value {
    let borrows: Vec<_> = model.systems.values().map(|system| (system, system.borrows(model))).collect();
    let columns: BTreeSet<_> = borrows.iter().flat_map(|(_, borrows)| borrows.keys()).collect();
    if borrows.len() * columns.len() > MOST_CELLS {
        return json!({ "rows": [] });
    }
    let rows = borrows.iter().map(|(system, borrows)| {
        let cells = columns.iter().map(|item| match borrows.get(item) {
            _ if matches!(system.kind, crate::model::SystemKind::Exclusive) => "W",
            Some(Access::Write) => "W",
            Some(Access::Read) => "R",
            None => "",
        });
        json!({ "name": system.header.name.as_str(), "cells": cells.collect::<Value>() })
    });
    let names = columns.iter().map(|&&item| schedule::name(model, item));
    json!({ "columns": names.collect::<Value>(), "rows": rows.collect::<Value>() })
}
