"""An exercise on paper: the sheet to hand out, and its answer key."""

from algorithms.core.show.figures import first_drawing
from orebench.report.document import Document, Listing, Section, step_blocks
from orebench.study.exercises import Exercise


def sheet(exercise: Exercise) -> Document:
    return Document(exercise.title, [_problem(exercise)])


def answer_key(exercise: Exercise) -> Document:
    main = [first_drawing(figure) for figure in list(exercise.result.figures.values())[:1]]
    solution = Section("Solution", [*step_blocks(exercise.steps), *main])
    return Document(f"{exercise.title}, answer key", [_problem(exercise), solution])


def _problem(exercise: Exercise) -> Section:
    return Section("Problem", [exercise.statement, Listing(exercise.data)])
