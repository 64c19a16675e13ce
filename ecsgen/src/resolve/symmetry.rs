//! Symmetric relations, in which what is said of one end holds for both.

use super::Resolver;
use crate::collections::Set;
use crate::model::{Cardinality, End, OnDespawn, Relation};
use crate::parse::Table;
use crate::parse::keys::relation::{
    ACYCLIC, CARDINALITY, GROUPED, ON_SOURCE_DESPAWN, ON_TARGET_DESPAWN, SOURCE, TARGET,
};
use crate::source::Span;

const HERE: &str = "it is symmetric here";

impl Resolver<'_> {
    /// `symmetric` is the place of that key.
    pub(super) fn make_symmetric(&mut self, relation: &mut Relation, table: &Table, symmetric: Span) {
        let many_to_one = table.word(CARDINALITY).filter(|_| relation.cardinality == Cardinality::ManyToOne);
        let refused = [
            (
                many_to_one.map(|word| word.span),
                "\"many-to-one\"",
                "both ends take as many pairs: use \"one-to-one\", or leave it out for \"many-to-many\"",
            ),
            (table.enabled(ACYCLIC), "`acyclic`", "each of its pairs leads both ways, and so is a cycle"),
            (table.enabled(GROUPED), "`grouped`", "grouping is for sources that share their one target"),
        ];
        for (span, what, help) in refused {
            if let Some(span) = span {
                self.error(span, format!("a symmetric relation cannot be {what}")).related(symmetric, HERE).help(help);
            }
        }
        relation.grouped = false;
        self.share_ends(relation, table, symmetric);
        self.share_policies(relation, table, symmetric);
    }

    fn share_ends(&mut self, relation: &mut Relation, table: &Table, symmetric: Span) {
        let listed = |end: &End| Set::from_iter(end.archetypes.iter().copied());
        match (table.get(SOURCE), table.get(TARGET)) {
            (None, _) => relation.source = relation.target.clone(),
            (Some(_), Some(target)) if listed(&relation.source) != listed(&relation.target) => {
                self.error(target.span, "a symmetric relation takes the same archetypes at both ends")
                    .related(symmetric, HERE)
                    .help("list them all under `source`, and leave `target` out");
            }
            _ => {}
        }
        relation.target = relation.source.clone();
    }

    fn share_policies(&mut self, relation: &mut Relation, table: &Table, symmetric: Span) {
        match (table.word(ON_SOURCE_DESPAWN), table.word(ON_TARGET_DESPAWN)) {
            (Some(_), None) => relation.on_target_despawn = relation.on_source_despawn,
            (Some(word), Some(_)) if relation.on_source_despawn != relation.on_target_despawn => {
                self.error(word.span, "a symmetric relation does the same whichever end is despawned")
                    .related(symmetric, HERE)
                    .help("leave this out: `on_target_despawn` holds for both ends");
            }
            _ if relation.on_target_despawn == OnDespawn::Keep => {}
            _ => relation.on_source_despawn = relation.on_target_despawn,
        }
    }
}
