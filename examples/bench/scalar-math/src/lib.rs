//! The bench's own source for the cases with rotations, built against a glam that has `scalar-math`.
#![allow(dead_code, reason = "the bench enters and times these engines itself")]

#[path = "../../src/harness.rs"]
pub mod harness;
#[path = "../../src/rng.rs"]
pub mod rng;

mod components {
    macro_rules! components {
        ($($name:ident($field:ty)),*) => {$(
            #[derive(Clone, Copy)]
            pub struct $name(pub $field);
        )*};
    }
    pub(crate) use components;
}

#[path = "../../src/workloads"]
pub mod workloads {
    pub mod dogfight;
    pub mod transforms;
}

#[path = "../../src/engines"]
pub mod engines {
    pub mod ecsgen {
        pub mod dogfight;
        pub mod transforms_all;
    }

    pub mod gecs {
        pub mod dogfight;
        pub mod transforms;
    }
}
