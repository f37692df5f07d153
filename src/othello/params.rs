//! The parameters of the Othello search, for weights that bring none of their own.

use crate::search::Params;

pub(super) const PARAMS: Params = Params {
    aspiration: 94,
    history_bonus: 30,
    butterfly_weight: 9,
    continuation_weight: 51,
    follow_up_weight: 23,
    countermove_bonus: 29,
    order_eval_depth: 4,
    order_eval_weight: 159,
    correction_rate: 164,
    correction_weight: 354,
    lmr_depth: 3,
    lmr_base: 110,
    lmr_scale: 35,
    lmr_pv: 78,
    lmr_history: 135,
    lmr_deficit: 85,
    mpc_shallow: 65,
    mpc_static: 185,
    mpc_reach: 25,
    ..Params::ZERO
};

pub(super) const TUNING_STEPS: Params = Params {
    aspiration: 45,
    history_bonus: 16,
    butterfly_weight: 30,
    continuation_weight: 30,
    follow_up_weight: 24,
    countermove_bonus: 100,
    order_eval_depth: 1,
    order_eval_weight: 45,
    correction_rate: 40,
    correction_weight: 80,
    lmr_base: 60,
    lmr_scale: 30,
    lmr_pv: 90,
    lmr_history: 100,
    lmr_deficit: 30,
    mpc_shallow: 16,
    mpc_static: 30,
    mpc_reach: 22,
    ..Params::ZERO
};

/// Nothing is reduced.
pub(super) const CLASSIC_PARAMS: Params = Params {
    aspiration: 120,
    history_bonus: 32,
    butterfly_weight: 64,
    order_eval_depth: 4,
    order_eval_weight: 120,
    lmr_depth: Params::MAX,
    ..Params::ZERO
};
