#include "sim/cli/plugin_guard.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "engine/memory.h"
#include "sim/base/output.h"
#include "sim/base/platform.h"
#include "sim/base/signals.h"
#include "sim/external/players/plugin.h"
#include "sim/run/rule_text.h"

enum { GRACE_SECONDS = 2, STUCK_SIGNAL = SIGUSR2, HANDLER_STACK = 1 << 17, MESSAGE_ROOM = 1 << 16 };

/* A thread that has called a plug-in. Never freed, since the watchdog may be reading it. */
typedef struct GuardedThread {
    _Atomic(const PluginCall *) call; /* the one under way, or NULL */
    pthread_t id;
    struct GuardedThread *next;
    char *handler_stack; /* so that a stack overflow can be reported too */
} GuardedThread;

static _Atomic(GuardedThread *) threads;
static _Thread_local GuardedThread *this_thread;

static struct {
    const Plan *plan;
    const Args *args;
    const Flag *board_flags;
    atomic_bool active;
    Text message; /* has its room beforehand, since a crash may have broken the heap */
} guard;

static const struct {
    int number;
    const char *what;
} crashes[] = {
    {SIGSEGV, "crashed (segmentation fault)"},
    {SIGBUS, "crashed (bus error)"},
    {SIGFPE, "crashed (arithmetic error)"},
    {SIGILL, "crashed (illegal instruction)"},
    {SIGTRAP, "crashed (trap)"},
    {SIGABRT, "crashed (abort)"},
};

static void on_exit_call(void);

static GuardedThread *guard_this_thread(void)
{
    GuardedThread *thread = memory_new(1, sizeof *thread);
    stack_t old;
    if (sigaltstack(NULL, &old) == 0 && (old.ss_flags & SS_DISABLE)) {
        thread->handler_stack = memory_new(1, HANDLER_STACK);
        sigaltstack(&(stack_t){.ss_sp = thread->handler_stack, .ss_size = HANDLER_STACK}, NULL);
    }
    /* A handler runs once, so each thread that may call exit at the same time needs its own. */
    platform_at_exit(on_exit_call);
    thread->id = pthread_self();
    while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
        continue;
    return thread;
}

static void note_call(const PluginCall *call)
{
    if (!this_thread)
        this_thread = guard_this_thread();
    atomic_store_explicit(&this_thread->call, call, memory_order_relaxed);
}

static const PluginCall *call_under_way(void)
{
    return this_thread ? atomic_load(&this_thread->call) : NULL;
}

static void add_each_given(Text *text, const char *name)
{
    for (const Argument *flag = NULL; (flag = args_next(guard.args, name, flag));)
        text_add_flag(text, name, flag->value);
}

static void print_and_clear(Text *text)
{
    if (write(STDERR_FILENO, text->bytes, text->size) >= 0)
        text_clear(text);
}

static void add_replay_command(Text *text, const PluginCall *call)
{
    const Player *player = call->player;
    text_printf(text, " in game %" PRIu64 "; to play that again:\n  tilesim replay ",
                player->index);
    /* The rest allocates, which hangs if the crash was inside malloc. */
    print_and_clear(text);
    signal(SIGALRM, SIG_DFL);
    alarm(GRACE_SECONDS);
    plan_add_rule_flags(guard.plan, &player->combination.rules, text);
    for (const Flag *flag = guard.board_flags; flag->name; flag++)
        add_each_given(text, flag->name);
    add_each_given(text, "max-turns");
    text_add_flag(text, "plugin", call->path);
    text_add_flag(text, "strategy", player->combination.spec->label);
    text_printf(text, " --seed %" PRIu64 " --index %" PRIu64, player->seed, player->index);
}

/* The caller then ends the process. A second thread that fails meanwhile waits for that. */
static void report(const char *what)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&reported)) {
        sleep(GRACE_SECONDS);
        return;
    }
    const PluginCall *call = call_under_way();
    Text *text = &guard.message;
    text_add(text, isatty(STDERR_FILENO) ? "\r\033[Ktilesim: " : "tilesim: ");
    if (!call) {
        text_printf(text, "the run %s outside any call to a plug-in; the cause may still be", what);
        add_each_given(text, "plugin");
    } else if (!call->player) {
        text_printf(text, "--plugin %s %s %s", call->path, what, call->stage);
    } else {
        text_printf(text, "the plug-in %s %s", call->player->strategy->name, what);
        add_replay_command(text, call);
    }
    text_add(text, "\n");
    print_and_clear(text);
}

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_crash(int number)
{
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (crashes[i].number == number && atomic_load(&guard.active))
            report(crashes[i].what);
    die_of(number);
}

static void on_stuck(int number)
{
    if (!signals_caught()) {
        die_of(number);
    } else if (call_under_way()) {
        report("did not return when asked to stop");
        die_of(signals_caught());
    }
}

static void on_exit_call(void)
{
    if (!atomic_load(&guard.active))
        return;
    fflush(stdout);
    report("called exit");
    _exit(STATUS_FAILED);
}

/* Threads that are not inside a plug-in are left to save the run, however long that takes. */
static void *run_watchdog(void *unused)
{
    const struct timespec tenth = {.tv_nsec = 100000000};
    for (int tenths = 0; atomic_load(&guard.active); nanosleep(&tenth, NULL)) {
        if (!signals_caught() || tenths++ < 10 * GRACE_SECONDS)
            continue;
        for (GuardedThread *thread = atomic_load(&threads); thread; thread = thread->next)
            if (atomic_load(&thread->call))
                pthread_kill(thread->id, STUCK_SIGNAL);
    }
    return unused;
}

/* It blocks every signal, so that Ctrl-C still interrupts a read in the main thread. */
static bool start_watchdog(Error *error)
{
    sigset_t all, before;
    pthread_t watchdog;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(&watchdog, NULL, run_watchdog, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (code != 0)
        return FAIL(error, "cannot start a thread: %s", strerror(code));
    pthread_detach(watchdog);
    return true;
}

bool plugin_guard_start(const Plan *plan, const Args *args, const Flag *board_flags, Error *error)
{
    guard.plan = plan;
    guard.args = args;
    guard.board_flags = board_flags;
    if (atomic_exchange(&guard.active, true))
        return true;
    guard.message.bytes = memory_grow(guard.message.bytes, &guard.message.room, MESSAGE_ROOM, 1);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i].number, &action, NULL);
    action.sa_handler = on_stuck;
    sigaction(STUCK_SIGNAL, &action, NULL);
    platform_at_exit(on_exit_call);
    plugin_set_observer(note_call);
    return output_reserve_standard(error) && start_watchdog(error);
}

void plugin_guard_stop(void)
{
    atomic_store(&guard.active, false);
}
