/* Under a cap on the address space, a call that wants too much fails and the process goes on. */

#define _POSIX_C_SOURCE 200809L

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { KIB = 1 << 10, MIB = 1 << 20, SLOTS = 1 << 15 };

/* Lets the process grow by this much and no more. */
static void leave(long bytes) {
    struct rlimit cap;
    long pages;
    FILE *sizes = fopen("/proc/self/statm", "r");
    CHECK(sizes != NULL && fscanf(sizes, "%ld", &pages) == 1);
    OK(fclose(sizes));
    OK(getrlimit(RLIMIT_AS, &cap));
    cap.rlim_cur = pages * sysconf(_SC_PAGESIZE) + bytes;
    OK(setrlimit(RLIMIT_AS, &cap));
}

/* Gives each case a heap of its own, and returns what the case does. */
static int in_a_child(int (*work)(long), long spare) {
    int status;
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        _exit(work(spare) ? 2 : 0);
    }
    CHECK(waitpid(child, &status, 0) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) != EXIT_FAILURE);
    return WEXITSTATUS(status) != 0;
}

static int batch_fits(long spare) {
    int32_t batch, code;
    leave(spare);
    code = gr_batch_new("2048", SLOTS, 1, 0, 0, 0, &batch);
    CHECK(code == GR_OK || code == GR_ERROR_BATCH || code == GR_ERROR_LIMIT);
    CHECK(code == GR_OK || message_has("not enough memory"));
    return code == GR_OK;
}

/* The caps just below the least that a batch fits in make each of its allocations fail in turn. */
static void batches(void) {
    long too_little = MIB, enough = 65 * MIB;
    CHECK(!in_a_child(batch_fits, too_little) && in_a_child(batch_fits, enough));
    while (enough - too_little > 16 * KIB) {
        long middle = (too_little + enough) / 2;
        *(in_a_child(batch_fits, middle) ? &enough : &too_little) = middle;
    }
    for (long less = 0; less < MIB; less += 24 * KIB) {
        CHECK(!in_a_child(batch_fits, too_little - less));
    }
}

static int steps_without_helpers(long spare) {
    static uint8_t boards[2][SLOTS * 16], masks[SLOTS * 4], flags[SLOTS];
    static int32_t actions[SLOTS];
    static double rewards[SLOTS];
    int32_t batches[2];
    OK(gr_batch_new("2048", SLOTS, 1, 0, 0, 0, &batches[0]));
    OK(gr_batch_new("2048", SLOTS, 16, 0, 0, 0, &batches[1]));
    leave(spare);
    for (int i = 0; i < 2; i++) {
        OK(gr_batch_step(batches[i], actions, boards[i], NULL, masks, rewards, flags, flags, SLOTS));
    }
    return memcmp(boards[0], boards[1], sizeof *boards) == 0;
}

static int32_t make(int kind, int32_t *handle) {
    switch (kind) {
    case 0: return gr_new("crossclear", handle);
    case 1: return gr_bot_new("random", NULL, handle);
    default: return gr_batch_new("2048", 1, 1, 0, 0, 0, handle);
    }
}

static int handles_run_out(long spare) {
    int32_t handle, code;
    leave(spare);
    for (int kind = 0; kind < 3; kind++) {
        while ((code = make(kind, &handle)) == GR_OK) {}
        CHECK(code == GR_ERROR_LIMIT && message_has("not enough memory"));
        OK(gr_last_error_code(out.text, ROOM, &out.length));
        CHECK(strcmp(out.text, "memory") == 0);
        OK(gr_free_all());
    }
    return make(0, &handle) == GR_OK;
}

static int long_text_is_refused(long spare) {
    int32_t game, batch;
    char *text = calloc(16 * MIB + 1, 1);
    CHECK(text != NULL);
    memset(text, 'x', 16 * MIB);
    OK(gr_new("2048", &game));
    OK(gr_batch_new("2048", 1, 1, 0, 0, 0, &batch));
    leave(spare);
    REFUSED(SPEC, gr_new(text, &out.a));
    REFUSED(SPEC, gr_new_from_board(text, out.cells, 2, 2, &out.a));
    REFUSED(SPEC, gr_batch_new(text, 1, 1, 0, 0, 0, &out.a));
    REFUSED(SPEC, gr_bot_new(text, NULL, &out.a));
    REFUSED(WEIGHTS, gr_bot_new("linear", text, &out.a));
    REFUSED(SAVE, gr_load(text, &out.a));
    REFUSED(SAVE, gr_replay_load(text, &out.a));
    REFUSED(SAVE, gr_open(text, NULL, &out.a, &out.b));
    REFUSED(SPEC, gr_to_preset(game, text, &out.a));
    REFUSED(ARGUMENT, gr_reseed(game, text, text));
    REFUSED(ARGUMENT, gr_batch_seed(batch, text));
    REFUSED(ARGUMENT, gr_value(game, text, &out.number));
    REFUSED(ARGUMENT, gr_list(game, text, out.items, ROOM, &out.length));
    REFUSED(ARGUMENT, gr_text(game, text, out.text, ROOM, &out.length));
    return 1;
}

int main(void) {
    /* A thread's stack takes 2 MiB. */
    CHECK(in_a_child(steps_without_helpers, MIB));
    CHECK(in_a_child(long_text_is_refused, MIB));
    for (long spare = MIB; spare < 2 * MIB; spare += 100 * KIB) {
        CHECK(in_a_child(handles_run_out, spare));
    }
    batches();
    puts("Want of memory is an error");
    return EXIT_SUCCESS;
}
