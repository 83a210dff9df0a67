"""A pytest plugin. It picks a share of one backend's tests, and writes each outcome at once."""

from pathlib import Path

import pytest

from check.session import append

# CI tests the CPU. These files meet what differs here: other libraries, cores and devices.
_ON_THE_CPU = ("test_exchange", "test_script", "test_selection")


def pytest_addoption(parser):
    parser.addoption("--backend", help="whose tests to take")
    parser.addoption("--shard", type=int, help="from 0")
    parser.addoption("--shards", type=int)
    parser.addoption("--outcomes", type=Path, help="gets a line for each test")
    parser.addoption("--failures", type=Path, help="gets the account of each failure")
    parser.addoption("--title")


def pytest_configure(config):
    config.pluginmanager.register(Recorder(config.option))


def backend_of(item):
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    default = "cuda" if "cuda" in item.fixturenames else "cpu"
    return parameters.get("device", parameters.get("gpu", default)).partition(":")[0]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    own = [item for item in items if backend_of(item) == config.option.backend]
    if config.option.backend == "cpu":
        own = [item for item in own if item.path.stem in _ON_THE_CPU]
    items[:] = own[config.option.shard :: config.option.shards]


class Recorder:
    def __init__(self, options):
        self.options = options

    def pytest_collectreport(self, report):
        if report.failed:
            self.record(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.record(report)

    def record(self, report):
        append(self.options.outcomes, f"{report.outcome} {report.nodeid}\n")
        if report.failed:
            account = report.longreprtext[-3000:] + report.capstderr[-1000:]
            append(
                self.options.failures, f"-- {self.options.title}: {report.nodeid}\n{account}\n\n"
            )
