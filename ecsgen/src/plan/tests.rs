//! The decisions of the plan, on small schemas.

use super::systems::{Fetch, Kernel, Mirror, Obstacle, Passing, Selection, Whose};
use super::*;
use crate::model::{Access, Idx};

const WORLD: &str = r#"
world.features = ["parallel"]
components.Position.fields = { x = "f32", y = "f32" }
components.Velocity.fields = { x = "f32", y = "f32" }
components.Heat.type = "f32"
components.Name.type = "String"
components.Shield.type = "u8"
partitions.Life.states = ["Alive", "Dead"]
partitions.Mood = { states = ["Calm", "Wild"], storage = "flag" }
partitions.Age.states = ["Young", "Grown", "Old"]
archetypes.Ship.components = ["Position", "Velocity", "Heat", "Name"]
archetypes.Ship.optional = ["Shield"]
archetypes.Ship.partitions = ["Life", "Mood", "Age"]
archetypes.Star.components = ["Position"]
components.Brain.fields = { quarry = "Option<Entity>", mood = "u8" }
components.Mass.type = "f32"
archetypes.Comet = { components = ["Mass", "Brain"], optional = ["Shield"] }
archetypes.Dust = { components = ["Brain"], optional = ["Mass"] }
archetypes.Moon = { components = ["Mass", "Brain"], partitions = ["Mood"] }
relations.Pulls = { source = "Moon", target = "Comet" }
relations.Orbits = { source = "Ship", target = "Star", acyclic = true }
relations.Tows = { source = "Ship", target = "Ship", acyclic = true }
resources.Score.type = "u32"
queries.names.read = ["Name"]
"#;

/// Each of `systems` is the keys of one but its name.
fn plan(systems: &[&str], check: impl FnOnce(&Plan) + Send) {
    let systems = (0..).zip(systems).map(|(number, keys)| format!("{{ name = 's{number}', {keys} }},\n"));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{WORLD}systems = [{}]", String::from_iter(systems))).unwrap();
    let (checked, report) = crate::with_model(file.path(), |model| check(&Plan::new(model)));
    assert!(checked.is_some(), "{}", report.render(false));
}

fn component(plan: &Plan, name: &str) -> ComponentId {
    plan.model.components.iter().find(|(_, it)| it.header.name.as_str() == name).unwrap().0
}

fn kernels<'a>(plan: &'a Plan, system: usize) -> &'a [Kernel] {
    plan.runners[SystemId::new(system)].kernels.values().as_slice()
}

fn passing(plan: &Plan, system: usize, side: usize) -> Vec<Passing> {
    let inputs = plan.runners[SystemId::new(system)].inputs.iter().filter(|(_, input)| input.side == side);
    inputs.map(|(id, _)| kernels(plan, system)[0].bindings[id].passing).collect()
}

#[test]
fn a_loop_is_scalar_for_the_first_thing_in_its_way() {
    let systems = [
        "write = ['Position']",
        "write = ['Position'], vectorize = false",
        "write = ['Name']",
        "write = ['Shield']",
        "write = ['Heat'], read = ['Shield?']",
        "write = ['Heat'], spawn = ['Star']",
        "write = ['Heat'], spawn = ['Star'], sum = ['Score'], rare_effects = true",
        "write = ['Heat', 'Score'], rare_effects = true, vectorize = true",
        "write = ['Heat'], queries = ['names']",
        "write = ['Heat'], queries = ['names'], vectorize = true",
        "pair = 'Orbits', source.write = ['Velocity'], target.read = ['Position']",
        "pair = 'Orbits', source.write = ['Position'], target.read = ['Position']",
        "pair = 'Tows', source.write = ['Position'], target.read = ['Position']",
        "pair = 'Orbits', source.read = ['Heat'], target.write = ['Position']",
        "pair = 'Orbits', source.write = ['Heat'], order = 'targets-first'",
    ];
    plan(&systems, |plan| {
        let [name, position, shield] =
            ["Name", "Position", "Shield"].map(|name| Borrowed::Component(component(plan, name)));
        let expected = [
            None,
            Some(Obstacle::Declared),
            Some(Obstacle::NotPlain(name)),
            Some(Obstacle::Optional(shield)),
            None,
            Some(Obstacle::Effects),
            None,
            Some(Obstacle::Writes(Borrowed::Resource(crate::model::ResourceId::new(0)))),
            Some(Obstacle::Lookups),
            None,
            None,
            None,
            Some(Obstacle::Shared(position)),
            Some(Obstacle::Writes(position)),
            Some(Obstacle::Ordered),
        ];
        assert_eq!(Vec::from_iter((0..systems.len()).map(|system| kernels(plan, system)[0].obstacle)), expected);
    });
}

#[test]
fn only_a_vector_loop_splits_a_component() {
    plan(&["write = ['Position', 'Heat']", "write = ['Velocity', 'Name']"], |plan| {
        let lanes = |name| plan.layouts[component(plan, name)].split.as_ref().map(|split| split.lanes().len());
        assert_eq!(["Position", "Velocity", "Heat", "Name"].map(lanes), [Some(2), None, None, None]);
    });
}

#[test]
fn each_value_is_passed_as_its_layout_and_loop_need() {
    let systems = [
        "read = ['Heat'], write = ['Position']",
        "read = ['Heat', 'Shield?'], write = ['Position'], vectorize = false",
        "pair = 'Orbits', source.write = ['Velocity'], target.read = ['Position']",
        "on = 'despawn', read = ['Heat']",
    ];
    plan(&systems, |plan| {
        assert_eq!(passing(plan, 0, 0), [Passing::Copied, Passing::Copied]);
        assert_eq!(passing(plan, 1, 0), [Passing::InPlace, Passing::LookedUp, Passing::Copied]);
        assert_eq!((passing(plan, 2, 0), passing(plan, 2, 1)), (vec![Passing::Copied], vec![Passing::Fetched]));
        assert_eq!(passing(plan, 3, 0), [Passing::InTransit]);
    });
}

#[test]
fn a_state_picks_tables_a_flag_masks_rows_and_an_optional_component_selects_them() {
    let systems = [
        "with = ['Dead'], write = ['Heat']",
        "with = ['Wild'], write = ['Heat']",
        "with = ['Shield'], write = ['Heat']",
        "changed = ['Position'], write = ['Heat']",
    ];
    plan(&systems, |plan| {
        let [state, flag, optional, watcher] = plan.runners.values().as_slice() else { panic!("there are four") };
        assert_eq!((state.sides[0].query.tables.len(), state.sides[0].tests.is_empty()), (3, true));
        assert_eq!([0, 1, 2, 3].map(|system| kernels(plan, system)[0].call.masks.len()), [0, 1, 0, 0]);
        let rarest = Selection::RarestOf(vec![component(plan, "Shield")]);
        assert_eq!(
            [&flag.selection, &optional.selection, &watcher.selection],
            [&Selection::All, &rarest, &Selection::Changed]
        );
    });
}

#[test]
fn only_a_watched_write_is_tracked() {
    plan(&["write = ['Position', 'Heat', 'Velocity']", "changed = ['Heat'], added = ['Velocity']"], |plan| {
        let inputs = &plan.runners[SystemId::new(0)].inputs;
        assert_eq!(Vec::from_iter(inputs.values().map(|it| it.is_watched)), [false, true, false]);
    });
}

#[test]
fn a_watch_conflicts_with_writers_but_is_not_lent() {
    plan(&["changed = ['Position'], read = ['Heat'], write = ['Heat', 'Score']"], |plan| {
        let [heat, position] = ["Heat", "Position"].map(|name| Borrowed::Component(component(plan, name)));
        let system = SystemId::new(0);
        let (loans, borrows) = (&plan.runners[system].loans, plan.model.systems[system].borrows(plan.model));
        assert_eq!((loans.len(), loans[&heat], loans.get(&position)), (2, Access::Write, None));
        assert_eq!(borrows[&position], Access::Read);
    });
}

#[test]
fn a_system_joins_the_first_wave_after_its_conflicts() {
    let systems = [
        "write = ['Position']",
        "read = ['Position'], write = ['Heat']",
        "write = ['Velocity'], spawn = ['Star']",
        "spawn = ['Ship']",
        "kind = 'exclusive'",
        "write = ['Score']",
    ];
    plan(&systems, |plan| {
        let waves = plan.waves.values().flatten().map(|wave| Vec::from_iter(wave.iter().map(|id| id.index())));
        assert_eq!(Vec::from_iter(waves), [vec![0, 2], vec![1, 3], vec![4], vec![5]]);
        assert!(plan.uses_threads());
    });
    plan(&systems[..2], |plan| assert!(!plan.uses_threads()));
}

#[test]
fn tables_go_by_partition_in_name_order_and_a_flag_has_none() {
    plan(&[], |plan| {
        let ship = &plan.tables[ArchetypeId::new(3)];
        assert_eq!(Vec::from_iter(ship.strides.iter().map(|(_, stride)| *stride)), [Some(2), Some(1), None]);
    });
}

#[test]
fn a_search_copies_what_it_can_of_its_targets() {
    let systems = [
        "pair = '*', source.write = ['Velocity'], target.read = ['Position', 'Shield?'], parallel = true",
        "pair = '*', source = { with = ['Ship'], write = ['Position'] }, target = { with = ['Star'], read = ['Position'] }",
        "pair = '*', source.write = ['Heat'], target.read = ['Heat', 'Name'], unordered = true",
        "pair = { near = 'Position', within = 1 }, source.with = ['Ship'], target.write = ['Position'], unordered = true",
    ];
    plan(&systems, |plan| {
        use Passing::{Lent, Listed, LookedUp, Referenced};
        let targets = [0, 1, 2, 3].map(|system| passing(plan, system, 1));
        assert_eq!(targets, [vec![Listed, Listed], vec![Listed], vec![Referenced, LookedUp], vec![Lent]]);
        let lists = plan.runners.values().map(|it| (it.is_vectorized(), it.targets.as_ref().unwrap()));
        let loops = Vec::from_iter(lists.map(|(is_vectorized, list)| {
            (is_vectorized, list.mirror, list.near.as_ref().is_some_and(|near| near.notes_starts))
        }));
        let (never, always, tested) = (Mirror::Never, Mirror::Always, Mirror::Tested);
        assert_eq!(loops, [(true, never, false), (true, never, false), (false, always, false), (false, tested, true)]);
        assert!(plan.runners[SystemId::new(0)].is_threaded());
    });
}

#[test]
fn each_class_of_tables_has_a_kernel_and_they_take_turns_in_table_order() {
    plan(&["write = ['Mass']", "write = ['Mass'], without = ['Wild']", "write = ['Mass'], spawn = ['Star']"], |plan| {
        let mass = Obstacle::Optional(Borrowed::Component(component(plan, "Mass")));
        let obstacles = |system| Vec::from_iter(kernels(plan, system).iter().map(|kernel| kernel.obstacle));
        assert_eq!([0, 1, 2].map(obstacles), [vec![None, Some(mass)], vec![None, None, Some(mass)], vec![Some(mass)]]);
        let turns = |system| Vec::from_iter(plan.runners[SystemId::new(system)].turns.iter().map(|it| it.0.index()));
        assert_eq!([0, 1, 2].map(turns), [vec![0, 1, 0], vec![0, 2, 1], vec![0]]);
    });
}

#[test]
fn a_vector_loop_fetches_the_values_of_any_entity_that_it_reaches() {
    let system = "pair = 'Pulls', source = { write = ['Mass'], read = ['Brain.quarry.Heat'] }, \
                  target.read = ['Shield?', 'Brain.quarry.Position']";
    plan(&[system], |plan| {
        let [kernel] = kernels(plan, 0) else { panic!("there is one") };
        let handle = |input| Whose::Handle(crate::model::InputId::new(input));
        let whose = Vec::from_iter(kernel.fetches.iter().map(|&Fetch { whose, .. }| whose));
        assert_eq!((kernel.obstacle, whose), (None, vec![handle(0), Whose::Target, Whose::Target, handle(3)]));
    });
}
