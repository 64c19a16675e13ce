//! `ecsgen_runtime::inspect` by itself, and the panel through egui_kittest.

mod comparing;
mod constants;
mod couples;
mod duel;
mod farm;
mod heap;
mod history;
mod panel;
mod plain;
mod running;
mod screens;
mod timers;
mod values;
