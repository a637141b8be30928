# Checks the syntax of the files that are named, and lists the files of the modules that the program imports.
import sys


def main(listing: str, sources: "list[str]") -> None:
    import ast
    import os
    from importlib.machinery import PathFinder, SourceFileLoader

    def parse(path: str) -> ast.AST:
        with open(path, "rb") as file:
            return ast.parse(file.read(), path)

    def files_below(folder: str) -> "list[str]":
        found = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
        return [path for path in found if "__pycache__" not in path]

    def imported_by(node: ast.AST) -> "list[str]":
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            return [node.module]
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in IMPORTERS:
            return [ast.literal_eval(node.args[0])]
        return []

    for source in sources:
        try:
            with open(source, "rb") as file:
                compile(file.read(), source, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            import traceback

            sys.exit("".join(traceback.format_exception_only(type(error), error)))

    # Loading a module's code stores its bytecode, which a run may not write.
    sys.dont_write_bytecode = False
    for path in (*sources[1:], "judge-server/sitecustomize.py", "judge-server/judge_coverage.py"):
        attempt(lambda path=path: [SourceFileLoader("", path).get_code("")])
    sys.dont_write_bytecode = True

    build = os.getcwd()
    local = [os.path.dirname(sources[0])] + [path for path in sys.path if path.startswith(build)]
    at_start = set(sys.modules)
    for path in files_below(sources[0].split(os.sep)[0]):
        for node in attempt(lambda path=path: list(ast.walk(parse(path)))):
            for name in attempt(lambda node=node: imported_by(node)):
                # The program's own modules are in the copy, and must not be run here.
                if not PathFinder.find_spec(name.split(".")[0], local):
                    attempt(lambda name=name: [__import__(name)])

    read = set()
    for name, module in list(sys.modules.items()):
        fields = getattr(module, "__dict__", {})
        read.add(str(fields.get("__file__")))
        # An installed package may load more of itself later.
        if "." not in name and name not in at_start:
            folders = [it for it in fields.get("__path__", []) if os.path.dirname(it) != os.path.dirname(os.__file__)]
            read.update(path for folder in folders for path in files_below(folder))
    with open(listing, "a", encoding="utf-8", errors="replace") as out:
        out.writelines(path + "\n" for path in read)
    # A module may have left a thread running.
    os._exit(0)


def attempt(step: "Callable[..., list[Any]]") -> "list[Any]":
    """What goes wrong here is for the run to report."""
    try:
        return step()
    except BaseException:  # noqa: BLE001
        return []


IMPORTERS = ("__import__", "import_module")
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

main(sys.argv[1], sys.argv[2:])
