"""The tests of all operations, on each backend and compiler."""

from collections import Counter

from check.session import CORES, WORK, Verdict, append, python

_OPTIONS = [
    *["-p", "check.plugin", "-p", "no:cacheprovider", "-m", "not slow and not programs"],
    *["-q", "--tb=short", "--no-summary", "--disable-warnings", "--continue-on-collection-errors"],
]
_SMALL = ["-k", "generated_blobs or test_memory_is_shared and uint8 or cuda_array_interface"]
_MOST_LISTED = 10
_ENVIRONMENT = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    # JAX would take most of the GPU's memory.
    "JAX_PLATFORMS": "cpu",
    "GPUIMG_NUM_THREADS": "2",
    "OMP_NUM_THREADS": "1",
}


def run(session):
    """Compiling kernels takes most of the time, so the tests are split among processes."""
    shards = max((CORES - 1) // len(session.targets), 1)
    groups = {
        target.name: (target.backend, target.environment, shards) for target in session.targets
    }
    groups["cpu"] = ("cpu", session.targets[0].environment, 1)
    records = {name: WORK / f"outcomes-{index}" for index, name in enumerate(groups)}
    jobs = {}
    for name, (backend, environment, count) in groups.items():
        records[name].write_text("")
        for shard in range(count):
            own = {
                "basetemp": WORK / f"temporary-{len(jobs)}",
                "backend": backend,
                "shard": shard,
                "shards": count,
                "outcomes": records[name],
                "failures": session.results / "tests.txt",
                "title": name,
            }
            command = python("pytest", WORK / "tests", *_OPTIONS, *_SMALL * session.is_small)
            command += [f"--{option}={value}" for option, value in own.items()]
            jobs[name, shard + 1] = command, _ENVIRONMENT | environment
    titled = {f"{name}, part {shard}": job for (name, shard), job in jobs.items()}
    outcomes = dict(zip(jobs, session.run_all(titled, "tests.txt").values(), strict=True))
    verdicts = [
        _judge(name, records[name], [done for (of, _), done in outcomes.items() if of == name])
        for name in groups
    ]
    lines = [line for verdict in verdicts for line in verdict.lines] + session.absent
    append(session.results / "tests.txt", "\n".join(["== in all", *lines, ""]))
    return Verdict(not session.absent and all(verdict.passed for verdict in verdicts), lines)


def _judge(name, record, outcomes):
    tests = [line.split(" ", 1) for line in record.read_text().splitlines()]
    counts = Counter(outcome for outcome, _ in tests)
    no_tests_collected = 5
    faults = {str(done) for done in outcomes if done.status not in (0, no_tests_collected)}
    if not counts["passed"]:
        faults.add("FAILED, as no test passed")
    tally = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped"))
    failed = [f"  {test}" for outcome, test in tests if outcome == "failed"]
    return Verdict(
        not faults, ["; ".join([f"{name}: {tally}", *sorted(faults)]), *failed[:_MOST_LISTED]]
    )
