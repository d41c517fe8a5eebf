"""Time a plan and a no-change run against the peers that are at hand. docs/performance.md has the method."""

import argparse
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import contenders, scaling
from benchmarks.measure import HEADER, Sample, row
from sandbox import Sandbox


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with ExitStack() as stack:
        box = stack.enter_context(Sandbox(latency_ms=contenders.LATENCY_MS))
        ours = contenders.ours(box)
        everyone = [ours, *contenders.peers(stack, box)]
        print(f"Measuring {', '.join(contender.name for contender in everyone)}\n\n{HEADER}", flush=True)
        ours.run(ours.plan or [])  # loads the sandbox's services, as the peers' emulators already are
        samples: defaultdict[str, list[Sample]] = defaultdict(list)
        for contender in everyone * rounds:
            if contender.plan:
                samples[f"Plan on an empty account, {contender.name}"].append(contender.run(contender.plan))
        with ThreadPoolExecutor() as pool:  # builds are not timed: no emulator can predict those
            list(pool.map(lambda contender: contender.run(contender.apply), everyone))
        for contender in everyone * rounds:
            samples[f"No change, {contender.name}"].append(contender.rerun())
        print("\n".join(row(label, found) for label, found in samples.items()), flush=True)
        folder = Path(stack.enter_context(TemporaryDirectory()))
        for rows in (scaling.pools(ours, rounds), scaling.audits(box, ours, folder)):
            for line in rows:
                print(line, flush=True)


if __name__ == "__main__":
    main()
