"""The servers for Python: start the interpreter once, and copy it for every case.

Run as `python python_server.py SCRIPT`. It speaks the protocol of protocol.h. As a
fork server it needs nothing else. As a snapshot server it loads interpreter.c.
"""

from __future__ import annotations

import atexit
import builtins
import contextlib
import ctypes
import gc
import os
import struct
import sys
import types

# Importing `typing` would give `collections.abc` to a script that has not imported it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# Worth importing once. Only those that the script names are imported.
PRELOADED = frozenset(
    "array bisect cmath collections copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math operator queue random re statistics string threading time "
    "typing".split()
)

# The same for packages that judges install, which take far longer to import.
PRELOADED_PACKAGES = frozenset(
    ["networkx", "numpy", "scipy", "sortedcontainers", "sympy"]
)
# What these import only once they need it.
LAZY_IMPORTS = {
    "most_common": "heapq",
    "fft": "numpy.fft",
    "linalg": "numpy.linalg",
    "random": "numpy.random",
    "unique": "numpy.ma",
}

# The interpreter imports these before it looks in a script's folder.
LOADED_AT_START = ("abc", "codecs", "encodings", "io")

# From protocol.h. A test in protocol.rs fails if they differ.
SERVER_VARIABLE = "DUIPAI_SERVER"
READY_BYTE = ord("!")
QUIT_EXIT_CODE = 70
FORK_REPORT_WORDS = 4
MAX_ARGUMENT_BYTES = 16384
LIBRARY_VARIABLE = "DUIPAI_SNAPSHOT_LIBRARY"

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


def names_in(code: types.CodeType) -> set[str]:
    """Gather the modules, globals and attributes that the code and its functions name."""
    inner = (it for it in code.co_consts if isinstance(it, types.CodeType))
    return set(code.co_names).union(*map(names_in, inner))


def preload(names: set[str], folder: str) -> None:
    """Import the well-known modules that the script names, so that no case has to.

    A file in the script's folder hides a standard module of the same name. If there
    is one, nothing is imported, since any module might import the hidden one.
    """
    standard = getattr(sys, "stdlib_module_names", PRELOADED)
    shadowed = modules_in(folder).intersection(PRELOADED_PACKAGES.union(standard))
    loaded = shadowed.intersection(sys.modules)
    if loaded:
        name = min(loaded)
        quit_server(f"{name} beside the script hides a module that the server needs")
    if shadowed:
        return
    known = PRELOADED | PRELOADED_PACKAGES
    wanted = [name for name in sorted(names) if name.partition(".")[0] in known]
    for name, module in LAZY_IMPORTS.items():
        if name in names and (module in PRELOADED or "numpy" in wanted):
            wanted.append(module)
    for module in wanted:
        # The script then meets the same error, or expects it.
        with contextlib.suppress(ImportError):
            __import__(module)
    if count_threads() > 1:
        quit_server("a module that the script imports starts a thread")


def reseed(names: set[str]) -> None:
    """Give each case random numbers of its own, as importing their module would have."""
    if not names.isdisjoint(("random", "numpy.random")):
        for module in ("random", "numpy.random"):
            if module in sys.modules:
                sys.modules[module].seed()


def receive(channel: int, size: int) -> bytes:
    """Read exactly `size` bytes, or exit if duipai has closed the socket."""
    data = b""
    while len(data) < size:
        part = os.read(channel, size - len(data))
        if not part:
            os._exit(0)
        data += part
    return data


def count_threads() -> int:
    """Count all threads on Linux, and elsewhere those that Python has started."""
    if sys.platform == "linux":
        return len(os.listdir("/proc/self/task"))
    return len(sys._current_frames())


def adopt_orphans() -> bool:
    """Make orphans our children, so that we notice them, if the system can."""
    prctl = getattr(ctypes.CDLL(None), "prctl", None)
    return prctl is not None and bool(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)


def is_held_open(reader: int, writer: int) -> bool:
    """Close a pipe that a case has inherited, and say whether another process still has it."""
    os.close(writer)
    os.set_blocking(reader, False)
    try:
        return bool(os.read(reader, 1))
    except BlockingIOError:
        return True
    finally:
        os.close(reader)


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def set_aside_objects() -> None:
    """Spare each case a collection that would write to every page with an object of ours."""
    gc.collect()
    if hasattr(gc, "freeze"):
        gc.freeze()


def serve_snapshots(descriptors: str, library: str) -> bytes:
    """Return at the start of every case, with its arguments."""
    serve = ctypes.CDLL(library).duipai_serve_snapshots
    arguments = ctypes.create_string_buffer(MAX_ARGUMENT_BYTES)
    set_aside_objects()
    size = serve(descriptors.encode(), arguments)
    return arguments.raw[:size] if size else b""


def serve_forks(channel: int) -> bytes:
    """Return in each forked copy, with the arguments of its case."""
    adopts_orphans = adopt_orphans()
    peak_units_per_kibibyte = 1024 if sys.platform == "darwin" else 1
    report_format = f"{FORK_REPORT_WORDS}Q"
    set_aside_objects()
    os.write(channel, bytes([READY_BYTE]))
    while True:
        (size,) = struct.unpack("Q", receive(channel, 8))
        arguments = receive(channel, size)
        witness = None if adopts_orphans else os.pipe()
        child = os.fork()
        if child == 0:
            os.close(channel)
            return arguments
        _, status, used = os.wait4(child, 0)
        cpu_microseconds = int((used.ru_utime + used.ru_stime) * 1e6)
        peak_kibibytes = used.ru_maxrss // peak_units_per_kibibyte
        has_left_processes = is_held_open(*witness) if witness else has_children()
        report = (status, cpu_microseconds, peak_kibibytes, has_left_processes)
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
        # A real exit collects once while all is alive, unless collection is off. That reorders the
        # objects, and so decides whether a text file is flushed before its buffer is closed.
        if gc.isenabled():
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
    descriptors = os.environ.pop(SERVER_VARIABLE)
    library = os.environ.pop(LIBRARY_VARIABLE, "")
    path = sys.argv[1]
    with open(path, "rb") as file:
        program = compile(file.read(), path, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    names = names_in(program)
    preload(names, sys.path[0])
    # The script is about to take the name `__main__`, and this module must stay alive.
    sys.modules["duipai_server"] = sys.modules["__main__"]
    server_modules = set(sys.modules)

    # A snapshot server is given the shared file's descriptor after that of its socket.
    if " " in descriptors:
        arguments = serve_snapshots(descriptors, library)
    else:
        arguments = serve_forks(int(descriptors))
    sys.argv = [path, *map(os.fsdecode, arguments.split(b"\0")[:-1])]
    reseed(names)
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
