def _import_from_bundle(sources: "dict[str, str]") -> None:
    """Lets `import` find the modules below, which are keyed by their file names."""
    import sys
    from importlib.machinery import ModuleSpec, PathFinder
    from types import ModuleType

    class Importer:
        def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
            stem = name.replace(".", "/")
            for file in (stem + "/__init__.py", stem + ".py"):
                if file in sources:
                    return ModuleSpec(name, self, origin=file, is_package=file != stem + ".py")  # type: ignore[arg-type]
            return None

        def create_module(self, spec: ModuleSpec) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            file = module.__file__ = str(module.__spec__ and module.__spec__.origin)
            exec(compile(sources[file], file, "exec", dont_inherit=True), module.__dict__)  # noqa: S102

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Importer())
