/* The C interface of gridrules. docs/c.md is the manual.
 *
 * Every function returns 0 or a negative GR_ERROR_ code, and writes its outputs only on success.
 * gr_last_error then has the calling thread's message. Any thread may call any function.
 *
 * Text ends with a NUL. A `length` leaves that NUL out, so a text buffer needs `length + 1` bytes.
 * A pointer must have room for what its function says. An output need not be initialised.
 * During a call, no other thread may change an argument's memory or read an output.
 *
 * Written by `cargo xtask generate` from bindings/c/src. Do not edit. */

#ifndef GRIDRULES_H
#define GRIDRULES_H

#include <stdint.h>

/* VBA can call only stdcall functions on 32-bit Windows. */
#if defined(_WIN32) && !defined(_WIN64)
#define GR_CALL __stdcall
#else
#define GR_CALL
#endif

/**
 * `gr_open` made a game, from a save or a position.
 */
#define GR_KIND_GAME 1

/**
 * `gr_open` made a replay.
 */
#define GR_KIND_REPLAY 2

/**
 * `gr_open` made a match.
 */
#define GR_KIND_MATCH 3

/**
 * Success.
 */
#define GR_OK 0

/**
 * A pointer is null, an array is not aligned, or a batch's buffers overlap.
 */
#define GR_ERROR_POINTER -1

/**
 * A capacity is negative or too small.
 */
#define GR_ERROR_CAPACITY -2

/**
 * A handle was freed, was never given out, or is of the wrong kind.
 */
#define GR_ERROR_HANDLE -3

/**
 * Text is not UTF-8.
 */
#define GR_ERROR_TEXT -4

/**
 * A spec, the name of a game or a bot, or an option is wrong.
 */
#define GR_ERROR_SPEC -5

/**
 * A given board is wrong.
 */
#define GR_ERROR_BOARD -6

/**
 * An action is outside the game's range.
 */
#define GR_ERROR_ACTION -7

/**
 * A save cannot be loaded.
 */
#define GR_ERROR_SAVE -8

/**
 * The game does not allow this call now.
 */
#define GR_ERROR_STATE -9

/**
 * A batch's size, settings or slot is wrong, or a model's arrays are, or they do not fit in memory.
 */
#define GR_ERROR_BATCH -10

/**
 * Another argument is wrong.
 */
#define GR_ERROR_ARGUMENT -11

/**
 * The handles, or the memory for another, have run out.
 */
#define GR_ERROR_LIMIT -12

/**
 * A bug in the library. Please report its message.
 */
#define GR_ERROR_INTERNAL -13

/**
 * A bot cannot play this game.
 */
#define GR_ERROR_BOT -14

/**
 * Weights are missing, unreadable, damaged or for another bot.
 */
#define GR_ERROR_WEIGHTS -15

/**
 * The caller cancelled the call.
 */
#define GR_ERROR_CANCELLED -16

/**
 * A capacity that is enough for the `warning` of `gr_new_from_text`.
 */
#define GR_MAX_WARNING 1024

/**
 * The most handles that can be alive at once.
 */
#define GR_MAX_HANDLES 262144

/**
 * Rises whenever a function is added. A library with this number or a higher one has all of this header.
 */
#define GR_INTERFACE_VERSION 3

/**
 * The numbers of one placement: its four cells as `row * cols + col`, which is negative above the
 * board, its spin (0 for none, 1 for a mini, 2 for a full one), and 1 if hold comes first or else 0.
 */
#define GR_PLACEMENT_LENGTH 6

/**
 * The features of one placement, which docs/tetris.md defines: landing height, eroded cells, row
 * transitions, column transitions, holes, cumulative wells, hole depth and rows with holes.
 */
#define GR_NUM_FEATURES 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Makes a batch of `size` games. With seed `s` in the spec, deal `k` of slot `i` is the game of seed
 * `s` and episode `i * 2^32 + k`, whatever the size and the number of threads.
 *
 * `step_ms` passes after each step. An episode is truncated at `max_episode_steps` steps, or after
 * `max_idle_steps` in a row that leave the board as it was; 0 means no limit.
 */
int32_t GR_CALL gr_batch_new(const char *spec,
                             int32_t size,
                             int32_t threads,
                             int32_t step_ms,
                             int32_t max_episode_steps,
                             int32_t max_idle_steps,
                             int32_t *batch);

/**
 * Gives the number of slots, and the sizes of one slot's observation, state and mask.
 */
int32_t GR_CALL gr_batch_size(int32_t batch,
                              int32_t *size,
                              int32_t *rows,
                              int32_t *cols,
                              int32_t *state_length,
                              int32_t *num_actions);

/**
 * Gives each slot's picture, the rest of its position, and its mask, one slot after another. The
 * mask of a game that is over is all 1s.
 *
 * `slots` is how many slots every buffer has room for. `states` may be null if `state_length` is 0.
 * Buffers that overlap are an error.
 */
int32_t GR_CALL gr_batch_observe(int32_t batch,
                                 uint8_t *observations,
                                 uint8_t *states,
                                 uint8_t *masks,
                                 int32_t slots);

/**
 * Plays one action in each slot, and gives what `gr_batch_observe` does, with a reward and two flags
 * for each slot. A slot that ended on the step before ignores its action and deals again.
 *
 * An action out of range, or an overlap among the first four arrays, is an error, and no slot moves.
 * Only when 1,000 deals in a row are over from the start does an error come after slots have moved,
 * and observations, states and masks have been written.
 */
int32_t GR_CALL gr_batch_step(int32_t batch,
                              const int32_t *actions,
                              uint8_t *observations,
                              uint8_t *states,
                              uint8_t *masks,
                              double *rewards,
                              uint8_t *terminated,
                              uint8_t *truncated,
                              int32_t slots);

/**
 * Like `gr_batch_step`, but a slot that ends deals again at once. It then shows its new game, with
 * the reward and flags of the old one.
 *
 * The final arrays are as large as those of the same names. They get what each game that ended last
 * showed, and 0 in the other slots. They must not overlap each other or the first four.
 */
int32_t GR_CALL gr_batch_step_and_reset(int32_t batch,
                                        const int32_t *actions,
                                        uint8_t *observations,
                                        uint8_t *states,
                                        uint8_t *masks,
                                        double *rewards,
                                        uint8_t *terminated,
                                        uint8_t *truncated,
                                        uint8_t *final_observations,
                                        uint8_t *final_states,
                                        uint8_t *final_masks,
                                        int32_t slots);

/**
 * Gives how many values a cell of an observation can have, which is its number of planes.
 */
int32_t GR_CALL gr_batch_num_planes(int32_t batch, int32_t *num_planes);

/**
 * Gives each of `slots` observations as `num_planes * rows * cols` flags: a plane for each value of
 * a cell, the empty one first. `slots` need not be the batch's size.
 */
int32_t GR_CALL gr_batch_planes(int32_t batch,
                                const uint8_t *observations,
                                uint8_t *planes,
                                int32_t slots);

/**
 * Starts every slot again, as in a new batch with this seed, which is decimal text.
 */
int32_t GR_CALL gr_batch_seed(int32_t batch, const char *seed);

/**
 * Makes a copy of one slot's game, to read its score, seed or episode, or to play it on.
 */
int32_t GR_CALL gr_batch_game(int32_t batch, int32_t slot, int32_t *game);

/**
 * Makes a bot from a spec such as "expectimax(depth=3)". The bot "hint" is quick, and plays any game.
 *
 * A bot that learns takes the path of a weights file, which is UTF-8 on Windows too and is read once,
 * here. Only "linear" must have one. Otherwise `weights_path` is null or empty.
 */
int32_t GR_CALL gr_bot_new(const char *spec,
                           const char *weights_path,
                           int32_t *bot);

/**
 * Gives the legal action that a bot would play, and changes nothing in the game. A bot keeps its
 * plan between hints, so following them does not search again.
 *
 * The bot thinks about the game as it was when the call began. Other threads may use it meanwhile.
 */
int32_t GR_CALL gr_hint(int32_t bot, int32_t game, int32_t *action);

/**
 * Gives what a bot makes of each of the `num_actions` actions. Higher is better, and one that is not
 * legal has minus infinity. docs/bots.md says what each bot's values mean.
 */
int32_t GR_CALL gr_bot_values(int32_t bot,
                              int32_t game,
                              double *values,
                              int32_t capacity);

/**
 * Gives the actions of a whole game of SameGame or Cross Clear, as "beam" or "hint" finds it, and
 * whether no line does better by the bot's goal. A capacity of `rows * cols` is enough. One of 0 asks
 * for no actions, but searches all the same.
 */
int32_t GR_CALL gr_bot_solve(int32_t bot,
                             int32_t game,
                             int32_t *actions,
                             int32_t capacity,
                             int32_t *length,
                             int32_t *is_proved);

/**
 * Opens a save, a replay or a match, and gives its `GR_KIND_` and its handle. Any other text is read
 * as `gr_read_game` would, as a position of `spec`, or is an error if that is null or empty.
 */
int32_t GR_CALL gr_open(const char *text_utf8,
                        const char *spec,
                        int32_t *kind,
                        int32_t *handle);

/**
 * Makes a game from a spec such as "samegame(seed=7,rows=14,cols=14,colors=4)".
 */
int32_t GR_CALL gr_new(const char *spec, int32_t *game);

/**
 * Makes a game that starts from a board of `rows * cols` cells, row after row from the top.
 */
int32_t GR_CALL gr_new_from_board(const char *spec,
                                  const uint8_t *cells,
                                  int32_t rows,
                                  int32_t cols,
                                  int32_t *game);

/**
 * Makes a game from a position as people write one: the board, with any pieces, hold and scoring
 * that the text names and the spec does not. docs/boards.md lists the notations.
 *
 * `cells` is "tiles", "exponents", "reversed", "from-0" or "from-1", or empty for the likely meaning.
 * `page` chooses one of a fumen's, from 1, and is 0 for none.
 */
int32_t GR_CALL gr_read_game(const char *spec,
                             const char *board_utf8,
                             const char *cells,
                             int32_t page,
                             int32_t *game);

/**
 * `gr_read_game` with no page. `warning` is always left empty, since a doubtful text is an error.
 */
int32_t GR_CALL gr_new_from_text(const char *spec,
                                 const char *board_utf8,
                                 const char *cells,
                                 int32_t *game,
                                 char *warning,
                                 int32_t capacity,
                                 int32_t *length);

/**
 * Makes a game from the text that `gr_save` gave, in this release or an earlier one.
 */
int32_t GR_CALL gr_load(const char *save, int32_t *game);

/**
 * Gives the whole game as JSON. A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_save(int32_t game, char *text, int32_t capacity, int32_t *length);

/**
 * Makes a copy of a game. It carries the generator, and so knows the future until it is reseeded.
 */
int32_t GR_CALL gr_clone(int32_t game, int32_t *copy);

/**
 * Copies one game over another of any kind, so that a search uses up no handles.
 */
int32_t GR_CALL gr_copy(int32_t source, int32_t target);

/**
 * Plays an action, and gives the change of the score. An action that is not legal succeeds, changes
 * nothing and sets `legal` to 0. One outside 0 to `num_actions - 1` is an error.
 */
int32_t GR_CALL gr_step(int32_t game, int32_t action, double *reward, int32_t *legal);

/**
 * Passes a whole number of milliseconds, and gives the points scored meanwhile.
 */
int32_t GR_CALL gr_advance(int32_t game, double ms, double *points);

/**
 * Restarts the generator and changes nothing else. Seed and episode are decimal text, for VBA's sake.
 */
int32_t GR_CALL gr_reseed(int32_t game,
                          const char *seed,
                          const char *episode);

/**
 * Deals the next episode of a Cross Clear game that is over, a level up after a win. The board may grow.
 */
int32_t GR_CALL gr_next_level(int32_t game);

/**
 * Searches a legal action as fully as the bot's own, which is `best`. Gives its rank from 1, its
 * regret, and its quality from 0 to 1. docs/bots.md has each bot's scale.
 */
int32_t GR_CALL gr_bot_grade(int32_t bot,
                             int32_t game,
                             int32_t action,
                             int32_t *best,
                             int32_t *rank,
                             double *regret,
                             double *quality);

/**
 * Like `gr_bot_grade`, for a Tetris placement. It and `best` have `GR_PLACEMENT_LENGTH` numbers.
 */
int32_t GR_CALL gr_bot_grade_placement(int32_t bot,
                                       int32_t game,
                                       const int32_t *placement,
                                       int32_t *best,
                                       int32_t *rank,
                                       double *regret,
                                       double *quality);

/**
 * Gives the `GR_INTERFACE_VERSION` that the library was built with.
 */
int32_t GR_CALL gr_interface_version(int32_t *version);

/**
 * Gives the library's release, such as "0.3.0". A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_version(char *text, int32_t capacity, int32_t *length);

/**
 * Gives the message of the calling thread's last failed call, or empty text if none has failed.
 * A capacity of 0 asks for the length alone. A failure of this call does not replace the message.
 */
int32_t GR_CALL gr_last_error(char *text, int32_t capacity, int32_t *length);

/**
 * Like `gr_last_error`, but gives a word that a program can act on, as the other bindings do:
 * "unknown_option", "bad_option", "memory", "file", "game" for `GR_ERROR_BOT`, or else the end of the
 * `GR_ERROR_` name in lower case.
 */
int32_t GR_CALL gr_last_error_code(char *text,
                                   int32_t capacity,
                                   int32_t *length);

/**
 * Like `gr_last_error`, but gives the name of the option that was unknown or wrong, or empty text.
 */
int32_t GR_CALL gr_last_error_option(char *text, int32_t capacity, int32_t *length);

/**
 * Frees what a handle of any kind holds. The handle is never given out again.
 */
int32_t GR_CALL gr_free(int32_t game);

/**
 * Frees every handle in the process, for a host that has lost its own.
 */
int32_t GR_CALL gr_free_all(void);

/**
 * Makes the model of a spec's game and options: its rules as pure functions over arrays of boards.
 *
 * A model holds no game, and threads can use one at the same time. Its calls take `count` boards,
 * one after another, with `state_length` entries of `states` for each. `states` may be null if that
 * is 0, and in Cross Clear, where each board then counts as the start of a level.
 */
int32_t GR_CALL gr_model_new(const char *spec, int32_t *model);

/**
 * Gives the sizes of one board and its state, and the numbers of actions and of outcomes of chance.
 */
int32_t GR_CALL gr_model_size(int32_t model,
                              int32_t *rows,
                              int32_t *cols,
                              int32_t *state_length,
                              int32_t *num_actions,
                              int32_t *num_outcomes);

/**
 * Gives `num_actions` flags for each board: 1 where the action is legal.
 */
int32_t GR_CALL gr_model_masks(int32_t model,
                               const uint8_t *boards,
                               const uint32_t *states,
                               int32_t count,
                               uint8_t *masks);

/**
 * Gives what every action of each board leads to, before any chance: `count * num_actions` boards,
 * states, rewards and flags. Those of an action that is not legal are 0.
 */
int32_t GR_CALL gr_model_afterstates(int32_t model,
                                     const uint8_t *boards,
                                     const uint32_t *states,
                                     int32_t count,
                                     uint8_t *after_boards,
                                     uint32_t *after_states,
                                     double *rewards,
                                     uint8_t *legal);

/**
 * Gives the afterstates as a flat list, with only the legal actions, and in SameGame one for each
 * group. Each has the index of its board, and its action.
 *
 * `capacity` is how many children every buffer has room for. A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_model_children(int32_t model,
                                  const uint8_t *boards,
                                  const uint32_t *states,
                                  int32_t count,
                                  int32_t *parents,
                                  int32_t *actions,
                                  uint8_t *after_boards,
                                  uint32_t *after_states,
                                  double *rewards,
                                  int32_t capacity,
                                  int32_t *length);

/**
 * Gives `num_outcomes` probabilities for each afterstate.
 *
 * In 2048 an outcome is twice the new tile's cell, plus 1 for a 4. In Tetris it is the number of the
 * piece that is drawn. Where nothing is drawn, the one outcome is 0.
 */
int32_t GR_CALL gr_model_chances(int32_t model,
                                 const uint8_t *boards,
                                 const uint32_t *states,
                                 int32_t count,
                                 double *chances);

/**
 * Gives each afterstate an outcome, which must be possible, and gives the positions with their masks.
 */
int32_t GR_CALL gr_model_apply(int32_t model,
                               const uint8_t *boards,
                               const uint32_t *states,
                               int32_t count,
                               const int32_t *outcomes,
                               uint8_t *next_boards,
                               uint32_t *next_states,
                               uint8_t *terminated,
                               uint8_t *masks);

/**
 * Plays an action on each board, and has its random word answer the chance as a game's generator
 * would. `words` may be null in SameGame and Cross Clear. An action that is not legal does nothing.
 */
int32_t GR_CALL gr_model_step(int32_t model,
                              const uint8_t *boards,
                              const uint32_t *states,
                              int32_t count,
                              const int32_t *actions,
                              const uint32_t *words,
                              uint8_t *next_boards,
                              uint32_t *next_states,
                              double *rewards,
                              uint8_t *terminated,
                              uint8_t *masks);

/**
 * Gives the points of `games` games of random play for each board. Each goes to its end, or for
 * `max_moves` unless that is 0. The seed is decimal text.
 */
int32_t GR_CALL gr_model_rollouts(int32_t model,
                                  const uint8_t *boards,
                                  const uint32_t *states,
                                  int32_t count,
                                  int32_t games,
                                  const char *seed,
                                  int32_t max_moves,
                                  double *points);

/**
 * Gives for each board the share of the same games as in `gr_model_rollouts` that are won. `games` is
 * 1 or more.
 */
int32_t GR_CALL gr_model_win_rates(int32_t model,
                                   const uint8_t *boards,
                                   const uint32_t *states,
                                   int32_t count,
                                   int32_t games,
                                   const char *seed,
                                   int32_t max_moves,
                                   double *rates);

/**
 * Gives each slot's board and state, as a model of the batch's spec takes them. `slots` is how many
 * both buffers have room for. A state has the `state_length` of `gr_model_size`, which can exceed the
 * batch's own.
 */
int32_t GR_CALL gr_batch_positions(int32_t batch,
                                   uint8_t *boards,
                                   uint32_t *states,
                                   int32_t slots);

/**
 * Like `gr_model_children`, for the slots of a batch. If `after_boards` is null, no boards or states
 * are made. A state has the `state_length` of `gr_model_size`, which can exceed the batch's own.
 *
 * In `research` and `placements` Tetris, each child also has the rows that it clears and
 * `GR_NUM_FEATURES` features. Other games leave those two buffers alone, so they may be null.
 */
int32_t GR_CALL gr_batch_children(int32_t batch,
                                  int32_t *parents,
                                  int32_t *actions,
                                  uint8_t *after_boards,
                                  uint32_t *after_states,
                                  double *rewards,
                                  int32_t *rows_cleared,
                                  double *features,
                                  int32_t capacity,
                                  int32_t *length);

/**
 * Finds up to `limit` ways, or with 0 all, to empty a board of modern Tetris within so many rows, from
 * the pieces that are given or on show. Each is its count of placements, and then their
 * `GR_PLACEMENT_LENGTH` numbers. A capacity of 0 asks for the length alone, but searches all the same.
 *
 * `cancel` may be null. Once another thread makes it other than 0, the call soon fails with
 * `GR_ERROR_CANCELLED`.
 */
int32_t GR_CALL gr_perfect_clears(int32_t game,
                                  int32_t rows,
                                  int32_t hold,
                                  int32_t threads,
                                  int32_t limit,
                                  const int32_t *cancel,
                                  int32_t *clears,
                                  int32_t capacity,
                                  int32_t *length);

/**
 * Counts the queues of a pattern, such as "I,*p4", that can empty a board of modern Tetris within so
 * many rows. `failures` gets a line for each of the others, and a capacity of 0 asks for its length
 * alone. `cancel` is as in `gr_perfect_clears`.
 */
int32_t GR_CALL gr_perfect_clear_chance(int32_t game,
                                        const char *pattern,
                                        int32_t rows,
                                        int32_t hold,
                                        int32_t threads,
                                        const int32_t *cancel,
                                        int32_t *solved,
                                        int32_t *total,
                                        char *failures,
                                        int32_t capacity,
                                        int32_t *length);

/**
 * Like `gr_new`, but makes a replay: a game that records its inputs.
 *
 * A replay can stand wherever a game can, except as the target of `gr_copy`. It records `gr_step`,
 * `gr_advance`, `gr_place`, `gr_add_garbage`, `gr_rise`, `gr_reseed` and `gr_next_level`. Other calls
 * see its game, so `gr_save` and `gr_clone` leave the inputs out.
 */
int32_t GR_CALL gr_replay_new(const char *spec,
                              int32_t *replay);

/**
 * Like `gr_new_from_board`, but makes a replay.
 */
int32_t GR_CALL gr_replay_new_from_board(const char *spec,
                                         const uint8_t *cells,
                                         int32_t rows,
                                         int32_t cols,
                                         int32_t *replay);

/**
 * Makes a replay from the text that `gr_replay_save` gave, and plays it through.
 */
int32_t GR_CALL gr_replay_load(const char *save, int32_t *replay);

/**
 * Gives a replay's start and inputs as JSON. A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_replay_save(int32_t replay, char *text, int32_t capacity, int32_t *length);

/**
 * Gives how many inputs a replay holds.
 */
int32_t GR_CALL gr_replay_length(int32_t replay, int32_t *length);

/**
 * Makes a new replay of the first `count` inputs. A count outside 0 to the length is `GR_ERROR_ACTION`.
 */
int32_t GR_CALL gr_replay_up_to(int32_t replay,
                                int32_t count,
                                int32_t *start);

/**
 * Plays a replay through, and makes the game at its end, if a player could have made it from the
 * deal that `spec` names: by steps, time and next levels alone. Any other is `GR_ERROR_SAVE`. Whole
 * placements skip the clock, and pass unless `allow_place` is 0.
 */
int32_t GR_CALL gr_replay_verify(const char *replay,
                                 const char *spec,
                                 int32_t allow_place,
                                 int32_t *game);

/**
 * Gives the board's size and the number of actions.
 */
int32_t GR_CALL gr_size(int32_t game, int32_t *rows, int32_t *cols, int32_t *num_actions);

/**
 * Gives the `rows * cols` cells, row after row from the top. In Tetris those are the locked cells.
 */
int32_t GR_CALL gr_board(int32_t game, uint8_t *cells, int32_t capacity);

/**
 * Like `gr_board`, with the cells of a falling piece as 8.
 */
int32_t GR_CALL gr_picture(int32_t game, uint8_t *cells, int32_t capacity);

/**
 * Gives what the position holds beside its board, as a model takes that. The text "model_spec" names
 * the model. A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_state(int32_t game,
                         uint32_t *state,
                         int32_t capacity,
                         int32_t *length);

/**
 * Gives `num_actions` flags: 1 for each legal action, else 0.
 */
int32_t GR_CALL gr_mask(int32_t game, uint8_t *legal, int32_t capacity);

/**
 * Gives the indices of the cells that an action would remove; none if it is not legal. A capacity
 * of 0 asks for the length alone.
 */
int32_t GR_CALL gr_would_remove(int32_t game,
                                int32_t action,
                                int32_t *cells,
                                int32_t capacity,
                                int32_t *length);

/**
 * Gives the actions that win a game with `clearable=true`, from its deal, whatever has been played
 * since. It fails without the option, on a given board, or after `gr_reseed`. A capacity of 0 asks for
 * the length alone.
 */
int32_t GR_CALL gr_clearing_line(int32_t game,
                                 int32_t *actions,
                                 int32_t capacity,
                                 int32_t *length);

/**
 * Gives what people call an action, such as "left" or "row 3, column 5", counting from 1. A
 * capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_action_name(int32_t game,
                               int32_t action,
                               char *text,
                               int32_t capacity,
                               int32_t *length);

/**
 * Gives the action that an answer names, legal or not: the inverse of `gr_action_name`. It takes a
 * language model's whole answer, of up to 1 MiB. No move, or two different unmarked ones, is
 * `GR_ERROR_ACTION`.
 */
int32_t GR_CALL gr_parse_action(int32_t game, const char *answer_utf8, int32_t *action);

/**
 * Gives a sentence on why an action is not legal, or empty text if it is. A capacity of 0 asks for
 * the length alone.
 */
int32_t GR_CALL gr_why_illegal(int32_t game,
                               int32_t action,
                               char *text,
                               int32_t capacity,
                               int32_t *length);

/**
 * Gives a number by its name, or -1 where there is none just now.
 *
 * Every game has "score", "moves", "is_over", "is_won", "last_points" and "last_action".
 * Cross Clear adds "level", "winning_score", "time_left_ms" and "time_limit_ms". Tetris adds "piece"
 * and, except in the preset research, "next_piece". The presets guideline and placements also have
 * "held_piece", "can_hold", "lines", "level", "combo", "back_to_back", "attack", "last_lock_rows",
 * "last_lock_spin" (0 none, 1 mini, 2 full), "last_lock_attack", "last_lock_back_to_back" and
 * "last_lock_perfect", and with rules=league "chain". The message for an unknown name
 * lists all that the game has.
 */
int32_t GR_CALL gr_value(int32_t game,
                         const char *name,
                         double *value);

/**
 * Gives a list by its name. A capacity of 0 asks for the length alone.
 *
 * Every game has "legal_actions" and what the last step did: the cell indices "moved" (from, to,
 * from, to, ...), "merged", "spawned", "locked" and "cleared_cells", and the rows "cleared_rows".
 * "fills" and "inks" are the colours of each cell of the picture and of its label, as 0xRRGGBB.
 * Tetris adds "piece_cells", "landing_cells" and "next_piece_cells" (row, col, row, col, ...), where
 * a row above the board is negative. The preset guideline also has "piece_queue", the five previews.
 * The preset research has only "piece_shape" (row, col, row, col, ...) of its own.
 */
int32_t GR_CALL gr_list(int32_t game,
                        const char *name,
                        int32_t *items,
                        int32_t capacity,
                        int32_t *length);

/**
 * Gives text by its name: "name", "spec", "model_spec", "seed", "episode", "render", or
 * "color_render", which has a terminal's colour codes. For a prompt there are "rules_text", and
 * "labelled", which numbers the rows and columns. Tetris has "fumen", and SameGame "game_id". A
 * capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_text(int32_t game,
                        const char *name,
                        char *text,
                        int32_t capacity,
                        int32_t *length);

/**
 * Gives `GR_PLACEMENT_LENGTH` numbers for each place where the falling piece can lock, in any preset
 * of Tetris. Unless `hold` is 0, it adds those of the piece that hold would bring. `capacity` and
 * `length` count numbers, and a capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_placements(int32_t game,
                              int32_t hold,
                              int32_t *placements,
                              int32_t capacity,
                              int32_t *length);

/**
 * Gives the rows that each placement clears and its `GR_NUM_FEATURES` features, in the order of
 * `gr_placements`. `capacity` and `length` count placements, and a capacity of 0 asks for the length
 * alone.
 */
int32_t GR_CALL gr_rate_placements(int32_t game,
                                   int32_t hold,
                                   int32_t *rows_cleared,
                                   double *features,
                                   int32_t capacity,
                                   int32_t *length);

/**
 * Like `gr_rate_placements`, for one. A placement that the position does not have is an error.
 */
int32_t GR_CALL gr_rate_placement(int32_t game,
                                  const int32_t *placement,
                                  int32_t *rows_cleared,
                                  double *features);

/**
 * Gives the actions that play a placement, if no time passes between them: the fewest keys, or in
 * `research` and `placements` one action. A capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_placement_actions(int32_t game,
                                     const int32_t *placement,
                                     int32_t *actions,
                                     int32_t capacity,
                                     int32_t *length);

/**
 * Plays a placement as one move, and gives the lock's points. One that the position does not have
 * is an error.
 */
int32_t GR_CALL gr_place(int32_t game, const int32_t *placement, double *reward);

/**
 * Raises the stack of `guideline` or `placements` Tetris by up to 40 rows of garbage, with the column
 * `hole` empty.
 */
int32_t GR_CALL gr_add_garbage(int32_t game,
                               int32_t rows,
                               int32_t hole);

/**
 * Like `gr_add_garbage`, but the falling piece then spawns again, as in a match.
 */
int32_t GR_CALL gr_rise(int32_t game, int32_t rows, int32_t hole);

/**
 * Like `gr_hint`, but gives the `GR_PLACEMENT_LENGTH` numbers of a whole placement.
 */
int32_t GR_CALL gr_hint_placement(int32_t bot, int32_t game, int32_t *placement);

/**
 * Makes a copy of a game of `guideline` or `placements` Tetris in either of those presets, with the
 * same pieces to come. In `placements` the falling piece is back at its spawn.
 */
int32_t GR_CALL gr_to_preset(int32_t game, const char *preset, int32_t *converted);

/**
 * Makes a match of `guideline` Tetris from a spec such as "versus(seed=7,kicks=srs+,max_turns=500)".
 */
int32_t GR_CALL gr_versus_new(const char *spec,
                              int32_t *versus);

/**
 * Makes a new game that is a copy of that of player 0 or 1.
 */
int32_t GR_CALL gr_versus_game(int32_t versus, int32_t player, int32_t *game);

/**
 * Makes a new replay of the game of player 0 or 1, with the garbage among its inputs.
 */
int32_t GR_CALL gr_versus_replay(int32_t versus, int32_t player, int32_t *replay);

/**
 * Plays a turn, with a placement for each player, and gives the rows that each sent, as two numbers.
 * If either cannot be played, neither is.
 */
int32_t GR_CALL gr_versus_step(int32_t versus,
                               const int32_t *first,
                               const int32_t *second,
                               int32_t *sent);

/**
 * Like `gr_hint_placement`, for player 0 or 1 of a match. The bot chooses only what the match allows,
 * and "attacker" heeds the waiting garbage and the other board.
 */
int32_t GR_CALL gr_versus_hint(int32_t bot,
                               int32_t versus,
                               int32_t player,
                               int32_t *placement);

/**
 * Ends the match with a loss for each player whose argument is not 0.
 */
int32_t GR_CALL gr_versus_resign(int32_t versus, int32_t first, int32_t second);

/**
 * Gives the turns played, whether the match is over, and the player who has won or else -1.
 */
int32_t GR_CALL gr_versus_result(int32_t versus, int32_t *turns, int32_t *is_over, int32_t *winner);

/**
 * Gives the rows and then the hole of each attack that waits for a player, the oldest first. A
 * capacity of 0 asks for the length alone.
 */
int32_t GR_CALL gr_versus_waiting(int32_t versus,
                                  int32_t player,
                                  int32_t *attacks,
                                  int32_t capacity,
                                  int32_t *length);

/**
 * Gives the match as versioned JSON, which is both its save and its replay. A capacity of 0 asks for
 * the length alone.
 */
int32_t GR_CALL gr_versus_save(int32_t versus,
                               char *save,
                               int32_t capacity,
                               int32_t *length);

/**
 * Makes a match from what `gr_versus_save` wrote.
 */
int32_t GR_CALL gr_versus_load(const char *save, int32_t *versus);

/**
 * Makes a batch of `size` matches from a spec such as "versus(seed=7,rules=league)". They are seeded
 * as in `gr_batch_new`, and played by the actions of the preset `placements`.
 *
 * If `opponent` is 0, the caller has both seats of each match. Otherwise a copy of that bot plays
 * player 1, on the batch's threads, and the caller has one seat.
 */
int32_t GR_CALL gr_versus_batch_new(const char *spec,
                                    int32_t size,
                                    int32_t threads,
                                    int32_t opponent,
                                    int32_t *batch);

/**
 * Gives the number of slots, the caller's seats in each, and the sizes of one seat's observation,
 * state and mask.
 *
 * The observation is the player's board and then the other's, and the state is the player's half and
 * then the other's. A half has the piece, five previews, the held piece (7 for none), the combo,
 * back-to-back and the waiting rows, and under `rules=league` the pieces placed, the rows sent and the chain.
 */
int32_t GR_CALL gr_versus_batch_size(int32_t batch,
                                     int32_t *size,
                                     int32_t *seats,
                                     int32_t *observation_length,
                                     int32_t *state_length,
                                     int32_t *num_actions);

/**
 * Like `gr_batch_observe`, with an observation, a state and a mask for each seat of each slot.
 */
int32_t GR_CALL gr_versus_batch_observe(int32_t batch,
                                        uint8_t *observations,
                                        uint8_t *states,
                                        uint8_t *masks,
                                        int32_t slots);

/**
 * Like `gr_batch_step`, with an action and a reward for each seat, and two flags for each slot.
 *
 * A win is 1 and a loss -1. An action that is not legal loses, and `max_turns` truncates.
 */
int32_t GR_CALL gr_versus_batch_step(int32_t batch,
                                     const int32_t *actions,
                                     uint8_t *observations,
                                     uint8_t *states,
                                     uint8_t *masks,
                                     double *rewards,
                                     uint8_t *terminated,
                                     uint8_t *truncated,
                                     int32_t slots);

/**
 * Like `gr_versus_batch_step`, but a slot that ends deals again at once, as in `gr_batch_step_and_reset`.
 */
int32_t GR_CALL gr_versus_batch_step_and_reset(int32_t batch,
                                               const int32_t *actions,
                                               uint8_t *observations,
                                               uint8_t *states,
                                               uint8_t *masks,
                                               double *rewards,
                                               uint8_t *terminated,
                                               uint8_t *truncated,
                                               uint8_t *final_observations,
                                               uint8_t *final_states,
                                               uint8_t *final_masks,
                                               int32_t slots);

/**
 * Starts every slot again, as in a new batch with this seed, which is decimal text.
 */
int32_t GR_CALL gr_versus_batch_seed(int32_t batch, const char *seed);

/**
 * Makes a copy of one slot's match, with all its turns, for the `gr_versus_` functions.
 */
int32_t GR_CALL gr_versus_batch_match(int32_t batch, int32_t slot, int32_t *versus);

/**
 * Gives each legal action of each seat: its slot, its player, the rows that it clears, its
 * `GR_NUM_FEATURES` features, its spin as in a placement, and its attack before cancelling.
 *
 * `capacity` and `length` count actions, and a capacity of 0 asks for the length alone. Unless it is
 * null, `after_boards` gets the 400 cells that each lock leaves, before any garbage rises.
 */
int32_t GR_CALL gr_versus_batch_children(int32_t batch,
                                         int32_t *parents,
                                         int32_t *players,
                                         int32_t *actions,
                                         uint8_t *after_boards,
                                         int32_t *rows_cleared,
                                         double *features,
                                         int32_t *spins,
                                         int32_t *attacks,
                                         int32_t capacity,
                                         int32_t *length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GRIDRULES_H */
