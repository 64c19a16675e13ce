//! The hand-written index of `wolves`.

/// The handles of the sheep, sorted by tile by counting.
pub struct Flocks<H> {
    /// By tile: the first that is not eaten, and the end.
    spans: Vec<[u32; 2]>,
    handles: Vec<H>,
}

impl<H: Copy> Flocks<H> {
    pub fn new(side: i32) -> Self {
        Self { spans: vec![[0; 2]; (side * side) as usize], handles: Vec::new() }
    }

    /// `sheep` gives the cell and the handle of each, and is called twice.
    #[inline(always)]
    pub fn refill<I: Iterator<Item = (usize, H)>>(&mut self, mut sheep: impl FnMut() -> I) {
        self.spans.fill([0; 2]);
        self.handles.clear();
        self.handles.extend(sheep().map(|(cell, handle)| {
            self.spans[cell][1] += 1;
            handle
        }));
        let mut total = 0;
        for span in &mut self.spans {
            total += std::mem::replace(span, [total; 2])[1];
        }
        sheep().for_each(|(cell, handle)| {
            self.handles[self.spans[cell][1] as usize] = handle;
            self.spans[cell][1] += 1;
        });
    }

    /// Takes the first sheep off a tile.
    #[inline(always)]
    pub fn take(&mut self, cell: usize) -> Option<H> {
        let [first, end] = &mut self.spans[cell];
        (first < end).then(|| {
            *first += 1;
            self.handles[*first as usize - 1]
        })
    }
}
