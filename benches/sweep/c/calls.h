/* C's calls. Each has its name, what prepares a pass, the call, and what it gives.
 * A handle that a call leaves in `made` is freed, within its time. */

CALL("copy", steps, (memcpy(planes, cells, (size_t)slots), GR_OK), memset(cells, 1, (size_t)slots))

CALL("batch.new", repeats(), gr_batch_new(spec, slots, 1, 0, 0, 1000, &made), 0)
CALL("batch.step", rewound(0, step), step(recording + i * slots), gives_step())
CALL("batch.step(step_ms)", rewound(100, step), step(recording + i * slots), gives_step())
CALL("batch.step(same_step)", rewound(0, step_and_reset), step_and_reset(recording + i * slots),
     gives_step())
CALL("batch.step(one_hot)", rewound(0, step),
     step(recording + i * slots) || gr_batch_planes(batch, cells, planes, slots),
     (gives_step(), GIVES(planes, slots * num_planes * area)))
CALL("batch.reset", in_play(), gr_batch_seed(batch, "1") || observe(), gives_view())
CALL("batch.observe", in_play(), observe(), gives_view())
CALL("batch.positions", in_play(), gr_batch_positions(batch, cells, next_states, slots),
     gives_positions(slots))
CALL("batch.game", (in_play(), slots), gr_batch_game(batch, i, &made),
     (tally.items++, gives_game(made)))

CALL("model.new", repeats(), gr_model_new(spec, &made), 0)
CALL("model.action_masks", in_play(), gr_model_masks(model, boards, states, slots, masks),
     GIVES(masks, slots * num_actions))
CALL("model.afterstates", in_play(),
     gr_model_afterstates(model, boards, states, slots, cells, next_states, rewards, masks),
     (gives_positions(slots * num_actions), GIVES(rewards, slots * num_actions),
      GIVES(masks, slots * num_actions)))
CALL("model.children", in_play(), list_children(), gives_children(true))
CALL("model.step", in_play(),
     gr_model_step(model, boards, states, slots, recording, words, cells, next_states, rewards,
                   terminated, masks),
     (gives_transitions(), GIVES(rewards, slots)))
CALL("model.rollouts", in_play(),
     gr_model_rollouts(model, boards, states, slots, 2, "0", 50, rewards),
     (tally.items += 2 * slots, GIVES(rewards, 2 * slots)))
CALL("model.win_rates", in_play(),
     gr_model_win_rates(model, boards, states, slots, 2, "0", 50, rewards),
     (tally.items += slots, GIVES(rewards, slots)))
CALL("model.chances", awaiting_chance(), gr_model_chances(model, boards, states, slots, features),
     GIVES(features, slots * num_outcomes))
CALL("model.apply", awaiting_chance(),
     gr_model_apply(model, boards, states, slots, recording, cells, next_states, terminated, masks),
     gives_transitions())

CALL("game.new", on_games(), gr_new(spec, &made), gives_game(made))
CALL("game.new(board)", on_boards(), gr_new_from_board(spec, boards + i * area, rows, cols, &made),
     gives_game(made))
CALL("game.step", on_games(), gr_step(games[i], actions[i], rewards, &flag),
     (GIVES(rewards, 1), GIVES(&flag, 1)))
CALL("game.advance", on_games(), gr_advance(games[i], 1000, rewards), GIVES(rewards, 1))
CALL("game.reseed", on_games(), gr_reseed(games[i], "1", "0"), 0)
CALL("game.next_level", on_games_out_of_time(), gr_next_level(games[i]), 0)
CALL("game.clone", on_games(), gr_clone(games[i], &made), gives_game(made))
CALL("game.copy", on_games(), gr_copy(originals[i], *games), gives_game(*games))
CALL("game.board", on_games(), gr_board(games[i], cells, area), GIVES(cells, area))
CALL("game.picture", on_games(), gr_picture(games[i], cells, area), GIVES(cells, area))
CALL("game.values", on_games(), gr_value(games[i], "score", rewards), GIVES(rewards, 1))
CALL("game.action_mask", on_games(), gr_mask(games[i], masks, num_actions),
     GIVES(masks, num_actions))
CALL("game.legal_actions", on_games(),
     gr_list(games[i], "legal_actions", numbers, NUMBERS, &length), GIVES(numbers, length))
CALL("game.landing_cells", on_games(),
     gr_list(games[i], "landing_cells", numbers, NUMBERS, &length), GIVES(numbers, length))
CALL("game.last_step", on_games(), gr_list(games[i], "moved", numbers, NUMBERS, &length),
     GIVES(numbers, length))
CALL("game.tiles", on_games(), gr_list(games[i], "fills", numbers, NUMBERS, &length),
     GIVES(numbers, length))
CALL("game.would_remove", on_games(),
     gr_would_remove(games[i], actions[i], numbers, NUMBERS, &length), GIVES(numbers, length))
CALL("game.clearing_line", on_games(), gr_clearing_line(games[i], numbers, NUMBERS, &length),
     GIVES(numbers, length))
CALL("game.action_name", on_games(), gr_action_name(games[i], actions[i], text, TEXT, &length),
     GIVES(text, length))
CALL("game.render", on_games(), gr_text(games[i], "render", text, TEXT, &length),
     GIVES(text, length))
CALL("game.fumen", on_games(), gr_text(games[i], "fumen", text, TEXT, &length), GIVES(text, length))
CALL("game.game_id", on_games(), gr_text(games[i], "game_id", text, TEXT, &length),
     GIVES(text, length))
CALL("game.save", on_games(), gr_save(games[i], text, TEXT, &length), GIVES(text, length))
CALL("game.load", on_saves(), gr_load(texts[i], &made), gives_game(made))
CALL("game.placements", on_games(), gr_placements(games[i], 0, numbers, NUMBERS, &length),
     GIVES(numbers, length))
CALL("game.place", on_placements(), gr_place(games[i], placed[i], rewards), GIVES(rewards, 1))
CALL("game.add_garbage", on_games(), gr_add_garbage(games[i], 2, 3), 0)
CALL("game.rise", on_games(), gr_rise(games[i], 2, 3), 0)
CALL("notation.read_board", on_boards(),
     gr_new_from_text(spec, texts[i], meaning(), &made, text, TEXT, &length), gives_game(made))

CALL("versus.new", repeats(), gr_versus_new(spec, &made), 0)
CALL("versus.step", new_match(), play_turn(i), GIVES(numbers, 2))
CALL("versus.games", played_match(), gr_versus_game(subject, 0, &made), 0)
CALL("versus.replay", played_match(), gr_versus_replay(subject, 0, &made), 0)
CALL("versus.save", played_match(), gr_versus_save(subject, text, TEXT, &length),
     GIVES(text, length))
CALL("versus.load", played_match(), gr_versus_load(*texts, &made), 0)

CALL("bot.new", repeats(), gr_bot_new(bot_spec, "", &made), 0)
CALL("bot.act", on_bot(), gr_hint(bot, games[i], numbers), GIVES(numbers, 1))
CALL("bot.placement", on_bot(), gr_hint_placement(bot, games[i], numbers),
     GIVES(numbers, GR_PLACEMENT_LENGTH))

#if GR_INTERFACE_VERSION >= 3
CALL("game.parse_action", on_action_names(), gr_parse_action(games[i], texts[i], &flag),
     GIVES(&flag, 1))
CALL("game.why_illegal", on_games(), gr_why_illegal(games[i], 0, text, TEXT, &length),
     GIVES(text, length))
CALL("game.rules_text", on_games(), gr_text(games[i], "rules_text", text, TEXT, &length),
     GIVES(text, length))
CALL("game.labelled", on_games(), gr_text(games[i], "labelled", text, TEXT, &length),
     GIVES(text, length))
CALL("bot.placement(versus)", (ok(gr_bot_new(bot_spec, "", fresh(&bot))), new_match(), repeats()),
     gr_versus_hint(bot, subject, 0, numbers), GIVES(numbers, GR_PLACEMENT_LENGTH))
CALL("versus_batch.new", repeats(), gr_versus_batch_new(spec, slots, 1, 0, &made), 0)
CALL("versus_batch.step", rewound_matches(play_turns), play_turns(i), gives_turns())
CALL("versus_batch.step(same_step)", rewound_matches(play_turns_and_reset), play_turns_and_reset(i),
     gives_turns())
CALL("versus_batch.reset", matches_in_play(), gr_versus_batch_seed(batch, "1") || observe_matches(),
     GIVES(masks, 2 * slots * num_actions))
CALL("versus_batch.versus", (matches_in_play(), slots), gr_versus_batch_match(batch, i, &made),
     tally.items++)
CALL("versus_batch.children", matches_in_play(),
     gr_versus_batch_children(batch, parents, (int32_t *)words, numbers, NULL, rows_cleared,
                              features, (int32_t *)states, (int32_t *)next_states,
                              room_for_children(), &length),
     (tally.items += length, GIVES(numbers, length), GIVES(features, length * GR_NUM_FEATURES)))
CALL("batch.children", in_play(),
     gr_batch_children(batch, parents, numbers, NULL, NULL, rewards, rows_cleared, features,
                       room_for_children(), &length),
     (gives_children(false), gives_features()))
CALL("batch.children(boards)", in_play(),
     gr_batch_children(batch, parents, numbers, cells, next_states, rewards, rows_cleared, features,
                       room_for_children(), &length),
     (gives_children(true), gives_features()))
CALL("game.to_preset", on_games(), gr_to_preset(games[i], "guideline", &made), gives_game(made))
CALL("position.state", on_games(), gr_state(games[i], states, NUMBERS, &length),
     GIVES(states, length))
CALL("position.ratings", on_games(),
     gr_rate_placements(games[i], 1, rows_cleared, features, NUMBERS, &length),
     (GIVES(rows_cleared, length), GIVES(features, length * GR_NUM_FEATURES)))
CALL("placement.features", on_placements(), gr_rate_placement(games[i], placed[i], &flag, features),
     GIVES(features, GR_NUM_FEATURES))
CALL("placement.actions", on_placements(),
     gr_placement_actions(games[i], placed[i], numbers, NUMBERS, &length), GIVES(numbers, length))
CALL("document.open", on_saves(), gr_open(texts[i], "", &flag, &made), gives_game(made))
CALL("notation.read_game", on_boards(), gr_read_game(spec, texts[i], meaning(), 0, &made),
     gives_game(made))
CALL("replay.new", repeats(), gr_replay_new(spec, &made), 0)
CALL("replay.new(board)", on_boards(),
     gr_replay_new_from_board(spec, boards + i * area, rows, cols, &made), gives_game(made))
CALL("replay.step", new_replay(), gr_step(subject, actions[i], rewards, &flag), GIVES(rewards, 1))
CALL("replay.save", played_replay(), gr_replay_save(subject, text, TEXT, &length),
     GIVES(text, length))
CALL("replay.load", played_replay(), gr_replay_load(*texts, &made), gives_game(made))
CALL("replay.verify", played_replay(), gr_replay_verify(*texts, spec, 0, &made), gives_game(made))
CALL("replay.up_to", played_replay(), gr_replay_up_to(subject, num_games / 2, &made),
     gives_game(made))
CALL("bot.values", on_bot(), gr_bot_values(bot, games[i], rewards, num_actions),
     GIVES(rewards, num_actions))
CALL("bot.grade", on_bot(), gr_bot_grade(bot, games[i], actions[i], &length, numbers, rewards, features),
     GIVES(numbers, 1))
CALL("bot.grade(placement)", (on_bot(), on_placements()),
     gr_bot_grade_placement(bot, games[i], placed[i], numbers, &flag, rewards, features),
     GIVES(numbers, GR_PLACEMENT_LENGTH))
CALL("perfect.clears", on_games(),
     gr_perfect_clears(games[i], 4, 1, 1, 1, NULL, numbers, NUMBERS, &length), GIVES(numbers, length))
CALL("perfect.chance", on_games(),
     gr_perfect_clear_chance(games[i], "I,*p4", 4, 1, 1, NULL, numbers, &flag, NULL, 0, &length),
     GIVES(numbers, 1))
CALL("bot.solve", on_bot(), gr_bot_solve(bot, games[i], numbers, area, &length, &flag),
     GIVES(numbers, length))
#endif
