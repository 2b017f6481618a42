# %% [markdown]
# # Exercises 8: retrieval and ranking
#
# A large catalogue is too big to score on every visit. You will write the step that joins quick
# retrieval to careful ranking, and measure what each source of candidates adds. The
# [walkthrough](../08_retrieval_ranking.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(retrieve_and_rank)` gives one more hint on each call, and
# `solution(retrieve_and_rank)` shows an answer.

# %%
from collections import defaultdict

import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_films, load_ratings
from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.recommend import CollaborativeFilter, precision_at_k

use_style()

# %% [markdown]
# ## Merge, filter, rank
#
# - `candidate_lists` holds one list of item ids from each source. They can overlap, or be empty.
# - `seen` is the set of items that this user has already watched.
# - `score(item)` gives one item's score. Higher is better.
#
# Return a list of the `k` unseen candidates with the highest scores, the best first and each only
# once. If there are fewer than `k`, return them all.
#
# For example, take the lists `[[1, 2], [2, 3, 4]]` and `seen = {4}`, and let each item's score be
# its id. With k = 2 the answer is `[3, 2]`.


# %%
def retrieve_and_rank(candidate_lists, seen, score, k):
    """Return the best k unseen candidates, the best first."""
    # Your code here.


check(retrieve_and_rank)

# %% [markdown]
# ## Your function builds real lists
#
# The ranking model is a collaborative filter of who watched what. Two sources feed it: the 50 most
# watched films, and ten neighbours of each of the user's last ten films. A fifth of the ratings are
# hidden, and a hit is a recommended film that the user gave four stars or more there.

# %%
if ready(retrieve_and_rank):
    ratings, titles = load_ratings().sort_values("timestamp"), load_films()["title"]
    train, test = ratings[ratings.index % 5 > 0], ratings[ratings.index % 5 == 0]
    model = CollaborativeFilter(random_state=0).fit(train[["user", "item"]])
    watched = train.groupby("user")["item"].agg(list)
    liked = test[test["rating"] >= 4].groupby("user")["item"].agg(set)[:100]
    popular = train["item"].value_counts().index[:50].tolist()

    results = []
    for user in liked.index:
        everything = model.recommend(user, len(model.items_))
        scores = defaultdict(float, zip(everything["item"], everything["score"], strict=True))
        neighbours = [
            model.similar_items(item, 10)["item"].tolist() for item in watched[user][-10:]
        ]
        sources = {
            "most watched": [popular],
            "like the last ten": neighbours,
            "both": [popular, *neighbours],
        }
        seen, row = set(watched[user]), []
        for lists in sources.values():
            top = retrieve_and_rank(lists, seen, scores.__getitem__, 10)
            row.append([len(set().union(*lists) - seen), precision_at_k(top, liked[user])])
        results.append([*row, [len(everything), precision_at_k(everything["item"], liked[user])]])
    print(f"For user {user}, from both sources:", *titles[list(top)[:5]], sep="\n  ")

    scored, precision = np.mean(results, axis=0).T
    names = [
        f"{a}\n({n:,.0f} scored)" for a, n in zip([*sources, "every film"], scored, strict=True)
    ]
    plt.bar_label(plt.bar(names, 10 * precision), fmt="%.2f")
    plt.ylabel("hits in the top ten (mean of 100 users)")
    plt.show()

# %% [markdown]
# Scoring every film finds the most, and with so few films we can afford it. With millions we could
# not. See how much of the gap you can close with longer lists, or with a third source.
#
# ## To think about
#
# **1. Retrieval misses the film that this user would love most. Can a better ranking model make up
# for it?**
#
# <details><summary>Answer</summary>
#
# No. Ranking only orders the candidates that it is given. That is why retrieval is generous, and
# uses several sources.
#
# </details>
#
# **2. Why is it cheap to find films like the last ten watched, even among millions?**
#
# <details><summary>Answer</summary>
#
# A film's neighbours do not depend on the user, so they can be found ahead of time. A visit then
# costs ten look-ups.
#
# </details>
#
# **3. How would you decide how many candidates to retrieve?**
#
# <details><summary>Answer</summary>
#
# Measure the lists' quality on held-out data, and the time for each visit, as the number grows.
# Stop where more candidates no longer buy enough to be worth the wait.
#
# </details>

# %%
progress("08_retrieval_ranking")
