# %% [markdown]
# # Exercises 13: frequent itemsets
#
# You will write the measures of a rule, the heart of Apriori and the FP-tree, and then mine some
# grocery baskets with them. Plain Python is all you need. The [walkthrough](../13_itemsets.ipynb)
# has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(support)` gives one more hint on each call, and `solution(support)` shows an answer.

# %%
from collections import Counter

import matplotlib.pyplot as plt
import pandas as pd

from tfml.datasets import load_groceries
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.plots.itemsets import draw_fp_tree

use_style()

# %% [markdown]
# ## 1. The support count
#
# $$\sigma(X) = \text{the number of baskets that hold every item of } X$$
#
# `baskets` is a list of sets, such as `[{"a", "b"}, {"b"}]`, and `itemset` is a set. Return a whole
# number.


# %%
def support(baskets, itemset):
    """Return the number of baskets that hold all of itemset."""
    # Your code here.


check(support)

# %% [markdown]
# ## 2. Confidence and lift
#
# $$c(A \to B) = \frac{\sigma(A \cup B)}{\sigma(A)} \qquad
# \text{lift} = \frac{c(A \to B)}{s(B)} \qquad s(B) = \frac{\sigma(B)}{N}$$
#
# $N$ is the number of baskets. `A` and `B` are sets with no item in common, and each occurs in some
# basket. Return `(confidence, lift)`. You may call your own `support`.


# %%
def rule_metrics(baskets, A, B):
    """Return (confidence, lift) of the rule A -> B."""
    # Your code here.


check(rule_metrics)

# %% [markdown]
# ## 3. Apriori's candidates
#
# `frequent_k` is $L_k$, a list of sets with $k$ items each. Return $C_{k+1}$: every set of $k + 1$
# items whose subsets of $k$ items are *all* in $L_k$. List each one once, in any order.
#
# From ab, ac, bc and cd, the only candidate is abc.


# %%
def apriori_candidates(frequent_k):
    """Return the candidates with one more item, as a list of sets."""
    # Your code here.


check(apriori_candidates)

# %% [markdown]
# ## 4. The FP-tree
#
# Here each basket is a list with no repeats. Keep the items that are in at least `min_count`
# baskets, and sort each basket by descending count. Break ties in any way that is the same for all
# baskets, such as by name.
#
# Return the tree as a dict. A node's key is the tuple of items on its path from the root, and its
# value is the number of baskets that pass through it. The baskets `[["a", "b"], ["b"]]` with
# `min_count` 1 give `{("b",): 2, ("b", "a"): 1}`.


# %%
def build_fp_tree(baskets, min_count):
    """Return a dict from each node's path to its count."""
    # Your code here.


check(build_fp_tree)

# %% [markdown]
# ## Your Apriori finds rules
#
# Your functions mine 2,000 of the grocery baskets, and rank the rules by lift.

# %%
groceries = load_groceries().query("basket < 2000")
baskets = groceries.groupby("basket")["item"].agg(set).tolist()

if ready(support, rule_metrics, apriori_candidates):
    candidates, rules = [{item} for item in sorted(set(groceries["item"]))], []
    while candidates:
        frequent = [each for each in candidates if support(baskets, each) >= 90]
        print(f"size {len(candidates[0])}: {len(candidates)} candidates, {len(frequent)} frequent")
        for whole in (each for each in frequent if len(each) > 1):
            for item in sorted(whole):
                A = whole - {item}
                rules.append((" + ".join(sorted(A)), item, *rule_metrics(baskets, A, {item})))
        candidates = [set(each) for each in apriori_candidates(frequent)]

    table = pd.DataFrame(rules, columns=["if", "then", "confidence", "lift"]).round(2)
    print(table.sort_values(["lift", "confidence"], ascending=False).head(6).to_string(index=False))

# %% [markdown]
# ## Your FP-tree
#
# The same baskets, with only their four most common categories, fit in a tree of a few nodes.

# %%
if ready(build_fp_tree):
    min_count = groceries["item"].value_counts().iloc[3]
    tree = build_fp_tree([sorted(basket) for basket in baskets], min_count)
    short = {
        "soft drinks": "soda",
        "fluid milk products": "milk",
        "baked bread/buns/rolls": "bread",
    }
    named = {tuple(short.get(item, item) for item in path): n for path, n in tree.items() if path}
    fig, ax = plt.subplots(figsize=(10, 3.6))
    draw_fp_tree(ax, named, highlight="cheese")
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. A rule has a confidence of 0.9. Can its lift be below 1?**
#
# <details><summary>Answer</summary>
#
# Yes. If 95% of all baskets hold B, the lift is 0.9 / 0.95. Baskets with A are then a little *less*
# likely to hold B than the rest.
#
# </details>
#
# **2. The rule ab → c fails the confidence threshold. Need you test a → bc?**
#
# <details><summary>Answer</summary>
#
# No. Both have σ(abc) on top, and σ(a) is at least σ(ab), so the second confidence is no higher.
# That is how rules are pruned.
#
# </details>
#
# **3. Would FP-Growth give wrong answers if the rarest items came first?**
#
# <details><summary>Answer</summary>
#
# No: any fixed order works. But baskets would part ways nearer to the root, so the tree would
# usually be larger.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# Apriori's second pass counts pairs. Each basket is a list with no repeats, in the order in which
# its items were scanned. Beer and milk are together in all three baskets below, but with a
# threshold of 3 they would not be found frequent.

# %%
from itertools import combinations


def pair_counts(baskets):
    """Return a dict from each pair that occurs, in alphabetical order, to its count."""
    counts = Counter()
    for basket in baskets:
        counts.update(combinations(basket, 2))
    return dict(counts)


print(pair_counts([["beer", "milk"], ["milk", "beer"], ["beer", "milk"]]))
check_task(pair_counts)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How many keys should that dict have?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `combinations` keeps the order that it is given, and a tuple's order matters. So one itemset's
# count is split between two keys. Sort each basket first. If a pair is lost here, Apriori never
# tries any larger set that holds it.
#
# ```diff
# -        counts.update(combinations(basket, 2))
# +        counts.update(combinations(sorted(basket), 2))
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Why not simply try every rule? A shop sells $d$ items. A rule $A \to B$ needs two sets that are
# not empty and have no item in common. Count the rules. Start from the fact that each item is in
# $A$, or in $B$, or in neither.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def number_of_rules(d):
    """Return the number of possible rules, a whole number."""
    # Your formula here.


check_task(number_of_rules)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Three places for each item make $3^d$ arrangements. In $2^d$ of them $A$ is empty, and in $2^d$ of
# them $B$ is. Taking both lots away removes the arrangement with both empty twice, so add it back
# once:
#
# $$3^d - 2 \cdot 2^d + 1$$
#
# Two items give 2 rules, and the notes' five give 180. Twenty give about 3.5 billion, which is why
# we find the frequent itemsets first.
#
# ```python
# def number_of_rules(d):
#     return 3**d - 2 * 2**d + 1
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A chain keeps 50 million baskets on slow storage, where one scan takes an hour. The baskets are
# much alike, and once the rare items are dropped there are few different ones. Frequent sets of up
# to eight items are expected. How should it mine them?
#
# - **A.** With Apriori.
# - **B.** With FP-Growth.
# - **C.** With one scan that counts every subset of every basket.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** It finds the right sets, but it scans once for each size, so it
# needs eight hours or more. It would be the safer choice if the FP-tree were too large for memory.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** It scans twice, however long the sets are. Baskets that are alike
# share their paths, so the tree should fit in memory, and the rest of the work happens there.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** One scan sounds best, but a single basket of 30 items has a billion
# subsets. Both of the other methods exist to avoid counting sets that cannot be frequent.
#
# </details>

# %%
progress("13_itemsets")
