//! The games whose saves and recordings are in `fixtures/` and `8fca185/fixtures/`.

#[path = "../8fca185/game/quest.rs"]
pub mod quest;
pub mod shapes;
pub mod town;

pub mod masks {
    ecsgen_runtime::include_schema!("masks");
}
