fn main() {
    ecsgen::build("ecs.toml");
}
