/* A game played by hand: lines of input become clicks and commands, and the answers are text. */
#pragma once

#include "sim/view/game/trace.h"

enum { PLAY_LINE_LIMIT = 4096 };

typedef struct {
    const GameView *view;
    Trace trace; /* its text holds the answers that are not yet written */
    Player *player;
    Move *moves; /* made so far */
    size_t count, room;
    Cell selected;
    Adviser *adviser; /* in its game for as long as every move since it joined was its own */
    Move hinted;      /* its move in this position, or NO_MOVE */
    bool quit;
} PlaySession;

/* Deals the game and shows it. The session must stay where it is. */
void play_session_open(PlaySession *session, const GameView *view, Output *output);
void play_session_close(PlaySession *session);

/* Answers one line of input, whatever its bytes. */
void play_session_answer(PlaySession *session, const char *line, size_t size);

bool play_session_is_over(const PlaySession *session);

/* Shows the result beside those of the baselines. Fails when one cannot play, or is halted. */
bool play_session_add_results(PlaySession *session, Error *error);

/* Adds the moves so far, as a move list. */
void play_session_add_moves(const PlaySession *session, Text *text);
