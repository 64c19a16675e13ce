//! Tests of the generator from the outside, through its command and its build script function.

mod build_script;
mod cargo_layouts;
mod commands;
mod committed;
mod compiling;
mod describing;
mod diagnostics;
mod diff;
mod entries;
mod files;
mod first_game;
mod limits;
mod modules;
mod output;
mod sandbox;
mod scratch;
mod stale_output;
mod stubs;
mod vectors;
