"""Running a Spark job: sharing out the work, showing progress, and bringing errors home."""

import json
import re
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from more_itertools import constrained_batches
from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import RDD, SparkContext
from pyspark.errors.exceptions.captured import CapturedException
from tqdm import tqdm

from sddm.core.errors import MachineFault, SddmError, is_interrupt
from sddm.core.options import option
from sddm.spark.revisions import REVISIONS
from sddm.store.workdir import Workdir

RELEASE = f"{version('sddm')} (revisions {'.'.join(map(str, REVISIONS.values()))})"
LOG_SECONDS = 30  # between lines of progress, where stderr is a log and not a terminal
_JOB_GROUP = ("spark.jobGroup.id", "spark.job.description", "spark.job.interruptOnCancel")
_CARRIED = re.compile(r"sddm-error (\{.*\})")


def share_out(
    context: SparkContext, items: Sequence[Any], sizes: Sequence[int], most: int, waves: int = 1
) -> RDD:
    """Partitions of at most `most` in size, and `waves` for each core if there are items enough."""
    limit = min(most, sum(sizes) // (waves * context.defaultParallelism) + 1)
    batches = constrained_batches(range(len(items)), limit, None, sizes.__getitem__, strict=False)
    groups = [[items[index] for index in batch] for batch in batches]
    return context.parallelize(groups, len(groups)).flatMap(iter)


def task(function: Callable[..., Iterable[Any]], workdir: Workdir, *arguments: Any) -> Any:
    """`function(items, *arguments)` for `mapPartitions`. Its errors reach the driver whole."""
    return partial(_run_task, function, workdir, RELEASE, arguments)


def _run_task(
    function: Any, workdir: Workdir, release: str, arguments: tuple[Any, ...], items: Iterable[Any]
) -> Iterator[Any]:
    try:
        if release != RELEASE:
            raise SddmError(
                f"the driver has sddm {release} and an executor has {RELEASE}; "
                "pack the environment again"
            )
        if not workdir.is_visible():
            raise SddmError(
                f"an executor cannot see the workdir {workdir.root}; on a cluster it must "
                "be a URI such as hdfs://..., or a folder that every machine mounts"
            )
        yield from function(items, *arguments)
    except (SddmError, OSError) as error:
        # Raised, not returned, so that Spark tries again on another machine.
        fault = {"message": str(error), "machine": isinstance(error, OSError)}
        raise RuntimeError(f"sddm-error {json.dumps(fault)}") from None


def collect(
    results: RDD, title: str, extra: int = 0, extra_done: Callable[[], int] = int
) -> list[Any]:
    """Run the job. Its progress is its tasks, and `extra` steps that long tasks report."""
    group, tracker = uuid.uuid4().hex, results.context.statusTracker()
    before = {key: results.context.getLocalProperty(key) for key in _JOB_GROUP}
    results.context.setJobGroup(group, title)

    def progress() -> tuple[int, int]:
        jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(group)))
        stages = [s for job in jobs for s in map(tracker.getStageInfo, job.stageIds) if s]
        total = sum(stage.numTasks for stage in stages) + extra
        return min(total, sum(s.numCompletedTasks for s in stages) + extra_done()), total or 1

    ended = threading.Event()
    watcher = threading.Thread(target=_show, args=(title, progress, ended), daemon=True)
    watcher.start()
    try:
        return results.collect()
    except Py4JJavaError as error:
        raise _plain(error.java_exception.toString(), title) from None
    except CapturedException as error:  # what the same becomes once there is a SparkSession
        raise _plain(str(error.__context__ or error), title) from None
    except Py4JError as error:
        if is_interrupt(error):
            raise KeyboardInterrupt from None
        raise MachineFault(f"{title}: Spark's JVM died; run again to resume") from None
    finally:
        ended.set()
        watcher.join()
        with suppress(Py4JError, OSError):
            for key, value in before.items():  # the context may be the caller's
                results.context.setLocalProperty(key, value)  # type: ignore[arg-type]


def _plain(report: str, title: str) -> SddmError:
    if carried := _CARRIED.findall(report):
        fault = json.loads(carried[-1])
        if fault["machine"]:
            return MachineFault(f"{title}: {fault['message']}; mend that, and run again to resume")
        return SddmError(fault["message"])
    if lack := re.search(r"(No module named|Cannot run program|\[PYTHON_VERSION_MISM).*", report):
        return MachineFault(
            f"{title} failed in Spark: {lack[0].rstrip('.')}; the executors need this Python and "
            "sddm, which scripts/pack_environment.py packs"
        )
    advice = f"run again to resume; {option('verbose', True)} or spark.log.level=INFO shows the log"
    lines = report.partition("Driver stacktrace")[0].splitlines()
    causes = [line for line in lines if re.match(r"\S.*(Error|Exception)", line)]
    cause = (causes or lines)[-1].rpartition("most recent failure: ")[2]
    return MachineFault(f"{title} failed in Spark: {cause.rstrip('.')}; {advice}")


def _show(title: str, progress: Callable[[], tuple[int, int]], ended: threading.Event) -> None:
    terminal = sys.stderr.isatty()
    layout = "{desc}: {percentage:3.0f}% " + "|{bar}| " * terminal + "{elapsed}, {remaining} left"
    meter = partial(tqdm.format_meter, prefix=title, bar_format=layout)
    with tqdm(desc=title, total=1, bar_format=layout, leave=False, disable=not terminal) as bar:
        elapsed, pause = 0.0, 1.0 if terminal else LOG_SECONDS
        while not ended.wait(pause):
            elapsed += pause
            with suppress(Py4JError, OSError):  # the job itself will report a dead JVM
                bar.n, bar.total = progress()
                bar.refresh()
                if not terminal:
                    print(meter(bar.n, bar.total, elapsed), file=sys.stderr, flush=True)
