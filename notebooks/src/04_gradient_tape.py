# %% [markdown]
# # GradientTape: gradients without the calculus
#
# To train a model, we change its parameters a little at a time so that its predictions get better.
# The derivative of the cost tells us which way to change each one. For a straight line we can work
# the derivatives out on paper, but the film recommender in the next chapter has thousands of
# parameters. Can the computer find the derivatives for us?
#
# **Before you start.** You need Python's loops and functions, and a little NumPy. It helps to have
# met a derivative, but we explain what we use. This is the first chapter that uses TensorFlow, and
# it needs none of the earlier ones. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - say what the tape records, and how it gets a derivative from that record;
# - write the training loop that the recommenders and the lunar lander use;
# - recognise a learning rate that is too small or too large, and say why Adam helps;
# - train on mini-batches, when there are too many rows to read at every step.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.autodiff import descend, gradient_step, minibatches, optimizer_step
from tfml.backend import keras, tf  # The ordinary modules, without their start-up messages.
from tfml.datasets import load_bodies, load_ratings
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box

use_style()

# %% [markdown]
# ## One weight
#
# We begin with the smallest model there is. It takes an input $x$, and predicts $f = wx$. The
# number $w$ is its only **parameter**, which means a number that training may change. We have one
# example, with the input $x$ and the right answer $y$. The **cost** $J$ is a single number that
# says how wrong the model is. Here it is the square of the error:
#
# $$
# J(w) = (wx - y)^2
# $$
#
# The notes take $x = 1$ and $y = 1$, so the best $w$ is plainly 1. We pretend not to know that, and
# start at $w = 3$, where the cost is $(3 - 1)^2 = 4$. Should $w$ go up or down?
#
# One way to find out is to nudge it. At $w = 3.01$ the cost is $2.01^2 = 4.0401$, so it rose about
# 4 times as much as $w$ did. That ratio, for a very small nudge, is the **derivative** $dJ/dw$. It
# is the slope of the cost's graph. A positive slope means that the cost rises with $w$, so we
# should make $w$ smaller. **Gradient descent** repeats this step against the slope:
#
# $$
# w \leftarrow w - \alpha \frac{dJ}{dw}
# $$
#
# The arrow means "becomes". The **learning rate** $\alpha$ (alpha) is a small positive number that
# we choose, and it sets the size of the step. With $\alpha = 0.01$, the first step takes $w$ to
# $3 - 0.01 \times 4 = 2.96$.
#
# ## What the tape records
#
# Nudging is only approximate, and a model with a million parameters would need a million nudges for
# each step. TensorFlow has a better way, called **automatic differentiation**. It rests on the fact
# that any cost is worked out by a chain of simple operations, each of which has a simple
# derivative.
#
# Our cost takes three operations: multiply by $x$, subtract $y$, and square. A drawing of those
# operations is called a **computation graph**. For this drawing we take $x = 2$, so that you can
# see what the multiplication does.

# %%
# Picture: The computation graph: values pass forwards from w to J, and derivatives pass back.
ax = board(9.6, 3.3)
places = [0.85, 3.45, 6.05, 8.7]
values = ["weight\n$w = 3$", "prediction\n$f = 6$", "error\n$e = 5$", "cost\n$J = 25$"]
slopes = ["$dJ/dw = 20$", "$dJ/df = 10$", "$dJ/de = 10$", "$dJ/dJ = 1$"]
forward = [draw_box(ax, place, 2.25, text) for place, text in zip(places, values, strict=True)]
back = [draw_box(ax, p, 0.5, text, COLORS[1]) for p, text in zip(places, slopes, strict=True)]
operations = ["multiply\nby $x = 2$", "subtract\n$y = 1$", "square"]
factors = ["× 2", "× 1", "× 10"]
for k in range(3):
    draw_arrow(ax, forward[k], forward[k + 1], operations[k])
    draw_arrow(ax, back[k + 1], back[k], factors[k])
ax.text(0.2, 2.95, "Forwards: work out the cost, and record each operation", weight="bold")
ax.text(0.2, 1.1, "Backwards: multiply by each operation's own derivative", weight="bold")
plt.show()

# %% [markdown]
# Read the top row from left to right. This is the **forward pass**, the ordinary working out of the
# cost. A `tf.GradientTape` writes down each operation and its values as they happen, much as a tape
# recorder would.
#
# Now read the bottom row from right to left. This is the **backward pass**, and it follows a small
# nudge through each operation. It starts from $dJ/dJ = 1$, since $J$ moves just as far as itself.
#
# 1. The derivative of $e^2$ is $2e$, and $e = 5$. So $J$ moves 10 times as far as the error $e$.
# 2. Subtracting a fixed $y$ leaves a nudge as it is. So $e$ moves just as far as $f$.
# 3. Multiplying by $x = 2$ doubles a nudge. So $f$ moves twice as far as $w$.
#
# The effects multiply, which is the **chain rule** of calculus:
#
# $$
# \frac{dJ}{dw} = \frac{dJ}{de} \cdot \frac{de}{df} \cdot \frac{df}{dw} = 10 \times 1 \times 2 = 20
# $$
#
# Here is the same example in TensorFlow. A **tensor** is TensorFlow's kind of array, and here each
# one holds a single number. A `tf.Variable` is a tensor whose value can be changed, and the tape
# watches every variable that is used inside its `with` block.

# %%
w = tf.Variable(3.0)

with tf.GradientTape() as tape:  # The forward pass. These three lines are recorded.
    f = w * 2.0
    e = f - 1.0
    J = e**2

dJde, dJdf, dJdw = tape.gradient(J, [e, f, w])  # The backward pass.
print(f"forwards:  f = {f:.0f}, e = {e:.0f}, J = {J:.0f}")
print(f"backwards: dJ/de = {dJde:.0f}, dJ/df = {dJdf:.0f}, dJ/dw = {dJdw:.0f}")

# %% [markdown]
# The numbers are those of the drawing, and we never wrote a derivative in the code. One backward
# pass gave all three. In the same way, one pass gives the derivative for every parameter of a large
# model. That list of derivatives is called the **gradient**.
#
# ## The training loop
#
# We can now write the notes' loop, with $x = 1$ again. Each time round, it records the cost, asks
# the tape for the derivative, and takes a step.
#
# > **In the notes** the cost reads `(fwb=y)**2`. It should be `(fwb - y)**2`.

# %%
w = tf.Variable(3.0)
x, y, alpha = 1.0, 1.0, 0.01

iterations = 30
for step in range(1, iterations + 1):
    with tf.GradientTape() as tape:  # A new tape each time, since w has changed.
        fwb = w * x  # This is the notes' name for the prediction f.
        costJ = (fwb - y) ** 2
    [dJdw] = tape.gradient(costJ, [w])  # We pass a list of one, and get a list of one.
    w.assign_add(-alpha * dJdw)  # Add this amount to w, in place.

    if step in (1, 2, iterations):
        print(f"step {step:2}: the slope was {dJdw:.2f}, and w is now {float(w):.4f}")

# %% [markdown]
# The first step gives 2.96, as we found by hand. After 30 steps $w$ is about 2.09, which is still
# far from 1. We can check that too. The derivative of $(w - 1)^2$ is $2(w - 1)$, so each step
# removes the share $2\alpha = 0.02$ of the distance to 1. The distance starts at 2, and after 30
# steps it is $2 \times 0.98^{30} = 1.09$.
#
# In the library, the body of that loop is `gradient_step`. `show_source` prints the very code that
# tfml runs. The hints after the colons, such as `x: float`, only say what kind of value is
# expected.

# %%
show_source(gradient_step)

# %% [markdown]
# ### Choosing the learning rate
#
# Our loop was slow because $\alpha$ was small. The left picture shows 30 steps on the graph of the
# cost, and the right one shows $w$ after each step. Move the slider to try other rates.


# %%
# Picture: Thirty steps down the bowl-shaped cost, and w after each step, for a chosen rate.
def draw_descent(alpha):
    w = tf.Variable(3.0)
    path = np.array([3.0] + [float(gradient_step(w, 1.0, 1.0, alpha)) for _ in range(30)])
    grid = np.linspace(-2, 4, 100)
    fig, (bowl, steps) = plt.subplots(1, 2, figsize=(8.5, 3.2))
    bowl.plot(grid, (grid - 1) ** 2, color=GREY)
    bowl.plot(path, (path - 1) ** 2, "o-", markersize=4)
    bowl.annotate("start", (3, 4), (8, -4), textcoords="offset points")
    bowl.set(xlabel="w", ylabel="cost J", xlim=(-2, 4), ylim=(-0.3, 9), title=f"α = {alpha}")
    steps.axhline(1, color=GREY, linestyle="--", label="best w")
    steps.plot(path, "o-", markersize=4)
    steps.set(xlabel="step", ylabel="w", title=f"w ends at {path[-1]:.3f}")
    steps.legend()
    return fig


slider(draw_descent, alpha=([0.01, 0.03, 0.1, 0.5, 0.9, 1.0, 1.02], 0.1))

# %% [markdown]
# At $\alpha = 0.1$ the steps get shorter by themselves, because the slope flattens near the bottom.
# At 0.5, a single step lands on the answer. At 0.9, each step jumps over the bottom, and $w$ swings
# from side to side before it settles. Above 1, each jump lands higher than the last, and the cost
# grows without limit. These particular values belong to this bowl, but the pattern is general: if
# your cost grows as you train, first try a smaller learning rate.
#
# ### When the gradient is None
#
# The tape knows only about TensorFlow operations on a variable, made inside the `with` block. If no
# such chain leads from $w$ to the cost, `tape.gradient` returns `None`. These are the three usual
# ways to break the chain.

# %%
w = tf.Variable(3.0)

with tf.GradientTape() as tape:
    fwb = w * 1.0
costJ = (fwb - 1.0) ** 2  # This line should be inside the block.
print("the cost is outside the block:", tape.gradient(costJ, w))

with tf.GradientTape() as tape:
    costJ = tf.constant((w.numpy() - 1.0) ** 2)  # The tape cannot follow NumPy's arithmetic.
print("the cost goes through NumPy:  ", tape.gradient(costJ, w))

w = w - 0.04  # This makes a plain tensor, which the tape does not watch. Use assign_add.
with tf.GradientTape() as tape:
    costJ = (w - 1.0) ** 2
print("w is no longer a variable:    ", tape.gradient(costJ, w))

# %% [markdown]
# ## Adam
#
# With several parameters, one learning rate rarely suits them all. To see why, let us predict how
# heavy a person is from their height, with a straight line $f = wx + b$. The input $x$ is the
# height in cm above 170, and the answer $y$ is the mass in kg above 60. So $w$ is the extra mass
# for each extra cm, and the **bias** $b$ is the prediction for a person of 170 cm.
#
# $$
# J(w, b) = \frac{1}{2m} \sum_{i=1}^m \left(w x^{(i)} + b - y^{(i)}\right)^2
# $$
#
# There are $m$ people, and $x^{(i)}$ and $y^{(i)}$ belong to person number $i$. The sign $\sum$
# adds up over all of them, so the cost is half of the mean squared error. The half is there only to
# cancel the 2 that appears in the derivative of a square.

# %%
bodies = load_bodies()
height = tf.constant(bodies["height_cm"] - 170, tf.float32)  # A tensor that does not change.
mass = tf.constant(bodies["weight_kg"] - 60, tf.float32)


def line_cost(w, b):
    errors = w * height + b - mass  # One error for each person.
    return tf.reduce_mean(errors**2) / 2  # reduce_mean is TensorFlow's np.mean.


w, b = tf.Variable(0.0), tf.Variable(0.0)
with tf.GradientTape() as tape:
    cost_value = line_cost(w, b)
dJdw, dJdb = tape.gradient(cost_value, [w, b])
print(f"{len(bodies)} people. At w = 0 and b = 0, the slopes are {dJdw:.0f} in w, {dJdb:.0f} in b")

# %% [markdown]
# The cost is about ten times as steep in $w$ as in $b$, because $w$ is multiplied by heights of 10
# or 20 cm. A learning rate that is safe for $w$ will therefore move $b$ very slowly.
#
# An **optimiser** is a rule that turns gradients into steps, and plain gradient descent is the
# simplest one. **Adam** is an optimiser that gives each parameter a step size of its own. For each
# parameter it keeps two running averages: $\bar g$ of the recent derivatives, and $s$ of their
# squares. Its step for $w$ is
#
# $$
# w \leftarrow w - \alpha \frac{\bar g}{\sqrt{s}}
# $$
#
# Here $\sqrt{s}$ is the usual size of the derivative, so dividing by it takes the steepness out.
# (A tiny number is added to it, so that we never divide by 0.) If the derivative keeps its sign,
# the fraction is near 1 or -1, and the step is about $\alpha$. If it keeps changing sign, $\bar g$
# averages out to nearly 0, and the steps become small.
#
# At the first step, each average holds one value. Take $\alpha = 0.1$. A derivative of 100 gives a
# step of $0.1 \times 100 / \sqrt{100^2} = 0.1$, and a derivative of 2 gives
# $0.1 \times 2 / \sqrt{2^2} = 0.1$ as well. The optimisers come from **Keras**, TensorFlow's
# library for building and training models. Its name for plain descent is `SGD`, which is short for
# *stochastic gradient descent*.

# %%
for kind in keras.optimizers.SGD, keras.optimizers.Adam:
    steep, gentle = tf.Variable(0.0), tf.Variable(0.0)
    pairs = [(tf.constant(100.0), steep), (tf.constant(2.0), gentle)]  # (derivative, variable)
    kind(learning_rate=0.1).apply_gradients(pairs)  # One step.
    print(f"{kind.__name__:4} moves them by {float(steep):.2f} and {float(gentle):.2f}")

# %% [markdown]
# Here is the notes' Adam loop, on our line. It is the same loop as before, except that the
# optimiser makes the update. `zip` pairs each derivative with its variable. A straight line can
# also be fitted exactly, by `np.polyfit`, which lets us check the answer.

# %%
w, b = tf.Variable(0.0), tf.Variable(0.0)
optimizer = keras.optimizers.Adam(learning_rate=0.3)

adam_path = [(0.0, 0.0)]  # We keep each (w, b), to draw them later.
for _ in range(100):
    with tf.GradientTape() as tape:  # 1. Record the cost.
        cost_value = line_cost(w, b)
    grads = tape.gradient(cost_value, [w, b])  # 2. Find the gradient.
    optimizer.apply_gradients(zip(grads, [w, b], strict=True))  # 3. Take a step.
    adam_path.append((float(w), float(b)))

best_w, best_b = np.polyfit(height, mass, 1)
print(f"Adam:  w = {float(w):.2f} kg per cm, b = {float(b):.2f} kg")
print(f"exact: w = {best_w:.2f} kg per cm, b = {best_b:.2f} kg")

# %% [markdown]
# Adam has all but reached the exact line. A person of 170 cm weighs about $60 + 8 = 68$ kg, and
# each further cm adds about 1 kg.
#
# ### The loop as a function
#
# Those three steps are the same for every model, and only the cost changes. In the library they are
# `optimizer_step`, and `descend` repeats them.

# %%
show_source(optimizer_step, descend)

# %% [markdown]
# You can pass over the line about sparse gradients, which matters only for a cost that looks up
# rows in a table. `optimizer.build` sets up Adam's running averages. Three other things are new.
#
# - `cost` is a function with no arguments, because the cost must be worked out afresh on each new
#   tape. `lambda: line_cost(w, b)` is Python's short way to write such a function.
# - `tf.function` records the step's computation graph once and then reruns it, which saves time.
# - `yield` makes `descend` a **generator**. It takes one step each time that you ask it for a cost,
#   and then waits. So put the call in `list(...)` to run all the steps, or in a `for` loop to look
#   at the variables between steps. A bare call trains nothing, and tfml tells you so.
#
# We use it to run plain descent on the same line, with nearly the largest $\alpha$ at which the
# cost does not blow up.

# %%
w, b = tf.Variable(0.0), tf.Variable(0.0)
steps = descend(lambda: line_cost(w, b), [w, b], keras.optimizers.SGD(learning_rate=0.02), 100)
print(steps)  # The call alone has taken no step.
print(f"before the loop: w = {float(w):.2f}, b = {float(b):.2f}")

plain_path = [(0.0, 0.0)]
for _ in steps:  # Each time round, descend takes one step.
    plain_path.append((float(w), float(b)))
print(f"after the loop:  w = {float(w):.2f}, b = {float(b):.2f}")

# %%
# Picture: On a contour map of the cost, plain descent zigzags and stops short, while Adam arrives.
ws, bs = np.meshgrid(np.linspace(-0.2, 2.2, 60), np.linspace(-0.5, 10, 60))
J = np.mean((ws[..., None] * height.numpy() + bs[..., None] - mass.numpy()) ** 2, axis=2) / 2
plt.figure(figsize=(8.5, 3.8))
plt.contour(bs, ws, J, levels=J.min() + np.geomspace(0.3, 100, 9), colors=LIGHT_GREY)
for name, path, style in ("plain descent", plain_path, "o-"), ("Adam", adam_path, "s--"):
    path_w, path_b = np.transpose(path)
    plt.plot(path_b, path_w, style, markersize=3, linewidth=0.8, label=f"{name}, 100 steps")
plt.plot(best_b, best_w, "*", color="black", markersize=12, label="lowest cost")
plt.annotate("start", (0, 0), (8, -6), textcoords="offset points")
plt.xlabel("b (kg above 60, at 170 cm)")
plt.ylabel("w (kg per cm)")
plt.title("Two ways down the same valley")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# Read this like a map of a valley: each grey line joins points of equal cost. Plain descent first
# bounces between the steep walls, and then crawls along the floor. After 100 steps its $b$ is still
# about 1 kg short. Adam crosses the floor in long strides, overshoots a little, and comes back to
# the lowest point.
#
# ## Mini-batches
#
# Each step so far has read all $m$ rows of the data. If $m$ is 100 million, that is a great deal of
# work for one small step. But the gradient is an average over the rows, and an average can be
# estimated from a sample, as in an opinion poll. So we let each step read only a **mini-batch** of
# $m'$ rows, picked at random, and use their cost in place of the whole cost:
#
# $$
# J_{\text{batch}}(w, b) = \frac{1}{2m'} \sum_{i \text{ in the batch}}
# \left(w x^{(i)} + b - y^{(i)}\right)^2
# $$
#
# The notes bring this in later, for the lunar lander, but the recommenders need it too. To give
# every row its turn, we shuffle the rows and cut them into batches. One pass through all of them is
# an **epoch**. With 10 rows and $m' = 4$, an epoch has three steps, on 4, 4 and 2 rows.

# %%
show_source(minibatches)

# %% [markdown]
# `rng` is a source of random numbers, and its `permutation` does the shuffling. We make one from a
# **seed**, a number that fixes its choices, so that the shuffle is the same on every run.

# %%
minibatches(10, 4, rng=np.random.default_rng(0))

# %% [markdown]
# Each row number from 0 to 9 appears once. For a larger test we take 100,000 film ratings,
# from GroupLens's MovieLens data. We fit a line that predicts a rating from how generous its author
# usually is, and train it three times, with different sizes of batch.

# %%
ratings = load_ratings().head(100_000)  # A round number, so that the batches come out even.
usual = ratings.groupby("user")["rating"].transform("mean")  # For each row, its user's mean.
# We shift and scale it, so that 0 is an ordinary user and 1 is a fairly generous one.
generosity = ((usual - usual.mean()) / usual.std()).to_numpy(np.float32)
stars = ratings["rating"].to_numpy(np.float32)


def batch_cost(w, b, rows):
    return tf.reduce_mean((w * generosity[rows] + b - stars[rows]) ** 2) / 2


def train(batch_size, epochs=3):
    w, b = tf.Variable(0.0), tf.Variable(0.0)
    optimizer = keras.optimizers.SGD(learning_rate=0.1)
    rng, every_row = np.random.default_rng(0), np.arange(len(stars))
    costs = [float(batch_cost(w, b, every_row))]
    for _ in range(epochs):
        for rows in minibatches(len(stars), batch_size, rng):
            with tf.GradientTape() as tape:
                cost_value = batch_cost(w, b, rows)  # The step sees only this batch.
            grads = tape.gradient(cost_value, [w, b])
            optimizer.apply_gradients(zip(grads, [w, b], strict=True))
            costs.append(float(batch_cost(w, b, every_row)))  # Only to watch the progress.
    return costs


histories = {size: train(size) for size in (100_000, 10_000, 1_000)}
for size, costs in histories.items():
    print(f"batches of {size:7,}: {len(costs) - 1:3} steps, and the cost ends at {costs[-1]:.3f}")

# %%
# Picture: The cost against the number of epochs. The smaller the batch, the sooner it falls.
for (size, costs), style in zip(histories.items(), ("o-", "s--", ":"), strict=True):
    plt.plot(np.linspace(0, 3, len(costs)), costs, style, markersize=3, label=f"m′ = {size:,}")
plt.ylim(0)
plt.xlabel("work done, in epochs")
plt.ylabel("cost on all the rows")
plt.title(f"Three passes through {len(stars):,} ratings")
plt.legend()
plt.show()

# %% [markdown]
# All three runs read the same number of rows. The full batch gets only 3 steps out of them, and the
# smallest gets 300, each almost as good as a full one. It has reached the bottom before the full
# batch has taken its first step. The bottom is not 0, because generosity explains only a part of a
# rating.
#
# Small batches have a price. Each one gives a slightly different gradient, so the parameters keep
# jittering around the best values. Every step also takes some time however few rows it reads. In
# practice, a batch usually has between a few dozen and a few thousand rows.
#
# ## On your own data
#
# Make a `tf.Variable` for each unknown, and write the cost with TensorFlow operations. Most have
# NumPy's names, such as `tf.abs`, `tf.exp` and `tf.sqrt`. This example finds the number with the
# least mean distance to a column of ages, which is known to be their median.

# %%
values = tf.constant(bodies["age"], tf.float32)  # Yours: pd.read_csv("file.csv")["column"]
middle = tf.Variable(0.0)


def distance():
    return tf.reduce_mean(tf.abs(values - middle))


costs = list(descend(distance, [middle], keras.optimizers.Adam(learning_rate=0.5), 200))
print(f"the cost fell from {costs[0]:.1f} to {costs[-1]:.1f}")
print(f"we found {float(middle):.1f}, and the median is {np.median(values):.1f}")

# %% [markdown]
# ## Summary
#
# - Gradient descent lowers a cost by moving each parameter a little way against its derivative.
# - The tape records the operations that make the cost. It then goes through them backwards, and
#   multiplies their derivatives by the chain rule.
# - Every training loop has three parts: record the cost, find the gradient, and take a step.
# - A learning rate that is too small is slow, and one that is too large makes the cost grow.
# - Adam divides by the usual size of each derivative, so that steep and gentle directions move at
#   a similar pace.
# - A mini-batch gives nearly the same gradient as all the rows, for a small part of the work.
#
# ## Check yourself
#
# **1.** In the computation graph, let $w = 1$, $x = 3$ and $y = 5$. What is $dJ/dw$, and which way
# will $w$ move?
#
# <details><summary>Answer</summary>
#
# Forwards, $f = 3$ and $e = -2$. Backwards, $dJ/de = 2e = -4$, and so
# $dJ/dw = -4 \times 1 \times 3 = -12$. The step goes against the slope, so $w$ grows. That makes
# sense, since the prediction was too low.
#
# </details>
#
# **2.** What happens in the notes' example if $\alpha$ is exactly 1?
#
# <details><summary>Answer</summary>
#
# At $w = 3$ the slope is 4, so $w$ becomes -1. There the slope is -4, so $w$ goes back to 3. It
# jumps between the two for ever, and the cost stays at 4. You can see this with the slider.
#
# </details>
#
# **3.** A loop updates with `w = w - alpha * dJdw`. Its first step works, and its second stops with
# an error about `None`. Why?
#
# <details><summary>Answer</summary>
#
# The subtraction makes a plain tensor, and the name `w` now refers to that. The second tape does
# not watch it, so the gradient is `None`. `w.assign_add(-alpha * dJdw)` keeps the variable.
#
# </details>
#
# **4.** You multiply a cost by 1,000, and keep the learning rate. What happens to the steps of
# plain descent, and to those of Adam?
#
# <details><summary>Answer</summary>
#
# Every derivative becomes 1,000 times as large. So do the steps of plain descent, which will
# probably blow up. In Adam, both $\bar g$ and $\sqrt{s}$ grow by that factor, so it cancels and the
# steps stay as they were.
#
# </details>
#
# **5.** The ratings are stored user by user. Why does `minibatches` shuffle them?
#
# <details><summary>Answer</summary>
#
# Otherwise a batch would hold the ratings of only a few users, and would not be a fair sample. Each
# step would pull the line towards those users, and the result would favour whoever came last.
#
# </details>
#
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, *Dive into Deep Learning* (2023). Its sections on automatic
#   differentiation and on optimisation have more examples to run.
# - Baydin, Pearlmutter, Radul and Siskind, "Automatic Differentiation in Machine Learning: a
#   Survey" (2018). It explains how a tape differs from nudging and from doing the algebra.
# - Kingma and Ba, "Adam: A Method for Stochastic Optimization" (2015). It gives the exact form of
#   the two running averages.
#
# ## Next
#
# Write these steps yourself in the [exercises](exercises/ex04_gradient_tape.ipynb). Then go on to
# [collaborative filtering](05_collaborative_filtering.ipynb), where the same loop learns people's
# taste in films.
