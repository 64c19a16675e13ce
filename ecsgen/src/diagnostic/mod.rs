//! Errors and warnings, gathered so that one run reports them all.

mod report;

pub use report::Report;

use crate::limits;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` where there is no text to point at.
    pub span: Option<Span>,
    /// Other places that take part, each with its label.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    pub fn error(&mut self, span: impl Into<Option<Span>>, message: impl Into<String>) -> Draft<'_> {
        self.errors += 1;
        self.add(self.errors, Severity::Error, span.into(), message.into())
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) -> Draft<'_> {
        self.warnings += 1;
        self.add(self.warnings, Severity::Warning, Some(span), message.into())
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    fn add(&mut self, ordinal: usize, severity: Severity, span: Option<Span>, message: String) -> Draft<'_> {
        if ordinal > limits::DIAGNOSTICS {
            return Draft(None);
        }
        self.kept.push(Diagnostic { severity, message, span, related: Vec::new(), help: None });
        Draft(self.kept.last_mut())
    }
}

/// Adds detail to the latest diagnostic, unless that is past the limit.
pub struct Draft<'a>(Option<&'a mut Diagnostic>);

impl Draft<'_> {
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        if let Some(diagnostic) = &mut self.0 {
            diagnostic.related.push((span, label.into()));
        }
        self
    }

    /// The first help given is the one shown.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        if let Some(diagnostic) = &mut self.0 {
            diagnostic.help.get_or_insert(text.into());
        }
        self
    }

    pub fn help_if_any(self, text: Option<String>) -> Self {
        text.into_iter().fold(self, Self::help)
    }

    /// Offers the candidate that `written` is most likely a typo of, if there is one.
    pub fn suggest<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        if self.0.is_none() || written.len() > 2 * limits::NAME_LENGTH {
            return self;
        }
        let lowercase = written.to_lowercase();
        let closest = candidates
            .into_iter()
            .filter(|candidate| candidate.as_ref() != written && candidate.as_ref().len() <= 2 * limits::NAME_LENGTH)
            .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.as_ref().to_lowercase()), candidate))
            .min_by_key(|(distance, _)| *distance);
        match closest {
            Some((distance, candidate)) if distance <= (written.len() / 3).max(1) => {
                self.help(format!("did you mean `{}`?", candidate.as_ref()))
            }
            _ => self,
        }
    }
}

/// "a, b or c", cut short if there are many.
pub fn alternatives(words: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 32;
    let mut words: Vec<String> = words.into_iter().take(SHOWN + 1).collect();
    if let Some(overflow) = words.get_mut(SHOWN) {
        "others".clone_into(overflow);
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "`a`, `b` or `c`".
pub fn one_of(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    alternatives(names.into_iter().map(|name| format!("`{name}`")))
}
