//! What a thread learns while it searches: which moves cause cut-offs, and where the static evaluation
//! errs. It is kept from one search to the next.

use std::sync::{Mutex, PoisonError};

use super::params::Params;
use super::score::{Depth, Score};
use crate::game::{Color, Key};

pub(super) const HISTORY_LIMIT: i32 = 16_384;

/// The slots of one colour's moves.
const SLOTS: usize = 1 << u8::BITS;
const CORRECTION_BITS: u32 = 12;
/// A correction is kept in 64ths of a score's step, and no single search moves it beyond two units.
const CORRECTION_GRAIN: i32 = 64;
const MAX_CORRECTION: i32 = 2 * Score::UNIT;

/// The moves that led to a node, by their slots: the opponent's last, and the mover's own before it.
#[derive(Clone, Copy, Default)]
pub(super) struct LastMoves([u8; 2]);

impl LastMoves {
    #[inline(always)]
    pub(super) fn then(self, slot: u8) -> Self {
        Self([slot, self.0[0]])
    }
}

/// The tables of one colour.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct History {
    butterfly: [i16; SLOTS],
    /// Continuation history: by each of the last moves, then by the move.
    continuations: [[[i16; SLOTS]; SLOTS]; 2],
    /// The move that last refuted each of the opponent's.
    countermoves: [u8; SLOTS],
    /// Correction history: by how much searches have exceeded the evaluation, for each of two parts
    /// of the position.
    corrections: [[i16; 1 << CORRECTION_BITS]; 2],
}

impl History {
    /// What the histories add to a move's score for ordering.
    #[inline(always)]
    pub(super) fn order_score(&self, params: &Params, last: LastMoves, slot: u8) -> i32 {
        let [butterfly, continuation, follow_up] = self.entries(last, slot);
        let is_countermove = self.countermoves[usize::from(last.0[0])] == slot;
        let weighted = params.butterfly_weight * butterfly
            + params.continuation_weight * continuation
            + params.follow_up_weight * follow_up;
        (weighted >> 6) + 16 * params.countermove_bonus * i32::from(is_countermove)
    }

    /// How well the move has done, within `HISTORY_LIMIT` either way.
    #[inline(always)]
    pub(super) fn success(&self, last: LastMoves, slot: u8) -> i32 {
        let [butterfly, continuation, follow_up] = self.entries(last, slot);
        (2 * butterfly + continuation + follow_up) >> 2
    }

    #[inline(always)]
    fn entries(&self, LastMoves(last): LastMoves, slot: u8) -> [i32; 3] {
        let slot = usize::from(slot);
        [
            self.butterfly[slot].into(),
            self.continuations[0][usize::from(last[0])][slot].into(),
            self.continuations[1][usize::from(last[1])][slot].into(),
        ]
    }

    /// `change` is a bonus for a move that caused a cut-off, and a malus for one tried before it.
    #[inline(always)]
    pub(super) fn update(&mut self, LastMoves(last): LastMoves, slot: u8, change: i32) {
        let ([reply, own], index) = (&mut self.continuations, usize::from(slot));
        for entry in [
            &mut self.butterfly[index],
            &mut reply[usize::from(last[0])][index],
            &mut own[usize::from(last[1])][index],
        ] {
            // History gravity keeps the value within the limit, and lets old results fade.
            *entry += (change - i32::from(*entry) * change.abs() / HISTORY_LIMIT) as i16;
        }
        if change > 0 {
            self.countermoves[usize::from(last[0])] = slot;
        }
    }

    /// What to add to the static evaluation of a position with these parts.
    #[inline(always)]
    pub(super) fn correction(&self, params: &Params, parts: [Key; 2]) -> i32 {
        let sum = i32::from(self.corrections[0][correction_slot(parts[0])])
            + i32::from(self.corrections[1][correction_slot(parts[1])]);
        sum * params.correction_weight / (256 * CORRECTION_GRAIN)
    }

    /// Takes in that a search ended `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn correct(&mut self, params: &Params, parts: [Key; 2], error: i32, depth: Depth) {
        let rate = (params.correction_rate * depth).min(1024);
        let target = error.clamp(-MAX_CORRECTION, MAX_CORRECTION) * CORRECTION_GRAIN;
        for (table, part) in self.corrections.iter_mut().zip(parts) {
            let entry = &mut table[correction_slot(part)];
            *entry += ((target - i32::from(*entry)) * rate / 4096) as i16;
        }
    }
}

#[inline(always)]
fn correction_slot(part: Key) -> usize {
    (part.0 >> (u64::BITS - CORRECTION_BITS)) as usize
}

/// The histories of the threads that are not searching.
#[derive(Default)]
pub(super) struct HistoryStore(Mutex<Vec<Vec<History>>>);

impl HistoryStore {
    pub(super) fn take(&self) -> Histories<'_> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Histories { store: self, by_color: kept.unwrap_or_else(|| bytemuck::zeroed_vec(2)) }
    }
}

/// One thread's histories, which go back to the store when it is done.
pub(super) struct Histories<'a> {
    store: &'a HistoryStore,
    by_color: Vec<History>,
}

impl Histories<'_> {
    #[inline(always)]
    pub(super) fn of(&mut self, color: Color) -> &mut History {
        &mut self.by_color[color as usize]
    }
}

impl Drop for Histories<'_> {
    fn drop(&mut self) {
        let by_color = std::mem::take(&mut self.by_color);
        self.store.0.lock().unwrap_or_else(PoisonError::into_inner).push(by_color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cutoff_counts_most_after_the_same_moves_and_outlasts_the_search() {
        let (store, last) = (HistoryStore::default(), LastMoves([1, 2]));
        let params = Params::ZERO.map(|_, _| 64);
        store.take().of(Color::Black).update(last, 7, 100);
        let rank = |color, last| store.take().of(color).order_score(&params, last, 7);
        assert_eq!(rank(Color::Black, last), 300 + 16 * 64);
        assert_eq!(rank(Color::Black, LastMoves([3, 2])), 200);
        assert_eq!(rank(Color::Black, last.then(3)), 100);
        assert_eq!(rank(Color::White, last), 0);
    }

    #[test]
    fn no_run_of_results_overflows_an_entry() {
        let (store, params) = (HistoryStore::default(), Params::ZERO.map(|_, _| Params::MAX));
        let (mut histories, last, parts) = (store.take(), LastMoves::default(), [Key(1); 2]);
        let history = histories.of(Color::Black);
        for sign in [1, -1] {
            for _ in 0..1000 {
                history.update(last, 1, sign * HISTORY_LIMIT / 8);
                history.correct(&params, parts, sign * 60_000, 128);
            }
            assert!((16_000..=HISTORY_LIMIT).contains(&(sign * history.success(last, 1))));
            assert!((1500..1600).contains(&(sign * history.correction(&params, parts))));
        }
    }
}
