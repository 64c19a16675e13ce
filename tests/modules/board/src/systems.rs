use crate::ecs::*;

pub fn look<W: Host>(e: look::Row<W>, cx: &mut look::Context<W>) {
    if cx.pieces.with_key(Position(e.position.0 + 1)).next().is_some() {
        cx.blocked.push(e.position.0);
    }
}

#[inline(always)]
pub fn advance<W: Host>(e: advance::Row<W>, cx: &mut advance::Context<W>) {
    e.position.0 += u8::from(!cx.blocked.contains(&e.position.0));
}

pub fn finish<W: Host>(cx: &mut finish::Context<W>) {
    cx.blocked.clear();
    cx.log.0.0.push("finish");
}
