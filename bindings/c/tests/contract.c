/* What every function of the C interface promises. Expected values are worked from docs/rules.md. */

#include <math.h>
#include <pthread.h>

#include "check.h"

#define NOT_UTF8 "\xff\xfe"
#define LIST_IS(game, name, ...)                                                          \
    do {                                                                                  \
        const int32_t items[] = {__VA_ARGS__};                                            \
        OK(gr_list(game, name, out.items, ROOM, &out.length));                            \
        CHECK(out.length == COUNT(items) && memcmp(out.items, items, sizeof items) == 0); \
    } while (0)

static const char *const NAMES[] = {"2048", "samegame", "tetris", "crossclear"};

static int32_t new_game(const char *spec) {
    int32_t game;
    OK(gr_new(spec, &game));
    CHECK(game > 0);
    return game;
}

static int32_t new_batch(const char *spec, int32_t size) {
    int32_t batch;
    OK(gr_batch_new(spec, size, 1, 0, 0, 0, &batch));
    return batch;
}

static int32_t new_bot(const char *spec, const char *weights_path) {
    int32_t bot;
    OK(gr_bot_new(spec, weights_path, &bot));
    return bot;
}

static int32_t hint(int32_t bot, int32_t game) {
    int32_t action;
    OK(gr_hint(bot, game, &action));
    return action;
}

static int32_t from_board(const char *spec, const uint8_t *cells, int32_t rows, int32_t cols) {
    int32_t game;
    OK(gr_new_from_board(spec, cells, rows, cols, &game));
    return game;
}

static double value(int32_t game, const char *name) {
    double number;
    OK(gr_value(game, name, &number));
    return number;
}

static int text_is(int32_t game, const char *name, const char *expected) {
    OK(gr_text(game, name, out.text, ROOM, &out.length));
    return strcmp(out.text, expected) == 0 && out.length == (int32_t)strlen(expected);
}

static double step(int32_t game, int32_t action) {
    double reward;
    int32_t legal;
    OK(gr_step(game, action, &reward, &legal));
    return reward;
}

static int32_t first_legal(int32_t game) {
    int32_t actions[ROOM], count;
    OK(gr_list(game, "legal_actions", actions, ROOM, &count));
    return count > 0 ? actions[0] : 0;
}

static int same_games(int32_t one, int32_t other) {
    char saves[2][ROOM];
    int32_t length;
    OK(gr_save(one, saves[0], ROOM, &length));
    OK(gr_save(other, saves[1], ROOM, &length));
    return strcmp(saves[0], saves[1]) == 0;
}

static int32_t step_batch(int32_t batch, const int32_t *actions, int32_t slots) {
    return gr_batch_step(batch, actions, out.cells, out.states, out.masks, out.rewards,
                         out.terminated, out.truncated, slots);
}

static int message_is_printable(void) {
    int32_t printable = 0;
    OK(gr_last_error(out.text, ROOM, &out.length));
    while (out.text[printable] >= ' ' && out.text[printable] <= '~') {
        printable++;
    }
    return printable == out.length;
}

static void versions_and_messages(void) {
    int major, minor, patch;
    OK(gr_last_error(out.text, ROOM, &out.length));
    CHECK(out.length == 0 && out.text[0] == '\0');
    OK(gr_interface_version(&out.a));
    CHECK(out.a == GR_INTERFACE_VERSION);
    OK(gr_version(out.text, ROOM, &out.length));
    CHECK(sscanf(out.text, "%d.%d.%d", &major, &minor, &patch) == 3);

    /* Neither a success nor a failure to read the message replaces it. */
    REFUSED(SPEC, gr_new("chess", &out.a));
    new_game("2048");
    CHECK(gr_last_error(out.text, 1, &out.length) == GR_ERROR_CAPACITY);
    CHECK(gr_last_error(out.text, -1, &out.length) == GR_ERROR_CAPACITY);
    CHECK(gr_last_error(NULL, ROOM, &out.length) == GR_ERROR_POINTER);
    CHECK(gr_last_error(out.text, ROOM, NULL) == GR_ERROR_POINTER);
    CHECK(memcmp(&out, &armed, sizeof out) == 0 && message_has("chess"));

    /* Input that a message quotes can neither end it early nor drive a terminal. */
    REFUSED(SPEC, gr_new("\303\251checs", &out.a));
    CHECK(message_is_printable());
    REFUSED(ARGUMENT, gr_value(new_game("2048"), "\033[2J", &out.number));
    CHECK(message_is_printable());
    REFUSED(SAVE, gr_load("{\"format\":\"gridrules-save\",\"version\":1,\"a\\u0000b\":1}", &out.a));
    CHECK(message_is_printable());
}

static void plays_2048(void) {
    const uint8_t cells[] = {0, 0, 3, 3};
    int32_t game = from_board("2048", cells, 2, 2);
    OK(gr_size(game, &out.a, &out.b, &out.c));
    CHECK(out.a == 2 && out.b == 2 && out.c == 4);
    OK(gr_mask(game, out.masks, 4));
    CHECK(memcmp(out.masks, "\1\1\1\0", 4) == 0);
    LIST_IS(game, "legal_actions", 0, 1, 2);
    OK(gr_step(game, 3, &out.number, &out.a));
    CHECK(out.number == 0 && out.a == 0 && value(game, "last_action") == -1);
    OK(gr_step(game, 0, &out.number, &out.a));
    CHECK(out.number == 16 && out.a == 1 && value(game, "last_points") == 16);
    CHECK(value(game, "moves") == 1 && value(game, "last_action") == 0);
    LIST_IS(game, "merged", 2);
    /* Seed 0's first word, 804192318, draws 5 of 30: a 2 in the first empty cell. */
    LIST_IS(game, "spawned", 0);
    OK(gr_board(game, out.cells, 4));
    CHECK(memcmp(out.cells, "\1\0\4\0", 4) == 0);
}

static void plays_samegame(void) {
    const uint8_t cells[] = {1, 2, 1, 2};
    int32_t game = from_board(" SameGame ( Seed = 7 ) ", cells, 2, 2);
    CHECK(text_is(game, "name", "samegame") && text_is(game, "seed", "7"));
    OK(gr_would_remove(game, 3, out.items, ROOM, &out.length));
    CHECK(out.length == 2 && out.items[0] == 1 && out.items[1] == 3);
    CHECK(step(game, 3) == 2);
    LIST_IS(game, "cleared_cells", 1, 3);
    OK(gr_would_remove(game, 3, out.items, ROOM, &out.length));
    CHECK(out.length == 0);
    CHECK(step(game, 0) == 2 && value(game, "is_over") == 1 && value(game, "is_won") == 1);
    REFUSED(STATE, gr_clearing_line(game, out.items, ROOM, &out.length));

    int32_t line[12], length;
    OK(gr_new("samegame(rows=5,cols=5,colors=7,clearable=true)", &game));
    OK(gr_clearing_line(game, line, 12, &length));
    for (int32_t i = 0; i < length; i++) {
        step(game, line[i]);
    }
    CHECK(value(game, "is_won") == 1);
    OK(gr_free(game));
}

static void plays_tetris(void) {
    int32_t game = new_game("tetris"), falling = 0;
    /* Seed 0's first words, 804192318 and 3594542985, draw an L and an S. */
    CHECK(value(game, "piece") == 1 && value(game, "next_piece") == 5);
    OK(gr_advance(game, 1000, &out.number));
    OK(gr_picture(game, out.cells, 200));
    for (int i = 0; i < 200; i++) {
        falling += out.cells[i] != 0;
    }
    CHECK(falling == 4 && out.cells[25] == 8 && memcmp(out.cells + 33, "\10\10\10", 3) == 0);
    OK(gr_list(game, "piece_cells", out.items, ROOM, &out.length));
    CHECK(out.length == 8);
    for (int i = 0; i < 8; i += 2) {
        CHECK(out.cells[out.items[i] * 10 + out.items[i + 1]] == 8);
    }
    step(game, 3);
    OK(gr_board(game, out.cells, 200));
    CHECK(out.cells[185] == 2 && memcmp(out.cells + 193, "\2\2\2", 3) == 0);
    CHECK(value(game, "piece") == 5);
    OK(gr_advance(game, 1e300, &out.number));
    CHECK(value(game, "is_over") == 1 && value(game, "piece") == -1);
}

static void plays_research_tetris(void) {
    int32_t game = new_game("tetris(preset=research)");
    CHECK(value(game, "piece") == 1);
    LIST_IS(game, "piece_shape", 0, 2, 1, 0, 1, 1, 1, 2);
    step(game, 7);
    LIST_IS(game, "locked", 189, 197, 198, 199);
    REFUSED(ARGUMENT, gr_value(game, "next_piece", &out.number));
}

static void plays_guideline_tetris(void) {
    uint8_t cells[400] = {0};
    int32_t game;
    memcpy(cells + 390, "\1\1\1\0\0\0\1\1\1\1", 10);
    game = from_board("tetris(preset=guideline,level=2)", cells, 40, 10);
    /* Seed 0's first words take an L and an O from the bag. */
    OK(gr_list(game, "piece_queue", out.items, ROOM, &out.length));
    CHECK(value(game, "piece") == 1 && out.length == 5 && out.items[0] == 6);
    CHECK(value(game, "held_piece") == -1 && value(game, "last_lock_rows") == -1);
    /* The L drops 19 rows and clears one, at level 2. */
    CHECK(step(game, 3) == 2 * 19 + 2 * 100);
    CHECK(value(game, "lines") == 1 && value(game, "level") == 2 && value(game, "combo") == 1);
    CHECK(value(game, "last_lock_rows") == 1 && value(game, "last_lock_spin") == 0);
    CHECK(value(game, "last_lock_perfect") == 0 && value(game, "last_lock_back_to_back") == 0);
    CHECK(value(game, "back_to_back") == 0 && value(game, "can_hold") == 1);
    step(game, 6);
    CHECK(value(game, "held_piece") == 6 && value(game, "can_hold") == 0);
}

static void counts_the_leagues_chain(void) {
    uint8_t cells[400] = {0};
    int32_t game;
    memcpy(cells + 390, "\1\1\1\0\0\0\0\1\1\1", 10);
    game = from_board("tetris(preset=guideline,rules=league,queue=I,chain=5)", cells, 40, 10);
    CHECK(value(game, "chain") == 5 && value(game, "back_to_back") == 1);
    /* A perfect single sends 1 for the chain, and 5. */
    step(game, 3);
    CHECK(value(game, "chain") == 6 && value(game, "last_lock_attack") == 6);
    REFUSED(ARGUMENT, gr_value(new_game("tetris(preset=guideline)"), "chain", &out.number));
    REFUSED(SPEC, gr_new("tetris(preset=guideline,rules=league,chain=1001)", &game));
    REFUSED(SPEC, gr_new("tetris(preset=guideline,rules=league,chain=0,back_to_back=true)", &game));
    REFUSED(SPEC, gr_new("tetris(preset=guideline,chain=2)", &game));
}

static void plays_crossclear(void) {
    const uint8_t cells[] = {5, 0, 5};
    int32_t game = from_board("crossclear(grow=1)", cells, 1, 3);
    OK(gr_advance(game, 1500, &out.number));
    CHECK(value(game, "time_limit_ms") == 190000 && value(game, "time_left_ms") == 188500);
    REFUSED(STATE, gr_next_level(game));
    CHECK(value(game, "winning_score") == 2 && step(game, 1) == 2);
    OK(gr_next_level(game));
    OK(gr_size(game, &out.a, &out.b, &out.c));
    CHECK(out.a == 2 && out.b == 4 && value(game, "level") == 2 && text_is(game, "episode", "1"));
}

static void copies_and_saves(void) {
    int32_t target = new_game("2048");
    for (int i = 0; i < COUNT(NAMES); i++) {
        int32_t game = new_game(NAMES[i]), clone, loaded;
        step(game, first_legal(game));
        OK(gr_reseed(game, "18446744073709551615", "3"));
        CHECK(text_is(game, "seed", "18446744073709551615") && text_is(game, "episode", "3"));
        OK(gr_clone(game, &clone));
        OK(gr_copy(game, target));
        OK(gr_copy(game, game));
        OK(gr_save(game, out.text, ROOM, &out.length));
        OK(gr_load(out.text, &loaded));
        CHECK(same_games(game, clone) && same_games(game, target) && same_games(game, loaded));
        step(game, first_legal(game));
        CHECK(!same_games(game, clone) && same_games(clone, target));
    }
}

static void colours(void) {
    const uint8_t cells[] = {1, 2, 1, 0};
    int32_t game = from_board("2048", cells, 2, 2), fills[4], inks[4];
    char escapes[64];
    OK(gr_list(game, "fills", fills, 4, &out.a));
    OK(gr_list(game, "inks", inks, 4, &out.b));
    CHECK(out.a == 4 && out.b == 4 && fills[0] == fills[2] && fills[0] != fills[1]);
    OK(gr_text(game, "color_render", out.text, ROOM, &out.length));
    for (int i = 0; i < 4; i++) {
        sprintf(escapes, "48;2;%d;%d;%dm\033[38;2;%d;%d;%dm", fills[i] >> 16, fills[i] >> 8 & 255,
                fills[i] & 255, inks[i] >> 16, inks[i] >> 8 & 255, inks[i] & 255);
        CHECK(strstr(out.text, escapes) != NULL);
    }
}

/* Plays up to `moves` hints, each of which is legal and leaves the game alone. Gives the score. */
static double follow_hints(int32_t bot, const char *spec, int moves) {
    int32_t game = new_game(spec), before = new_game(spec);
    for (; moves > 0 && !value(game, "is_over"); moves--) {
        int32_t action = hint(bot, game);
        CHECK(same_games(game, before));
        OK(gr_step(game, action, &out.number, &out.a));
        CHECK(out.a == 1);
        OK(gr_copy(game, before));
    }
    CHECK(value(game, "moves") > 0);
    return value(game, "score");
}

static void hints(void) {
    const uint8_t one_pair[] = {5, 0, 5, 0};
    int32_t any = new_bot(" Hint ", NULL), game = new_game("samegame"), first, differs = 0;
    int32_t twins[] = {new_bot("random(seed=7)", NULL), new_bot("random(seed=7)", "")};

    CHECK(hint(any, from_board("crossclear", one_pair, 1, 4)) == 1);
    follow_hints(any, "2048", 2);
    follow_hints(any, "samegame(rows=3,cols=3,colors=2)", 2);
    follow_hints(any, "tetris(preset=guideline)", 2);
    follow_hints(new_bot("expectimax(depth=1)", NULL), "2048", 5);
    follow_hints(new_bot("beam(nodes=100)", NULL), "samegame", 5);
    CHECK(follow_hints(new_bot("stacker(width=1)", NULL), "tetris", 80) > 0);
    /* 60 pieces are more than the board holds. */
    CHECK(follow_hints(new_bot("dellacherie", NULL), "tetris(preset=research)", 60) >= 4);
    CHECK(follow_hints(new_bot("bcts", NULL), "tetris(preset=research)", 60) >= 4);

    /* A bot goes on from where its last hint left it. */
    first = hint(new_bot("random(seed=7)", NULL), game);
    for (int i = 0; i < 20; i++) {
        int32_t action = hint(twins[0], game);
        CHECK(action == hint(twins[1], game));
        differs += action != first;
    }
    CHECK(differs > 0);
}

static void refused_hints(void) {
    const char *const specs[] = {"", "oracle", "beam(", "expectimax(depth=-1)", "hint(luck=1)"};
    int32_t game = new_game("tetris");
    for (int i = 0; i < COUNT(specs); i++) {
        REFUSED(SPEC, gr_bot_new(specs[i], NULL, &out.a));
    }
    REFUSED(BOT, gr_hint(new_bot("expectimax", NULL), game, &out.a));
    CHECK(message_has("2048") && same_games(game, new_game("tetris")));
    OK(gr_advance(game, 1e9, &out.number));
    REFUSED(STATE, gr_hint(new_bot("hint", NULL), game, &out.a));
    CHECK(message_has("over"));
}

static void write_linear_weights(const char *path, int version, const char *numbers) {
    FILE *file = fopen(path, "w");
    CHECK(file != NULL);
    fprintf(file, "{\"format\":\"gridrules-weights\",\"version\":%d,", version);
    fprintf(file, "\"bot\":\"linear\",\"weights\":[%s]}", numbers);
    OK(fclose(file));
}

static void weights(const char *folder) {
    int32_t game = new_game("tetris(preset=research)"), named = new_bot("dellacherie", NULL), bot;
    char path[ROOM];
    snprintf(path, sizeof path, "%s/poids-\303\251lus.json", folder);

    REFUSED(WEIGHTS, gr_bot_new("linear", NULL, &out.a));
    REFUSED(WEIGHTS, gr_bot_new("linear", "", &out.a));
    REFUSED(WEIGHTS, gr_bot_new("linear", folder, &out.a));
    REFUSED(TEXT, gr_bot_new("linear", NOT_UTF8, &out.a));
    write_linear_weights(path, 2, "1,2,3");
    REFUSED(WEIGHTS, gr_bot_new("linear", path, &out.a));
    CHECK(message_has("later release"));
    write_linear_weights(path, 1, "1,2,3");
    REFUSED(WEIGHTS, gr_bot_new("linear", path, &out.a));

    write_linear_weights(path, 1, "-1,1,-1,-1,-4,-1,0,0");
    REFUSED(WEIGHTS, gr_bot_new("ntuple", path, &out.a));
    CHECK(follow_hints(new_bot("hint", path), "tetris(preset=research)", 80) > 0);
    bot = new_bot("linear", path);
    OK(remove(path));
    REFUSED(WEIGHTS, gr_bot_new("linear", path, &out.a));
    CHECK(message_has("poids-") && message_is_printable());

    /* Those were Dellacherie's weights. */
    for (int piece = 0; piece < 30; piece++) {
        int32_t action = hint(bot, game);
        CHECK(action == hint(named, game));
        step(game, action);
    }
}

/* `call` fills `buffer` with `capacity`, and needs room for `extra` entries beyond its length. */
#define SIZED(call, array, extra)                            \
    do {                                                     \
        void *buffer = NULL;                                 \
        int32_t capacity = 0, needed, *length = &needed;     \
        OK(call);                                            \
        CHECK(needed > 1);                                   \
        length = &out.length, capacity = ROOM;               \
        REFUSED(POINTER, call);                              \
        buffer = array, length = NULL;                       \
        REFUSED(POINTER, call);                              \
        length = &out.length, capacity = needed + extra - 1; \
        REFUSED(CAPACITY, call);                             \
        capacity = INT32_MIN;                                \
        REFUSED(CAPACITY, call);                             \
        capacity = needed + extra;                           \
        OK(call);                                            \
        CHECK(out.length == needed);                         \
        CHECK(memcmp(array + capacity, armed.text, 8) == 0); \
    } while (0)

static void buffers(void) {
    const uint8_t cells[] = {1, 2, 1, 2};
    int32_t (GR_CALL *const fills[])(int32_t, uint8_t *, int32_t) = {gr_board, gr_picture, gr_mask};
    int32_t game = from_board("samegame", cells, 2, 2);
    SIZED(gr_version(buffer, capacity, length), out.text, 1);
    SIZED(gr_save(game, buffer, capacity, length), out.text, 1);
    SIZED(gr_text(game, "render", buffer, capacity, length), out.text, 1);
    SIZED(gr_list(game, "legal_actions", buffer, capacity, length), out.items, 0);
    SIZED(gr_would_remove(game, 0, buffer, capacity, length), out.items, 0);
    for (int i = 0; i < COUNT(fills); i++) {
        REFUSED(POINTER, fills[i](game, NULL, 4));
        REFUSED(CAPACITY, fills[i](game, out.cells, 3));
        REFUSED(CAPACITY, fills[i](game, out.cells, 0));
        REFUSED(CAPACITY, fills[i](game, out.cells, -1));
        OK(fills[i](game, out.cells, INT32_MAX));
        CHECK(out.cells[0] == 1 && out.cells[4] == armed.cells[4]);
    }
}

static void bad_text(const char *text) {
    const uint8_t cells[] = {1, 1, 0, 0};
    int32_t game = new_game("2048"), batch = new_batch("2048", 1);
#define REFUSES_TEXT(call) if (text) REFUSED(TEXT, call); else REFUSED(POINTER, call)
    REFUSES_TEXT(gr_new(text, &out.a));
    REFUSES_TEXT(gr_new_from_board(text, cells, 2, 2, &out.a));
    REFUSES_TEXT(gr_load(text, &out.a));
    REFUSES_TEXT(gr_reseed(game, text, "1"));
    REFUSES_TEXT(gr_reseed(game, "1", text));
    REFUSES_TEXT(gr_value(game, text, &out.number));
    REFUSES_TEXT(gr_list(game, text, out.items, ROOM, &out.length));
    REFUSES_TEXT(gr_text(game, text, out.text, ROOM, &out.length));
    REFUSES_TEXT(gr_batch_new(text, 1, 1, 0, 0, 0, &out.a));
    REFUSES_TEXT(gr_batch_seed(batch, text));
    REFUSES_TEXT(gr_bot_new(text, NULL, &out.a));
    CHECK(same_games(game, new_game("2048")));
}

/* Argument number `null` of a call is null. */
#define OR_NULL(number, pointer) (null == number ? NULL : pointer)

static void null_pointers(void) {
    const uint8_t cells[] = {1, 1, 0, 0};
    const int32_t actions[] = {3};
    int32_t game = new_game("tetris"), batch = new_batch("tetris", 1);
    OK(gr_save(game, out.text, ROOM, &out.length));
    CHECK(gr_load(out.text, NULL) == GR_ERROR_POINTER);
    REFUSED(POINTER, gr_interface_version(NULL));
    REFUSED(POINTER, gr_new("2048", NULL));
    REFUSED(POINTER, gr_clone(game, NULL));
    REFUSED(POINTER, gr_advance(game, 500, NULL));
    REFUSED(POINTER, gr_value(game, "score", NULL));
    REFUSED(POINTER, gr_batch_new("2048", 1, 1, 0, 0, 0, NULL));
    REFUSED(POINTER, gr_batch_game(batch, 0, NULL));
    REFUSED(POINTER, gr_bot_new("random", NULL, NULL));
    REFUSED(POINTER, gr_hint(new_bot("random", NULL), game, NULL));
    for (int null = 0; null < 2; null++) {
        REFUSED(POINTER, gr_new_from_board("2048", OR_NULL(0, cells), 2, 2, OR_NULL(1, &out.a)));
        REFUSED(POINTER, gr_step(game, 3, OR_NULL(0, &out.number), OR_NULL(1, &out.a)));
    }
    for (int null = 0; null < 3; null++) {
        REFUSED(POINTER, gr_size(game, OR_NULL(0, &out.a), OR_NULL(1, &out.b), OR_NULL(2, &out.c)));
        REFUSED(POINTER, gr_batch_observe(batch, OR_NULL(0, out.cells), OR_NULL(1, out.states),
                                          OR_NULL(2, out.masks), 1));
    }
    for (int null = 0; null < 5; null++) {
        REFUSED(POINTER, gr_batch_size(batch, OR_NULL(0, &out.a), OR_NULL(1, &out.b),
                                       OR_NULL(2, &out.c), OR_NULL(3, &out.d), OR_NULL(4, &out.e)));
    }
    for (int null = 0; null < 7; null++) {
        REFUSED(POINTER, gr_batch_step(batch, OR_NULL(0, actions), OR_NULL(1, out.cells),
                                       OR_NULL(2, out.states), OR_NULL(3, out.masks),
                                       OR_NULL(4, out.rewards), OR_NULL(5, out.terminated),
                                       OR_NULL(6, out.truncated), 1));
    }
    CHECK(same_games(game, new_game("tetris")));
    OK(gr_batch_game(batch, 0, &game));
    CHECK(value(game, "moves") == 0);
}

static void bad_arguments(void) {
    const char *const specs[] = {"", "chess", "2048(", "2048(rows=9)", "2048(seed=-1)",
                                 "2048(colour=3)", "tetris(preset=none)"};
    const char *const seeds[] = {"", "-1", "1.5", "seven", "18446744073709551616"};
    const double times[] = {-1, 0.5, NAN, INFINITY};
    const int32_t actions[] = {-1, 5, 65536, INT32_MIN, INT32_MAX};
    const int32_t sides[] = {0, -2, 65536, INT32_MIN, INT32_MAX};
    const uint8_t floating[] = {1, 1, 0, 0};
    int32_t game = new_game("tetris"), batch = new_batch("2048", 2), slot;

    for (int i = 0; i < COUNT(specs); i++) {
        REFUSED(SPEC, gr_new(specs[i], &out.a));
        REFUSED(SPEC, gr_batch_new(specs[i], 1, 1, 0, 0, 0, &out.a));
    }
    for (int i = 0; i < COUNT(seeds); i++) {
        REFUSED(ARGUMENT, gr_reseed(game, seeds[i], "1"));
        REFUSED(ARGUMENT, gr_reseed(game, "1", seeds[i]));
        REFUSED(ARGUMENT, gr_batch_seed(batch, seeds[i]));
    }
    for (int i = 0; i < COUNT(times); i++) {
        REFUSED(ARGUMENT, gr_advance(game, times[i], &out.number));
    }
    for (int i = 0; i < COUNT(actions); i++) {
        const int32_t pair[] = {0, actions[i]};
        REFUSED(ACTION, gr_step(game, actions[i], &out.number, &out.a));
        REFUSED(ACTION, gr_would_remove(game, actions[i], out.items, ROOM, &out.length));
        REFUSED(ACTION, step_batch(batch, pair, 2));
    }
    for (int i = 0; i < COUNT(sides); i++) {
        REFUSED(BOARD, gr_new_from_board("2048", floating, sides[i], 2, &out.a));
        REFUSED(BOARD, gr_new_from_board("2048", floating, sides[i], sides[i], &out.a));
    }
    REFUSED(BOARD, gr_new_from_board("samegame", floating, 2, 2, &out.a));
    REFUSED(SAVE, gr_load("", &out.a));
    REFUSED(SAVE, gr_load("{\"format\":\"gridrules-save\"}", &out.a));
    REFUSED(SAVE, gr_load("{\"format\":\"gridrules-save\",\"version\":2}", &out.a));
    CHECK(message_has("later release"));
    REFUSED(STATE, gr_next_level(game));
    REFUSED(ARGUMENT, gr_value(game, "luck", &out.number));
    REFUSED(ARGUMENT, gr_list(game, "luck", out.items, ROOM, &out.length));
    REFUSED(ARGUMENT, gr_text(game, "luck", out.text, ROOM, &out.length));
    CHECK(same_games(game, new_game("tetris")));

    REFUSED(BATCH, gr_batch_new("2048", 0, 1, 0, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", INT32_MAX, 1, 0, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", 1, 0, 0, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", -1, 1, 0, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", 1, -1, 0, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", 1, 1, -1, 0, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", 1, 1, 0, -1, 0, &out.a));
    REFUSED(BATCH, gr_batch_new("2048", 1, 1, 0, 0, -1, &out.a));
    REFUSED(BATCH, gr_batch_game(batch, 2, &out.a));
    REFUSED(BATCH, gr_batch_game(batch, -1, &out.a));
    for (int32_t slots = -1; slots < 2; slots++) {
        const int32_t pair[] = {0, 0};
        REFUSED(CAPACITY, step_batch(batch, pair, slots));
        REFUSED(CAPACITY, gr_batch_observe(batch, out.cells, NULL, out.masks, slots));
    }
    OK(gr_batch_game(batch, 0, &slot));
    CHECK(same_games(slot, new_game("2048")));
}

static void is_no_game(int32_t handle) {
    int32_t game = new_game("2048");
    REFUSED(HANDLE, gr_save(handle, out.text, ROOM, &out.length));
    REFUSED(HANDLE, gr_clone(handle, &out.a));
    REFUSED(HANDLE, gr_copy(handle, game));
    REFUSED(HANDLE, gr_copy(game, handle));
    REFUSED(HANDLE, gr_copy(handle, handle));
    REFUSED(HANDLE, gr_step(handle, 0, &out.number, &out.a));
    REFUSED(HANDLE, gr_advance(handle, 1, &out.number));
    REFUSED(HANDLE, gr_reseed(handle, "1", "1"));
    REFUSED(HANDLE, gr_next_level(handle));
    REFUSED(HANDLE, gr_hint(new_bot("random", NULL), handle, &out.a));
    REFUSED(HANDLE, gr_size(handle, &out.a, &out.b, &out.c));
    REFUSED(HANDLE, gr_board(handle, out.cells, ROOM));
    REFUSED(HANDLE, gr_picture(handle, out.cells, ROOM));
    REFUSED(HANDLE, gr_mask(handle, out.masks, ROOM));
    REFUSED(HANDLE, gr_would_remove(handle, 0, out.items, ROOM, &out.length));
    REFUSED(HANDLE, gr_value(handle, "score", &out.number));
    REFUSED(HANDLE, gr_list(handle, "legal_actions", out.items, ROOM, &out.length));
    REFUSED(HANDLE, gr_text(handle, "name", out.text, ROOM, &out.length));
}

static void is_no_batch(int32_t handle) {
    const int32_t actions[] = {0};
    REFUSED(HANDLE, gr_batch_size(handle, &out.a, &out.b, &out.c, &out.d, &out.e));
    REFUSED(HANDLE, gr_batch_observe(handle, out.cells, out.states, out.masks, 1));
    REFUSED(HANDLE, step_batch(handle, actions, 1));
    REFUSED(HANDLE, gr_batch_seed(handle, "1"));
    REFUSED(HANDLE, gr_batch_game(handle, 0, &out.a));
}

static void is_no_bot(int32_t handle) {
    REFUSED(HANDLE, gr_hint(handle, new_game("2048"), &out.a));
}

static void is_nothing(int32_t handle) {
    is_no_bot(handle);
    is_no_game(handle);
    is_no_batch(handle);
    REFUSED(HANDLE, gr_free(handle));
}

static void handles(void) {
    const int32_t made_up[] = {0, -1, 123456789, INT32_MIN, INT32_MAX};
    int32_t game = new_game("2048"), batch = new_batch("2048", 1), kept = new_game("2048");
    int32_t bot = new_bot("random", NULL);
    for (int i = 0; i < COUNT(made_up); i++) {
        is_nothing(made_up[i]);
    }
    is_no_game(batch);
    is_no_batch(game);
    is_no_bot(game);
    is_no_bot(batch);
    is_no_batch(bot);
    is_no_game(bot);
    CHECK(message_has("is a bot, not a game"));
    OK(gr_free(bot));
    is_nothing(bot);
    OK(gr_free(game));
    OK(gr_free(batch));
    for (int i = 0; i < 300; i++) {
        int32_t another = new_game("2048");
        CHECK(another != game && another != batch && another != kept);
        OK(gr_free(another));
    }
    is_nothing(game);
    is_nothing(batch);
    CHECK(value(kept, "score") == 0);
    batch = new_batch("2048", 1);
    bot = new_bot("random", NULL);
    OK(gr_free_all());
    is_nothing(bot);
    is_nothing(kept);
    is_nothing(batch);
}

/* Deal `deal` of a slot in a batch seeded 7, as a game of its own. */
static int32_t deal_alone(const char *name, int32_t slot, int32_t deal) {
    char spec[64];
    sprintf(spec, "%s(seed=7,episode=%llu)", name, ((unsigned long long)slot << 32) + deal);
    return new_game(spec);
}

static void batch_matches_single_games(const char *name) {
    enum { SLOTS = 9, STEP_MS = 250, EPISODE_STEPS = 30 };
    int32_t batch, games[SLOTS], deals[SLOTS] = {0}, steps[SLOTS] = {0}, actions[SLOTS];
    int32_t size, rows, cols, state_length, num_actions;
    uint8_t alone[ROOM], ended[SLOTS] = {0};

    OK(gr_batch_new(name, SLOTS, 2, STEP_MS, EPISODE_STEPS, 0, &batch));
    OK(gr_batch_seed(batch, "7"));
    OK(gr_batch_size(batch, &size, &rows, &cols, &state_length, &num_actions));
    CHECK(size == SLOTS && (state_length > 0) == (strcmp(name, "tetris") == 0));
    OK(gr_batch_observe(batch, out.cells, state_length ? out.states : NULL, out.masks, SLOTS));
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        games[slot] = deal_alone(name, slot, 0);
    }
    for (int turn = 0; turn < 2 * EPISODE_STEPS; turn++) {
        for (int32_t slot = 0; slot < SLOTS; slot++) {
            OK(gr_picture(games[slot], alone, ROOM));
            CHECK(memcmp(alone, out.cells + slot * rows * cols, rows * cols) == 0);
            OK(gr_mask(games[slot], alone, ROOM));
            if (value(games[slot], "is_over")) {
                memset(alone, 1, num_actions);
            }
            CHECK(memcmp(alone, out.masks + slot * num_actions, num_actions) == 0);
            actions[slot] = turn % 2 ? first_legal(games[slot]) : (turn / 2 + slot) % num_actions;
        }
        OK(step_batch(batch, actions, SLOTS + 1));
        for (int32_t slot = 0; slot < SLOTS; slot++) {
            double reward = 0, points = 0;
            if (ended[slot]) {
                games[slot] = deal_alone(name, slot, ++deals[slot]);
                steps[slot] = 0;
            } else {
                reward = step(games[slot], actions[slot]);
                OK(gr_advance(games[slot], STEP_MS, &points));
                steps[slot]++;
            }
            CHECK(out.rewards[slot] == reward + points);
            CHECK(out.terminated[slot] == value(games[slot], "is_over"));
            CHECK(out.terminated[slot] || out.truncated[slot] == (steps[slot] == EPISODE_STEPS));
            ended[slot] = out.terminated[slot] || out.truncated[slot];
        }
    }
    OK(gr_batch_game(batch, SLOTS - 1, &out.a));
    CHECK(deals[SLOTS - 1] > 0 && value(out.a, "score") == value(games[SLOTS - 1], "score"));
}

static void idle_slots_are_truncated(void) {
    const int32_t rotate[] = {2};
    int32_t batch;
    OK(gr_batch_new("tetris", 1, 1, 0, 0, 3, &batch));
    for (int steps = 1; steps <= 3; steps++) {
        OK(step_batch(batch, rotate, 1));
        CHECK(out.truncated[0] == (steps == 3));
    }
}

enum { THREADS = 4, ROUNDS = 200 };

typedef struct {
    char word[16];
    int32_t clock, source, target, doomed, bot;
} Worker;

static void *work(void *argument) {
    const Worker *worker = argument;
    int32_t game, length;
    double points;
    OK(gr_last_error(NULL, 0, &length));
    CHECK(length == 0);
    for (int round = 0; round < ROUNDS; round++) {
        int32_t code = gr_advance(worker->doomed, 1, &points);
        CHECK(code == 0 || code == GR_ERROR_HANDLE);
        CHECK(gr_new(worker->word, &game) == GR_ERROR_SPEC);
        OK(gr_advance(worker->clock, 1, &points));
        OK(gr_copy(worker->source, worker->target));
        hint(worker->bot, worker->target);
        OK(gr_clone(worker->clock, &game));
        OK(gr_free(game));
        CHECK(message_has(worker->word));
    }
    return NULL;
}

/* The threads share a clock and a bot, copy two games over each other, and use one being freed. */
static void threads(void) {
    int32_t clock = new_game("crossclear"), doomed = new_game("tetris");
    int32_t bot = new_bot("random", NULL);
    int32_t pair[] = {new_game("2048"), new_game("samegame")};
    pthread_t ids[THREADS];
    Worker workers[THREADS];
    arm();
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){"", clock, pair[i % 2], pair[1 - i % 2], doomed, bot};
        sprintf(workers[i].word, "worker%d", i);
        OK(pthread_create(&ids[i], NULL, work, &workers[i]));
    }
    OK(gr_free(doomed));
    for (int i = 0; i < THREADS; i++) {
        OK(pthread_join(ids[i], NULL));
    }
    CHECK(value(clock, "time_left_ms") == 190000 - THREADS * ROUNDS);
    CHECK(message_has(OLD_MESSAGE));
}

/* Two tiles of one colour go in one move, which ends the game. */
static void resets_in_the_same_step(void) {
    const int32_t actions[] = {0, 0};
    const uint8_t ended[] = {0, 0}, dealt[] = {1, 1};
    uint8_t boards[4], masks[4], states[1], last_boards[4], last_masks[4], flags[2][2];
    double rewards[2];
    int32_t game, batch = new_batch("samegame(rows=1,cols=2,colors=1)", 2);
    OK(gr_batch_step_and_reset(batch, actions, boards, NULL, masks, rewards, flags[0], flags[1],
                               last_boards, NULL, last_masks, 2));
    CHECK(memcmp(boards + 2, dealt, 2) == 0 && memcmp(last_boards + 2, ended, 2) == 0);
    CHECK(rewards[1] == 2 && flags[0][1] && !flags[1][1] && last_masks[3]);
    OK(gr_batch_game(batch, 0, &game));
    CHECK(text_is(game, "episode", "1"));

    REFUSED(POINTER, gr_batch_step_and_reset(batch, actions, out.cells, NULL, out.masks, rewards,
                                             flags[0], flags[1], out.cells, states, last_masks, 2));
    CHECK(message_has("observations and final_observations overlap"));
    REFUSED(POINTER, gr_batch_step_and_reset(batch, actions, out.cells, NULL, out.masks, rewards,
                                             flags[0], flags[1], last_boards, states, NULL, 2));
}

static void planes(void) {
    const uint8_t boards[] = {2, 0, 1, 1}, expected[] = {0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0};
    const uint8_t too_high[] = {0, 3};
    int32_t batch = new_batch("samegame(rows=1,cols=2,colors=2)", 1);
    OK(gr_batch_num_planes(batch, &out.a));
    CHECK(out.a == 3);
    OK(gr_batch_planes(batch, boards, out.cells, 2));
    CHECK(memcmp(out.cells, expected, sizeof expected) == 0);
    REFUSED(BATCH, gr_batch_planes(batch, too_high, out.cells, 1));
    REFUSED(CAPACITY, gr_batch_planes(batch, boards, out.cells, -1));
    REFUSED(POINTER, gr_batch_planes(batch, NULL, out.cells, 1));
    REFUSED(POINTER, gr_batch_planes(batch, boards, NULL, 1));
    REFUSED(POINTER, gr_batch_num_planes(batch, NULL));
}

/* The argument is a folder to write in. */
int main(int argc, char **argv) {
    CHECK(argc == 2);
    versions_and_messages();
    plays_2048();
    plays_samegame();
    plays_tetris();
    plays_research_tetris();
    plays_guideline_tetris();
    counts_the_leagues_chain();
    plays_crossclear();
    copies_and_saves();
    colours();
    hints();
    refused_hints();
    weights(argv[1]);
    buffers();
    bad_text(NULL);
    bad_text(NOT_UTF8);
    null_pointers();
    bad_arguments();
    handles();
    for (int i = 0; i < COUNT(NAMES); i++) {
        batch_matches_single_games(NAMES[i]);
    }
    idle_slots_are_truncated();
    resets_in_the_same_step();
    planes();
    threads();
    OK(gr_free_all());
    puts("The contract holds");
    return EXIT_SUCCESS;
}
