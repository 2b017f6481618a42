# %% [markdown]
# # Frequent itemsets and association rules
#
# A shop has a long list of baskets. Which things are bought together, and which of those pairings
# are more than chance?
#
# By the end you can work out support, confidence and lift by hand, follow Apriori pass by pass,
# build and mine an FP-tree, share that work between machines, and find rules in 20,000 baskets.
#
# The data-mining course begins here. It writes $N$ for the number of examples and $D$ for the
# number of features, which here are items; see the tour's [notation](00_tour.ipynb#Notation).

# %%
from collections import Counter
from math import comb

import matplotlib.pyplot as plt
import pandas as pd

from tfml.datasets import load_groceries
from tfml.exercises import show_source
from tfml.itemsets import (
    FPTree,
    TooManyResultsError,
    apriori,
    apriori_candidates,
    apriori_passes,
    apriori_steps,
    association_rules,
    build_fp_tree,
    confidence,
    fp_growth,
    group_items,
    header_table,
    interest,
    lift,
    mine_fp_tree,
    project_baskets,
    support,
)
from tfml.plots import hatch_bars, slider, use_style
from tfml.plots.itemsets import draw_fp_tree

use_style()
pd.set_option("display.precision", 3, "display.max_colwidth", 70, "display.width", 120)

# %% [markdown]
# ## Support
#
# The notes have five items (**m**ilk, **c**oke, **p**epsi, **b**eer and **j**uice) in eight
# baskets. An **itemset** is any set of items. Its **support count** $\sigma(X)$ is the number of
# baskets that hold all of it, and its **support** is the share $s(X) = \sigma(X) / N$.

# %%
show_source(support)

# %%
baskets = [
    {"m", "c", "b"},
    {"m", "p", "j"},
    {"m", "b"},
    {"c", "j"},
    {"m", "c", "b"},
    {"m", "c", "b", "j"},
    {"c", "b", "j"},
    {"b", "c"},
]
print("baskets with milk and beer:", support(baskets, {"m", "b"}))

# %% [markdown]
# An itemset is **frequent** if its support reaches a threshold that you choose. With
# $\sigma(X) \ge 3$ there are nine, as in the notes. We will see shortly how they are found.

# %%
itemsets = apriori(baskets, min_count=3)
itemsets

# %% [markdown]
# ## Confidence, lift and interest
#
# A **rule** $A \to B$ says that baskets with $A$ tend to hold $B$ too. Its **confidence** is how
# often that is true:
#
# $$c(A \to B) = \frac{\sigma(A \cup B)}{\sigma(A)}$$
#
# High confidence is not enough. If nearly everyone buys $B$, every rule that ends in $B$ looks
# good. So compare it with how common $B$ is anyway, as a ratio or as a difference:
#
# $$\text{lift} = \frac{c(A \to B)}{s(B)} \qquad \text{interest} = c(A \to B) - s(B)$$

# %%
show_source(confidence, lift, interest)

# %%
rule = baskets, {"m"}, {"b"}
beer_share = support(baskets, {"b"}) / len(baskets)

print(f"milk → beer: confidence {confidence(*rule)}, but {beer_share} of all baskets hold beer")
print(f"lift {lift(*rule):.3f}, interest {interest(*rule):.3f}")

# %% [markdown]
# A lift of 1 means that $A$ tells you nothing about $B$. This rule is barely above 1, so it is not
# very interesting.
#
# > **In the notes** lift is called the *interest factor*, and is given as 4/30. That
# > divides by beer's count, 6, where the formula has beer's share, 6/8. The right value is
# > (4/5) / (6/8) = 16/15. A lift of 4/30 would say that milk strongly puts people off beer.
#
# `association_rules` splits every frequent itemset in every way. Either side of a rule can hold
# several items.

# %%
association_rules(itemsets, min_confidence=0.6)

# %% [markdown]
# Look at m → b and b → m. Their confidences differ, but their lift is the same: lift measures a
# pairing, and has no direction.
#
# ## Apriori
#
# With $D$ items there are $2^D - 1$ itemsets, far too many to count. One fact saves us: **every
# subset of a frequent set is frequent**. So Apriori works up from single items, and for
# $k = 1, 2, \dots$ it does two things.
#
# 1. **Filter.** Scan the baskets to count the candidates $C_k$. The frequent ones are $L_k$.
# 2. **Construct.** Join sets of $L_k$ that differ in one item. Drop any result with a subset that
#    is not in $L_k$. What is left is $C_{k+1}$.

# %%
show_source(apriori_steps, apriori_candidates)

# %%
for k, (C_k, L_k) in enumerate(apriori_steps(baskets, min_count=3), start=1):
    print(f"C{k}:", *map("".join, C_k), f"\nL{k}:", *map("".join, L_k), "\n")

# %% [markdown]
# Pepsi fails in the first pass, so no pair with pepsi is ever counted. The pairs cj and cm differ
# in one item, yet cjm is not in $C_3$: its subset jm was not frequent.
#
# `apriori` takes these same steps on arrays, which is far quicker on many baskets.
# `apriori_passes` gives each of its passes as a table. Here is the second.

# %%
list(apriori_passes(baskets, min_count=3))[1]

# %% [markdown]
# How much does the pruning save? The package that carries our grocery baskets describes them as
# simulated from real shopping patterns. They come as a long table, with one row for each basket
# and product category, and the miners read that as it is.

# %%
groceries = load_groceries()
n_items = groceries["item"].nunique()
print(f"{groceries['basket'].nunique():,} baskets, {n_items} categories")

passes = list(apriori_passes(groceries, min_support=0.005))
sizes = pd.DataFrame(
    [(comb(n_items, k), len(each), each["frequent"].sum()) for k, each in enumerate(passes, 1)],
    index=pd.RangeIndex(1, len(passes) + 1, name="k"),
    columns=["all sets of k items", "candidates", "frequent"],
)
ax = sizes.plot.bar(logy=True, rot=0, width=0.8, xlabel="pass k", ylabel="itemsets")
ax.set_title("Apriori on the groceries, at a support of 0.5%")
hatch_bars(ax)
ax.legend()
plt.show()
sizes

# %% [markdown]
# The scale is logarithmic. All sets of $k$ items soon number billions, while the candidates peak at
# a few tens of thousands and then die out. Two costs remain: each pass reads all the baskets again,
# and its candidates need memory.
#
# ## FP-Growth
#
# FP-Growth reads the baskets only twice.
#
# 1. Count the items. Drop the rare ones, and rank the rest by descending count.
# 2. Sort each basket in that order, and add it to a tree as a path from the root. Baskets that
#    begin alike share nodes, and each node counts the baskets that pass through it.

# %%
show_source(header_table, build_fp_tree)

# %%
tree = build_fp_tree(baskets, min_count=3)
print("header table:", tree.header)
for number, basket in enumerate(baskets, 1):
    print(f"B{number}:", *[item for item in tree.header if item in basket])

fig, ax = plt.subplots(figsize=(6, 3.4))
draw_fp_tree(ax, tree, highlight="m")
plt.show()

# %% [markdown]
# Beer and coke are tied, and go in alphabetical order. Any order would do, so long as it is the
# same for every basket. The **header table** links all the nodes of an item, as the dashed line
# does for milk. Their counts add up to milk's support.
#
# Now mine the tree, with no more need for the baskets. The paths above milk's nodes are its
# **conditional pattern base**: what else was in the baskets with milk. Make a tree of those paths.
# Every item that is frequent in that **conditional tree** is frequent together with milk.

# %%
show_source(FPTree.pattern_base, FPTree.conditional)

# %%
print("pattern base of m:", tree.pattern_base("m"))

fig, axes = plt.subplots(1, 3, figsize=(8, 2.2))
trees = tree.conditional("m"), tree.conditional("m").conditional("c"), tree.conditional("j")
for ax, each, given in zip(axes, trees, ["m", "m and c", "j"], strict=True):
    draw_fp_tree(ax, each)
    ax.set(title=f"given {given}", ylim=(2.5, -0.5))
plt.show()

# %% [markdown]
# Read off the left tree: bm has count 4, and cm has 3. Repeating the step inside it gives the
# middle tree, and so bcm with count 3. Given juice, only coke is frequent. That recursion is the
# whole algorithm, and it never makes a candidate. `fp_growth` takes the same steps on arrays.

# %%
show_source(mine_fp_tree)

# %%
print({"".join(itemset): count for itemset, count in mine_fp_tree(tree)})
print("the same as Apriori:", fp_growth(baskets, min_count=3).equals(itemsets))

# %% [markdown]
# ## FP-Growth or Apriori?
#
# | | Apriori | FP-Growth |
# | --- | --- | --- |
# | Passes over the data | one for each size | two |
# | Candidates | yes | none |
# | Must fit in memory | the candidates | the tree |
#
# The tree is compact only if baskets begin alike. How compact is ours?

# %%
for min_count in 3000, 1500, 100:
    grocery_tree = build_fp_tree(groceries, min_count)
    entries = sum(grocery_tree.header.values())
    print(
        f"{len(grocery_tree.header):3} items: {entries:7,} entries in baskets become "
        f"{len(grocery_tree):6,} nodes ({len(grocery_tree) / entries:.1%})"
    )

# %% [markdown]
# With a few common items the tree is tiny. With many rare ones, most baskets soon go their own
# way, and the tree is not much smaller than the data. What if it will not fit on one machine?
#
# ## PFP: FP-Growth on many machines
#
# Milk's pattern base holds only the items that come before milk, in the baskets with milk. Whoever
# has those can mine milk's conditional tree, with no help from anyone else. **PFP** (parallel
# FP-Growth) shares out the work in that way.
#
# 1. **Count** the items. Each machine counts its own baskets, and the counts are added up.
# 2. **Group** the frequent items, in the order of the header table.
# 3. **Project.** Send each group the baskets that hold one of its items, cut off after the last
#    such item. These are the group's **shard**.
# 4. **Mine** each shard with FP-Growth, for the itemsets that end in one of the group's items.

# %%
show_source(project_baskets)

# %%
groups = group_items(baskets, min_count=3, n_groups=2)
shards = project_baskets(baskets, groups)

sent = pd.DataFrame(
    [
        [" ".join(shard[0]) if shard else "" for shard in project_baskets([basket], groups)]
        for basket in baskets
    ],
    index=[f"B{number}" for number in range(1, 9)],
    columns=[f"sent to group {' '.join(group)}" for group in groups],
)
sent.insert(0, "basket", [" ".join(sorted(basket, key="bcmjp".index)) for basket in baskets])
sent

# %% [markdown]
# The first group never hears of milk or juice, and gets nothing from B2. The second gets nothing
# from B8. Each group now builds the tree of its own shard, and mines only the coloured nodes.

# %%
fig, axes = plt.subplots(1, 2, figsize=(8, 3.4), width_ratios=[1, 2.4])
for ax, group, shard in zip(axes, groups, shards, strict=True):
    nodes = Counter(path[: depth + 1] for path in shard for depth in range(len(path)))
    draw_fp_tree(ax, nodes, highlight=list(group))
    ax.set(title=f"the shard of {' and '.join(group)}", ylim=(4.5, -0.5))
plt.show()

# %% [markdown]
# The coloured nodes have the counts that they had in the whole tree. The white ones may not: beer
# has lost B8 on the right. That does no harm, as beer's own count is the first group's job.

# %%
together = {}
for group, shard in zip(groups, shards, strict=True):
    found = fp_growth(shard, min_count=3).set_index("itemset")["count"].to_dict()
    own = {itemset: count for itemset, count in found.items() if set(itemset) & set(group)}
    print(f"group {' '.join(group)}:", {"".join(itemset): n for itemset, n in own.items()})
    together |= own
print("the same nine:", together == itemsets.set_index("itemset")["count"].to_dict())

# %% [markdown]
# Every itemset is found exactly once, by the group of its rarest item. There is a price, because a
# basket goes to several groups. Here it is on the groceries, counted in items.

# %%
for n_groups in 2, 8, 32:
    shards = project_baskets(groceries, group_items(groceries, 100, n_groups))
    loads = [sum(map(len, shard)) for shard in shards]
    print(f"{len(shards):2} groups: largest shard {max(loads):7,}, sent in all {sum(loads):7,}")

# %% [markdown]
# More groups make each machine's share smaller, and the total work larger. So PFP pays when the
# baskets do not fit on one machine, and seldom before. `tfml.itemsets.pfp(bag, min_support)` runs
# these four steps on a Dask cluster, and returns the same table as `fp_growth`.
#
# ## Rules in the groceries
#
# Long rules are mostly short ones with a staple added, so we keep to pairs with `max_len=2`. First
# come the most confident rules, and then those with the highest lift.

# %%
shown = ["antecedent", "consequent", "count", "confidence", "lift"]
rules = association_rules(fp_growth(groceries, min_support=0.005, max_len=2), min_confidence=0.2)
print(f"{len(rules):,} rules")
rules[shown].head(5)

# %%
rules.nlargest(6, "lift")[shown]

# %% [markdown]
# The most confident rules end in staples, which a large basket holds whatever else is in it. Lift
# finds things that belong together. The slider sets the support; each dot is a rule.


# %%
def show(min_support):
    pairs = fp_growth(groceries, min_support, max_len=2)
    found = association_rules(pairs, min_confidence=0.2).sort_values("lift")
    fig, ax = plt.subplots(figsize=(7, 3.4))
    dots = ax.scatter("support", "confidence", c="lift", s=8, vmin=1, vmax=8, data=found)
    ax.set(xscale="log", xlim=(0.0009, 0.2), ylim=(0.18, 1), title=f"{len(found):,} rules")
    ax.set(xlabel="support (share of the baskets)", ylabel="confidence")
    fig.colorbar(dots, label="lift", extend="max")
    return fig


slider(show, min_support=([0.001, 0.002, 0.005, 0.01, 0.02, 0.05], 0.005))

# %% [markdown]
# The striking rules are mostly at low support, where they rest on few baskets. Try enough rules and
# some will shine by luck, so check a rule on fresh baskets before you act on it. Even then it shows
# that two things go together, not that one causes the other.
#
# The number of itemsets also explodes as the support falls: a single frequent set of 30 items
# brings a billion subsets with it. The miners stop before your memory runs out.

# %%
try:
    fp_growth(groceries, min_count=1)
except TooManyResultsError as error:
    print(error)

# %% [markdown]
# ## On your own data
#
# Pass a list of lists, a one-hot table, or a long table such as `pd.read_csv("sales.csv")` with the
# names of its two columns. Start with a high support, and lower it until you have enough to read.

# %%
sales = pd.DataFrame(
    {
        "till slip": [1, 1, 2, 2, 2, 3, 4, 4],
        "article": ["tea", "scone", "tea", "scone", "jam", "coffee", "scone", "jam"],
    }
)
found = fp_growth(sales, min_support=0.5, basket="till slip", item="article")
association_rules(found, min_confidence=0.8)

# %% [markdown]
# Now try the [exercises](exercises/13_itemsets.ipynb), or go on to
# [similarity](14_similarity.ipynb).
