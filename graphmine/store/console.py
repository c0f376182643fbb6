"""Run the analyst's own Cypher, and turn what comes back into plain values."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

import neo4j
import pandas as pd
from neo4j import graph as entities
from neo4j import time

from graphmine.errors import GraphmineError
from graphmine.store.database import Database
from graphmine.store.queries import cypher, saved_queries

MAX_CHARACTERS = 100_000
MAX_ROWS = 1_000_000


def query_text(query: str) -> str:
    """Return the Cypher itself, or that of the saved query with this name."""
    if len(query) > MAX_CHARACTERS:
        raise GraphmineError(
            f"A query has at most {MAX_CHARACTERS:,} characters. Give long lists as parameters."
        )
    name = query.strip().removesuffix(".cypher")
    if not re.fullmatch(r"[\w/-]*", name):
        return query
    names = saved_queries()
    if found := [saved for saved in names if name in (saved, saved.rpartition("/")[2])]:
        return cypher(found[0])
    raise GraphmineError(f"There is no saved query {name!r}. They are: {', '.join(names)}.")


def run_query(
    database: Database, text: str, parameters: Mapping[str, Any], write: bool, external: bool
) -> pd.DataFrame:
    with database.session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
        # Read mode is only a routing hint on some servers, so the plan is asked for too.
        bare = re.sub(r"(?i)^\s*(EXPLAIN|PROFILE)\b", "", text)
        planned = session.run(f"EXPLAIN {bare}", dict(parameters)).consume()
        if not write and planned.query_type != "r":
            raise GraphmineError("That query would change the database. Add --write to let it.")
        if not external and _reaches_out(planned.plan or {}):
            raise GraphmineError(
                "That query has LOAD CSV or a plug-in's procedure, which can open a file or a URL. "
                "Add --external to let it."
            )
        # In a transaction of its own, a refused query is rolled back.
        with session.begin_transaction() as transaction:
            result = transaction.run(text, dict(parameters))
            rows = [[_plain(value) for value in record] for record in islice(result, MAX_ROWS)]
            if result.peek():
                raise GraphmineError(
                    f"That query gives over {MAX_ROWS:,} rows, the limit. "
                    "Add LIMIT, or use `export`."
                )
            return pd.DataFrame(rows, columns=list(result.keys()))


def _reaches_out(plan: dict[str, Any]) -> bool:
    """Neo4j counts these as reading, though a URL can carry the graph's contents away."""
    operator = plan.get("operatorType", "").partition("@")[0]
    own = str(plan.get("args", {}).get("Details")).startswith(("db.", "dbms."))
    return (
        operator == "LoadCSV"
        or (operator == "ProcedureCall" and not own)
        or any(map(_reaches_out, plan.get("children", ())))
    )


def _plain(value: Any) -> Any:
    match value:
        case entities.Node() | entities.Relationship():
            return {key: _plain(v) for key, v in value.items() if not isinstance(v, bytes)}
        case entities.Path():
            return list(map(_plain, value.nodes))
        case time.DateTime():
            return value.to_native()
        case time.Date() | time.Time() | time.Duration():
            return value.iso_format()
        case bytes():
            return value.hex()
        case dict():
            return {key: _plain(v) for key, v in value.items()}
        case list():
            return list(map(_plain, value))
    return value
