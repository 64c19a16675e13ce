//! The excerpts in docs/generated-code.md are those of the committed schema and its output.

use std::fs;

use crate::scratch::checkout;

/// Stands for lines that an excerpt leaves out.
const ELLIPSIS: &str = "// ...";

fn unindented(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// A code block names its file with `from=` after its language.
#[test]
fn each_excerpt_is_in_the_file_that_it_names() {
    let page = fs::read_to_string(checkout().join("docs/generated-code.md")).unwrap();
    let mut excerpts = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (info, excerpt) = block.split_once('\n').unwrap();
        let Some((_, path)) = info.trim_end().split_once(" from=") else { continue };
        let file = fs::read_to_string(checkout().join(path)).unwrap();
        let (lines, mut next) = (unindented(&file), 0);
        for piece in excerpt.split(ELLIPSIS).map(unindented).filter(|piece| !piece.is_empty()) {
            let Some(found) = lines[next..].windows(piece.len()).position(|window| window == piece) else {
                panic!("docs/generated-code.md quotes this, which {path} does not have there:\n{}", piece.join("\n"));
            };
            next += found + piece.len();
        }
        excerpts += 1;
    }
    assert!(excerpts > 0);
}
