import pytest

from tests import surface


def test_every_released_command_flag_route_and_step_is_there():
    pinned = {line for line in surface.pinned() if not surface.PYTHON.fullmatch(line)}
    assert sorted(pinned - surface.interfaces()) == []


def test_every_python_name_that_the_manual_shows_is_there():
    pinned = filter(surface.PYTHON.fullmatch, surface.pinned())
    assert sorted(line for line in pinned if not surface.python_has(line)) == []


@pytest.mark.parametrize(
    "line",
    ["ayextractor:guess", "ayextractor:ask.citations.colour", "ayextractor:ask(output, question)"],
)
def test_a_lost_name_or_field_and_a_moved_parameter_are_noticed(line):
    assert not surface.python_has(line)
