//! Generates one game twice: with the feed of changes that the plugin needs, and without.

fn main() {
    ecsgen::build("fed.toml");
    ecsgen::build("plain.toml");
}
