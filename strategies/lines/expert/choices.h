/* The moves that the policy proposes. */
#pragma once

#include "strategies/lines/expert/net.h"

enum { MOST_CHOICES = 256 };

typedef struct {
    Move move;
    float score, risk; /* from the policy, and from the value network */
} Choice;

typedef struct {
    int count;
    Choice choice[MOST_CHOICES];
} Choices;

/* The places in Net.policy whose sum is a move's score. A cell lies in at most 4 * 16 windows. */
typedef struct {
    int count;
    int index[5 + 2 * 2 * 4 * (LINES_MAX_SIDE / 2)];
} ScoreTerms;
