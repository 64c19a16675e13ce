//! Any bytes, read as a schema, give generated code or a diagnostic, and never a panic.
#![no_main]

use std::path::PathBuf;
use std::{env, fs};

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    // The fuzzer must not send the reader to other files.
    if bytes.windows(7).any(|word| word == b"include") {
        return Corpus::Reject;
    }
    let scratch = PathBuf::from(env::var_os("OUT_DIR").expect("OUT_DIR names a scratch directory"));
    let schema = scratch.join("fuzzed.toml");
    fs::write(&schema, bytes).expect("the scratch directory exists");
    if let Err(error) = ecsgen::try_build(&schema) {
        assert!(error.to_string().contains("error"), "a refusal says why");
    }
    Corpus::Keep
});
