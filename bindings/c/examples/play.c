/* Plays any of the games in a terminal: play "samegame(seed=7,colors=4)"
 *
 * A second and a third argument name the bot that gives hints, and its weights file.
 * Input comes a line at a time, so the clocks stand still: Tetris falls only when told to. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gridrules.h"

/* Prints the library's message if a call failed. */
static int failed(int32_t code) {
    char message[1024];
    int32_t length;
    if (code != 0 && gr_last_error(message, sizeof message, &length) == 0) {
        fprintf(stderr, "%s\n", message);
    }
    return code != 0;
}

static void check(int32_t code) {
    if (failed(code)) {
        exit(EXIT_FAILURE);
    }
}

static double value(int32_t game, const char *name) {
    double number;
    check(gr_value(game, name, &number));
    return number;
}

/* The text lasts until the next call. */
static const char *text(int32_t game, const char *name) {
    static char buffer[1 << 16];
    int32_t length;
    check(gr_text(game, name, buffer, sizeof buffer, &length));
    return buffer;
}

static void step(int32_t game, int32_t action) {
    double reward;
    int32_t legal;
    if (!failed(gr_step(game, action, &reward, &legal)) && !legal) {
        puts("That move is not legal.");
    }
}

/* `keys` has a letter for each action, in order. */
static void press(int32_t game, const char *keys, const char *line) {
    for (; *line != '\0'; line++) {
        const char *key = strchr(keys, tolower((unsigned char)*line));
        if (key) {
            step(game, (int32_t)(key - keys));
        } else if (!isspace((unsigned char)*line)) {
            printf("The keys are %s.\n", keys);
            return;
        }
    }
}

static void click(int32_t game, const char *line) {
    int32_t rows, cols, num_actions;
    char *after_row, *after_col;
    long row = strtol(line, &after_row, 10), col = strtol(after_row, &after_col, 10);
    check(gr_size(game, &rows, &cols, &num_actions));
    if (after_col != after_row && 0 <= row && row < rows && 0 <= col && col < cols) {
        step(game, (int32_t)(row * cols + col));
    } else {
        printf("Type a row from 0 to %d, a space, and a column from 0 to %d.\n", rows - 1, cols - 1);
    }
}

static void hint(int32_t bot, int32_t game, const char *keys) {
    int32_t action, rows, cols, num_actions;
    if (failed(gr_hint(bot, game, &action))) {
        return;
    }
    check(gr_size(game, &rows, &cols, &num_actions));
    if (keys) {
        printf("Hint: %c\n", keys[action]);
    } else {
        printf("Hint: %d %d\n", action / cols, action % cols);
    }
}

int main(int argc, char **argv) {
    const char *keys = NULL, *help = "row and column, from 0";
    char fresh[64], line[256];
    int32_t game, bot;

    snprintf(fresh, sizeof fresh, "2048(seed=%lu)", (unsigned long)time(NULL));
    check(gr_new(argc > 1 ? argv[1] : fresh, &game));
    check(gr_bot_new(argc > 2 ? argv[2] : "hint", argc > 3 ? argv[3] : NULL, &bot));
    if (strcmp(text(game, "name"), "2048") == 0) {
        keys = "awds";
        help = "a left, w up, d right, s down";
    } else if (strstr(text(game, "spec"), "research")) {
        help = "turns and column, from 0";
    } else if (strstr(text(game, "spec"), "guideline")) {
        keys = "adwxsecz";
        help = "a left, d right, w and e rotate, s fall, z soft drop, x drop, c hold";
    } else if (strcmp(text(game, "name"), "tetris") == 0) {
        keys = "adwxs";
        help = "a left, d right, w rotate, s fall, x drop";
    }

    puts(text(game, "render"));
    while (!value(game, "is_over")) {
        printf("%s; h hints, q quits> ", help);
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin) || tolower((unsigned char)line[0]) == 'q') {
            break;
        }
        if (tolower((unsigned char)line[0]) == 'h') {
            hint(bot, game, keys);
            continue;
        }
        if (keys) {
            press(game, keys, line);
        } else {
            click(game, line);
        }
        puts(text(game, "render"));
    }
    printf("\n%s: %.0f points in %.0f moves.\n", value(game, "is_over") ? "Game over" : "Stopped",
           value(game, "score"), value(game, "moves"));
    check(gr_free(bot));
    check(gr_free(game));
    return EXIT_SUCCESS;
}
