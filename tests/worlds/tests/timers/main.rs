//! Timers, and the systems that have them under `due`.
#![forbid(unsafe_code)]

/// The systems of `parts/timers.toml`.
macro_rules! shared_systems {
    () => {
        pub fn fire(e: fire::Row, cx: &mut fire::Context) {
            assert_ne!(cx.fatal.0, Some(e.entity()), "a bug in the game");
            cx.fired.push(e.entity());
            if e.again.is_some_and(|again| again.0) {
                e.cooldown.restart();
            }
        }

        pub fn hear(e: hear::Row, cx: &mut hear::Context) {
            cx.heard.push(e.entity());
        }

        pub fn blow(e: blow::Row, cx: &mut blow::Context) {
            cx.blown.push(e.entity());
        }

        pub fn lead(e: lead::Pair, cx: &mut lead::Context) {
            cx.led.push(e.source.entity());
        }

        #[inline(always)]
        pub fn recover(mut e: recover::Row, _: &mut recover::Context) {
            e.move_to(Mode::Calm);
        }

        #[inline(always)]
        pub fn thaw(mut e: thaw::Row, _: &mut thaw::Context) {
            e.move_to(Heat::Warm);
        }

        pub fn show(e: show::Row, cx: &mut show::Context) {
            cx.shown.push(e.entity());
        }
    };
}

mod game;
mod later;
mod model;
