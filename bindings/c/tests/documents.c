/* Replays that record, and the one call that opens any document. */

#include "check.h"

static char save[1 << 14];

static double value(int32_t game, const char *name) {
    OK(gr_value(game, name, &out.number));
    return out.number;
}

static int32_t inputs(int32_t replay) {
    OK(gr_replay_length(replay, &out.length));
    return out.length;
}

/* Saves a replay and loads it, which plays it through. */
static int32_t reloaded(int32_t replay) {
    OK(gr_replay_save(replay, save, sizeof save, &out.length));
    OK(gr_replay_load(save, &replay));
    return replay;
}

static void records_steps(void) {
    const uint8_t board[] = {1, 2, 2, 1};
    int32_t replay, start, game, legal;

    OK(gr_replay_new_from_board("samegame", board, 1, 4, &replay));
    OK(gr_step(replay, 0, &out.number, &legal));
    CHECK(!legal && out.number == 0);
    OK(gr_step(replay, 1, &out.number, &legal));
    CHECK(legal && out.number == 2);
    REFUSED(ACTION, gr_step(replay, 4, &out.number, &out.a));
    REFUSED(STATE, gr_next_level(replay));
    OK(gr_step(replay, 0, &out.number, &legal));
    replay = reloaded(replay);
    CHECK(inputs(replay) == 3 && value(replay, "score") == 4);

    OK(gr_replay_up_to(replay, 2, &start));
    OK(gr_board(start, out.cells, ROOM));
    CHECK(inputs(start) == 2 && memcmp(out.cells, "\1\1\0\0", 4) == 0);
    REFUSED(ACTION, gr_replay_up_to(replay, 4, &out.a));
    REFUSED(ACTION, gr_replay_up_to(replay, -1, &out.a));

    OK(gr_clone(start, &game));
    REFUSED(HANDLE, gr_replay_length(game, &out.length));
    REFUSED(HANDLE, gr_copy(game, replay));
    OK(gr_copy(replay, game));
    CHECK(value(game, "score") == 4);
    REFUSED(SAVE, gr_replay_load("{}", &out.a));
    REFUSED(SPEC, gr_replay_new("chess", &out.a));
}

static void records_every_other_input(void) {
    const int32_t flat[] = {390, 391, 392, 393, 0, 0};
    int32_t replay;

    OK(gr_replay_new("tetris(preset=guideline,queue=i)", &replay));
    OK(gr_advance(replay, 10, &out.number));
    OK(gr_place(replay, flat, &out.number));
    OK(gr_add_garbage(replay, 1, 9));
    OK(gr_reseed(replay, "12", "3"));
    replay = reloaded(replay);
    OK(gr_board(replay, out.cells, ROOM));
    CHECK(memcmp(out.cells + 380, "\1\1\1\1\0\0\0\0\0\0" "\11\11\11\11\11\11\11\11\11\0", 20) == 0);
    OK(gr_text(replay, "seed", out.text, ROOM, &out.length));
    CHECK(inputs(replay) == 4 && strcmp(out.text, "12") == 0);

    OK(gr_replay_new("crossclear", &replay));
    OK(gr_advance(replay, 1e9, &out.number));
    OK(gr_next_level(replay));
    replay = reloaded(replay);
    OK(gr_text(replay, "episode", out.text, ROOM, &out.length));
    CHECK(inputs(replay) == 2 && strcmp(out.text, "1") == 0);
}

static void opens_each_kind(void) {
    int32_t replay, versus, kind, opened;

    OK(gr_replay_new("tetris", &replay));
    OK(gr_step(replay, 0, &out.number, &out.a));
    OK(gr_replay_save(replay, save, sizeof save, &out.length));
    OK(gr_open(save, NULL, &kind, &opened));
    CHECK(kind == GR_KIND_REPLAY && inputs(opened) == 1);
    save[strlen(save) - 3] = '\0';
    REFUSED(SAVE, gr_open(save, "tetris", &out.a, &out.b));

    OK(gr_save(replay, save, sizeof save, &out.length));
    OK(gr_open(save, "", &kind, &opened));
    CHECK(kind == GR_KIND_GAME && value(opened, "moves") == 1);

    OK(gr_versus_new("versus", &versus));
    OK(gr_versus_resign(versus, 1, 0));
    OK(gr_versus_save(versus, save, sizeof save, &out.length));
    OK(gr_open(save, NULL, &kind, &opened));
    OK(gr_versus_result(opened, &out.a, &out.b, &out.c));
    CHECK(kind == GR_KIND_MATCH && out.c == 1);

    OK(gr_open("2 4\n0 8", "2048", &kind, &opened));
    OK(gr_board(opened, out.cells, ROOM));
    CHECK(kind == GR_KIND_GAME && memcmp(out.cells, "\1\2\0\3", 4) == 0);
    REFUSED(SAVE, gr_open("2 4\n0 8", NULL, &out.a, &out.b));
    REFUSED(POINTER, gr_open(save, NULL, &out.a, NULL));
}

int main(void) {
    records_steps();
    records_every_other_input();
    opens_each_kind();
    OK(gr_free_all());
    puts("Documents hold");
    return EXIT_SUCCESS;
}
