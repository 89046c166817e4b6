/* The header that `play` puts above a saved move list: comments that say which game it was. */
#pragma once

#include "sim/view/game/game_view.h"

enum { MOST_HEADER_SETTINGS = MAX_RULES + 8 };

/* A flag's name without its dashes, and its value. */
typedef struct {
    const char *name, *value;
} HeaderSetting;

typedef struct {
    const Game *game;                            /* NULL when the list has no header */
    const char *rules;                           /* a preset's name, or whatever else --rules was */
    HeaderSetting setting[MOST_HEADER_SETTINGS]; /* size, every rule, seed, index and so on */
    size_t count;
    bool current;          /* it has today's format */
    bool lacks_first_line; /* a later line of a header was found without it, and ignored */
} SavedHeader;

void saved_header_write(Text *text, const GameView *view);

/* Cuts up the lines of `comments`, which the result points into. */
bool saved_header_read(SavedHeader *header, char *comments, Error *error);
