"""Forks a started interpreter for each case. `exec/linux/fork_server.rs` is the other end, and explains the messages.

Python imports this file as `sitecustomize`, and goes on to compile the program as it would after a cold start. The server
runs in a profiling hook, just before the program's first instruction. A child returns from that hook, so there is no frame
of ours below the program.

A child's cost is mostly the pages that it writes to, which even reading an object does, so it is left little to do.
"""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

# Importing these leaves nothing that two cases could share. `random` seeds itself again after a fork.
PRELOADED = (
    "__future__ array bisect collections copy dataclasses datetime decimal enum fractions functools heapq io itertools "
    "json math operator queue random re statistics string threading typing"
)
# The last version on which the quick exit has been tested.
NEWEST_KNOWN = (3, 14)
# A longer run gains nothing by a quick exit, and may have too many objects to look through.
SHORT_RUN = 0.02
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER = 1, 22, 36
SECCOMP_MODE_FILTER = 2
MAX_ARGUMENTS = 4096
WAIT_FOR_ANY_KIND = 0x40000000
KEPT: "list[object]" = []


def restore_paths() -> "list[str]":
    """Undoes what led Python here. Returns the folders of the program's own modules, which are not yet searched."""
    here = os.path.dirname(__file__)
    sys.path.remove(here)
    sys.path_importer_cache.pop(here, None)
    del os.environ["LD_BIND_NOW"]
    os.environ["PYTHONPATH"] = os.environ.pop("JUDGE_PYTHONPATH")
    this = sys.modules.pop(__name__)
    KEPT.append(this)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this
    site = vars(sys.modules["site"])
    if site["ENABLE_USER_SITE"]:
        site["execusercustomize"]()
        site["execusercustomize"] = lambda: None
    return [folder for folder in os.environ["PYTHONPATH"].split(os.pathsep) if folder]


def preload(main: str, source: str) -> "dict[str, object]":
    """Imports what the program is sure to import, and returns the globals of the code that a case starts in.

    None of the program's own code runs.
    """
    lines = source.split("\n")
    statements = [line.replace(",", " ").split() for line in lines if line.startswith(("import ", "from "))]
    names = [name for words in statements for name in (words[1:2] if words[0] == "from" else words[1:])]
    for name in names:
        if name in PRELOADED.split():
            __import__(name)
    if os.environ.pop("JUDGE_IS_FUNCTION", None):
        from importlib.machinery import PathFinder
        from importlib.util import module_from_spec

        # Its folder is not searched, so that nothing else can come from there.
        spec = PathFinder.find_spec("judge_runner", [os.path.dirname(main)])
        assert spec and spec.loader
        spec.loader.exec_module(sys.modules.setdefault(spec.name, module_from_spec(spec)))
        return vars(sys.modules[spec.name])
    return vars(sys.modules["__main__"])


def hides_loaded_module(folders: "list[str]") -> bool:
    names = {entry.split(".")[0] for folder in folders for entry in os.listdir(folder)}
    return any(name in sys.modules for name in names - {"judge_runner", "judge_solution"})


def prepare_quick_exit() -> "Callable[[], None]":
    """Taking an interpreter apart costs more than a small case, so it is skipped where it could have no effect.

    The result must be called before the first fork.
    """
    import atexit
    import gc

    program, modules = vars(sys.modules["__main__"]), sys.modules
    loader_at_start, leave, now = program["__loader__"], os._exit, time.process_time
    streams, module_count = (sys.stdout, sys.stderr), len(modules)

    def at_exit() -> None:
        has_finished = program["__loader__"] is not loader_at_start and "__file__" not in program
        is_plain = has_finished and not hasattr(sys, "last_value") and len(modules) == module_count
        is_plain = is_plain and (sys.stdout, sys.stderr) == streams and now() < SHORT_RUN
        if is_plain and not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
            try:
                for stream in streams:
                    stream.flush()
                leave(0)
            except (OSError, ValueError):
                pass
        gc.unfreeze()

    # The first to be registered is the last to run.
    atexit.register(at_exit)
    return gc.freeze


class Server:
    def __init__(self) -> None:
        # Waiting for a child would import this, and the next child would then differ from the first.
        __import__("resource")
        loaded = set(sys.modules)
        import _signal  # type: ignore[import-not-found]
        import _socket
        import ctypes

        class Filter(ctypes.Structure):
            _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))

        settings = os.environ.pop("JUDGE_FORK_SERVER").split(" ")
        socket_text, rules_text, landlock_call, placeholder, filter_text = settings
        socket, rules = _socket.socket(fileno=int(socket_text)), int(rules_text)
        own_pid, signal_filter = bytes.fromhex(placeholder), bytes.fromhex(filter_text)
        libc, long = ctypes.PyDLL(None), ctypes.c_long
        prctl, syscall, restrict = libc.prctl, libc.syscall, (long(int(landlock_call)), long(rules), long(0))
        prctl(PR_SET_CHILD_SUBREAPER, long(1))
        die_with_parent = (long(PR_SET_PDEATHSIG), long(_signal.SIGKILL))
        # The program finds only the modules that it would after a cold start.
        KEPT.append([sys.modules.pop(name) for name in set(sys.modules) - loaded])
        # Unless Landlock keeps signals in, one that a child sends to its own group reaches the server too.
        is_exposed = rules < 0 or bool(signal_filter)
        if is_exposed:
            _signal.pthread_sigmask(_signal.SIG_BLOCK, range(1, 32))

        def confine() -> None:
            """Under rules of its own, though they are the same, a child cannot reach into the server."""
            prctl(*die_with_parent)
            if rules >= 0:
                if syscall(*restrict):
                    os._exit(1)
                os.close(rules)
            socket.close()
            if signal_filter:
                code = signal_filter.replace(own_pid, os.getpid().to_bytes(4, sys.byteorder))
                if prctl(PR_SET_SECCOMP, long(SECCOMP_MODE_FILTER), ctypes.byref(Filter(len(code) // 8, code))):
                    os._exit(1)
            if is_exposed:
                _signal.pthread_sigmask(_signal.SIG_SETMASK, ())

        self.socket, self.confine, self.room_for_streams = socket, confine, _socket.CMSG_SPACE(12)
        # `os.waitid` would raise an exception to say no.
        waitid, only_look = libc.waitid, os.WEXITED | os.WNOHANG | os.WNOWAIT | WAIT_FOR_ANY_KIND
        self.has_children = lambda: waitid(os.P_ALL, 0, None, only_look) == 0

    def can_confine(self) -> bool:
        child = os.fork()
        if not child:
            self.confine()
            os._exit(0)
        return os.waitpid(child, 0)[1] == 0

    def serve(self, start_up: float) -> None:
        """Returns only in a child, which has its case."""
        message, last_arguments = b"ready", b""
        while True:
            self.socket.send(message)
            # The streams that arrive take the lowest free descriptors.
            os.closerange(0, 3)
            arguments = self.socket.recvmsg(MAX_ARGUMENTS, self.room_for_streams)[0]
            if not arguments:
                os._exit(0)
            if arguments != last_arguments:
                sys.argv[1:], last_arguments = map(os.fsdecode, arguments.split(b"\0")[1:-1]), arguments
            child = os.fork()
            if not child:
                self.confine()
                return
            cpu, peak, ended = start_up, 0, 0
            while ended != child:
                ended, status, usage = os.wait4(-1, WAIT_FOR_ANY_KIND)
                cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
            message = b"%d %d %d %d" % (status, cpu * 1e6, peak, self.has_children())


def load_tracer() -> "Callable[[str, FrameType], None] | None":
    """It lies beside this file, so it must be imported before the paths are restored."""
    if not os.environ.pop("JUDGE_COVERAGE", None):
        return None
    tracer = __import__("judge_coverage")
    KEPT.append(sys.modules.pop(tracer.__name__))
    start: Callable[[str, FrameType], None] = tracer.start
    return start


def main() -> None:
    start_tracing = load_tracer()
    program, included = sys.argv[0], restore_paths()
    with open(program, encoding="utf-8", errors="replace") as file:
        source = file.read()
    names = preload(program, source)
    # A thread that an installed package started would be missing from the children.
    if hides_loaded_module([os.path.dirname(program), *included]) or len(os.listdir("/proc/self/task")) > 1:
        os._exit(1)
    before, server = time.process_time(), Server()
    if not server.can_confine():
        os._exit(1)
    overhead = time.process_time() - before
    sys.path[:0] = included
    # Nothing tells an exit handler the code that a program exits with, so it must be one that gives none.
    may_exit_quickly = "exit" not in source.lower() and "quit" not in source and sys.version_info[:2] <= NEWEST_KNOWN
    freeze = prepare_quick_exit() if may_exit_quickly else lambda: None

    def on_call(frame: "FrameType", _event: str, _argument: object) -> None:
        if frame.f_globals is not names:
            return
        try:
            sys.setprofile(None)
            if start_tracing:
                start_tracing(os.path.dirname(program), frame)
            freeze()
            server.serve(time.process_time() - overhead)
        except BaseException:  # noqa: BLE001
            os._exit(1)

    # Each child would otherwise free all of this as it returns.
    KEPT.append(on_call)
    sys.setprofile(on_call)


try:
    main()
except BaseException:  # noqa: BLE001
    # Python would go on and run the program, with no case. The launcher starts it cold instead.
    os._exit(1)
