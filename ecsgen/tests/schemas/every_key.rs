/// A type that the schema knows nothing about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mood(u8);

impl Mood {
    fn new(level: u8) -> Self {
        Self(level)
    }
}

/// A type whose fields the schema lists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// East.
    pub x: f32,
    /// North.
    pub y: f32,
}
