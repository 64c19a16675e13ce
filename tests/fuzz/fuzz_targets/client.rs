//! Any bytes from a server give an error or a sound world.
#![no_main]

use ecsgen_fuzz::colony::{Session, packets};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let mut session = Session::default();
    for packet in packets(bytes) {
        _ = session.client.receive(packet);
        session.step();
    }
    for entity in session.replica.entities() {
        assert!(!session.replica.dump(entity).to_string().is_empty());
    }
});
