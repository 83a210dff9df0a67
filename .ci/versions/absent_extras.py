"""A pytest plugin: a test that needs an extra which this Python cannot have is skipped."""

import os

import pytest

from gpuimg import MissingExtraError

ABSENT = os.environ["GPUIMG_ABSENT_EXTRAS"].split()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except MissingExtraError as error:
        if not any(f"gpuimg[{extra}]" in str(error) for extra in ABSENT):
            raise
        pytest.skip(str(error))


pytest_runtest_setup = pytest_runtest_call
