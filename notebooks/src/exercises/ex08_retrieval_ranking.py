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
from tfml.exercises import check, check_task, hint, progress, ready, solution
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# One source of candidates is the neighbours of the films that a user watched last. This user
# watched cartoons years ago and thrillers this week, yet their candidates would all be cartoons.


# %%
def last_watched(items, days, n):
    """Return the n items with the latest days, the latest first, or all if there are fewer."""
    order = np.argsort(days)[:n]
    return items[order[::-1]]


diary = np.array(["Heat", "Bambi", "Seven", "Dumbo"])
print(last_watched(diary, np.array([2001, 5, 2003, 9]), 2))
check_task(last_watched)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The function is right when `n` covers the whole diary. Which rows are left after `[:n]`?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `np.argsort` puts the earliest day first, so the cut keeps the oldest films, and reversing them
# afterwards does not bring the others back. Keep the end of the order. Ranking could never have
# made up for this, since it sees only the candidates.
#
# ```diff
# -    order = np.argsort(days)[:n]
# +    order = np.argsort(days)[-n:]
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Lists overlap, so merging them gives fewer candidates than their lengths add up to. Suppose that
# each of $s$ sources picks $n$ different items at random from the same $N$, independently of the
# other sources. How many different items do you get, on average? Start with the chance that one
# given item is in none of the lists.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def distinct_candidates(N, n, sources):
    """Return the average number of different items."""
    # Your formula here.


check_task(distinct_candidates)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# One source misses a given item with chance $1 - n/N$, so all of them miss it with chance
# $(1 - n/N)^s$. Otherwise the item is a candidate. Add that chance up over the $N$ items:
#
# $$N \left(1 - \left(1 - \frac{n}{N}\right)^s\right)$$
#
# Ten lists of 10, drawn from the same 100 popular films, give only 65 films. A new source adds most
# when it looks where the others do not.
#
# ```python
# def distinct_candidates(N, n, sources):
#     return N * (1 - (1 - n / N) ** sources)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A music service has ten million songs, and retrieves 200 candidates for each visit. Of the songs
# that listeners went on to love, only 15% had been among their candidates. Those that had been were
# nearly always ranked in the top ten. Where should the next month's work go?
#
# - **A.** Into a larger ranking network.
# - **B.** Into ranking all ten million songs on every visit.
# - **C.** Into more sources of candidates, and longer lists.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** Ranking already does well on what it is given. Even a perfect
# ranking could show no more than the 15% that reach it.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** Nothing would be lost in retrieval, but each visit would take 50,000
# times as much scoring. It is useful offline, on a few listeners, to measure how much retrieval is
# losing.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** The measurements show that the songs are lost in retrieval. Add
# sources, and watch both the 15% and the time for each visit.
#
# </details>

# %%
progress("08_retrieval_ranking")
