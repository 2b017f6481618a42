import os
import subprocess
import sys

SAVED = os.path.join(os.path.dirname(__file__), "saved_models", "format1")


def run(code, **settings):
    environment = {k: v for k, v in os.environ.items() if k != "TF_CPP_MIN_LOG_LEVEL"} | settings
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, env=environment)


def test_importing_tfml_loads_nothing_heavy():
    code = "import sys, tfml, tfml.cli; print({'numpy', 'tensorflow'} & set(sys.modules))"
    assert run(code).stdout == "set()\n"


def test_tensorflow_is_not_loaded_until_it_is_needed():
    code = f"""
import sys, tfml
for name in "anomaly cluster itemsets pca probability regression similarity".split():
    chapter = getattr(tfml, name)
    [getattr(chapter, member) for member in dir(chapter)]
tfml.datasets.load_films(), tfml.plots.use_style(), tfml.rl.MarsRover, tfml.rl.value_iteration
for name in "CollaborativeFilter", "RetrieveAndRank":
    assert len(tfml.load({SAVED!r} + f"/{{name}}.npz").recommend("user 1", 3)) == 3
print("tensorflow" in sys.modules)
"""
    assert run(code).stdout == "False\n"


def test_tensorflow_is_silent_unless_logs_are_asked_for():
    code = "from tfml.backend import compiled, tf; compiled(tf.square)(tf.ones(2))"
    assert run(code).stderr == ""
    assert run(code, TF_CPP_MIN_LOG_LEVEL="0").stderr != ""
