//! Where a system's commands or events go.
//!
//! A system with `rare_effects` first runs dry, in a vector loop: a recipient then only notes that it was wanted. The
//! rows that wanted one are left as they were, and run again one by one.

pub(super) struct Recipient<'a, T> {
    /// `None` in a dry run.
    sink: Option<&'a mut T>,
    wanted: bool,
}

impl<'a, T> Recipient<'a, T> {
    pub const DRY: Self = Self { sink: None, wanted: false };

    #[inline(always)]
    pub fn new(sink: &'a mut T) -> Self {
        Self { sink: Some(sink), wanted: false }
    }

    #[inline(always)]
    pub fn open(&mut self) -> Option<&mut T> {
        self.wanted = true;
        self.sink.as_deref_mut()
    }

    /// Whether a dry run has wanted it since the last call.
    #[inline(always)]
    pub fn take_wanted(&mut self) -> bool {
        core::mem::replace(&mut self.wanted, false) && self.sink.is_none()
    }

    /// The sink, if it has been opened since the last call.
    #[inline(always)]
    pub fn take_opened(&mut self) -> Option<&T> {
        if core::mem::replace(&mut self.wanted, false) { self.sink.as_deref() } else { None }
    }
}
