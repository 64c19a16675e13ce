//! Generates the two worlds from their schemas.

fn main() {
    ecsgen::build("server.toml");
    ecsgen::build("client.toml");
}
