# %% [markdown]
# # GradientTape: gradients without the calculus
#
# Gradient descent needs the derivative of the cost. For the recommenders and the lunar lander in
# the next chapters, working that out by hand would be long and easy to get wrong. Can the computer
# find the derivative for us?
#
# By the end you can minimise any cost that you can write in TensorFlow, choose between plain
# descent and Adam, and train on more rows than one step can afford to read.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.autodiff import descend, gradient_step, minibatches, optimizer_step
from tfml.backend import keras, tf  # The ordinary modules, without their start-up messages.
from tfml.datasets import load_bodies, load_ratings
from tfml.exercises import show_source
from tfml.plots import GREY, LIGHT_GREY, slider, use_style

use_style()

# %% [markdown]
# ## One weight
#
# The model is $f_w(x) = wx$, and there is one example, $x = 1$ with $y = 1$. The cost and the
# update are
#
# $$J(w) = (wx - y)^2 \qquad w \leftarrow w - \alpha \frac{dJ}{dw}$$
#
# A `tf.Variable` is a number that we mean to optimise. Inside the `with` block, the tape records
# every operation on it. `tape.gradient` then plays the record backwards, applying the chain rule.
#
# > **In the notes** the cost reads `(fwb=y)**2`. It should be `(fwb - y)**2`.

# %%
w = tf.Variable(3.0)
x, y, alpha = 1.0, 1.0, 0.01

iterations = 30
for _ in range(iterations):
    with tf.GradientTape() as tape:
        fwb = w * x
        costJ = (fwb - y) ** 2
    [dJdw] = tape.gradient(costJ, [w])
    w.assign_add(-alpha * dJdw)  # w = w - ... would replace the Variable with a plain tensor.

print(f"w after {iterations} steps: {float(w):.4f}")

# %% [markdown]
# The best $w$ is 1, and we are not there yet. By hand, $dJ/dw = 2(w - 1)$, so each step multiplies
# the distance from 1 by $1 - 2\alpha$. The tape agrees:

# %%
print(f"by hand: {1 + (3 - 1) * (1 - 2 * alpha) ** iterations:.4f}")

# %% [markdown]
# The body of that loop is `gradient_step` in the library. Here is its source.

# %%
show_source(gradient_step)

# %% [markdown]
# Move the slider to see what the learning rate $\alpha$ does.


# %%
def draw_descent(alpha):
    w = tf.Variable(3.0)
    path = np.array([3.0] + [float(gradient_step(w, x, y, alpha)) for _ in range(30)])
    grid = np.linspace(-2, 4, 100)
    fig, (bowl, steps) = plt.subplots(1, 2, figsize=(8.5, 3.2))
    bowl.plot(grid, (grid - 1) ** 2, color=GREY)
    bowl.plot(path, (path - 1) ** 2, "o-", markersize=4)
    bowl.set(xlabel="w", ylabel="cost J", xlim=(-2, 4), ylim=(-0.3, 9), title=f"α = {alpha}")
    steps.axhline(1, color=GREY, linestyle="--", label="best w")
    steps.plot(path, "o-", markersize=4)
    steps.set(xlabel="step", ylabel="w", title=f"w ends at {path[-1]:.3f}")
    steps.legend()
    return fig


slider(draw_descent, alpha=([0.01, 0.03, 0.1, 0.5, 0.9, 1.0, 1.02], 0.1))

# %% [markdown]
# The steps shrink by themselves as the bowl flattens. At $\alpha = 0.5$ one step lands on the
# answer. Above that, $w$ overshoots from side to side, and above 1 every step makes things worse.
#
# ## Adam
#
# With several parameters, one $\alpha$ rarely suits them all. Let us predict a person's weight from
# their height, $f_{w,b}(x) = wx + b$, with
#
# $$J(w, b) = \frac{1}{2m} \sum_{i=1}^m \left(f_{w,b}(x^{(i)}) - y^{(i)}\right)^2$$
#
# Adam keeps a running average of each parameter's gradient and of its square, and divides the one
# by the root of the other. Every parameter then moves at about the same pace, however steep the
# cost is in its direction. The loop is the same as before, except that an optimiser does the
# update.

# %%
bodies = load_bodies()
height = tf.constant(bodies["height_cm"] - 170, tf.float32)
weight = tf.constant(bodies["weight_kg"] - 60, tf.float32)
w, b = tf.Variable(0.0), tf.Variable(0.0)


def cost():
    return tf.reduce_mean((w * height + b - weight) ** 2) / 2


optimizer = keras.optimizers.Adam(learning_rate=0.3)
adam_path = [(0.0, 0.0)]
for _ in range(100):
    with tf.GradientTape() as tape:
        cost_value = cost()
    grads = tape.gradient(cost_value, [w, b])
    optimizer.apply_gradients(zip(grads, [w, b], strict=True))
    adam_path.append((float(w), float(b)))

print(f"Adam:  w = {float(w):.2f} kg per cm, b = {float(b):.2f} kg")
print("exact: w = {:.2f} kg per cm, b = {:.2f} kg".format(*np.polyfit(height, weight, 1)))

# %% [markdown]
# In the library the body of that loop is `optimizer_step`. `descend` repeats it, and yields the
# cost at each step. It uses `tf.function`, which records the step once as a graph and then runs
# that graph, with less time spent in Python.

# %%
show_source(optimizer_step, descend)

# %% [markdown]
# Given `SGD` in place of Adam, `descend` is plain gradient descent. We give that nearly the largest
# $\alpha$ at which it does not blow up.

# %%
w.assign(0.0), b.assign(0.0)
plain_path = [(0.0, 0.0)]
for _ in descend(cost, [w, b], keras.optimizers.SGD(learning_rate=0.02), 100):
    plain_path.append((float(w), float(b)))

ws, bs = np.meshgrid(np.linspace(-0.2, 2.2, 60), np.linspace(-0.5, 10, 60))
J = np.mean((ws[..., None] * height.numpy() + bs[..., None] - weight.numpy()) ** 2, axis=2) / 2
plt.contour(bs, ws, J, levels=J.min() + np.geomspace(0.3, 100, 9), colors=LIGHT_GREY)
for name, path, style in ("plain descent", plain_path, "o-"), ("Adam", adam_path, "s--"):
    path_w, path_b = np.transpose(path)
    plt.plot(path_b, path_w, style, markersize=3, linewidth=0.8, label=f"{name}, 100 steps")
plt.plot(*np.polyfit(height, weight, 1)[::-1], "*", color="black", markersize=12, label="minimum")
plt.xlabel("b (kg above 60, at 170 cm)")
plt.ylabel("w (kg per cm)")
plt.title("Two ways down the same valley")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The cost is steep in $w$ and gentle in $b$. Plain descent bounces between the steep walls, and
# crawls along the floor. Adam takes steps of a similar size in both, and arrives.
#
# ## Mini-batches
#
# Each step so far has read all $m$ rows. When $m$ is 100,000,000, a random $m' = 1{,}000$ of them
# give nearly the same gradient for a small part of the work:
#
# $$w \leftarrow w - \alpha \frac{\partial}{\partial w} \left( \frac{1}{2m'} \sum_{i=1}^{m'}
# \left(f_{w,b}(x^{(i)}) - y^{(i)}\right)^2 \right)$$
#
# `minibatches` shuffles the rows and cuts them up. One pass over all of them is an *epoch*.

# %%
show_source(minibatches)

# %% [markdown]
# Here we predict a film rating from how generous its author usually is.

# %%
ratings = load_ratings()
generosity = ratings.groupby("user")["rating"].transform("mean")
x = ((generosity - generosity.mean()) / generosity.std()).to_numpy(np.float32)
y = ratings["rating"].to_numpy(np.float32)
m, rng = len(y), np.random.default_rng(0)


def train(batch_size, epochs):
    w, b = tf.Variable(0.0), tf.Variable(0.0)
    optimizer = keras.optimizers.SGD(learning_rate=0.1)

    def cost(rows):
        return tf.reduce_mean((w * x[rows] + b - y[rows]) ** 2) / 2

    history = [(0, float(cost(slice(None))))]
    for _ in range(epochs):
        for rows in minibatches(m, batch_size, rng):
            optimizer_step(lambda rows=rows: cost(rows), [w, b], optimizer)
            history.append((history[-1][0] + len(rows) / m, float(cost(slice(None)))))
    return np.transpose(history)


for batch_size, style in (m, "o-"), (10_000, "s--"), (1_000, ":"):
    size = batch_size + (m % batch_size > 0)  # Spreads the odd rows, so no batch is tiny.
    plt.plot(*train(size, epochs=3), style, markersize=3, label=f"m′ ≈ {batch_size:,}")
plt.yscale("log")
plt.yticks([0.5, 1, 2, 4], ["0.5", "1", "2", "4"])
plt.minorticks_off()
plt.xlabel("work done, in epochs")
plt.ylabel("cost on all the rows")
plt.title(f"The same work on {m:,} ratings")
plt.legend()
plt.show()

# %% [markdown]
# For the same rows read, small batches take many more steps, and each is almost as good as a full
# one. The smallest has finished before the full batch takes its first step. The price is noise: a
# small batch never settles exactly on the minimum.
#
# ## On your own data
#
# Write the cost as a function with no arguments that reads your `tf.Variable`s, and uses only
# TensorFlow operations on them, because the tape cannot see into NumPy. This one finds a median,
# the number with the least total distance to the data.

# %%
values = tf.constant(bodies["age"], tf.float32)  # Yours: pd.read_csv("file.csv")["column"]
middle = tf.Variable(0.0)
adam = keras.optimizers.Adam(learning_rate=0.5)
costs = list(descend(lambda: tf.reduce_mean(tf.abs(values - middle)), [middle], adam, 200))
print(f"found {float(middle):.1f}; the median is {np.median(values):.1f}")

# %% [markdown]
# Now try the [exercises](exercises/04_gradient_tape.ipynb), or go on to
# [collaborative filtering](05_collaborative_filtering.ipynb).
