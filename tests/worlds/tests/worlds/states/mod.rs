//! States with data. One game, and its tests, are compiled for each `storage`.
#![allow(clippy::duplicate_mod, reason = "the same code must serve both")]

macro_rules! variants {
    ($($name:ident $stem:literal)*) => {$(
        #[path = "."]
        pub mod $name {
            mod ecs {
                ecsgen_runtime::include_schema!($stem);
            }
            pub mod game;
        }
    )*};
}

mod first {
    ecsgen_runtime::include_schema!("state_data_none");
}

variants!(tables "state_data_tables" flag "state_data_flag");

#[test]
fn a_save_loads_whatever_the_storage() {
    let (world, _) = tables::game::one_in_each_state();
    let (mut other, _) = flag::game::one_in_each_state();
    let expected = other.checksum();
    other.clear();
    assert_eq!(other.load(&world.save().unwrap()).unwrap().to_string(), "defaulted nothing; dropped nothing");
    assert_eq!(other.checksum(), expected);
}
