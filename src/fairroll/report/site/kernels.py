"""The Python kernels that run the chapters' code."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from myst_nb.core.execute import inline

from fairroll.files import write_text


@contextmanager
def own_kernels() -> Iterator[None]:
    """Run chapters with this Python, whatever kernels and start-up files the user has."""
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    # Chapters that run at once would otherwise fight over one history database.
    launch += ["--HistoryManager.enabled=False", "--log-level=ERROR"]
    spec = {"argv": launch, "display_name": "Python 3", "language": "python"}
    with tempfile.TemporaryDirectory() as home:
        write_text(Path(home, "kernels/python3/kernel.json"), json.dumps(spec))

        class Client(inline.ModifiedNotebookClient):  # type: ignore[misc]
            def create_kernel_manager(self) -> Any:
                manager = super().create_kernel_manager()
                self.shutdown_kernel, self.on_cell_error = "immediate", _report
                # Kernels that start together can pick the same TCP port. Socket files cannot clash.
                if os.name == "posix" and len(home) < 80:
                    manager.transport, manager.ip = "ipc", f"{home}/{os.getpid()}"
                return manager

        # MyST-NB has no setting for how it reaches a kernel.
        with (
            patch.dict(os.environ, JUPYTER_PATH=home, IPYTHONDIR=home),
            patch.object(inline, "ModifiedNotebookClient", Client),
        ):
            yield


def _report(cell: Any, execute_reply: Any, **_: Any) -> None:
    error = execute_reply["content"]
    print(f"{error['ename']}: {error['evalue']}\nin:\n{cell.source}", file=sys.stderr)
