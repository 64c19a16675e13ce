//! The plugin in an app that has no window, and whose clock the tests set.

mod mirrors;
mod pond;
mod random;
mod stepping;
