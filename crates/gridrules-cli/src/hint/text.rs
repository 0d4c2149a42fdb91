//! Answers in words.

use gridrules::words::{counted, grouped};
use gridrules::{AnyGame, Game};

use super::{Answer, Line, Move, has_plain_names, known_pieces};
use crate::terminal::{self, Table};

const MOST_OTHERS: usize = 9;
const OVER: &str = "the game is over, so there is no move";

pub(super) fn in_full(answer: &Answer) -> String {
    let game = &answer.game;
    let (mut parts, mut table) = (vec![position(game)], Table::default());
    let Some((best, others)) = answer.moves.split_first() else {
        return format!("{}\n\n{OVER}", parts[0]);
    };
    table.add("best move", &best.words);
    parts.extend(
        best.landing
            .as_ref()
            .map(|landing| terminal::stack(&game.board(), &landing.cells)),
    );
    let keys = best.landing.as_ref().filter(|_| has_plain_names(game));
    let keys =
        keys.map(|landing| counted(landing.keys.iter().flat_map(|&key| game.action_name(key))));
    for (name, value) in [
        ("keys", keys),
        ("fumen", answer.fumen()),
        ("game ID", answer.game_id()),
    ] {
        if let Some(value) = value {
            table.add(name, value);
        }
    }
    parts.push(table.to_string());
    if !others.is_empty() {
        let shown = others.iter().take(MOST_OTHERS);
        let regret = |other: &Move| terminal::figure(other.regret.unwrap_or(0.0));
        let table = Table::from_iter(shown.map(|other| (&other.words, regret(other))));
        let heading = (answer.unit).map(|unit| format!(", and their regrets in {unit}"));
        let more = others
            .len()
            .checked_sub(MOST_OTHERS)
            .filter(|&more| more > 0);
        let more = more.map(|more| format!("\nand {} more, which --json lists", grouped(more)));
        parts.push(format!(
            "other moves{}\n{table}{}",
            heading.unwrap_or_default(),
            more.unwrap_or_default()
        ));
    }
    if let Some(line) = &answer.line {
        let steps = line
            .moves
            .iter()
            .zip(1..)
            .map(|(own, number)| (format!("{number}."), &own.words));
        parts.extend([Table::from_iter(steps).to_string(), ending(answer, line)]);
    }
    parts.join("\n\n")
}

/// A line for each position.
pub(super) fn in_brief(answers: &[Answer]) -> Table {
    let words = |answer: &Answer| match (answer.moves.first(), &answer.line) {
        (None, _) => OVER.into(),
        (Some(best), None) => best.words.clone(),
        (Some(_), Some(line)) => {
            let moves = Vec::from_iter(line.moves.iter().map(|own| own.words.as_str())).join("; ");
            format!("{moves} ({})", ending(answer, line).replace('\n', ", and "))
        }
    };
    (answers.iter().zip(1..))
        .map(|(answer, number)| (format!("position {number}"), words(answer)))
        .collect()
}

/// The game's picture, less the previews that the seed dealt.
fn position(game: &AnyGame) -> String {
    let given = known_pieces(game).saturating_sub(1);
    let picture = terminal::picture(game);
    let shown = picture.split(", ").filter_map(|figure| {
        let Some(name) = ["next piece", "piece queue"]
            .into_iter()
            .find(|name| figure.starts_with(name))
        else {
            return Some(figure);
        };
        // Each is a space and a letter.
        (given > 0).then(|| figure.get(..name.len() + 2 * given).unwrap_or(figure))
    });
    Vec::from_iter(shown).join(", ")
}

fn ending(answer: &Answer, Line { end, is_proved, .. }: &Line) -> String {
    let tiles = grouped(end.board().cells().iter().filter(|&&cell| cell > 0).count());
    let (result, score) = (
        if end.is_won() { "wins" } else { "does not win" },
        grouped(end.score()),
    );
    let seeks_win =
        matches!(end, AnyGame::CrossClear(_)) || answer.bot.options.get("goal") == Some("clear");
    let proof = match is_proved {
        false => "",
        true if seeks_win && !end.is_won() => {
            "\nit is proved that no line wins, or leaves fewer tiles"
        }
        true => "\nit is proved best",
    };
    format!("this line {result}: it scores {score} and leaves {tiles} of the tiles{proof}")
}
