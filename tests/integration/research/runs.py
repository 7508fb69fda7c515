"""Reading what a research run did."""

import json

from typer.testing import CliRunner

from ayextractor.cli.app import app

ENGINEER = "Who is the chief engineer of the company that built the Kittiwake?"
BUILDER = "Who built the Kittiwake?"


def states(run):
    run.result()
    return [loop.state for loop in run.view().loops]


def feedbacks(run):
    return [state.decision.feedback for state in states(run)[:-1]]


def gap_types(state):
    return {gap.type for gap in state.gaps}


def kgl(*arguments, typed=None):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], input=typed)


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]
