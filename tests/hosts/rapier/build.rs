//! Makes a module of each example.

fn main() {
    manual_extract::build();
}
