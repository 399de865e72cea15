import json
from itertools import combinations

import numpy as np
import pytest
import xgboost as xgb
from helpers import soup

import xgbteach as xt
from xgbteach.course.exercises.questions import QUESTIONS
from xgbteach.course.exercises.tasks import TASKS, cases
from xgbteach.draw.text import num

BY_HAND = {
    "average_gain": (0.5 + 0.65625) / 2,
    "total_cover": 9 + 8,
    "default_metric": "weight",
    "leaf_value": 0.3 * 2.5 / (9 + 1),
    "split_gain": 1 / 5 + 3**2 / 7 - 2**2 / 11,
    "gain_with_gamma": 0.265151,
    "logistic_cover": 10 * 0.8 * 0.2,
    "average_cover": (2.5 + 2.498 + 2.492) / 3,
    "rescaled_gain": 0.375 / (0.265151 + 0.375),
    "finds_the_signal": "permutation",
    "copy_score": 0,
    "drop_the_original": 200,
    "blank_rows": 4,
    "at_the_threshold": "right, to no",
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_answer_has_one_verdict(name):
    question, page = QUESTIONS[name](), soup(xt.exercise(name))
    answers = json.loads(page.select_one("[data-answers]")["data-answers"])
    assert len(answers) == len(question.slips) + 1 and sum(a["right"] for a in answers) == 1
    for a, b in combinations(answers, 2):
        assert abs(a["value"] - b["value"]) > a["within"] + b["within"]
    if not isinstance(question.right, str):
        assert num(question.right) in page.details.text
    if name in BY_HAND:
        assert question.right == pytest.approx(BY_HAND[name], abs=5e-4)


@pytest.mark.parametrize("name", TASKS)
def test_code_is_marked_by_xgboost(name):
    scope = {"xgb": xgb}
    exec(TASKS[name][1], scope)
    assert "✓ Right" in xt.check(name, scope[name]).html
    assert "Not answered" in xt.check(name, lambda *_: ...).html
    assert "ZeroDivisionError" in xt.check(name, lambda *_: 1 / 0).html
    assert "✗ You got 123" in xt.check(name, lambda *_: 123).html
    for value, why in next(cases(name))[2]:
        assert why in xt.check(name, lambda *_, value=value: np.asarray(value)).html
