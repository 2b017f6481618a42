# %% [markdown]
# # Recommending in a shop
#
# A grocer's customers give no stars. All that the shop has is its till, which records who bought
# what, how many, and when. People buy milk every week and watermelons only in summer, and some
# goods are sold out. What should the shop show each customer next, and how can it tell whether its
# lists are any good?
#
# **Before you start.** Read [retrieval and ranking](08_retrieval_ranking.ipynb), which explains
# candidates, signals, the ranker and nDCG. This chapter goes beyond the lectures, and puts those
# ideas to work on a shop's sales. It uses a little pandas. The [glossary](glossary.ipynb) explains
# the terms.
#
# **By the end** you can
#
# - test a recommender on the future, beside a simple rule,
# - make recent purchases count for more than old ones,
# - list new goods to try, and goods to buy again,
# - keep to what is in stock, give reasons, and add a new day's sales.

# %%
from copy import deepcopy

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_goods, load_purchases
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, LINES, hatch_bars, use_style
from tfml.recommend import RetrieveAndRank, evaluate_lists, fade, ndcg_at_k, time_split

use_style()
pd.set_option("display.precision", 3, "display.max_colwidth", 70, "display.width", 140)

# %% [markdown]
# ## What the till records
#
# Our data is a grocer's sales in 2017, from 84.51°'s *The Complete Journey*, which is simulated
# from real shopping patterns. Each row says that one household (the `user`) bought some of one kind
# of good (the `item`) on one day. A second table gives each good's category and name, in the till's
# own abbreviations.

# %%
sales, goods = load_purchases(), load_goods()
pair = ["user", "item"]  # The two columns that say who bought what.
label = goods["category"] + ": " + goods["name"]  # A name alone, such as "economy", says little.


def with_labels(table):
    """The same table, with each item's id replaced by its label."""
    return table.assign(item=table["item"].map(label))


print(f"{len(sales):,} rows, from {sales['user'].nunique()} households and {len(goods):,} goods")
with_labels(sales.head())

# %% [markdown]
# Data like this is called **implicit feedback**, because nobody tells us what they think, and we
# have to judge from what they do. A purchase is a sign of interest. But a missing purchase is no
# proof of dislike, since the customer may never have noticed the good.
#
# ## Test on the future
#
# To test a recommender, we hide some rows from it, and see whether its lists hold the hidden
# purchases. If we chose those rows at random, the model could learn from one half of a basket and
# be tested on the other half. It would also know in advance what was going to sell well in the
# weeks of the test. A real shop has neither advantage.
#
# So we make a **time split**. We pretend that today is 1 November, learn from everything before
# that day, and test on the next 30 days.

# %%
today = pd.Timestamp("2017-11-01")
past = sales[sales["date"] < today]
future = sales[sales["date"].between(today, today + pd.Timedelta(days=29))]

# A household needs a past to get a list of its own, so we test only on those that have one.
test = future.loc[future["user"].isin(past["user"]), pair]
print(f"We learn from {len(past):,} rows, and test on {len(test):,}.")

# %% [markdown]
# The picture shows what this means for one household, number 1, which we will follow through the
# chapter. Each mark is a purchase. The upper rows are the six goods that it bought most often
# before today, and the lower rows are three goods that it first bought in the test period.

# %%
customer = 1

# %%
# Picture: One household's purchases through the year, split at 1 November into past and future.
before, after = past[past["user"] == customer], future[future["user"] == customer]
favourites = before.groupby("item").size().nlargest(6).index
first_tries = after.loc[~after["item"].isin(before["item"]), "item"].unique()[:3]
shown = [*favourites, *first_tries]

fig, ax = plt.subplots(figsize=(9, 4.4))
for row, item in enumerate(shown):
    for period, color in (before, COLORS[0]), (after, COLORS[1]):
        dates = period.loc[period["item"] == item, "date"]
        ax.plot(dates, np.full(len(dates), row), "o", color=color, markersize=4)
ax.axvspan(today, today + pd.Timedelta(days=30), color=LIGHT_GREY, alpha=0.5, zorder=0)
ax.axhline(len(favourites) - 0.5, color=LIGHT_GREY)
ax.text(pd.Timestamp("2017-06-01"), -0.8, "the past: learn from this", ha="center")
ax.text(today + pd.Timedelta(days=15), -0.8, "test", ha="center")
months = pd.date_range("2017-01-01", "2017-12-01", freq="MS")
ax.set_xticks(months, months.strftime("%b"))
ax.set_yticks(range(len(shown)), label[shown].str.replace(": ", ":\n"), fontsize=9)
ax.set(ylim=(len(shown) - 0.5, -1.5), title=f"Some of household {customer}'s purchases")
plt.show()

# %% [markdown]
# People usually watch a film once, but this household buys the same few goods again and again. Let
# us see how common that is across the whole shop.

# %%
# A set of the (user, item) pairs in the past, so that we can look each test row up in it.
had = set(zip(past["user"], past["item"], strict=True))
is_repeat = [row in had for row in zip(test["user"], test["item"], strict=True)]
print(f"{np.mean(is_repeat):.0%} of the test rows are goods that the household had bought before.")

# %% [markdown]
# Nearly three quarters of the rows are **repeat purchases**. So a shop has two different questions
# to ask.
#
# - **What would this customer like to try?** This list may hold only goods that are new to them. It
#   suits a page of suggestions.
# - **What will this customer buy?** This list may hold any goods, and most will be old favourites.
#   It suits a ready-made shopping list.
#
# ## Old purchases count for less
#
# What sold last week says more about tomorrow than what sold last winter. We could throw the old
# rows away, but it is gentler to let them fade. We give each row a weight that shrinks with its
# age:
#
# $$
# \text{weight} = \left(\frac{1}{2}\right)^{\text{age} / h}
# $$
#
# The age is the number of days since the purchase. The **half-life** $h$ is the age at which a
# purchase counts half. So $\text{age} / h$ is the number of half-lives that have gone by, and each
# of them halves the weight. With $h = 7$ days, a purchase made today counts 1, one made a week ago
# counts 0.5, and one made two weeks ago counts 0.25.

# %%
show_source(fade)

# %% [markdown]
# `np.exp2(x)` is $2^x$, and $2^{-x}$ is the same as $(1/2)^x$. If `age` is an array, NumPy works
# out the weight for each of its entries.
#
# Adding up the weights of a good's purchases tells us how well it is selling *now*. We call that
# sum the good's **trend**. Suppose that soup was bought once today and once a week ago, and that
# ice cream was bought four times, all of them two weeks ago. Ice cream has sold twice as many. But
# the trend of soup is $1 + 0.5 = 1.5$, and that of ice cream is only $4 \times 0.25 = 1$.

# %%
print("weights:  ", fade([0, 7, 14], half_life=7))
print("soup:     ", fade([0, 7], half_life=7).sum())
print("ice cream:", fade([14, 14, 14, 14], half_life=7).sum())

# %% [markdown]
# Let us follow the trend of a real good through the year. A longer half-life always gives a larger
# sum, so to compare half-lives we divide by the total weight of the days. The result is an average
# number of purchases a day, in which the recent days count the most.

# %%
melon = goods.index[goods["name"] == "watermelon seedless whole"][0]
sold_on = sales.loc[sales["item"] == melon, "date"].dt.day_of_year.to_numpy()  # From 1 to 365.


def melons_a_day(day, half_life):
    ages = day - sold_on[sold_on <= day]  # Only the purchases up to this day are known.
    weight_of_days = fade(np.arange(day), half_life).sum()
    return fade(ages, half_life).sum() / weight_of_days


for half_life in 5, 20, 100:
    july, november = melons_a_day(185, half_life), melons_a_day(305, half_life)
    print(f"half-life {half_life:3} days: {july:.1f} a day on 4 July, {november:.1f} on 1 November")

# %%
# Picture: The trend of watermelons peaks in July, most sharply with the shortest half-life.
days = np.arange(1, 366)
firsts = pd.date_range("2017-01-01", "2017-12-01", freq="MS")

fig, ax = plt.subplots(figsize=(7.5, 3.2))
for half_life, line in zip([5, 20, 100], LINES, strict=False):
    trend = [melons_a_day(day, half_life) for day in days]
    ax.plot(days, trend, linestyle=line, label=f"half-life {half_life} days")
ax.set_xticks(firsts.day_of_year, firsts.strftime("%b"))
ax.set(xlabel="2017", ylabel="purchases a day", title="The trend of whole watermelons")
ax.legend()
plt.show()

# %% [markdown]
# The short half-life catches the rush in early July, and knows by October that the season is over.
# But it jumps about, because it rests on only a few days of sales. The long half-life is steady,
# but in November it still says that watermelons are selling.
#
# No one half-life suits every shop. So `RetrieveAndRank` works out a short, a medium and a long
# trend, and gives all three to its ranker as signals. The ranker then learns a weight for each.
#
# ## Fit the model
#
# We pass the dates as `times=` and the quantities as `counts=`. There is no `y`, because a quantity
# is not a rating. Someone who buys twelve yoghurts and one cake need not like yoghurt twelve times
# as much.

# %%
model = RetrieveAndRank(random_state=0)
model.fit(past[pair], times=past["date"], counts=past["quantity"])

with_labels(model.recommend(customer, 5))

# %% [markdown]
# This list answers the first question, for all five goods are new to the household. The `score`
# runs from 0 to 1, and is higher for a likelier purchase. The `source` names the retrieval rule
# that first found the good: `like_recent` looks for goods like those bought lately, and `popular`
# takes the best-sellers.
#
# For the second question we pass `include_seen=True`. The goods that the household has bought
# before then become candidates too.

# %%
with_labels(model.recommend(customer, 5, include_seen=True))

# %% [markdown]
# The old favourites take over the list, and their scores are much higher. You can find several of
# them in the upper rows of the first picture.
#
# To buy something again is a different decision from trying it, so the ranker has a second set of
# weights for repeat purchases. It also has more signals for them, such as how many times the
# household has bought the good, and how lately. That last signal uses `fade` too.
#
# ## Is it better than a simple rule?
#
# A score means little until we know what an easy method would get. Such a method is called a
# **baseline**, and each of our questions has one that needs no learning.
#
# - For new goods, list the best-sellers that the customer has not had. A best-seller here is a good
#   that many households have bought.
# - For any goods, list what the customer has bought most often.
#
# We judge a list of ten by its nDCG, which runs from 0 to 1. It is higher when more of the listed
# goods are bought in the next 30 days, and when those goods are near the top. Here is the second
# baseline, and its list for our household.

# %%
times_bought = past.groupby(pair).size()  # The number of rows for each user and item.


def most_bought(user):
    return times_bought[user].nlargest(10).index


bought_next = test.groupby("user")["item"].agg(set)  # Each household's goods in the test period.
habits = most_bought(customer)

print(f"This list has an nDCG of {ndcg_at_k(habits, bought_next[customer]):.2f}.")
pd.DataFrame({"bought in the next 30 days": habits.isin(bought_next[customer])}, label[habits])

# %% [markdown]
# One household can be easy or hard to predict, so we average over all of them. `evaluate_lists`
# does that for the model, and scores the best-sellers as well.

# %%
new_goods = evaluate_lists(model, test)
any_goods = evaluate_lists(model, test, include_seen=True)

# evaluate_lists ignores goods that nobody had bought before today, so we do the same.
known = set(past["item"])
habit_scores = [
    ndcg_at_k(most_bought(user), bought & known)
    for user, bought in bought_next.items()
    if bought & known
]

results = pd.DataFrame(
    {
        "simple rule": [new_goods["best_seller_ndcg"], np.mean(habit_scores)],
        "RetrieveAndRank": [new_goods["ndcg"], any_goods["ndcg"]],
    },
    index=["new goods", "any goods"],
)
results

# %%
# Picture: The model is a little ahead of the simple rule on both questions.
ax = results.plot.bar(rot=0, figsize=(6, 3.2), ylabel="nDCG@10", title="The next 30 days")
for bars in ax.containers:
    ax.bar_label(bars, fmt="%.3f")
ax.margins(y=0.1)
hatch_bars(ax)
ax.legend()
plt.show()

# %% [markdown]
# Notice two things. First, it is far easier to guess what someone will buy again than to guess what
# they will try. So never compare a score for one question with a score for the other.
#
# Second, the simple rules are strong. The model leads on both questions, but not by much. Without
# the baseline, an nDCG of 0.57 would have looked like a triumph of learning, when plain counting
# gets most of the way there.
#
# ## Stock and departments
#
# A real list has to obey the shop's rules. `among=` keeps it to some of the goods, such as those of
# one department, or those in stock. `exclude=` leaves some out, such as those that are already in
# the basket. Both act before the list is cut to length, so another good moves up to fill any gap.
# We try the produce department, in which this shop also files its popcorn.

# %%
produce = goods.index[goods["department"] == "produce"]
first = model.recommend(customer, 3, among=produce)

sold_out = first["item"].head(1)  # Suppose that the top good runs out.
second = model.recommend(customer, 3, among=produce, exclude=sold_out)

pd.DataFrame(
    {"produce": first["item"].map(label), "once the first is sold out": second["item"].map(label)}
)

# %% [markdown]
# ## "Because you bought …"
#
# One of the ranker's main signals is the *match* between a customer and a good. It is a sum, with
# one term for each good in the customer's history. `explain` gives the largest terms, and each
# one's share of all the positive terms.

# %%
reasons = model.explain(customer, n=3, reasons=2)
with_labels(reasons).assign(because=reasons["because"].map(label))

# %% [markdown]
# The shares are small, because this household has bought many different goods, and each adds a
# little. A reason says that the same households tend to buy both goods. It does not say that one
# purchase causes the other.
#
# ## A list for everybody
#
# To send every customer an offer, we need all their lists. `recommend_all` gives them in one table,
# and is much quicker than calling `recommend` in a loop. It covers the households that had bought
# something before today.

# %%
mailing = model.recommend_all(3)
print(f"{len(mailing):,} rows: three for each of {mailing['user'].nunique()} households")
with_labels(mailing.head(6))

# %% [markdown]
# ## Tomorrow's sales
#
# Each day brings new rows, and perhaps new customers and new goods. `partial_fit` adds them to a
# trained model, with much less work than fitting it again. It brings the histories, vectors and
# trends up to date, and keeps the ranker's weights until the number of rows has doubled.
#
# Let us add the sales of 1 November. We also make up a new customer, number 1000, who buys three
# things for a cat.

# %%
cat_sales = past.loc[past["item"].map(label).str.startswith("cat "), "item"]
for_a_cat = cat_sales.value_counts().index[:3]
newcomer = pd.DataFrame({"user": 1000, "item": for_a_cat, "date": today, "quantity": 1})
new_rows = pd.concat([sales[sales["date"] == today], newcomer], ignore_index=True)

# partial_fit changes the model. We update a copy, so that `model` never sees the test period.
updated = deepcopy(model)
updated.partial_fit(new_rows[pair], times=new_rows["date"], counts=new_rows["quantity"])

print("The newcomer bought:", *label[for_a_cat], sep="\n  ")
with_labels(updated.recommend(1000, 5))

# %% [markdown]
# The newcomer has a list at once, but it is hardly a list for a cat owner. Three purchases say
# little about what else a household will buy in a month, and the list may not repeat those three
# goods. So it is filled with everyday goods, and its scores are low. Knowing too little about a new
# customer or a new good is called the **cold-start problem**. The list becomes more personal as the
# history grows.
#
# ## On your own data
#
# You need a row for each purchase, with a customer, a good and a date. First leave out any rows
# that are not purchases, such as returns and delivery fees. Plays of songs or minutes of viewing
# work in the same way as quantities. `time_split` makes the cut for you, and here it hides the
# latest tenth of the rows.

# %%
table = sales[sales["user"] < 150]  # For your own: pd.read_csv("sales.csv", parse_dates=["date"])
earlier, later = time_split(table, test_size=0.1, time="date")

yours = RetrieveAndRank(random_state=0)
yours.fit(earlier[pair], times=earlier["date"], counts=earlier["quantity"])
evaluate_lists(yours, later[pair], include_seen=True)[["ndcg", "best_seller_ndcg"]]

# %% [markdown]
# The best-sellers are an easy rival when repeats are allowed, so compare with each customer's most
# bought goods too, as we did above. When you are satisfied, fit again on all the rows, so that the
# lists reflect the latest sales.
#
# ## Summary
#
# - A till gives implicit feedback. Pass its dates as `times=` and its quantities as `counts=`, and
#   give no ratings.
# - Test a shop's recommender on the days that follow those it learned from.
# - Listing new goods and listing any goods are different tasks. Each has its own baseline, and
#   their scores cannot be compared.
# - Fading halves a purchase's weight with every half-life. A short half-life follows change
#   quickly, and a long one is steadier.
# - `among=` and `exclude=` keep a list to the shop's rules, and `partial_fit` adds new sales.
#
# ## Check yourself
#
# **1.** With a half-life of 10 days, which counts for more: one purchase today, or six purchases 30
# days ago? What if the half-life is 30 days?
#
# <details><summary>Answer</summary>
#
# Thirty days are three half-lives of 10 days, so each old purchase counts 1/8, and the six make
# 0.75. Today's purchase, which counts 1, wins. With a half-life of 30 days each old purchase counts
# 1/2, and the six win with 3.
#
# </details>
#
# **2.** One team's recommender has an nDCG of 0.45 with repeats allowed. Another's has 0.12 on new
# goods only. Both were tested on this chapter's data. Which has done better?
#
# <details><summary>Answer</summary>
#
# The second has. Each must be compared with the baseline for its own question. Listing the most
# bought goods gets about 0.55, so the first team loses to plain counting. The best-sellers get
# about 0.09 on new goods, so the second team beats its baseline.
#
# </details>
#
# **3.** You want to choose between three settings of the model. Why should you not pick the one
# with the best nDCG in November, and report that nDCG? What should you do?
#
# <details><summary>Answer</summary>
#
# The winner may have been lucky in November, so its score there would promise too much. Make an
# earlier cut for the choice: learn up to the end of September, and compare the settings on October.
# Then fit the winner on everything before November, and test it once.
#
# </details>
#
# **4.** The model puts milk first, and the customer does buy milk. Has the recommendation earned
# the shop anything?
#
# <details><summary>Answer</summary>
#
# We cannot tell, because they might have bought it anyway. Our test measures how well a list
# predicts purchases, and not whether it changes them. To learn that, the shop must show the lists
# to a random half of its customers, and compare the two halves.
#
# </details>
#
# **5.** Why is `exclude=sold_out` better than asking for ten goods and then deleting those that are
# sold out?
#
# <details><summary>Answer</summary>
#
# Deleting afterwards leaves fewer than ten goods, and perhaps none. With `exclude=`, the sold-out
# goods are never candidates, so the next best goods take their places.
#
# </details>
#
# ## Further reading
#
# - Yifan Hu, Yehuda Koren and Chris Volinsky, "Collaborative Filtering for Implicit Feedback
#   Datasets" (2008). It explains how records of what people did differ from ratings.
# - Yehuda Koren, "Collaborative Filtering with Temporal Dynamics" (2009). It shows how tastes and
#   popularity change with time, and goes further than fading.
# - Maurizio Ferrari Dacrema, Paolo Cremonesi and Dietmar Jannach, "Are We Really Making Much
#   Progress? A Worrying Analysis of Recent Neural Recommendation Approaches" (2019). It shows how
#   often simple baselines beat elaborate models.
#
# ## Next
#
# This chapter has no sheet of its own, but the [exercises on retrieval and
# ranking](exercises/ex08_retrieval_ranking.ipynb) practise the steps that it uses. To test what you
# have learned in the first course, go on to [its practice exam](26_first_course_exam.ipynb).
