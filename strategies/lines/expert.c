/* A learnt value with a sampled look-ahead. docs/players.md describes it; expert/ has its parts. */
#include "strategies/lines/expert/futures.h"
#include "strategies/lines/expert/hooks.h"

const ExpertKernel IN_KERNEL(expert_kernel) = {
    evaluator_open, evaluator_close,    evaluator_rate_moves, evaluator_features,
    evaluator_move, futures_next_round, futures_sample_round,
};

const Strategy IN_KERNEL(expert) = {
    .name = "expert",
    .about = "Values positions with a small learnt network, and samples futures when in danger.",
    .params = expert_params,
    .proven = true,
    .kernel_functions = &IN_KERNEL(expert_kernel),
    .check = expert_check,
    .open = expert_open,
    .close = expert_close,
    .choose = expert_choose,
    .train = expert_train,
};
