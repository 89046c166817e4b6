#include "sim/run/signals.h"

#include <signal.h>

#include "engine/memory.h"
#include "strategies/strategy.h"

static atomic_int caught;

/* Each worker reads its own at every move, so they share no cache line. */
static struct {
    _Alignas(64) atomic_int flag;
} halts[MAX_WORKERS];

void signals_note(int number)
{
    int none = 0;
    atomic_compare_exchange_strong(&caught, &none, number);
    for (int worker = 0; worker < MAX_WORKERS; worker++)
        atomic_store(&halts[worker].flag, 1);
}

void signals_catch(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action = {.sa_handler = signals_note}, old;
        /* Under nohup a hang-up stays ignored. */
        if (stops[i] != SIGHUP || (sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler != SIG_IGN))
            sigaction(stops[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int signals_caught(void)
{
    return atomic_load(&caught);
}

atomic_int *signals_halt(int worker)
{
    return &halts[worker].flag;
}
