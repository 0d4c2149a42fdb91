"""Options as records, and what an error tells a program."""

import pickle

import pytest

import gridrules
from gridrules import bots
from gridrules.vector import VectorEnv


def by_name(options):
    return {option.name: option for option in options}


def test_a_games_options_depend_on_its_preset():
    options = by_name(gridrules.options("tetris", preset="guideline"))
    level, turns, preset = options["level"], options["half_turns"], options["preset"]
    assert (level.type, level.default, level.range, level.choices) == (int, 1, (1, 20), None)
    assert turns.type is bool
    assert turns.default is False
    assert (preset.type, preset.default) == (str, "guideline")
    assert set(preset.choices) == {"basic", "research", "guideline", "placements"}
    assert options["seed"].range == (0, 2**64 - 1)
    assert (options["queue"].type, options["queue"].default) == (str, None)
    assert options["board"].type is object
    assert "level" not in by_name(gridrules.options("tetris"))
    assert by_name(gridrules.options("versus"))["max_turns"].default == 1000


@pytest.mark.parametrize(
    ("describe", "make", "name"),
    [
        *((gridrules.options, gridrules.make, name) for name in ("2048", "samegame", "crossclear")),
        (bots.options, bots.make, "beam"),
        (bots.Trainer.options, bots.Trainer, "linear"),
    ],
)
def test_the_defaults_are_values_that_change_nothing(describe, make, name):
    options = describe(name)
    assert all(option.help and option.values for option in options)
    assert all(type(own.default) in (own.type, type(None)) for own in options)
    assert make(name, **{own.name: own.default for own in options}).spec == make(name).spec
    assert pickle.loads(pickle.dumps(options)) == options


@pytest.mark.parametrize(
    ("call", "kind", "option"),
    [
        (lambda: gridrules.make("2048", rows=9), "bad_option", "rows"),
        (lambda: gridrules.make("2048", seed=2**200), "bad_option", "seed"),
        (lambda: gridrules.make("2048", colour=3), "unknown_option", "colour"),
        (lambda: gridrules.make("2048", colour=[3]), "unknown_option", "colour"),
        (lambda: gridrules.make("tetris", half_turns=1), "unknown_option", "half_turns"),
        (lambda: gridrules.Versus(colour=1.5), "unknown_option", "colour"),
        (lambda: bots.make("beam", colour=[3]), "unknown_option", "colour"),
        (lambda: VectorEnv("2048", 1, colour=3), "unknown_option", "colour"),
        (lambda: gridrules.options("chess"), "spec", None),
        (lambda: gridrules.make("2048", board=[[0] * 99] * 2), "board", None),
        (lambda: gridrules.make("2048").step(4), "action", None),
        (lambda: gridrules.make("2048").step(-1), "argument", None),
        (lambda: gridrules.load("{}"), "save", None),
        (lambda: bots.make("linear"), "weights", None),
    ],
)
def test_an_error_has_a_kind_and_an_option(call, kind, option):
    with pytest.raises(ValueError, match=option or ".") as raised:
        call()
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.kind, error.option) == (kind, option)


@pytest.mark.parametrize("keyword", [{"half_turns": 1}, {"kicks": 1}, {"hold": 1}, {"level": True}])
def test_a_value_of_another_type_than_its_rows_is_a_type_error(keyword):
    for make in (gridrules.Versus, lambda **more: gridrules.Tetris(preset="guideline", **more)):
        with pytest.raises(TypeError, match=next(iter(keyword))):
            make(**keyword)
