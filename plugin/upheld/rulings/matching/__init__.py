"""Does a ruling settle this question? An offline stage always, and a judge for what it leaves undecided."""

from .judge import AskModel, consult_judge
from .match import Candidate, Match, Outcome
from .offline import MAX_REASON, Matcher

__all__ = ["MAX_REASON", "AskModel", "Candidate", "Match", "Matcher", "Outcome", "consult_judge"]
