/* Replays worked games through the C interface: replay FILE.jsonl...
 *
 * vectors/README.md describes the files. Their JSON has no spaces or escapes, and this reads no
 * more of the format than they use. It is plain C99, so that it runs wherever the library does. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gridrules.h"

enum { MAX_LINE = 1 << 18, MAX_SPEC = 256, MAX_CELLS = 1024, MAX_ACTIONS = 2048 };

typedef struct {
    uint8_t cells[MAX_CELLS];
    int32_t rows, cols;
} Board;

/* Where the replay stands, for a failure's message. */
static const char *path;
static int line_number, inputs_played;

static void require(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "%s:%d: after %d inputs: %s\n", path, line_number, inputs_played, otherwise);
        exit(EXIT_FAILURE);
    }
}

static void ok(int32_t code) {
    if (code != 0) {
        char message[1024] = "a call failed";
        int32_t length;
        gr_last_error(message, sizeof message, &length);
        require(0, message);
    }
}

/* Moves past `text`, if that comes next. */
static int skip(const char **at, const char *text) {
    int found = strncmp(*at, text, strlen(text)) == 0;
    *at += found ? strlen(text) : 0;
    return found;
}

/* What follows the first `key` in the line. */
static const char *after(const char *line, const char *key) {
    const char *at = strstr(line, key);
    require(at != NULL, "a field is missing");
    return at + strlen(key);
}

/* Reads a number, and the comma after it if there is one. */
static double read_number(const char **at) {
    char *end;
    double number = strtod(*at, &end);
    require(end != *at, "a number is missing");
    *at = end;
    skip(at, ",");
    return number;
}

static void read_board(const char **at, Board *board) {
    int32_t count = 0;
    require(skip(at, "["), "a board is missing");
    for (board->rows = 0; skip(at, "[") || skip(at, ",["); board->rows++) {
        while (!skip(at, "]")) {
            require(count < MAX_CELLS, "a board is too large");
            board->cells[count++] = (uint8_t)read_number(at);
        }
    }
    require(board->rows > 0 && skip(at, "]"), "a board is malformed");
    board->cols = count / board->rows;
}

/* Turns the options into a spec as text, so that a seed keeps its 64 bits. */
static void read_spec(const char *line, const char *name, char *spec, Board *board) {
    const char *at = after(line, "\"options\":{");
    size_t length = strcspn(name, "\"");

    require(length < MAX_SPEC - 2, "the name is too long");
    memcpy(spec, name, length);
    spec[length++] = '(';
    while (*at != '}') {
        require(*at != '\0' && length < MAX_SPEC - 2, "the options do not end");
        if (skip(&at, ",\"board\":")) {
            read_board(&at, board);
        } else if (!skip(&at, "\"")) {
            spec[length++] = *at == ':' ? '=' : *at;
            at++;
        }
    }
    strcpy(spec + length, ")");
}

static int32_t deal(const char *line) {
    char spec[MAX_SPEC];
    Board board = {{0}, 0, 0};
    int32_t game;
    read_spec(line, after(line, "\"game\":\""), spec, &board);
    ok(board.rows > 0 ? gr_new_from_board(spec, board.cells, board.rows, board.cols, &game)
                      : gr_new(spec, &game));
    return game;
}

static double value(int32_t game, const char *name) {
    double number;
    ok(gr_value(game, name, &number));
    return number;
}

static int has_board(int32_t game, const char *json) {
    Board expected, actual;
    int32_t num_actions;
    read_board(&json, &expected);
    ok(gr_size(game, &actual.rows, &actual.cols, &num_actions));
    ok(gr_board(game, actual.cells, MAX_CELLS));
    return actual.rows == expected.rows && actual.cols == expected.cols &&
           memcmp(actual.cells, expected.cells, (size_t)(actual.rows * actual.cols)) == 0;
}

static int32_t checksum(int32_t game) {
    uint8_t bytes[MAX_CELLS + MAX_ACTIONS];
    int32_t rows, cols, num_actions, sum = 0;
    ok(gr_size(game, &rows, &cols, &num_actions));
    ok(gr_board(game, bytes, MAX_CELLS));
    ok(gr_mask(game, bytes + rows * cols, MAX_ACTIONS));
    for (int32_t i = 0; i < rows * cols + num_actions; i++) {
        sum = (sum * 31 + bytes[i]) % 65521;
    }
    return sum;
}

/* Reads the numbers of an input, and its end. */
static void read_arguments(const char **at, int32_t *numbers, int count) {
    for (int i = 0; i < count; i++) {
        numbers[i] = (int32_t)read_number(at);
    }
    require(skip(at, "]},") || skip(at, "]}"), "an input is malformed");
}

/* Plays the next input, and gives its points. */
static double play(int32_t game, const char **inputs) {
    double points;
    if (skip(inputs, "{\"advance\":")) {
        ok(gr_advance(game, read_number(inputs), &points));
        require(skip(inputs, "},") || skip(inputs, "}"), "an input is malformed");
    } else if (skip(inputs, "{\"place\":[")) {
        int32_t placement[GR_PLACEMENT_LENGTH];
        read_arguments(inputs, placement, GR_PLACEMENT_LENGTH);
        ok(gr_place(game, placement, &points));
    } else if (skip(inputs, "{\"garbage\":[")) {
        int32_t garbage[2];
        read_arguments(inputs, garbage, 2);
        ok(gr_add_garbage(game, garbage[0], garbage[1]));
        points = 0;
    } else {
        double moves = value(game, "moves");
        int32_t legal;
        ok(gr_step(game, (int32_t)read_number(inputs), &points, &legal));
        require(value(game, "moves") == moves + legal, "`legal` disagrees with the moves");
    }
    inputs_played++;
    return points;
}

static void replay(const char *line) {
    const char *inputs = after(line, "\"inputs\":["), *scores = after(line, "\"scores\":[");
    const char *checksums = after(line, "\"checksums\":["), *moves = after(line, "\"moves\":");
    int is_over = *after(line, "\"is_over\":") == 't';
    int32_t game = deal(line);
    double score = 0;

    require(has_board(game, after(line, "\"start\":")), "the first board differs");
    while (*inputs != ']') {
        score += play(game, &inputs);
        require(score == read_number(&scores), "the sum of the rewards differs");
        require(score == value(game, "score"), "the score differs");
        require(checksum(game) == read_number(&checksums), "the board or the mask differs");
    }
    require(has_board(game, after(line, "\"end\":")), "the last board differs");
    require(value(game, "moves") == read_number(&moves), "the count of moves differs");
    require(value(game, "is_over") == is_over, "is_over differs");
    if (strstr(line, "\"attack\":")) {
        const char *attack = after(line, "\"attack\":");
        require(value(game, "attack") == read_number(&attack), "the attack differs");
    }
    ok(gr_free(game));
}

/* Reads a list of numbers, and any brackets and commas before it. */
static void read_list(const char **at, int32_t *numbers, int count) {
    *at += strspn(*at, "[],");
    for (int i = 0; i < count; i++) {
        numbers[i] = (int32_t)read_number(at);
    }
}

static void replay_match(const char *line) {
    const char *turns = after(line, "\"turns\":"), *sent = after(line, "\"sent\":");
    const char *ends = after(line, "\"ends\":"), *lost = after(line, "\"lost\":[");
    char spec[MAX_SPEC];
    Board board = {{0}, 0, 0};
    int32_t versus, game, played, is_over, winner, expected[400];

    read_spec(line, "versus", spec, &board);
    require(board.rows == 0, "a match takes no board here");
    ok(gr_versus_new(spec, &versus));
    for (; !skip(&turns, "]]]"); inputs_played++) {
        int32_t first[GR_PLACEMENT_LENGTH], second[GR_PLACEMENT_LENGTH], rows[2];
        read_list(&turns, first, GR_PLACEMENT_LENGTH);
        read_list(&turns, second, GR_PLACEMENT_LENGTH);
        read_list(&sent, expected, 2);
        ok(gr_versus_step(versus, first, second, rows));
        require(rows[0] == expected[0] && rows[1] == expected[1], "the rows sent differ");
    }
    for (int32_t player = 0; player < 2; player++) {
        ok(gr_versus_game(versus, player, &game));
        ok(gr_board(game, board.cells, MAX_CELLS));
        read_list(&ends, expected, 400);
        for (int cell = 0; cell < 400; cell++) {
            require(board.cells[cell] == expected[cell], "a last board differs");
        }
        ok(gr_free(game));
    }
    ok(gr_versus_result(versus, &played, &is_over, &winner));
    require(is_over && played == inputs_played, "the match ends elsewhere");
    require(winner == (skip(&lost, "false,true") ? 0 : skip(&lost, "true,false") ? 1 : -1),
            "the winner differs");
    ok(gr_free(versus));
}

int main(int argc, char **argv) {
    static char line[MAX_LINE];
    if (argc < 2) {
        fputs("Usage: replay FILE.jsonl...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(path = argv[i], "r");
        line_number = 0;
        require(file != NULL, "the file cannot be opened");
        while (fgets(line, sizeof line, file)) {
            line_number++;
            inputs_played = 0;
            require(strlen(line) < sizeof line - 1, "the line is too long");
            (strstr(line, "\"turns\":") ? replay_match : replay)(line);
        }
        require(line_number > 0, "the file holds no games");
        fclose(file);
        printf("%s: %d games match\n", path, line_number);
    }
    return EXIT_SUCCESS;
}
