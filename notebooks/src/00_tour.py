# %% [markdown]
# # A tour of tfml
#
# The first course in one sitting: a headline result from each chapter, on real data.
# `tfml demo` runs this same page with no browser. Each section links to its walkthrough.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml import datasets, rl
from tfml.anomaly import GaussianAnomalyDetector, train_val_test_split
from tfml.cluster import KMeans
from tfml.pca import PCA
from tfml.plots import COLORS, LIGHT_GREY, use_style
from tfml.plots.anomaly import draw_examples
from tfml.plots.kmeans import draw_clusters
from tfml.plots.pca import draw_groups
from tfml.plots.rl import plot_training
from tfml.recommend import CollaborativeFilter, RetrieveAndRank, TwoTower, evaluate_lists, rmse

use_style()

# %% [markdown]
# ## Collaborative filtering
#
# From ratings alone, GradientTape and Adam learn features for every film and tastes for every user.
# We hold out every fifth rating as a test. ([Walkthrough](05_collaborative_filtering.ipynb))

# %%
ratings, films = datasets.load_ratings(), datasets.load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]

collaborative = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])
predicted = collaborative.predict(test[pair])
film_means = test["item"].map(train.groupby("item")["rating"].mean()).fillna(train["rating"].mean())
print(f"Error on {len(test):,} held-out MovieLens ratings (RMSE, in stars)")
print(f"  Each film's mean      {rmse(test['rating'], film_means):.3f}")
print(f"  Collaborative filter  {rmse(test['rating'], predicted):.3f}")


def show(heading, table):
    print(f"\n{heading}")
    for title in films.loc[table["item"], "title"]:
        print(f"  {title}")


[toy_story] = datasets.by_title({"Toy Story": 5})
show("Five films for user 23", collaborative.recommend(23, 5, min_votes=30))
show("Five films like Toy Story", collaborative.similar_items(toy_story, 5))

# %%
fig, (fit, space) = plt.subplots(1, 2, figsize=(11, 4.2), width_ratios=(2, 3), num="films")
stars = np.unique(test["rating"])
spread = np.array([np.percentile(predicted[test["rating"] == s], [25, 50, 75]) for s in stars])
fit.fill_between(stars, spread[:, 0], spread[:, 2], alpha=0.2, label="middle half")
fit.plot(stars, spread[:, 1], "o-", label="median")
fit.set(xlabel="true rating (stars)", ylabel="predicted (stars)", title="Held-out ratings")
fit.legend()

best_known = np.argsort(-collaborative.votes_, kind="stable")[:300]
points = PCA(2).fit_transform(collaborative.X_[best_known, 1:])
titles = films.loc[collaborative.items_[best_known], "title"].to_numpy()
space.scatter(*points.T, s=8, color=LIGHT_GREY)
labelled = []
for point, title in zip(points, titles, strict=True):  # The most rated first, where there is room.
    room = np.ptp(points, axis=0) * (0.27, 0.07)
    if len(title) < 24 and all((abs(point - other) > room).any() for other in labelled):
        labelled.append(point)
        space.scatter(*point, s=14, color=COLORS[0])
        space.annotate(title, point, (0, 4), textcoords="offset points", ha="center", fontsize=8)
space.margins(0.1)
space.set(xlabel="first direction", ylabel="second direction", title="The learned film features")
plt.show()

# %% [markdown]
# ## Two towers
#
# Two Keras networks match a user's features with a film's, so they can score a film that nobody has
# rated. ([Walkthrough](07_content_based.ipynb))

# %%
towers = TwoTower(random_state=0)
towers.fit(train[pair], train["rating"], item_features=films[["year", "genres"]])
unrated = test[~test["item"].isin(train["item"])]
print("\nError with the films' years and genres to go on")
for name, rows in ("all held-out ratings", test), ("films with no rating", unrated):
    ours, before = (rmse(rows["rating"], m.predict(rows[pair])) for m in (towers, collaborative))
    print(f"  On {name}: two towers {ours:.3f}, collaborative filter {before:.3f}")

# %% [markdown]
# ## Retrieval and ranking
#
# A good list needs more than predicted stars: it needs films that this person would choose.
# ([Walkthrough](08_retrieval_ranking.ipynb))

# %%
lists = RetrieveAndRank(random_state=0)
lists.fit(train[pair], train["rating"], times=train["timestamp"], item_features=films)
print("\nQuality of each user's top ten (nDCG@10, higher is better)")
for name, model in ("By predicted stars ", collaborative), ("Retrieve, then rank", lists):
    quality = evaluate_lists(model, test[pair], test["rating"], relevant_from=4)
    print(f"  {name}   {quality['ndcg']:.3f}")
mine = datasets.by_title({"Shrek": 5, "Finding Nemo": 5, "Monsters, Inc.": 5, "Ratatouille": 5})
show("For a newcomer who loves four cartoons", lists.recommend_for(mine, 5))

# %% [markdown]
# ## K-means
#
# Five T-shirt sizes from real heights and weights. ([Walkthrough](01_kmeans.ipynb))

# %%
people = datasets.load_bodies()[["height_cm", "weight_kg"]]
sizes = KMeans(5, random_state=0).fit(people)
print(f"\nK-means: 5 T-shirt sizes for {len(people)} people, distortion {sizes.distortion_:.1f}")

fig, ax = plt.subplots(num="k-means")
draw_clusters(ax, people, sizes.labels_, sizes.cluster_centers_)
ax.set(xlabel="height (cm)", ylabel="weight (kg)", title="Five sizes and their centroids")
plt.show()

# %% [markdown]
# ## Anomaly detection
#
# Learn what healthy blood tests look like, and flag the patients who differ.
# ([Walkthrough](02_anomaly_detection.ipynb))

# %%
patients = datasets.load_hypothyroid().dropna()
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)
detector = GaussianAnomalyDetector().fit(X_train).tune_threshold(X_val, y_val)
precision, recall, f1 = detector.evaluate(X_test, y_test)
print(f"\nAnomaly detection: finds {recall:.0%} of the ill test patients, F1 {f1:.2f}")

fig, ax = plt.subplots(num="anomalies")
draw_examples(ax, X_test[["TT4", "T3"]], y_test, detector.predict(X_test))
ax.set(xlabel="TT4 (nmol/L)", ylabel="T3 (nmol/L)", title="Test patients, on two of six features")
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# ## Principal component analysis
#
# Four measurements of each penguin, drawn in two dimensions. ([Walkthrough](09_pca.ipynb))

# %%
penguins = datasets.load_penguins().dropna()
measures = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
pca = PCA(2)
Z = pca.fit_transform((measures - measures.mean()) / measures.std(ddof=0))
print(f"\nPCA: 2 of 4 axes keep {pca.explained_variance_ratio_.sum():.0%} of the variance")

fig, ax = plt.subplots(num="pca")
draw_groups(ax, Z, penguins["species"])
ax.set(xlabel="first component", ylabel="second component", title="PCA never saw the species")
ax.legend()
plt.show()

# %% [markdown]
# ## Reinforcement learning
#
# This agent, which ships with tfml, taught itself to land on the moon from rewards alone. A mean
# score of 200 is the pass mark. You train your own in the [walkthrough](12_lunar_lander.ipynb).

# %%
lander = rl.load_lander()
try:
    print("\nThe shipped lunar lander scores", rl.evaluate(lander, "LunarLander-v3", episodes=20))
except ModuleNotFoundError as advice:  # Box2D has no wheel on some platforms.
    print(f"\n{advice}")

ax = plot_training(lander)
ax.set_title("How the lander learned: crash, hover, land")
ax.figure.set_label("lander")
plt.show()

# %% [markdown]
# ## Notation
#
# The two courses use different letters for the same things. Each walkthrough keeps those of its own
# course, so that you can read it beside the notes.
#
# | | First course (1 to 12) | Second course (13 to 23) |
# | --- | --- | --- |
# | Number of examples | $m$ | $N$ |
# | Number of features | $n$ | $D$ |
# | One example | $x^{(i)}$ | $x_n$ |
# | One of its features | $x_j^{(i)}$ | $x_{nd}$ |
# | What training minimises | the cost $J$ | the error $E$, or $-\log p$ |
#
# In both, $X$ has a row for each example, $K$ counts clusters or classes, and $\log$ is the natural
# logarithm. The formulas count from 1, and the code from 0. Some Greek letters, such as $\lambda$
# and $\varepsilon$, have several jobs, so each walkthrough says what it means by them. "The notes"
# are those of the course at hand, and a box that starts **In the notes** corrects a slip in them.
#
# ## Where next
#
# The walkthroughs are numbered in the courses' order, from [k-means](01_kmeans.ipynb) on. The
# second course starts at [frequent itemsets](13_itemsets.ipynb). Each walkthrough has a sheet of
# exercises, such as [this one](exercises/01_kmeans.ipynb), whose checker tells you what went wrong.
# Two more start from [a file of your own](24_your_own_data.ipynb) and from
# [a shop's sales](25_shop.ipynb). There is a practice exam for the
# [first course](26_first_course_exam.ipynb), and one for the [second](23_practice_midterm.ipynb).
