//! Tests that compile and run generated code. A schema is named after the module that has its systems.
#![forbid(unsafe_code)]

mod batches;
mod bulk;
mod commands;
mod composition;
mod deferred;
mod errands;
mod fast_paths;
mod folds;
mod gather;
mod indexes;
mod kernels;
mod loops;
mod neighbours;
mod observers;
mod parted;
mod places;
mod readers;
mod relations;
mod safety;
mod screens;
mod states;
mod tables;
mod threads;
mod time;
mod trees;
mod upkeep;
