"""Taking a stated cause away brings the split back. XGBoost, trained again, is the referee."""

import json
import random
import re
from copy import copy
from functools import cache, cached_property
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from helpers import soup
from markupsafe import Markup
from models.trained import forgotten, labels
from random_examples import random_example
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder

import xgbteach as xt
from xgbteach.core.trace import Model
from xgbteach.figures.explore.arithmetic import worked_out
from xgbteach.figures.explore.reasons import about_tree
from xgbteach.figures.explore.subset import subsets_of
from xgbteach.figures.explore.summary import summary
from xgbteach.figures.explore.traced import TracedModel
from xgbteach.figures.linked.brakes import fates
from xgbteach.figures.stopping import growth_note, leaf_reasons

BRAKES = ["max_depth", "min_child_weight", "gamma", "float32"]
SLIDERS = ["reg_lambda", "gamma", "min_child_weight"]


def gain_without(lifted, tree, leaf):
    """What the best split of a leaf's rows gains, without the `lifted` brakes. 0 is no split."""
    example, rows = tree.example, tree.members[leaf.id]
    if leaf.depth == tree.settings.max_depth and "max_depth" not in lifted:
        return 0
    X = example.X
    if "float32" in lifted:
        X = X.assign(**X.select_dtypes("number").rank(method="dense"))
    params = example.parameters(max_depth=1) | {n: 0 for n in BRAKES[1:3] if n in lifted}
    data = xgb.DMatrix(
        X.iloc[rows], example.y[rows], base_margin=tree.margin[rows], enable_categorical=True
    )
    return sum(xgb.train(params, data, 1).get_score(importance_type="gain").values())


def check_leaf(tree, leaf, reason):
    example, rows = tree.example, tree.members[leaf.id]
    named = {brake for brake in BRAKES if brake in reason}
    if "no rows" in reason:
        assert not len(rows)
    elif "one label" in reason:
        assert len(set(example.y[rows])) == 1
    elif "same error" in reason:
        assert len(set(tree.g[rows])) == 1
    elif "tells apart" in reason:
        assert len(example.table.iloc[rows, :-1].drop_duplicates()) == 1
    elif least := re.fullmatch(r"has no cut that gains more than ([\d.]+)", reason):
        rounding = 1e-6 * (tree.g[rows].astype(float) ** 2 / tree.h[rows]).sum()
        assert gain_without(BRAKES, tree, leaf) <= float(least[1]) + rounding
    else:
        assert named and gain_without(named, tree, leaf) > 0
        for fewer in combinations(named, len(named) - 1):
            assert gain_without(fewer, tree, leaf) == 0


def test_a_leaf_splits_once_all_the_brakes_that_it_names_are_gone():
    said = ""
    for seed in range(50):
        example = random_example(seed, max_depth=1 + seed % 3)
        tree = Model(example, num_boost_round=2).tree(seed % 2)
        reasons = leaf_reasons(tree)
        for leaf in tree.root.leaves():
            check_leaf(tree, leaf, reasons[leaf.id])
        said += " ".join(reasons.values())
    assert all(cause in said for cause in [*BRAKES, "one label", "tells apart", "no cut"])


def test_more_depth_grows_the_tree_exactly_when_the_note_says_so():
    for seed in range(100, 130):
        example = random_example(seed, max_depth=1 + seed % 5)
        model = Model(example)
        note = growth_note(model, leaf_reasons(model.tree()))
        assert ("would grow" in note) == (example.train(6).get_dump() != model.booster.get_dump())


def partitions(tree):
    """Each split, as its feature and the rows of its two sides."""
    return [
        (split.feature, {tuple(tree.members[side.id]) for side in split.children})
        for split in tree.root.splits()
    ]


def test_a_removed_split_returns_once_the_settings_named_are_put_back():
    blamed = set()
    for seed in range(200, 225):
        rng, example = np.random.default_rng(seed), random_example(seed, gamma=0)
        usual = Model(example).tree()
        gains = [split.gain for split in usual.root.splits()] or [1]
        values = [rng.choice([0, 3, 10]), rng.choice(gains) * rng.uniform(0, 2), rng.integers(4)]
        moved = {name: float(value) for name, value in zip(SLIDERS, values) if rng.random() < 0.8}
        now = Model(example, **moved)
        for split, fate in zip(partitions(usual), fates(usual, now), strict=True):
            text = fate.striptags()
            assert (" stays" in text) == (split in partitions(now.tree())), (seed, text)
            if " stays" not in text:
                named = re.findall("|".join(SLIDERS), re.sub(r":.*?\.( |$)", " ", text))
                blamed.add(named[0])
                for back in [named, *combinations(named, len(named) - 1)]:
                    rest = {name: value for name, value in moved.items() if name not in back}
                    returns = split in partitions(Model(example, **rest).tree())
                    assert returns == (back is named), (seed, text)
    assert blamed == set(SLIDERS)


def test_with_no_setting_moved_every_split_stays_even_one_with_an_empty_side():
    model = Model(random_example(1167))  # blanks, and values that are neighbours in float32
    assert {"stays" in fate for fate in fates(model.tree(), model)} == {True}


@pytest.mark.parametrize(("weight", "removed"), [(3, 2), (6, 3)])
def test_a_cut_that_min_child_weight_forbids_is_not_blamed_on_lambda(weight, removed):
    figure = xt.regularise()
    figure.set(reg_lambda=3, min_child_weight=weight)
    assert re.findall(r"removed by (\w+)", soup(figure).text) == ["min_child_weight"] * removed


def test_the_walkthrough_and_the_lab_say_that_max_depth_stopped_a_leaf():
    table = pd.DataFrame({"x": [10, 20, 25, 35], "y": [-10, 7, 8, -7]})
    example = xt.Example(table, "y", reg_lambda=0, max_depth=2)
    both = "Each leaf holds rows of one label only, or is stopped by max_depth."
    assert both in soup(xt.walkthrough(example=example)).text
    assert "max_depth allows no more" in soup(xt.lab(example=example)).text


@pytest.mark.parametrize("make", [xt.lab, xt.walkthrough])
@pytest.mark.parametrize("column", ["x", "y"])
def test_values_that_float32_cannot_tell_apart_are_not_called_alike(make, column):
    table = pd.DataFrame({"x": [1, 1, 2, 2], "y": [0, 0, 9, 9]})
    table[column] = [20240103, 20240103, 20240105, 20240105]
    text = soup(make(example=xt.Example(table, "y"))).text
    assert "XGBoost's float32" in text and "tells apart" not in text


# explore. Each sentence must be of a kind that has a referee, and each kind must be reached.

N = r"(−?[\d,]+(?:\.\d+)?(?:e[+−]\d+)?)"
LIST = r"([^.]+)\."
CLIPS = ["max_delta_step", "monotone"]
OTHER_G = {"subsample", "dart", "custom", "objective"}  # under which refreshing is not training
CAUSES = [*CLIPS, *sorted(OTHER_G), "weights", "base_margin", "changed", "encoder", "wrong λ"]
CAUSES += ["other rows", "other labels", "reg_alpha", "gamma"]
# Seeds and twists that reach the kinds, and the corners, which the others seldom do.
RARE = [(0, "subsample", "no X"), (0, "no y"), (121, "objective"), (122, "subsample")]
RARE += [(15, "reg_alpha", "file", "stump"), (0, "reg_alpha", "file", "stump")]
RARE += [(5, "base_margin"), (56, "base_margin"), (6, "custom"), (57, "custom")]
HIDING = ["file", "no X", "no y", "told"]  # these change what explore knows, but not the model


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def near(value):
    return pytest.approx(value, rel=2e-3, abs=2e-3)


def judge(text, referees, *facts):
    """The kinds of sentence in `text`. A referee gets the `facts`, then its pattern's groups."""
    kinds = set()
    while text := text.strip():
        found = next(filter(None, (re.match(kind, text) for kind in referees)), None)
        assert found, f"No referee for: {text}"
        assert referees[found.re.pattern](*facts, *found.groups()), (found[0], facts)
        kinds.add(found.re.pattern)
        text = text[found.end() :]
    return kinds


def trees_of(booster):
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    return model.get("gbtree", model)["model"]["trees"]


def refreshed(booster, data, params):
    """The same trees, with the covers and steps that XGBoost gets from `data`. λ is 1, α is 0."""
    own = {name: params[name] for name in ("objective", "num_class") if name in params}
    own |= {"process_type": "update", "updater": "refresh", "refresh_leaf": 0, "eta": 1}
    own |= {"min_child_weight": 0, "max_delta_step": 0}
    rounds = booster.num_boosted_rounds()
    return trees_of(xgb.train(own, data, rounds, xgb_model=forgotten(booster)))


def sums_of(tree, nodes):
    """G and H, of a tree that is `refreshed`."""
    H = np.array(tree["sum_hessian"])[nodes]
    return -np.array(tree["base_weights"])[nodes] * (H + 1), H


def family(tree, node):
    sides = [tree["left_children"][node], tree["right_children"][node]]
    return [*sides, node] if sides[0] >= 0 else [node]


@cache
class Story:
    """A random model. `twists` are all that is unusual in its training, or in what is passed."""

    def __init__(self, seed, twists):
        self.seed, self.twists = seed, twists
        rng = np.random.default_rng(seed)
        objective = rng.choice(["reg:squarederror", "binary:logistic", "multi:softprob"]).item()
        if "objective" in twists:
            objective = ["count:poisson", "reg:absoluteerror"][seed % 2]
        elif twists & {"custom", "encoder"}:
            objective = "reg:squarederror"
        self.params = {"objective": objective, "max_depth": 1 if "stump" in twists else 3}
        self.params |= {"reg_lambda": rng.choice([0, 1, 2.5]), "reg_alpha": 0}
        self.params |= self.only(reg_alpha=("reg_alpha", 0.5), gamma=("gamma", 1000))
        self.params |= {"learning_rate": rng.choice([0.1, 0.3, 1]), "max_bin": 16}
        self.params |= {"num_class": 3} if "multi" in objective else {}
        both = rng.normal(size=(2, 120, 3)).round(1)
        signals = both[..., 0] + both[..., 1] * both[..., 2] + rng.normal(size=(2, 120))
        (self.X, self.new_X), (self.y, self.new_y) = both, labels(objective, signals).astype(float)
        self.model = self.train(rng)

    def __repr__(self):
        return f"seed {self.seed} with {sorted(self.twists)}"

    def only(self, **by_twist):
        return {name: value for name, (twist, value) in by_twist.items() if twist in self.twists}

    def train(self, rng):
        by_row = self.only(
            weight=("weights", rng.uniform(0.2, rng.choice([1, 3]), 120)),
            base_margin=("base_margin", rng.normal(size=(120, self.params.get("num_class", 1)))),
        )
        params = self.params | self.only(
            subsample=("subsample", 0.7),
            booster=("dart", "dart"),
            one_drop=("dart", 1),
            max_delta_step=("max_delta_step", rng.choice([0.2, 1])),
            monotone_constraints=("monotone", "(1,1,-1)"),
        )
        X, h = self.X, rng.choice([0.5, 1, 2])
        if "encoder" in self.twists:
            self.encoder = TargetEncoder(target_type="continuous", cv=2)
            with patch("numpy.random.mtrand._rand", np.random.RandomState(0)):  # for its folds
                X = self.encoder.fit_transform(X.round(), self.y)
        custom = self.only(obj=("custom", lambda p, _: (np.tanh(p - self.y), np.full(120, h))))
        self.data = xgb.DMatrix(X, self.y, **by_row)
        booster = xgb.train(params, self.data, 1 if "stump" in self.twists else 3, **custom)
        if "changed" in self.twists:
            change = [{"learning_rate": 0.05}, {"reg_lambda": 9}][self.seed % 2]
            booster = xgb.train(params | change, self.data, 1, xgb_model=booster, **custom)
        self.trees, self.booster = trees_of(booster), booster
        return forgotten(booster) if "file" in self.twists else booster

    @cached_property
    def traced(self):
        model, X, y = self.model, self.X, self.y
        if "other rows" in self.twists:
            first = 60 * (self.seed % 2)
            X, y = self.new_X[first:], self.new_y[first:]
        if "other labels" in self.twists:
            y = y[::-1]
        if "encoder" in self.twists:
            regressor = xgb.XGBRegressor()
            regressor._Booster = model
            model, X = make_pipeline(self.encoder, regressor), X.round()
        self.rows = [] if "no X" in self.twists else [X] if "no y" in self.twists else [X, y]
        told = {"check": False} | self.only(reg_lambda=("wrong λ", 40))
        if "told" in self.twists:
            told |= {name: self.params[name] for name in ("reg_lambda", "learning_rate")}
        return TracedModel(model, *self.rows, params=told)

    def says(self, tree, node):
        """The words under a node's arithmetic, and the columns of its table."""
        return read(worked_out(self.traced, self.traced.forest.starts[tree] + node, False))

    def without(self, causes):
        return Story(self.seed, self.twists - set(causes))

    @cached_property
    def is_all_worked_out(self):
        return xt.replay(self.model, self.X, self.y).agrees.all()

    @cached_property
    def in_training(self):
        return refreshed(self.booster, self.data, self.params)

    @cached_property
    def by_rows(self):
        return refreshed(self.booster, xgb.DMatrix(*self.rows), self.params)


def read(working):
    heads = re.findall(r'<th scope="col"[^>]*>([^<]+)</th>', working)
    cells = np.array([*map(number, re.findall(r"<td>(.*?)</td>", working))])
    words = Markup(re.search(r'<p class="xt-soft">(.*?)</p>', working)[1]).striptags()
    return words, dict(zip(heads, cells.reshape(-1, len(heads)).T))


def blames(*causes):
    """One of the `causes` is there. Trained again without them, the rows give every number."""
    return lambda story, *_: (
        story.twists & set(causes) and story.without([*causes, *HIDING]).is_all_worked_out
    )


def blames_those_named(*more):
    def referee(story, tree, node, words):
        named = [cause for cause in CAUSES if cause in words.replace("custom objective", "custom")]
        return blames(*more, *named)(story)

    return referee


def are_the_sums(story, tree, node):
    _, columns = story.says(tree, node)
    nodes = family(story.trees[tree], node)
    if story.twists & {"dart", "encoder"}:  # refreshing cannot take these rows
        return columns["cover H"] == near(sums_of(story.trees[tree], nodes)[1])
    G, H = sums_of(story.by_rows[tree], nodes)
    return columns["G"] == near(G) and columns["cover H"] == near(H)


def follows_from_steps(story, tree, node, penalty, alpha):
    """G is −step × (H + λ), and it is what XGBoost had in training, once α has moved it."""
    _, columns = story.says(tree, node)
    G, curvature = columns["G"], columns["cover H"] + number(penalty)
    holds = (abs(G + columns["step"] * curvature) <= 6e-3 * abs(G) + 6e-4 * curvature).all()
    if not story.twists & {*OTHER_G, "changed"}:
        real, _ = sums_of(story.in_training[tree], family(story.trees[tree], node))
        holds &= near(np.sign(real) * (abs(real) - story.params["reg_alpha"]).clip(0)) == G
    return holds and is_as_trained(story, tree, node, penalty, alpha)


def is_as_trained(story, tree, node, penalty, alpha):
    has_alpha = number(alpha or "0") == story.params["reg_alpha"]
    return "changed" in story.twists or (
        number(penalty) == story.params["reg_lambda"]
        and (has_alpha or ("file" in story.twists and not alpha))
    )


def were_forgotten(story, tree, node, names):
    rate = re.search(f"learning rate {N}", names)
    is_right = not rate or number(rate[1]) == story.params["learning_rate"]
    return "changed" in story.twists or ("file" in story.twists and is_right)


def is_clipped(story, *_):
    sets_its_own_limit = story.params["objective"] == "count:poisson"
    return sets_its_own_limit or blames(*CLIPS)(story)


def passing_them_helps(story, tree, node):
    told = Story(story.seed, story.twists | {"told"})
    has_more_to_hide = story.twists & {*CLIPS, "changed", "objective"}
    return "file" in story.twists and (has_more_to_hide or "λ = " in told.says(tree, node)[0])


OF_A_NODE = {
    r"G and H are sums over your rows\.": are_the_sums,
    rf"λ = {N}(?:, and each G moves α = {N} towards 0)?\.(?!\d)": is_as_trained,
    rf"G comes from the model's stored steps: G = −step × \(H \+ λ\)\. λ = {N}"
    rf"(?:, and α = {N} has moved each G towards 0)?\.(?!\d)": follows_from_steps,
    r"The model's splits were solved for (.*?)\.(?!\d)": were_forgotten,
    r"With subsample, the cover is that of this tree's sample\.": blames("subsample"),
    rf"The row counts are of all {N} rows\.": lambda story, tree, node, rows: (
        story.says(tree, 0)[1]["rows"][-1] == number(rows) == len(story.rows[0])
    ),
    rf"The rows X are not the training rows, or training had {LIST}": blames_those_named(
        "other rows"
    ),
    r"The g and h of (\S+) are not built in\.": lambda story, tree, node, name: (
        name == story.params["objective"] and blames("objective")(story)
    ),
    r"Pass the labels y too, to check the sums against your rows\.": lambda story, *_: (
        len(story.rows) == 1
    ),
    r"A TargetEncoder gave the rows other values in training\.": blames("encoder"),
    r"Your rows give other sums, as dart left out trees at random in training\.": blames("dart"),
    rf"The cover is not theirs: training had {LIST}": blames_those_named(),
    rf"Your rows give other sums: training may have had {LIST}": blames_those_named(),
    r"This tree has no split\.": lambda story, tree, _: len(story.trees[tree]["parents"]) == 1,
    r"It is not this leaf's step times the model's one learning rate\.": blames(
        "changed", "objective"
    ),
    r"It cannot be worked out, as max_delta_step or a monotone constraint clipped a step "
    r"here\.": is_clipped,
    r"The λ and learning rate that fit other splits do not fit here\. Probably max_delta_step or a "
    r"monotone constraint clipped a step, or a setting changed in training\.": lambda *facts: (
        is_clipped(*facts) or blames("changed")(*facts)
    ),
    r"The settings that you passed do not fit this model's splits\.": blames("wrong λ"),
    r"The model does not remember λ and its learning rate, and too few splits agree to tell "
    r"them\. Pass reg_lambda=… and learning_rate=… to explore\.": passing_them_helps,
}


def judge_nodes(story, most):
    nodes = [(t, n) for t, tree in enumerate(story.trees) for n in range(len(tree["parents"]))]
    kinds = set()
    for tree, node in [nodes[0], *random.Random(story.seed).sample(nodes, min(most, len(nodes)))]:
        kinds |= judge(story.says(tree, node)[0], OF_A_NODE, story, tree, node)
    return kinds


@pytest.mark.filterwarnings("ignore:(?s).*(dart|not used|updater)")
def test_what_explore_says_of_a_node_is_true():
    stories = [
        Story(seed, frozenset({cause, *hiding}))
        for seed, (cause, hiding) in enumerate(product(CAUSES, [[], ["file"], ["file", "stump"]]))
    ]
    stories += [Story(seed, frozenset(twists)) for seed, *twists in RARE]
    assert set().union(*(judge_nodes(story, 4) for story in stories)) == set(OF_A_NODE)


def held_out_terms(booster, old, new, params):
    """For each split: its tree, node and feature, k, the G of `new` and the steps of `old`.

    The last is its held-out gain. The model has λ = 1 and α = 0.
    """
    trained, fresh = (refreshed(booster, data, params) for data in (old, new))
    k, found = trained[0]["sum_hessian"][0] / fresh[0]["sum_hessian"][0], []
    for place, tree in enumerate(trained):
        for node in np.flatnonzero(np.array(tree["left_children"]) >= 0):
            nodes = family(tree, node)
            G, w = sums_of(fresh[place], nodes)[0], np.array(tree["base_weights"])[nodes]
            gain = k * (G * w) @ [-1, -1, 1]
            found.append((place, node, f"f{tree['split_indices'][node]}", k, G, w, gain))
    return pd.DataFrame(found, columns=["tree", "node", "feature", "k", "G", "w", "gain"])


class Race:
    """A random model of a few columns, with XGBoost's scores of them. Some are made to tie."""

    def __init__(self, seed):
        self.seed, rng = seed, np.random.default_rng(seed)
        X = np.array([*product([0.0, 1.0], repeat=4)] * 4)
        strengths, self.params = rng.choice([0, 1, 1, 3, 40], 4), {"objective": "reg:squarederror"}
        y = X @ strengths
        if seed % 3:
            X[:, 2:] = rng.normal(size=(64, 2))
            y = X @ strengths + rng.normal(size=64)
        else:  # each stump takes one column, and its gain depends on that column alone
            self.params |= {"max_depth": 1, "eta": 1}
        new = rng.permutation(64)[: rng.choice([32, 64])]
        new_y = X[new] @ (strengths * rng.choice([-1, 0.5, 1, 1], 4)) * rng.choice([-1, 1, 1, 1])
        params = {"max_depth": rng.integers(1, 5)} | self.params
        old = xgb.DMatrix(X, y)
        self.booster = xgb.train(params, old, rng.integers(2, 5))
        self.traced = TracedModel(self.booster, held_out=(X[new], new_y), params={"check": False})
        self.terms = held_out_terms(self.booster, old, xgb.DMatrix(X[new], new_y), self.params)
        self.held = self.terms.groupby("feature").gain.sum()
        self.gain, self.splits = (
            pd.Series(self.booster.get_score(importance_type=kind), dtype=float)
            for kind in ("total_gain", "weight")
        )
        self.first = first_of(self.gain)

    def __repr__(self):
        return f"seed {self.seed}"


def first_of(scores):
    return list(scores.index[(scores >= scores.max() * (1 - 2e-6)) & (scores > 0)])


def names(words, features):
    return words == f"{len(features)} features" or re.findall(r"f\d", words) == features


def is_share(words, share):
    if limits := {"under 1%": (0, 0.01), "over 99%": (0.99, 1), "all": (0.995, np.inf)}.get(words):
        return limits[0] < share < limits[1]
    return abs(float(words[:-1]) - 100 * share) <= 0.501


def leads(race, who, share):
    return names(who, race.first) and is_share(share, race.gain.max() / race.gain.sum())


def gets_there(many, large):
    def referee(race, own, total):
        gain, splits = race.gain[race.first[0]], race.splits[race.first[0]]
        return (
            [number(own), number(total)] == [splits, race.splits.sum()]
            and (gain / splits > race.gain.sum() / race.splits.sum()) == large
            and many == (None if splits == 1 else splits > race.splits.mean())
        )

    return referee


def comes_second(is_close):
    def referee(race, who, share):
        rest = race.gain.drop(race.first)
        return (
            first_of(rest) == [who]
            and is_share(share, rest.max() / race.gain.sum())
            and (rest.max() > 0.9 * race.gain.max()) == is_close
        )

    return referee


def keeps(race, who, share=None):
    kept = race.held[who] / race.gain[who]
    return who in race.first and (is_share(share, kept) if share else kept <= 1e-6)


def leads_instead(race, others, *leader):
    there = first_of(race.held)
    return names(others, there) and not {*there} & {*race.first} and keeps(race, *leader)


SHARE = r"(all|under 1%|over 99%|\d+%)"
GAIN = r"the gain, which is how much the splits improved the fit to the training rows\."
INSTEAD = r"On the held-out rows (.*?) leads? instead, and (f\d)"
OF_A_LEAD = {
    rf"(f\d) leads, with {SHARE} of {GAIN}": leads,
    rf"([^.]*) tie for the lead, each with {SHARE} of {GAIN}": leads,
    r"(f\d) leads: no other feature is used\.": lambda race, who: list(race.gain.index) == [who],
    rf"It gets there by many small splits: {N} of the {N}\.": gets_there(True, False),
    rf"It gets there by many large splits: {N} of the {N}\.": gets_there(True, True),
    rf"It gets there by a few large splits: {N} of the {N}\.": gets_there(False, True),
    rf"It gets there by one large split: {N} of the {N}\.": gets_there(None, True),
    rf"Close behind is (f\d), with {SHARE}\.": comes_second(True),
    rf"Next is (f\d), with {SHARE}\.": comes_second(False),
    r"That does not hold: no feature gains on the held-out rows\.": lambda race: (
        race.held.max() <= 1e-6 * race.gain.max()
    ),
    rf"The lead holds on the held-out rows, where (f\d) keeps {SHARE} of its gain\.": (
        lambda race, who, share: who in first_of(race.held) and keeps(race, who, share)
    ),
    rf"{INSTEAD} keeps {SHARE} of its gain\.": leads_instead,
    rf"{INSTEAD} gains nothing\.": leads_instead,
}
OF_NEW_ROWS = {
    r"Each product is a G of the held-out rows times a stored step: first each side, then both "
    r"together\.": lambda race, split, columns: (
        columns["their G"] == near(split.G) and columns["step"] == near(split.w)
    ),
    rf"In training, this split gained {N}\.(?!\d)": lambda race, split, _, gain: (
        number(gain) == near(trees_of(race.booster)[split.tree]["loss_changes"][split.node])
    ),
    rf"The factor {N} scales the held-out rows to the training rows\.": lambda race, split, _, k: (
        number(k) == near(split.k)
    ),
}


def headline(traced):
    return summary(subsets_of(traced)["all", "all"]).striptags()


def judge_race(race):
    if not race.first:
        return set()
    split = race.terms.iloc[race.seed % len(race.terms)]
    at = race.traced.forest.starts[split.tree] + split.node
    words, columns = read(worked_out(race.traced, at, held_out=True))
    kinds = judge(words, OF_NEW_ROWS, race, split, columns)
    return kinds | judge(headline(race.traced), OF_A_LEAD, race)


@pytest.mark.filterwarnings("ignore:(?s).*(not used|updater)")
def test_what_explore_says_of_the_lead_and_of_new_rows_is_true():
    assert set().union(*map(judge_race, map(Race, range(50)))) == {*OF_A_LEAD, *OF_NEW_ROWS}


def test_held_out_gain_returns_with_the_weights_that_explore_asks_for():
    story = Story(0, frozenset({"weights"}))
    weights, rows = {"sample_weight": story.data.get_weight()}, (story.X, story.y)
    without, given = (
        headline(TracedModel(story.model, *rows, held_out, weights))
        for held_out in (rows, (*rows, *weights.values()))
    )
    assert "no held-out gain: pass held_out=(X, y, sample_weight)" in without
    assert "The lead holds" in given and "keeps all" in given


def best_gain(data, params, **changes):
    booster = xgb.train(params | changes, data, 1)
    return sum(booster.get_score(importance_type="gain").values())


def lacks_cover(data, params, by_default, least, cover):
    """The limit is the model's own, or is called the default. It alone forbids every cut."""
    root = trees_of(xgb.train(params, data, 1))[0]["sum_hessian"][0]
    return (
        number(least) == (1 if by_default else params["min_child_weight"])
        and number(cover) == near(root)
        and not best_gain(data, params, gamma=0, reg_alpha=0, min_child_weight=number(least))
    )


def lacks_gain(data, params, gamma, least):
    is_as_set = [number(gamma), number(least)] == [params["gamma"], params["min_child_weight"]]
    return is_as_set and best_gain(data, params, gamma=0) < number(gamma)


def is_forbidden(data, params, named):
    lifted = dict.fromkeys(re.split(", | or ", named), 0)
    return best_gain(data, params, **lifted) or not data.get_label().std()


LEAST = f"min_child_weight = {N}"
OF_NO_SPLIT = {
    r"No tree has a split, so every score is 0\.": lambda *model: not best_gain(*model),
    rf"(?:(By default each)|Each) side needs a cover of {LEAST}, and the root has only {N}\.$": (
        lacks_cover
    ),
    rf"No cut tried gains gamma = {N} with {LEAST} on each side\.": lacks_gain,
    r"No cut tried gains anything, or (.*) forbids it\.": is_forbidden,
}


def test_what_explore_says_of_a_model_without_splits_is_true():
    kinds = set()
    brakes = [{"gamma": 50}, {"reg_alpha": 50}, {"min_child_weight": 9}, {}]
    for seed, (brake, rows, keep) in enumerate(product(brakes, [6, 40], [forgotten, copy])):
        X = np.random.default_rng(seed).normal(size=(rows, 2))
        data = xgb.DMatrix(X, (X[:, 0] > np.median(X[:, 0])) * bool(brake))
        params = {"objective": "binary:logistic", "max_depth": 1, "base_score": 0.5}
        params |= {"gamma": 0, "min_child_weight": 0} | brake
        said = headline(TracedModel(keep(xgb.train(params, data, 1))))
        kinds |= judge(said, OF_NO_SPLIT, data, params)
    assert kinds == set(OF_NO_SPLIT)


def test_a_tree_is_given_the_round_and_class_that_it_moves():
    story = Story(0, frozenset())
    data, params = xgb.DMatrix(story.X, story.y), story.params | {"num_parallel_tree": 2}
    booster = xgb.train(params, data, 3)
    booster.best_iteration = 1
    model, outputs = TracedModel(booster), json.loads(booster.save_raw("json"))
    outputs = outputs["learner"]["gradient_booster"]["model"]["tree_info"]
    for tree, dump in enumerate(booster.get_dump()):
        _, round_, output, *late = about_tree(model, tree).striptags().split("· ")
        round_ = int(round_.removeprefix("round "))
        assert dump in booster[round_ - 1 : round_].get_dump()
        assert output.strip() == f"class {outputs[tree]}"
        assert late == ["after the best round"] * (round_ > 2)
