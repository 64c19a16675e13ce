//! The games whose saves and recordings are in `fixtures/`.

pub mod shapes;
pub mod town;

pub mod masks {
    ecsgen_runtime::include_schema!("masks");
}
