"""Long lists of words read best as running text."""


def wordlist(text: str) -> frozenset[str]:
    return frozenset(text.split())
