/* The sweep's C worker, compiled against each build's own header. workers.py has the protocol. */

#define _POSIX_C_SOURCE 200809L

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gridrules.h"

#define CHECKED_BYTES 65536

static enum { LISTING, DESCRIBING, TIMING } mode;
static jmp_buf refusal;

/* The open case, and what its last pass came to. */
static char call[64], spec[256], bot_spec[256];
static int32_t slots, steps;
static struct {
    int64_t calls, items, bytes, nanoseconds;
    uint32_t checksum;
} tally;

static void ok(int32_t code) {
    if (code != GR_OK) longjmp(refusal, 1);
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void add_bytes(const void *output, size_t size) {
    tally.bytes += (int64_t)size;
    for (size_t at = 0; at < size && at < CHECKED_BYTES; at++)
        tally.checksum = tally.checksum * 31 + ((const uint8_t *)output)[at];
}

/* Counts the first `count` elements of an output. */
#define GIVES(output, count) add_bytes(output, sizeof *(output) * (size_t)(count))

#include "scene.h"

static bool is_open(const char *name) {
    if (mode == LISTING) printf("\t%s", name);
    return mode != LISTING && strcmp(name, call) == 0;
}

/* One pass. `prepare` is not timed, and gives the number of calls, which `i` counts. */
#define CALL(name, prepare, expression, outputs)             \
    if (is_open(name)) {                                     \
        int32_t count = (prepare);                           \
        int64_t began = now();                               \
        for (int32_t i = 0; i < count; i++) {                \
            made = 0;                                        \
            ok(expression);                                  \
            if (mode == DESCRIBING) (void)(outputs);         \
            if (made) ok(gr_free(made));                     \
        }                                                    \
        tally.nanoseconds = now() - began;                   \
        tally.calls = count;                                 \
    }

static void make_pass(void) {
#include "calls.h"
}

static void answer(const char *request) {
    long long nanoseconds;
    if (sscanf(request, "open %63s %255s %d %d %255s", call, spec, &slots, &steps, bot_spec) >= 4) {
        clear_scene();
        memset(&tally, 0, sizeof tally);
        mode = DESCRIBING;
        make_pass();
        long long items = tally.items ? tally.items : tally.calls * slots;
        printf("%lld\t%lld\t%lld\t%u\n", (long long)tally.calls, items, (long long)tally.bytes,
               tally.checksum);
    } else if (sscanf(request, "time %lld", &nanoseconds) == 1) {
        int64_t end = now() + nanoseconds, least = INT64_MAX;
        mode = TIMING;
        do {
            make_pass();
            if (tally.nanoseconds < least) least = tally.nanoseconds;
        } while (now() < end);
        printf("%lld\n", (long long)least);
    } else {
        puts("refused\tno such request");
    }
}

int main(void) {
    static char request[1024];
    allocate_buffers();
    printf("-");
    make_pass();
    puts("");
    if (setjmp(refusal)) {
        gr_last_error(text, TEXT, &length);
        printf("refused\t%s\n", text);
    }
    while (fflush(stdout) == 0 && fgets(request, sizeof request, stdin)) answer(request);
    return 0;
}
