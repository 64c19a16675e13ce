//! flecs's cached references, which are its quickest way to reach a component by handle.

use flecs_ecs::{prelude::*, sys};
use std::marker::PhantomData;

/// The binding's `CachedRef` borrows the world, so it cannot be stored beside it.
///
/// Callers pass the world that made it, and do not use it while a query writes a `T`, nor `edit` while one reads a `T`.
pub struct Cached<T> {
    raw: sys::ecs_ref_t,
    id: u64,
    component: PhantomData<T>,
}

impl<T: ComponentId + Copy> Cached<T> {
    pub fn new(world: &World, entity: Entity) -> Self {
        let id = *world.component_id::<T>();
        // SAFETY: the world is alive, and the entity and the component are its own.
        Self { raw: unsafe { sys::ecs_ref_init_id(world.ptr_mut(), *entity, id) }, id, component: PhantomData }
    }

    #[inline(always)]
    fn pointer(&mut self, world: &World) -> *mut T {
        // SAFETY: the reference was made for this world and this id.
        let pointer = unsafe { sys::ecs_ref_get_id(world.ptr_mut(), &mut self.raw, self.id) };
        assert!(!pointer.is_null());
        pointer.cast()
    }

    #[inline(always)]
    pub fn get(&mut self, world: &World) -> T {
        // SAFETY: the id is that of `T`, and no caller holds a mutable borrow of a `T`.
        unsafe { *self.pointer(world) }
    }

    #[inline(always)]
    pub fn edit(&mut self, world: &World, f: impl FnOnce(&mut T)) {
        // SAFETY: the id is that of `T`, and no caller holds a borrow of a `T`.
        f(unsafe { &mut *self.pointer(world) });
    }
}
