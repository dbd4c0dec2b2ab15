"""Rules across profiles: each profile's store, and the profiles that a rule does not reach."""

from collections.abc import Sequence

from ...corrections.rulebook import Added, is_shared
from ...corrections.store import Store
from ..hermes import Hermes
from ..profiles import profile_owners, profiles, settle


def store_of(hermes: Hermes, profile: str) -> Store:
    """Changes through it also reach the copy that the profile carries."""
    return Store(hermes.store(), profile, lambda: settle(profile_owners(hermes), profile))


def unreached(hermes: Hermes, added: Sequence[Added]) -> list[str]:
    """Notes for the person who has just taught these rules."""
    others = [each for each in profiles(hermes).values() if each.name != hermes.profile()]
    own = [rule for rule, _ in added if not is_shared(rule.id)]
    notes = []
    if lacking := [each.name for each in others if store_of(hermes, each.name).rulebook.lacks(own)]:
        notes.append(
            f"this holds in profile {hermes.profile()}, and does not reach {', '.join(lacking)}."
            " Teach it with --all-profiles to reach every profile"
        )
    without = [each.name for each in others if not each.runs_plugin() or each.has_old_plugin()]
    if without and not own:
        notes.append(
            f"it does not reach {', '.join(without)} until this plugin runs there: run `upheld install`"
        )
    return notes
