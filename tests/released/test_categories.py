"""categories.json lists the functions in each category. A new function is added by hand."""

import json
from pathlib import Path

import pytest

import gpuimg

CATEGORIES = json.loads(Path(__file__).with_name("categories.json").read_text())


def test_the_names_of_the_categories():
    assert gpuimg.categories() == CATEGORIES.keys()


@pytest.mark.parametrize("category", CATEGORIES)
def test_the_functions_of_a_category(category):
    assert list(gpuimg.operations(category)) == CATEGORIES[category]
