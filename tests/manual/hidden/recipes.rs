#[test]
fn a_job_outlives_its_worker_and_a_worker_its_job() {
    let mut world = World::new(Resources::default());
    let job = world.spawn(Job { priority: Priority(1), work_left: WorkLeft(100) });
    let [first, second] = [(); 2].map(|()| world.spawn(Worker::default()));
    world.tick();
    assert!(world.sources::<Does>(job).eq([first]));
    world.despawn(first).unwrap();
    world.tick();
    assert_eq!(world.target::<Does>(second), Some(job));
    world.despawn(job).unwrap();
    assert_eq!(world.state(second), Some(Activity::Idle));
}
