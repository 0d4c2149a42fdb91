//! The C tests, and the C of today's manual and of the released one.

use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::release;

/// The worked games that `bindings/c/tests/replay.c` is given.
pub const VECTORS: [&str; 11] = [
    "vectors/2048.jsonl",
    "vectors/crossclear.jsonl",
    "vectors/samegame.jsonl",
    "vectors/tetris-basic.jsonl",
    "vectors/tetris-guideline.jsonl",
    "vectors/tetris-league.jsonl",
    "vectors/tetris-league-match.json",
    "vectors/tetris-league-placements.jsonl",
    "vectors/tetris-modern.jsonl",
    "vectors/tetris-placements.jsonl",
    "vectors/tetris-research.jsonl",
];

const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-Iinclude"];
const STATIC_LIBRARY: &str = "libgridrules.a";
const SYSTEM_LIBRARIES: [&str; 3] = ["-lpthread", "-ldl", "-lm"];

/// The shared library's file name on this platform.
pub fn shared_library() -> String {
    format!("{DLL_PREFIX}gridrules{DLL_SUFFIX}")
}

pub fn test(shell: &Shell, libraries: &Path) -> Result<()> {
    let scratch = shell.create_temp_dir()?;
    test_programs(shell, libraries, scratch.path())?;
    test_manual(shell, libraries, scratch.path())
}

fn test_programs(shell: &Shell, libraries: &Path, scratch: &Path) -> Result<()> {
    let program = &*scratch.join("test");
    let shared = libraries.join(shared_library());
    let archive = libraries.join(STATIC_LIBRARY);
    let compile = |compiler: &str, standard: &str, source: &str, library: &Path| {
        cmd!(
            shell,
            "{compiler} -std={standard} {STRICT...} -g bindings/c/tests/{source} {library}"
        )
        .args(SYSTEM_LIBRARIES)
        .args(["-o".as_ref(), program])
        .run()
    };

    compile("c++", "c++17", "header.cpp", &shared)?;
    cmd!(shell, "{program}").run()?;

    let mut programs = vec![("limit.c", &shared), ("readers.c", &shared)];
    if cfg!(unix) {
        // Each kind of library has its own way to the code that runs as it loads.
        programs.extend([("fork.c", &shared), ("fork.c", &archive)]);
    }
    if cfg!(target_os = "linux") {
        programs.push(("memory.c", &shared));
    }
    for (source, library) in programs {
        compile("cc", "c99", source, library)?;
        cmd!(shell, "{program}").run()?;
    }

    let has_valgrind = cmd!(shell, "valgrind --version").read().is_ok();
    if !has_valgrind {
        eprintln!("valgrind is not installed, so memory use goes unchecked");
    }
    let vectors = VECTORS.map(Path::new);
    for (source, arguments) in [
        ("replay.c", &vectors[..]),
        ("contract.c", &[scratch]),
        ("model.c", &[]),
        ("tetris.c", &[]),
        ("matches.c", &[]),
        ("placements.c", &[]),
        ("notation.c", &[]),
        ("documents.c", &[]),
        ("answers.c", &[]),
    ] {
        for library in [&archive, &shared] {
            compile("cc", "c99", source, library)?;
            cmd!(shell, "{program} {arguments...}").run()?;
        }
        if has_valgrind {
            cmd!(
                shell,
                "valgrind --quiet --fair-sched=yes --error-exitcode=1 --leak-check=full"
            )
            .args([
                "--show-leak-kinds=definite",
                "--errors-for-leak-kinds=definite",
            ])
            .arg(program)
            .args(arguments)
            .run()?;
        }
    }
    Ok(())
}

/// Runs the manual's own lines, in a folder laid out like a clone after a release build.
fn test_manual(shell: &Shell, libraries: &Path, clone: &Path) -> Result<()> {
    let manual = shell.read_file("docs/c.md")?;
    let mut snippets = snippets_in(shell, Path::new("."))?;
    snippets.extend(snippets_in(shell, Path::new(release::EXAMPLES))?);
    for file in ["include/gridrules.h", "bindings/c/examples/play.c"] {
        shell.write_file(clone.join(file), shell.read_file(file)?)?;
    }
    let built = shell.create_dir(clone.join("target/release"))?;
    shell.copy_file(libraries.join(STATIC_LIBRARY), built)?;
    let _inside = shell.push_dir(clone);

    let line = manual.lines().find(|line| line.starts_with("cc "));
    let line = line.context("docs/c.md has no line that builds the example")?;
    cmd!(shell, "sh -c {line}").run()?;
    // 2048 and SameGame get a mistyped line, then the first two moves of seed 7's worked game.
    for (spec, typed, ending) in [
        ("2048(seed=7)", "?\nA\ns\nq\nd\n", "4 points in 2 moves."),
        (
            "samegame(seed=7)",
            "0 10\n0 1\n7 2\n",
            "394 points in 2 moves.",
        ),
        ("tetris(seed=7)", "adw\ns\nx\n", "0 points in 5 moves."),
    ] {
        let shown = cmd!(shell, "./play {spec}").stdin(typed).read()?;
        ensure!(
            shown.ends_with(&format!("Stopped: {ending}")),
            "{spec} should end with `{ending}`:\n{shown}"
        );
    }

    // Each hint is typed back in, and must count as a move.
    for spec in [
        "2048",
        "samegame",
        "crossclear",
        "tetris",
        "tetris(preset=guideline)",
        "tetris(preset=research)",
    ] {
        let play = |typed: &str| cmd!(shell, "./play {spec}").stdin(typed).read();
        let shown = play("h\n")?;
        let hint = shown.lines().find_map(|line| line.split_once("Hint: "));
        let (_, hint) = hint.with_context(|| format!("{spec} gave no hint:\n{shown}"))?;
        ensure!(
            shown.ends_with(" in 0 moves.") && play(hint)?.ends_with(" in 1 moves."),
            "the hint `{hint}` for {spec} should be a legal move that is not yet played"
        );
    }

    for source in snippets {
        shell.write_file("bindings/c/examples/play.c", source)?;
        let strict = STRICT.join(" ");
        cmd!(shell, "sh -c {line}' '{strict}").run()?;
        cmd!(shell, "./play").run()?;
    }
    Ok(())
}

/// The blocks of C in the README and the docs under `root`.
fn snippets_in(shell: &Shell, root: &Path) -> Result<BTreeSet<String>> {
    let mut pages = shell.read_dir(root.join("docs"))?;
    pages.retain(|path| path.extension().is_some_and(|end| end == "md"));
    pages.push(root.join("README.md"));
    let mut snippets = BTreeSet::new();
    for page in pages {
        for rest in shell.read_file(page)?.split("```c\n").skip(1) {
            let (source, _) = rest.split_once("```").context("a block does not end")?;
            snippets.insert(source.to_owned());
        }
    }
    ensure!(!snippets.is_empty(), "{} has no C", root.display());
    Ok(snippets)
}
