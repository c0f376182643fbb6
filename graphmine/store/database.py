"""A connection to Neo4j that runs the queries in cypher/ and fails in plain words."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import neo4j
import pandas as pd
from neo4j import exceptions

from graphmine.errors import FaultError, GraphmineError
from graphmine.store.queries import cypher

Row = dict[str, Any]

# Otherwise Python prints each of the driver's retries before our one message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

# A database that could not write its log, as on a full disk, stays closed until it is restarted.
_FAILED = ("Neo.DatabaseError.Transaction.", "Neo.TransientError.General.DatabaseUnavailable")


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None
    if_down: str
    """The way on, for a server that does not answer."""
    if_refused: str
    """The way on, for a wrong password."""
    after_failure: Callable[[], str] | None = None
    """Clears away a server of our own that has failed, and gives a way on in place of `if_down`."""


class Database:
    def __init__(self, address: Address, patience: float = 0) -> None:
        """Connect, allowing a server that has only just started `patience` seconds to answer."""
        self.address = address
        with self._plain_errors():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                connection_timeout=10,
                max_transaction_retry_time=3,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._await_answer(time.monotonic() + patience)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        with self.session(neo4j.READ_ACCESS) as session:
            return session.execute_read(_rows, cypher(query), parameters)

    def read_frame(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        with self.session(neo4j.READ_ACCESS) as session:
            return session.execute_read(_frame, cypher(query), parameters)

    def read_columns(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """Read a query that returns one row of lists, which is many times quicker than rows."""
        return pd.DataFrame(self.read(query, **parameters)[0])

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query in one transaction. The driver may run it twice, so it must bear that."""
        with self.session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(_rows, cypher(query), parameters)

    def write_batches(self, query: str, rows: Sequence[Any], size: int = 5000) -> None:
        for start in range(0, len(rows), size):
            self.write(query, rows=rows[start : start + size])

    @contextmanager
    def session(self, access: str) -> Iterator[neo4j.Session]:
        with (
            self._plain_errors(),
            _interruptible(),
            self._driver.session(
                database=self.address.database,
                default_access_mode=access,
                # In a cluster, a read must see the writes before it.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            yield session

    def _await_answer(self, deadline: float) -> None:
        while True:
            try:
                return self._driver.verify_connectivity()
            except exceptions.ServiceUnavailable, exceptions.TransientError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        server = f"Neo4j at {self.address.uri}"
        try:
            yield
        except exceptions.Neo4jError as error:
            if str(error.code).endswith((".Unauthorized", ".AuthenticationRateLimit")):
                raise GraphmineError(
                    f"{server} refused the user name or password. {self.address.if_refused}"
                ) from error
            if str(error.code).startswith(_FAILED):
                cause = str(error.message).partition(":")[0]
                raise self._fault(f"{server} has failed ({cause})") from error
            passing = isinstance(error, exceptions.TransientError | exceptions.DatabaseError)
            kind = FaultError if passing else GraphmineError
            raise kind(f"{server} answered: {error.message}") from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise FaultError(
                f"{server} does not answer ({cause}). {self.address.if_down}"
            ) from error
        except exceptions.DriverError as error:
            raise FaultError(f"Cannot use {server}: {error}") from error

    def _fault(self, what: str) -> FaultError:
        mend = self.address.after_failure
        return FaultError(f"{what}. {mend() if mend else self.address.if_down}")


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl-C in the middle of a read can make the driver's rollback fail. It is still Ctrl-C."""
    try:
        yield
    except Exception as error:
        earlier = error.__context__
        while earlier and not isinstance(earlier, KeyboardInterrupt):
            earlier = earlier.__context__
        if earlier:
            raise KeyboardInterrupt from error
        raise


def _rows(transaction: neo4j.ManagedTransaction, text: str, parameters: Row) -> list[Row]:
    result = transaction.run(text, parameters)
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def _frame(transaction: neo4j.ManagedTransaction, text: str, parameters: Row) -> pd.DataFrame:
    result = transaction.run(text, parameters)
    return pd.DataFrame(list(map(tuple, result)), columns=list(result.keys()))
