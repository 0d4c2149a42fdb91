/* What a program reads beyond a hint and a message: values, solutions, and an error's fields. */

#include <math.h>

#include "check.h"

static void values_and_solves(void) {
    const uint8_t board[] = {1, 2, 2, 1};
    int32_t game, random, beam, actions[4], is_proved;

    OK(gr_new_from_board("samegame", board, 1, 4, &game));
    OK(gr_bot_new("random", NULL, &random));
    OK(gr_bot_new("beam", NULL, &beam));
    OK(gr_bot_values(random, game, out.rewards, 4));
    CHECK(out.rewards[0] == -INFINITY && out.rewards[1] == 0 && out.rewards[3] == -INFINITY);
    REFUSED(CAPACITY, gr_bot_values(random, game, out.rewards, 3));

    REFUSED(BOT, gr_bot_solve(random, game, out.items, ROOM, &out.length, &out.a));
    REFUSED(CAPACITY, gr_bot_solve(beam, game, out.items, 1, &out.length, &out.a));
    OK(gr_bot_solve(beam, game, actions, COUNT(actions), &out.length, &is_proved));
    CHECK(out.length == 2 && is_proved);
    for (int i = 0; i < 2; i++) {
        OK(gr_step(game, actions[i], &out.number, &out.a));
        CHECK(out.number == 2);
    }

    OK(gr_new("2048", &game));
    REFUSED(BOT, gr_bot_values(beam, game, out.rewards, ROOM));

    /* No action is legal once time has run out. */
    OK(gr_new("crossclear", &game));
    OK(gr_advance(game, 1e9, &out.number));
    REFUSED(STATE, gr_bot_solve(beam, game, out.items, ROOM, &out.length, &out.a));
    OK(gr_bot_values(random, game, out.rewards, ROOM));
    OK(gr_size(game, &out.a, &out.b, &out.c));
    for (int action = 0; action < out.c; action++) {
        CHECK(out.rewards[action] == -INFINITY);
    }
}

static void grades(void) {
    const uint8_t board[] = {1, 1, 2, 2, 1, 1};
    int32_t game, bot, own[GR_PLACEMENT_LENGTH];
    double regret, quality;

    OK(gr_new_from_board("samegame(preset=standard)", board, 1, 6, &game));
    OK(gr_bot_new("hint", NULL, &bot));
    /* Only taking the middle pair first makes a group of four, which scores (4 - 2)^2. */
    OK(gr_bot_grade(bot, game, 0, &out.a, &out.b, &regret, &quality));
    CHECK(out.a == 2 && out.b == 2 && regret == 4 && quality > 0 && quality < 1);
    REFUSED(ACTION, gr_bot_grade(bot, game, 6, &out.a, &out.b, &out.number, out.rewards));
    REFUSED(ACTION, gr_bot_grade(bot, game, -1, &out.a, &out.b, &out.number, out.rewards));

    OK(gr_new("tetris(preset=guideline)", &game));
    OK(gr_hint_placement(bot, game, own));
    OK(gr_bot_grade_placement(bot, game, own, out.items, &out.b, &regret, &quality));
    CHECK(memcmp(own, out.items, sizeof own) == 0 && out.b == 1 && regret == 0 && quality == 1);
    own[0] = 0;
    REFUSED(ACTION, gr_bot_grade_placement(bot, game, own, out.items, &out.b, &out.number, out.rewards));
}

static void perfect_clears(void) {
    /* Two rows that lack four cells each, which two like pieces fill. */
    const uint8_t board[] = {0, 0, 0, 0, 9, 9, 9, 9, 9, 9, 0, 0, 0, 0, 9, 9, 9, 9, 9, 9};
    const int32_t going = 0, cancelled = 1;
    int32_t game;

    OK(gr_new_from_board("tetris(preset=guideline,queue=LTL)", board, 2, 10, &game));
    OK(gr_perfect_clear_chance(game, "[LJO],L", 2, 1, 2, &going, &out.a, &out.b, out.text, ROOM, &out.length));
    CHECK(out.a == 1 && out.b == 3 && strcmp(out.text, "JL\nOL\n") == 0);
    REFUSED(SPEC, gr_perfect_clear_chance(game, "*p8", 2, 1, 1, NULL, &out.a, &out.b, NULL, 0, &out.length));
    REFUSED(CAPACITY, gr_perfect_clear_chance(game, "*", 2, 1, 1, NULL, &out.a, &out.b, out.text, 2, &out.length));
    REFUSED(CANCELLED, gr_perfect_clear_chance(game, "*!", 2, 1, 1, &cancelled, &out.a, &out.b, NULL, 0, &out.length));
    REFUSED(CANCELLED, gr_perfect_clears(game, 2, 1, 1, 1, &cancelled, out.items, ROOM, &out.length));

    OK(gr_perfect_clears(game, 2, 0, 1, 0, NULL, out.items, ROOM, &out.length));
    CHECK(out.length == 0);
    OK(gr_perfect_clears(game, 2, 1, 1, 1, NULL, out.items, ROOM, &out.length));
    CHECK(out.length == 1 + 2 * GR_PLACEMENT_LENGTH && out.items[0] == 2);
    OK(gr_place(game, out.items + 1, &out.number));
    OK(gr_place(game, out.items + 1 + GR_PLACEMENT_LENGTH, &out.number));
    OK(gr_value(game, "last_lock_perfect", &out.number));
    CHECK(out.number == 1);
}

static int last_error_is(const char *code, const char *option) {
    OK(gr_last_error_code(out.text, ROOM, &out.length));
    if (strcmp(out.text, code) != 0) {
        return 0;
    }
    OK(gr_last_error_option(out.text, ROOM, &out.length));
    return strcmp(out.text, option) == 0;
}

static void names_errors(void) {
    CHECK(last_error_is("", ""));
    REFUSED(SPEC, gr_new("2048(rows=9)", &out.a));
    CHECK(gr_last_error_code(NULL, 1, &out.length) == GR_ERROR_POINTER);
    CHECK(last_error_is("bad_option", "rows"));
    REFUSED(SPEC, gr_bot_new("random(depth=1)", NULL, &out.a));
    CHECK(last_error_is("unknown_option", "depth"));
    REFUSED(HANDLE, gr_free(0));
    CHECK(last_error_is("handle", ""));
    REFUSED(WEIGHTS, gr_bot_new("linear", "no such file", &out.a));
    CHECK(last_error_is("file", ""));
}

int main(void) {
    names_errors();
    values_and_solves();
    grades();
    perfect_clears();
    OK(gr_free_all());
    puts("Answers hold");
    return EXIT_SUCCESS;
}
