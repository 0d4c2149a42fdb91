/* The buffers, and the games in play that the calls are made on.
 *
 * A function that prepares a pass gives its number of calls. It plays the games only for a case's
 * first pass, in which the mode is DESCRIBING. */

#define WALK 256
#define TEXT (1 << 16)
/* The bytes of each buffer. Only the pages that a case writes take memory. */
#define ROOM (1 << 27)
#define NUMBERS 4096

static uint8_t *cells, *view_states, *masks, *final_cells, *final_states, *final_masks;
static uint8_t *terminated, *truncated, *planes, *boards;
static uint32_t *states, *next_states, *words;
static int32_t *recording, *parents, *numbers, *rows_cleared;
static double *rewards, *features;
static char text[TEXT], (*texts)[TEXT];

static int32_t rows, cols, area, view_length, state_length, num_actions, num_outcomes, num_planes;
static int32_t batch, model, bot, subject, made, length, flag;
static int32_t originals[WALK], games[WALK], actions[WALK], placed[WALK][GR_PLACEMENT_LENGTH];
static int32_t num_games;
static uint64_t generator;

static void *buffer(void) {
    void *memory = malloc(ROOM);
    if (!memory) abort();
    return memory;
}

static void allocate_buffers(void) {
    cells = buffer(), view_states = buffer(), masks = buffer(), planes = buffer();
    final_cells = buffer(), final_states = buffer(), final_masks = buffer();
    terminated = buffer(), truncated = buffer(), rewards = buffer(), features = buffer();
    boards = buffer(), states = buffer(), next_states = buffer(), words = buffer();
    recording = buffer(), parents = buffer(), numbers = buffer(), rows_cleared = buffer();
    texts = buffer();
}

static void clear_scene(void) {
    gr_free_all();
    bot = subject = 0;
    generator = 0;
}

static uint32_t random_word(void) {
    generator = generator * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(generator >> 32);
}

/* The same call, often enough that reading the clock is no part of its time. */
static int32_t repeats(void) { return slots < 32 ? 32 / slots : 1; }

/* Frees what a handle holds, so that it can be made anew. */
static int32_t *fresh(int32_t *handle) {
    if (*handle) ok(gr_free(*handle));
    return handle;
}

/* Batches. */

static int32_t observe(void) { return gr_batch_observe(batch, cells, view_states, masks, slots); }

static int32_t step(const int32_t *chosen) {
    return gr_batch_step(batch, chosen, cells, view_states, masks, rewards, terminated, truncated,
                         slots);
}

static int32_t step_and_reset(const int32_t *chosen) {
    return gr_batch_step_and_reset(batch, chosen, cells, view_states, masks, rewards, terminated,
                                   truncated, final_cells, final_states, final_masks, slots);
}

static void gives_view(void) {
    GIVES(cells, slots * area), GIVES(view_states, slots * view_length);
    GIVES(masks, slots * num_actions);
}

static void gives_step(void) {
    gives_view(), GIVES(rewards, slots), GIVES(terminated, slots), GIVES(truncated, slots);
}

static void draw_for_seats(int32_t *chosen, int32_t seats) {
    for (int32_t slot = 0; slot < seats; slot++) {
        int32_t count = 0;
        for (int32_t action = 0; action < num_actions; action++) {
            numbers[count] = action;
            count += masks[slot * num_actions + action];
        }
        chosen[slot] = numbers[random_word() % (uint32_t)count];
    }
}

static void draw_actions(int32_t *chosen) { draw_for_seats(chosen, slots); }

static void deal(int32_t step_ms) {
    ok(gr_batch_new(spec, slots, 1, step_ms, 0, 1000, &batch));
    ok(gr_batch_size(batch, &length, &rows, &cols, &view_length, &num_actions));
    ok(gr_batch_num_planes(batch, &num_planes));
    ok(gr_model_new(spec, &model));
    ok(gr_model_size(model, &rows, &cols, &state_length, &num_actions, &num_outcomes));
    area = rows * cols;
    ok(observe());
}

static void record(int32_t step_ms, int32_t (*play)(const int32_t *)) {
    deal(step_ms);
    for (int32_t at = 0; at < steps * slots; at += slots) {
        draw_actions(recording + at);
        ok(play(recording + at));
    }
}

/* Goes back to the deal of a `recording` of random legal play. */
static int32_t rewound(int32_t step_ms, int32_t (*play)(const int32_t *)) {
    if (mode == DESCRIBING) record(step_ms, play);
    ok(gr_batch_seed(batch, "0"));
    return steps;
}

/* A batch in mid-play. For the model, its `boards` and `states`, with `words` and a `recording`
 * of one legal action for each. */
static int32_t in_play(void) {
    if (mode == DESCRIBING) {
        record(0, step_and_reset);
        ok(gr_batch_positions(batch, boards, states, slots));
        draw_actions(recording);
        for (int32_t slot = 0; slot < slots; slot++) words[slot] = random_word();
    }
    return repeats();
}

/* The model. */

static int32_t room_for_children(void) { return ROOM / (area + 256); }

static int32_t list_children(void) {
    return gr_model_children(model, boards, states, slots, parents, numbers, cells, next_states,
                             rewards, room_for_children(), &length);
}

static void gives_positions(int32_t count) {
    GIVES(cells, count * area), GIVES(next_states, count * state_length);
}

static void gives_children(bool with_boards) {
    tally.items += length;
    GIVES(parents, length), GIVES(numbers, length), GIVES(rewards, length);
    gives_positions(with_boards ? length : 0);
}

static void gives_transitions(void) {
    gives_positions(slots), GIVES(terminated, slots), GIVES(masks, slots * num_actions);
}

/* A child of each board in its place, with a `recording` of one possible outcome for each. */
static int32_t awaiting_chance(void) {
    if (mode == TIMING) return repeats();
    in_play();
    ok(list_children());
    for (int32_t child = 0; child < length; child++) {
        memcpy(boards + parents[child] * area, cells + child * area, (size_t)area);
        memcpy(states + parents[child] * state_length, next_states + child * state_length,
               sizeof *states * (size_t)state_length);
    }
    ok(gr_model_chances(model, boards, states, slots, features));
    for (int32_t at = 0; at < slots * num_outcomes; at++)
        if (features[at] > 0) recording[at / num_outcomes] = at % num_outcomes;
    return repeats();
}

/* Single games. */

static void gives_game(int32_t game) {
    ok(gr_board(game, final_cells, area));
    GIVES(final_cells, area);
}

/* Fresh `games` at all stages of random play, with legal `actions`. */
static int32_t on_games(void) {
    if (mode == DESCRIBING) {
        deal(0);
        num_games = 0;
        for (int32_t turn = 0; num_games < steps && turn < WALK; turn++) {
            draw_actions(recording);
            if (turn % (WALK / steps) == 0) {
                actions[num_games] = *recording;
                ok(gr_batch_game(batch, 0, &originals[num_games]));
                ok(gr_batch_game(batch, 0, &games[num_games++]));
            }
            ok(step_and_reset(recording));
        }
    }
    for (int32_t at = 0; at < num_games; at++) ok(gr_copy(originals[at], games[at]));
    return num_games;
}

static int32_t on_games_out_of_time(void) {
    for (int32_t at = on_games(); at--;) ok(gr_advance(games[at], 1e9, rewards));
    return num_games;
}

/* Each game's save, in `texts`. */
static int32_t on_saves(void) {
    for (int32_t at = on_games(); at--;) ok(gr_save(games[at], texts[at], TEXT, &length));
    return num_games;
}

/* What the numbers of a board's text mean. */
static const char *meaning(void) {
    if (strstr(spec, "tetris")) return "";
    return strstr(spec, "2048") ? "exponents" : "from-1";
}

/* Each game's board, in `boards` and as rows of numbers in `texts`. */
static int32_t on_boards(void) {
    for (int32_t at = on_games(); at--;) {
        char *end = texts[at];
        ok(gr_board(games[at], boards + at * area, area));
        for (int32_t cell = 0; cell < area; cell++)
            end += sprintf(end, "%d%c", boards[at * area + cell], (cell + 1) % cols ? ' ' : '\n');
    }
    return num_games;
}

/* Gives the greatest of a game's placements, which does not depend on their order. */
static void choose_placement(int32_t game, int32_t *chosen) {
    ok(gr_placements(game, 0, numbers, NUMBERS, &length));
    memcpy(chosen, numbers, sizeof *placed);
    for (int32_t at = 0; at < length; at += GR_PLACEMENT_LENGTH)
        if (memcmp(numbers + at, chosen, sizeof *placed) > 0)
            memcpy(chosen, numbers + at, sizeof *placed);
}

static int32_t on_placements(void) {
    for (int32_t at = on_games(); at--;) choose_placement(games[at], placed[at]);
    return num_games;
}

/* The games, and a `bot` that has not seen them. */
static int32_t on_bot(void) {
    ok(gr_bot_new(bot_spec, "", fresh(&bot)));
    return on_games();
}

/* Matches and replays. */

/* A new match as the `subject`, with both players' turns in `placed`. */
static int32_t new_match(void) {
    if (mode == DESCRIBING) {
        ok(gr_versus_new(spec, &subject));
        for (num_games = flag = 0; !flag && num_games < WALK; num_games += 2) {
            for (int32_t player = 0; player < 2; player++) {
                ok(gr_versus_game(subject, player, games));
                choose_placement(*games, placed[num_games + player]);
            }
            ok(gr_versus_step(subject, placed[num_games], placed[num_games + 1], numbers));
            ok(gr_versus_result(subject, numbers, &flag, numbers + 1));
        }
    }
    ok(gr_versus_new(spec, fresh(&subject)));
    return num_games / 2;
}

static int32_t play_turn(int32_t turn) {
    return gr_versus_step(subject, placed[2 * turn], placed[2 * turn + 1], numbers);
}

/* A match that has been played, with its save in `texts`. */
static int32_t played_match(void) {
    for (int32_t turns = new_match(), turn = 0; turn < turns; turn++) ok(play_turn(turn));
    ok(gr_versus_save(subject, *texts, TEXT, &length));
    return repeats();
}

#if GR_INTERFACE_VERSION >= 3
/* Each game's move as an answer, in `texts`. */
static int32_t on_action_names(void) {
    for (int32_t at = on_games(); at--;) {
        ok(gr_action_name(games[at], actions[at], text, TEXT, &length));
        snprintf(texts[at], TEXT, "<move>%.99s</move>", text);
    }
    return num_games;
}

static int32_t observe_matches(void) {
    return gr_versus_batch_observe(batch, cells, view_states, masks, slots);
}

static int32_t play_turns(int32_t turn) {
    return gr_versus_batch_step(batch, recording + 2 * turn * slots, cells, view_states, masks,
                                rewards, terminated, truncated, slots);
}

static int32_t play_turns_and_reset(int32_t turn) {
    return gr_versus_batch_step_and_reset(batch, recording + 2 * turn * slots, cells, view_states,
                                          masks, rewards, terminated, truncated, final_cells,
                                          final_states, final_masks, slots);
}

static void gives_turns(void) {
    GIVES(cells, 2 * slots * area), GIVES(view_states, 2 * slots * view_length);
    GIVES(masks, 2 * slots * num_actions), GIVES(rewards, 2 * slots);
}

/* A batch of matches, and a `recording` of the random legal play that has led to it. */
static void record_matches(int32_t (*play)(int32_t)) {
    ok(gr_versus_batch_new(spec, slots, 1, 0, &batch));
    ok(gr_versus_batch_size(batch, &length, &flag, &area, &view_length, &num_actions));
    ok(observe_matches());
    for (int32_t turn = 0; turn < steps; turn++) {
        draw_for_seats(recording + 2 * turn * slots, 2 * slots);
        ok(play(turn));
    }
}

static int32_t rewound_matches(int32_t (*play)(int32_t)) {
    if (mode == DESCRIBING) record_matches(play);
    ok(gr_versus_batch_seed(batch, "0"));
    return steps;
}

static int32_t matches_in_play(void) {
    if (mode == DESCRIBING) record_matches(play_turns_and_reset);
    return repeats();
}

static void gives_features(void) {
    if (strstr(spec, "research") || strstr(spec, "placements"))
        GIVES(rows_cleared, length), GIVES(features, length * GR_NUM_FEATURES);
}

/* A new replay as the `subject`, with the `actions` of a random game. */
static int32_t new_replay(void) {
    if (mode == DESCRIBING) {
        deal(0);
        for (num_games = *terminated = 0; !*terminated && num_games < steps; num_games++) {
            draw_actions(actions + num_games);
            ok(step(actions + num_games));
        }
    }
    ok(gr_replay_new(spec, fresh(&subject)));
    return num_games;
}

/* A replay that has been played, with its save in `texts`. */
static int32_t played_replay(void) {
    for (int32_t count = new_replay(), at = 0; at < count; at++)
        ok(gr_step(subject, actions[at], rewards, &flag));
    ok(gr_replay_save(subject, *texts, TEXT, &length));
    return repeats();
}
#endif
