//! Makes a module of each example in the manual.

fn main() {
    manual_extract::build();
}
