# %% [markdown]
# # Exercises 4: GradientTape
#
# You will take a step of gradient descent without working out a derivative, hand the step to an
# optimiser, and deal a data set into mini-batches. Then your functions fit a line to real people.
# The [walkthrough](../04_gradient_tape.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(gradient_step)` gives one more hint on each call, and `solution(gradient_step)` shows
# an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.backend import keras, tf
from tfml.datasets import load_bodies
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. One step of gradient descent
#
# $$J = (wx - y)^2 \qquad w \leftarrow w - \alpha \frac{dJ}{dw}$$
#
# `w` is a `tf.Variable` that holds one number. `x`, `y` and `alpha` are numbers. Let a
# `tf.GradientTape` find the derivative, and change `w` itself. You need not return anything.


# %%
def gradient_step(w, x, y, alpha):
    """Move the Variable w one step downhill."""
    # Your code here.


check(gradient_step)

# %% [markdown]
# ## 2. Any cost, any optimiser
#
# This is the body of the notes' Adam loop. `cost()` works out $J$ from the Variables in the list
# `variables`. Find its gradient for each of them, and let `optimizer`, a Keras optimiser, take one
# step with `apply_gradients`. Return the $J$ from before the step.
#
# When `check` shows an input, the cost is $(wx + b - y)^2$ and the Variables are $w$ and $b$.


# %%
def optimizer_step(cost, variables, optimizer):
    """Update the variables once, and return the cost that they had."""
    # Your code here.


check(optimizer_step)

# %% [markdown]
# ## 3. Mini-batches
#
# Return one epoch: a list of arrays that together hold each row number from 0 to m − 1 exactly
# once, in random order. Each has `batch_size` rows, except that the last may be short. With m = 5
# and `batch_size` = 2, it could be `[[3, 0], [4, 1], [2]]`.
#
# Take your randomness from `rng`, a `np.random.Generator`.


# %%
def minibatches(m, batch_size, rng):
    """Return a list of arrays of row numbers, shuffled and cut into batches."""
    # Your code here.


check(minibatches)

# %% [markdown]
# ## Your descent fits a line
#
# The model is weight = w × height, with both measured in standard deviations from their mean. Given
# arrays for `x` and `y`, the tape adds up the gradients of all the examples, so we divide α by
# their number.

# %%
if ready(gradient_step, minibatches):
    bodies = load_bodies()[["height_cm", "weight_kg"]]
    x, y = ((bodies - bodies.mean()) / bodies.std()).to_numpy(np.float32).T
    m, rng = len(x), np.random.default_rng(0)

    for batch_size, line in (m, "o-"), (64, ".-"), (8, "-"):
        w = tf.Variable(0.0)
        epochs, path = [0], [0]
        for _ in range(5):
            for rows in minibatches(m, batch_size, rng):
                gradient_step(w, x[rows], y[rows], 0.1 / len(rows))
                epochs.append(epochs[-1] + len(rows) / m)
                path.append(w.numpy())
        plt.plot(epochs, path, line, linewidth=1, label=f"batches of {batch_size}")
    plt.axhline(x @ y / (x @ x), color="black", linestyle="--", label="the best w")
    plt.xlabel("epochs (passes over the data)")
    plt.ylabel("w")
    plt.legend(loc="lower right")
    plt.show()

# %% [markdown]
# ## Your loop runs Adam
#
# Now the line has an intercept too, and keeps the original units.

# %%
if ready(optimizer_step):
    height, weight = load_bodies()[["height_cm", "weight_kg"]].to_numpy(np.float32).T
    w, b, optimizer = tf.Variable(0.0), tf.Variable(0.0), keras.optimizers.Adam(1.0)

    def cost():
        return tf.reduce_mean((w * (height - 170) + b - weight) ** 2) / 2

    costs = [float(optimizer_step(cost, [w, b], optimizer)) for _ in range(250)]
    print(f"J fell from {costs[0]:.0f} to {costs[-1]:.0f}.")
    print(f"weight = {w.numpy():.2f} × (height - 170 cm) + {b.numpy():.1f} kg")

# %% [markdown]
# ## To think about
#
# **1. With x = 1, for which α does your step overshoot so far that the cost grows?**
#
# <details><summary>Answer</summary>
#
# The derivative is 2(w − y), so each step multiplies the error w − y by 1 − 2α. That grows in size
# when α > 1. At α = 0.5, one step lands on the answer.
#
# </details>
#
# **2. The smallest batches get near the best w first, but never settle. Why, and what would help?**
#
# <details><summary>Answer</summary>
#
# Each step follows the gradient of a few examples, which is right only on average. Lowering α as
# training goes on shrinks the jitter.
#
# </details>
#
# **3. Why does `w = w - alpha * dJdw` work once, and fail on the next step?**
#
# <details><summary>Answer</summary>
#
# The result is a plain tensor, not a Variable. The tape watches only Variables unless it is told
# otherwise, so the next gradient is `None`.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# This is the cost of a linear model, $J = \frac{1}{2m} \sum_i (w \cdot x^{(i)} + b - y^{(i)})^2$.
# `X` is (m, n), `w` is a column, (n, 1), and `y` is (m,). The line below passes through all three
# points, so its cost should be 0. It is not, and no error is raised.


# %%
def line_cost(w, b, X, y):
    """Return the cost J, one number."""
    predictions = tf.matmul(X, w) + b
    errors = predictions - y
    return tf.reduce_mean(errors**2) / 2


sizes, prices = np.array([[1.0], [2.0], [3.0]]), np.array([3.0, 5.0, 7.0])
print(f"The cost of a perfect fit: {line_cost(np.array([[2.0]]), 1.0, sizes, prices):.2f}")
check_task(line_cost)

# %% [markdown]
# <details><summary>Hint</summary>
#
# There are three examples. How many numbers does `errors` hold?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `predictions` is (m, 1) and `y` is (m,), so broadcasting makes `errors` (m, m): every prediction
# minus every target. The tape would differentiate that without complaint, and the model would learn
# to predict the mean of `y` for everyone. Give both the same shape.
#
# ```diff
# -    errors = predictions - y
# +    errors = predictions[:, 0] - y
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# The tape works by the chain rule. Do its job once by hand, for a cost that is gentler on outliers
# than the squared error is:
#
# $$J = \log\left(1 + (wx - y)^2\right)$$
#
# Find $dJ/dw$. All three arguments are numbers.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def gentle_slope(w, x, y):
    """Return dJ/dw, one number."""
    # Your formula here.


check_task(gentle_slope)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Name the steps as the tape records them: $e = wx - y$, then $u = 1 + e^2$, then $J = \log u$. Now
# go backwards, and multiply their slopes:
#
# $$\frac{dJ}{dw} = \frac{dJ}{du} \frac{du}{de} \frac{de}{dw} = \frac{1}{1 + e^2} \cdot 2e \cdot x$$
#
# For a small error this is close to the squared error's $2ex$. For a huge error it fades to 0, so
# one wild example cannot drag the line away.
#
# ```python
# def gentle_slope(w, x, y):
#     error = w * x - y
#     return 2 * error * x / (1 + error**2)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# You must fit a model with 5,000 parameters to 100 million house sales. One pass over all the sales
# takes ten minutes, and you have an afternoon. How should each step get its gradient?
#
# - **A.** From the tape, on all the sales.
# - **B.** From the tape, on a random mini-batch of 1,000 sales.
# - **C.** From nudging each parameter in turn, on a mini-batch.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** This gradient is exact, but an afternoon buys only about 25 steps,
# and gradient descent usually needs hundreds or thousands.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** A mini-batch's gradient is noisy, but it is right on average, and one
# pass over the data now makes 100,000 steps. Many rough steps get much further than a few exact
# ones.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** These finite differences need the cost again for each of the 5,000
# parameters. The tape gets all the slopes from one pass forwards and one backwards. Nudging is for
# checking a gradient, not for training.
#
# </details>

# %%
progress("04_gradient_tape")
