//! Typical loops. Each multiplies by a constant of its own, by which the test finds it in the assembly, whatever the
//! generated functions are called and wherever they are inlined.

pub const PLAIN: f32 = 0.9011;
pub const BRANCHING: f32 = 0.9022;
pub const DESPAWNING: f32 = 0.9033;
pub const WATCHED: f32 = 0.9044;
pub const MASKED: f32 = 0.9055;
pub const PAIR: f32 = 0.9066;
pub const OPAQUE: f32 = 0.9077;
pub const ALL_PAIRS: f32 = 0.9088;
pub const NEAR_PAIRS: f32 = 0.9099;
pub const SEPARATION: f32 = 0.9121;
pub const COUNTING: f32 = 0.9122;
pub const WRAPPED_PAIRS: f32 = 0.9123;
pub const TOUCHING: f32 = 0.9124;
pub const SINE: f32 = 0.9101;
pub const EXPONENTIAL: f32 = 0.9102;
pub const LOGARITHM: f32 = 0.9103;
pub const ANGLE: f32 = 0.9104;
pub const POWER: f32 = 0.9105;
pub const MOVING: f32 = 0.9106;
pub const TURNING: f32 = 0.9151;
pub const PLACING: f32 = 0.9152;
pub const PROJECTING: f32 = 0.9153;
pub const ALIGNED: f32 = 0.9154;

pub mod ecs {
    ecsgen_runtime::include_schema!("loops");
}

/// Makes the compiler build the schedule in this crate.
#[inline(never)]
pub fn tick(world: &mut ecs::World) {
    world.tick();
}

mod systems {
    use ecsgen_runtime::math;
    use glam::{Affine3A, Mat4, Quat, Vec3};

    use crate::ecs::*;

    #[inline(always)]
    pub fn plain(e: plain::Row, cx: &mut plain::Context) {
        e.position.x += e.velocity.x * crate::PLAIN;
        e.position.y += e.velocity.y * cx.time.delta;
    }

    #[inline(always)]
    pub fn branching(e: branching::Row, _: &mut branching::Context) {
        if e.position.y < 0.0 {
            e.velocity.y *= crate::BRANCHING;
        }
    }

    #[inline(always)]
    pub fn moving(mut e: moving::Row, _: &mut moving::Context) {
        e.stun.0 *= crate::MOVING;
        if e.stun.0 < 0.1 {
            e.move_to(duty::Charging { charge: Charge { x: e.position.y, y: e.stun.0, by: None } });
        }
    }

    #[inline(always)]
    pub fn despawning(mut e: despawning::Row, _: &mut despawning::Context) {
        e.life.0 *= crate::DESPAWNING;
        if e.life.0 < 0.1 {
            e.despawn();
        }
    }

    #[inline(always)]
    pub fn watched(e: watched::Row, _: &mut watched::Context) {
        e.heat.0 *= crate::WATCHED;
    }

    #[inline(always)]
    pub fn watcher(_: watcher::Row, cx: &mut watcher::Context) {
        cx.alarms.0 += 1;
    }

    #[inline(always)]
    pub fn masked(e: masked::Row, _: &mut masked::Context) {
        e.velocity.x *= crate::MASKED;
    }

    #[inline(always)]
    pub fn pair(e: pair::Pair, _: &mut pair::Context) {
        e.source.velocity.x += (e.target.position.x - e.source.position.x) * crate::PAIR;
    }

    #[inline(always)]
    pub fn all_pairs(e: all_pairs::Pair, _: &mut all_pairs::Context) {
        e.source.velocity.x += (e.target.position.x - e.source.position.x) * crate::ALL_PAIRS;
    }

    #[inline(always)]
    pub fn near_pairs(e: near_pairs::Pair, _: &mut near_pairs::Context) {
        e.source.velocity.x += (e.target.position.x - e.source.position.x) * crate::NEAR_PAIRS;
    }

    #[inline(always)]
    pub fn separation(e: separation::Pair, _: &mut separation::Context) {
        let (x, y) = (e.source.position.x - e.target.position.x, e.source.position.y - e.target.position.y);
        let push = crate::SEPARATION / (x * x + y * y);
        e.source.velocity.x += x * push * crate::SEPARATION;
        e.source.velocity.y += y * push;
    }

    #[inline(always)]
    pub fn counting(e: counting::Pair, _: &mut counting::Context) {
        e.source.life.0 = e.source.life.0 * crate::COUNTING + 1.0;
    }

    #[inline(always)]
    pub fn wrapped_pairs(e: wrapped_pairs::Pair, _: &mut wrapped_pairs::Context) {
        e.source.velocity.x += e.offset[0] * crate::WRAPPED_PAIRS;
        e.source.velocity.y += e.offset[1];
    }

    #[inline(always)]
    pub fn touching(e: touching::Pair, _: &mut touching::Context) {
        e.source.velocity.x += (e.source.position.x - e.target.position.x) * crate::TOUCHING;
    }

    #[inline(always)]
    pub fn sine(e: sine::Row, _: &mut sine::Context) {
        e.life.0 = math::sin(e.life.0) * crate::SINE;
    }

    #[inline(always)]
    pub fn exponential(e: exponential::Row, _: &mut exponential::Context) {
        e.life.0 = math::exp(e.life.0) * crate::EXPONENTIAL;
    }

    #[inline(always)]
    pub fn logarithm(e: logarithm::Row, _: &mut logarithm::Context) {
        e.life.0 = math::ln(e.life.0) * crate::LOGARITHM;
    }

    #[inline(always)]
    pub fn angle(e: angle::Row, _: &mut angle::Context) {
        e.life.0 = math::atan2(e.position.y, e.position.x) * crate::ANGLE;
    }

    #[inline(always)]
    pub fn power(e: power::Row, _: &mut power::Context) {
        e.life.0 = math::powf(e.position.x, e.position.y) * crate::POWER;
    }

    #[inline(always)]
    pub fn turning(e: turning::Row, _: &mut turning::Context) {
        e.turn.0 = (e.turn.0 * Quat::from_xyzw(0.1, 0.2, 0.3, crate::TURNING)).normalize();
    }

    #[inline(always)]
    pub fn placing(e: placing::Row, _: &mut placing::Context) {
        e.pose.0 *= Affine3A::from_rotation_translation(e.turn.0, Vec3::splat(crate::PLACING));
    }

    #[inline(always)]
    pub fn projecting(e: projecting::Row, _: &mut projecting::Context) {
        e.lens.0 = e.lens.0 * Mat4::from(e.pose.0) * crate::PROJECTING;
    }

    #[inline(always)]
    pub fn aligned(e: aligned::Row, _: &mut aligned::Context) {
        e.paint.axis = (e.turn.0 * e.paint.axis).cross(e.paint.axis);
        e.paint.colour *= e.paint.colour.length() * crate::ALIGNED;
        e.paint.flat *= e.paint.flat.transpose();
    }

    #[inline(always)]
    pub fn opaque(e: opaque::Row, _: &mut opaque::Context) {
        e.position.x += std::hint::black_box(e.velocity.x) * crate::OPAQUE;
    }
}
