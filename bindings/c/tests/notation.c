/* Boards as text, and the names of actions. */

#include "check.h"

static int32_t from_text(const char *spec, const char *text, const char *cells, int32_t capacity) {
    return gr_new_from_text(spec, text, cells, &out.a, out.text, capacity, &out.length);
}

static void has_board(int32_t game, const char *cells) {
    OK(gr_board(game, out.cells, ROOM));
    CHECK(memcmp(out.cells, cells, strlen(cells)) == 0);
    OK(gr_free(game));
}

static void two_meanings(void) {
    const char *text = "\xc3\xa9""chec\r\n2 4\r\n8 16\r\n";
    OK(from_text("2048", text, "", GR_MAX_WARNING));
    CHECK(out.length == 0 && out.text[0] == 0);
    has_board(out.a, "\1\2\3\4");

    OK(gr_new_from_text("2048", text, "exponents", &out.a, NULL, 0, &out.length));
    has_board(out.a, "\2\4\10\20");

    REFUSED(SPEC, from_text("2048", text, "from-0", ROOM));
    REFUSED(SPEC, from_text("2048", text, "powers", ROOM));
    REFUSED(POINTER, from_text("2048", NULL, "", ROOM));
    REFUSED(TEXT, from_text("2048", "\xff", "", ROOM));
    REFUSED(BOARD, from_text("2048", "2 2\n2 ?", "", ROOM));
    CHECK(message_has("line 2"));
}

static void pieces_and_pages(void) {
    const char *fumen = "v115@vhDxOJTtB1wBAAA";
    OK(from_text("tetris", "XXXX..XXXX\nNext: O, T\nHold: I", "", ROOM));
    OK(gr_text(out.a, "spec", out.text, ROOM, &out.length));
    CHECK(strstr(out.text, "queue=ot,hold=i") != NULL);
    OK(gr_free(out.a));

    OK(gr_read_game("tetris", fumen, "", 2, &out.a));
    OK(gr_board(out.a, out.cells, ROOM));
    CHECK(memcmp(out.cells + 190, "\1\1\1\1\0", 5) == 0);
    OK(gr_free(out.a));
    REFUSED(BOARD, gr_read_game("tetris", fumen, "", 0, &out.a));
    CHECK(message_has("4 pages"));
    REFUSED(BOARD, gr_read_game("tetris", fumen, "", 5, &out.a));
    REFUSED(ARGUMENT, gr_read_game("tetris", fumen, "", -1, &out.a));
}

static void names_and_codes(void) {
    int32_t game;
    OK(from_text("samegame", "A..\nABB", "", ROOM));
    game = out.a;
    OK(gr_action_name(game, 5, out.text, ROOM, &out.length));
    CHECK(strcmp(out.text, "row 2, column 3") == 0);
    REFUSED(ACTION, gr_action_name(game, 6, out.text, ROOM, &out.length));
    REFUSED(ACTION, gr_action_name(game, -1, out.text, ROOM, &out.length));
    OK(gr_text(game, "game_id", out.text, ROOM, &out.length));
    CHECK(strcmp(out.text, "3x2c3s2:1,0,0,1,2,2") == 0);
    REFUSED(STATE, gr_text(game, "fumen", out.text, ROOM, &out.length));
    OK(gr_free(game));
}

static void answers(void) {
    int32_t game;
    OK(from_text("samegame", "A..\nABB", "", ROOM));
    game = out.a;
    OK(gr_parse_action(game, "Not (1, 1) \xe2\x80\x94 <move>row 2, column 3</move>", &out.a));
    CHECK(out.a == 5);
    REFUSED(ACTION, gr_parse_action(game, "(1, 1) or (2, 3)", &out.a));
    REFUSED(POINTER, gr_parse_action(game, NULL, &out.a));
    OK(gr_why_illegal(game, 5, out.text, ROOM, &out.length));
    CHECK(out.length == 0 && out.text[0] == 0);
    OK(gr_why_illegal(game, 1, out.text, ROOM, &out.length));
    CHECK(strcmp(out.text, "The cell at row 1, column 2 is empty.") == 0);
    REFUSED(ACTION, gr_why_illegal(game, 6, out.text, ROOM, &out.length));
    OK(gr_text(game, "labelled", out.text, ROOM, &out.length));
    CHECK(strstr(out.text, "row 2  | A B B\n") != NULL);
    OK(gr_text(game, "rules_text", out.text, ROOM, &out.length));
    CHECK(strstr(out.text, "2 rows and 3 columns") != NULL);
    OK(gr_free(game));
}

int main(void) {
    two_meanings();
    pieces_and_pages();
    names_and_codes();
    answers();
    return 0;
}
