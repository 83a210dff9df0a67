"""Times cases on one device, and answers each with a line of JSON.

Usage: python -m check.benchmark_worker JOB_AS_JSON FILE_DESCRIPTOR
"""

import dataclasses
import json
import os
import sys
import time

from gpuimg._tools.bench import cases, contenders, report, timing


def main(job, answers):
    (league,), absent = contenders.gather([job["target"]], job["peers"] or ["no peer"])
    league = dataclasses.replace(league, residences=(job["resident"],))
    known = {case.name: case for case in cases.choose(None, job["megapixels"], primitives=True)}
    for name in job["names"]:
        start = time.monotonic()
        (result,) = timing.run_case(known[name], [league], job["seconds"])
        print(f"{job['target']}, {name}: {time.monotonic() - start:.1f} s in all")
        print(json.dumps([report.as_row(result), absent]), file=answers, flush=True)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), os.fdopen(int(sys.argv[2]), "w"))
