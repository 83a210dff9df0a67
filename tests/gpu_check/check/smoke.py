"""The main job on each backend and compiler, and sharing memory with CuPy and PyTorch."""

from importlib.util import find_spec

from check.session import Verdict, python

_LIBRARIES = {"CuPy": "cupy", "PyTorch": "torch"}
_SLOW_TO_COMPILE = {"cuda": ["nuclei_3d"], "opencl": ["nuclei_2d", "nuclei_3d"]}


def run(session):
    jobs, notes = {}, []
    for target in session.targets:
        left_out = _SLOW_TO_COMPILE[target.backend] if session.is_small else []
        jobs[target.name] = python("check.main_job", target.backend, *left_out), target.environment
    cuda = next((target for target in session.targets if target.backend == "cuda"), None)
    for name, module in _LIBRARIES.items():
        if cuda and find_spec(module) and "simulated" not in cuda.device["name"]:
            jobs[f"sharing with {name}"] = python("check.sharing", module), cuda.environment
        else:
            notes.append(f"sharing with {name}: not run, as it or a real CUDA device is missing")
    outcomes = session.run_all(jobs, "smoke.txt")
    passed = not session.absent and all(outcome.status == 0 for outcome in outcomes.values())
    lines = [f"{title}: {outcome}" for title, outcome in outcomes.items()]
    return Verdict(passed, lines + session.absent + notes)
