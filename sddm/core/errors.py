"""The errors that users see, each with the exit code by which a scheduler tells it apart."""

from typing import Self


class SddmError(Exception):
    """A fault that the user can mend. The message says what is wrong, where, and what to do."""

    exit_code = 1

    def at(self, where: str) -> Self:
        """The same fault, with its file or line."""
        return type(self)(f"{where}: {self}")


class TooManyRejects(SddmError):
    """The corpus lost more sentences than `max_rejected` allows."""

    exit_code = 3


class MachineFault(SddmError):
    """Java, Spark or a disk failed. The input may be sound, and the next run resumes."""

    exit_code = 4


class WorkdirBusy(SddmError):
    """Another run holds the workdir."""

    exit_code = 75  # EX_TEMPFAIL


class Interrupted(SddmError):
    """Ctrl-C, or a scheduler's SIGTERM."""

    exit_code = 130


def is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C, or what went wrong in clearing up after it: py4j often fails at that."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or is_interrupt(error.__context__)
    )


def as_fault(error: BaseException) -> SddmError:
    """What a run that ends in this error is reported as."""
    if is_interrupt(error):
        return Interrupted("interrupted; run again to resume")
    if isinstance(error, OSError):
        return MachineFault(f"{error}; mend that, and run again to resume")
    return error if isinstance(error, SddmError) else SddmError(repr(error))
