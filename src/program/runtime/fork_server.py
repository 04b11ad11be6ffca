"""The fork server for Python: start the interpreter once, and fork it for every case.

Run as `python fork_server.py SCRIPT`. It speaks the protocol of protocol.h.
"""

from __future__ import annotations

import atexit
import builtins
import ctypes
import gc
import os
import struct
import sys
import types
from typing import NoReturn

# Worth importing once, and importing them early changes nothing that a script can depend on.
PRELOADED = frozenset(
    "array bisect cmath collections copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math operator queue random re statistics string threading time "
    "typing".split()
)

# The interpreter imports these before it looks in a script's folder.
LOADED_AT_START = ("abc", "codecs", "encodings", "io")

# From protocol.h. A test in protocol.rs fails if they differ.
SERVER_VARIABLE = "DUIPAI_SERVER"
READY_BYTE = ord("!")
QUIT_EXIT_CODE = 70
FORK_REPORT_WORDS = 4

PR_SET_CHILD_SUBREAPER = 36
# What the interpreter exits with if it cannot flush the standard streams.
FLUSH_FAILED_CODE = 120
IS_CPYTHON = sys.implementation.name == "cpython"


def quit_server(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(QUIT_EXIT_CODE)


def modules_in(folder: str) -> set[str]:
    """Name the modules in a folder that an import would prefer to standard ones."""
    names = set()
    for entry in os.listdir(folder):
        name, dot, suffix = entry.partition(".")
        is_module = suffix in ("py", "pyc") or entry.endswith(".so")
        is_package = not dot and any(
            os.path.isfile(os.path.join(folder, entry, start))
            for start in ("__init__.py", "__init__.pyc")
        )
        if is_module or is_package:
            names.add(name)
    return names.difference(sys.builtin_module_names, LOADED_AT_START)


def preload(program: types.CodeType, folder: str) -> None:
    """Import the standard modules that the script names, so that no case has to.

    A file in the script's folder hides a standard module of the same name. If there
    is one, nothing is imported, since any module might import the hidden one.
    """
    standard = getattr(sys, "stdlib_module_names", PRELOADED)
    shadowed = modules_in(folder).intersection(standard)
    loaded = shadowed.intersection(sys.modules)
    if loaded:
        name = min(loaded)
        quit_server(f"{name} beside the script hides a module that the server needs")
    if shadowed:
        return
    for name in PRELOADED.intersection(program.co_names):
        __import__(name)


def receive(channel: int, size: int) -> bytes:
    """Read exactly `size` bytes, or exit if duipai has closed the socket."""
    data = b""
    while len(data) < size:
        part = os.read(channel, size - len(data))
        if not part:
            os._exit(0)
        data += part
    return data


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve(channel: int) -> list[str]:
    """Return in each forked copy, with the arguments of its case."""
    # Orphans become our children, so that we notice them.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    report_format = f"{FORK_REPORT_WORDS}Q"
    if hasattr(gc, "freeze"):
        # A collection that visited our objects would copy every page that they are on.
        gc.collect()
        gc.freeze()
    os.write(channel, bytes([READY_BYTE]))
    while True:
        (size,) = struct.unpack("Q", receive(channel, 8))
        arguments = receive(channel, size)
        child = os.fork()
        if child == 0:
            os.close(channel)
            return [os.fsdecode(word) for word in arguments.split(b"\0")[:-1]]
        _, status, used = os.wait4(child, 0)
        cpu_microseconds = int((used.ru_utime + used.ru_stime) * 1e6)
        report = (status, cpu_microseconds, used.ru_maxrss, has_children())
        os.write(channel, struct.pack(report_format, *report))


def exit_code(request: SystemExit) -> int:
    """Do as the interpreter does with the argument of `sys.exit`."""
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 255
    print(request.code, file=sys.stderr)
    return 1


def flush(*streams: object) -> bool:
    """Say whether all went well. A script may have put anything in `sys.stdout`."""
    try:
        for stream in streams:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()  # type: ignore[attr-defined]
    except Exception:  # noqa: BLE001
        return False
    return True


def has_finalizers() -> bool:
    """Say whether dropping what the script made could have an effect, as with an open file."""
    return any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))


def shut_down(server_modules: set[str], code: int) -> NoReturn:
    """Take those steps of the interpreter's exit that a script can see. The rest is slow."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not flush(sys.stdout, sys.stderr):
        code = FLUSH_FAILED_CODE
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    # Files left open are written out when they are dropped. PyPy does not promise that.
    if IS_CPYTHON and has_finalizers():
        # As at a real exit, a first collection puts each file ahead of its buffer in the queue.
        gc.collect()
        if len(sys.modules) > len(server_modules):
            for name in sys.modules.keys() - server_modules:
                del sys.modules[name]
        del sys.modules["__main__"]
        gc.collect()
    flush(sys.stdout, sys.stderr)
    os._exit(code)


def new_main_module(path: str) -> types.ModuleType:
    module = types.ModuleType("__main__")
    vars(module).update(
        __file__=path, __builtins__=builtins, __cached__=None, __annotations__={}
    )
    return module


def main() -> None:
    channel = int(os.environ.pop(SERVER_VARIABLE))
    path = sys.argv[1]
    with open(path, "rb") as file:
        program = compile(file.read(), path, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    preload(program, sys.path[0])
    # The script is about to take the name `__main__`, and this module must stay alive.
    sys.modules["duipai_fork_server"] = sys.modules["__main__"]
    server_modules = set(sys.modules)

    sys.argv = [path, *serve(channel)]
    # Made after the freeze, so that `shut_down` can collect it.
    sys.modules["__main__"] = new_main_module(path)
    code = 0
    try:
        exec(program, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as request:
        code = exit_code(request)
    except BaseException as error:  # noqa: BLE001
        code = 1
        # The first frame is this function's, which a fresh process would not show.
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
    shut_down(server_modules, code)


if __name__ == "__main__":
    main()
