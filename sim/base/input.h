/* Reads a user's file whole, within a limit, and keeps outputs from replacing it. */
#pragma once

#include "engine/error.h"
#include "sim/base/text.h"

/* Adds the file to `text`, and protects it; "-" is standard input. A file of more than `limit_mb`
 * MiB is refused. */
bool input_read(const char *path, size_t limit_mb, Text *text, Error *error);

/* The same without the protection, for a file that the command is meant to write again. */
bool input_read_own(const char *path, size_t limit_mb, Text *text, Error *error);

/* Whether an output under the name `target` would replace the regular file `path`. */
bool input_is_replaced_by(const char *path, const char *target);

/* From now on output_claim refuses to replace this file, under any name. */
void input_protect(const char *path);
bool input_is_protected(const char *target);
void input_forget_protected(void);
