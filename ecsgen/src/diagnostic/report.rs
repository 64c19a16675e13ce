//! Diagnostics shown on the source that they are about.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Diagnostics, Severity};
use crate::collections::{Set, sort_by_key};
use crate::limits;
use crate::source::Sources;

/// All that a run has to say about a schema.
#[derive(Debug)]
pub struct Report {
    pub sources: Sources,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    omitted: usize,
}

impl Report {
    pub fn new(sources: Sources, diagnostics: Diagnostics) -> Self {
        let Diagnostics { mut kept, errors, warnings } = diagnostics;
        let mut omitted = errors.saturating_sub(limits::DIAGNOSTICS);
        if errors > 0 {
            // Beside errors, a warning is usually a consequence of one.
            kept.retain(|diagnostic| diagnostic.severity == Severity::Error);
        } else {
            omitted = warnings.saturating_sub(limits::DIAGNOSTICS);
        }
        sort_by_key(&mut kept, |diagnostic| diagnostic.span);
        Self { sources, diagnostics: kept, omitted }
    }

    /// Each diagnostic is followed by a blank line.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut text = String::new();
        for diagnostic in &self.diagnostics {
            text += &renderer.render(&[self.group(diagnostic)]);
            text += "\n\n";
        }
        if self.omitted > 0 {
            text += &format!("and {} more\n\n", self.omitted);
        }
        text
    }

    fn group<'a>(&'a self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&diagnostic.message));
        let primary = diagnostic.span.map(|span| (AnnotationKind::Primary, span, None));
        let related = diagnostic.related.iter().map(|(span, label)| (AnnotationKind::Context, *span, Some(&**label)));
        let marks: Vec<_> = primary.into_iter().chain(related).collect();
        let mut shown = Set::new();
        for file in marks.iter().map(|(_, span, _)| span.file).filter(|&file| shown.insert(file)) {
            let source = &self.sources.files[file];
            let annotations = marks
                .iter()
                .filter(|(_, span, _)| span.file == file)
                .map(|&(kind, span, label)| kind.span(source.first_line_of(span)).label(label));
            let path = source.path.display().to_string();
            group = group.element(Snippet::source(&source.text).path(path).annotations(annotations));
        }
        // Help can quote the schema, and unlike a title it is printed unescaped.
        let help = diagnostic.help.iter().map(|help| Level::HELP.message(help.replace(char::is_control, " ")));
        group.elements(help)
    }
}
