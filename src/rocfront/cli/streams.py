"""Standard streams that never fail, so that files and exit codes do not depend on who listens."""

import errno
import io
import os
import sys
from typing import Any


class Outlet(io.FileIO):
    """Drops what cannot be written. ``fault`` says why, unless the reader has merely left."""

    fault: str | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Windows reports a closed pipe as an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                self.fault = error.strerror
            return len(data)


def forgiving_streams() -> Outlet | None:
    """Put an outlet under each stream that is no terminal, and return that of standard output."""
    outlets = {}
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(Outlet(os.devnull, "w"), errors="replace"))
        elif stream is getattr(sys, f"__{name}__"):
            if not stream.isatty():
                outlets[name] = Outlet(stream.fileno(), "w", closefd=False)
                stream = io.TextIOWrapper(io.BufferedWriter(outlets[name]), stream.encoding)
                setattr(sys, name, stream)
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    return outlets.get("stdout")
