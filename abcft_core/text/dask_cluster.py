"""A Dask cluster as the `Executor` that embeds. Dask is an optional extra."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from abcft_core.errors import AbcftError

_RESUME = "Start again: it goes on from where it was."


@contextmanager
def dask_executor(address: str, timeout: float = 30) -> Iterator[Executor]:
    """The scheduler gives the tasks of a worker that dies to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError:
        raise AbcftError('A scheduler needs Dask: pip install "abcft[dask]".') from None
    try:
        get_address_host_port(address)  # A client that fails on its form hangs when it is closed.
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AbcftError(f"No Dask scheduler answers at {address!r}. Check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout)
        except TimeoutError:
            raise AbcftError(f"The scheduler at {address!r} has no workers. Start some.") from None
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise AbcftError(f"Workers keep dying. Give each 2 GB of memory. {_RESUME}") from error
        except CancelledError as error:
            raise AbcftError(f"The scheduler dropped the work. {_RESUME}") from error
