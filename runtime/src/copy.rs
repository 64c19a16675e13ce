//! Working with the cache: fetching a value ahead of its use, and copying a large column past it.
//!
//! `memcpy` does that itself only for a copy about the size of the whole cache. A large snapshot is many smaller copies,
//! which would each read their destination in first.
#![allow(unsafe_code)]

use alloc::vec::Vec;

/// A column of this size is part of a world that no second-level cache holds.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
const LARGE: usize = 2 << 20;

/// Starts to load a cache line. It does nothing on processors other than x86-64.
#[inline(always)]
pub(crate) fn prefetch(_address: *const u8) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// # Safety
/// As for `ptr::copy_nonoverlapping`.
#[inline]
pub(crate) unsafe fn copy_bytes(from: *const u8, to: *mut u8, len: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if len >= LARGE {
        let head = to.addr().wrapping_neg() % 64;
        let end = head + (len - head) / 64 * 64;
        // SAFETY: the three parts make up the range, and the middle one is whole aligned lines, at least one. Assembly,
        // unlike an intrinsic, may move padding bytes. The fence orders its stores before any that follow.
        unsafe {
            core::ptr::copy_nonoverlapping(from, to, head);
            core::arch::asm!(
                "2:",
                "prefetcht0 [{from} + {at} + 1024]",
                "movups {a}, [{from} + {at}]",
                "movups {b}, [{from} + {at} + 16]",
                "movups {c}, [{from} + {at} + 32]",
                "movups {d}, [{from} + {at} + 48]",
                "movntps [{to} + {at}], {a}",
                "movntps [{to} + {at} + 16], {b}",
                "movntps [{to} + {at} + 32], {c}",
                "movntps [{to} + {at} + 48], {d}",
                "add {at}, 64",
                "cmp {at}, {end}",
                "jb 2b",
                "sfence",
                from = in(reg) from,
                to = in(reg) to,
                at = inout(reg) head => _,
                end = in(reg) end,
                a = out(xmm_reg) _,
                b = out(xmm_reg) _,
                c = out(xmm_reg) _,
                d = out(xmm_reg) _,
                options(nostack),
            );
            core::ptr::copy_nonoverlapping(from.add(end), to.add(end), len - end);
        }
        return;
    }
    // SAFETY: the caller keeps the same contract.
    unsafe { core::ptr::copy_nonoverlapping(from, to, len) }
}

/// `Vec::clone_from`, for a vector that may be large.
pub(crate) fn copy_vec<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    to.clear();
    to.reserve(from.len());
    // SAFETY: there is room for the items, and they are all written before the length covers them.
    unsafe {
        copy_bytes(from.as_ptr().cast(), to.as_mut_ptr().cast(), size_of_val(from));
        to.set_len(from.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_copy_is_exact_at_any_offset_and_length() {
        let bytes: Vec<u8> = (0..(2 << 20) + 200_u32).map(|i| (i % 251) as u8).collect();
        let mut copy = Vec::new();
        for (start, short_by) in [(0, 0), (1, 63), (7, 64), (64, 1), (0, 201)] {
            let part = &bytes[start..bytes.len() - short_by];
            copy_vec(&mut copy, part);
            assert!(copy == part);
        }
    }
}
