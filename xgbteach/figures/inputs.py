"""The rows behind a teaching figure: a user's Example, or ten rows from two seeds."""

from numbers import Integral

from ..core.example import Example
from ..core.toy import ten_rows

AS_EXAMPLE = 'example=xt.Example(table, "target"), where the table holds the labels too'


def chosen(example: Example | None, data_seed: int = 0, label_seed: int = 0) -> Example:
    for seed in (data_seed, label_seed):
        require_whole("A seed", seed)
    if example is None:
        if not (0 <= data_seed < 2**32 and 0 <= label_seed < 2**32):
            raise ValueError("data_seed and label_seed go from 0 to 4,294,967,295.")
        return ten_rows(int(data_seed), int(label_seed))
    if not isinstance(example, Example):
        raise TypeError(f"example is a {type(example).__name__}: give {AS_EXAMPLE}.")
    if data_seed or label_seed:
        raise ValueError("The seeds draw random rows, so give either them or an example.")
    return example


def require_whole(what: str, value: object) -> None:
    if isinstance(value, Example):
        raise TypeError("Give an Example by name: example=….")
    if not isinstance(value, Integral):
        raise TypeError(
            f"{what} is a whole number, not a {type(value).__name__}. To use your own rows, give "
            f"{AS_EXAMPLE}. For a model of your own, use xt.explore(model, X, y)."
        )
