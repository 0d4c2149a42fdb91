"""The example plays a real model through OpenEnv."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/language_model.py"


def test_the_example_reports_the_model_beside_random():
    output = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    lines = re.findall(r"(?m)^(\S+): 40 turns, (\d+)% legal, mean quality ([\d.]+)", output)
    assert [name for name, *_ in lines] == ["random", "HuggingFaceTB/SmolLM2-135M-Instruct"]
    assert lines[0][1] == "100"
    for _, legal, quality in lines:
        # A turn with no legal move has the quality 0.
        assert 0 < float(quality) <= int(legal) / 100 + 0.01
