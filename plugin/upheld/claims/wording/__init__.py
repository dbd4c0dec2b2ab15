"""What a reply claims. The words that it looks for are in `../words/`.

sentences  the reply as sentences in the agent's own voice
passing    "the tests pass", with `subjects` for which check is meant
actions    "I pushed it", with `speaker` for who did it
hedges     whether either is stated as fact
"""

from .reply import Reply

__all__ = ["Reply"]
