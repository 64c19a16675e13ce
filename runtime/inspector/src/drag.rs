//! A number that is being dragged. It is moved from where it began, and not from what the world made of the last move,
//! since a timer or a large `f32` would round each small move away.

use ecsgen_runtime::inspect::Datum;

#[derive(Clone)]
pub struct Drag {
    start: Datum,
    /// How far it has gone, in ones or in a float's last decimal.
    units: f64,
}

impl Drag {
    pub fn from(start: Datum) -> Self {
        Self { start, units: 0.0 }
    }

    /// Goes on by so many points, and spells the new value if there is one. A larger number moves faster.
    pub fn advance(&mut self, points: f64) -> Option<String> {
        let (start, decimals, speed) = match self.start {
            Datum::Signed(value) => (value as f64, 0, 0.25),
            Datum::Unsigned(value) => (value as f64, 0, 0.25),
            Datum::F32(value) if value.is_finite() => (value.into(), decimals_of(value.into()), 10.0),
            Datum::F64(value) if value.is_finite() => (value, decimals_of(value), 10.0),
            _ => return None,
        };
        let (unit, before) = (0.1_f64.powi(decimals), self.units.trunc());
        self.units += points * speed * (start + before * unit).abs().sqrt().max(1.0);
        let units = self.units.trunc();
        (units != before).then(|| match self.start {
            _ if units == 0.0 => self.start.to_string(),
            Datum::Signed(value) => value.saturating_add(units as i128).to_string(),
            Datum::Unsigned(value) => value.saturating_add_signed(units as i128).to_string(),
            _ => format!("{:.*}", decimals as usize, start + units * unit),
        })
    }
}

/// Three, or as many as leave a small number three digits.
fn decimals_of(value: f64) -> i32 {
    if value == 0.0 || value.abs() >= 1e-3 { 3 } else { 2 - value.abs().log10().floor() as i32 }
}
