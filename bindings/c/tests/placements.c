/* Placements in every preset of Tetris, on positions whose results the rules give. */

#include "check.h"

static const uint8_t WELL[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0};
static const char SMALL[] = "tetris(preset=research,queue=o)";

static int lists(int32_t game, const int32_t *placement) {
    OK(gr_placements(game, 0, out.items, ROOM, &out.length));
    for (int at = 0; at < out.length; at += GR_PLACEMENT_LENGTH) {
        if (memcmp(out.items + at, placement, GR_PLACEMENT_LENGTH * sizeof *placement) == 0) {
            return 1;
        }
    }
    return 0;
}

/* Five Os side by side clear two rows, whether they are placed or steered. */
static void fills_two_rows(const char *spec, const char *bot_spec) {
    static const uint8_t empty[400];
    int32_t games[2], bot, rows, cols, actions[40], count, hint[GR_PLACEMENT_LENGTH];

    OK(gr_new(spec, &games[0]));
    OK(gr_new(spec, &games[1]));
    OK(gr_size(games[0], &rows, &cols, &out.a));
    OK(gr_placements(games[0], 0, NULL, 0, &out.length));
    CHECK(out.length == 9 * GR_PLACEMENT_LENGTH);
    OK(gr_bot_new(bot_spec, NULL, &bot));
    OK(gr_hint_placement(bot, games[0], hint));
    OK(gr_rate_placement(games[0], hint, &out.a, out.rewards));

    for (int col = 0; col < cols; col += 2) {
        const int32_t top = (rows - 2) * cols + col;
        const int32_t placement[] = {top, top + 1, top + cols, top + cols + 1, 0, 0};
        CHECK(lists(games[0], placement));
        OK(gr_rate_placement(games[0], placement, &out.a, out.rewards));
        CHECK(out.a == (col == 8 ? 2 : 0) && out.rewards[0] == 0.5);
        OK(gr_place(games[0], placement, &out.number));
        OK(gr_placement_actions(games[1], placement, actions, COUNT(actions), &count));
        for (int i = 0; i < count; i++) {
            OK(gr_step(games[1], actions[i], &out.number, &out.a));
        }
        for (int i = 0; i < 2; i++) {
            OK(gr_board(games[i], out.cells, ROOM));
            CHECK(col == 8 ? memcmp(out.cells, empty, rows * cols) == 0 : out.cells[top] == 7);
        }
    }
}

/* In `basic` an upright I on a stack that reaches row 3 has a cell in row -1. */
static void places_above_the_board(void) {
    const int32_t upright[] = {-6, 4, 14, 24, 0, 0}, far_off[] = {4, 14, 24, 2554, 0, 0};
    uint8_t board[200];
    int32_t game, bot;

    for (int cell = 0; cell < COUNT(board); cell++) {
        board[cell] = cell >= 30 && cell % 10 > 0;
    }
    OK(gr_new_from_board("tetris(queue=i)", board, 20, 10, &game));
    CHECK(lists(game, upright));
    /* Row 255 is -1 in a byte. */
    REFUSED(ACTION, gr_place(game, far_off, &out.number));
    OK(gr_place(game, upright, &out.number));
    REFUSED(STATE, gr_place(game, upright, &out.number));
    REFUSED(STATE, gr_rate_placement(game, upright, &out.a, out.rewards));
    OK(gr_bot_new("stacker", NULL, &bot));
    REFUSED(STATE, gr_hint_placement(bot, game, out.items));
}

/* An O in the well leaves four empty rows of four: 8 changes along them, and 4 up from the floor. */
static void rates_placements(void) {
    const double expected[GR_NUM_FEATURES] = {0.5, 8, 8, 4, 0, 0, 0, 0};
    const int32_t deepest[] = {15, 14, 11, 10, 0, 0}, held[] = {10, 11, 14, 15, 0, 1};
    int32_t game, all[3][GR_PLACEMENT_LENGTH], rows[3];
    double features[3][GR_NUM_FEATURES];

    OK(gr_new_from_board(SMALL, WELL, 4, 4, &game));
    OK(gr_rate_placement(game, deepest, &out.a, out.rewards));
    CHECK(out.a == 2 && memcmp(out.rewards, expected, sizeof expected) == 0);
    OK(gr_placement_actions(game, deepest, out.items, ROOM, &out.length));
    CHECK(out.length == 1 && out.items[0] == 2);
    REFUSED(ACTION, gr_rate_placement(game, held, &out.a, out.rewards));
    REFUSED(POINTER, gr_rate_placement(game, deepest, &out.a, NULL));

    OK(gr_rate_placements(game, 1, NULL, NULL, 0, &out.length));
    CHECK(out.length == 3);
    REFUSED(CAPACITY, gr_rate_placements(game, 1, out.items, out.rewards, 2, &out.length));
    OK(gr_rate_placements(game, 1, rows, *features, 3, &out.length));
    OK(gr_placements(game, 1, *all, 3 * GR_PLACEMENT_LENGTH, &out.length));
    for (int i = 0; i < 3; i++) {
        const int is_deepest = all[i][0] == 10;
        CHECK(rows[i] == 2 * is_deepest && features[i][0] == (is_deepest ? 0.5 : 2.5));
    }
}

static void lists_the_children_of_a_batch(void) {
    int32_t batch, parents[6], actions[6], rows[6];
    double rewards[6], features[6][GR_NUM_FEATURES];
    uint32_t states[6];

    OK(gr_batch_new("tetris(preset=research,rows=4,cols=4,queue=o)", 2, 1, 0, 0, 0, &batch));
    OK(gr_batch_children(batch, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, &out.length));
    CHECK(out.length == 6);
    REFUSED(CAPACITY, gr_batch_children(batch, out.items, actions, NULL, NULL, rewards, rows,
                                        *features, 5, &out.length));
    REFUSED(POINTER, gr_batch_children(batch, out.items, actions, NULL, NULL, rewards, rows, NULL, 6,
                                       &out.length));
    OK(gr_batch_children(batch, parents, actions, NULL, NULL, rewards, rows, *features, 6,
                         &out.length));
    for (int i = 0; i < 6; i++) {
        /* In the middle, the O has a well on each side, of 2 + 1. */
        CHECK(parents[i] == i / 3 && actions[i] == i % 3 && rows[i] == 0 && rewards[i] == 0);
        CHECK(features[i][0] == 0.5 && features[i][5] == (i % 3 == 1 ? 6 : 0));
    }
    OK(gr_batch_children(batch, parents, actions, out.cells, states, rewards, rows, *features, 6,
                         &out.length));
    CHECK(memcmp(out.cells + 5 * 16 + 8, "\0\0\7\7" "\0\0\7\7", 8) == 0);

    OK(gr_batch_new("2048", 1, 1, 0, 0, 0, &batch));
    OK(gr_batch_children(batch, parents, actions, out.cells, NULL, rewards, NULL, NULL, 6,
                         &out.length));
    CHECK(out.length >= 2 && out.length <= 4);
}

static void hands_a_position_to_a_model(void) {
    int32_t game, model;
    uint32_t state;

    OK(gr_new_from_board(SMALL, WELL, 4, 4, &game));
    OK(gr_state(game, &state, 1, &out.length));
    CHECK(out.length == 1 && state == 6);
    OK(gr_text(game, "model_spec", out.text, ROOM, &out.length));
    OK(gr_model_new(out.text, &model));
    OK(gr_model_masks(model, WELL, &state, 1, out.masks));
    CHECK(memcmp(out.masks, "\1\1\1\0\0", 5) == 0);
    OK(gr_new("2048", &game));
    OK(gr_state(game, &state, 1, &out.length));
    CHECK(out.length == 0);
}

static void converts_and_refuses(void) {
    const int32_t placement[] = {0, 1, 2, 3, 0, 0};
    int32_t game, converted, bot;

    OK(gr_new("tetris(preset=guideline,queue=t)", &game));
    OK(gr_to_preset(game, "placements", &converted));
    OK(gr_size(converted, &out.a, &out.b, &out.c));
    OK(gr_value(converted, "piece", &out.number));
    CHECK(out.c == 1920 && out.number == 3);
    REFUSED(SPEC, gr_to_preset(game, "basic", &out.a));

    OK(gr_new("2048", &game));
    OK(gr_bot_new("random", NULL, &bot));
    REFUSED(STATE, gr_to_preset(game, "guideline", &out.a));
    REFUSED(ACTION, gr_placements(game, 0, NULL, 0, &out.length));
    REFUSED(ACTION, gr_place(game, placement, &out.number));
    REFUSED(ACTION, gr_placement_actions(game, placement, NULL, 0, &out.length));
    REFUSED(ACTION, gr_hint_placement(bot, game, out.items));
}

int main(void) {
    fills_two_rows("tetris(queue=ooooo)", "stacker");
    fills_two_rows("tetris(preset=research,queue=ooooo)", "bcts");
    fills_two_rows("tetris(preset=guideline,queue=ooooo)", "random");
    fills_two_rows("tetris(preset=placements,queue=ooooo)", "stacker");
    places_above_the_board();
    rates_placements();
    lists_the_children_of_a_batch();
    hands_a_position_to_a_model();
    converts_and_refuses();
    OK(gr_free_all());
    puts("Placements hold");
    return EXIT_SUCCESS;
}
