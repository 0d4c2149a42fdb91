//! The latest release, and the copy of its manual's examples that the tests run.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// The commit of the latest release.
pub const RELEASE: &str = "fd17f73c2569c2d03b17068a40bd4ecd92476c68";

/// Laid out like the repository's root. It is committed, since a source archive has no history.
pub const EXAMPLES: &str = "fixtures/manual";

/// The deliberate breaks. Each is a page, text in its examples, and what an upgrade step of the
/// changelog puts in that text's place.
const UPGRADES: &[Upgrade] = &[];

type Upgrade = (&'static str, &'static str, &'static str);

/// Each page's examples, by its path.
type Pages = BTreeMap<String, String>;

/// `cargo xtask freeze`.
pub fn freeze(shell: &Shell) -> Result<()> {
    let pages = released_examples(shell)?;
    shell.remove_path(EXAMPLES)?;
    for (page, examples) in pages {
        shell.write_file(Path::new(EXAMPLES).join(page), examples)?;
    }
    Ok(())
}

/// Sees that no example was edited to make a test pass.
pub fn check_copy(shell: &Shell) -> Result<()> {
    if cmd!(shell, "git cat-file -e {RELEASE}").output().is_err() {
        eprintln!("skipped: without Git's history, {EXAMPLES} is run but not compared with it");
        return Ok(());
    }
    for (page, examples) in released_examples(shell)? {
        let copy = shell.read_file(Path::new(EXAMPLES).join(&page))?;
        ensure!(
            copy == examples,
            "{EXAMPLES}/{page} is not as released: list a deliberate break in {}, \
             and run `cargo xtask freeze`",
            file!()
        );
    }
    Ok(())
}

fn released_examples(shell: &Shell) -> Result<Pages> {
    let files = cmd!(shell, "git ls-tree --name-only {RELEASE} README.md docs/").read()?;
    let mut pages = Pages::new();
    for page in files.lines().filter(|file| file.ends_with(".md")) {
        let examples = examples_in(&cmd!(shell, "git show {RELEASE}:{page}").read()?);
        if !examples.is_empty() {
            pages.insert(page.to_owned(), examples);
        }
    }
    upgraded(pages, UPGRADES)
}

fn upgraded(mut pages: Pages, upgrades: &[Upgrade]) -> Result<Pages> {
    for &(page, old, new) in upgrades {
        let examples = (pages.get_mut(page))
            .filter(|examples| examples.contains(old))
            .with_context(|| format!("no released example in {page} has `{old}`"))?;
        *examples = examples.replace(old, new);
    }
    Ok(pages)
}

/// A page's blocks of code, without its prose.
fn examples_in(page: &str) -> String {
    let blocks = page.split("\n```").skip(1).step_by(2);
    let fenced: Vec<_> = blocks.map(|block| format!("```{block}\n```\n")).collect();
    fenced.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blocks_are_kept() {
        let page = "# Title\n```sh\nls\n```\n\nProse.\n\n```c\na;\n\nb;\n```";
        assert_eq!(examples_in(page), "```sh\nls\n```\n\n```c\na;\n\nb;\n```\n");
    }

    #[test]
    fn an_upgrade_must_find_its_text() {
        let pages = || Pages::from([("a.md".into(), "old()".into())]);
        let changed = upgraded(pages(), &[("a.md", "old", "new")]).unwrap();
        assert_eq!(changed["a.md"], "new()");
        assert!(upgraded(pages(), &[("a.md", "other", "new")]).is_err());
        assert!(upgraded(pages(), &[("b.md", "old", "new")]).is_err());
    }
}
