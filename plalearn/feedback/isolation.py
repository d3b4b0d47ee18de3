"""Keep a crash of Python itself away from the notebook. Nothing here judges."""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Callable


def isolated[T](work: Callable[[], T], seconds: float) -> T | None:
    """Do the work in a copy of this process, and return None if the copy dies.

    It is killed after so many processor seconds. Only Linux, which Binder and Colab
    run, copies a process safely; elsewhere the work is done in this one.
    """
    if sys.platform != "linux":
        return work()
    reader, writer = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # that a kernel has other threads
        child = os.fork()
    if child == 0:
        try:
            faulthandler.disable()
            for timer, alarm, delay in (
                (signal.ITIMER_PROF, signal.SIGPROF, seconds),
                (signal.ITIMER_REAL, signal.SIGALRM, 20 * seconds),  # if it only waits
            ):
                signal.signal(alarm, signal.SIG_DFL)
                signal.setitimer(timer, min(delay, 1e6))
            with os.fdopen(writer, "wb") as pipe:
                try:
                    pickle.dump(work(), pipe)
                except Exception:  # our own fault, which must not pass for a crash
                    pickle.dump(RuntimeError(traceback.format_exc()), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with os.fdopen(reader, "rb") as pipe:
            sent = pipe.read()
    finally:  # on Ctrl-C too
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    answer: T | RuntimeError | None = pickle.loads(sent) if sent else None
    if isinstance(answer, RuntimeError):
        raise answer
    return answer
