/* Learning the solver's network by self-play. */
#pragma once

#include "strategies/klickety/solver/search.h"
#include "strategies/training.h"

/* Strategy.train, with the kernel's searcher. */
bool solver_train(const Searcher *searcher, Training *training, Error *error);
