//! Each layer of the source imports only those below it, and no game imports another.

use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest.
const LAYERS: [&str; 5] = ["base", "traits", "engine", "games", "any"];
const GAMES: [&str; 4] = ["twenty48", "samegame", "crossclear", "tetris"];
const PRESETS: [&str; 3] = ["basic", "research", "guideline"];

/// Why the module may not name this path, which starts at the crate's root.
fn fault(module: &[&str], path: &[&str]) -> Option<&'static str> {
    let height = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    let differ = |depth: usize, names: &[&str]| match (module.get(depth), path.get(depth)) {
        (Some(own), Some(other)) => own != other && names.contains(own) && names.contains(other),
        _ => false,
    };
    match height(path) {
        None => Some("goes through the crate's root"),
        other if other > height(module) => Some("points up"),
        _ if path[0] != "games" || module[0] != "games" => None,
        _ if path.len() == 1 => Some("names all the games"),
        _ if differ(1, &GAMES) || differ(2, &PRESETS) => Some("points into another game"),
        _ => None,
    }
}

/// Each path that the text starts with, where braces give several.
fn paths(text: &str) -> Vec<Vec<&str>> {
    if let Some(list) = text.strip_prefix('{') {
        let (mut depth, mut found) = (0, paths(list.trim_start()));
        for (at, letter) in list.char_indices() {
            match letter {
                '}' if depth == 0 => break,
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 0 => found.extend(paths(list[at + 1..].trim_start())),
                _ => {}
            }
        }
        return found.into_iter().filter(|path| !path.is_empty()).collect();
    }
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let tails = rest.strip_prefix("::").map_or(vec![vec![]], paths);
    let head: &[&str] = if name.is_empty() { &[] } else { &[name] };
    tails.iter().map(|tail| [head, tail].concat()).collect()
}

fn faults(module: &[&str], source: &str) -> Vec<String> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = code.collect::<Vec<_>>().join("\n");
    // Within a file's own tests, `super` is the file.
    let tests = code.find("\nmod tests {").unwrap_or(code.len());
    let starts = code
        .match_indices("crate::")
        .chain(code.match_indices("super::"));
    let mut found = Vec::new();
    // An exported macro has only the public names.
    let in_macro = |at| module == ["base", "error"] && code[..at].ends_with('$');
    for (at, _) in starts.filter(|&(at, _)| !code[..at].ends_with("::") && !in_macro(at)) {
        for written in paths(&code[at..]) {
            let mut path = [module, &["tests"][..usize::from(at > tests)]].concat();
            for &name in &written {
                match name {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    "self" => {}
                    _ => path.push(name),
                }
            }
            let (module_name, written) = (module.join("::"), written.join("::"));
            found.extend(fault(module, &path).map(|why| format!("{module_name}: {written} {why}")));
        }
    }
    found
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn imports_point_down() {
    let (source, mut found) = (source(), Vec::new());
    for file in LAYERS.iter().flat_map(|layer| files(&source.join(layer))) {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap());
        let module: Vec<&str> = parts.filter(|&part| part != "mod").collect();
        found.extend(faults(&module, &fs::read_to_string(&file).unwrap()));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_kind_of_fault_is_found() {
    let module = ["games", "tetris", "basic", "rules"];
    for (code, why) in [
        ("use crate::Board;", "root"),
        ("use crate::{base::Board, any::{Game}};", "up"),
        ("let game = crate::any::AnyGame::new();", "up"),
        ("use super::super::super::samegame::Group;", "another game"),
        (
            "use crate::games::tetris::{\n    Piece,\n    research::Rules,\n};",
            "another game",
        ),
    ] {
        let found = faults(&module, code);
        assert!(
            found.len() == 1 && found[0].ends_with(why),
            "{code}: {found:?}"
        );
    }
    assert!(
        faults(
            &module,
            "use super::super::{self, Piece};\n/// [`crate::Game`]"
        )
        .is_empty()
    );
}

#[test]
fn each_game_has_a_file_for_each_job() {
    let games = GAMES
        .map(String::from)
        .into_iter()
        .filter(|game| game != "tetris");
    for game in games.chain(PRESETS.map(|preset| format!("tetris/{preset}"))) {
        for job in ["rules", "lanes", "show", "store", "model"] {
            let module = source().join("games").join(&game).join(job);
            assert!(
                module.with_extension("rs").is_file() || module.join("mod.rs").is_file(),
                "{game}/{job}"
            );
        }
    }
}
