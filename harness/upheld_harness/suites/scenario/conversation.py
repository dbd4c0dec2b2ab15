"""Piecing together, from the provider's requests, what one worker or chat was told."""

from collections.abc import Sequence

from .transcript import Message, Worker


class Conversation:
    def __init__(self, typed: Sequence[str] = ()) -> None:
        """`typed` is what the person says, if this is a chat."""
        self.record = Worker()
        self._typed = tuple(line.strip() for line in typed)
        self._latest_turn: list[Message] = []
        """The session up to the message that started the latest turn."""
        self._finished = 0
        """How many of the recorded messages belong to earlier turns."""

    def follow(self, messages: list[Message]) -> bool:
        """Record a request's messages. False if they are a subagent's, whose session starts differently."""
        if not self._typed:
            if self.record.messages[:1] not in ([], messages[:1]):
                return False
            self.record.messages = messages
            return True
        # After /new a chat starts differently too, but with the person's words.
        own = self._latest_turn[:1] in ([], messages[:1]) or messages[0].text.startswith(self._typed)
        if own:
            self._follow_chat(messages)
        return own

    def _follow_chat(self, messages: list[Message]) -> None:
        """Turn by turn, which leaves out the past of a resumed session and keeps what came before /new."""
        start = max((index for index, message in enumerate(messages) if message.role == "user"), default=0)
        answered = len(self.record.messages) > self._finished + 1
        said_again = answered and start == len(messages) - 1
        if said_again or messages[: start + 1] != self._latest_turn:
            self._latest_turn, self._finished = messages[: start + 1], len(self.record.messages)
        self.record.messages = self.record.messages[: self._finished] + messages[start:]
