#include "sim/base/signals.h"

#include <signal.h>
#include <time.h>

#include "engine/memory.h"

Halts signals_halts;

void signals_note(int number)
{
    halts_raise(&signals_halts, number);
}

/* A plug-in may never look at its halt, so a later Ctrl-C ends the process at once. One that comes
 * straight after the first does not: `timeout` and some shells send each signal twice. */
static void on_signal(int number)
{
    static atomic_long first_second;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long none = 0;
    atomic_compare_exchange_strong(&first_second, &none, now.tv_sec);
    if (number == SIGINT && now.tv_sec - atomic_load(&first_second) >= 2) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    signals_note(number);
}

void signals_catch(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action = {.sa_handler = on_signal}, old;
        /* Under nohup a hang-up stays ignored. */
        if (stops[i] != SIGHUP || (sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler != SIG_IGN))
            sigaction(stops[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

int signals_caught(void)
{
    return atomic_load(&signals_halts.cause);
}

atomic_int *signals_halt(int worker)
{
    return &signals_halts.worker[worker].flag;
}
