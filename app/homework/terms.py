"""The terms on which homework is set: its title, when it is due, and how it is marked."""

from app.homework.class_list import Line
from app.homework.records import Feedback
from app.runs.setup import Strict


class Terms(Strict):
    title: Line = "Homework"
    feedback: Feedback = "at_once"
