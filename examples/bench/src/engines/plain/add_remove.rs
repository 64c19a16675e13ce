use super::storage::*;
use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::*;

pub fn register(suite: &mut Suite) {
    add_remove::add::<OptionalColumn>(suite, "plain");
    add_remove::add::<TwoTables>(suite, "plain:move");
}

/// Every row has room for the optional component and a presence flag, so nothing moves.
struct OptionalColumn {
    rows: Rows,
    data: Vec<f32>,
    extra: Vec<f32>,
    present: Vec<bool>,
    handles: Vec<Handle>,
}

impl add_remove::AddRemove for OptionalColumn {
    fn new(n: usize) -> Self {
        let mut rows = Rows::default();
        let handles = (0..n).map(|_| rows.push()).collect();
        let data = (0..n).map(|i| i as f32).collect();
        Self { rows, data, extra: vec![0.0; n], present: vec![false; n], handles }
    }
    fn add(&mut self) {
        for (i, &handle) in self.handles.iter().enumerate() {
            let row = self.rows.map.row(handle).unwrap();
            self.extra[row] = i as u32 as f32;
            self.present[row] = true;
        }
    }
    fn remove(&mut self) {
        for &handle in &self.handles {
            self.present[self.rows.map.row(handle).unwrap()] = false;
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        for (row, &data) in self.data.iter().enumerate() {
            digest.add(0, &[data, if self.present[row] { self.extra[row] } else { -1.0 }]);
        }
        digest.0
    }
}

#[derive(Default)]
struct TwoTables {
    rows: TwoRows,
    data: [Vec<f32>; 2],
    extra: Vec<f32>,
    handles: Vec<Handle>,
}

impl add_remove::AddRemove for TwoTables {
    fn new(n: usize) -> Self {
        let mut this = Self::default();
        this.handles = (0..n).map(|_| this.rows.push(0)).collect();
        this.data[0] = (0..n).map(|i| i as f32).collect();
        this
    }
    fn add(&mut self) {
        let [without, with] = &mut self.data;
        for (i, &handle) in self.handles.iter().enumerate() {
            with.push(without.swap_remove(self.rows.cross(handle, 0)));
            self.extra.push(i as u32 as f32);
        }
    }
    fn remove(&mut self) {
        let [without, with] = &mut self.data;
        for &handle in &self.handles {
            let row = self.rows.cross(handle, 1);
            without.push(with.swap_remove(row));
            self.extra.swap_remove(row);
        }
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.data[0].iter().for_each(|&data| digest.add(0, &[data, -1.0]));
        self.data[1].iter().zip(&self.extra).for_each(|(&data, &extra)| digest.add(0, &[data, extra]));
        digest.0
    }
}
