use crate::ecs::*;

pub fn open<W: Host>(cx: &mut open::Context<W>) {
    cx.log.0.0 = vec![cx.title.0];
}
