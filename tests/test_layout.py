"""Any tree, at any detail: no box covers another, and no word is lost."""

from itertools import combinations

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from test_example import examples

import xgbteach as xt
from xgbteach.core.trace import Model
from xgbteach.draw.layout import FONT, FULL, NARROW, SPARE, Detail, branches, extent, lay_out
from xgbteach.draw.text import width


@given(examples, st.sampled_from([FULL, NARROW, SPARE]), st.sampled_from([None, 2]))
def test_boxes_stand_apart_and_each_split_between_its_sides(example, detail, levels):
    boxes = lay_out(Model(example, max_depth=6).tree().root, levels, detail=detail)
    for a, b in combinations(boxes, 2):
        assert 2 * abs(a.x - b.x) > a.width + b.width or 2 * abs(a.y - b.y) > a.height + b.height
    assert min(box.x - box.width / 2 for box in boxes) > -1e-9
    assert extent(boxes)[0] <= sum(box.width + 60 for box in boxes)
    at = {box.node.id: box for box in boxes}
    for box in boxes:
        if box.node.children and not box.folded:
            left, right = (at[child.id] for child in box.node.children)
            assert left.x < box.x < right.x and box.y < min(left.y, right.y)


@given(examples)
def test_a_branchs_label_has_room_even_where_it_names_blanks(example):
    boxes = lay_out(Model(example, max_depth=4).tree().root, blanks=range(len(example.names)))
    for branch in branches(boxes):
        (x, y), long = branch.label_at, FONT * width(branch.label)
        start, end = (x - long, x) if branch.left else (x, x + long)
        assert -1e-6 < start and end < extent(boxes)[0] + 1e-6
        assert all(abs(y - box.y) > box.height / 2 for box in boxes if start < box.x < end)


@given(st.lists(st.text("abcW年-", min_size=1, max_size=30), min_size=1, max_size=9).map(" ".join))
def test_a_long_name_wraps_and_stays_whole(name):
    table = pd.DataFrame({name: [1, 2, 3, 4], "y": [0, 0, 1, 1]})
    top = lay_out(Model(xt.Example(table, "y")).tree().root, detail=Detail(13, None, 2))[0]
    assert "".join(top.head).replace(" ", "") == name.replace(" ", "") + "<2.5"
    assert top.width < 500
