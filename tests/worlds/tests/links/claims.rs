//! `when_taken = "refuse"`, and states with `needs` and `holds`.

use ecs::*;
use ecsgen_runtime::{Error, LevelFile, LoadOptions, PairEnd};

use crate::before;

mod ecs {
    ecsgen_runtime::include_schema!("claims");
}

pub fn claim(mut e: claim::Row, cx: &mut claim::Context) {
    if let Some(job) = cx.open_jobs.iter().next() {
        cx.commands.link(e.id(), Does, job.id());
        e.move_to(Activity::Pausing);
    }
}

pub fn claim_with_effort(e: claim_with_effort::Row, cx: &mut claim_with_effort::Context) {
    if let Some(job) = cx.open_jobs.iter().next() {
        cx.commands.link_and_move(e.id(), Does, job.id(), activity::Working { effort: Effort(2) });
    }
}

#[inline(always)]
pub fn work(mut e: work::Row, _: &mut work::Context) {
    e.effort.0 = e.effort.0.saturating_sub(1);
    if e.effort.0 == 0 {
        e.move_to(Activity::Idle);
    }
}

pub fn start(e: start::Row, cx: &mut start::Context) {
    cx.diary.push(format!("start, with a job: {}", cx.does.target(e.entity()).is_some()));
}

pub fn stop(e: stop::Row, cx: &mut stop::Context) {
    cx.diary.push(format!("stop, with a job: {}", cx.does.target(e.entity()).is_some()));
}

fn working(world: &mut World) -> (Id<Worker>, Id<Job>) {
    let job = world.spawn(Job::default());
    let worker = world.spawn(Worker::default().in_state(Activity::Working).linked(Does, job)).unwrap();
    world.move_to(job, Status::Manned).unwrap();
    world.resources.diary.clear();
    (worker, job)
}

fn hauling(world: &mut World) -> (Id<Worker>, Id<Job>, Id<Crate>) {
    let ((worker, job), load) = (working(world), world.spawn(Crate::default()));
    world.link_and_move(worker, Carries(1), load, Activity::Hauling).unwrap();
    (worker, job, load)
}

fn count_in(world: &World, state: Activity) -> usize {
    world.ids::<Worker>().filter(|&worker| world.state(worker) == Some(state)).count()
}

#[track_caller]
fn assert_taken<T: std::fmt::Debug>(result: Result<T, Error>, taken: PairEnd) {
    assert!(matches!(result, Err(Error::Taken { end, .. }) if end == taken), "{result:?}");
}

#[test]
fn a_losing_link_is_skipped_and_its_move_with_it() {
    let mut world = World::default();
    world.spawn_batch([Worker::default(); 10]);
    world.spawn_batch([Job::default(); 10]);
    world.tick();
    assert_eq!((world.pairs::<Does>().count(), count_in(&world, Activity::Pausing)), (1, 1));
    assert_eq!(world.skipped(System::Claim).count, 18);
    (1..10).for_each(|_| world.tick());
    assert_eq!((world.pairs::<Does>().count(), count_in(&world, Activity::Pausing)), (10, 10));
}

#[test]
fn a_command_links_and_moves_with_values_or_does_neither() {
    let mut world = World::default();
    let [first, second] = [(); 2].map(|()| world.spawn(Worker::default().in_state(Activity::Resting)));
    let job = world.spawn(Job::default());
    world.tick();
    assert_eq!((world.target::<Does>(first), world.get::<Effort>(first).unwrap().0), (Some(job), 2));
    assert_eq!((world.state(second), world.skipped(System::ClaimWithEffort).count), (Some(Activity::Resting), 1));
    (0..2).for_each(|_| world.tick());
    assert_eq!((world.state(first), world.relation::<Does>().len()), (Some(Activity::Idle), 0));
    assert_eq!(world.resources.diary.0, ["start, with a job: true", "stop, with a job: true"]);
}

#[test]
fn a_direct_call_links_and_moves_or_does_neither() {
    let mut world = World::default();
    let ((worker, _), free) = (working(&mut world), world.spawn(Job::default()));
    let (idle, robot) = (world.spawn(Worker::default()), world.spawn(Robot::default()));
    let before = world.checksum();
    assert_taken(world.link_and_move(worker, Does, free, activity::Working { effort: Effort(9) }), PairEnd::Source);
    assert!(matches!(world.link_and_move(robot, Does, free, Activity::Working), Err(Error::DoesNotFit { .. })));
    let error = world.link_and_move(idle, Does, free, Activity::Hauling).unwrap_err();
    assert_eq!(error.to_string(), format!("entity {idle} cannot be in `Hauling`, as it is not a source of `Carries`"));
    assert!(world.move_batch([worker, idle], Activity::Pausing).is_err());
    assert_eq!(world.checksum(), before);
}

#[test]
fn either_end_keeps_its_first_pair() {
    let mut world = World::default();
    let ((worker, job), (rival, other)) = (working(&mut world), working(&mut world));
    let (robots, free) = (world.spawn_batch([Robot::default(); 2]), world.spawn(Job::default()));
    let before = world.checksum();
    assert_taken(world.link(robots[0], Does, job), PairEnd::Target);
    assert_taken(world.link(worker, Does, free), PairEnd::Source);
    assert_taken(world.retarget::<Does>(worker, other), PairEnd::Target);
    assert_taken(world.link_batch(robots.clone(), Does, free), PairEnd::Target);
    assert_taken(world.retarget_batch::<Does>([worker, rival], free), PairEnd::Target);
    assert_taken(world.spawn(Robot::default().linked(Does, job)), PairEnd::Target);
    assert_taken(world.spawn_batch([Robot::default().linked(Does, free); 2]), PairEnd::Target);
    assert_taken(world.spawn(Robot::default().linked(Serves(0), job).linked(Serves(0), free)), PairEnd::Source);
    assert_eq!(world.checksum(), before);

    world.link_batch(robots.clone(), Serves(1), worker).unwrap();
    assert_taken(world.link(robots[0], Serves(2), rival), PairEnd::Source);
    world.link(robots[0], Serves(3), worker).unwrap();
    assert_eq!(world.relation::<Serves>().payload(robots[0]), Some(&Serves(3)));
}

#[test]
fn a_retarget_keeps_the_state_and_frees_the_former_target() {
    let mut world = World::default();
    let ((worker, job), next) = (working(&mut world), world.spawn(Job::default()));
    world.retarget::<Does>(worker, next).unwrap();
    assert_eq!((world.state(worker), world.state(job)), (Some(Activity::Working), Some(Status::Open)));
    assert!(world.resources.diary.is_empty());
}

#[test]
fn a_state_ends_however_its_pair_does() {
    type Ending = fn(&mut World, Id<Worker>, Id<Job>);

    let endings: [Ending; 8] = [
        |world, worker, job| _ = world.unlink::<Does>(worker, job),
        |world, worker, _| _ = world.unlink_all::<Does>(worker),
        |world, _, job| _ = world.despawn(job),
        |world, _, job| _ = world.despawn_batch([job]),
        |world, _, job| _ = world.take(job),
        |world, _, job| _ = world.transfer(job, &mut World::default()),
        |world, _, job| _ = world.convert::<Crate>(job),
        |world, _, job| _ = world.move_to(job, Status::Open),
    ];
    for end in endings {
        let mut world = World::default();
        let (worker, job) = working(&mut world);
        end(&mut world, worker, job);
        assert_eq!((world.state(worker), world.has::<Effort>(worker)), (Some(Activity::Idle), false));
        assert_ne!(world.state(job), Some(Status::Manned));
        assert_eq!(world.resources.diary.0, ["stop, with a job: false"]);
    }
}

#[test]
fn a_state_ends_when_its_entity_is_displaced_or_orphaned() {
    let mut world = World::default();
    let ((worker, job, load), thief) = (hauling(&mut world), world.spawn(Worker::default()));
    world.link_and_move(thief, Carries(2), load, Activity::Unloading).unwrap();
    assert_eq!((world.state(worker), world.get::<Rest>(worker).unwrap().0), (Some(Activity::Resting), 3));
    assert_eq!(world.state(job), Some(Status::Open));
    world.despawn(load).unwrap();
    assert_eq!((world.state(thief), world.relation::<Carries>().orphans().count()), (Some(Activity::Resting), 0));
}

#[test]
fn an_entity_falls_back_to_the_nearest_state_whose_pairs_it_has() {
    let mut world = World::default();
    let (worker, job, load) = hauling(&mut world);
    world.despawn(job).unwrap();
    assert_eq!((world.state(worker), world.target::<Carries>(worker)), (Some(Activity::Unloading), Some(load)));
}

#[test]
fn only_leaving_a_state_that_holds_a_pair_releases_it() {
    let mut world = World::default();
    let (worker, job) = working(&mut world);
    for state in [Activity::Working, Activity::Pausing, Activity::Idle, Activity::Resting, Activity::Working] {
        world.move_to(worker, state).unwrap();
        assert_eq!(world.target::<Does>(worker), Some(job));
    }
    world.move_batch([worker], Activity::Resting).unwrap();
    assert_eq!((world.target::<Does>(worker), world.state(job)), (None, Some(Status::Open)));

    let (worker, job) = working(&mut world);
    world.convert::<Robot>(worker).unwrap();
    assert_eq!((world.target::<Does>(worker), world.state(job)), (None, Some(Status::Open)));
}

#[test]
fn a_new_entity_without_its_pair_never_is_in_the_state() {
    let mut world = World::default();
    let (worker, job) = working(&mut world);
    let spawned = world.spawn(Worker::default().in_state(Activity::Working)).entity();
    let added = world.add(world.to_holder(worker).unwrap(), Reason::Loaded).unwrap();
    for new in [spawned, added, world.clone_entity(worker).unwrap(), world.clone_batch([worker]).unwrap()[0]] {
        assert_eq!((world.state(new), world.has::<Effort>(new)), (Some(Activity::Idle), false));
    }
    assert!(world.resources.diary.is_empty());

    let mut other = World::default();
    let both = world.clone_batch([worker.entity(), job.entity()]).unwrap();
    let there = world.transfer_batch(both, &mut other).unwrap();
    assert_eq!((other.state(there[0]), other.state(there[1])), (Some(Activity::Working), Some(Status::Manned)));
}

#[test]
fn a_new_entity_that_lacks_one_pair_of_its_state_releases_the_others() {
    let mut world = World::default();
    let job = world.spawn(Job::default());
    let spawned = world.spawn(Worker::default().in_state(Activity::Hauling).linked(Does, job)).unwrap();
    assert_eq!((world.state(spawned), world.target::<Does>(spawned)), (Some(Activity::Resting), None));

    let (worker, job, _) = hauling(&mut world);
    let copies = world.clone_batch([job.entity(), worker.entity()]).unwrap();
    assert_eq!((world.state(copies[1]), world.target::<Does>(copies[1])), (Some(Activity::Resting), None));
    assert_eq!((world.state(copies[0]), world.target::<Does>(worker)), (Some(Status::Open), Some(job)));
}

#[test]
fn a_level_must_give_a_state_its_pair() {
    let level =
        "entities = [\n{ name = 'dig', archetype = 'Job' },\n{ archetype = 'Worker', Activity = 'Working' },\n]";
    let error = LevelFile::<Schema>::parse("pit.toml", level.as_bytes()).err().unwrap().to_string();
    assert_eq!(error, "pit.toml:3: `entities[1].Activity`: `Working` needs the entity to be a source of `Does`");
    let level = LevelFile::parse("pit.toml", level.replace("'Working'", "'Working', Does = 'dig'").as_bytes()).unwrap();
    let mut world = World::default();
    world.add_level(&level).unwrap();
    assert_eq!(count_in(&world, Activity::Working), 1);
}

#[test]
fn a_restore_and_a_load_bring_back_states_with_their_pairs() {
    let mut world = World::default();
    let (worker, job, _) = hauling(&mut world);
    let (snapshot, save, checksum) = (world.snapshot(), world.save().unwrap(), world.checksum());
    world.despawn(job).unwrap();
    world.restore(&snapshot);
    assert_eq!(world.checksum(), checksum);
    world.despawn(job).unwrap();
    world.load(&save).unwrap();
    assert_eq!((world.checksum(), world.state(worker)), (checksum, Some(Activity::Hauling)));
}

#[test]
fn a_saved_state_without_its_pair_counts_as_dropped() {
    let mut old = before::World::default();
    let [linked, robbed] = [7, 8].map(|effort| {
        old.spawn(before::Worker::default().in_state(before::activity::Working { effort: before::Effort(effort) }))
    });
    let lost = old.spawn(before::Worker::default().in_state(before::Activity::Hauling));
    let [job, bare] = [(); 2].map(|()| old.spawn(before::Job::default().in_state(before::Status::Manned)));
    old.link(linked, before::Does, job).unwrap();

    let (save, mut world) = (old.save().unwrap(), World::default());
    assert!(world.load(&save).is_err());
    let report = world.load_with(&save, LoadOptions::new().allow_dropping()).unwrap();
    assert_eq!(report.dropped, ["Activity.Hauling", "Activity.Working", "Status.Manned", "Worker.Effort"]);
    assert_eq!((world.state(linked), world.get::<Effort>(linked).unwrap().0), (Some(Activity::Working), 7));
    assert_eq!((world.state(robbed), world.get::<Rest>(lost).unwrap().0), (Some(Activity::Idle), 3));
    assert_eq!([job, bare].map(|job| world.state(job)), [Some(Status::Manned), Some(Status::Open)]);
}
