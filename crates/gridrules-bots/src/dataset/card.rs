//! The dataset card.

use gridrules::words::grouped;

use super::{Dataset, Part};

pub(super) fn text(dataset: &Dataset) -> String {
    let (spec, name, labeller) = (&dataset.spec, &dataset.spec.name, dataset.labeller());
    let [train, test] = [dataset.train, dataset.test].map(grouped);
    let [train_file, test_file] = [Part::Train, Part::Test].map(Part::file_name);
    format!(
        "---
annotations_creators:
- machine-generated
language:
- en
task_categories:
- text-generation
tags:
- gridrules
- synthetic
configs:
- config_name: default
  data_files:
  - split: train
    path: {train_file}
  - split: test
    path: {test_file}
---

# Graded positions of {name}

Positions of `{spec}`: {train} to train on and {test} to test on.

**The labels are a bot's.** Every grade and completion is the opinion of {labeller}.
No person checked them, and a stronger player may disagree.

The positions are drawn evenly from the first 2,000 moves of games that a quick bot played with some random moves, at
most four from a game. Each has a choice of moves. No game is in both parts, and no position occurs twice, whatever its
score. Rotations and mirror images count as one position in 2048 and Cross Clear, renamed colours in SameGame and Cross
Clear, and in Tetris all with the same filled cells and falling piece.

| column | holds |
| --- | --- |
| `prompt` | the rules and the position |
| `completion` | the bot's move, in the form that the prompt asks for |
| `best` | that move's name |
| `moves` | each distinct legal move, the least regret first: its `name`, `action`, `rank` (from 1), `regret` and `quality` (0 to 1) |
| `unit` | what the regrets count |
| `labelled_by` | the bot |
| `game` | the spec of the game that the position is from, with its seed and episode |
| `board` | the cells, from the top |
| `save` | the game, for `gridrules.load`. It knows the future, so keep it out of prompts |
"
    )
}
