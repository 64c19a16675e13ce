//! Links with rules: claims, states that need pairs, and symmetric relations.

mod alliances;
mod claims;

mod before {
    ecsgen_runtime::include_schema!("links_before");
}
