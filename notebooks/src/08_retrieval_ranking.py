# %% [markdown]
# # Retrieval and ranking
#
# A large site has millions of items and a few milliseconds to fill a page. How do we find the best
# ten without scoring them all? We do it in two steps: cheap rules *retrieve* a few hundred
# plausible items, and a learned model *ranks* only those.
#
# By the end you can measure a list, say why predicted stars make a poor one, explain a
# recommendation, write a source of candidates, and choose how many to retrieve.

# %%
import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import GREY, MARKERS, use_style
from tfml.recommend import (
    CollaborativeFilter,
    RetrieveAndRank,
    ease,
    evaluate_lists,
    fade,
    ndcg_at_k,
    ranker_cost,
    retrieve_and_rank,
    synthetic_ratings,
    time_split,
)

use_style()
ratings, films = load_ratings(), load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]

model = RetrieveAndRank(random_state=0)
model.fit(train[pair], train["rating"], item_features=films)


def named(table):
    return table.join(films["title"], on="item").set_index("title").round(3)


# %% [markdown]
# ## Retrieval
#
# The notes suggest three sources, and we add two more.
#
# | Source | What it finds |
# | --- | --- |
# | `like_recent` | 10 films like each of the last 10 watched (with no times, the best liked) |
# | `top_genres` | for the user's 3 most watched genres, the top 10 films |
# | `popular` | the top 20 in the user's region, or overall |
# | `nearest_vectors` | the 200 films whose learned vectors best match the user's |
# | `neighbours` | the 50 favourites of the people whose histories are most like the user's |
#
# Each reads from lists or vectors that were made ahead of time. A source may be wrong quite often,
# since ranking will sort that out. What it must not do is miss the good items.

# %%
user, everything = 23, model.sources
found = {
    name: model.set_params(sources=[name]).candidates(user)["item"].tolist() for name in everything
}
model.set_params(sources=everything)
pd.Series({name: len(items) for name, items in found.items()}).to_frame("candidates")

# %% [markdown]
# ## Ranking
#
# Merge the lists, drop the repeats and what the user has seen, score what is left, and keep the
# best. That is the lecture function `retrieve_and_rank`.

# %%
show_source(retrieve_and_rank)

# %%
seen = train.loc[train["user"] == user, "item"]
top = retrieve_and_rank(found.values(), seen, lambda item: model.predict([(user, item)])[0], k=5)
films.loc[top, "title"].tolist()

# %% [markdown]
# `recommend` runs the same function, and says which source was the first to find each film.

# %%
named(model.recommend(user, 5))

# %% [markdown]
# ## What should the ranker predict?
#
# RMSE judges every rating alike, but a person sees only the top of a list. To judge the list, we
# call a held-out rating of 4 or more *relevant*, and ask where those films come among all the
# unseen ones.
#
# - **Precision** is the share of the top ten that is relevant.
# - **Recall** is the share of the relevant films that is in the top ten.
# - **nDCG** gives a hit in place $p$ the value $1 / \log_2(p + 1)$, and divides the total by the
#   best that was possible.
# - **Coverage** is the share of the catalogue that anybody is shown.

# %%
print(f"one relevant film, in first place: {ndcg_at_k(['a', 'b', 'c'], {'a'}):.2f}")
print(f"the same film in third place:      {ndcg_at_k(['b', 'c', 'a'], {'a'}):.2f}")


# %%
class MostPopular:
    """The simplest rival: the same list for everybody, less what they have seen."""

    items_ = model.items_
    ranked = train["item"].value_counts().index
    seen = train.groupby("user")["item"].agg(list)

    def recommend(self, user, n):
        return pd.DataFrame({"item": self.ranked[~self.ranked.isin(self.seen[user])][:n]})


rivals = {
    "by predicted stars": CollaborativeFilter(random_state=0).fit(train[pair], train["rating"]),
    "most popular": MostPopular(),
    "RetrieveAndRank": model,
}
scores = {
    name: evaluate_lists(rival, test[pair], test["rating"], relevant_from=4)
    for name, rival in rivals.items()
}
pd.DataFrame(scores).T[["precision", "recall", "ndcg", "coverage"]].round(3)

# %% [markdown]
# A good predictor of stars loses to plain popularity. It answers "how would you rate this, *if* you
# watched it?", and favours fine films that this person would never pick.
#
# So the ranker is the [binary-label model](06_binary_labels.ipynb), where 1 means "went on to watch
# it, and liked it". It needs some *signals* about each candidate, and the best of them comes next.
#
# ## The match: each film predicts the others
#
# Let $X$ have a row for each user and a column for each film, with 1 where the user chose the film.
# We want a table $B$, where $B_{ij}$ is what having chosen film $i$ adds to the score of film $j$.
# The scores are then $XB$, and they should be close to $X$:
#
# $$\min_B \; \lVert X - XB \rVert^2 + \lambda \lVert B \rVert^2 \quad \text{with } B_{jj} = 0$$
#
# The penalty $\lambda$ keeps the numbers small. The rule $B_{jj} = 0$ stops a film from predicting
# itself, which would fit perfectly and suggest nothing. This model is called EASE, and one matrix
# inverse solves it.

# %%
show_source(ease)

# %%
tiny = ["Shrek", "Shrek 2", "Alien", "Aliens"]
X = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 1], [1, 0, 0, 0]])
pd.DataFrame(ease(X, lambda_=1), index=tiny, columns=tiny).round(2)

# %% [markdown]
# The last of these five people has seen only Shrek, so their scores are the first row, and Shrek 2
# wins. For 100,000 items $B$ would hold ten billion numbers. So `RetrieveAndRank` keeps only the
# main axes of $X$, as [PCA](09_pca.ipynb) does, and `ease_vectors` turns those into a short vector
# for each film. A dot product of vectors then gives the score, which we call the *match*.
#
# The match is a sum, with one term for each film that the person has watched. Its largest terms
# say why a film was recommended. This user has watched hundreds, so each share is small.

# %%
reasons = model.explain(user, n=3, reasons=2)
reasons.assign(**{c: reasons[c].map(films["title"]) for c in ("item", "because")}).round(3)

# %% [markdown]
# ## Training the ranker
#
# The ranker's score is $g(w \cdot \text{signals} + b)$. To get labels, `fit` hides some ratings,
# learns the signals from the rest, and retrieves candidates. A candidate has $y = 1$ if it is one
# of the hidden likes. A `GradientTape` and Adam then lower the usual cost for binary labels. The
# penalty draws $w$ towards the weights of a best-seller list, which is a safe guess for small data.
# The factor $r$ keeps the busiest users from deciding everything.

# %%
show_source(ranker_cost)

# %%
model.ranking_weights_.round(2).to_frame("weight")

# %% [markdown]
# The match has the largest weight. Popularity has a weight below zero because the match already
# favours the hits. The two signals named after the user are the same for all of one user's
# candidates, so they cannot change the order.
#
# The ratings that you type matter. Here are the lists for someone who loves the first three Star
# Wars films, and for someone who hates them.

# %%
saga = [260, 1196, 1210]
typed = {stars: model.recommend_for(dict.fromkeys(saga, stars), 5) for stars in (5, 0.5)}
pd.DataFrame({f"{stars} stars": named(each).index for stars, each in typed.items()})

# %% [markdown]
# ## How many candidates?
#
# More candidates give the ranker more to choose from, and take longer. With only 9,000 films,
# scoring them all is quick, so we time a made-up catalogue of 100,000 as well. It has no held-out
# ratings; there we count how much of the full ranking's top ten survives.

# %%
big_table = synthetic_ratings(3000, 100_000, 250_000, random_state=0)
big = RetrieveAndRank(random_state=0).fit(big_table[pair])
some_users, some_test = big.users_[:40], test[test["user"] % 4 == 0]


def top_tens():
    lists, seconds = [], []
    for user in some_users:
        start = time.perf_counter()
        lists.append(big.recommend(user, 10)["item"])
        seconds.append(time.perf_counter() - start)
    return lists, 1000 * np.median(seconds)


def ndcg():
    return evaluate_lists(model, some_test[pair], some_test["rating"], relevant_from=4)["ndcg"]


model.set_params(n_candidates=None), big.set_params(n_candidates=None)
best_ndcg, (best_lists, longest) = ndcg(), top_tens()

fig, (quality, kept, latency) = plt.subplots(1, 3, figsize=(11, 3.4))
choices = {"the notes' three sources": everything[:3], "all five sources": everything}
for (label, sources), marker in zip(choices.items(), MARKERS, strict=False):
    points = []
    for n in 2, 10, 50, 200, 1000:
        for each in model, big:
            each.set_params(sources=sources, n_candidates=n)
        lists, milliseconds = top_tens()
        shared = np.mean([a.isin(b).mean() for a, b in zip(lists, best_lists, strict=True)])
        points.append((n, ndcg(), shared, milliseconds))
    counts, *measures = np.transpose(points)
    for ax, values in zip((quality, kept, latency), measures, strict=True):
        ax.plot(counts, values, marker=marker, label=label)
for ax, whole in (quality, best_ndcg), (kept, 1), (latency, longest):
    ax.axhline(whole, color=GREY, linestyle="--", label="ranking everything")
    ax.set(xscale="log", xlabel="n_candidates", ylim=(0, None))
quality.set(ylabel="nDCG@10", title="Quality, MovieLens")
kept.set(ylabel="share of the top ten kept", title="Quality, 100,000 items")
latency.set(ylabel="milliseconds a list", title="Time, 100,000 items")
quality.legend(loc="lower right")
plt.show()

# %% [markdown]
# Quality rises and then levels off, while the time keeps growing, so the place to stop is where the
# first curve goes flat. A source that agrees with the ranker gets there with far fewer candidates.
# The time to rank everything grows in step with the catalogue, so the saving is larger for a larger
# one.
#
# ## A source of your own
#
# A source is a function of the visit and of `n_candidates`, and it returns item ids.

# %%
recent_films = films.index[films["year"].fillna(0) >= 2014]


def new_releases(visit, n):
    return recent_films


model.set_params(sources=[new_releases], n_candidates=200)
mine = by_title({"Inception": 5, "The Dark Knight": 5, "Avatar": 4, "Iron Man (2008)": 4.5})
named(model.recommend_for(mine, 5))

# %% [markdown]
# ## On your own data
#
# Two columns of ids are enough. Ratings, times, counts, a table of items with `genres` and a table
# of users with `region` are each used if you give them. Test on the latest rows if you can, since
# predicting the future is what a live system has to do. With `times=`, old choices fade.

# %%
show_source(fade)

# %%
table = ratings[ratings["user"] <= 200]  # Yours: pd.read_csv("ratings.csv")
past, future = time_split(table, test_size=0.2)
yours = RetrieveAndRank(random_state=0).fit(past[pair], past["rating"], times=past["timestamp"])
new_users = ~future["user"].drop_duplicates().isin(past["user"])
print(f"{new_users.mean():.0%} of the future's users are new, and get the typical user's list.")
yours.recommend(15, n=3).round(2)

# %% [markdown]
# Now try the [exercises](exercises/08_retrieval_ranking.ipynb), or go on to [PCA](09_pca.ipynb).
