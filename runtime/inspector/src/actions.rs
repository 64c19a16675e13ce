//! What the user has asked for. Drawing only notes it, and it is done afterwards, what was typed first. So no click can
//! overtake an edit, wherever the two widgets are in the panel.

use ecsgen_runtime::inspect::{Edit, EditError, EntityEdit, Inspectable, Spot};
use ecsgen_runtime::{Entity, Kind, World};

use crate::draft::{Draft, Field};
use crate::{Inspector, Notice, Tab};

pub enum Action<S: Inspectable> {
    Edit(Spot<S>, Edit),
    EditEntity(EntityEdit<S>),
    /// Asks who last changed a value.
    Ask(Spot<S>),
    Select(Entity),
    SelectPrevious,
    Deselect,
    Open(Tab),
    SetPaused(bool),
    Step,
    NextSystem,
    GoTo(u64),
    KeepHistory(bool),
    Switch(S::System, bool),
}

impl<S: Inspectable> Inspector<S> {
    pub(crate) fn run_actions(&mut self, world: &mut World<S>) {
        let typed = self.typing.take_finished();
        if !typed.is_empty() {
            self.dismiss_outdated(true);
            typed.into_iter().for_each(|draft| self.enter(world, draft));
            if let Some(Notice::Refusal { is_of_typing, .. }) = &mut self.notice {
                *is_of_typing = true;
            }
        }
        // Selecting can add one, to make a link.
        while let Some(action) = self.actions.pop_front() {
            if matches!(action, Action::Edit(..) | Action::EditEntity(_)) {
                self.dismiss_outdated(false);
            }
            self.run(world, action);
        }
    }

    /// Before an edit. The click that ends a refused text may be an edit too, and must leave the refusal to be read.
    fn dismiss_outdated(&mut self, is_typed: bool) {
        self.notice.take_if(|notice| match notice {
            Notice::Refusal { is_of_typing, .. } => is_typed || !*is_of_typing,
            Notice::Answer(..) => true,
            Notice::Dropped { .. } => false,
        });
    }

    fn run(&mut self, world: &mut World<S>, action: Action<S>) {
        match action {
            Action::Edit(spot, edit) => {
                if let Err(error) = self.change(world, |world| world.edit_spot(&spot, &edit)) {
                    self.refuse(format_args!("{spot} stays as it is: {error}"));
                }
            }
            Action::EditEntity(edit) => match (self.change(world, |world| world.edit_entity(edit)), edit) {
                (Ok(entity), EntityEdit::Spawn(_) | EntityEdit::Clone(_)) => self.selection.select(entity),
                (Ok(_), _) => {}
                (Err(error), _) => self.refuse(format_args!("Cannot {}: {error}", describe(edit))),
            },
            Action::Ask(spot) => match world.last_change(&spot) {
                Ok(Some(it)) => self.notice = Some(Notice::Answer(format!("{spot} went {it}"), Some(it.step))),
                Ok(None) => {
                    self.notice = Some(Notice::Answer(format!("{spot} is the same in all of the history"), None))
                }
                Err(error) => self.refuse(format_args!("Cannot tell who changed {spot}: {error}")),
            },
            Action::Select(entity) => self.select(entity),
            Action::SelectPrevious => self.selection.go_back(),
            Action::Deselect => self.selection = Default::default(),
            Action::Open(tab) => self.tab = tab,
            Action::SetPaused(is_paused) => world.set_paused(is_paused),
            Action::Step => self.advance(world, |_, world| world.tick()),
            Action::NextSystem => self.advance(world, |this, world| this.last_work = world.step_system()),
            // An edit in this frame may have dropped the step under the pointer.
            Action::GoTo(step) => self.go_to(world, world.history_steps().map_or(step, |it| step.min(*it.end()))),
            Action::KeepHistory(is_kept) => {
                self.keeps_history = is_kept;
                world.drop_history();
                if is_kept && let Err(error) = world.keep_history(self.limits) {
                    self.refuse(format_args!("Cannot keep a history: {error}"));
                }
            }
            Action::Switch(system, is_on) => {
                world.set_enabled(system, is_on);
                self.switches.retain(|(other, _)| *other != system);
                self.switches.push((system, is_on));
            }
        }
    }

    fn enter(&mut self, world: &mut World<S>, Draft { field, owner, text, .. }: Draft<S>) {
        match field {
            _ if field.owner(world) != owner => {
                self.refuse(format_args!("`{text}` was not entered: the game has replaced what it was typed for"));
            }
            Field::Value(spot) => self.run(world, Action::Edit(spot, Edit::Set(text))),
            Field::Handle(_) | Field::Target(..) if text.trim().is_empty() => {}
            Field::Handle(spot) => self.run(world, Action::Edit(spot, Edit::Set(text))),
            Field::Target(source, relation) => match world.parse_entity(&text) {
                Ok(target) => self.run(world, Action::EditEntity(EntityEdit::Link(source, relation, target))),
                Err(error) => self.refuse(format_args!("Cannot link {source} by `{}`: {error}", relation.name())),
            },
            Field::Step => match text.trim().parse() {
                Ok(step) => self.go_to(world, step),
                Err(_) => self.refuse(format_args!("Cannot go there: `{text}` is not the number of a step")),
            },
        }
    }

    /// Makes an edit, and tells if that has cost the history its later steps.
    fn change<T>(
        &mut self,
        world: &mut World<S>,
        edit: impl FnOnce(&mut World<S>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let (step, last) = (world.time().step, world.history_steps().map(|steps| *steps.end()));
        let outcome = edit(world)?;
        self.changes += 1;
        self.edited_step = world.is_mid_step().then_some(step);
        if let Some(last) = last.filter(|&last| last > step) {
            self.notice = Some(Notice::Dropped { step, last });
        }
        Ok(outcome)
    }

    fn advance(&mut self, world: &mut World<S>, run: impl FnOnce(&mut Self, &mut World<S>)) {
        world.set_paused(true);
        run(self, world);
        self.changes += 1;
    }

    fn go_to(&mut self, world: &mut World<S>, step: u64) {
        if world.is_client() {
            return self.refuse(format_args!("Cannot go there: a client follows its server"));
        }
        // No snapshot holds the middle of a step, so an edit there is kept by ending the step.
        let now = world.time().step;
        let will_be_kept = world.history_steps().is_some_and(|steps| (*steps.start()..=now + 1).contains(&step));
        if will_be_kept && self.edited_step.take() == Some(now) && world.is_mid_step() {
            world.tick();
        }
        if let Err(error) = world.go_to_step(step) {
            return self.refuse(format_args!("Cannot go there: {error}"));
        }
        world.set_paused(true);
        self.changes += 1;
        self.switches.iter().for_each(|&(system, is_on)| world.set_enabled(system, is_on));
    }

    fn refuse(&mut self, why: std::fmt::Arguments<'_>) {
        self.notice = Some(Notice::Refusal { why: why.to_string(), is_of_typing: false });
    }
}

/// What follows "Cannot".
fn describe<S: Inspectable>(edit: EntityEdit<S>) -> String {
    match edit {
        EntityEdit::Spawn(archetype) => format!("spawn `{}`", archetype.name()),
        EntityEdit::Clone(entity) => format!("clone {entity}"),
        EntityEdit::Despawn(entity) => format!("despawn {entity}"),
        EntityEdit::Insert(entity, component) => format!("add `{}` to {entity}", component.name()),
        EntityEdit::Remove(entity, component) => format!("remove `{}` from {entity}", component.name()),
        EntityEdit::Link(source, relation, target) => format!("link {source} to {target} by `{}`", relation.name()),
        EntityEdit::Unlink(source, _, target) => format!("unlink {source} from {target}"),
        _ => "do that".into(),
    }
}
