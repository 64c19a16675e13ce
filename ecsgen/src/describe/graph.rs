//! The schedule and the relations as graphs. Their text is names from the schema, which need no escaping.

use std::collections::BTreeMap;

use super::items::{cardinality, end};
use super::schedule::{StageConflicts, when};
use crate::model::{Idx, Model, Relation};

pub struct Graph {
    pub title: String,
    pub nodes: Vec<Node>,
    /// Each leads from one position in `nodes` to another, and may have a label.
    pub edges: Vec<(usize, usize, String)>,
}

pub struct Node {
    pub label: String,
    pub rounded: bool,
}

/// A graph for each stage that has systems. Edges lead forward.
pub fn stages(model: &Model) -> Vec<Graph> {
    let graphs = model.stages.iter().filter_map(|(id, stage)| {
        let conflicts = StageConflicts::new(model, id);
        let first = conflicts.systems().next()?.index();
        let nodes = conflicts
            .systems()
            .map(|id| Node { label: model.qualified_name(&model.systems[id].header), rounded: false });
        let edges = conflicts.direct().into_iter();
        let edges = edges.map(|wait| (wait.earlier.index() - first, wait.later.index() - first, conflicts.label(wait)));
        let title = format!("{}, {}", stage.header.name, when(stage));
        Some(Graph { title, nodes: nodes.collect(), edges: edges.collect() })
    });
    graphs.collect()
}

/// All relations in one graph, with one node for each archetype.
pub fn relations(model: &Model) -> Option<Graph> {
    let mut graph = Graph { title: "Relations".into(), nodes: Vec::new(), edges: Vec::new() };
    let mut archetypes = BTreeMap::new();
    for relation in model.relations.values() {
        let symmetric = if relation.symmetric { ", symmetric" } else { "" };
        let hub = graph.add(format!("{}, {}{symmetric}", relation.header.name, cardinality(relation)), true);
        for (declared, is_source) in [(&relation.source, true), (&relation.target, false)] {
            for name in end(model, declared) {
                let node = *archetypes.entry(name).or_insert_with(|| graph.add(name.into(), false));
                graph.edges.push(if is_source { (node, hub, String::new()) } else { (hub, node, String::new()) });
            }
        }
    }
    (!model.relations.is_empty()).then_some(graph)
}

/// One relation, with a node for each archetype at each end, so that edges lead forward.
pub fn relation(model: &Model, relation: &Relation) -> Graph {
    let mut graph = Graph { title: cardinality(relation).into(), nodes: Vec::new(), edges: Vec::new() };
    let sources: Vec<_> = end(model, &relation.source).into_iter().map(|name| graph.add(name.into(), false)).collect();
    let hub = graph.add(relation.header.name.to_string(), true);
    graph.edges.extend(sources.into_iter().map(|source| (source, hub, String::new())));
    for name in end(model, &relation.target) {
        let target = graph.add(name.into(), false);
        graph.edges.push((hub, target, String::new()));
    }
    graph
}

impl Graph {
    fn add(&mut self, label: String, rounded: bool) -> usize {
        self.nodes.push(Node { label, rounded });
        self.nodes.len() - 1
    }
}

/// Nodes go by number, since a name may be a keyword of the language. The first `stages` graphs run in that order.
pub fn mermaid(graphs: &[Graph], stages: usize) -> String {
    let mut lines = vec!["flowchart TB".to_owned()];
    for (number, graph) in graphs.iter().enumerate() {
        lines.push(format!("  subgraph g{number}[\"{}\"]", graph.title));
        lines.extend(graph.nodes.iter().enumerate().map(|(node, Node { label, rounded })| match rounded {
            true => format!("    g{number}n{node}([\"{label}\"])"),
            false => format!("    g{number}n{node}[\"{label}\"]"),
        }));
        lines.extend(graph.edges.iter().map(|(from, to, label)| match label.is_empty() {
            true => format!("    g{number}n{from} --> g{number}n{to}"),
            false => format!("    g{number}n{from} -->|\"{label}\"| g{number}n{to}"),
        }));
        lines.push("  end".into());
    }
    lines.extend((1..stages).map(|stage| format!("  g{} -.-> g{stage}", stage - 1)));
    lines.join("\n") + "\n"
}

/// See [`mermaid`].
pub fn dot(graphs: &[Graph], stages: usize) -> String {
    let mut lines = vec!["digraph {".to_owned(), "  compound=true".into(), "  node [shape=box]".into()];
    for (number, graph) in graphs.iter().enumerate() {
        lines.extend([format!("  subgraph cluster_{number} {{"), format!("    label=\"{}\"", graph.title)]);
        lines.extend(graph.nodes.iter().enumerate().map(|(node, Node { label, rounded })| {
            format!("    g{number}n{node} [label=\"{label}\"{}]", if *rounded { ", style=rounded" } else { "" })
        }));
        lines.extend(graph.edges.iter().map(|(from, to, label)| match label.is_empty() {
            true => format!("    g{number}n{from} -> g{number}n{to}"),
            false => format!("    g{number}n{from} -> g{number}n{to} [label=\"{label}\"]"),
        }));
        lines.push("  }".into());
    }
    for (earlier, later) in (0..stages).zip(1..stages) {
        let last = graphs[earlier].nodes.len() - 1;
        lines.push(format!(
            "  g{earlier}n{last} -> g{later}n0 [style=dashed, ltail=cluster_{earlier}, lhead=cluster_{later}]"
        ));
    }
    lines.join("\n") + "\n}\n"
}
