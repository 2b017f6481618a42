"""What a learner sees."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tfml import anomaly, cluster
from tfml.exercises import Mistake, catalogue, check, declare, hint, progress, ready, solution
from tfml.exercises.listing import defined, edited
from tfml.exercises.values import close, conformed, plain


def named(name, function):
    function.__name__ = name
    return function


def gaussian(function):
    return check(named("estimate_gaussian", function))


def test_a_known_mistake_is_named_with_the_smallest_input_and_both_results(capsys):
    result = gaussian(lambda X: (X.mean(axis=0), X.var(axis=0, ddof=1)))
    assert (result.passed, result.status, result.mistakes) == (False, "known mistake", ("m - 1",))
    assert capsys.readouterr().out == result.message + "\n"
    assert "You divided by m - 1; the course divides by m." in result.message
    (a,), (b,) = result.inputs["X"]
    yours, expected = result.message.split("Yours:")[1].split("Expected:")
    assert f"var = {np.array([(a - b) ** 2 / 2])}" in yours
    assert f"var = {np.array([(a - b) ** 2 / 4])}" in expected


def test_the_manual_shows_the_real_message():
    result = gaussian(lambda X: (X.mean(axis=0), X.var(axis=0, ddof=1)))
    assert result.message in (Path(__file__).parents[2] / "docs/exercises.md").read_text("utf-8")


def test_two_mistakes_together_are_both_named():
    result = gaussian(lambda X: (X.mean(axis=0), X.std(axis=0, ddof=1)))
    assert result.mistakes == ("m - 1", "deviation for variance")


def test_it_does_not_guess_from_a_partial_match():
    result = gaussian(lambda X: (X.mean(axis=0), X.var(axis=0, ddof=int(len(X) < 8))))
    assert (result.status, result.mistakes) == ("systematic error", ())
    assert "Wherever your var is wrong, the whole of it is off by one factor" in result.message
    assert "- 1" not in result.message.split("\n\n")[0]


@pytest.mark.parametrize("name", ["select_threshold", "estimate_gaussian", "precision_recall_f1"])
def test_an_untouched_course_template_is_not_taken_for_a_mistake(name):
    result = check(named(name, lambda *_: (0, 0, 0) if name.endswith("f1") else (0, 0)))
    assert (result.passed, result.mistakes) == (False, ())


def test_not_attempted():
    def only_a_docstring(X):
        """Return mu and var."""

    def dots(X): ...

    def placeholder(X):
        raise NotImplementedError

    for function in only_a_docstring, dots, placeholder:
        assert gaussian(function).message == "estimate_gaussian: not attempted yet."


def test_a_crash_shows_the_learner_s_own_line_and_no_library():
    def helper(X):
        return np.linalg.inv(X[0])

    result = gaussian(lambda X: helper(X))
    assert result.status == "crashed"
    assert "In helper, line" in result.message
    assert "    return np.linalg.inv(X[0])\nLinAlgError" in result.message
    assert ".py" not in result.message


def test_a_crash_on_larger_inputs_only_is_found_and_exit_is_a_crash():
    result = gaussian(lambda X: sys.exit() if len(X) > 6 else (X.mean(0), X.var(0)))
    assert result.status == "crashed"
    assert len(result.inputs["X"]) > 6


def test_a_wrong_signature_shows_the_call():
    assert "as estimate_gaussian(X)" in gaussian(lambda X, m: X).message


def test_returned_nothing_and_prints_are_shown_once(capsys):
    assert gaussian(lambda X: print("rows:", len(X))).status == "returned nothing"  # noqa: T201
    assert capsys.readouterr().out.count("rows:") == 1


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (
            lambda X: (X.mean(0)[None], X.var(0)),
            "Part 1 of your result is an array of shape (1, 1)",
        ),
        (lambda X: X.mean(), "is a single number; it should be a tuple of 2"),
        (lambda X: {"mu": 1}, "is of type dict"),
        (lambda X: ("mu", "var"), "is text"),
    ],
)
def test_wrong_shape(function, words):
    result = gaussian(function)
    assert result.status == "wrong shape"
    assert words in result.message


def test_changing_the_input_is_reported_and_spoils_no_later_check():
    def estimate_gaussian(X):
        mu = X.mean(axis=0)
        X -= mu
        return mu, np.mean(X**2, axis=0)

    result = check(estimate_gaussian)
    assert result.status == "changed its input"
    assert "changed X" in result.message
    result.inputs["X"][:] = 7
    assert gaussian(lambda X: (X.mean(axis=0), X.var(axis=0))).passed


def test_frames_and_single_precision_pass():
    assert gaussian(lambda X: (pd.DataFrame(X).mean(), X.astype(np.float32).var(axis=0))).passed


def test_tensorflow_passes_a_numpy_exercise_and_its_crashes_are_short():
    from tfml.backend import tf

    @tf.function
    def estimate_gaussian(X):
        return tf.nn.moments(tf.constant(X, tf.float32), axes=0)

    assert check(estimate_gaussian).passed
    message = gaussian(lambda X: tf.matmul(X, X)).message
    assert "tf.matmul(X, X)" in message
    assert "function_node" not in message


def test_an_empty_cluster_and_a_coarse_search_earn_only_a_note():
    def compute_centroids(X, idx, K):
        return np.array([np.mean(X[idx == k], axis=0) for k in range(K)])

    def select_threshold(y_val, p_val):
        best = 0, 0
        for epsilon in np.arange(min(p_val), max(p_val), np.ptp(p_val) / 1000):
            tp, alarms = np.sum((p_val < epsilon) & (y_val == 1)), np.sum(p_val < epsilon)
            precision, recall = tp / alarms, tp / np.sum(y_val)
            if (F1 := 2 * precision * recall / (precision + recall)) > best[1]:
                best = epsilon, F1
        return best

    for function in compute_centroids, select_threshold:
        result = check(function)
        assert result.passed
        assert "\nNote: " in result.message


def test_the_restart_cases_have_no_tie_or_empty_cluster_from_any_start():
    for X, K, _ in catalogue.find("best_of_restarts").edge_cases:
        centroids = X[list(itertools.combinations(range(len(X)), K))]
        for _ in range(6):
            distances = np.linalg.norm(X[None, :, None] - centroids[:, None], axis=3)
            assert np.diff(np.sort(distances))[..., 0].min() > 1e-9
            members = np.eye(K)[distances.argmin(axis=2)].transpose(0, 2, 1)
            assert members.any(axis=2).all()
            before, centroids = centroids, members @ X / members.sum(axis=2, keepdims=True)
        np.testing.assert_allclose(before, centroids)


def test_the_library_s_function_unblocks_a_sheet_but_is_not_done(capsys):
    assert check(cluster.distortion).borrowed == "distortion"
    assert ready(cluster.distortion)
    progress(1)
    assert "0 of 5 done" in capsys.readouterr().out

    def estimate_gaussian(X):
        return anomaly.estimate_gaussian(X + 0)

    assert check(estimate_gaussian).borrowed == "estimate_gaussian"


def test_the_library_s_minibatches_pass():
    from tfml.autodiff import minibatches

    assert check(minibatches).passed


def test_ready_names_what_is_missing(capsys):
    assert not ready(cluster.distortion, named("sq_dist", lambda a, b: None))
    assert capsys.readouterr().out == "This cell waits for sq_dist (not attempted yet).\n"


def test_hints_come_one_at_a_time(capsys):
    counts = []
    for step in None, None, None, None, 1:
        hint("distortion", step)
        counts.append(capsys.readouterr().out.count("Hint "))
    assert counts == [1, 2, 3, 3, 1]


def test_the_solution_is_ready_to_paste(capsys):
    solution("sq_dist")
    assert capsys.readouterr().out == (
        "import numpy as np\n\n\ndef sq_dist(a, b):\n    differences = a - b\n"
        "    return np.vecdot(differences, differences)  # Each one times itself, all added up.\n"
    )


def test_progress_outlasts_the_process_and_no_numpy_exercise_loads_tensorflow(capsys):
    bank = Path(catalogue.bank.__file__).parent.glob("s[0-9]*/*.py")
    texts = {path.stem: path.read_text("utf-8") for path in bank if path.stem in catalogue.names()}
    without = [n for n, text in texts.items() if not re.search(r"tfml\.backend|\.networks", text)]
    code = f"""
import sys
from tfml.exercises import catalogue, check
for name in {without}:
    catalogue.find(name)
from tfml.exercises.listing import defined
for name in "minibatches", "cofi_cost_func", "sq_dist", "store_transition", "distortion":
    assert check(defined(catalogue.find(name).source, name)).passed
assert not {{"tensorflow", "keras"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    progress("kmeans")
    assert "distortion              passed" in capsys.readouterr().out
    progress()
    assert f"5 of {len(catalogue.names())} done." in capsys.readouterr().out


def test_progress_works_in_a_folder_that_cannot_keep_it(capsys, monkeypatch):
    monkeypatch.setattr("tfml.exercises.lab_files._unsaved", {})
    Path(".tfml-progress").mkdir()
    check(named("sq_dist", lambda a, b: (a - b) @ (a - b)))
    progress("07")
    assert "1 of 3 done" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: check(named("distorsion", lambda: 0)), "Did you mean distortion"),
        (lambda: check("distortion"), "no quotes"),
        (lambda: check(None), "no brackets"),
        (lambda: progress(99), "The sheets are 01_kmeans"),
        (lambda: hint("distortion", 0), "step must be"),
        (lambda: declare(named("nothing_tried", lambda: 0)), "any answer would pass"),
    ],
)
def test_misuse_gets_a_clear_error(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def span(x):
    return np.max(x) - np.min(x)


def test_a_teacher_may_use_a_name_that_tfml_has():
    def sq_dist(a):
        return a * a

    declare(sq_dist, edge_cases=[(3,)])
    assert check(named("sq_dist", lambda a: a**2)).passed
    assert catalogue.names().count("sq_dist") == 1


def test_a_teacher_s_declaration_and_its_faults():
    mistakes = [Mistake("sum", "You added them.", {" - ": " + "})]
    declare(span, inputs=lambda draw: (draw.numbers(draw.count()),), mistakes=mistakes)
    assert check(named("span", lambda x: np.ptp(x))).passed
    assert check(named("span", lambda x: max(x) + min(x))).mistakes == ("sum",)
    assert catalogue.sheets()["test_check"] == ["span"]

    with pytest.raises(LookupError, match="occurs 2 times"):
        declare(span, edge_cases=[([1],)], mistakes=[Mistake("a", "b", {"np.m": ""})])
    declare(span, inputs=lambda draw: draw.numbers(3))
    with pytest.raises(TypeError, match="must return a tuple"):
        check(span)
    declare(span, edge_cases=[([],)])
    with pytest.raises(RuntimeError, match="is at fault, not the answer"):
        check(span)


def test_a_solution_with_no_readable_source_still_gives_verdicts():
    def nested(x):
        return x, x

    for teacher in nested, defined("def nested(x):\n    return x, x", "nested"):
        declare(teacher, edge_cases=[(1,)])
        assert check(named("nested", lambda x: (x, 0))).status == "wrong"


def test_repeating_a_failure_spoils_no_later_check():
    declare(named("draw", lambda rng: rng.random()), edge_cases=[(np.random.default_rng(0),)])
    check(named("draw", lambda rng: 2)).inputs["rng"].random()
    assert check(named("draw", lambda rng: rng.random())).passed


def test_a_frame_is_judged_by_its_labels_too():
    def totals(sales):
        return sales.groupby("shop")[["cups", "pots"]].sum()

    sales = pd.DataFrame({"shop": [*"baac"], "cups": [1, 2, 3, 1], "pots": [4, 1, 1, 4]})
    declare(totals, edge_cases=[(sales.convert_dtypes(),)])

    def checked(change):
        return check(named("totals", lambda sales: change(totals(sales))))

    assert checked(lambda t: t[["pots", "cups"]]).passed
    assert checked(lambda t: t.loc[[*"acb"]]).passed  # b and c are tied.
    assert checked(lambda t: t.to_numpy()).passed
    assert not checked(lambda t: t.set_axis(["pots", "cups"], axis=1)).passed
    mislabelled = checked(lambda t: t.set_axis([*"bac"]))
    assert "has the labels ['b', 'a', 'c'], not ['a', 'b', 'c']" in mislabelled.message
    assert totals(**mislabelled.inputs).loc["a", "cups"] == 5


def test_a_loss_may_predict_its_targets_but_not_its_guess(caplog):
    exercise = catalogue.find("compute_loss")
    for call, mistakes in ("(next_states)", ()), ("(states)", ("NumPy cuts the gradient",)):
        source = edited(exercise.source, {call: f".predict{call[:-1]}, verbose=0)"})
        result = check(defined(source, exercise.name))
        assert (result.passed, result.mistakes) == (not mistakes, mistakes)
    assert "retracing" not in caplog.text


@given(
    arrays.arrays(float, arrays.array_shapes(min_dims=0), elements=st.floats(-1e6, 1e6)),
    st.floats(0.01, 1),
)
def test_a_list_equals_its_array_and_a_real_difference_never_does(array, change):
    assert close(conformed(plain(array.tolist()), array), array, 1e-4)
    assert not close(array + change * (1 + np.abs(array)), array, 1e-4)
    assert not close(array[None], array, 1e-4)


def test_a_list_does_not_pass_where_a_later_answer_needs_an_array():
    def find_closest_centroids(X, centroids):
        return [np.argmin(np.sum((x - centroids) ** 2, axis=1)) for x in X]

    result = check(find_closest_centroids)
    assert result.status == "wrong shape"
    assert "np.array" in result.message


def test_an_axis_that_a_library_drops_is_explained():
    from scipy.stats import multivariate_normal

    def covariance(X):
        return np.cov(X, rowvar=False, bias=True)

    def mvn_logpdf(X, mu, Sigma):
        return multivariate_normal(mu, Sigma).logpdf(X)

    also_wrong = named("covariance", lambda X: np.cov(X.T))
    for function, words in [
        (covariance, "only one column"),
        (also_wrong, "only one column"),
        (mvn_logpdf, "only one row"),
    ]:
        result = check(function)
        assert result.status == "wrong shape"
        assert f"only when X has {words}" in result.message
        assert "An axis of length 1 is gone" in result.message


@pytest.mark.parametrize("source", [np.random.default_rng, lambda: np.random.default_rng(0)])
def test_randomness_must_come_from_rng(source):
    other = source()

    def init_centroids(X, K, rng):
        return other.permutation(X)[:K]

    assert "does not all come from rng" in check(init_centroids).message


def test_the_lab_s_start_counts_and_leaves_the_global_generator_alone(capsys):
    def kMeans_init_centroids(X, K):
        return X[np.random.permutation(X.shape[0])[:K]]

    before = np.random.get_state()
    assert check(kMeans_init_centroids).passed
    assert close(np.random.get_state()[1:], before[1:], 0)
    progress(1)
    assert "1 of 5 done" in capsys.readouterr().out
    first_rows = check(named("kMeans_init_centroids", lambda X, K: X[:K]))
    assert first_rows.mistakes == ("first K rows",)


def test_the_lab_s_cost_is_checked_with_the_lab_s_arguments():
    from tfml.backend import tf

    def cofi_cost_func_v(X, W, b, Y, R, lambda_):
        errors = (tf.matmul(X, tf.transpose(W)) + b - Y) * R
        return tf.nn.l2_loss(errors) + lambda_ * (tf.nn.l2_loss(X) + tf.nn.l2_loss(W))

    assert check(cofi_cost_func_v).passed
    doubled = check(named("cofi_cost_func_v", lambda *given: 2 * cofi_cost_func_v(*given)))
    assert doubled.mistakes == ("half missing",)
    assert list(doubled.inputs) == ["X", "W", "b", "Y", "R", "lambda_"]


@pytest.mark.slow
def test_pictures_and_display_inside_an_answer_stay_out_of_a_notebook():
    import nbformat
    from nbclient import NotebookClient

    code = """
import matplotlib.pyplot as plt
from tfml.exercises import check, declare

def double(x):
    return 2 * x

declare(double, edge_cases=[(1,), (2,), (3,)])

def double(x):
    display(x)
    plt.plot([0, x])
    if x == 2:
        plt.show()
    return x + x

check(double)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    outputs = NotebookClient(notebook).execute().cells[0].outputs
    assert [each.get("text") for each in outputs] == ["double: passed, on all 3 inputs.\n"]
