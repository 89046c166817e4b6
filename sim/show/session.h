/* A game played by hand: lines of input become clicks and commands, and the answers are text. */
#pragma once

#include "sim/show/adviser.h"
#include "sim/show/trace.h"

enum { SESSION_LINE_LIMIT = 4096 };

typedef struct {
    const Stage *stage;
    Trace trace; /* its text holds the answers that are not yet written */
    Contender guest;
    Player *player;
    Move *moves; /* made so far */
    size_t count, room;
    Cell selected;
    Adviser adviser;
    bool quit;
} Session;

/* Deals the game and shows it. The session must stay where it is. */
void session_open(Session *session, const Stage *stage, Output *output);
void session_close(Session *session);

/* Answers one line of input, whatever its bytes. */
void session_take(Session *session, const char *line, size_t size);

bool session_is_over(const Session *session);

/* Shows the result beside those of the baselines. Fails when one cannot play, or is halted. */
bool session_sum_up(Session *session, Error *error);

/* Adds the moves so far, as a move list. */
void session_add_moves(const Session *session, Text *text);
