"""Starts a program on a case under a debugger, which cannot redirect stdin: debug_starter.py INPUT SOURCE SCRIPT ARGS..."""

import builtins
import os
import runpy
import sys
from typing import Any

input_path, own_source, *sys.argv = sys.argv[1:]
real_compile = compile


def compile_as_own(source: Any, path: Any, *args: Any, **options: Any) -> Any:
    """The breakpoints are in the user's file, and not in the copy that a driver calls."""
    is_copy = os.path.basename(str(path)) == "judge_solution.py"
    return real_compile(source, own_source if is_copy else path, *args, **options)


builtins.compile = compile_as_own  # type: ignore[assignment]
os.dup2(os.open(input_path, os.O_RDONLY), 0)
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
