"""Small mechanical changes to a solution: operators, axes, constants, names and dropped terms.

``python -m tests.exercises.mutation [EXERCISE ...]`` counts the mutants and lists the survivors.
"""

# ruff: noqa: T201

import ast
import copy
import sys

from tests.exercises.answer_files import survivors
from tfml.exercises import catalogue
from tfml.exercises.listing import defined
from tfml.exercises.probes.slips import replacements
from tfml.exercises.running import run
from tfml.exercises.trials import trials_of

MOST_LINES = 500_000  # More than any trial takes: a mutant that gets here would never stop.


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(exercise):
    """Each mutant's source, under the line in which it differs from the solution."""
    tree = ast.parse(exercise.source)
    original = ast.unparse(tree).splitlines()
    found = {}
    for position, node in enumerate(ast.walk(tree)):
        for new in replacements(node, exercise.parameters):
            twin = copy.deepcopy(tree)
            source = ast.unparse(Replace(list(ast.walk(twin))[position], new).visit(twin))
            pairs = zip(original, source.splitlines(), strict=False)
            for before, after in [pair for pair in pairs if pair[0] != pair[1]][:1]:
                label = f"without {before.strip()}" if after.strip() == "pass" else after.strip()
                found[source] = label
    return [(label, source) for source, label in found.items()]


def survives(exercise, source):
    """Whether ``check`` would pass it. This stops at the first failure, and at an endless loop."""
    lines = 0

    def count_lines(frame, event, argument):
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise TimeoutError
        return count_lines if frame.f_code.co_filename == "<answer>" else None

    def passes(trial):
        nonlocal lines
        lines = 0
        return trial.accepts(run(exercise, function, trial.inputs))

    trials, previous = trials_of(exercise), sys.gettrace()
    function = defined(source, exercise.name)
    sys.settrace(count_lines if "while " in source else previous)
    try:
        return all(map(passes, trials))
    finally:
        sys.settrace(previous)


def main():
    total = passed = 0
    for name in sys.argv[1:] or catalogue.names():
        exercise = catalogue.find(name)
        for label, source in mutants(exercise):
            total += 1
            if survives(exercise, source):
                passed += 1
                print(
                    f"{name}: {label!r}\n    {survivors().get(name, {}).get(label, 'UNEXPLAINED')}"
                )
    print(f"{total} mutants: {total - passed} fail, and {passed} pass.")


if __name__ == "__main__":
    main()
