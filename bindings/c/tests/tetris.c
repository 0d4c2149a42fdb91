/* Placements, garbage and matches, on positions whose results the rules give. */

#include "check.h"

static void verifies_a_replay(void) {
    const char *deal = "tetris(preset=guideline,queue=i)";
    const char *replay =
        "{\"format\":\"gridrules-replay\",\"version\":1,\"game\":\"tetris\",\"seed\":\"0\","
        "\"episode\":\"0\",\"options\":{\"preset\":\"guideline\",\"queue\":\"i\"},\"inputs\":[7,"
        "{\"place\":{\"cells\":[[39,0],[39,1],[39,2],[39,3]],\"spin\":\"none\",\"hold\":false}}]}";
    int32_t game;
    double score;

    REFUSED(SAVE, gr_replay_verify(replay, deal, 0, &out.a));
    REFUSED(SAVE, gr_replay_verify(replay, "tetris(preset=guideline)", 1, &out.a));
    REFUSED(SPEC, gr_replay_verify(replay, "chess", 1, &out.a));
    REFUSED(POINTER, gr_replay_verify(NULL, deal, 1, &out.a));
    OK(gr_replay_verify(replay, deal, 1, &game));
    OK(gr_value(game, "score", &score));
    CHECK(score == 1);
    OK(gr_free(game));
}

static void places_and_takes_garbage(void) {
    const uint8_t row[] = {0, 0, 0, 0, 9, 9, 9, 9, 9, 9};
    const int32_t flat[] = {390, 391, 392, 393, 0, 1}, floating[] = {0, 1, 2, 3, 0, 1};
    const int32_t bad_spin[] = {390, 391, 392, 393, 3, 1};
    int32_t game, other, all[26 * GR_PLACEMENT_LENGTH];
    double number;

    OK(gr_new_from_board("tetris(preset=guideline,queue=OI)", row, 1, 10, &game));
    OK(gr_placements(game, 0, NULL, 0, &out.length));
    CHECK(out.length == 9 * GR_PLACEMENT_LENGTH);
    OK(gr_placements(game, 1, all, COUNT(all), &out.length));
    CHECK(out.length == COUNT(all) && all[5] == 0 && all[COUNT(all) - 1] == 1);
    REFUSED(ACTION, gr_place(game, floating, out.rewards));
    REFUSED(ACTION, gr_place(game, bad_spin, out.rewards));
    REFUSED(POINTER, gr_place(game, NULL, out.rewards));
    OK(gr_place(game, flat, &number));
    CHECK(number == 900);
    OK(gr_value(game, "attack", &number));
    CHECK(number == 10);

    REFUSED(ACTION, gr_add_garbage(game, 1, -1));
    OK(gr_add_garbage(game, 40, 0));
    REFUSED(STATE, gr_add_garbage(game, 1, 0));
    OK(gr_new("tetris", &other));
    REFUSED(ACTION, gr_add_garbage(other, 1, 0));
    OK(gr_free(game));
    OK(gr_free(other));
}

static void plays_a_match(void) {
    static char save[1 << 16];
    int32_t versus, loaded, bots[2], moves[2][GR_PLACEMENT_LENGTH], turns, is_over = 0, winner;
    int32_t sent[2], total = 0;

    REFUSED(SPEC, gr_versus_new("2048", &out.a));
    OK(gr_versus_new("versus(seed=7,max_turns=200)", &versus));
    OK(gr_bot_new("random", NULL, &bots[0]));
    OK(gr_bot_new("attacker(width=4)", NULL, &bots[1]));
    REFUSED(ARGUMENT, gr_versus_game(versus, 2, &out.a));
    REFUSED(HANDLE, gr_versus_game(bots[0], 0, &out.a));
    REFUSED(ARGUMENT, gr_versus_hint(bots[0], versus, 2, out.items));
    OK(gr_versus_game(versus, 1, &loaded));
    OK(gr_hint_placement(bots[1], loaded, moves[1]));
    while (!is_over) {
        for (int player = 0; player < 2; player++) {
            OK(gr_versus_hint(bots[player], versus, player, moves[player]));
        }
        OK(gr_versus_step(versus, moves[0], moves[1], sent));
        total += sent[1];
        OK(gr_versus_result(versus, &turns, &is_over, &winner));
    }
    CHECK(winner == 1 && turns > 5 && total > 0);
    OK(gr_versus_waiting(versus, 1, NULL, 0, &out.length));
    CHECK(out.length == 0);
    REFUSED(STATE, gr_versus_hint(bots[0], versus, 0, out.items));
    REFUSED(STATE, gr_versus_step(versus, moves[0], moves[1], out.items));

    REFUSED(ARGUMENT, gr_versus_replay(versus, 2, &out.a));
    OK(gr_versus_replay(versus, 0, &loaded));
    OK(gr_replay_length(loaded, &out.length));
    CHECK(out.length > turns);
    REFUSED(STATE, gr_rise(loaded, 1, 0));
    OK(gr_versus_replay(versus, 1, &loaded));
    REFUSED(ACTION, gr_rise(loaded, 1, 10));
    OK(gr_rise(loaded, 1, 0));

    OK(gr_versus_save(versus, save, sizeof save, &out.length));
    OK(gr_versus_load(save, &loaded));
    OK(gr_versus_result(loaded, &out.a, &out.b, &out.c));
    CHECK(out.a == turns && out.b == 1 && out.c == 1);
    REFUSED(SAVE, gr_versus_load("{}", &out.a));
    OK(gr_versus_new("versus", &versus));
    OK(gr_versus_resign(versus, 0, 1));
    OK(gr_versus_result(versus, &turns, &is_over, &winner));
    CHECK(is_over && winner == 0);
    OK(gr_free_all());
}

int main(void) {
    verifies_a_replay();
    places_and_takes_garbage();
    plays_a_match();
    return 0;
}
