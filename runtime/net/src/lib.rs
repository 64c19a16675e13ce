//! Replicates an [ecsgen](https://docs.rs/ecsgen) world from a [`Server`] to each [`Client`].
//!
//! Both take and give packets as bytes, for a transport that may lose, repeat and reorder them. The transport must tell
//! which client a packet is from, and see to it that packets are not altered or forged on the way.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Each of these imports only those above it.
mod error;

mod limits;

mod bits;

mod form;

mod stream;

mod packet;

mod catalog;

mod server;

mod client;

pub use client::Client;
pub use error::Error;
pub use limits::Limits;
pub use server::{Server, Sight};

/// The number by which a transport knows a client. 0 stands for nobody.
pub type ClientId = u64;
