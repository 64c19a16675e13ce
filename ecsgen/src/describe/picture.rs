//! Lays a graph out from top to bottom, for the report to draw.
//!
//! Nodes take the even layers. An edge has a slot of its own in each layer that it crosses, so it hits no node.

use serde_json::{Value, json};

use super::graph::Graph;

/// A larger picture could not be read.
const MOST_NODES: usize = 120;

const CHARACTER_WIDTH: i32 = 8;
const NODE_PADDING: i32 = 20;
const NODE_HEIGHT: i32 = 26;
const LAYER_HEIGHT: i32 = 40;
const GAP: i32 = 12;

/// A node, or a point on an edge.
#[derive(Default)]
struct Slot {
    layer: usize,
    width: i32,
    above: Vec<usize>,
    /// Where its centre is, from the left.
    x: i32,
}

impl Slot {
    fn y(&self) -> i32 {
        GAP + NODE_HEIGHT / 2 + self.layer as i32 * LAYER_HEIGHT
    }
}

/// The edges must lead forward, and come in the order of the nodes that they lead to.
pub fn lay_out(graph: &Graph) -> Value {
    if graph.nodes.len() > MOST_NODES {
        return json!({ "title": graph.title, "nodes": [] });
    }
    let width = |label: &str| label.len() as i32 * CHARACTER_WIDTH;
    let mut slots: Vec<_> =
        graph.nodes.iter().map(|node| Slot { width: width(&node.label) + NODE_PADDING, ..Slot::default() }).collect();
    for &(from, to, _) in &graph.edges {
        slots[to].layer = slots[to].layer.max(slots[from].layer + 2);
    }
    let mut routes = Vec::new();
    for &(from, to, ref label) in &graph.edges {
        let (mut route, end) = (vec![from], slots[to].layer);
        for layer in slots[from].layer + 1..end {
            let width = if layer + 1 == end { width(label) } else { 0 };
            slots.push(Slot { layer, width, above: vec![route[route.len() - 1]], x: 0 });
            route.push(slots.len() - 1);
        }
        slots[to].above.extend(route.last());
        route.push(to);
        routes.push(route);
    }
    place(&mut slots);

    let nodes = graph.nodes.iter().zip(&slots).map(|(node, slot)| {
        let radius = if node.rounded { NODE_HEIGHT / 2 } else { 3 };
        let (left, top) = (slot.x - slot.width / 2, slot.y() - NODE_HEIGHT / 2);
        json!({
            "label": node.label, "x": slot.x, "y": slot.y(),
            "left": left, "top": top, "width": slot.width, "height": NODE_HEIGHT, "radius": radius,
        })
    });
    let edges = graph.edges.iter().zip(&routes).map(|((.., label), route)| {
        let labelled = &slots[route[route.len() - 2]];
        json!({ "path": path(&slots, route), "label": label, "x": labelled.x, "y": labelled.y() })
    });
    json!({
        "title": graph.title,
        "width": slots.iter().map(|slot| slot.x + slot.width / 2 + GAP).max(),
        "height": slots.iter().map(|slot| slot.y() + NODE_HEIGHT / 2 + GAP).max(),
        "nodes": nodes.collect::<Value>(),
        "edges": edges.collect::<Value>(),
    })
}

/// Puts each slot as near as it can be to the middle of those above it.
fn place(slots: &mut [Slot]) {
    for layer in 0..=slots.iter().map(|slot| slot.layer).max().unwrap_or(0) {
        let middle =
            |slot: &Slot| slot.above.iter().map(|&it| slots[it].x).sum::<i32>() / slot.above.len().max(1) as i32;
        let members = slots.iter().enumerate().filter(|(_, slot)| slot.layer == layer);
        let mut members: Vec<_> = members.map(|(index, slot)| (middle(slot), index)).collect();
        members.sort_unstable();
        let (mut free_from, mut pushed) = (i32::MIN / 2, 0);
        for &(wanted, index) in &members {
            let slot = &mut slots[index];
            slot.x = wanted.max(free_from + slot.width / 2);
            free_from = slot.x + slot.width / 2 + GAP;
            pushed += slot.x - wanted;
        }
        members.iter().for_each(|&(_, index)| slots[index].x -= pushed / members.len() as i32);
    }
    let left = slots.iter().map(|slot| slot.x - slot.width / 2).min().unwrap_or(0);
    slots.iter_mut().for_each(|slot| slot.x += GAP - left);
}

/// Curves between the layers, and runs straight down past nodes.
fn path(slots: &[Slot], route: &[usize]) -> String {
    let reach = |slot: &Slot| if slot.layer.is_multiple_of(2) { NODE_HEIGHT / 2 } else { 0 };
    let mut path = String::new();
    for step in route.windows(2) {
        let (from, to) = (&slots[step[0]], &slots[step[1]]);
        let (top, bottom) = (from.y() + reach(from), to.y() - reach(to));
        let (command, middle) = (if path.is_empty() { 'M' } else { 'L' }, (top + bottom) / 2);
        path += &format!("{command}{0} {top}C{0} {middle} {1} {middle} {1} {bottom}", from.x, to.x);
    }
    path
}
