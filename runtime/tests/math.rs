//! `math` against the `libm` crate in `f64`, and against the bits that it has always given.

use std::f32::consts::{FRAC_PI_2, PI};

use ecsgen_runtime::math;

#[derive(Clone, Copy, Debug)]
enum Within {
    Ulp(f64),
    Absolute(f64),
}
use Within::{Absolute, Ulp};

struct Function {
    name: &'static str,
    ours: fn(f32, f32) -> f32,
    truth: fn(f64, f64) -> f64,
    /// What its documentation states.
    within: Within,
    /// Half of the samples lie no further than this from zero, and the rest anywhere.
    typical: f32,
    digest: u32,
}

impl Function {
    fn is_accurate_at(&self, x: f32) -> bool {
        !["sin", "cos", "tan"].contains(&self.name) || !x.is_finite() || x.abs() <= 1e5
    }

    fn check(&self, x: f32, y: f32) {
        let (ours, truth) = ((self.ours)(x, y), (self.truth)(x.into(), y.into()));
        let (rounded, error) = (truth as f32, (f64::from(ours) - truth).abs());
        let is_right = match self.within {
            _ if !self.is_accurate_at(x) => ours.is_finite() && (self.name == "tan" || ours.abs() <= 1.0),
            _ if truth.is_nan() => ours.is_nan(),
            _ if truth == 0.0 || rounded.is_infinite() => ours.to_bits() == rounded.to_bits(),
            Absolute(bound) => error <= bound && ours.abs() <= 1.0,
            Ulp(bound) => {
                let ulp = libm::scalbn(1.0, libm::ilogb(truth).max(-126) - 23);
                error <= bound * ulp && ours.is_sign_negative() == truth.is_sign_negative()
            }
        };
        assert!(is_right, "{} of {x:e} and {y:e} is {ours:e}, not {truth:e} within {:?}", self.name, self.within);
    }

    /// It has a generator of its own, so that only `math` can change a digest.
    fn samples(&self) -> impl Iterator<Item = (f32, f32)> {
        let mut state = 1u64;
        (0..40_000).map(move |index| {
            let mut draw = |is_typical| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let bits = (state >> 32) as u32;
                let x = if is_typical { bits as i32 as f32 / 2e9 * self.typical } else { f32::from_bits(bits) };
                if x.is_nan() { f32::NAN } else { x }
            };
            (draw(index & 1 == 0), draw(index & 2 == 0))
        })
    }
}

macro_rules! functions {
    ($($name:ident($($argument:ident),*) $truth:ident $within:expr, $typical:expr, $digest:expr;)*) => {
        [$(Function {
            name: stringify!($name),
            ours: |x, y| { let [$($argument),*, ..] = [x, y]; math::$name($($argument),*) },
            truth: |x, y| { let [$($argument),*, ..] = [x, y]; libm::$truth($($argument),*) },
            within: $within,
            typical: $typical,
            digest: $digest,
        }),*]
    };
}

const FUNCTIONS: [Function; 21] = functions! {
    sin(x) sin Absolute(2e-7), 1e5, 4_205_913_383;
    cos(x) cos Absolute(2e-7), 1e5, 3_486_617_995;
    tan(x) tan Ulp(5.0), 1e5, 2_301_703_886;
    asin(x) asin Ulp(3.0), 1.0, 2_621_711_521;
    acos(x) acos Ulp(3.0), 1.0, 1_121_435_427;
    atan(x) atan Ulp(3.0), 4.0, 44_049_546;
    atan2(y, x) atan2 Ulp(3.0), 4.0, 4_065_399_214;
    exp(x) exp Ulp(1.0), 105.0, 2_997_723_417;
    exp2(x) exp2 Ulp(1.0), 150.0, 3_493_661_471;
    tanh(x) tanh Ulp(3.0), 4.0, 3_995_931_182;
    ln(x) log Ulp(1.0), 4.0, 44_233_747;
    log2(x) log2 Ulp(2.0), 4.0, 1_968_029_464;
    log10(x) log10 Ulp(0.51), 4.0, 1_228_455_823;
    powf(x, y) pow Ulp(0.51), 30.0, 3_364_800_813;
    cbrt(x) cbrt Ulp(0.51), 8.0, 318_619_634;
    sqrt(x) sqrt Ulp(0.5), 4.0, 2_976_321_449;
    hypot(x, y) hypot Ulp(1.5), 4.0, 1_430_018_651;
    floor(x) floor Ulp(0.0), 100.0, 3_704_914_023;
    ceil(x) ceil Ulp(0.0), 100.0, 3_413_350_723;
    trunc(x) trunc Ulp(0.0), 100.0, 3_748_202_581;
    round(x) round Ulp(0.0), 100.0, 3_250_563_316;
};

/// Where some function changes its method or its kind of result, with the floats on either side, in both signs.
fn edges() -> Vec<f32> {
    let small = [0.0, f32::MIN_POSITIVE, 0.5, 1.0, 1.5, FRAC_PI_2, 2.0, 2.5, 3.0, PI];
    let large = [88.722_84, 103.972_08, 128.0, 149.0, 150.0, 1e5, 8_388_608.0, 16_777_216.0, f32::MAX, f32::NAN];
    small.into_iter().chain(large).flat_map(|x| [x.next_down(), x, x.next_up()]).flat_map(|x| [x, -x]).collect()
}

#[test]
fn each_function_is_within_its_stated_error() {
    for function in &FUNCTIONS {
        function.samples().for_each(|(x, y)| function.check(x, y));
    }
}

#[test]
fn special_values_are_as_in_libm() {
    let edges = edges();
    for function in &FUNCTIONS {
        edges.iter().for_each(|&x| edges.iter().for_each(|&y| function.check(x, y)));
    }
}

#[test]
fn round_numbers_give_exact_results() {
    assert_eq!([math::sin_cos(0.0), math::sin_cos(FRAC_PI_2)], [(0.0, 1.0), (1.0, 0.0)]);
    assert_eq!([math::cos(PI), math::exp(0.0), math::tanh(f32::INFINITY)], [-1.0, 1.0, 1.0]);
    assert_eq!([math::asin(1.0), math::acos(-1.0), math::atan2(0.0, -0.0)], [FRAC_PI_2, PI, PI]);
    for n in -149..128 {
        let power = libm::scalbnf(1.0, n);
        assert_eq!([math::exp2(n as f32), math::log2(power)], [power, n as f32]);
    }
    for n in 0..10 {
        let power = 10u32.pow(n) as f32;
        assert_eq!([math::powf(10.0, n as f32), math::log10(power)], [power, n as f32]);
    }
    for n in (-255..256).map(|n| n as f32) {
        assert_eq!([math::powf(n, 2.0), math::powf(n, 3.0), math::cbrt(n * n * n)], [n * n, n * n * n, n]);
    }
}

/// A digest that changes breaks games' recordings. One that differs by target or profile is a bug.
#[test]
fn the_bits_are_pinned() {
    let digest = |function: &Function| {
        let results = function.samples().map(|(x, y)| (function.ours)(x, y));
        let bits = results.map(|result| if result.is_nan() { u32::MAX } else { result.to_bits() });
        bits.fold(0u32, |digest, bits| (digest.rotate_left(5) ^ bits).wrapping_mul(0x9e37_79b9))
    };
    let found = FUNCTIONS.each_ref().map(|function| (function.name, digest(function)));
    assert_eq!(found, FUNCTIONS.map(|function| (function.name, function.digest)));
}
