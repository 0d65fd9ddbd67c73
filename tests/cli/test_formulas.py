"""Random formulas, typed with no more parentheses than they need, agree with NumPy."""

import json

import numpy as np
import pytest

FUNCTIONS = {"sin": np.sin, "tanh": np.tanh, "abs": np.abs, "atan": np.arctan}
# The symbol, how tightly it binds, and what it does.
INFIXES = [
    ("||", 1, lambda a, b: 1.0 * ((a != 0) | (b != 0))),
    ("&&", 2, lambda a, b: 1.0 * ((a != 0) & (b != 0))),
    (" > ", 3, lambda a, b: 1.0 * (a > b)),
    ("<=", 3, lambda a, b: 1.0 * (a <= b)),
    *[("+", 4, np.add), (" - ", 4, np.subtract), ("*", 5, np.multiply)] * 3,
]
CHOICE, COMPARISON, SIGN, POWER, ATOM = 0, 3, 6, 7, 8


def draw(rng, leaves, depth):
    """A formula's text, how tightly it binds, and its values."""

    def operand(least):
        text, binding, values = draw(rng, leaves, int(rng.integers(depth // 2, depth)))
        return (text if binding >= least else f"({text})"), values

    if depth == 0:
        name = list(leaves)[rng.integers(len(leaves))]
        return name, ATOM, leaves[name]
    kind = rng.integers(12)
    if kind == 0:
        (p, c), (q, a), (r, b) = operand(CHOICE + 1), operand(CHOICE), operand(CHOICE)
        return f"{p} ? {q} : {r}", CHOICE, np.where(c != 0, a, b)
    if kind == 1:
        text, values = operand(SIGN)
        return f"-{text}", SIGN, -values
    if kind == 2:
        (text, values), power = operand(ATOM), int(rng.integers(2, 6))
        return f"{text}{rng.choice(['^', '**'])}{power}", POWER, values**power
    if kind == 3:
        (p, a), (q, b) = operand(5), operand(ATOM)
        return f"{p}/(2 + sin({q}))", 5, a / (2 + np.sin(b))
    if kind == 4:
        (p, a), (q, b) = operand(CHOICE), operand(CHOICE)
        return f"max({p}, 0.3, {q})", ATOM, np.maximum(np.maximum(a, 0.3), b)
    if kind == 5:
        (text, values), name = operand(CHOICE), rng.choice(list(FUNCTIONS))
        return f"{name} ({text})", ATOM, FUNCTIONS[name](values)
    symbol, binding, function = INFIXES[rng.integers(len(INFIXES))]
    (p, a), (q, b) = operand(binding + (binding == COMPARISON)), operand(binding + 1)
    return p + symbol + q, binding, function(a, b)


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.quick), *range(1, 12)])
def test_they_agree_on_odd_sizes_and_several_ranks(whorl, seed):
    rng, points = np.random.default_rng(seed), [71, 5, 7]
    z, y, x = np.meshgrid(*(-0.4 + np.arange(n) / n for n in points[::-1]), indexing="ij")
    leaves = {"x": x, "y": y, "z": z, "a": -0.7 + 0 * x, "1.5d0": 1.5 + 0 * x}
    terms = [draw(rng, leaves, 4) for _ in range(20)]
    case = {
        "equation": "poisson",
        "constants": {"a": -0.7},
        "grid": {"points": points, "length": 1, "origin": -0.4},
        "poisson": {
            "source": {"sum": [text for text, *_ in terms]},
            "screening": 1,
            "inputs": True,
        },
    }
    (whorl.folder / "case.yaml").write_text(json.dumps(case))
    whorl.run("out", ranks=1 + 2 * (seed % 4 == 1))
    expected = sum(values for *_, values in terms)
    source = whorl.fields("out/solution.h5")["source"]
    np.testing.assert_allclose(source, expected, atol=1e-13 * abs(expected).max())
