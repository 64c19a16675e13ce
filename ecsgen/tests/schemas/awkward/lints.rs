#[derive(Default)]
struct Secret;
