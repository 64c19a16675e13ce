/// A type that the schema knows nothing about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mood(u8);

impl Mood {
    fn new(level: u8) -> Self {
        Self(level)
    }
}

impl serde::Serialize for Mood {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Mood {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u8::deserialize(deserializer).map(Self)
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
