fn main() -> eframe::Result {
    let tool = Tool { world: World::default(), inspector: Default::default() };
    eframe::run_native("Tool", eframe::NativeOptions::default(), Box::new(|_| Ok(Box::new(tool))))
}
