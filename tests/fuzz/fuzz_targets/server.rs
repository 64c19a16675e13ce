//! Any bytes from a client give an error or inputs that keep the rules, which `obey` checks.
#![no_main]

use ecsgen_fuzz::colony::{Session, packets};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let mut session = Session::default();
    for packet in packets(bytes) {
        _ = session.server.receive(1, packet);
        session.step();
    }
});
