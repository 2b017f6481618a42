# %% [markdown]
# # K-means clustering
#
# Suppose that you have measured a few hundred penguins, and nobody has told you their species.
# Could a computer sort them into groups of similar birds? The same question comes up when a news
# site groups stories about one event, when a shop looks for kinds of customer, and when scientists
# group genes or stars. Finding such groups is called **clustering**, and k-means is the method that
# most people try first.
#
# **Before you start.** You need a little Python and NumPy, and you need to know how to take an
# average. No other chapter comes before this one. The [glossary](glossary.ipynb) explains the
# terms.
#
# **By the end** you can
#
# - carry out the two steps of k-means by hand, and read the code that does them;
# - say what k-means makes small, and why it always stops;
# - recognise a bad start, and recover from it;
# - choose the number of clusters;
# - use k-means to design T-shirt sizes and to shrink a photograph.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator
from sklearn.datasets import load_sample_image
from sklearn.pipeline import make_pipeline

from tfml.cluster import (
    KMeans,
    best_of_restarts,
    compare_k,
    compute_centroids,
    describe_clusters,
    distortion,
    elbow,
    find_closest_centroids,
    init_centroids,
    kmeans_steps,
    silhouette_from_totals,
    silhouette_samples,
)
from tfml.datasets import load_bodies, load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.kmeans import draw_clusters, draw_trails
from tfml.similarity import ZScoreScaler

use_style()

# %% [markdown]
# ## Examples without labels
#
# Each penguin is an **example**, and each thing that we measured about it is a **feature**. We will
# use two features, the length and the depth of the bill. They go into an array `X`, which has a row
# for each example and a column for each feature.

# %%
# dropna leaves out the birds whose bills were not measured.
X = load_penguins()[["bill_length_mm", "bill_depth_mm"]].dropna().to_numpy()

print("The shape of X is", X.shape, "and its first three rows are")
print(X[:3])

# %% [markdown]
# The lecture writes $m$ for the number of examples and $n$ for the number of features, so here
# $m = 342$ and $n = 2$. It writes $x^{(i)}$ for example number $i$. The raised $(i)$ only says
# which row we mean, and is not a power. With two features, we can draw each example as a point.

# %%
# Picture: The bill length and depth of each penguin, as grey points that form loose groups.
fig, ax = plt.subplots(figsize=(7, 2.8))
ax.scatter(*X.T, s=14, color=GREY)
ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", aspect="equal")
plt.show()

# %% [markdown]
# Penguins with similar bills lie close together, and you can perhaps see two or three groups. Such
# a group is called a **cluster**.
#
# If each example came with the right answer, such as its species, we would call that answer a
# **label**, and learning to predict it would be **supervised learning**. Here we have no labels.
# Looking for a pattern in the examples alone is **unsupervised learning**.
#
# ## Two steps, repeated
#
# We tell k-means how many clusters to look for, and call that number $K$. It describes each cluster
# by a single point at its centre, the **centroid**. The centroids are written
# $\mu_1, \dots, \mu_K$, with the Greek letter mu.
#
# If we knew the centroids, it would be easy to find the clusters: each example would go to the
# closest centroid. If we knew the clusters, it would be easy to find the centroids: each would be
# the average of its cluster. We know neither. So k-means guesses the centroids, and then takes
# turns at these two easy jobs until nothing changes.

# %%
# Picture: A flow chart. Guess the centroids, then assign and move in turn until nothing changes.
ax = board(9, 2.9)
guess = draw_box(ax, 0.9, 2.1, "Guess $K$\ncentroids.", GREY)
assign = draw_box(ax, 3.7, 2.1, "Step 1: assign\nGive each example to\nits closest centroid.")
move = draw_box(ax, 7.7, 2.1, "Step 2: move\nPut each centroid at the\nmean of its examples.")
stop = draw_box(ax, 3.7, 0.35, "Stop.", GREY)
draw_arrow(ax, guess, assign)
draw_arrow(ax, assign, move, bend=-0.15)
draw_arrow(ax, move, assign, "repeat", bend=-0.15)
draw_arrow(ax, assign, stop, "if no example changed cluster")
plt.show()

# %% [markdown]
# ### Step 1: assign each example to its closest centroid
#
# To say which centroid is closest, we need a distance. Subtract the two points feature by feature,
# square each difference, and add up the squares. The result is the **squared distance**, which is
# written $\lVert x - \mu \rVert^2$. Between the points $(1, 3)$ and $(4, 2)$ it is
# $(1 - 4)^2 + (3 - 2)^2 = 10$. By Pythagoras' theorem, the distance itself is the square root of
# that. We can skip the root, because the centroid with the smallest squared distance also has the
# smallest distance.
#
# Step 1 is then
#
# $$
# c^{(i)} = \arg\min_k \lVert x^{(i)} - \mu_k \rVert^2
# $$
#
# Here $c^{(i)}$ is the number of the cluster that example $i$ joins, and $\arg\min_k$ means "the
# $k$ that makes this smallest".
#
# Let us do it by hand for five points and $K = 2$. The lecture numbers the clusters from 1, but
# Python counts from 0, so we will call ours cluster 0 and cluster 1. As a first guess, we put their
# centroids at $(1, 1)$ and $(4, 2)$.
#
# | Example | Squared distance to $(1, 1)$ | Squared distance to $(4, 2)$ | Joins cluster |
# | --- | --- | --- | --- |
# | $(1, 1)$ | **0** | 10 | 0 |
# | $(1, 3)$ | **4** | 10 | 0 |
# | $(4, 2)$ | 10 | **0** | 1 |
# | $(10, 1)$ | 81 | **37** | 1 |
# | $(10, 3)$ | 85 | **37** | 1 |
#
# The function `find_closest_centroids` gives the last column. In code, the list of all the
# $c^{(i)}$ is called `idx`, which is short for "index".

# %%
five_points = np.array([[1, 1], [1, 3], [4, 2], [10, 1], [10, 3]])
first_guess = np.array([[1, 1], [4, 2]])  # One centroid in each row.

first_idx = find_closest_centroids(five_points, first_guess)
print(first_idx)

# %% [markdown]
# `show_source` prints the code of a function. What you see is the code that tfml really runs, with
# only its checks of the input left out. Words such as `Array` in the first line are hints about
# what goes in and what comes out.

# %%
show_source(find_closest_centroids)

# %% [markdown]
# There is no loop, because NumPy works out the whole table at once. `X[:, None, :]` holds the same
# numbers as `X`, with an extra axis of length 1 in the middle, so its shape is `(m, 1, n)`. When we
# subtract the `(K, n)` array of centroids, NumPy repeats each example along that axis, once for
# each centroid. This automatic repeating is called **broadcasting**. Here are the stages, one at a
# time.

# %%
differences = five_points[:, None, :] - first_guess  # Every example minus every centroid.
squared_distances = (differences**2).sum(axis=2)  # Axis 2 runs over the features.
closest = squared_distances.argmin(axis=1)  # Axis 1 runs over the centroids.

print("The differences have the shape (examples, centroids, features) =", differences.shape)
print("The squared distances are our table:")
print(squared_distances)
print("The smallest in each row is in column", closest)

# %% [markdown]
# ### Step 2: move each centroid to the mean of its examples
#
# Now we keep the clusters as they are, and put each centroid in the middle of its own:
#
# $$
# \mu_k = \frac{1}{m_k} \sum_{i \,:\, c^{(i)} = k} x^{(i)}
# $$
#
# The sign $\sum$ means "add up", and the line under it says what to add: the examples that are in
# cluster $k$. There are $m_k$ of them, so this is their ordinary average, or **mean**. The method
# keeps $K$ such means, which is where its name comes from.
#
# We average each feature separately. Cluster 0 holds $(1, 1)$ and $(1, 3)$, so its centroid moves
# to $(1, 2)$. Cluster 1 holds $(4, 2)$, $(10, 1)$ and $(10, 3)$, so its centroid moves to
# $\left(\frac{4 + 10 + 10}{3}, \frac{2 + 1 + 3}{3}\right) = (8, 2)$.

# %%
moved_centroids = compute_centroids(five_points, first_idx, K=2)
print(moved_centroids)

# %%
show_source(compute_centroids)

# %% [markdown]
# The loop visits each cluster. `idx == k` is an array of `True` and `False`, and `X[idx == k]`
# keeps the rows where it is `True`. These are the members of cluster $k$. The next two lines give
# the same result as `members.mean(axis=0)`, the mean of each column. They subtract one member first
# and add it back afterwards, which avoids rounding errors when the numbers are huge. The last line
# looks after a cluster with no members, which we come to later.
#
# ### Repeat until nothing changes
#
# The centroids have moved, so some examples may now be closer to a different one. The point
# $(4, 2)$ is at a squared distance of 9 from $(1, 2)$, and of 16 from $(8, 2)$. In the next assign
# it therefore changes to cluster 0. The centroids then move to $(2, 2)$ and $(10, 2)$, and a third
# assign changes nothing.
#
# `kmeans_steps` is this whole loop.

# %%
show_source(kmeans_steps)

# %% [markdown]
# A function with `yield` in it is a **generator**. At each `yield` it hands back a result, and it
# carries on from there when we ask for the next one. That lets us watch the algorithm at work.
# A round has two halves, the assign and the move, and after each we get a `HalfStep`. It records
# the centroids, the clusters, and a score $J$ called the distortion, which the next section
# explains. The loop ends when the new `idx` equals the `previous` one, or after `max_iter` rounds.

# %%
five_point_steps = list(kmeans_steps(five_points, first_guess))  # list collects every half-step.

for step in five_point_steps:
    print(f"{step.step:6}   idx = {step.idx}   centroids = {step.centroids.tolist()}")

# %%
# Picture: Four half-steps on the five points. The point (4, 2) changes cluster in the third.
fig, axes = plt.subplots(2, 2, figsize=(9, 4), sharex=True, sharey=True)
for number, (ax, step) in enumerate(zip(axes.flat, five_point_steps[:4], strict=True), start=1):
    for point, k in zip(five_points, step.idx, strict=True):
        ax.plot(*np.transpose([point, step.centroids[k]]), color=GREY, linewidth=1, zorder=0)
        ax.scatter(*point, s=45, color=COLORS[k], marker="os"[k])
    ax.scatter(*step.centroids.T, s=170, color="black", marker="x", linewidths=1.5)
    ax.set(title=f"{number}. {step.step}", xlabel="feature 1", ylabel="feature 2", aspect="equal")
    ax.set(xlim=(0, 11), ylim=(0, 4), xticks=range(11), yticks=range(5))
    ax.label_outer()
plt.show()

# %% [markdown]
# The crosses are the centroids, and a line joins each example to its own. An assign changes the
# lines and leaves the crosses where they are. A move shifts the crosses and leaves the clusters as
# they are.
#
# The penguins need exactly the same code. We look for $K = 3$ clusters, and we start from a poor
# guess on purpose, so that there is something to watch.

# %%
poor_guess = np.array([[35, 13], [52, 13], [58, 21]])
penguin_steps = list(kmeans_steps(X, poor_guess))

# The index -1 picks the last half-step, and bincount counts the members of each cluster.
print(f"K-means stops after {len(penguin_steps)} half-steps.")
print("The clusters have", np.bincount(penguin_steps[-1].idx), "members, and their centroids are")
print(penguin_steps[-1].centroids.round(1))

# %%
# Picture: The first five half-steps on the penguins, and the last, with each centroid's path.
fig, axes = plt.subplots(3, 2, figsize=(10, 5.6), sharex=True, sharey=True)
for ax, count in zip(axes.flat, [1, 2, 3, 4, 5, len(penguin_steps)], strict=True):
    draw_trails(ax, X, penguin_steps[:count])
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", aspect="equal")
    ax.label_outer()
plt.show()

# %% [markdown]
# The large markers are the centroids, and the black lines are the paths that they have taken. The
# first move does most of the work. After that, the triangles slowly win penguins from the squares.
#
# The final clusters may not be the ones that you would draw. They are cut mostly by length, because
# the lengths vary far more than the depths do, and so count for more in a distance. We return to
# this under "Features in different units".
#
# If you are running this notebook, drag the slider to go through every half-step, and try to
# predict each one before you see it.


# %%
# Picture: The penguins' clusters and centroids at the half-step that the slider chooses.
def show_half_step(half_step):
    fig, ax = plt.subplots(figsize=(7, 3))
    draw_trails(ax, X, penguin_steps[:half_step])
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", aspect="equal")
    return fig


slider(show_half_step, half_step=(range(1, len(penguin_steps) + 1), 6))

# %% [markdown]
# ## What k-means minimises
#
# In what sense are the clusters getting better? A clustering is good if every example is close to
# its centroid. So we take the squared distance from each example to its own centroid, and average
# those. This number is the $J$ in the titles above, and it is called the **distortion**:
#
# $$
# J(c^{(1)}, \dots, c^{(m)}, \mu_1, \dots, \mu_K)
#   = \frac{1}{m} \sum_{i=1}^m \lVert x^{(i)} - \mu_{c^{(i)}} \rVert^2
# $$
#
# Read $\mu_{c^{(i)}}$ from the inside out. Example $i$ is in cluster $c^{(i)}$, so $\mu_{c^{(i)}}$
# is the centroid of that example's cluster. The long list after $J$ says that the distortion
# depends both on the assignments and on the centroids. A number like this, which an algorithm tries
# to make small, is called a **cost function**.
#
# For our five points after the first assign, the squared distances are the bold numbers in the
# table, so $J = (0 + 4 + 0 + 37 + 37) / 5 = 15.6$. After the first move, the centroids are at
# $(1, 2)$ and $(8, 2)$, and $J = (1 + 1 + 16 + 5 + 5) / 5 = 5.6$.

# %%
print("After the first assign, J =", distortion(five_points, first_idx, first_guess))
print("After the first move,   J =", distortion(five_points, first_idx, moved_centroids))

# %%
show_source(distortion)

# %% [markdown]
# `centroids[idx]` is the code for $\mu_{c^{(i)}}$. When you index an array with a list of row
# numbers, NumPy gives you those rows in that order, repeats included. The result has a row for each
# example, which holds that example's centroid.
#
# Neither step can ever raise $J$.
#
# - **Step 1** leaves the centroids alone. An example changes cluster only to go to its closest
#   centroid, so its squared distance cannot grow.
# - **Step 2** leaves the clusters alone. Of all the places where a centroid could be, the mean has
#   the smallest sum of squared distances to the members. Try it with the numbers 1 and 11. A
#   centroid at 2 gives $1 + 81 = 82$, one at 5 gives $16 + 36 = 52$, and one at their mean, 6,
#   gives $25 + 25 = 50$.

# %%
# Picture: The penguins' distortion falls steeply at the first move, and then levels off.
J = np.array([step.distortion for step in penguin_steps])
half_steps = np.arange(1, len(J) + 1)

fig, ax = plt.subplots(figsize=(7, 3))
ax.plot(half_steps, J, color=LIGHT_GREY)
ax.plot(half_steps[::2], J[::2], "o", label="after an assign")
ax.plot(half_steps[1::2], J[1::2], "s", label="after a move")
ax.set(xlabel="half-step", ylabel="distortion J (mm²)", ylim=0, xticks=half_steps[::2])
ax.legend()
plt.show()

# %% [markdown]
# The curve never goes up. This gives you a test for your own k-means: if $J$ ever rises, there is a
# bug in the code.
#
# Once an assign changes nothing, the means stay the same as well, and every later round would be a
# copy of this one. We say that k-means has **converged**. It always gets there. There are only so
# many ways to put $m$ examples into $K$ clusters, and since $J$ keeps falling, k-means can never
# return to one that it has left.
#
# ## Where to start
#
# So far we have made up the first centroids. The lecture has a simple rule for them: pick $K$
# different examples at random, and put a centroid on each. For that, $K$ should be smaller than the
# number of examples $m$.

# %%
show_source(init_centroids)

# %% [markdown]
# `choice` draws $K$ row numbers, and `replace=False` stops it from drawing one twice. The argument
# `rng` can be a **seed**, a number that fixes the random draws so that you get the same ones every
# time.
#
# The start matters. Take the four corners of a rectangle that is 10 wide and 2 high. The natural
# clusters are the left pair and the right pair. Each corner is then 1 away from its centroid, and
# $J = 1$. But suppose that both centroids start on the left. The bottom right corner is closer to
# the bottom left one, and the top right corner to the top left one. The centroids move to the
# middles of the long sides, each corner is 5 away from its centroid, and $J = 25$. The next assign
# changes nothing, so k-means stops there.

# %%
corners = np.array([[0, 0], [0, 2], [10, 0], [10, 2]])

for name, start in ("One on each side", corners[[0, 2]]), ("Both on the left", corners[[0, 1]]):
    end = list(kmeans_steps(corners, start))[-1]
    print(f"{name}: the centroids end at {end.centroids.tolist()}, and J = {end.distortion}")

# %% [markdown]
# An answer that neither step can improve, although a better one exists, is called a
# **local optimum**. To see how common that is, we make up points in six obvious crowds, and run
# k-means from 100 random starts.

# %%
rng = np.random.default_rng(0)
centres = np.array([[0, 0], [8, 1], [16, 0], [1, 8], [9, 9], [17, 8]])
crowds = rng.normal(centres.repeat(50, axis=0))  # Scatter 50 points around each centre.

ends = []
for _ in range(100):
    start = init_centroids(crowds, K=6, rng=rng)
    ends.append(list(kmeans_steps(crowds, start))[-1])  # Keep only the last half-step.

final_J = np.array([end.distortion for end in ends])
lucky = np.isclose(final_J, final_J.min()).sum()
print(f"The lowest J is {final_J.min():.2f}, and {lucky} of the 100 starts reach it.")

# %%
# Picture: The worst and the best clustering of six crowds, and a histogram of all the final J.
fig, axes = plt.subplots(1, 3, figsize=(10, 3))
for ax, name, run in (axes[0], "Worst", final_J.argmax()), (axes[1], "Best", final_J.argmin()):
    draw_clusters(ax, crowds, ends[run].idx, ends[run].centroids)
    ax.set(title=f"{name} start: J = {final_J[run]:.2f}", xlabel="feature 1", ylabel="feature 2")
axes[2].hist(final_J, bins=30)
axes[2].set(title="All 100 starts", xlabel="final distortion J", ylabel="number of starts")
plt.show()

# %% [markdown]
# On the left, several centroids share one crowd, while others have to serve two crowds each. The
# histogram shows that more than half of the starts end in a local optimum. It also shows the way
# out: the bad answers have a much higher $J$, so we can recognise them without a picture.
#
# That is the lecture's remedy. Run k-means from 100 random starts, and keep the run with the lowest
# $J$.

# %%
show_source(best_of_restarts)

# %% [markdown]
# The inner loop is k-means, with a limit of 300 rounds. The outer loop repeats it `n_init` times.
# `lowest` begins at infinity, so the first run is sure to beat it, and after that `best` changes
# only when a run does better.
#
# In everyday work you will use the class `KMeans`, which wraps all of this up. Its method `fit`
# finds the clusters, and stores the results under names that end in an underscore. With
# `init="random"` it follows the lecture's recipe, and `random_state` is its seed. Despite the name,
# `labels_` holds the cluster numbers that k-means found, and not answers that we gave it.

# %%
best_centroids, best_idx = best_of_restarts(crowds, K=6, n_init=100, rng=1)
print(f"best_of_restarts: J = {distortion(crowds, best_idx, best_centroids):.2f}")

model = KMeans(6, init="random", random_state=1).fit(crowds)
print(f"KMeans:           J = {model.distortion_:.2f}")
print("model.cluster_centers_ holds the centroids, and has the shape", model.cluster_centers_.shape)
print("model.labels_ is idx, and has the shape", model.labels_.shape)

# %% [markdown]
# ## Choosing K
#
# It is tempting to choose $K$ in the same way, by the lowest $J$. That does not work, because a
# further centroid can always bring some examples closer. With $K = m$, every example is its own
# centroid and $J = 0$, but we have learned nothing.
#
# The lecture's advice is to **choose $K$ by what the clusters are for**. Suppose that we make
# T-shirts. We cluster the heights and weights of our customers, and cut one size to fit each
# centroid. Should there be three sizes or five? Here are both answers, for real people.

# %%
people = load_bodies()[["height_cm", "weight_kg"]]
three_sizes = KMeans(3, random_state=0).fit(people)
five_sizes = KMeans(5, random_state=0).fit(people)

print(f"There are {len(people)} people.")
print(f"With three sizes, J = {three_sizes.distortion_:.0f}")
print(f"With five sizes,  J = {five_sizes.distortion_:.0f}")

# %%
# Picture: One cloud of heights and weights, cut into three T-shirt sizes and into five.
fig, axes = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
ranges = (three_sizes, ["S", "M", "L"]), (five_sizes, ["XS", "S", "M", "L", "XL"])
for ax, (model, sizes) in zip(axes, ranges, strict=True):
    draw_clusters(ax, people, model.labels_, model.cluster_centers_)
    for size, centroid in zip(sizes, sorted(model.cluster_centers_, key=sum), strict=True):
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": GREY}
        ax.annotate(size, centroid, xytext=(12, -4), textcoords="offset points", bbox=box)
    ax.set(title=f"K = {len(sizes)}", xlabel="height (cm)", ylabel="weight (kg)")
    ax.label_outer()
plt.show()

# %% [markdown]
# The people form one cloud with no gaps, and k-means cuts it into as many pieces as we ask for.
# Neither picture is the true one. Five sizes fit better, and three are cheaper to make and to ship.
#
# To decide, we can put a price on both things. Let us say that each size costs 500 dollars to set
# up. A customer who is more than 10 cm or 10 kg from their size's centroid sends the shirt back,
# and that costs 20 dollars. `compare_k` fits k-means for each $K$, and works out our cost for it.


# %%
def cost_in_dollars(model):
    misfit = (people - model.cluster_centers_[model.labels_]).abs()  # In cm and in kg.
    returns = (misfit > 10).any(axis=1).sum()  # Count those who are too far off in either.
    return 500 * model.n_clusters + 20 * returns


prices = compare_k(people, range(2, 9), cost_in_dollars, random_state=0)
prices[["distortion", "cost"]].round().astype(int)

# %% [markdown]
# The distortion falls all the way down the table, but the cost falls and then rises again. At these
# prices, three or four sizes are the cheapest. Other prices would give another $K$, so the choice
# depends on the business as much as on the data.
#
# ## Compressing a photograph
#
# Here is another use in which the purpose decides $K$. A pixel is an example with three features:
# its amounts of red, green and blue. Each is a number from 0 to 255, which takes 8 bits to store,
# so a pixel takes 24 bits.
#
# If we cluster the pixels with $K = 16$, the centroids are 16 colours that suit this photograph. We
# store those once, and for each pixel we store only the number of its cluster. That takes 4 bits,
# because $2^4 = 16$, so the photograph needs about a sixth of the space.

# %%
photo = load_sample_image("china.jpg")  # Its shape is (height, width, 3).
pixels = photo.reshape(-1, 3)  # One row for each pixel. NumPy works out the -1.

repainted = {}
for K in 16, 4:
    model = KMeans(K, random_state=0).fit(pixels)
    palette = model.cluster_centers_.round().astype(np.uint8)  # K colours, in whole numbers.
    repainted[K] = palette[model.labels_].reshape(photo.shape)  # Each pixel gets its centroid.

    bits = len(pixels) * np.log2(K) + 24 * K  # The cluster numbers, and the palette.
    print(f"With {K} colours it takes {bits / 8000:.0f} kB, in place of {pixels.size / 1000:.0f}.")

# %%
# Picture: A photograph of a Chinese tower, in its own colours, in 16 colours and in 4.
fig, axes = plt.subplots(1, 3, figsize=(8, 2.1))
versions = {"Original": photo} | {f"{K} colours": image for K, image in repainted.items()}
for ax, (name, image) in zip(axes, versions.items(), strict=True):
    ax.imshow(image)
    ax.set_title(name)
    ax.axis("off")
plt.show()

# %% [markdown]
# The fine detail survives, but the smooth sky turns into bands. The red of the walls fades, because
# few pixels have it, and so it adds little to $J$. (The photograph is by danielbuechele on Flickr,
# CC BY 2.0, as shipped with scikit-learn.)
#
# ## Beyond the lecture
#
# You now have everything that the lecture says about k-means. This section covers four things that
# you will meet when you use it, and you can skip it on a first reading.
#
# ### A cluster with no examples
#
# A centroid may be closest to no example at all, and then there is no mean to move it to. tfml
# moves such a centroid onto the example that is farthest from its own centroid, where it will do
# the most good. In this run there is one feature, and nothing is closest to the centroid at 0.

# %%
for step in kmeans_steps([[10], [20], [30]], centroids=[[40], [0], [10]]):
    print(f"{step.step:6}   idx = {step.idx}   centroids = {step.centroids.ravel()}")

# %% [markdown]
# The first `idx` has no 1 in it, so cluster 1 is empty. Its centroid jumps from 0 to the example at
# 10, and in the end all three clusters are in use.
#
# ### Better starts
#
# Random restarts work as long as a fair share of the starts are lucky. With many clusters, almost
# none is. Two further ideas help.
#
# - **K-means++** picks the starting centroids one at a time, and favours examples that are far from
#   those already picked. An example's chance is proportional to its squared distance from the
#   nearest of them, so an example that is 3 away is nine times as likely as one that is 1 away.
# - **Merge and split** repairs a finished run. It looks for two clusters that could be joined with
#   little rise in $J$, and for a third that could be cut in two with a larger fall. It does both,
#   and runs k-means again.
#
# `KMeans` uses both by default. We compare the recipes on 100 small crowds, laid out in a grid.

# %%
grid_centres = np.array([[6 * across, 6 * up] for across in range(10) for up in range(10)])
grid = np.random.default_rng(0).normal(grid_centres.repeat(20, axis=0))

recipes = {
    "The lecture: 100 random starts": KMeans(100, init="random", random_state=0).fit(grid),
    "One k-means++ start": KMeans(100, n_init=1, refine=False, random_state=0).fit(grid),
    "The default: merge and split too": KMeans(100, random_state=0).fit(grid),
}

# %%
# Picture: A grid of 100 crowds, with the centroids that each of the three recipes finds.
fig, axes = plt.subplots(1, 3, figsize=(10, 3.7), sharey=True)
for ax, (name, model) in zip(axes, recipes.items(), strict=True):
    ax.scatter(*grid.T, s=2, color=COLORS[5])
    ax.scatter(*model.cluster_centers_.T, s=16, color="black", marker="x")
    ax.set(title=f"{name}\nJ = {model.distortion_:.2f}", xlabel="feature 1", ylabel="feature 2")
    ax.label_outer()
plt.show()

# %% [markdown]
# Look for crowds with two crosses, and for crosses that lie between two crowds. Even the best of
# 100 random starts has several such mistakes. A single k-means++ start has fewer, and on the right
# every crowd has a centroid of its own.
#
# ### The elbow and the silhouette
#
# Sometimes you have no purpose to put a price on, and just want to know how many groups there are.
# The **elbow method** plots $J$ against $K$. While there are fewer centroids than groups, each new
# one lowers $J$ a great deal. After that, a new one can only cut a group in two, and gains little.
# The curve then bends like an arm at the elbow. We try it on the six crowds and on the people.

# %%
scores = {
    "Six crowds": compare_k(crowds, range(1, 13), random_state=0),
    "Heights and weights": compare_k(people, range(1, 13), random_state=0),
}
for name, table in scores.items():
    print(f"{name}: the elbow is {elbow(table['distortion'])}")

# %%
# Picture: J against K bends sharply at 6 for the crowds, and falls smoothly for the people.
fig, axes = plt.subplots(1, 2, figsize=(9, 3.2))
for ax, (name, table) in zip(axes, scores.items(), strict=True):
    ax.semilogy(table["distortion"], "o-")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.set(title=name, xlabel="number of clusters K", ylabel="distortion J (log scale)")
    if (K := elbow(table["distortion"])) is not None:
        ax.axvline(K, color=GREY, linestyle="--")
plt.show()

# %% [markdown]
# On this log scale, every halving of $J$ is the same step down. The crowds have a sharp elbow at
# their true number. The people's curve bends a little at 3, but it goes on falling steadily, so
# `elbow` answers `None`. Real data often looks like that.
#
# The **silhouette** gives a second opinion. It asks how well each example fits where it is. Let $a$
# be the example's mean distance to the other members of its own cluster, and let $b$ be its mean
# distance to the members of the nearest other cluster. Its silhouette is
#
# $$
# s = \frac{b - a}{\max(a, b)}
# $$
#
# Dividing by the larger of the two keeps $s$ between $-1$ and $1$. An $s$ near 1 means that the
# example is deep inside its cluster, and an $s$ near 0 means that it lies on a border. Take the
# clusters $\{0, 2\}$ and $\{8, 12\}$. The point 0 has $a = 2$ and $b = (8 + 12) / 2 = 10$, so its
# silhouette is $8 / 10 = 0.8$.

# %%
print(silhouette_samples([[0], [2], [8], [12]], labels=[0, 0, 1, 1]).round(2))

# %%
show_source(silhouette_from_totals)

# %% [markdown]
# `totals[i, k]` is the sum of the distances from example $i$ to the members of cluster $k$, and
# `own` marks the example's own cluster. Dividing a total by a count gives a mean distance. For $b$,
# the own cluster is set to infinity so that `min` passes over it. An example that is alone in its
# cluster has no $a$, and gets a silhouette of 0.
#
# Unlike $J$, the mean silhouette does not improve with every further cluster, so we can look for
# its peak. `compare_k` has already put it in our tables.

# %%
# Picture: The mean silhouette peaks at K = 6 for the crowds, and is low for the people.
fig, ax = plt.subplots(figsize=(6, 3.2))
for (name, table), style in zip(scores.items(), ["o-", "s--"], strict=True):
    ax.plot(table["silhouette"], style, label=name)
ax.set(xlabel="number of clusters K", ylabel="mean silhouette", ylim=(0, 1))
ax.legend()
plt.show()

# %% [markdown]
# The crowds have a high peak at $K = 6$. For the people, no $K$ comes near that height. Two
# clusters do best, and they only cut the cloud in half.
#
# ### Features in different units
#
# K-means sees only distances, so a feature with large numbers counts for more than the others. Two
# penguins may differ by 500 g in mass and by 10 mm in bill length. The mass adds 250,000 to their
# squared distance, and the bill adds only 100.
#
# The remedy is to **standardise** each feature: subtract its mean, and divide by its standard
# deviation, which measures how far its values typically lie from the mean. All the features then
# have the same spread. `ZScoreScaler` does this. Let us cluster four measurements both ways, and
# count how the species, which k-means never sees, fall into the clusters.

# %%
penguins = load_penguins().dropna()
measurements = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
standardised = ZScoreScaler().fit_transform(measurements)

for name, data in ("As measured", measurements), ("Standardised", standardised):
    clusters = KMeans(3, random_state=0).fit(data).labels_
    print(name, pd.crosstab(penguins["species"], clusters, colnames=["cluster"]), "", sep="\n")

# %% [markdown]
# As measured, the clusters are little more than light, medium and heavy birds, and every species is
# split between them. Once the features are standardised, the Gentoos have a cluster to themselves,
# and each of the other two clusters is mostly one species. The numbers 0, 1 and 2 are only names
# for the clusters, and another start may hand them out in another order.
#
# ## On your own data
#
# Put your examples in a data frame of numbers with no gaps, such as one from `pd.read_csv`. A
# **pipeline** joins the scaler and k-means into one model, so that new examples are scaled in the
# same way as the old ones. `predict` gives the closest centroid for any examples, old or new.
#
# You will have no species to check against, so use `describe_clusters` to learn what each cluster
# is like.

# %%
my_data = measurements  # Put your own frame here.

pipeline = make_pipeline(ZScoreScaler(), KMeans(3, random_state=0)).fit(my_data)
my_clusters = pipeline.predict(my_data)

description = describe_clusters(my_data, my_clusters)
for cluster, text in description["stands out"].items():
    print(f"Cluster {cluster}: {text}")
description.drop(columns="stands out").round(2)

# %% [markdown]
# The sentences say what most sets each cluster apart. The table gives its size, its share of the
# examples, and the median (the middle value) of each feature, in your own units. To keep a fitted
# `KMeans`, call its method `save("clusters.npz")`, and open the file again with `tfml.load`.
#
# ## Summary
#
# - Clustering finds groups of similar examples without any labels.
# - K-means repeats two steps. It assigns each example to its closest centroid, and it moves each
#   centroid to the mean of its examples.
# - The distortion $J$ is the mean squared distance from an example to its centroid. Neither step
#   can raise it, so k-means always converges.
# - K-means can converge to a local optimum. Run it from many starts, and keep the lowest $J$.
# - The lowest $J$ cannot choose $K$. Choose it by how well the clusters serve their purpose.
# - K-means depends on the units, so standardise features that are not comparable.
#
# ## Check yourself
#
# **1.** The examples are the numbers 0, 2, 4 and 12, and the centroids start at 0 and 3. Where do
# the centroids end, and what is $J$ then?
#
# <details><summary>Answer</summary>
#
# The first assign gives $\{0\}$ and $\{2, 4, 12\}$, so the centroids move to 0 and 6. The second
# gives $\{0, 2\}$ and $\{4, 12\}$, so they move to 1 and 8. The third gives $\{0, 2, 4\}$ and
# $\{12\}$, so they move to 2 and 12. After that nothing changes, and $J = (4 + 0 + 4 + 0) / 4 = 2$.
#
# </details>
#
# **2.** A friend's k-means prints $J$ after each round: 9.1, 6.4, 6.7, 6.2. They blame an unlucky
# start. Are they right?
#
# <details><summary>Answer</summary>
#
# No. An unlucky start can leave $J$ high, but it cannot make $J$ rise, because neither step can.
# The rise from 6.4 to 6.7 shows that there is a bug.
#
# </details>
#
# **3.** On the same data, one run with $K = 5$ ends with a higher $J$ than one run with $K = 4$. Is
# that a bug too?
#
# <details><summary>Answer</summary>
#
# It need not be. The best possible $J$ cannot be higher with five centroids than with four, but
# these are separate runs, and the one with five may have stopped in a local optimum. Try more
# starts.
#
# </details>
#
# **4.** We measure the people's heights in metres, in place of centimetres, and cluster them again
# without standardising. What happens to the T-shirt sizes?
#
# <details><summary>Answer</summary>
#
# The differences in height become 100 times smaller, and their squares 10,000 times smaller. Height
# then hardly affects the distances, so the sizes become bands of weight alone.
#
# </details>
#
# **5.** K-means with $K = 3$ gives you three clusters of customers. Does that show that there are
# three kinds of customer?
#
# <details><summary>Answer</summary>
#
# No. K-means gives as many clusters as you ask for, even when the data is a single cloud, as the
# heights and weights were. The clusters may still be useful. To claim that they are separate kinds,
# you would want to see gaps between them, a sharp elbow, or a high silhouette.
#
# </details>
#
# ## Further reading
#
# - Gareth James, Daniela Witten, Trevor Hastie and Robert Tibshirani, *An Introduction to
#   Statistical Learning* (2013). Its chapter on unsupervised learning is a gentle second account,
#   with advice on the choices that clustering leaves to you.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), chapter 9. It derives the
#   two steps from $J$, compresses images, and goes on to clusters that overlap.
# - David Arthur and Sergei Vassilvitskii, "k-means++: The Advantages of Careful Seeding" (2007).
#   This paper introduces the spread-out start, and proves how good it is on average.
#
# ## Next
#
# In the [exercises](exercises/ex01_kmeans.ipynb) you write these functions yourself, and a checker
# tells you what to mend. The next chapter, [anomaly detection](02_anomaly_detection.ipynb), looks
# for the examples that are unlike all the others.
