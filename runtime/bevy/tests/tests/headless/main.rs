//! The plugin in an app that has no window, and whose clock the tests set.

mod bundles;
mod client;
mod mirrors;
mod mistakes;
mod pond;
mod random;
mod stepping;
