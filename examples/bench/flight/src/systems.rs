use crate::ecs::*;

#[inline(always)]
pub fn fly<W: Host>(mut e: fly::Row<W>, cx: &mut fly::Context<W>) {
    let distance = (e.position.x * e.position.x + e.position.y * e.position.y).sqrt();
    if distance > 1.0 {
        e.velocity.x -= e.position.x / distance * cx.time.delta;
        e.velocity.y -= e.position.y / distance * cx.time.delta;
    }
    e.position.x += e.velocity.x * cx.time.delta;
    e.position.y += e.velocity.y * cx.time.delta;
    if distance > 1000.0 {
        e.despawn();
    }
}

#[inline(always)]
pub fn follow<W: Host>(e: follow::Row<W>, cx: &mut follow::Context<W>) {
    let leader = e.leader.0.and_then(|leader| cx.fliers.get(leader));
    match (leader.is_some_and(|leader| leader.position.x - e.position.x > 40.0), e.lagging) {
        (true, false) => cx.commands.insert(e.entity(), Lagging),
        (false, true) => cx.commands.remove::<Lagging>(e.entity()),
        _ => {}
    }
}
