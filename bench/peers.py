"""Other memories, timed by a harness that is not part of this project."""

import json
import runpy
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.workload import Firm, Question


@dataclass(frozen=True)
class Harness:
    """A folder with `run NAME`, which prints a line of JSON, and with `workload.py`."""

    folder: Path
    firms: int
    seed: int

    def time(self, peer: str, questions: int, keep: Path) -> dict[str, Any]:
        """A second call with the same `keep` only asks."""
        options = {"entities": self.firms, "questions": questions, "seed": self.seed, "keep": keep}
        command = [str(self.folder / "run"), peer, *(f"--{name}={value}" for name, value in options.items())]
        return dict(json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1]))

    def workload(self) -> tuple[list[Firm], list[Question]]:
        """The facts that the peers are given, and questions of their kind. None comes twice."""
        theirs = runpy.run_path(str(self.folder / "workload.py"))
        facts, firms = theirs["facts"](self.firms, self.seed), defaultdict[str, dict[str, Any]](dict)
        for entity, attribute, value in facts:
            firms[entity][attribute.replace(" ", "_")] = value
        asked = {each.text: Question(*each[:3]) for each in theirs["questions"](facts, 2 * len(facts), self.seed)}
        return list(firms.items()), list(asked.values())
