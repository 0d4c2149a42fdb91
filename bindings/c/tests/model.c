/* The model's functions, on boards whose results the rules give. */

#include "check.h"

static void plays_2048(void) {
    const uint8_t board[] = {1, 1, 2, 3}, left[] = {2, 0, 2, 3}, with_four[] = {2, 2, 2, 3};
    const uint32_t last_word = 0xffffffff;
    const int32_t slide_left = 0, four_in_cell_1 = 3, two_in_cell_0 = 0, no_action = 4;
    int32_t model, parents[2], actions[2];
    uint8_t own[4];

    OK(gr_model_new("2048(rows=2,cols=2)", &model));
    OK(gr_model_size(model, &out.a, &out.b, &out.c, &out.d, &out.e));
    CHECK(out.a == 2 && out.b == 2 && out.c == 0 && out.d == 4 && out.e == 8);
    OK(gr_model_masks(model, board, NULL, 1, out.masks));
    CHECK(memcmp(out.masks, "\1\0\1\0", 4) == 0);
    OK(gr_model_masks(model, NULL, NULL, 0, NULL));

    OK(gr_model_afterstates(model, board, NULL, 1, out.cells, NULL, out.rewards, out.masks));
    CHECK(memcmp(out.cells, "\2\0\2\3" "\0\0\0\0" "\0\2\2\3" "\0\0\0\0", 16) == 0);
    CHECK(out.rewards[0] == 4 && out.rewards[1] == 0 && out.masks[2] && !out.masks[3]);

    OK(gr_model_children(model, board, NULL, 1, NULL, NULL, NULL, NULL, NULL, 0, &out.length));
    CHECK(out.length == 2);
    OK(gr_model_children(model, board, NULL, 1, parents, actions, out.cells, NULL, out.rewards, 2,
                         &out.length));
    CHECK(parents[1] == 0 && actions[1] == 2 && memcmp(out.cells + 4, "\0\2\2\3", 4) == 0);
    REFUSED(CAPACITY, gr_model_children(model, board, NULL, 1, out.items, out.items, out.cells, NULL,
                                        out.rewards, 1, &out.length));

    OK(gr_model_chances(model, left, NULL, 1, out.rewards));
    CHECK(out.rewards[0] == 0 && out.rewards[2] == 0.9 && out.rewards[3] == 0.1);
    OK(gr_model_apply(model, left, NULL, 1, &four_in_cell_1, out.cells, NULL, out.terminated, out.masks));
    CHECK(memcmp(out.cells, with_four, 4) == 0 && !out.terminated[0]);
    REFUSED(ACTION, gr_model_apply(model, left, NULL, 1, &two_in_cell_0, out.cells, NULL,
                                   out.terminated, out.masks));

    /* A step may overwrite the boards that it is given. */
    memcpy(own, board, 4);
    OK(gr_model_step(model, own, NULL, 1, &slide_left, &last_word, own, NULL, out.rewards,
                     out.terminated, out.masks));
    CHECK(memcmp(own, with_four, 4) == 0 && out.rewards[0] == 4);
    REFUSED(ACTION, gr_model_step(model, board, NULL, 1, &no_action, &last_word, out.cells, NULL,
                                  out.rewards, out.terminated, out.masks));
    REFUSED(BATCH, gr_model_step(model, board, NULL, 1, &slide_left, NULL, out.cells, NULL,
                                 out.rewards, out.terminated, out.masks));
    REFUSED(POINTER, gr_model_step(model, board, NULL, 1, &slide_left, &last_word, out.cells, NULL,
                                   out.rewards, out.terminated, NULL));
    REFUSED(CAPACITY, gr_model_masks(model, board, NULL, -1, out.masks));
    REFUSED(BATCH, gr_model_masks(model, board, NULL, 0x7fffffff, out.masks));
    REFUSED(HANDLE, gr_mask(model, out.masks, ROOM));
    OK(gr_free(model));
    REFUSED(HANDLE, gr_model_masks(model, board, NULL, 1, out.masks));
}

static void rolls_out_samegame(void) {
    const uint8_t boards[] = {1, 2, 2, 1, 0, 1, 1, 1};
    int32_t model;

    OK(gr_model_new("samegame(rows=1,cols=4)", &model));
    OK(gr_model_rollouts(model, boards, NULL, 1, 2, "7", 0, out.rewards));
    CHECK(out.rewards[0] == 4 && out.rewards[1] == 4);
    OK(gr_model_rollouts(model, boards, NULL, 1, 1, "7", 1, out.rewards));
    CHECK(out.rewards[0] == 2);
    OK(gr_model_win_rates(model, boards, NULL, 1, 2, "7", 0, out.rewards));
    CHECK(out.rewards[0] == 1);
    OK(gr_model_win_rates(model, boards, NULL, 1, 2, "7", 1, out.rewards));
    CHECK(out.rewards[0] == 0);
    REFUSED(BOARD, gr_model_rollouts(model, boards, NULL, 2, 1, "7", 0, out.rewards));
    CHECK(message_has("board 1: "));
}

static void reads_a_batch_of_tetris(void) {
    enum { SLOTS = 3 };
    int32_t batch, model;
    uint8_t boards[SLOTS * 200], masks[SLOTS * 5];
    uint32_t states[SLOTS * 5];

    OK(gr_batch_new("tetris(seed=7)", SLOTS, 1, 0, 0, 0, &batch));
    OK(gr_model_new("tetris", &model));
    OK(gr_batch_positions(batch, boards, states, SLOTS));
    OK(gr_model_masks(model, boards, states, SLOTS, masks));
    OK(gr_batch_observe(batch, out.cells, out.states, out.masks, SLOTS));
    CHECK(memcmp(masks, out.masks, sizeof masks) == 0);
    for (int i = 0; i < COUNT(states); i++) {
        CHECK(states[i] == out.states[i]);
    }
    REFUSED(BATCH, gr_model_masks(model, boards, NULL, SLOTS, out.masks));
    REFUSED(CAPACITY, gr_batch_positions(batch, out.cells, states, SLOTS - 1));
}

int main(void) {
    plays_2048();
    rolls_out_samegame();
    reads_a_batch_of_tetris();
    OK(gr_free_all());
    puts("The model holds");
    return EXIT_SUCCESS;
}
