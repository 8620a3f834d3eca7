"""Decodes examples, going on past those that are bad."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from loky import cpu_count

from edge_sign.arrays import Rgb
from edge_sign.dataset.example import Example, Fault
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note, track

T = TypeVar("T")
_CHUNK = 16
_WORTH_A_THREAD = 100  # examples
_MOST_THREADS = 8  # beyond this they wait for the interpreter's lock


def readable(examples: Iterable[Example]) -> Iterator[tuple[Example, Rgb]]:
    """Each example with its pixels. One that cannot be read is named and left out."""
    for example in examples:
        try:
            yield example, example.picture()
        except EdgeSignError as error:
            note(f"Left out: {error}")


def workers_for(examples: int) -> int:
    return min(cpu_count(), _MOST_THREADS, 1 + examples // _WORTH_A_THREAD)


def examine(
    examples: Sequence[Example],
    workers: Sequence[Callable[[Example, Rgb], T]],
    faults: list[Fault],
    title: str | None = None,
) -> Iterator[tuple[Example, T]]:
    """Each example, in order, with what a worker made of its pixels. The unreadable join `faults`.

    There is a thread for each worker, and no worker is ever called by two at once.
    """
    results = _in_parallel(examples, workers)
    for result in track(results, title, len(examples)) if title else results:
        if isinstance(result, Fault):
            faults.append(result)
        else:
            yield result


def _in_parallel(
    examples: Sequence[Example], workers: Sequence[Callable[[Example, Rgb], T]]
) -> Iterator[tuple[Example, T] | Fault]:
    idle: SimpleQueue[Callable[[Example, Rgb], T]] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def work(chunk: Sequence[Example]) -> list[tuple[Example, T] | Fault]:
        worker = idle.get()
        try:
            return [_examined(example, worker) for example in chunk]
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(len(workers)) as threads:
        pending: deque[Future[list[tuple[Example, T] | Fault]]] = deque()
        for start in range(0, len(examples), _CHUNK):
            pending.append(threads.submit(work, examples[start : start + _CHUNK]))
            if len(pending) > len(workers):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _examined(example: Example, worker: Callable[[Example, Rgb], T]) -> tuple[Example, T] | Fault:
    try:
        picture = example.picture()
    except EdgeSignError as error:
        return Fault(example.name, str(error))
    return example, worker(example, picture)
