//! Compiles every example of README.md, docs/ and docs/guide/, and runs those that are tests.
//!
//! ```sh
//! MANUAL_PAGE=states,timers cargo test -p manual    # only the pages with one of those in their path
//! ```
//!
//! A page is one *example*: a small game with one schema, which must give no warnings, and one Rust module, which has
//! `use ecs::*` and is what `crate::` means. The words after a block's language say what the block adds to it. Each
//! schema takes a few seconds to compile, so let a page grow one.
//!
//! | Block | Is |
//! |---|---|
//! | `toml` | More of the schema. It may open `[components]` again, and its `[world]` keys add to the earlier ones |
//! | `toml warns` | The same, and the schema must give a warning |
//! | `rust` | Items, such as the functions of systems |
//! | `rust test` | Statements. All those of an example are one test, in their order, and can use `?`. It starts with `let mut world = World::new(Resources::default());` unless its first block has a `let mut world` |
//! | `rust no_run` | Statements that are only compiled. They see the variables of the `test` blocks above them |
//! | `toml file=wolf.toml` | A file in the folder in which the tests run. Any language will do |
//! | `toml manifest` | A part of a Cargo.toml. The features that it asks of this repository's crates must exist |
//! | `rust from=PATH` | An excerpt of that file, which `// ...` or `# ...` cuts into pieces. Any language will do. With the word `compiled` it is also part of the example |
//! | `rust test=NAME` | Left to the test of that name, which must exist. So are the tutorial's `replace=` and `append=` |
//!
//! | A further word | Starts another example |
//! |---|---|
//! | `example=NAME` | Called `PAGE_NAME`, where the page's first is called `PAGE` |
//! | `in=FOLDER` | Which the package in that folder compiles, by `manual_extract::build`: for heavy dependencies |
//!
//! What a reader need not see goes in `hidden/EXAMPLE.toml` and `hidden/EXAMPLE.rs` (items, and further tests) of the
//! package that compiles the example. Statements go in a comment, whose first line is that of a block:
//!
//! ```text
//! <!-- rust test
//! let elapsed = 0.1;
//! -->
//! ```
//!
//! A schema's errors have the page's line numbers. In the generated Rust, a comment above each block gives its place.

mod claims;
mod links;

include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
