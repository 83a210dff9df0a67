"""A pytest plugin that fails a test if it ends without having called a public function.

Usage: pytest -p support.must_call --must-call=NAME=FILE::TEST FILE::TEST
"""

import functools

import pytest

import gpuimg


def pytest_addoption(parser):
    parser.addoption("--must-call", action="append", default=[], metavar="NAME=FILE::TEST")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Only the test's own calls count: gpuimg never calls itself through its namespace."""
    demands = (each.split("=", 1) for each in item.config.option.must_call)
    uncalled = {name for name, test in demands if test == f"{item.path}::{item.originalname}"}

    def watched(name):
        function = getattr(gpuimg, name)

        @functools.wraps(function)
        def call(*args, **kwargs):
            uncalled.discard(name)
            return function(*args, **kwargs)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in uncalled:
            patch.setattr(gpuimg, name, watched(name))
        result = yield
    if uncalled:
        pytest.fail(f"it never called {', '.join(sorted(uncalled))}", pytrace=False)
    return result
