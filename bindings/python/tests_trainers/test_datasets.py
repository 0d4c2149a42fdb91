"""What `gridrules dataset` writes, in Hugging Face's `datasets`."""

import json
import subprocess
import sys

import pytest

datasets = pytest.importorskip("datasets")


@pytest.mark.parametrize(
    "spec",
    [f"2048(rows=3,cols=3,seed={2**64 - 1})", "samegame(rows=5,cols=5)", "tetris(preset=research)"],
)
def test_both_ways_of_loading_give_the_rows_as_written(tmp_path, monkeypatch, spec):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    out, cache = tmp_path / "data", str(tmp_path / "cache")
    flags = ["--out", out, "--train", "12", "--test", "4"]
    subprocess.run([sys.executable, "-m", "gridrules", "dataset", spec, *flags], check=True)
    files = {part: out / f"{part}.jsonl" for part in ("train", "test")}
    names = {part: str(path) for part, path in files.items()}
    for loaded in (
        datasets.load_dataset(str(out), cache_dir=cache),
        datasets.load_dataset("json", data_files=names, cache_dir=cache),
    ):
        assert loaded["train"].features == loaded["test"].features
        for part, path in files.items():
            assert list(loaded[part]) == [
                json.loads(line) for line in path.read_text().splitlines()
            ]
