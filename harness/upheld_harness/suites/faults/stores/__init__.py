"""Every store that a job's own functions write."""

from ..store import Store
from .claims import CallRecords, FlagLogs, SentBack
from .clients import Bindings, ClientRecords
from .corrections import ImportedRules, Ledgers, Rules, VerifiedTasks
from .owners import MovedBoards, MovedProfiles
from .reviews import HeldCalls, Labels
from .rulings import AmendedRulings, ImportedRulings, MergedRulings, Observations, Rulings, Vetoes

__all__ = ["STORES"]

STORES: tuple[Store, ...] = (
    Rulings(),
    AmendedRulings(),
    MergedRulings(),
    Vetoes(),
    Observations(),
    ImportedRulings(),
    Rules(),
    VerifiedTasks(),
    Ledgers(),
    HeldCalls(),
    Labels(),
    ImportedRules(),
    CallRecords(),
    SentBack(),
    FlagLogs(),
    ClientRecords(),
    Bindings(),
    MovedProfiles(),
    MovedBoards(),
)
