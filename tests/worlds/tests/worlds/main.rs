//! Tests that compile and run generated code. A schema is named after the module that has its systems.
#![forbid(unsafe_code)]

mod batches;
mod bulk;
mod commands;
mod composition;
mod convoys;
mod deferred;
mod disjoint_tables;
mod fast_paths;
mod folds;
mod gather;
mod holder_commands;
mod indexes;
mod kernels;
mod loops;
mod neighbours;
mod observers;
mod places;
mod readers;
mod relations;
mod safety;
mod screens;
mod searches;
mod slow_stages;
mod states;
mod system_memory;
mod tables;
mod threads;
mod time;
mod trees;
mod wakeups;
