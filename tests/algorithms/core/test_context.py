from concurrent.futures import ThreadPoolExecutor

import numpy as np

from algorithms.core.contract.context import Context


def draw(thing, ctx):
    return ctx.child().quiet().rng().random(200)


def test_a_run_draws_from_its_seed():
    assert (draw(None, Context(7)) == np.random.default_rng(7).random(200)).all()


def test_mapped_work_draws_independent_numbers_at_every_depth():
    ctx = Context(7)
    inner = ctx.map(lambda _, own: [draw(_, own), *own.map(draw, range(3), "tree")], "ab", "fold")
    drawn = [draw(None, ctx), *(each for fold in inner for each in fold)]
    assert np.abs(np.corrcoef(drawn) - np.eye(9)).max() < 0.3


def test_the_numbers_do_not_depend_on_the_order_or_the_thread():
    contexts = list(Context(7).map(lambda _, own: own, range(6), "fold"))
    with ThreadPoolExecutor(3) as pool:
        backwards = list(pool.map(draw, range(6), contexts[::-1]))
    assert np.array_equal(backwards[::-1], list(Context(7).map(draw, range(6), "fold")))
