"""Print a question corpus with each question moved to the next board, where no ruling is about it.

Scored with `upheld match`, it shows how often a ruling is called related by chance.
"""

import json
import sys
from pathlib import Path


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    boards = list(dict.fromkeys(row["board"] for row in rows))
    following = dict(zip(boards, [*boards[1:], boards[0]], strict=True))
    for row in rows:
        moved = {"board": following[row["board"]], "expect": None} if row["type"] == "query" else {}
        print(json.dumps(row | moved))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
