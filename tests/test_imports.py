import ast
import os
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SAVED = str(ROOT / "tests" / "saved_models" / "format1")


def run(code, **settings):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TF_")} | settings
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, env=environment)


def test_importing_tfml_loads_nothing_heavy():
    code = "import sys, tfml, tfml.cli; print({'numpy', 'tensorflow'} & set(sys.modules))"
    assert run(code).stdout == "set()\n"


def test_tensorflow_and_dask_are_not_loaded_until_they_are_needed():
    code = f"""
import sys, tfml
for name in "anomaly cluster itemsets pca probability regression similarity".split():
    chapter = getattr(tfml, name)
    [getattr(chapter, member) for member in dir(chapter)]
tfml.datasets.load_films(), tfml.plots.use_style(), tfml.rl.MarsRover, tfml.rl.value_iteration
for name in "CollaborativeFilter", "RetrieveAndRank":
    assert len(tfml.load({SAVED!r} + f"/{{name}}.npz").recommend("user 1", 3)) == 3
print({{"tensorflow", "dask"}} & set(sys.modules))
"""
    assert run(code).stdout == "set()\n"


def test_tensorflow_is_silent_unless_logs_are_asked_for():
    code = "from tfml.backend import compiled, tf; compiled(tf.square)(tf.ones(2))"
    assert run(code).stderr == ""
    assert run(code, TF_CPP_MIN_LOG_LEVEL="0").stderr != ""


def imports_by_module():
    """The tfml modules that each module imports, at its top or inside a function."""
    found = {}
    for path in ROOT.glob("tfml/**/*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[module] = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{module} has a relative import"
                found[module] |= {node.module, *(f"{node.module}.{n.name}" for n in node.names)}
            elif isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
    return {module: names & found.keys() - {module, "tfml"} for module, names in found.items()}


def test_imports_point_one_way():
    modules, packages = imports_by_module(), defaultdict(set)
    for module in modules.keys() - {"tfml"}:
        package = module.split(".")[1]
        packages[package] |= {name.split(".")[1] for name in modules[module]} - {package}
    for graph in modules, packages:
        TopologicalSorter(graph).prepare()  # Raises an error that lists any cycle.

    def layer(package):
        return {"_base": 0, "plots": 2, "exercises": 3, "cli": 4, "__main__": 5}.get(package, 1)

    assert "_base" in packages["cluster"]
    assert [(a, b) for a in packages for b in packages[a] if layer(b) > layer(a)] == []
