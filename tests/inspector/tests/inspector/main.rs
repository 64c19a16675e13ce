//! `ecsgen_runtime::inspect` by itself, and the panel through egui_kittest.

mod comparing;
mod constants;
mod couples;
mod duel;
mod farm;
mod grove;
mod heap;
mod history;
mod hive;
#[cfg(feature = "egui-0-36")]
mod older_egui;
mod panel;
mod plain;
mod running;
mod screens;
mod timers;
mod values;

include!(concat!(env!("OUT_DIR"), "/manual/src/lib.rs"));
