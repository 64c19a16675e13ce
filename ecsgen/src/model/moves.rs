//! Values that older saves hold in another item.

/// `was = ["Cooldown.period"]`, on a saved component or resource or on one of its fields.
#[derive(Clone, Debug)]
pub struct FormerPlace {
    /// Whether the two items are resources, and not components.
    pub is_resource: bool,
    /// The item that has the value now.
    pub item: String,
    /// The name of its field there, and then that field's former names. Empty if the value is all of the item.
    pub field: Vec<String>,
    /// The item that had it, by its present name if it has one.
    pub source: String,
    /// The fields that led to it. Empty if it was all of that item.
    pub path: Vec<String>,
    /// Whether the source is a saved struct now, so that a saved struct is its own and no whole value to move.
    pub keeps_structs: bool,
}
