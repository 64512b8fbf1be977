"""Letting threads through a step one at a time, in the order of their work."""

from collections.abc import Iterator
from concurrent.futures import Future

from cooc.base.records import record


@record
class Turn:
    """A block's place in the queue for a shared table. If it fails, so do all behind it."""

    before: Future[None]
    own: Future[None]

    def __enter__(self) -> None:
        self.before.result()

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None:
            self.own.set_result(None)

    def forfeit(self, error: BaseException) -> None:
        if not self.own.done():
            self.own.set_exception(error)


def queue() -> Iterator[Turn]:
    before: Future[None] = Future()
    before.set_result(None)
    while True:
        turn = Turn(before, Future())
        yield turn
        before = turn.own
