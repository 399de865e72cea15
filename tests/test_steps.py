"""Every gain from the model alone, and the settings that a file forgets."""

import json

import numpy as np
import pytest
import xgboost as xgb
from helpers import train_t
from models.trained import KINDS, forgotten, make

from xgbteach.models.forest import Forest
from xgbteach.models.steps import Steps

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*(dart|not used)")
OBJECTIVES = [
    "reg:squarederror",
    "binary:logistic",
    "multi:softprob",
    "rank:ndcg",
    "reg:tweedie",
    "reg:gamma",
    "reg:pseudohubererror",
    "reg:absoluteerror",
    "reg:quantileerror",
    "survival:cox",
]
STYLES = {
    "stumps": {"max_depth": 1},
    "deep": {"max_depth": 6},
    "pruned": {"tree_method": "exact", "gamma": 0.3},
    "approx": {"tree_method": "approx", "colsample_bytree": 0.7},
    "lossguide": {"grow_policy": "lossguide", "max_leaves": 9, "max_depth": 0},
    "forest": {"num_parallel_tree": 3, "colsample_bynode": 0.7},
    "dart": {"booster": "dart", "rate_drop": 0.3},
}


def tuned(rng):
    return {
        "eta": np.exp(rng.uniform(-4, -0.7)),
        "reg_lambda": np.exp(rng.uniform(-2, 3)),
        "reg_alpha": rng.choice([0, rng.uniform(0, 1)]),
        "subsample": rng.uniform(0.5, 1),
    }


def fitting(booster, **params):
    forest = Forest(booster)
    steps = Steps(forest, params)
    return steps.fits(forest.splits), steps


def altered(booster, tree, node, factor):
    model = json.loads(booster.save_raw("json"))
    model["learner"]["gradient_booster"]["model"]["trees"][tree]["loss_changes"][node] *= factor
    return xgb.Booster(model_file=bytearray(json.dumps(model, ensure_ascii=False), "utf-8"))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_every_split_of_a_tuned_model_agrees(objective, style):
    seed = 10 * OBJECTIVES.index(objective) + list(STYLES).index(style)
    params = tuned(np.random.default_rng(seed))
    booster = make(objective, KINDS[seed % 5], seed, 12, **params, **STYLES[style]).booster
    fits, steps = fitting(booster)
    assert len(fits) >= 10 and fits.all() and not steps.solved

    fits, steps = fitting(forgotten(booster))
    assert fits.all()
    assert steps.settings.eta == pytest.approx(params["eta"], rel=1e-3)
    assert steps.settings.reg_lambda == pytest.approx(params["reg_lambda"], abs=0.05)
    assert steps.settings.reg_alpha == pytest.approx(params["reg_alpha"], abs=0.02)


def test_typed_settings_come_back_as_typed():
    booster = make("binary:logistic", rounds=10, eta=0.05, reg_lambda=7.5, reg_alpha=0.2).booster
    assert fitting(forgotten(booster))[1].solved == {
        "reg_lambda": 7.5,
        "reg_alpha": 0.2,
        "eta": 0.05,
    }


@pytest.mark.parametrize("alpha", [0, 0.4])
@pytest.mark.parametrize(
    "params",
    [
        {"objective": "count:poisson"},
        {"objective": "reg:squarederror", "max_delta_step": 0.7},
        {"objective": "binary:logistic", "monotone_constraints": "(1,0,0,-1,0)"},
    ],
    ids=["poisson", "max_delta_step", "monotone"],
)
def test_only_clipped_splits_disagree(params, alpha):
    made = make(**params, rounds=12, reg_lambda=3, reg_alpha=alpha, eta=0.2)
    fits, steps = fitting(forgotten(made.booster))
    assert (steps.settings.reg_lambda, steps.settings.eta) == (3, 0.2)
    assert fits.tolist() == fitting(made.booster)[0].tolist()

    # Where no step was clipped, the two sides' G add up to the parent's.
    forest, at = steps.forest, steps.forest.splits
    G = [steps.G(entries) for entries in (forest.left[at], forest.right[at], at)]
    left, right, parent = (each + alpha * np.sign(each) for each in G)
    free = (abs(left + right - parent) < 1e-4) & np.all(G, axis=0)
    assert free.sum() > 20 and fits[free].all()
    assert not fits.all() or params["objective"] == "count:poisson"  # which seldom clips


@pytest.mark.parametrize("factor", [1.01, 2])
@pytest.mark.parametrize(("depth", "rounds"), [(1, 8), (2, 3), (4, 3)])
def test_a_gain_altered_by_hand_is_never_ticked(depth, rounds, factor):
    booster = make("reg:squarederror", rounds=rounds, max_depth=depth, reg_lambda=3).booster
    forest = Forest(booster)
    for i, at in enumerate(forest.splits[:8]):
        fits, _ = fitting(altered(booster, forest.tree[at], forest.node_id(at), factor))
        assert np.flatnonzero(~fits).tolist() == [i]


def test_one_split_is_not_fitted_to_its_own_gain():
    for rounds in (1, 5):  # at a tiny learning rate, the same split comes again and again
        booster = forgotten(train_t(max_depth=1, rounds=rounds, eta=1e-9, **{"lambda": 3}))
        fits, steps = fitting(booster)
        assert not fits.any() and "reg_lambda" not in steps.solved
        assert fitting(booster, reg_lambda=3, learning_rate=1e-9)[0].all()
