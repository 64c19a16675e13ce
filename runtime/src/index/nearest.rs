//! The search behind `nearest` and `k_nearest`: a scan for the first few after most points have moved, the grid
//! while that is cheap, and otherwise a tree.

use core::borrow::Borrow;
use core::sync::atomic::Ordering::Relaxed;

use super::found::Answer;
use super::kd_tree::ROWS_TO_A_POINT;
use super::points::Points;
use super::shortlist::Shortlist;
use super::{Indexed, Near, upkeep};
use crate::NamedQuery;
use crate::access::Matches;
use crate::space::{Ball, Coordinate, Reach, Shape, Topology, is_finite};
use crate::storage::Stored;
use crate::structure::{Location, Structure};

pub(super) fn find_nearest<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    (centre, topology): ([T; N], S),
    count: usize,
) -> Answer {
    if count == 0 || !is_finite(centre) {
        return Answer::default();
    }
    let mut shortlist = Shortlist::new(centre, topology, count);
    upkeep::read_or_scan::<Q, Near, Points<T, N, S>, _>(
        matches.structure,
        views,
        &mut shortlist,
        |shortlist| scan(matches, views, shortlist),
        |points, shortlist| points.read_in(matches.structure, topology, |points| widen(points, matches, shortlist)),
    );
    shortlist.into_places().into_answer()
}

/// Every match, with those that one asker or another leaves out.
#[inline(always)]
fn all_matches<Q: NamedQuery>(structure: &Structure) -> impl Iterator<Item = Location> {
    Q::TABLES
        .iter()
        .flat_map(move |table| structure.table(table).locations())
        .filter(move |&at| Q::matches(structure, at))
}

/// Offers every match, and returns the cost in points.
fn scan<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    matches: Matches<'_, Q>,
    views: &Q::Views<'_>,
    shortlist: &mut Shortlist<T, N, S>,
) -> usize {
    let mut cost = matches.structure.count(Q::TABLES) / ROWS_TO_A_POINT + 1;
    for at in all_matches::<Q>(matches.structure) {
        let point = Q::view(views).get(at).map(|component| Q::key(Q::value(component.borrow())));
        if let Some(point) = point.filter(|&point| is_finite(point)) {
            shortlist.offer(shortlist.topology.wrapped(point), || matches.matching(at));
        }
        cost += 1;
    }
    cost
}

/// Searches ever wider balls, until the last of the nearest lies so far inside that rounding has hidden none.
fn widen<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    points: &Points<T, N, S>,
    matches: Matches<'_, Q>,
    shortlist: &mut Shortlist<T, N, S>,
) {
    let mut length = Q::CELL;
    let mut spent = 0;
    while let Some(ball) = Ball::new(shortlist.centre, length) {
        let reach = Reach::of(ball, points.topology);
        let cost = match points.cost(reach) {
            _ if length.is_infinite() => points.len(),
            Some(cost) => cost + points.moved_crowd.load(Relaxed),
            None => {
                length = f64::INFINITY;
                continue;
            }
        };
        spent += cost;
        let had_tree = points.had_tree.load(Relaxed);
        if had_tree || spent > shortlist.fair_cost() {
            let has_tree = ask_tree(points, matches, cost, shortlist);
            if has_tree != had_tree {
                points.had_tree.store(has_tree, Relaxed);
            }
            if has_tree {
                return;
            }
        }
        let mut met = 0;
        points.search(reach, |index, point| {
            met += 1;
            shortlist.offer(point, || matches.at(index));
        });
        if met > cost + shortlist.fair_cost() {
            points.moved_crowd.store(met, Relaxed);
        }
        let inner = Ball::new(ball.centre, ball.length * 0.99).map(|ball| Reach::of(ball, points.topology));
        if length.is_infinite() || shortlist.settle().zip(inner).is_some_and(|(last, inner)| inner.contains(last)) {
            return;
        }
        shortlist.clear();
        length *= 2.0;
    }
}

/// Returns false if a tree is not worth building yet. `cost` is that of the grid's next search.
fn ask_tree<Q: Indexed<Near, Key = [T; N]>, T: Coordinate, const N: usize, S: Topology<T, N>>(
    points: &Points<T, N, S>,
    matches: Matches<'_, Q>,
    cost: usize,
    shortlist: &mut Shortlist<T, N, S>,
) -> bool {
    let structure = matches.structure;
    let locate = |index| matches.at(index);
    let served = points
        .fallback
        .read(|fallback| fallback.is_ready(structure.version, cost).then(|| fallback.serve(cost, shortlist, locate)));
    served.unwrap_or_else(|| {
        points.fallback.write(|fallback| {
            let all = all_matches::<Q>(structure).filter_map(|at| Some((points.point(at.index)?, at)));
            let may_be_few = !Q::WHOLE_TABLES || !Q::Component::OPTIONAL_IN.is_empty();
            fallback.renew(structure.version, cost, (points.len(), may_be_few), all);
            fallback.serve(cost, shortlist, locate)
        })
    })
}
