use crate::rng::Digest;
use crate::workloads::fragmented::Fragmented;
use ecs::*;

mod ecs {
    ecsgen_runtime::include_schema!("fragmented");
}

#[inline(always)]
pub fn scale(e: scale::Row, cx: &mut scale::Context) {
    e.data.0 *= cx.factor.0;
}

pub struct Engine(World);

impl Fragmented for Engine {
    fn new(n: usize) -> Self {
        let mut world = World::default();
        macro_rules! fill {
            ($($archetype:ident)*) => {$(
                world.spawn_batch((1..=n).map(|i| $archetype { data: Data(i as f32), ..Default::default() }));
            )*};
        }
        fill!(
            WithA WithB WithC WithD WithE WithF WithG WithH WithI WithJ WithK WithL WithM
            WithN WithO WithP WithQ WithR WithS WithT WithU WithV WithW WithX WithY WithZ
        );
        Self(world)
    }
    fn scale(&mut self, factor: f32) {
        self.0.resources.factor.0 = factor;
        self.0.tick();
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.0.each::<Data>().for_each(|(_, data)| digest.add(0, &[data.0]));
        digest.0
    }
}
