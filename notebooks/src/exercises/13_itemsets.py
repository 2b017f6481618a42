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
from tfml.exercises import check, hint, progress, ready, solution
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

# %%
progress("13_itemsets")
