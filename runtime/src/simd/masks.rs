//! Finding the few words that are not zero. Compilers do not make this code from a loop.

/// A bit for each word that is not zero.
#[inline(always)]
pub(crate) fn nonzero(words: &[u32; 64]) -> u64 {
    let sixteens = words.as_chunks::<16>().0.iter().enumerate();
    sixteens.fold(0, |bits, (position, sixteen)| bits | u64::from(of_sixteen(sixteen)) << (position * 16))
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn of_sixteen(words: &[u32; 16]) -> u16 {
    use core::arch::x86_64::*;

    // SAFETY: the target has SSE2, and any sixteen words are four vectors.
    unsafe {
        let [a, b, c, d] = core::mem::transmute::<[u32; 16], [__m128i; 4]>(*words);
        // Packing saturates, so only a zero becomes one.
        let bytes = _mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
        !_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) as u16
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn of_sixteen(words: &[u32; 16]) -> u16 {
    words.iter().enumerate().fold(0, |bits, (position, &word)| bits | u16::from(word != 0) << position)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_bit_of_any_word_shows() {
        for (position, bit) in (0..64).flat_map(|position| (0..32).map(move |bit| (position, bit))) {
            let words = core::array::from_fn(|word| u32::from(word == position) << bit);
            assert_eq!(super::nonzero(&words), 1 << position);
        }
    }
}
