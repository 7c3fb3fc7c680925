"""Fails when a score on one fold of the corpus drops below the one recorded in regression.json.

The shipped model and weights have seen these pages, so the scores say nothing about accuracy on
new ones. After a change that is meant to move them, run with --record.
"""

import argparse
import json
import sys
from pathlib import Path

from accuracy import score
from corpus import sets

RECORD = Path(__file__).with_suffix(".json")
FOLD = 0
TOLERANCE = 0.004  # room for another version of lxml to parse a page differently


def measure() -> dict[str, float]:
    return {
        f"{name}.{figure}": round(value, 4)
        for name in sets()
        for figure, value in score(name, fold=FOLD).items()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="accept today's scores")
    should_record = parser.parse_args().record
    figures = measure()
    if should_record:
        RECORD.write_text(json.dumps(figures, indent=2) + "\n")
    failures = 0
    for figure, recorded in json.loads(RECORD.read_text()).items():
        value = figures.get(figure, 0.0)
        has_failed = value > 0 if figure.endswith("crashes") else value < recorded - TOLERANCE
        failures += has_failed
        print(f"{figure:36}{value:<8g}recorded {recorded:<8g}{'WORSE' if has_failed else ''}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
