# %% [markdown]
# # A tour of tfml
#
# What can a computer learn when nobody gives it the right answers? It can find groups, notice what
# is unusual, suggest a film, and even teach itself to land on the moon. This tour shows each of
# those results in a few lines of code. The chapters then explain how they work.
#
# **Before you start.** You need only a little Python. Do not try to follow every line yet. To run a
# cell of code, click on it and press Shift and Enter, and go through the cells from the top. The
# [glossary](glossary.ipynb) explains the terms and the symbols.
#
# **By the end** you can say what each method of the first course is for, and where to learn it.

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
from tfml.similarity import ZScoreScaler

use_style()

# %% [markdown]
# ## Finding groups
#
# Which five sizes of T-shirt should a shop make? [K-means](01_kmeans.ipynb) sorts people into
# groups of similar height and weight. Nearly every method in tfml is used as it is here: you make a
# model, call `fit` so that it learns from the data, and then look at what it has learned.

# %%
people = datasets.load_bodies()[["height_cm", "weight_kg"]]
sizes = KMeans(5, random_state=0).fit(people)  # random_state makes the result repeatable.

print(f"K-means finds five T-shirt sizes for {len(people)} people:")
for height, weight in sorted(sizes.cluster_centers_.tolist()):
    print(f"  {height:.0f} cm and {weight:.0f} kg")

# %%
# Picture: People's heights and weights, in five groups with a large marker at the centre of each.
fig, ax = plt.subplots(num="k-means")
draw_clusters(ax, people, sizes.labels_, sizes.cluster_centers_)
ax.set(xlabel="height (cm)", ylabel="weight (kg)", title="Five sizes and their centres")
plt.show()

# %% [markdown]
# Each small marker is a person. Each large one is the average of a group, and so is the body for
# which that size should be cut.
#
# ## Noticing what is unusual
#
# [Anomaly detection](02_anomaly_detection.ipynb) learns what healthy patients' blood tests look
# like, and flags anyone who is very different. A few known cases help it to decide how different is
# too different. We then test it on patients whom it has never seen.

# %%
patients = datasets.load_hypothyroid().dropna()
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)
detector = GaussianAnomalyDetector().fit(X_train).tune_threshold(X_val, y_val)

precision, recall, _ = detector.evaluate(X_test, y_test)
print(f"\nAnomaly detection finds {recall:.0%} of the ill patients in the test.")
print(f"Of the patients whom it flags, {precision:.0%} are ill.")

# %%
# Picture: Two hormone levels of the test patients. Most of the ill ones are ringed as flagged.
fig, ax = plt.subplots(num="anomalies")
draw_examples(ax, X_test[["TT4", "T3"]], y_test, detector.predict(X_test))
ax.set(xlabel="hormone TT4 (nmol/L)", ylabel="hormone T3 (nmol/L)")
ax.set_title("The test patients, on two of their six measurements")
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# The crosses are the ill patients, and most of them have a ring, which means that they were
# flagged. A ring around a dot is a false alarm: that patient is unusual, but does not have this
# illness.
#
# ## Predicting ratings
#
# [Collaborative filtering](05_collaborative_filtering.ipynb) predicts how many stars you would give
# a film, from the ratings that you and other people have given. We hide every fifth rating in the
# MovieLens data, and see how far its predictions are from those. For comparison, we also simply
# guess each film's mean rating.

# %%
ratings, films = datasets.load_ratings(), datasets.load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]

collaborative = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])
predicted = collaborative.predict(test[pair])

film_means = test["item"].map(train.groupby("item")["rating"].mean()).fillna(train["rating"].mean())
print(f"\nThe typical error on {len(test):,} hidden ratings, in stars (RMSE, lower is better):")
print(f"  Each film's mean      {rmse(test['rating'], film_means):.3f}")
print(f"  Collaborative filter  {rmse(test['rating'], predicted):.3f}")

# %% [markdown]
# To make its predictions, the model has learned a list of numbers that describes each film. Films
# with similar numbers appeal to the same people.


# %%
def show(heading, table):
    print(f"\n{heading}")
    for title in films.loc[table["item"], "title"]:
        print(f"  {title}")


[toy_story] = datasets.by_title({"Toy Story": 5})  # This looks up the film's id.
show("Five films like Toy Story:", collaborative.similar_items(toy_story, 5))

# %%
# Picture: A map of the 300 most rated films, on which films of a kind lie near each other.
fig, ax = plt.subplots(figsize=(7, 4.2), num="films")
best_known = np.argsort(-collaborative.votes_, kind="stable")[:300]
points = PCA(2).fit_transform(collaborative.X_[best_known, 1:])
titles = films.loc[collaborative.items_[best_known], "title"].to_numpy()
ax.scatter(*points.T, s=8, color=LIGHT_GREY)
labelled = []
for point, title in zip(points, titles, strict=True):  # The most rated first, where there is room.
    room = np.ptp(points, axis=0) * (0.27, 0.07)
    if len(title) < 24 and all((abs(point - other) > room).any() for other in labelled):
        labelled.append(point)
        ax.scatter(*point, s=14, color=COLORS[0])
        ax.annotate(title, point, (0, 4), textcoords="offset points", ha="center", fontsize=8)
ax.margins(0.1)
ax.set(xlabel="first direction", ylabel="second direction", title="A map of the most rated films")
plt.show()

# %% [markdown]
# The model was told nothing about what is in the films. Even so, family films have gathered in one
# part of this map, and action films in another.
#
# ## Films that nobody has rated
#
# Ratings can tell us nothing about a new film. [Content-based filtering](07_content_based.ipynb)
# also uses what we know about the film itself, such as its year and its genres. The model has one
# neural network for users and one for films, which are called its two towers.

# %%
towers = TwoTower(random_state=0)
towers.fit(train[pair], train["rating"], item_features=films[["year", "genres"]])

unrated = test[~test["item"].isin(train["item"])]  # These films had no rating to learn from.
print("\nThe typical error in stars:")
for name, rows in ("all hidden ratings", test), ("new films alone", unrated):
    ours, before = (rmse(rows["rating"], m.predict(rows[pair])) for m in (towers, collaborative))
    print(f"  On {name}: two towers {ours:.3f}, collaborative filter {before:.3f}")

# %% [markdown]
# The two models are close on the whole, but the towers do better on the new films.
#
# ## Making a top ten
#
# The films that you would rate highly are not always the ones that you would choose to watch.
# [Retrieval and ranking](08_retrieval_ranking.ipynb) first gathers some likely films, and then puts
# them in order. We score each user's top ten by whether it has the hidden films that they liked,
# and has them near the top.

# %%
lists = RetrieveAndRank(random_state=0)
lists.fit(train[pair], train["rating"], times=train["timestamp"], item_features=films)

print("\nThe quality of a top ten, from 0 to 1 (nDCG, higher is better):")
for name, model in ("By predicted stars ", collaborative), ("Retrieve, then rank", lists):
    quality = evaluate_lists(model, test[pair], test["rating"], relevant_from=4)
    print(f"  {name}   {quality['ndcg']:.3f}")

# %% [markdown]
# It can also make a list for a newcomer. This one gives five stars to four cartoons. Try putting
# in some films that you love, from 2016 or earlier.

# %%
mine = datasets.by_title({"Shrek": 5, "Finding Nemo": 5, "Monsters, Inc.": 5, "Ratatouille": 5})
show("Five films for the newcomer:", lists.recommend_for(mine, 5))

# %% [markdown]
# ## Drawing many measurements at once
#
# We have four measurements of each penguin, but a page has only two directions.
# [Principal component analysis](09_pca.ipynb), or PCA, finds the two combinations of the
# measurements that keep as much as possible of the differences between the birds.

# %%
penguins = datasets.load_penguins().dropna()
measures = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]

pca = PCA(2)
Z = pca.fit_transform(ZScoreScaler().fit_transform(measures))  # Scaling removes the units.
kept = pca.explained_variance_ratio_.sum()
print(f"\nPCA keeps {kept:.0%} of the penguins' variance in two numbers for each bird.")

# %%
# Picture: The penguins on PCA's two axes. The Gentoos stand apart from the other two species.
fig, ax = plt.subplots(num="pca")
draw_groups(ax, Z, penguins["species"])
ax.set(xlabel="first component", ylabel="second component", title="PCA never saw the species")
ax.legend()
plt.show()

# %% [markdown]
# We marked the species afterwards. The Gentoos stand well apart, while the other two overlap.
#
# ## Learning from rewards
#
# In [reinforcement learning](10_mars_rover.ipynb), a program learns by trial and error. This one
# flies a lunar lander in a game. It gains points for a gentle landing, and loses points for
# crashing and for burning fuel. One flight is called an episode, and a mean score of 200 is the
# pass mark. This lander is already trained, and you can [train your own](12_lunar_lander.ipynb).

# %%
lander = rl.load_lander()
try:
    print("\nThe trained lunar lander scores", rl.evaluate(lander, "LunarLander-v3", episodes=20))
except ModuleNotFoundError as advice:  # The game cannot be installed on every computer.
    print(f"\n{advice}")

# %%
# Picture: The lander's scores rise from below zero to above 200 as its training goes on.
ax = plot_training(lander)
ax.set_title("How the lander learned")
ax.figure.set_label("lander")
plt.show()

# %% [markdown]
# Each dot is a practice flight, in which the lander sometimes tries a random move. Each square is a
# trial with no random moves. At first it crashes, and scores below zero. Nobody ever shows it how
# to fly, yet by the end it usually lands well.
#
# ## Summary
#
# - Unsupervised learning finds patterns in data that comes with no answers. K-means finds groups,
#   anomaly detection finds the exceptions, and PCA finds a few numbers that sum up many.
# - A recommender learns from what people have liked, and suggests what they might like next.
# - Reinforcement learning finds out what to do by trying actions and seeing their rewards.
# - To judge a model, test it on data that it has not seen, beside a simple rule.
#
# ## Check yourself
#
# **1.** A factory has readings from thousands of good engines, and from only ten faulty ones. Which
# method could warn it of the next fault?
#
# <details><summary>Answer</summary>
#
# Anomaly detection could. It learns from the good engines, so it can flag even a kind of fault that
# nobody has seen before.
#
# </details>
#
# **2.** A film comes out tomorrow. Why can collaborative filtering not tell who will like it?
#
# <details><summary>Answer</summary>
#
# It learns about a film only from that film's ratings, and there are none yet. Content-based
# filtering can use the film's genres instead.
#
# </details>
#
# **3.** Why did we hide some of the ratings?
#
# <details><summary>Answer</summary>
#
# A model could get the ratings that it has seen right just by remembering them. Only the hidden
# ones show whether it can predict.
#
# </details>
#
# ## Further reading
#
# - Aurélien Géron, *Hands-On Machine Learning with Scikit-Learn, Keras, and TensorFlow* (third
#   edition, 2022). Its first chapter is a map of the whole field, including the learning from right
#   answers that this tour leaves out.
#
# ## Next
#
# Start with [k-means](01_kmeans.ipynb), and follow the chapters in order. Chapters 1 to 12 are the
# first course. The second course, on data mining and probability, starts at
# [frequent itemsets](13_itemsets.ipynb). The chapters of both have sheets of exercises, such as
# [this one](exercises/ex01_kmeans.ipynb), with a checker that tells you what to mend. Where a
# chapter speaks of "the notes", it means the lecture notes of its course, and a box that starts
# "In the notes" corrects a slip in them.
#
# Afterwards, you can work on [a file of your own](24_your_own_data.ipynb) or on
# [a shop's sales](25_shop.ipynb). There is a practice exam for the
# [first course](26_first_course_exam.ipynb), and one for the [second](23_practice_midterm.ipynb).
