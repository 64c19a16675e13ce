//! A module written against commit 8fca185.
#![cfg_attr(any(), rustfmt::skip)]
#![allow(warnings, clippy::all, clippy::pedantic, clippy::restriction)]

pub mod ecs { ecsgen_runtime::include_schema!("ecs"); }

mod systems {
    use crate::ecs::*;

    #[inline(always)]
    pub fn burn<W: Host>(mut e: burn::Row<W>, _: &mut burn::Context<W>) {
        if e.fuel.0 == 0 { e.move_to(flame::Dying { embers: Embers(20) }); } else { e.fuel.0 -= 1; }
    }
    #[inline(always)]
    pub fn smoulder<W: Host>(e: smoulder::Row<W>, _: &mut smoulder::Context<W>) { e.embers.0 = e.embers.0.saturating_sub(1); }
    pub fn count_rounds<W: Host>(cx: &mut count_rounds::Context<W>) {
        cx.rounds.done += 1;
        cx.census.rounds = cx.rounds.done;
    }
    pub fn census<W: Host>(world: &mut World<W>) { world.module_resource_mut::<Census>().burners = world.count::<Burner>() as u32; }
}

/// Adds a torch, and gives all the fuel that there is and the last census.
pub fn light<W: ecs::Host>(world: &mut ecs::World<W>, fuel: u32) -> (u32, u32) {
    use ecs::*;
    world.spawn(Torch { fuel: Fuel(fuel) });
    (world.query::<Fuelled<W>>().iter().map(|row| row.fuel.0).sum(), world.module_resource::<Census>().burners)
}
