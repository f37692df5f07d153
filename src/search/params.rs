//! The tunable parameters of the search. Each game has defaults, a weights file may hold others, and
//! `negaply tune` finds them by SPSA.

/// Makes [`Params`] from its fields, so that each can also be reached by its name.
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Margins are in hundredths of a man or a disc, and reductions in 256ths of a ply. A margin
        /// with a `_ply` beside it grows by that much for each ply of depth.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct Params {
            $($(#[$doc])* pub(crate) $name: i32,)*
        }

        impl Params {
            pub(crate) const NAMES: &[&str] = &[$(stringify!($name)),*];
            pub(crate) const ZERO: Self = Self { $($name: 0),* };

            /// In the order of `NAMES`.
            pub(crate) fn values(self) -> [i32; Self::NAMES.len()] {
                [$(self.$name),*]
            }

            /// Calls `change` with the name and the value of each parameter, in the same order.
            pub(crate) fn map(self, mut change: impl FnMut(&str, i32) -> i32) -> Self {
                Self { $($name: change(stringify!($name), self.$name).clamp(0, Self::MAX)),* }
            }
        }
    };
}

params! {
    /// Half the width of the first aspiration window.
    aspiration,

    /// What a cut-off adds to a history, times the square of the depth.
    history_bonus,
    /// The weights in move ordering, in 64ths: of the butterfly history, and of the continuation
    /// histories after the opponent's last move and after the mover's own.
    butterfly_weight,
    continuation_weight,
    follow_up_weight,
    /// What the countermove gains in move ordering, in 16s.
    countermove_bonus,
    /// From this depth the evaluation after a move counts in move ordering, with this weight.
    order_eval_depth,
    order_eval_weight,

    /// How fast the correction history learns, in 4,096ths for each ply of depth.
    correction_rate,
    /// How much of each of its two entries is added to the evaluation, in 256ths.
    correction_weight,

    /// Late move reductions start at this depth.
    lmr_depth,
    /// A late move is reduced by `lmr_base`, plus `lmr_scale` times the logarithms of the depth and of
    /// its number.
    lmr_base,
    lmr_scale,
    /// It is reduced this much less at a PV node, for the highest history, and if it is tactical.
    lmr_pv,
    lmr_history,
    lmr_tactical,
    /// Any move is reduced this much more for each man or disc that the evaluation is below alpha, up
    /// to two. So a line that loses material is searched less deeply.
    lmr_deficit,

    /// At the horizon, a threatened side gets one more ply if its evaluation is this near to alpha.
    threat_extension,
    /// Futility pruning and its reverse apply up to this depth, and ProbCut beyond it.
    futility_depth,
    futility,
    futility_ply,
    reverse_futility,
    reverse_futility_ply,
    /// Late move pruning: where futility pruning applies, so many moves and as many more for each ply
    /// are tried before the quiet ones are left out. It counts in quarters of a move.
    late_moves,
    late_moves_ply,
    /// How far above or below alpha ProbCut's shallow search must end.
    probcut_high,
    probcut_high_ply,
    probcut_low,
    probcut_low_ply,
    /// The depth of that search, as a percentage of the node's.
    probcut_depth,
    /// How much it may be hoped to add to the static evaluation.
    probcut_gain,
    /// Internal iterative reductions start at this depth.
    iir_depth,
    /// From `singular_depth`, the TT move is extended if all others are this much worse.
    singular,
    singular_depth,

    /// Multi-ProbCut cuts when a shallow search, or the static evaluation, clears alpha by this
    /// percentage of its standard deviation.
    mpc_shallow,
    mpc_static,
    /// The same for how far a shallow search may be hoped to move the score from the evaluation.
    mpc_reach,
}

impl Params {
    /// With any values from zero to this, the search neither overflows nor claims a false proof.
    pub(crate) const MAX: i32 = 1000;
}
