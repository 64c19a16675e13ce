//! Values as keys.

/// What a type of the game's needs to be in a key, under a name of its own so that one without it gets a remedy.
#[diagnostic::on_unimplemented(
    message = "an index copies `{Self}`, which must be `Clone`, `Send` and `Sync`",
    note = "derive `Clone` for your type, with `Eq` and `Hash` for `key` or `Ord` for `sort`; or index another field"
)]
pub trait OwnKey: Clone + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Clone + Send + Sync> OwnKey for T {}

/// The key of a value that compares as itself.
#[inline(always)]
pub fn own_key<T: OwnKey>(value: &T) -> T {
    value.clone()
}

/// A float whose two zeros are equal, as are all its NaNs, which come last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ordered(u64);

impl Ordered {
    /// Makes one.
    #[inline(always)]
    pub fn new(float: impl Into<f64>) -> Self {
        let float = float.into() + 0.0;
        let (bits, flip) = (float.to_bits(), if float < 0.0 { u64::MAX } else { 1 << 63 });
        Self(if float.is_nan() { u64::MAX } else { bits ^ flip })
    }
}
