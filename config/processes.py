import gc
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def wait_until(condition: Callable[[], bool], *, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def interrupt_on_stop_signals() -> None:
    """Makes SIGTERM and a closed terminal unwind the stack as Ctrl-C does."""
    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, _interrupt)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For cleaning up, which a second Ctrl-C must not cut short."""
    previous = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _interrupt(number: int, _frame: object) -> None:
    # One Ctrl-C often arrives twice: from the terminal, and passed on by make or a shell.
    for stop_signal in STOP_SIGNALS:
        signal.signal(stop_signal, signal.SIG_IGN)
    raise KeyboardInterrupt(number)


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Parsing makes many objects that live briefly. At Python's default, collecting them and
    rereading the loaded modules takes a tenth of an import's time."""
    gc.set_threshold(50_000)
    yield
    gc.freeze()


def load_django_for_work() -> None:
    """For a process that makes links and answers no requests, and so can do without the API."""
    with loading_for_good():
        import django
        from django.urls import set_urlconf

        django.setup()
        set_urlconf("config.page_urls")
