//! Spans for the `tracing` feature. Without it they are nothing.

pub(crate) struct Span {
    #[cfg(feature = "tracing")]
    _entered: tracing::span::EnteredSpan,
}

#[inline(always)]
pub(crate) fn system_span(_name: &str) -> Span {
    Span {
        #[cfg(feature = "tracing")]
        _entered: tracing::info_span!("system", name = _name).entered(),
    }
}

#[inline(always)]
pub(crate) fn stage_span(_stage: impl crate::Kind) -> Span {
    Span {
        #[cfg(feature = "tracing")]
        _entered: tracing::info_span!("stage", name = _stage.name()).entered(),
    }
}
