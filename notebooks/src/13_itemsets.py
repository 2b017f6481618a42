# %% [markdown]
# # Frequent itemsets and association rules
#
# A shop's tills record every basket that leaves it. Which things are often bought together? And
# when two things do share many baskets, is there a real link between them, or are they just both
# popular? The answers help a shop to arrange its shelves and plan its offers. The same methods find
# words that share documents, or symptoms that share patients.
#
# **Before you start.** The data-mining course begins here, and it needs nothing from the earlier
# chapters. You need fractions, and Python's sets and dicts. This course writes $N$ for the number
# of examples, which here are baskets, and $D$ for the number of features, which here are items. The
# [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - work out support, confidence and lift by hand,
# - follow the Apriori algorithm pass by pass,
# - build an FP-tree and mine it, and say how that work is shared between machines,
# - find rules in 20,000 baskets, and judge which of them are worth a look.

# %%
from collections import Counter
from itertools import combinations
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
from tfml.plots import COLORS, LIGHT_GREY, hatch_bars, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.itemsets import draw_fp_tree

use_style()
pd.set_option("display.precision", 3, "display.max_colwidth", 70, "display.width", 120)

# %% [markdown]
# ## Support
#
# An **item** is one thing that the shop sells, and a **basket** is the set of items that were
# bought on one visit. It does not matter in what order they were bought, or how many of each. The
# lecture has five items (**m**ilk, **c**oke, **p**epsi, **b**eer and **j**uice) and $N = 8$
# baskets.

# %%
baskets = [
    {"m", "c", "b"},  # B1
    {"m", "p", "j"},  # B2
    {"m", "b"},  # B3
    {"c", "j"},  # B4
    {"m", "c", "b"},  # B5
    {"m", "c", "b", "j"},  # B6
    {"c", "b", "j"},  # B7
    {"b", "c"},  # B8
]
names = [f"B{number}" for number in range(1, 9)]

ticks = {item: ["✓" if item in basket else "" for basket in baskets] for item in "bcjmp"}
pd.DataFrame(ticks, index=names)

# %% [markdown]
# An **itemset** is any set of items, such as {beer, milk}. We shorten that to bm. There are two
# ways to say how common an itemset $X$ is, and we give them different names.
#
# - Its **count**, $\sigma(X)$, is the *number* of baskets that hold every item of $X$. Those
#   baskets may hold other items as well. The letter $\sigma$ is called sigma.
# - Its **support**, $s(X)$, is the *share* of the baskets that do so, from 0 to 1.
#
# $$
# s(X) = \frac{\sigma(X)}{N}
# $$
#
# Look down the columns b and m of the table. Both are ticked in B1, B3, B5 and B6. So the count of
# bm is 4, and its support is $4/8 = 0.5$.
#
# Many books call $\sigma(X)$ the *support count*, and the lecture function that finds it is named
# `support` after that. Take care: **the function returns the count**, and we divide by $N$ to get
# the support. In this chapter's text and tables, support always means the share.

# %%
show_source(support)

# %% [markdown]
# The test `itemset <= basket` is true when every item of the itemset is in the basket. So the loop
# does just what we did by eye.

# %%
count_of_bm = support(baskets, {"b", "m"})
print("count:  ", count_of_bm)
print("support:", count_of_bm / len(baskets))

# %% [markdown]
# An itemset is **frequent** if it is at least as common as a threshold that you choose. You can
# give the threshold as a count (`min_count`) or as a support (`min_support`). The lecture asks for
# a count of at least 3, which is a support of at least $3/8$. The function `apriori` finds all such
# itemsets, and we will soon see how.

# %%
itemsets = apriori(baskets, min_count=3)
itemsets

# %% [markdown]
# These are the lecture's nine frequent itemsets. Each is printed as a Python tuple, so `(b,)` is
# beer alone. Pepsi is missing, because it is in only one basket.
#
# ## Confidence, lift and interest
#
# An **association rule** $A \to B$ says that baskets with the itemset $A$ tend to hold the itemset
# $B$ too. $A$ is called the **antecedent**, and $B$ is the **consequent**. The rule's
# **confidence** says how often it is right. Among the baskets that hold $A$, it is the share that
# also hold $B$:
#
# $$
# c(A \to B) = \frac{\sigma(A \cup B)}{\sigma(A)}
# $$
#
# The union $A \cup B$ is the itemset with all the items of both sides, so $\sigma(A \cup B)$ counts
# the baskets that hold $A$ *and* $B$. Take the rule milk → beer. Five baskets hold milk, and four
# of those hold beer, so the confidence is $4/5 = 0.8$.
#
# That sounds impressive, until we notice that beer is in 6 of the 8 baskets anyway. Without knowing
# anything about a basket, we could say "it holds beer" and be right 75% of the time. Knowing about
# the milk only raises that to 80%. So we should compare the confidence with the support of $B$.
# **Lift** compares them by dividing, and **interest** by subtracting:
#
# $$
# \text{lift} = \frac{c(A \to B)}{s(B)} \qquad\qquad \text{interest} = c(A \to B) - s(B)
# $$
#
# For milk → beer, the lift is $0.8 / 0.75 = 1.067$, and the interest is $0.8 - 0.75 = 0.05$.
#
# | Lift | Interest | What it means |
# | --- | --- | --- |
# | above 1 | above 0 | $B$ is more common than usual in the baskets with $A$. |
# | 1 | 0 | $A$ tells you nothing about $B$. |
# | below 1 | below 0 | $B$ is less common than usual in the baskets with $A$. |

# %%
show_source(confidence, lift, interest)

# %% [markdown]
# For Python's sets, `A | B` is the union $A \cup B$. The expression
# `support(baskets, B) / len(baskets)` divides the count of $B$ by $N$, which gives $s(B)$.

# %%
milk, beer = {"m"}, {"b"}

print(f"confidence {confidence(baskets, milk, beer):.3f}")
print(f"lift       {lift(baskets, milk, beer):.3f}")
print(f"interest   {interest(baskets, milk, beer):.3f}")

# %% [markdown]
# The lift is barely above 1, so this rule is not very interesting, in spite of its high confidence.
#
# > **In the notes** lift is called the *interest factor*, and is given as 4/30. That divides by
# > beer's count, 6, where the formula has beer's support, 6/8. The right value is (4/5) / (6/8) =
# > 16/15. A lift of 4/30 would say that milk strongly puts people off beer.
#
# Once we have the frequent itemsets, the rules are easy to find. We split each itemset into two
# sides in every possible way, and keep the splits with enough confidence. For example, bcm gives cm
# → b, with the confidence $\sigma(\text{bcm}) / \sigma(\text{cm}) = 3/3$. Both counts are already
# in our table, so there is no need to read the baskets again.

# %%
association_rules(itemsets, min_confidence=0.6)

# %% [markdown]
# The count and support of a rule are those of both its sides together. Notice two things.
#
# - The rules m → b and b → m have different confidences, but the same lift. Lift measures a
#   pairing, and has no direction.
# - The rule m → c is right 60% of the time, yet its lift is 0.8. People who buy milk are *less*
#   likely than others to buy coke. Confidence alone would have misled us.
#
# ## Apriori
#
# The hard part is to find the frequent itemsets. Why not count every itemset? Each of the $D$ items
# is either in a set or out of it, so there are $2^D - 1$ sets that are not empty. Five items give
# 31, but 30 items give over a billion, and a shop has thousands of items.
#
# One fact saves us. Every basket that holds pepsi and milk also holds pepsi, so the pair cannot be
# more common than pepsi alone. Adding an item to a set can never raise its count. This gives the
# **Apriori principle**: *every subset of a frequent itemset is frequent*. Turned round, it says
# that once a set has proved rare, we can skip every larger set that contains it. Skipping them is
# called **pruning**.
#
# The **Apriori** algorithm therefore works up from the small sets to the large ones. It writes
# $C_k$ for the **candidate itemsets** of $k$ items, which are the sets worth counting, and $L_k$
# for those of them that prove frequent. It starts with every single item in $C_1$, and repeats two
# steps until no candidates are left.
#
# 1. **Filter.** Read through all the baskets, and count each set in $C_k$. The frequent ones make
#    up $L_k$. One such reading of the data is called a **pass**.
# 2. **Construct.** Join sets of $L_k$ that differ in one item, to make sets of $k + 1$ items. Prune
#    any of those that has a subset of $k$ items which is not in $L_k$. The rest make up $C_{k+1}$.

# %%
# Picture: Apriori goes from C1 to L1 to C2 and onwards, by filtering and constructing in turn.
ax = board(10, 1.1)
stages = ["$C_1$\nall items", "$L_1$\nfrequent\nitems", "$C_2$\npairs to\ncount"]
stages += ["$L_2$\nfrequent\npairs", "$C_3$\ntriples to\ncount"]
tints = [LIGHT_GREY, COLORS[0]] * 3  # Frequent sets are blue, as in the lattice below.
boxes = [draw_box(ax, 0.7 + 2.15 * i, 0.55, text, tints[i]) for i, text in enumerate(stages)]
for i, label in enumerate(["filter", "construct"] * 2):
    draw_arrow(ax, boxes[i], boxes[i + 1], label)
plt.show()

# %% [markdown]
# Let us do it by hand, with a threshold of 3.
#
# - **Pass 1.** The counts are b 6, c 6, j 4, m 5 and p 1. Pepsi fails, so $L_1$ holds b, c, j and
#   m. These four items make six pairs, which are $C_2$.
# - **Pass 2.** The counts are bc 5, bj 2, bm 4, cj 3, cm 3 and jm 2. So $L_2$ holds bc, bm, cj and
#   cm. Joining bc and bm gives bcm, and its third pair, cm, is frequent too, so it is a candidate.
#   Joining cj and cm gives cjm, but its pair jm is not frequent, so it is pruned. In the same way
#   bcj is ruled out by bj.
# - **Pass 3.** The only candidate, bcm, has a count of 3, and is frequent. One set has nothing to
#   be joined with, so $C_4$ is empty and we stop.

# %%
show_source(apriori_steps, apriori_candidates)

# %% [markdown]
# The first line of `apriori_steps` makes $C_1$: it lists every item alone, with the most common
# first. (We meet its helpers under FP-Growth.) The first two lines of the loop are the filter, and
# the last line is the construction. The word `yield` hands each pass's result to the caller and
# then carries on, so that we can watch the passes in a `for` loop.
#
# `apriori_candidates` writes each set in sorted order, and joins two sets only if they agree on
# everything but their last item. So bc and bm, which both begin with b, are joined to make bcm. No
# frequent set is lost in this way, because the two subsets that it would be made from are frequent
# too. The line with `issuperset` then prunes: it asks whether all the subsets are in $L_k$.

# %%
steps = list(apriori_steps(baskets, min_count=3))

for k, (C_k, L_k) in enumerate(steps, start=1):
    print(f"C{k}:", ", ".join("".join(itemset) for itemset in C_k))
    print(f"L{k}:", ", ".join(f"{''.join(itemset)} {count}" for itemset, count in L_k.items()))

# %% [markdown]
# That agrees with our work by hand. To see what was saved, we can draw all 31 itemsets in rows by
# size, with a line from each set to the sets that have one more item. This drawing is called the
# **itemset lattice**.

# %%
# Picture: The lattice of 31 itemsets: 9 are frequent, 3 are too rare and 19 are never counted.
ax = board(9, 4.7)
counted = {itemset for candidates, _ in steps for itemset in candidates}
frequent = {itemset for _, kept in steps for itemset in kept}
looks = {
    "counted, and frequent": {
        "facecolor": (COLORS[0], 0.25),
        "edgecolor": COLORS[0],
        "linewidth": 2,
    },
    "counted, but too rare": {
        "facecolor": (COLORS[1], 0.3),
        "edgecolor": "black",
        "linestyle": "--",
    },
    "never counted": {"facecolor": "white", "edgecolor": LIGHT_GREY},
}
place = {}
for k in range(1, 6):
    ax.text(0.05, 5.3 - 0.9 * k, f"k = {k}", va="center")
    for i, itemset in enumerate(combinations("bcjmp", k)):
        place[itemset] = 4.85 + 8.2 * ((i + 0.5) / comb(5, k) - 0.5), 5.3 - 0.9 * k
for itemset, (x, y) in place.items():
    color, layer = (COLORS[0], 2) if itemset in frequent else (LIGHT_GREY, 1)
    for subset in filter(place.get, combinations(itemset, len(itemset) - 1)):
        x_above, y_above = place[subset]
        ax.plot([x_above, x], [y_above - 0.14, y + 0.14], color=color, zorder=layer, linewidth=1)
    look = list(looks.values())[0 if itemset in frequent else 1 if itemset in counted else 2]
    label = "".join(itemset) + (f": {support(baskets, itemset)}" if itemset in counted else "")
    ax.text(x, y, label, ha="center", va="center", fontsize=11, bbox={"boxstyle": "round"} | look)
for x, (label, look) in zip([2.7, 4.85, 6.8], looks.items(), strict=True):
    ax.text(x, 0.2, label, ha="center", va="center", bbox={"boxstyle": "round"} | look)
plt.show()

# %% [markdown]
# The number in a box is the set's count. Follow any line downwards, and the count never rises. Only
# three sets were counted and found too rare: p, bj and jm. Each of the 19 sets that were never
# counted lies below at least one of those three.
#
# The saving is far greater on a larger shop. Our grocery baskets come from 84.51°'s *The Complete
# Journey*, which is simulated from real shopping patterns. Each item is a category of product. The
# data is a long table, with one row for each item in each basket, and tfml reads that form as it
# is.

# %%
groceries = load_groceries()
D = groceries["item"].nunique()
print(f"N = {groceries['basket'].nunique():,} baskets, and D = {D} items")
groceries.head(4)

# %% [markdown]
# We ask for a support of 0.5%, which is a count of 100. `apriori_passes` takes the same steps as
# `apriori_steps`, but works on arrays, which is far quicker. For each pass it gives a table of the
# candidates, with a column that says which were frequent.

# %%
rows = []
for k, candidates in enumerate(apriori_passes(groceries, min_support=0.005), start=1):
    # comb(D, k) is the number of ways to choose k items from D.
    rows.append((k, comb(D, k), len(candidates), candidates["frequent"].sum()))

sizes = pd.DataFrame(rows, columns=["k", "all sets of k items", "candidates", "frequent"])
sizes.set_index("k").map("{:,}".format)

# %%
# Picture: The number of possible itemsets soars with k, while the candidates peak and die out.
ax = sizes.plot.bar(x="k", logy=True, rot=0, width=0.8, xlabel="pass k")
ax.set(title="Apriori on the groceries, at a support of 0.5%", ylabel="itemsets (log scale)")
hatch_bars(ax)
ax.legend()
plt.show()

# %% [markdown]
# The scale is logarithmic, so each label on the upright axis is 100 times the one below it. The
# possible sets soon number billions, while the candidates peak at about 50,000 and then die out.
#
# Two costs remain. Each of the seven passes reads all the baskets again, which is slow if they are
# on a disk. The lecture calls the filter *I/O limited* for this reason, where I/O means input and
# output. The candidates must also be stored, so the construction is *memory limited*.
#
# ## FP-Growth
#
# **FP-Growth** finds the same itemsets with only two passes, and with no candidates. It copies the
# baskets into a compact structure, the **FP-tree** (frequent-pattern tree), and then works on the
# tree alone.
#
# ### Building the tree
#
# The idea is to store the common beginnings of baskets only once.
#
# 1. **First pass.** Count the items. Drop the rare ones, and put the others in order, with the most
#    common first. This list of items and counts is the **header table**. Ours is b 6, c 6, m 5,
#    j 4. Beer and coke are tied, so we take them in alphabetical order.
# 2. **Second pass.** Write each basket in that order, and follow it down from the top of the tree,
#    which is called the root. Each item takes you one step down, to a box called a **node**. If the
#    node is already there, add 1 to its count. If it is not, make it, with a count of 1.
#
# B1 becomes b, c, m, and makes a path of three new nodes. B2 loses its pepsi and becomes m, j. No
# path from the root begins with m, so it starts a new branch. B3 becomes b, m. It shares the node
# b, whose count rises to 2, and then branches off. B4 becomes c, j, and starts a third branch from
# the root.

# %%
# Picture: The FP-tree after each of the first four baskets has been added.
fig, axes = plt.subplots(1, 4, figsize=(9.5, 2.9), width_ratios=[1.3, 2, 3, 4])
so_far = Counter()
for ax, name, basket in zip(axes, names, baskets, strict=False):
    path = tuple(item for item in "bcmj" if item in basket)
    so_far.update(path[: depth + 1] for depth in range(len(path)))
    draw_fp_tree(ax, so_far)
    ax.set_title(f"after {name}: {', '.join(path)}")
plt.show()

# %% [markdown]
# Here is the code for both passes.

# %%
show_source(header_table, build_fp_tree)

# %% [markdown]
# `chain(*baskets)` runs through the items of all the baskets, and `Counter` counts them. The tree
# itself is stored as a dict. Each key is the path from the root to a node, such as `("b", "c")`,
# and its value is that node's count. `nodes.get(path, 0) + 1` deals with old and new nodes alike,
# because `get` gives 0 for a path that is not there yet. You can ignore the arguments `basket` and
# `item`, which name the columns of a long table.

# %%
tree = build_fp_tree(baskets, min_count=3)

print("The header table is", tree.header)
print("The node at the end of the path b, c has the count", tree["b", "c"])
print(f"The tree stores the baskets' {sum(tree.header.values())} letters in {len(tree)} nodes.")

# %%
# Picture: The FP-tree of all eight baskets, with a dashed line that links the three milk nodes.
fig, ax = plt.subplots(figsize=(6, 3.4))
draw_fp_tree(ax, tree, highlight="m")
ax.set_title("The FP-tree of all eight baskets")
plt.show()

# %% [markdown]
# A node's count is the number of baskets that *begin* with the path to it. Six baskets begin with
# b, five of those go on to c, and three of those go on to m. Putting the common items first is what
# lets so many baskets share their nodes.
#
# An item can have several nodes. Milk has three, which the dashed line links. Their counts add up
# to milk's count: $3 + 1 + 1 = 5$.
#
# ### Mining the tree
#
# To **mine** the tree is to find the frequent itemsets in it. We split that job by each itemset's
# last item, in the order of the header table. Let us find the sets that end in milk.
#
# **Step 1.** Go to each milk node, and read the path above it. The path takes the count of the
# *milk* node, since only that many of its baskets hold milk.
#
# | Path above the milk node | Count | The baskets that it stands for |
# | --- | --- | --- |
# | b, c | 3 | B1, B5 and B6 |
# | b | 1 | B3 |
# | nothing | 1 | B2 |
#
# This table is milk's **conditional pattern base**. "Conditional" means that we look only at the
# baskets with milk. Juice is left out, because it comes after milk in the order. Any set with both
# will be found when it is juice's turn.
#
# **Step 2.** Treat these paths as a small new set of baskets. Count their items, drop any that are
# rare, and build their tree, which is milk's **conditional tree**. Here b has the count
# $3 + 1 = 4$, and c has 3. Both reach the threshold, and every one of these baskets holds milk. So
# bm is frequent with a count of 4, and cm with a count of 3.
#
# **Step 3.** Do the same again inside the conditional tree. Above its node c lies the path b, with
# a count of 3. These baskets hold both milk and coke, so bcm is frequent with a count of 3. Nothing
# lies above b, so we have finished with milk.

# %%
show_source(FPTree.pattern_base, FPTree.conditional)

# %% [markdown]
# `pattern_base` is step 1. It picks the paths that end in the item, and `path[:-1]` cuts that item
# off. If nothing is left, the path is printed as `()`. `conditional` is step 2. Its two loops are
# the two passes of `build_fp_tree`, except that each path adds its count in place of 1.

# %%
for item in "m", "j":
    print(f"pattern base of {item}:", tree.pattern_base(item))
    print("   frequent in it:", tree.conditional(item).header)

# %%
# Picture: The conditional trees of milk, of milk and coke, and of juice.
fig, axes = plt.subplots(1, 3, figsize=(8, 2.4))
conditional_trees = {
    "given m:\nwe find bm and cm": tree.conditional("m"),
    "given m and c:\nwe find bcm": tree.conditional("m").conditional("c"),
    "given j:\nwe find cj": tree.conditional("j"),
}
for ax, (title, each) in zip(axes, conditional_trees.items(), strict=True):
    draw_fp_tree(ax, each)
    ax.set(title=title, ylim=(2.5, -0.5))
plt.show()

# %% [markdown]
# The first two trees are steps 2 and 3. The third is for juice. In juice's pattern base, b and m
# each have a count of only 2, so they are dropped, and only coke is left.
#
# The whole algorithm is to repeat these steps for every item of every tree.

# %%
show_source(mine_fp_tree)

# %% [markdown]
# The function is **recursive**, which means that it calls itself, each time on a smaller tree.
# `suffix` holds the items that the tree is conditional on. Each item of the tree, together with the
# suffix, is a frequent itemset. `yield from` passes on whatever the inner call finds. An empty tree
# has no items to loop over, so the calls come to an end.
#
# `fp_growth` is the quick version, for use on large data.

# %%
for itemset, count in mine_fp_tree(tree):
    print("".join(itemset), count)

print("fp_growth agrees with apriori:", fp_growth(baskets, min_count=3).equals(itemsets))

# %% [markdown]
# ## FP-Growth or Apriori?
#
# The two algorithms always find the same itemsets. They differ only in what that costs.
#
# | | Apriori | FP-Growth |
# | --- | --- | --- |
# | Passes over the data | one for each size of itemset | two |
# | Makes candidates | yes | no |
# | Must fit in memory | the candidates | the tree |
#
# FP-Growth is usually the faster one. Its weakness is that the tree is compact only if many baskets
# begin alike. Let us see how compact the groceries' tree is. We compare its number of nodes with
# the number of entries that it stores, where an entry is one frequent item in one basket.

# %%
for min_count in 3000, 1500, 100:
    grocery_tree = build_fp_tree(groceries, min_count)
    entries = sum(grocery_tree.header.values())
    print(
        f"min_count {min_count:4}: {len(grocery_tree.header):3} items, {entries:7,} entries, "
        f"{len(grocery_tree):6,} nodes ({len(grocery_tree) / entries:.1%} of the entries)"
    )

# %% [markdown]
# With five common items the tree is tiny. It cannot have more than $2^5 - 1 = 31$ nodes, however
# many baskets there are. With 190 items, most baskets soon branch off on their own, and the tree is
# about two thirds of the size of the data. For a very large shop, such a tree will not fit in the
# memory of one machine.
#
# ## PFP: FP-Growth on many machines
#
# To mine milk, we needed only the baskets with milk, and only the items that come before milk in
# them. A machine that is given just those can find the sets that end in milk, with no help from any
# other machine. **PFP** (parallel FP-Growth) shares out the work in that way.
#
# 1. **Count** the items. Each machine counts its own baskets, and the counts are added up.
# 2. **Group** the frequent items, in the order of the header table. Each group goes to one machine.
# 3. **Send** each group the baskets that hold one of its items, cut off after the last such item.
#    The cut baskets that a group receives are its **shard**.
# 4. **Mine** each shard with FP-Growth, for the itemsets that end in one of the group's items.
#
# Let us use two groups, with b and c in the first, and m and j in the second. Basket B7 is b, c, j.
# The first group's last item in it is c, so that group is sent b, c. The second group's last item
# in it is j, so that group is sent all of b, c, j.

# %%
show_source(project_baskets)

# %% [markdown]
# This is step 3. `path` is the basket in the order of the header table. `ends` records, for each
# group, the position of its last item in the path, and `path[:end]` makes the cut.

# %%
groups = group_items(baskets, min_count=3, n_groups=2)
shards = project_baskets(baskets, groups)

sent = []
for basket in baskets:
    pieces = project_baskets([basket], groups)  # What each group gets from this basket alone.
    in_order = " ".join(item for item in tree.header if item in basket)
    sent.append([in_order] + [" ".join(piece[0]) if piece else "" for piece in pieces])

headings = ["basket"] + [f"sent to the group {' '.join(group)}" for group in groups]
pd.DataFrame(sent, index=names, columns=headings)

# %% [markdown]
# The first group is never sent milk or juice, and gets nothing from B2. The second gets nothing
# from B8. Each group now builds the tree of its own shard, and mines only its own items, whose
# nodes are coloured in the picture.

# %%
# Picture: The trees of the two shards, with the nodes of each group's own items coloured.
fig, axes = plt.subplots(1, 2, figsize=(8, 3.4), width_ratios=[1, 2.4])
for ax, group, shard in zip(axes, groups, shards, strict=True):
    nodes = Counter(path[: depth + 1] for path in shard for depth in range(len(path)))
    draw_fp_tree(ax, nodes, highlight=list(group))
    ax.set(title=f"the shard of {' and '.join(group)}", ylim=(4.5, -0.5))
plt.show()

# %% [markdown]
# The coloured nodes have the same counts as in the whole tree. The white ones may not: on the
# right, b has a count of 5 in place of 6, because B8 was not sent there. That does no harm, since
# counting beer alone is the first group's job. Let us check that the two groups find all nine
# itemsets between them.

# %%
together = {}
for group, shard in zip(groups, shards, strict=True):
    found = fp_growth(shard, min_count=3).set_index("itemset")["count"].to_dict()
    # A shard has no later group's items, so a set with one of this group's items ends in one.
    own = {itemset: count for itemset, count in found.items() if set(itemset) & set(group)}
    print(f"group {' '.join(group)}:", {"".join(itemset): n for itemset, n in own.items()})
    together.update(own)

print("The same nine:", together == itemsets.set_index("itemset")["count"].to_dict())

# %% [markdown]
# Every itemset is found exactly once, by the group of its last item. There is a price, because one
# basket may be sent to several groups. Here is that price on the groceries, counted in entries.

# %%
for n_groups in 1, 2, 8, 32:
    grocery_shards = project_baskets(groceries, group_items(groceries, 100, n_groups))
    loads = [sum(len(basket) for basket in shard) for shard in grocery_shards]
    print(f"groups: {len(loads):2}   largest shard: {max(loads):7,}   all shards: {sum(loads):7,}")

# %% [markdown]
# With 32 groups, the busiest machine holds about a quarter of the data, but over six times as much
# is sent in all. So PFP pays when the tree does not fit on one machine, and seldom before.
# `tfml.itemsets.pfp` runs the four steps with Dask, a library for sharing work between machines,
# and returns the same table as `fp_growth`.
#
# ## Rules in the groceries
#
# The lecture ends here. Let us now use its tools to learn something about the shop. We keep to
# pairs of items, with `max_len=2`, because their rules are the easiest to read. These are the rules
# with the highest confidence.

# %%
pairs = fp_growth(groceries, min_support=0.005, max_len=2)
rules = association_rules(pairs, min_confidence=0.2)

print(f"There are {len(rules):,} rules.")
rules.drop(columns="interest").head(5)

# %% [markdown]
# They all end in bread or milk. Those are staples, which a large basket is likely to hold whatever
# else is in it. Now let us sort the same rules by lift.

# %%
rules.drop(columns="interest").nlargest(6, "lift")

# %% [markdown]
# Lift finds things that belong together. A basket with cat litter is about 15 times as likely to
# hold cat food as an ordinary basket is.
#
# In the next picture each dot is a rule, and its colour shows the lift. Move the slider to change
# the least support that a rule must have.


# %%
# Picture: Rules by support and confidence. Those with the highest lift have a low support.
def draw_rules(min_support):
    common_pairs = fp_growth(groceries, min_support, max_len=2)
    drawn = association_rules(common_pairs, min_confidence=0.2).sort_values("lift")
    fig, ax = plt.subplots(figsize=(7, 3.4))
    dots = ax.scatter("support", "confidence", c="lift", s=8, vmin=1, vmax=8, data=drawn)
    ax.set(xscale="log", xlim=(0.0009, 0.2), ylim=(0.18, 1), title=f"{len(drawn):,} rules")
    ax.set_xticks([0.001, 0.01, 0.1], ["0.001", "0.01", "0.1"])
    ax.set(xlabel="support (share of the baskets, log scale)", ylabel="confidence")
    fig.colorbar(dots, label="lift", extend="max")
    return fig


slider(draw_rules, min_support=([0.001, 0.002, 0.005, 0.01, 0.02, 0.05], 0.005))

# %% [markdown]
# The rules on the far right join two staples, and have a modest lift. The rules with a high lift
# lie further left, where they rest on fewer baskets. If you try thousands of rules, some will look
# good by luck, so check a rule on fresh baskets before you act on it. Even then, it shows only that
# two things go together. It does not show that one causes the other.
#
# The number of itemsets also grows very fast as the threshold falls. With a threshold of 1, every
# subset of every basket is frequent, and a single basket of 30 items has over a billion subsets.
# tfml stops with an explanation before your memory runs out.

# %%
try:
    fp_growth(groceries, min_count=1)
except TooManyResultsError as error:
    print(error)

# %% [markdown]
# ## On your own data
#
# You can pass a list of baskets, a table of true and false with a column for each item, or a long
# table with the names of its two columns. Start with a high `min_support`, and lower it until you
# have enough rules to read.

# %%
sales = pd.DataFrame(  # For your own data: pd.read_csv("sales.csv")
    {
        "till slip": [1, 1, 2, 2, 2, 3, 4, 4],
        "article": ["tea", "scone", "tea", "scone", "jam", "coffee", "scone", "jam"],
    }
)
your_itemsets = fp_growth(sales, min_support=0.5, basket="till slip", item="article")
association_rules(your_itemsets, min_confidence=0.8)

# %% [markdown]
# ## Summary
#
# - The count of an itemset is the number of baskets that hold it, and its support is their share of
#   all the baskets. It is frequent if it reaches a threshold that you choose.
# - The confidence of $A \to B$ is the share of the baskets with $A$ that also hold $B$. Lift
#   divides that by the support of $B$, and a lift near 1 means that the rule tells you little.
# - Every subset of a frequent itemset is frequent. Apriori uses this to prune its candidates, and
#   makes one pass over the baskets for each size of itemset.
# - FP-Growth makes two passes to build an FP-tree, and then mines conditional trees. It needs no
#   candidates, but the tree must fit in memory.
# - PFP divides the items into groups, and gives each machine only the parts of the baskets that its
#   group needs.
#
# ## Check yourself
#
# **1.** Of 100 baskets, 20 hold tea, 90 hold bread, and 15 hold both. Find the support, confidence
# and lift of tea → bread. Does tea go with bread?
#
# <details><summary>Answer</summary>
#
# The support is $15/100 = 0.15$, the confidence is $15/20 = 0.75$, and the lift is
# $0.75/0.9 = 0.83$. The lift is below 1, so people who buy tea are less likely than others to buy
# bread, even though most of them do buy it.
#
# </details>
#
# **2.** Why do $A \to B$ and $B \to A$ always have the same lift?
#
# <details><summary>Answer</summary>
#
# The confidence is $s(A \cup B) / s(A)$, since dividing both counts by $N$ changes nothing. So the
# lift is $s(A \cup B) / \big(s(A) \, s(B)\big)$, which stays the same when $A$ and $B$ swap places.
#
# </details>
#
# **3.** $L_2$ holds ab, ac, ad, bc and cd. Which sets are in $C_3$? Must they be frequent?
#
# <details><summary>Answer</summary>
#
# Joining gives abc, abd and acd. We prune abd, because bd is not in $L_2$, which leaves abc and
# acd. They need not be frequent. The three pairs of abc might each occur in different baskets, so
# we still have to count it.
#
# </details>
#
# **4.** Suppose that an FP-tree put the *least* common items first. Would it find other itemsets?
# What would change?
#
# <details><summary>Answer</summary>
#
# It would find the same itemsets, since any order works if every basket uses it. But fewer baskets
# would begin alike, so the tree would usually have more nodes.
#
# </details>
#
# **5.** In our tree, the path above the leftmost milk node is b 6, c 5. Why does it go into milk's
# pattern base with a count of 3?
#
# <details><summary>Answer</summary>
#
# Five baskets begin with b, c, but only three of them go on to milk. The other two, B7 and B8, hold
# no milk, so they must not count towards any itemset with milk in it.
#
# </details>
#
# ## Further reading
#
# - Jure Leskovec, Anand Rajaraman and Jeffrey Ullman, *Mining of Massive Datasets* (second edition,
#   2014), chapter 6. The lecture's example is adapted from these authors, who explain how to count
#   when memory is short.
# - Rakesh Agrawal and Ramakrishnan Srikant, "Fast Algorithms for Mining Association Rules" (1994).
#   This paper introduced Apriori, with its steps of joining and pruning.
# - Jiawei Han, Jian Pei and Yiwen Yin, "Mining Frequent Patterns without Candidate Generation"
#   (2000). It introduced the FP-tree, and works through a larger example.
# - Haoyuan Li, Yi Wang, Dong Zhang, Ming Zhang and Edward Chang, "PFP: Parallel FP-Growth for Query
#   Recommendation" (2008). It shows how the shards are used on many machines.
#
# ## Next
#
# Write the counting, the pruning and the tree yourself in the
# [exercises](exercises/ex13_itemsets.ipynb). Then go on to [similarity](14_similarity.ipynb), which
# asks what it means for two examples to be alike.
