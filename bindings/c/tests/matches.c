/* A batch of matches, by pairs and against a bot. */

#include "check.h"

enum { SLOTS = 3, SEATS = 2 * SLOTS, CELLS = 800, STATE = 26, ACTIONS = 1920, MOST = 1024 };

static uint8_t cells[SEATS][CELLS], states[SEATS][STATE], masks[SEATS][ACTIONS];
static uint8_t last_cells[SEATS][CELLS], last_states[SEATS][STATE], last_masks[SEATS][ACTIONS];
static uint8_t terminated[SLOTS], truncated[SLOTS];
static int32_t actions[SEATS];
static double rewards[SEATS];

static void choose_first_legal(void) {
    for (int seat = 0; seat < SEATS; seat++)
        for (actions[seat] = 0; !masks[seat][actions[seat]];) actions[seat]++;
}

static int32_t step(int32_t batch, int32_t slots) {
    return gr_versus_batch_step(batch, actions, *cells, *states, *masks, rewards, terminated,
                                truncated, slots);
}

static void plays_pairs(void) {
    int32_t batch, versus, game;

    REFUSED(SPEC, gr_versus_batch_new("2048", SLOTS, 1, 0, &out.a));
    REFUSED(BATCH, gr_versus_batch_new("versus", 0, 1, 0, &out.a));
    OK(gr_versus_batch_new("versus(seed=7,rules=league)", SLOTS, 2, 0, &batch));
    OK(gr_versus_batch_size(batch, &out.a, &out.b, &out.c, &out.d, &out.e));
    CHECK(out.a == SLOTS && out.b == 2 && out.c == CELLS && out.d == STATE && out.e == ACTIONS);
    REFUSED(HANDLE, gr_batch_seed(batch, "1"));
    OK(gr_versus_batch_observe(batch, *cells, *states, *masks, SLOTS));

    choose_first_legal();
    actions[3] = ACTIONS;
    REFUSED(ACTION, step(batch, SLOTS));
    CHECK(message_has("slot 1, player 1"));
    REFUSED(CAPACITY, step(batch, SLOTS - 1));
    actions[3] = 0;
    OK(step(batch, SLOTS));
    CHECK(rewards[0] == 0 && rewards[2] == 1 && rewards[3] == -1);
    CHECK(!terminated[0] && terminated[1] && !truncated[1]);
    OK(gr_versus_batch_match(batch, 1, &versus));
    OK(gr_versus_result(versus, &out.a, &out.b, &out.c));
    CHECK(out.a == 0 && out.b == 1 && out.c == 0);

    REFUSED(BATCH, gr_versus_batch_match(batch, SLOTS, &out.a));
    OK(gr_versus_batch_match(batch, 2, &versus));
    OK(gr_versus_game(versus, 1, &game));
    OK(gr_board(game, out.cells, ROOM));
    CHECK(memcmp(out.cells, cells[5], CELLS / 2) == 0);
    OK(gr_free_all());
}

static void lists_children(void) {
    static int32_t parents[MOST], players[MOST], moves[MOST], rows[MOST], spins[MOST], attacks[MOST];
    static double features[MOST][GR_NUM_FEATURES];
    int32_t batch, length;

    OK(gr_versus_batch_new("versus(queue=oo)", SLOTS, 1, 0, &batch));
    OK(gr_versus_batch_children(batch, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, &length));
    /* An O has nine places, and as many after hold. */
    CHECK(length == SEATS * 18);
    OK(gr_versus_batch_children(batch, parents, players, moves, NULL, rows, *features, spins,
                                attacks, MOST, &length));
    CHECK(parents[length - 1] == SLOTS - 1 && players[17] == 0 && players[18] == 1);
    CHECK(moves[0] == moves[18] && !rows[0] && !spins[0] && !attacks[0] && features[0][0] > 0);
    OK(gr_free(batch));
}

static void loses_to_a_bot(void) {
    int32_t batch, bot;

    OK(gr_bot_new("expectimax", NULL, &bot));
    REFUSED(BOT, gr_versus_batch_new("versus", SLOTS, 1, bot, &out.a));
    OK(gr_bot_new("stacker", NULL, &bot));
    OK(gr_versus_batch_new("versus(rules=league)", SLOTS, 2, bot, &batch));
    OK(gr_free(bot));
    OK(gr_versus_batch_seed(batch, "7"));
    OK(gr_versus_batch_observe(batch, *cells, *states, *masks, SLOTS));
    do {
        choose_first_legal();
        OK(gr_versus_batch_step_and_reset(batch, actions, *cells, *states, *masks, rewards,
                                          terminated, truncated, *last_cells, *last_states,
                                          *last_masks, SLOTS));
    } while (!terminated[1]);
    /* Entry 10 counts the pieces placed. */
    CHECK(rewards[1] == -1 && last_states[1][10] > 4 && states[1][10] == 0);
    OK(gr_free_all());
}

int main(void) {
    plays_pairs();
    lists_children();
    loses_to_a_bot();
    return 0;
}
