use crate::ecs::*;

pub fn look_around<W: Host>(e: look_around::Row<W>, cx: &mut look_around::Context<W>) {
    cx.calls.0 += 1;
    let near = cx.flock.within(e.place, 1.5).count();
    let nearest = cx.flock.nearest(e.place).map(|it| it.name.0.clone());
    let woolliest = cx.flock.sorted().next_back().map(|it| it.wool.0);
    let namesakes = cx.flock.with_key(e.name).len();
    let (leaders, followers) = (cx.follows.ancestors(e.id()).count(), cx.follows.sources(e.id()).count());
    let (friend, mood) = (e.friend_wool.map(|it| it.0), e.state::<Mood>());
    let seen = (cx.calls.0, near, nearest, woolliest, namesakes, leaders, followers, friend, mood, e.bell, e.shorn);
    cx.seen.notes.push(format!("{seen:?}"));
    cx.bleat.send(Bleat(e.entity()));
}

#[inline(always)]
pub fn weigh<W: Host>(e: weigh::Row<W>, cx: &mut weigh::Context<W>) {
    cx.total.0 += e.wool.0;
}

#[inline(always)]
pub fn graze<W: Host>(e: graze::Chunk<W>, _: &mut graze::Context<W>) {
    e.place.y.iter_mut().for_each(|y| *y += 1.0);
    e.wool.iter_mut().for_each(|wool| wool.0 += 1);
}

pub fn trail<W: Host>(e: trail::Pair<W>, _: &mut trail::Context<W>) {
    e.source.wool.0 += e.target.wool.0;
    e.payload.0 += 1;
}

#[inline(always)]
pub fn huddle<W: Host>(mut e: huddle::Pair<W>, _: &mut huddle::Context<W>) {
    e.source.name.push_str(&e.target.wool.to_string());
}

pub fn shear<W: Host>(cx: &mut shear::Context<W>) {
    for &Bleat(who) in cx.bleat {
        let Some(mut fleece) = cx.fleeces.get_mut(who) else { continue };
        let (id, wool) = (fleece.id(), std::mem::take(&mut *fleece.wool));
        let tuft = Tuft { wool, ..Tuft::default() }.in_state(motion::Resting { bounce: Bounce(1) });
        cx.commands.spawn(tuft);
        cx.commands.exchange::<Bell>(id, Shorn);
        cx.commands.move_to(id, Mood::Asleep);
        cx.commands.skip_blending(id);
        if let Some(mut steps) = cx.follows.payload_mut(id) {
            steps.0 += 10;
        }
        if let Some(pen) = cx.penned_in.target(id) {
            cx.commands.spawn(Sheep::default().with(Bell(1)).linked(PennedIn, pen).linked(Follows(0), id));
            cx.commands.unlink::<PennedIn>(id, pen);
        }
    }
}

pub fn doze<W: Host>(e: doze::Row<W>, cx: &mut doze::Context<W>) {
    cx.seen.notes.push(format!("{:?} for {}", e.reason(), e.nap.0));
}

pub fn wake<W: Host>(e: wake::Row<W>, cx: &mut wake::Context<W>) {
    cx.seen.notes.push(format!("{:?}", e.reason()));
    cx.commands.convert::<Pen>(e.entity());
}

pub fn mourn<W: Host>(cx: &mut mourn::Context<W>) {
    let bells = Vec::from_iter(cx.removed.bell.iter().map(|it| it.value.0));
    let steps = Vec::from_iter(cx.removed.follows.iter().map(|it| it.payload.0));
    let reasons = Vec::from_iter(cx.removed.sheep.iter().map(|it| it.reason));
    cx.seen.notes.push(format!("{bells:?} {steps:?} {reasons:?}"));
}

#[inline(always)]
pub fn draw<W: Host>(e: draw::Row<W>, cx: &mut draw::Context<W>) {
    cx.seen.notes.push(format!("{}", e.blended_place().y));
}

#[inline(always)]
pub fn envy<W: Host>(e: envy::Row<W>, cx: &mut envy::Context<W>) {
    cx.seen.notes.push(format!("{:?}", e.friend_wool.map(|it| it.0)));
}
