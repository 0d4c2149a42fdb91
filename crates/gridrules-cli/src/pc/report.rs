//! The answer in words, and as JSON, which counts from 0 and from the top.

use gridrules::tetris::{GARBAGE, Placement};
use gridrules::words::grouped;
use gridrules::{Board, Game};
use gridrules_bots::perfect::Settings;
use serde_json::{Value, json};

use super::{Answer, Args, Question, Solution};
use crate::terminal::{self, Table};

pub(super) fn in_words(question: &Question, answer: &Answer, args: &Args) -> String {
    let Answer {
        chance, solutions, ..
    } = answer;
    let start = question.game.board();
    let stack = Some(terminal::stack(&start, &[])).filter(|stack| !stack.is_empty());
    let mut parts = vec![
        stack.unwrap_or_else(|| "an empty board".into()),
        summary(question, answer, args).to_string(),
    ];
    parts.extend((solutions.iter().zip(1..)).map(|(own, number)| solution(own, number, &start)));
    if args.failures && !chance.failures.is_empty() {
        let queues = Vec::from_iter(chance.failures.iter().map(ToString::to_string));
        parts.push(format!("queues that fail\n{}", queues.join("\n")));
    }
    parts.join("\n\n")
}

fn summary(question: &Question, answer: &Answer, args: &Args) -> Table {
    let (chance, rows) = (&answer.chance, question.settings.rows);
    let hold = match question.spec.options.get("hold") {
        _ if args.no_hold => "without hold".into(),
        Some(piece) => format!("with {} in hold", piece.to_uppercase()),
        None => "with hold".into(),
    };
    let pieces = Vec::from_iter(question.pieces.split_whitespace()).join(" ");
    let is_raised = args.rows.is_none() && rows > Settings::default().rows;
    let why_so_many = match is_raised {
        true => ", since no fewer can clear this stack",
        false => "",
    };
    let (solved, total) = (grouped(chance.solved), grouped(chance.total));
    let percent = share_in_percent(chance.solved, chance.total);
    let queues = if chance.total == 1 { "queue" } else { "queues" };

    let mut table = Table::default();
    table
        .add("pieces", format_args!("{pieces}, {hold}"))
        .add("rows", format_args!("up to {rows}{why_so_many}"))
        .add(
            "chance",
            format_args!("{percent}%: {solved} of {total} {queues}"),
        );
    if chance.solved == 0 {
        let tried = "No way of placing these pieces empties the board within those rows.";
        table.add("why not", answer.reason.as_deref().unwrap_or(tried));
    } else if args.all {
        table.add("solutions", grouped(answer.solutions.len()));
    }
    table
}

/// With two decimals, or as many more as keep a near miss from reading 0 or 100.
fn share_in_percent(part: usize, whole: usize) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    let margin = percent.min(100.0 - percent);
    let decimals = match margin > 0.0 {
        true => (-margin.log10()).ceil().max(2.0) as usize,
        false => 0,
    };
    format!("{percent:.decimals$}")
}

fn solution(own: &Solution, number: usize, start: &Board) -> String {
    let step = |placement: &Placement| {
        let hold = if placement.holds() {
            " (after hold)"
        } else {
            ""
        };
        format!("{}{hold}", placement.piece().letter())
    };
    let order = Vec::from_iter(own.clear.placements.iter().map(step)).join(", ");
    format!(
        "solution {}, for the queue {}\n{}\n{}",
        grouped(number),
        own.queue,
        picture(&own.clear.board, start),
        Table::from_iter([("order", &order), ("fumen", &own.fumen)])
    )
}

/// The stack is drawn as garbage, so that every letter is a piece to place.
fn picture(cleared: &Board, start: &Board) -> String {
    let mut cells = cleared.cells().to_vec();
    for (cell, &before) in cells.iter_mut().rev().zip(start.cells().iter().rev()) {
        if before > 0 {
            *cell = GARBAGE;
        }
    }
    let board = Board::new(cleared.rows(), cleared.cols(), &cells).expect("it has the same size");
    terminal::stack(&board, &[])
}

pub(super) fn as_json(question: &Question, answer: &Answer, args: &Args) -> Value {
    let rows = |board: &Board| Value::from_iter(board.iter_rows());
    let placement = |own: &Placement| {
        json!({
            "piece": own.piece().letter(),
            "cells": own.cells(),
            "spin": own.spin(),
            "hold": own.holds(),
        })
    };
    let solution = |own: &Solution| {
        json!({
            "queue": own.queue.to_string(),
            "board": rows(&own.clear.board),
            "placements": Value::from_iter(own.clear.placements.iter().map(placement)),
            "fumen": own.fumen,
        })
    };
    let failures = answer.chance.failures.iter().map(ToString::to_string);
    json!({
        "game": question.game.spec().to_string(),
        "board": rows(&question.game.board()),
        "pattern": question.pieces,
        "rows": question.settings.rows,
        "hold": question.settings.hold,
        "solved": answer.chance.solved,
        "total": answer.chance.total,
        "reason": answer.reason,
        "solutions": Value::from_iter(answer.solutions.iter().map(solution)),
        "failures": args.failures.then(|| Value::from_iter(failures)),
    })
}

#[test]
fn only_all_is_100_and_only_none_is_0() {
    for (part, whole, shown) in [
        (0, 7, "0"),
        (7, 7, "100"),
        (1, 3, "33.33"),
        (5039, 5040, "99.98"),
        (999_999, 1_000_000, "99.9999"),
        (1, 5_000_000, "0.00002"),
    ] {
        assert_eq!(share_in_percent(part, whole), shown);
    }
}
