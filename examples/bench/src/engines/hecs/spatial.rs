//! Three spatial libraries as an `Index`, for `boids` and `bullets`.

use crate::engines::grids::Index;
use crate::workloads::field::within;
use flat_spatial::grid::GridHandle;
use glam::Vec2;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeParams, primitives::GeomWithData};
use std::ops::ControlFlow;

/// Updated in place, which measured faster than a rebuild. The nth point of each refill has the nth handle.
pub struct FlatSpatial<T, const CELL: i32>(flat_spatial::Grid<T, [f32; 2]>, Vec<GridHandle>);

impl<T: Copy + 'static, const CELL: i32> Index<T> for FlatSpatial<T, CELL> {
    fn new(_: f32) -> Self {
        Self(flat_spatial::Grid::new(CELL), Vec::new())
    }
    fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>) {
        let (Self(grid, handles), mut count) = (self, 0);
        points.for_each(|(at, item)| {
            if let Some(&handle) = handles.get(count) {
                grid.set_position(handle, at.into());
                *grid.get_mut(handle).unwrap().1 = item;
            } else {
                handles.push(grid.insert(at.into(), item));
            }
            count += 1;
        });
        handles.drain(count..).for_each(|handle| _ = grid.remove(handle));
        grid.maintain();
    }
    /// `query_around` would leave out the boundary.
    #[inline(always)]
    fn near(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(Vec2, T)) {
        self.0.query_visitor((centre - radius).into(), (centre + radius).into(), |(handle, at)| {
            if within(centre, at.into(), radius) {
                visit(at.into(), *self.0.get(handle).unwrap().1);
            }
        });
    }
}

/// An immutable tree, rebuilt each tick. Its items are places in the two `Vec`s. A search for each point measured
/// faster than a join of two trees.
pub struct Kiddo<T> {
    tree: Option<ImmutableKdTree<f32, 2>>,
    positions: Vec<[f32; 2]>,
    items: Vec<T>,
}

impl<T: Copy + 'static> Index<T> for Kiddo<T> {
    fn new(_: f32) -> Self {
        Self { tree: None, positions: Vec::new(), items: Vec::new() }
    }
    fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>) {
        self.positions.clear();
        self.items.clear();
        points.for_each(|(at, item)| {
            self.positions.push(at.into());
            self.items.push(item);
        });
        self.tree = (!self.items.is_empty()).then(|| ImmutableKdTree::new_from_slice(&self.positions).unwrap());
    }
    #[inline(always)]
    fn near(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(Vec2, T)) {
        let (Some(tree), centre) = (&self.tree, centre.to_array()) else { return };
        let hits = tree.query(&centre).within::<SquaredEuclidean<f32>>(radius * radius).unsorted();
        hits.visit(|hit| visit(self.positions[hit.item as usize].into(), self.items[hit.item as usize]));
    }
}

struct Nodes<const SIZE: usize>;

impl<const SIZE: usize> RTreeParams for Nodes<SIZE> {
    const MIN_SIZE: usize = SIZE / 2;
    const MAX_SIZE: usize = SIZE;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// Bulk-loaded each tick, with up to `NODE` children to a node. The default of 6 measured slower.
pub struct Rstar<T, const NODE: usize>(RTree<GeomWithData<[f32; 2], T>, Nodes<NODE>>);

impl<T: Copy + 'static, const NODE: usize> Index<T> for Rstar<T, NODE> {
    fn new(_: f32) -> Self {
        Self(RTree::new_with_params())
    }
    fn refill(&mut self, points: impl Iterator<Item = (Vec2, T)>) {
        self.0 = RTree::bulk_load_with_params(points.map(|(at, item)| GeomWithData::new(at.into(), item)).collect());
    }
    /// By envelope, because `locate_within_distance` has no form with internal iteration.
    #[inline(always)]
    fn near(&mut self, centre: Vec2, radius: f32, mut visit: impl FnMut(Vec2, T)) {
        let square = AABB::from_corners((centre - radius).into(), (centre + radius).into());
        _ = self.0.locate_in_envelope_int(square, |point| {
            let at = Vec2::from(*point.geom());
            if within(centre, at, radius) {
                visit(at, point.data);
            }
            ControlFlow::<()>::Continue(())
        });
    }
}
