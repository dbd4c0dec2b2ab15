"""`summary` and `activity`, in the terminal and in a chat. Both only read."""

import json
import sys
from argparse import Namespace

from ...rulings import RulingError
from ...text import printable
from ..activity import Filter, activity, parse_since
from ..hermes import Hermes
from ..pipes import quiet_pipe
from ..rulings.reviewing import SHOWN_IN_CHAT, listing_text
from ..rulings.slash_flags import first_word, last_flags
from ..summary import summary, summary_text

USAGE = (
    "Usage: /upheld summary [--since 7d] | activity [--since 7d] [--kind KIND] [--limit N] [--board BOARD]"
)


@quiet_pipe
def run(hermes: Hermes, args: Namespace) -> int:
    try:
        since = None if args.since is None else parse_since(args.since)
        if args.upheld_command == "summary":
            found = summary(hermes, since)
            print(json.dumps(found, indent=2) if args.json else printable(summary_text(found)))
            return 0
        listing = activity(hermes, Filter(since, args.kind, args.board), limit=args.limit)
    except RulingError as error:
        print(printable(f"upheld: {error}"), file=sys.stderr)
        return 2
    print(json.dumps(listing.rows, indent=2) if args.json else printable(listing_text(listing)))
    for problem in listing.problems:
        print(printable(f"upheld: {problem}"), file=sys.stderr)
    return 0


def slash(hermes: Hermes, raw_args: str) -> str:
    verb, rest = first_word(raw_args)
    rest, flags = last_flags(rest, ("since", "kind", "limit"))
    limit, is_summary = flags.get("limit", str(SHOWN_IN_CHAT)), verb.lower() == "summary"
    if rest or not limit.isdecimal() or len(limit) > 9 or (is_summary and flags.keys() - {"since"}):
        return USAGE
    try:
        since = parse_since(flags["since"]) if "since" in flags else None
        if is_summary:
            return printable(summary_text(summary(hermes, since), in_chat=True))
        kinds = flags["kind"].split(",") if "kind" in flags else ()
        listing = activity(hermes, Filter(since, kinds, flags.get("board")), limit=int(limit))
    except RulingError as error:
        return printable(f"Error: {error}")
    return printable("\n\n".join([listing_text(listing, in_chat=True), *listing.problems]))
