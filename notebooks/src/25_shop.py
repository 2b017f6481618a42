# %% [markdown]
# # Recommending in a shop
#
# A shop has no stars. It has a till, which records who bought what, how many, and when. What should
# it show each customer next?
#
# Read [retrieval and ranking](08_retrieval_ranking.ipynb) first. By the end of this chapter you can
# test a recommender on the future, list new goods and goods to buy again, keep to what is in stock,
# say why something is recommended, and add a new day's sales.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_goods, load_purchases
from tfml.exercises import show_source
from tfml.plots import LINES, hatch_bars, use_style
from tfml.recommend import RetrieveAndRank, evaluate_lists, fade

use_style()
sales, goods = load_purchases(), load_goods()
pair = ["user", "item"]


def named(table):
    return table.join(goods[["name", "category"]], on="item").set_index("name").round({"score": 3})


print(f"{len(sales):,} rows: {sales['user'].nunique()} households and {len(goods):,} goods.")
named(sales.head())

# %% [markdown]
# Each row says that a household bought some of one kind of good on one day of 2017. The data is a
# grocer's, from 84.51°'s *The Complete Journey*, which is simulated from real shopping patterns.
#
# ## Test on the future
#
# A shop learns from the past and must guess what comes next. If we held out rows at random, the
# model would learn from December to guess at June, and would look better than it is. So we stop the
# clock on a date, learn from all that came before, and test on the 30 days after it.

# %%
today = pd.Timestamp("2017-11-01")
past = sales[sales["date"] < today]
future = sales[sales["date"].between(today, today + pd.Timedelta(days=29))]

bought_before = pd.MultiIndex.from_frame(future[pair]).isin(pd.MultiIndex.from_frame(past[pair]))
print(f"{bought_before.mean():.0%} of the future's rows are goods that the household had before.")

# %% [markdown]
# People watch a film once, but they buy milk every week. So a shop asks two different questions.
#
# - **What would they like to try?** This list may hold only goods that are new to the customer.
# - **What will they buy?** This list may hold any goods, and most will be old favourites.
#
# ## Old purchases count for less
#
# What sold last week says more about tomorrow than what sold last winter. So each row gets a weight
# that shrinks with its age:
#
# $$\text{weight} = \left(\tfrac{1}{2}\right)^{\text{age} / h}$$
#
# The *half-life* $h$ is the age at which a purchase counts half. With $h = 7$ days, a purchase of
# today counts 1, one of a week ago counts 0.5, and one of two weeks ago counts 0.25.

# %%
show_source(fade)

# %%
fade([0, 7, 14], half_life=7)

# %% [markdown]
# Add up the weights of a good's rows, and you have a measure of how well it is selling *now*. Here
# is that measure through the year for a good that has a season, scaled to sales in a day.

# %%
melon = goods.index[goods["name"] == "watermelon seedless whole"][0]
sold_on = sales.loc[sales["item"] == melon, "date"].dt.day_of_year.to_numpy()
days = np.arange(1, 366)


def daily_sales(day, half_life):
    faded = fade(day - sold_on[sold_on <= day], half_life).sum()
    return faded / fade(np.arange(day), half_life).sum()


# %%
fig, ax = plt.subplots(figsize=(7, 3.2))
for half_life, line in zip([5, 20, 100], LINES, strict=False):
    trend = [daily_sales(day, half_life) for day in days]
    ax.plot(days, trend, linestyle=line, label=f"half-life {half_life} days")
ax.set(xlabel="day of the year", ylabel="purchases in a day", title="Whole watermelons")
ax.legend()
plt.show()

# %% [markdown]
# A short half-life follows the season closely, but it jumps about. A long one is steady, but it
# still favours watermelons in November. No one choice suits every shop, so `RetrieveAndRank` works
# out a short, a medium and a long trend, and its ranker learns how far to trust each.
#
# ## Fit the model
#
# The dates go in `times=` and the quantities in `counts=`. There is no `y`, because a quantity is
# no rating: buying twelve eggs does not mean liking eggs twelve times as much as one cake.

# %%
model = RetrieveAndRank(random_state=0)
model.fit(past[pair], times=past["date"], counts=past["quantity"])

customer = 1
named(model.recommend(customer, 5))

# %% [markdown]
# Those five goods are new to this household. With `include_seen=True`, its old favourites may be
# listed too, and they take over the list.

# %%
named(model.recommend(customer, 5, include_seen=True))

# %% [markdown]
# ## Is it better than a simple rule?
#
# Each question has a rule that needs no learning. For new goods, list the best-sellers that the
# customer has not had. For any goods, list what the customer has bought most often.
# `evaluate_lists` scores the first rule beside the model, and we write the second ourselves.


# %%
class OwnMostBought:
    items_ = model.items_
    times_bought = past.groupby("user")["item"].value_counts()

    def recommend(self, user, n, include_seen):
        return self.times_bought[user].head(n).reset_index()


test = future.loc[future["user"].isin(past["user"]), pair]
new, anything = evaluate_lists(model, test), evaluate_lists(model, test, include_seen=True)
habit = evaluate_lists(OwnMostBought(), test, include_seen=True)
results = pd.DataFrame(
    {
        "simple rule": [new["best_seller_ndcg"], habit["ndcg"]],
        "RetrieveAndRank": [new["ndcg"], anything["ndcg"]],
    },
    index=["new goods", "any goods"],
)
results.round(3)

# %%
ax = results.plot.bar(rot=0, figsize=(6, 3.2), ylabel="nDCG@10", title="The next 30 days")
hatch_bars(ax)
ax.legend()
plt.show()

# %% [markdown]
# Notice two things. Guessing what someone will buy again is far easier than guessing what they will
# try, so never compare a score for one question with a score for the other. And the simple rules
# are strong: the model leads on both questions, but not by much. Always put a simple rule beside
# your model.
#
# ## Stock and categories
#
# `among=` keeps a list to some goods, such as one department or those in stock. `exclude=` leaves
# some out, such as those that are already in the basket.

# %%
produce = goods.index[goods["department"] == "produce"]
first = model.recommend(customer, 3, among=produce)
sold_out = first["item"].head(1)
second = model.recommend(customer, 3, among=produce, exclude=sold_out)
pd.DataFrame({"produce": named(first).index, "once the first is sold out": named(second).index})

# %% [markdown]
# ## "Because you bought …"
#
# The match between a customer and a good is a sum, with a term for each good in their history.
# `explain` gives the largest terms, and each one's share of the sum.

# %%
reasons = model.explain(customer, n=3, reasons=2)
label = goods["category"] + ": " + goods["name"]
reasons.assign(**{c: reasons[c].map(label) for c in ("item", "because")}).round(3)

# %% [markdown]
# A reason says that the same households tend to buy both goods. It does not say that one purchase
# causes the other.
#
# ## A list for everybody
#
# For a mailing, `recommend_all` gives every customer's list in one table. It is much quicker than a
# loop over `recommend`.

# %%
mailing = model.recommend_all(3)
print(f"{len(mailing):,} rows")
named(mailing.head(6))

# %% [markdown]
# ## Tomorrow's sales
#
# `partial_fit` adds new rows, in a small part of the time of a new fit. They may bring new
# customers and new goods. Here a new customer, number 1000, buys three things for a cat.

# %%
day = sales[sales["date"] == today]
for_a_cat = past.loc[past["item"].map(goods["category"]).str.startswith("cat "), "item"]
basket = {"user": 1000, "item": for_a_cat.value_counts().index[:3], "date": today, "quantity": 1}
day = pd.concat([day, pd.DataFrame(basket)], ignore_index=True)

model.partial_fit(day[pair], times=day["date"], counts=day["quantity"])
print("They bought:", "; ".join(goods.loc[basket["item"], "name"]))
named(model.recommend(1000, 5))

# %% [markdown]
# The newcomer has a list at once. Three purchases say little about a household's next month, so the
# list still leans on what most people buy.
#
# ## Summary
#
# - Test a shop's recommender on the days after those that it learned from.
# - Listing new goods and listing goods to buy again are two tasks, each with its own simple rule.
# - Fading makes recent purchases count for more, and the half-life says how much more.
# - Quantities go in `counts=`, and dates in `times=`.
#
# **Check yourself.** With a half-life of 10 days, which counts for more: one purchase today, or
# six purchases 30 days ago?
#
# <details><summary>Answer</summary>
#
# Thirty days are three half-lives, so each old purchase counts 1/8, and the six make 0.75. Today's
# one purchase counts for more.
#
# </details>
#
# ## On your own data
#
# You need a row for each purchase, with a customer, a good and a date. Leave out returns and fees
# first. Plays of songs and minutes watched work in the same way, as `counts=`.
#
# To test what you have learned in the first course, go on to
# [its practice exam](26_first_course_exam.ipynb).
