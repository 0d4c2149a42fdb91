//! Answers as language models write them.

use gridrules::{ErrorKind, Game};

use crate::common::{assert_refused, make};
use crate::specs::SPECS;

/// `@` stands for the move, and `~` for another.
const MARKED: &[&str] = &[
    "@",
    "  @.\n",
    "I will play @!",
    "@. Yes, @.",
    "~ looks bad.\n<move>@</move>",
    "<answer>\n@\n</answer> and not **~**",
    "<action> @ </action>",
    "<answer><move>@</move></answer>",
    "<answer>~ is worse than **@**</answer>",
    "Use <move>...</move>. <move>~</move> No, wait. <move>@</move>",
    "I put ~ in <move> tags? No: <move>@",
    "<move>@</move> is in <move> tags, unlike ~",
    "<think>So <move>~</move></think>\n@",
    "so [~] it is</think>@",
    "<move>@</move><think>or <move>~</move>",
    "<reasoning>**~**</reasoning> @",
    "**~** is bad, so [@]",
    "The row is [2, 4, 0, 0], and ~ fails. [ @ ]",
    "~? $\\boxed{@}$",
    "Answer: ~\n\\[ \\boxed{\\text{@}} \\]",
    "**Reasoning:** ~ fails, so **@**.",
    "**~:** bad.\n**@:** good.\nSo `@`",
    "**~** is bad and **@** is good. I choose **@**.",
    "~ fails, so **Move @**",
    "~ fails, so __@__",
    "~ fails, so \"@\"",
    "~ fails, so “@”",
    "`~` fails.\n```text\n@\n```",
    "{\"reasoning\": \"my answer: ~\", \"move\": \"@\"}",
    "```json\n{'action': '@', 'why': '~ fails'}\n```",
    "**~** fails.\nAnswer: @",
    "~ fails.\n**Final Answer:** @. Then ~.\nNext move: ~",
    "~ fails. Recommended move:\n\n@",
    "Action: @, because ~ fails\nLast move: ~",
    "Best move: @\nWorst move: ~",
    "Move: @\nAlternative move: ~",
    "{\"best_move\":\"@\",\"worst_move\":\"~\"}",
    "**@**\n\nBoard after the move:\n4 . . .",
    "I am not sure, but I will try @",
    "~ fails, so the answer is @.",
    "~ fails.\n### Final answer\n@",
    "不是~，答案是**@**。",
];

const REFUSED: &[(&str, &str)] = &[
    ("", "names no move: expected"),
    ("I resign.", "names no move: expected"),
    ("@ or ~", "names both"),
    ("~ fails, so @", "names both"),
    ("**@** or **~**", "names both"),
    ("**@** or ~", "names both"),
    ("[@] [~]", "names both"),
    ("<move>@ or ~</move>", "names both"),
    ("The answer is @ or ~.", "names both"),
    ("Do not play @.", "rules out"),
    ("I should not try to play the move @.", "rules out"),
    ("@ is good. <move>jump</move>", "\"jump\" is no move"),
    ("@ is good. <move></move>", "\"\" is no move"),
    ("@ is good. \\boxed{pass}", "\"pass\" is no move"),
    ("@ is good.\nAnswer: pass", "\"pass\" is no move"),
    ("@ is good. [pass]", "\"pass\" is no move"),
    ("@ is good. **pass**", "\"pass\" is no move"),
    ("{\"why\": \"@\", \"move\": null}", "\"null\" is no move"),
    ("<think><move>@</move></think>", "outside its reasoning"),
    ("<think>I am cut off at @", "outside its reasoning"),
];

#[test]
fn every_name_parses_to_its_action() {
    for spec in SPECS.iter().chain(&[
        "samegame(rows=32,cols=32)",
        "tetris(preset=research,cols=16)",
    ]) {
        let game = make(spec);
        for action in 0..game.num_actions() {
            let name = game.action_name(action).unwrap();
            assert_eq!(game.parse_action(&name), Ok(action), "{spec}: {name}");
        }
    }
}

#[test]
fn marks_work_for_every_game_in_any_letter_case() {
    for game in SPECS.iter().map(|spec| make(spec)) {
        let last = game.num_actions() - 1;
        for (action, other) in [(0, last), (last, 1), (2, 3), (3, 2)] {
            let [name, other] = [action, other].map(|action| game.action_name(action).unwrap());
            let filled = |form: &str| form.replace('@', &name).replace('~', &other);
            for answer in MARKED.iter().map(|form| filled(form)) {
                assert_eq!(game.parse_action(&answer), Ok(action), "{answer}");
                assert_eq!(
                    game.parse_action(&answer.to_uppercase()),
                    Ok(action),
                    "{answer}"
                );
            }
            for (form, cause) in REFUSED {
                println!("{}", filled(form));
                assert_refused(game.parse_action(&filled(form)), ErrorKind::Action, cause);
            }
        }
    }
}

/// Each answer with the name of its move, or with nothing if it is refused.
fn assert_read(spec: &str, cases: &[(&str, &str)]) {
    let game = make(spec);
    for (answer, name) in cases {
        let read = game
            .parse_action(answer)
            .and_then(|action| game.action_name(action));
        assert_eq!(read.unwrap_or_default(), *name, "{answer}");
    }
}

#[test]
fn only_whole_words_count() {
    assert_read(
        "2048",
        &[
            ("upper download leftover alright", ""),
            ("All right, let me think.", ""),
            ("I give up. I have 5 turns left", ""),
            (
                "The top left has a 4, as has the right column, so down.",
                "down",
            ),
            (
                "Keep the top-left and left_over tiles upright: down",
                "down",
            ),
            ("move_up", "up"),
            ("up2 upé", ""),
            ("<move>up-left</move>", ""),
            ("<move>1</move>", ""),
            ("$\\left( 2+2 \\right)$ needs down", "down"),
            ("Go up to make a **128**.", "up"),
            ("Go up to keep the **corner**.", "up"),
        ],
    );
}

#[test]
fn a_cell_has_several_spellings() {
    let spellings = [
        "(3, 5)",
        "3,5",
        "3 5",
        "[3, 5]",
        "row 3 col 5",
        "column 5, row 3",
        "R3C5",
        "Row: 3\nColumn: 5",
        "row=3, col=5",
        "I click (3,5) for 12, 13 points",
        "<move>3, 5</move>",
        "\\boxed{\\left(3, 5\\right)}",
        "{\"row\": 3, \"column\": 5}",
        "{\"move\": [3, 5], \"or\": [1, 1]}",
        "{\"move\": {\"col\": 5, \"row\": 3}}",
        "Row 1 is full. Column 2 too. So row 3 and column 5.",
    ];
    assert_read(
        "samegame",
        &spellings.map(|answer| (answer, "row 3, column 5")),
    );
    let slips = [
        "row 3",
        "(0, 5)",
        "(11, 5)",
        "row 3, column 11",
        "(-3, 5)",
        "row 3, column 5.5",
        "row 3, column 5 or 6",
        "row 3, column 5-6",
        "<move>3, 5, 7</move>",
        "column 2, row 3, column 5",
        "groups of 3, 5 tiles",
        "24",
        "row 99999999999999999999999, column 1",
        "(3, 5) is good. [99, 99]",
    ];
    assert_read("samegame", &slips.map(|answer| (answer, "")));
}

#[test]
fn a_key_is_never_taken_for_part_of_its_name() {
    assert_read(
        "tetris(preset=guideline)",
        &[
            ("hard drop", "drop"),
            ("SOFT_DROP", "soft drop"),
            ("rotate left", "rotate anticlockwise"),
            ("turn the piece right", "rotate clockwise"),
            ("rotate counter-clockwise", "rotate anticlockwise"),
            ("rotate", ""),
            ("half turn", ""),
        ],
    );
    assert_read(
        "tetris",
        &[
            ("rotate", "rotate anticlockwise"),
            ("rotate clockwise", ""),
            ("soft drop", ""),
        ],
    );
}

#[test]
fn a_placement_has_its_parts_in_any_order() {
    assert_read(
        "tetris(preset=research)",
        &[
            ("column 3, 0 turns", "no turn, column 3"),
            (
                "one turn counterclockwise, col 3",
                "1 turn anticlockwise, column 3",
            ),
            (
                "1 turn clockwise, column 3",
                "3 turns anticlockwise, column 3",
            ),
            ("{\"rotation\": 2, \"column\": 3}", "2 turns, column 3"),
            ("column 3", ""),
            ("4 turns, column 3", ""),
            ("no turn, column 11", ""),
        ],
    );
    let (plain, held) = ("no turn, row 2, column 3", "hold, no turn, row 2, column 3");
    assert_read(
        "tetris(preset=placements)",
        &[
            ("Hold the piece, then no turn at column 3, row 2", held),
            ("no turn, row 2, column 3, with hold", held),
            ("no hold, no turn, row 2, column 3", plain),
            ("no turn, row 2, column 3\nHold is not needed", plain),
            ("hold: no, no turn, row 2, column 3", plain),
            (
                "{\"hold\": false, \"turns\": 0, \"row\": 2, \"column\": 3}",
                plain,
            ),
            (
                "<move>hold for now and use no turn, row 2, column 3</move>",
                "",
            ),
            ("no turn, row 25, column 3", ""),
            ("no turn, column 3", ""),
        ],
    );
}

#[test]
fn a_long_answer_is_read_up_to_the_limit() {
    let game = make("tetris(preset=placements)");
    for filler in [
        "row 1 ", "<move>", "**", "\\boxed{", "move:", "and ", "a", " ", "9", "\\text",
    ] {
        let long = filler.repeat(100_000 / filler.len());
        let error = game.parse_action(&long).unwrap_err();
        assert!(error.to_string().len() < 300, "{error}");
        assert_eq!(
            game.parse_action(&(long + "<move>no turn, row 24, column 2</move>")),
            Ok(1)
        );
    }
    let (game, longest) = (make("2048"), " ".repeat((1 << 20) - 2) + "up");
    assert_eq!(game.parse_action(&longest), Ok(1));
    assert_refused(
        game.parse_action(&(longest + ".")),
        ErrorKind::Action,
        "at most 1 MiB",
    );
}
