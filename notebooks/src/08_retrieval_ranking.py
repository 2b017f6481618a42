# %% [markdown]
# # Retrieval and ranking
#
# You open a film site, and at once it shows ten films chosen for you. The site has a model that can
# score any film for any person, but it may have millions of films and only a fraction of a second
# to fill the page. How can it find your best ten without scoring them all?
#
# **Before you start.** You should know how a recommender learns a vector for each film, from
# [collaborative filtering](05_collaborative_filtering.ipynb) or [content-based
# filtering](07_content_based.ipynb). The later sections use [binary labels](06_binary_labels.ipynb)
# and the [gradient tape](04_gradient_tape.ipynb). The [glossary](glossary.ipynb) explains the
# terms.
#
# **By the end** you can
#
# - write the lecture's three rules for finding plausible films,
# - merge what they find, and rank it with a learned model,
# - measure how good a list is,
# - choose how many films to retrieve, by weighing better lists against more work.

# %%
from copy import copy
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.recommend import (
    CollaborativeFilter,
    RetrieveAndRank,
    ease,
    evaluate_lists,
    most_similar,
    ndcg_at_k,
    precision_at_k,
    random_split,
    ranker_cost,
    recall_at_k,
    retrieve_and_rank,
    time_split,
)

use_style()

# %% [markdown]
# ## Two steps in place of one
#
# All the items that a site can offer make up its **catalogue**. Suppose that it holds ten million
# films, and that the model scores a hundred thousand films in a second. Scoring the whole catalogue
# would keep one visitor waiting for 100 seconds. Nearly all of that work would go on films that
# this person would never consider.
#
# A firm with a thousand applicants for a job has the same trouble. It does not interview them all.
# It skims the letters to make a shortlist, and interviews only the people on it. A large
# recommender works in the same two steps.
#
# 1. **Retrieval** uses quick, rough rules to make a shortlist of plausible items. The items on the
#    shortlist are called **candidates**, and each rule is a **source** of candidates.
# 2. **Ranking** scores each candidate with the slow, careful model, and shows the best ones. That
#    model is called the **ranker**.
#
# With 200 candidates, the same model needs only 0.002 seconds.

# %%
# Picture: A funnel narrows from the whole catalogue, through three rules, to ten films.
ax = board(9, 5)
ax.fill([0.1, 7.5, 4.9, 2.7], [4.95, 4.95, 0.05, 0.05], color=GREY, alpha=0.12, linewidth=0)
whole = draw_box(ax, 3.8, 4.55, "the catalogue: thousands or millions of films", GREY)
merged = draw_box(ax, 3.8, 2.3, "merge, and drop repeats and watched films:\nup to 150 candidates")
ranked = draw_box(ax, 3.8, 1.25, "score each with the model", COLORS[1])
shown = draw_box(ax, 3.8, 0.4, "show the best 10", COLORS[1])
rules = {
    1.95: "1. like the latest\n10 × 10 films",
    3.8: "2. in top genres\n3 × 10 films",
    5.65: "3. most popular\n20 films",
}
for x, text in rules.items():
    rule = draw_box(ax, x, 3.5, text)
    draw_arrow(ax, whole, rule)
    draw_arrow(ax, rule, merged)
draw_arrow(ax, merged, ranked)
draw_arrow(ax, ranked, shown)
for low, high, color, text in [
    (1.9, 3.9, COLORS[0], "Retrieval:\nquick and\nrough"),
    (0.15, 1.55, COLORS[1], "Ranking:\nslow and\ncareful"),
]:
    ax.plot([7.4, 7.4], [low, high], color=color, linewidth=3)
    ax.text(7.55, (low + high) / 2, text, va="center", fontsize=11)
plt.show()

# %% [markdown]
# The two steps have different duties. Retrieval may let in many poor films, because the ranker will
# put them last. But a good film that retrieval misses is lost, because the ranker never sees it.
#
# We will build this funnel for the MovieLens ratings, which come from GroupLens Research. We learn
# from the *training* ratings, and hide two other sets. The *validation* ratings will help us to
# choose the number of candidates, and the *test* ratings are kept for a final comparison.

# %%
ratings, films = load_ratings(), load_films()
rest, test = random_split(ratings, test_size=0.15, random_state=0)
train, validation = random_split(rest, test_size=0.15, random_state=0)
pair = ["user", "item"]  # The two columns that say who rated what.

# For each user, a list of the ids of the films that they have watched, with the latest last.
history = train.sort_values(["timestamp", "item"]).groupby("user")["item"].agg(list)


def titles(ids):
    return films.loc[ids, "title"].tolist()


user = 31  # We follow this person through the chapter.
print(f"The training ratings cover {train['item'].nunique():,} films.")
print(f"User {user} has watched {len(history[user])} of them. The latest three are:")
titles(history[user][-3:])

# %% [markdown]
# ## Retrieval
#
# The lecture suggests three rules. Each is quick for the same reason: the hard work does not depend
# on who is visiting, so it can be done ahead of time. When a visitor arrives, the rule only has to
# look up a few stored lists.
#
# ### Rule 1: films like the ones just watched
#
# *For each of the last 10 films that the user watched, find the 10 most similar films.*
#
# A recommender learns a vector $v^{(i)}$ of numbers for each film $i$. Films $i$ and $k$ are
# similar when the squared distance between their vectors is small:
#
# $$
# \lVert v^{(k)} - v^{(i)} \rVert^2 = \sum_{l} \big(v^{(k)}_l - v^{(i)}_l\big)^2
# $$
#
# Here $l$ runs over the entries of a vector. If *Alien* has the vector $(1, 2)$ and *Aliens* has
# $(1, 3)$, their squared distance is $0^2 + 1^2 = 1$. If *Shrek* has $(4, 0)$, its squared distance
# from *Alien* is $3^2 + 2^2 = 13$. So *Aliens* is the more similar film.

# %%
show_source(most_similar)

# %% [markdown]
# In the code the other film is called $j$, and `k` is the number of films that we want. `V` has one
# film's vector in each row. `sq_dist` measures from row `i` to every row. `top_k` picks the largest
# numbers, so the minus sign makes it pick the smallest distances.
#
# The vectors can come from the film tower of a content-based model, or from collaborative
# filtering. We use collaborative filtering, which trains faster. It learns by predicting stars, so
# we call it `star_model`, and it keeps the films' vectors in `X_`. Python's `@cache` stores each
# answer the first time that it is worked out. It stands in for the table of similar films that a
# real site would prepare overnight.

# %%
star_model = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])


@cache
def similar_to(film):
    """The ids of the 300 films nearest to this one, with the nearest first."""
    ids, vectors = star_model.items_, star_model.X_
    row = np.searchsorted(ids, film)  # The ids are sorted, and this finds the film's row.
    return ids[most_similar(vectors, row, k=300)].tolist()


def like_recent(watched, n=10):
    found = []
    for film in watched[-10:]:  # The last 10 films that the user watched.
        found += similar_to(film)[:n]
    return found


print("Like Toy Story:", titles(similar_to(1)[:3]))  # Toy Story has the id 1.
print("Rule 1 finds", len(like_recent(history[user])), "films.")

# %% [markdown]
# ### Rule 2: the best of the favourite genres
#
# *For the user's 3 most viewed genres, find the top 10 films.*
#
# We take the top films of a genre to be those that the most people liked, where a like is a rating
# of 4 stars or more. The table `in_genre` has a row for each film and a column for each genre, with
# a 1 where the film belongs to the genre. Adding up the rows of the films that someone has watched
# therefore counts their viewings of each genre.

# %%
# Ahead of time: for each genre, a list of its films with the most liked first.
in_genre = films["genres"].str.get_dummies("|")  # "Action|Comedy" becomes a 1 in two columns.
most_liked = train.loc[train["rating"] >= 4, "item"].value_counts().index
best_in = {genre: most_liked[in_genre.loc[most_liked, genre] == 1].tolist() for genre in in_genre}


def favourite_genres(watched):
    return in_genre.loc[watched].sum().nlargest(3).index


def top_genres(watched, n=10):
    found = []
    for genre in favourite_genres(watched):
        found += best_in[genre][:n]
    return found


for genre in favourite_genres(history[user]):
    print(f"{genre}:", titles(best_in[genre][:2]))
print("Rule 2 finds", len(top_genres(history[user])), "films.")

# %% [markdown]
# ### Rule 3: what everybody watches
#
# *Find the top 20 films in the user's country.*
#
# MovieLens does not record countries, so we treat all its users as one country. This rule needs no
# history at all, which makes it the only one of the three that works for a new visitor.

# %%
# Ahead of time: all the films, with the most watched first.
most_watched = train["item"].value_counts().index.tolist()


def popular(n=20):
    return most_watched[:n]


titles(popular()[:3])

# %% [markdown]
# ## Ranking
#
# We now have three lists. They overlap, and they hold films that the user has already watched. So
# we merge them, and remove the repeats and the watched films. Then the ranker scores what is left,
# and we show the $k$ films with the highest scores.
#
# Here is a tiny case, for someone who has already watched *Alien*.
#
# | Step | Films |
# | --- | --- |
# | Rule 1 finds | Aliens, Jaws |
# | Rule 2 finds | Alien, Jaws, Up |
# | Rule 3 finds | Up, Shrek |
# | The candidates are | Aliens, Jaws, Up, Shrek |
# | The ranker scores them | 0.9, 0.4, 0.1, 0.6 |
# | The best $k = 2$ are | Aliens, Shrek |
#
# The lecture function `retrieve_and_rank` takes just these steps.

# %%
show_source(retrieve_and_rank)

# %% [markdown]
# The set `excluded` starts with the watched films, and each new candidate is added to it. One test
# therefore removes both the watched films and the repeats. The argument `score` is a function that
# takes a film and returns a number. `sorted` calls it once for each candidate, and for no other
# film. That is the whole saving.
#
# Let us confirm the table. We also give *Predator* the highest score of all, to see what happens to
# a good film that no rule finds.

# %%
tiny_lists = [["Aliens", "Jaws"], ["Alien", "Jaws", "Up"], ["Up", "Shrek"]]
tiny_scores = {"Aliens": 0.9, "Jaws": 0.4, "Up": 0.1, "Shrek": 0.6, "Predator": 0.95}

# A dict's .get is a function from a key to its value, so it can serve as the score.
retrieve_and_rank(tiny_lists, seen={"Alien"}, score=tiny_scores.get, k=2)

# %% [markdown]
# *Predator* is not shown, because it was never a candidate.
#
# For the real films we need a learned ranker. We borrow the one inside tfml's `RetrieveAndRank`,
# and look at how it works later in the chapter. For now it is enough to know that `model.predict`
# gives a score from 0 to 1 for a user and a film, and that a higher score means that the user is
# more likely to watch the film and like it.

# %%
model = RetrieveAndRank(random_state=0).fit(train[pair], train["rating"], item_features=films)


def scores_for(user, ids):
    """A dict from each of these films to the ranker's score for this user."""
    scores = model.predict(pd.DataFrame({"user": user, "item": ids}))
    return dict(zip(ids, scores.tolist(), strict=True))


# %%
# Retrieval: run the three rules.
lists = [like_recent(history[user]), top_genres(history[user]), popular()]
retrieved = lists[0] + lists[1] + lists[2]
candidates = sorted(set(retrieved) - set(history[user]))
print(f"{len(retrieved)} films are retrieved, and {len(set(retrieved))} of them are different.")
print(f"{len(candidates)} are left once the watched films are gone.")

# Ranking: score those, and keep the best five.
score_of = scores_for(user, candidates)
best = retrieve_and_rank(lists, seen=history[user], score=score_of.get, k=5)

pd.DataFrame(
    {
        "score": [round(score_of[film], 2) for film in best],
        "found by rules": [
            [rule for rule in (1, 2, 3) if film in lists[rule - 1]] for film in best
        ],
    },
    index=titles(best),
)

# %% [markdown]
# The scores look low because any one film is unlikely to be chosen, and only their order matters.
# We now have a complete recommender, and it scored only about a hundred of the 8,000 films. Did it
# lose anything by ignoring the others? To find out, we need a way to measure a list.
#
# ## How good is a list?
#
# The earlier chapters measured the error of predicted ratings. A visitor never sees that error.
# They see ten films, and care whether those are good. So we call a film **relevant** to a user if
# they gave it 4 stars or more in the hidden ratings. A relevant film in the list is a **hit**.
# There are three common measures.
#
# - **Precision** is the number of hits divided by the length of the list.
# - **Recall** is the number of hits divided by the number of relevant films.
# - **nDCG** also cares where the hits are, since people look at the top of a list first.
#
# For nDCG (normalised discounted cumulative gain), a hit in place $p$ earns $1 / \log_2(p + 1)$.
# That is 1 in first place, 0.63 in second and 0.5 in third. We add up what the hits earn, and
# divide by what a perfect list of the same length would earn:
#
# $$
# \text{nDCG} = \frac{\text{DCG}}{\text{DCG of a perfect list}}
# \qquad \text{where} \qquad
# \text{DCG} = \sum_{\text{places } p \text{ of the hits}} \frac{1}{\log_2(p + 1)}
# $$
#
# Suppose that we show *Aliens*, *Shrek* and *Jaws*, in that order, and that the relevant films are
# *Jaws* and *Predator*. There is one hit, so the precision is 1/3 and the recall is 1/2. The hit is
# in third place and earns 0.5. A perfect list would have the two relevant films first, and would
# earn $1 + 0.63 = 1.63$. So the nDCG is $0.5 / 1.63 = 0.31$.

# %%
three_films, relevant_films = ["Aliens", "Shrek", "Jaws"], {"Jaws", "Predator"}

print(f"precision {precision_at_k(three_films, relevant_films, k=3):.2f}")
print(f"recall    {recall_at_k(three_films, relevant_films, k=3):.2f}")
print(f"nDCG      {ndcg_at_k(three_films, relevant_films, k=3):.2f}")

# %% [markdown]
# All three run from 0 to 1, and higher is better. For lists of ten films, nDCG is written nDCG@10.
# Expect values far below 1 on real data. We know only a few of the films that each person likes,
# and any other film counts as a miss, even if they would have loved it.
#
# ## How many candidates?
#
# The lecture's numbers are only examples. If we retrieve more films, fewer good ones are missed, so
# the lists get better. But the ranker has more films to score, so it does more work. Let us measure
# both.
#
# We use one number, $n$, to set the size of all three rules. Rule 1 takes $n$ films for each recent
# film, rule 2 takes $n$ for each genre, and rule 3 takes $2n$. The lecture's rules have $n = 10$.
# We count the work as the number of films that the ranker must score for one list. Unlike a time in
# seconds, that is the same on every computer.

# %%
# Each user's relevant films in the validation ratings. To save time, we take every second user.
likes = validation[(validation["rating"] >= 4) & validation["item"].isin(most_watched)]
relevant = likes.groupby("user")["item"].agg(set).iloc[::2]

trials = []
for person, liked in relevant.items():
    watched = history[person]
    score = scores_for(person, most_watched).get  # Worked out once, to share between the trials.
    for n in [1, 3, 10, 30, 100, 300, "all"]:
        if n == "all":  # No retrieval: every film is a candidate.
            found = [most_watched]
        else:
            found = [like_recent(watched, n), top_genres(watched, n), popular(2 * n)]
        ranking = retrieve_and_rank(found, watched, score, k=len(most_watched))  # Keep them all.
        share_retrieved = len(liked.intersection(ranking)) / len(liked)
        trials.append((n, len(ranking), share_retrieved, ndcg_at_k(ranking, liked, k=10)))

columns = ["n", "films scored", "share of relevant films retrieved", "nDCG@10"]
trade_off = pd.DataFrame(trials, columns=columns).groupby("n", sort=False).mean()  # Over users.
trade_off.round(3).round({"films scored": 0})

# %%
# Picture: As n grows, the quality of the lists rises and levels off, while the work keeps growing.
fig, (quality, work) = plt.subplots(1, 2, figsize=(9.5, 3.7))
steps = [str(n) for n in trade_off.index]
quality.plot(steps, trade_off["nDCG@10"], "o-")
quality.axhline(trade_off.loc["all", "nDCG@10"], color=GREY, linestyle="--", zorder=0)
quality.text(0, trade_off.loc["all", "nDCG@10"] + 0.004, "scoring every film")
quality.annotate(
    "the lecture's rules",
    (2, trade_off.loc[10, "nDCG@10"]),
    xytext=(25, -40),
    textcoords="offset points",
    arrowprops={"arrowstyle": "->", "shrinkB": 5},
)
quality.set(title="More candidates give better lists, up to a point", ylabel="nDCG@10")
quality.set_ylim(0, 1.2 * trade_off["nDCG@10"].max())
work.bar_label(work.bar(steps, trade_off["films scored"], color=COLORS[1]), fmt="{:,.0f}")
work.set(title="More candidates always mean more work", ylabel="films scored for one list")
for ax in quality, work:
    ax.set_xlabel("n, the size of each rule")
    ax.margins(y=0.1)
plt.show()

# %% [markdown]
# Read the two panels together, from left to right.
#
# - With $n = 1$ the ranker scores about ten films. It has next to nothing to choose from, and the
#   lists are poor.
# - The lecture's rules, with $n = 10$, score about 100 films. That is little more than 1% of the
#   catalogue, yet the lists have most of the nDCG that scoring every film gives.
# - With $n = 30$ the work is three times as much, and the lists are nearly as good as they can get.
# - After that the work grows more than twentyfold, and the lists hardly improve.
#
# The table shows that the larger shortlists do go on catching more of the relevant films. But the
# extra ones are mostly films that the ranker does not put in its top ten, so they make no
# difference to the list.
#
# The place to stop is where the left curve flattens, or earlier if the site cannot afford that much
# work. Here, $n = 30$ is a sensible choice. A real site would draw this curve for its own data, and
# then try the choice on some of its visitors.
#
# ## The library's version
#
# The lecture ends here, and the rest of this chapter goes beyond it. `RetrieveAndRank` does both
# steps in one call. It has its own versions of the three rules, and two more sources.
#
# | Source | What it finds |
# | --- | --- |
# | `like_recent` | Rule 1. If `fit` was given no times, it starts from the best-liked films. |
# | `top_genres` | Rule 2. |
# | `popular` | Rule 3, for the user's region if that is known. |
# | `nearest_vectors` | The 200 films whose learned vectors best match the user's own vector. |
# | `neighbours` | The 50 favourites of the people whose histories are most like the user's. |
#
# The column `source` names the first source that found each film.


# %%
def with_titles(table):
    return table.join(films["title"], on="item").set_index("title").round(3)


with_titles(model.recommend(user, 5))

# %% [markdown]
# The setting `n_candidates`, which is 200 by default, plays the part of our $n$: all five sources
# grow in step with it. You can change it, or the sources, without training again.
#
# A source of your own is a function that returns item ids. It is given the `visit`, which describes
# the user, and the setting `n_candidates`. This source ignores both, and offers the newest films.
# We try it on a new user, whose ratings `recommend_for` takes as a dict.


# %%
def new_releases(visit, n):
    return films.index[films["year"].fillna(0) >= 2014]


only_new = copy(model).set_params(sources=[new_releases])  # The copy leaves `model` as it was.
mine = by_title({"Inception": 5, "The Dark Knight": 5, "Avatar": 4, "Iron Man (2008)": 4.5})
with_titles(only_new.recommend_for(mine, 5))

# %% [markdown]
# ## What should the ranker predict?
#
# The obvious ranker is a model that predicts stars, such as our `star_model`. Let us compare it
# with `RetrieveAndRank`, and with the simplest rival of all, which shows each person the most
# watched films that they have not seen. `evaluate_lists` makes a top ten for each user, and
# averages the measures. It also gives the **coverage**, which is the share of the catalogue that
# appears in anybody's list. We have finished making choices, so we use the test ratings.

# %%
by_stars = evaluate_lists(star_model, test[pair], test["rating"], relevant_from=4)
by_ranker = evaluate_lists(model, test[pair], test["rating"], relevant_from=4)

measures = ["precision", "recall", "ndcg", "coverage"]
comparison = {
    "highest predicted stars": by_stars[measures].tolist(),
    # Each result also holds the same four measures for the list of the most watched films.
    "most watched": by_ranker.filter(like="best_seller").tolist(),
    "RetrieveAndRank": by_ranker[measures].tolist(),
}
pd.DataFrame(comparison, index=measures).T.round(3)

# %% [markdown]
# Compare the rows with each other, and not with the earlier table, which used other hidden ratings
# and only half of the users. The predictor of stars loses even to the most watched films. It
# answers the question "How would you rate this film, *if* you watched it?", so it favours fine
# films that this person would never pick. A hit needs two things: the person must choose the film,
# and then like it.
#
# So we train the ranker on that very event. It is a [binary-label model](06_binary_labels.ipynb),
# where the label 1 means "went on to watch it, and liked it". Its inputs are a few numbers about
# the user and the candidate, which we call **signals**. The film's popularity is one signal, and
# the predicted stars are another. The most useful signal comes next.
#
# ## The match: each film predicts the others
#
# People who chose *Shrek* often chose *Shrek 2*. We can learn a number for every such pair of
# films. Let $X$ be a table with a row for each user and a column for each film, which holds 1 where
# the user chose the film and 0 elsewhere. We want a second table $B$, in which $B_{ij}$ says how
# much having chosen film $i$ adds to the score of film $j$.
#
# A user's score for film $j$ is the sum of $B_{ij}$ over all the films $i$ that they chose. The
# matrix product $XB$ works out that sum for every user and film at once. Good scores are near 1 for
# the chosen films and near 0 for the others, so we want $XB$ to be close to $X$:
#
# $$
# \min_B \; \lVert X - XB \rVert^2 + \lambda \lVert B \rVert^2
# \qquad \text{with } B_{jj} = 0 \text{ for every film } j
# $$
#
# Here $\lVert \cdot \rVert^2$ is the sum of the squares of a table's entries, and $\lambda$ is the
# regularisation parameter, which keeps the numbers in $B$ small. The rule $B_{jj} = 0$ stops a film
# from predicting itself, which would fit perfectly and suggest nothing new. This model is called
# **EASE**. It needs no gradient descent, because a formula with one matrix inverse gives the best
# $B$.

# %%
show_source(ease)

# %% [markdown]
# `X.T @ X` counts, for each pair of films, the people who chose both. `np.linalg.inv` finds the
# inverse, which is to a matrix what $1/x$ is to a number. `identity` has ones on its diagonal,
# where a film meets itself, and zeros elsewhere. The last line scales each column of `P` so that
# its diagonal is all ones too, and the subtraction then gives $B_{jj} = 0$. You do not need to
# derive the formula to read its result, so here is $B$ for five people and four films.

# %%
four_films = ["Shrek", "Shrek 2", "Alien", "Aliens"]
X = np.array(
    [
        [1, 1, 0, 0],  # Two people chose both Shrek films.
        [1, 1, 0, 0],
        [0, 0, 1, 1],  # Two chose both Alien films, and one of them also chose Shrek.
        [1, 0, 1, 1],
        [1, 0, 0, 0],  # The last person has chosen only Shrek.
    ]
)
pd.DataFrame(ease(X, lambda_=1), index=four_films, columns=four_films).round(2)

# %% [markdown]
# The last person has chosen only *Shrek*, so their scores are the first row, and *Shrek 2* wins
# with 0.43. For someone who has chosen *Shrek* and *Alien*, we add the first and third rows.
# *Aliens* then gets $0.10 + 0.63 = 0.73$, and beats *Shrek 2*, which gets $0.43 - 0.09 = 0.34$.
#
# For 100,000 films, $B$ would hold ten billion numbers. So `RetrieveAndRank` stores a short vector
# for each film, whose dot products stand in for $B$. It finds them in much the same way as
# [PCA](09_pca.ipynb), the subject of the next chapter. We call the resulting score the **match**
# between the user and the film.
#
# The match is a sum with one term for each watched film, so its largest terms tell us why a film
# was recommended. `explain` lists them. A `share` of 0.25 would mean that this one watched film
# gives a quarter of the sum of the positive terms.

# %%
reasons = model.explain(user, n=3, reasons=2)
reasons.assign(item=titles(reasons["item"]), because=titles(reasons["because"])).round(2)

# %% [markdown]
# In the library, the table $X$ holds a weight that grows with the rating, in place of a plain 1. So
# it matters what you thought of a film, and not only that you watched it. Here are the lists for
# someone who loves the first three Star Wars films, and for someone who hates them.

# %%
star_wars = [260, 1196, 1210]  # The ids of the three films.
fan = model.recommend_for(dict.fromkeys(star_wars, 5), 5)
critic = model.recommend_for(dict.fromkeys(star_wars, 0.5), 5)
pd.DataFrame({"gave 5 stars": titles(fan["item"]), "gave half a star": titles(critic["item"])})

# %% [markdown]
# The fan is offered more adventure and science fiction. The critic is steered away from those,
# towards well-known films of other kinds.
#
# ## Training the ranker
#
# The ranker multiplies each signal by a weight, and adds up the results. The sigmoid function $g$
# then squeezes the sum into a score $f$ between 0 and 1:
#
# $$
# f = g(w \cdot x + b) \qquad \text{where} \qquad g(z) = \frac{1}{1 + e^{-z}}
# $$
#
# Here $x$ holds one candidate's signals, $w$ holds a weight for each signal, and $b$ is a constant.
# To get examples to learn from, `fit` stages a rehearsal. It hides some of its training ratings,
# works out the signals from the rest, and retrieves candidates. A candidate gets the label $y = 1$
# if it is one of the hidden likes, and $y = 0$ if it is not. The cost is the usual one for binary
# labels, with a penalty:
#
# $$
# J = \sum_{\text{candidates}} r \, \big[ -y \log f - (1 - y) \log(1 - f) \big]
# + \frac{\lambda}{2} \lVert w - w_{\text{prior}} \rVert^2
# $$
#
# The factor $r$ says how much a candidate counts. It is smaller for the busiest users, so that they
# do not decide everything. The penalty draws $w$ towards a first guess, $w_{\text{prior}}$. The
# library's guess is to rank mostly by popularity, which is safe when there is little data.

# %%
show_source(ranker_cost)

# %% [markdown]
# `matvec` works out $w \cdot x$ for every row of `signals`. The line with `softplus` equals the
# square bracket, but is arranged so that it never takes the logarithm of 0.
#
# Let us train a ranker on six made-up candidates, with two signals each and with $r = 1$. We start
# from $w = 0$ and $b = 0$, where every score is $g(0) = 0.5$. Each candidate then costs
# $-\log 0.5 = 0.693$, so the first cost should be $6 \times 0.693 = 4.16$.

# %%
# Each row is one candidate: its match, and its popularity.
signals = np.array([[2, 1], [2, 0], [1, 1], [1, 0], [0, 1], [0, 0]])
y = np.array([1, 1, 1, 0, 0, 0])  # The user went on to like the first three.

w, b = tf.Variable([0.0, 0.0]), tf.Variable(0.0)
optimizer = keras.optimizers.Adam(learning_rate=0.2)
for step in range(61):
    with tf.GradientTape() as tape:  # The tape records how J depends on w and b.
        J = ranker_cost(signals, y, w, b, w_prior=[0, 0], lambda_=0.5)
    optimizer.apply_gradients(zip(tape.gradient(J, [w, b]), [w, b], strict=True))
    if step % 20 == 0:
        print(f"step {step:2}: J = {float(J):.2f}")
print(f"The weights are {float(w[0]):.1f} for the match and {float(w[1]):.1f} for popularity.")

# %% [markdown]
# The cost starts at 4.16 and falls. The match gets the larger weight, because it does more to
# separate the liked candidates from the others. `RetrieveAndRank.fit` lowered the same cost on the
# real candidates, and these are the weights that it found.

# %%
model.ranking_weights_.round(2).to_frame("weight")

# %% [markdown]
# The match has the largest weight here too. `neighbours` measures what people with similar
# histories chose, and `links` is a second score from EASE, which does without the short vectors.
# The two signals named after the user are the same for all of that user's candidates, so they
# cannot change the order of a list.
#
# The weights of popularity and of the average rating are below zero, but that does not mean that
# popular or well-rated films are bad. The match and the predicted rating already favour them, and
# these weights take some of that back. When signals overlap, a weight only makes sense beside the
# others.
#
# ## On your own data
#
# Two columns of ids are enough, one for the user and one for the item. Ratings, times, a table of
# items with a column `genres`, and a table of users with a column `region` are each used if you
# give them. If you have times, test on the latest rows, because a live system always has to predict
# the future.

# %%
table = ratings[ratings["user"] <= 200]  # For your own data: pd.read_csv("ratings.csv")
past, future = time_split(table, test_size=0.2)

yours = RetrieveAndRank(random_state=0).fit(past[pair], past["rating"], times=past["timestamp"])
result = evaluate_lists(yours, future[pair], future["rating"], relevant_from=4)
is_new = ~future["user"].drop_duplicates().isin(past["user"])

print(f"nDCG@10 is {result['ndcg']:.2f}; the most watched get {result['best_seller_ndcg']:.2f}.")
print(f"{is_new.mean():.0%} of the future's users are new.")

# %% [markdown]
# Most of these future users have no history, so they all get the same list. They also have many
# relevant films each, which makes hits easier. So do not compare this nDCG with the earlier ones:
# compare methods only on the same split. [Recommending in a shop](25_shop.ipynb) tests on the
# future with customers who keep coming back.
#
# ## Summary
#
# - Scoring every item of a large catalogue for every visitor is too much work, so a recommender
#   first retrieves candidates and then ranks only those.
# - The lecture's three rules find films like the recent ones, the top films of the favourite
#   genres, and the most popular films. They are quick because they read lists that were made ahead
#   of time.
# - The lists are merged, and the repeats and the watched films are removed. The ranker cannot show
#   a film that retrieval missed.
# - Precision and recall count the hits in a list, and nDCG also rewards putting them near the top.
# - More candidates give better lists and cost more work. The quality levels off while the work
#   keeps growing, so choose the number on validation data.
# - A ranker that predicts "will watch it and like it" makes better lists than one that predicts
#   stars.
#
# ## Check yourself
#
# **1.** The three rules find 100, 30 and 20 films. Why does the ranker usually score fewer than
# 150?
#
# <details><summary>Answer</summary>
#
# The same film is often found more than once, by different rules or from different recent films.
# Some of the films have also been watched already. Both kinds are removed before ranking.
#
# </details>
#
# **2.** A user has one relevant film. One list has it in first place, and another has it in seventh
# place. What are the precision and the nDCG of each list of ten?
#
# <details><summary>Answer</summary>
#
# Both lists have one hit in ten, so both have a precision of 0.1. The first has an nDCG of 1. The
# second has $1 / \log_2 8 = 1/3$. Only nDCG notices the order.
#
# </details>
#
# **3.** Your lists are poor. How can you tell whether to blame retrieval or ranking?
#
# <details><summary>Answer</summary>
#
# In an experiment, where no visitor is waiting, let the ranker score the whole catalogue for some
# users. If the lists get much better, retrieval was missing good items. If they stay poor, more
# candidates will not help, and the ranker needs the attention.
#
# </details>
#
# **4.** A film came out this morning, and nobody has rated it. Can any of our three rules retrieve
# it?
#
# <details><summary>Answer</summary>
#
# No. It has no likes for rule 2, no viewings for rule 3, and no vector from collaborative filtering
# for rule 1. A content-based model could make a vector from its features, and rule 1 could then
# find it. A source of new releases would also work.
#
# </details>
#
# **5.** The catalogue grows to ten times its size, and the rules stay the same. What happens to the
# ranker's work for one list?
#
# <details><summary>Answer</summary>
#
# It stays about the same, because the rules still return at most 150 films. The work that is done
# ahead of time grows, but no visitor waits for that.
#
# </details>
#
# ## Further reading
#
# - Paul Covington, Jay Adams and Emre Sargin, "Deep Neural Networks for YouTube Recommendations"
#   (2016). It describes the same two steps in a system with millions of videos.
# - Christopher Manning, Prabhakar Raghavan and Hinrich Schütze, *Introduction to Information
#   Retrieval* (2008), chapter 8. It explains precision, recall and nDCG.
# - Harald Steck, "Embarrassingly Shallow Autoencoders for Sparse Data" (2019). This short paper
#   derives the formula in `ease`.
#
# ## Next
#
# Write the two steps yourself in the [exercises](exercises/ex08_retrieval_ranking.ipynb). Then go
# on to [principal component analysis](09_pca.ipynb), which reduces many features to a few.
