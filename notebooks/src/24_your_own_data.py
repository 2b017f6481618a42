# %% [markdown]
# # Your own data
#
# So far, the data has come to you clean. Your own will come as a file with gaps, typing slips, and
# numbers that are not quite numbers. How do you get from such a file to answers that you can trust,
# and keep for another day? We will make that whole journey with a film club's ratings. Afterwards
# you can change one line, and make it again with a file of your own.
#
# **Before you start.** This chapter goes beyond the lectures, and has no new algorithm. It uses
# [k-means](01_kmeans.ipynb), [anomaly detection](02_anomaly_detection.ipynb),
# [retrieval and ranking](08_retrieval_ranking.ipynb) and [association rules](13_itemsets.ipynb),
# and reminds you of what each does. It also uses a little pandas. The [glossary](glossary.ipynb)
# explains the terms.
#
# **By the end** you can
#
# - read a CSV file without changing what it means;
# - act on tfml's errors, and find the faults that raise no error;
# - turn a list of events into a table of features;
# - find clusters, anomalies, recommendations and rules in one file;
# - save your models, and open them again.

# %%
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import tfml
from tfml.anomaly import GaussianAnomalyDetector
from tfml.cluster import KMeans, compare_k, describe_clusters
from tfml.datasets import load_films, load_ratings
from tfml.itemsets import association_rules, fp_growth
from tfml.pca import PCA
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.pca import draw_groups
from tfml.recommend import RetrieveAndRank, evaluate_lists, random_split
from tfml.similarity import ZScoreScaler

use_style()
pd.set_option("display.precision", 3, "display.width", 120, "display.max_colwidth", None)

# %% [markdown]
# ## The plan
#
# Many files record events, with a row for each time that someone rated, bought or clicked on
# something. We clean those rows once. Then we give them the shape that each method needs.

# %%
# Picture: A file is read and cleaned. Its rows then take three shapes, which feed four methods.
ax = board(10, 3.2)
file_box = draw_box(ax, 0.6, 1.6, "CSV file", GREY)
clean_box = draw_box(ax, 2.7, 1.6, "Clean rows", GREY)
draw_arrow(ax, file_box, clean_box, "clean")
for height, shape, answer in [
    (2.7, "A row of features\nfor each user", "Clusters and\nanomalies"),
    (1.6, "A user, an item and\na rating in each row", "Recommendations"),
    (0.5, "A basket of liked\nitems for each user", "Rules"),
]:
    shape_box = draw_box(ax, 5.8, height, shape)
    draw_arrow(ax, clean_box, shape_box)
    draw_arrow(ax, shape_box, draw_box(ax, 8.8, height, answer, COLORS[1]))
plt.show()

# %% [markdown]
# ## A file to practise on
#
# A **CSV file** holds a table as plain text. Each line is a row, and commas separate its values.
# Any spreadsheet can save one.
#
# The next cell writes the MovieLens ratings, from GroupLens, as a film club might export them. It
# spoils some rows on purpose, in the ways that real files are spoiled. You need not follow its
# code, but do look at the lines that it prints. Can you find a fault in five of the six ratings?

# %%
log = load_ratings().join(load_films(), on="item")
export = pd.DataFrame(
    {
        "Date": pd.to_datetime(log["timestamp"], unit="s").dt.strftime("%Y-%m-%d"),
        "Member": log["user"].map("{:04}".format),
        "Film": log["title"] + (" (" + log["year"].astype("string") + ")").fillna(""),
        "Stars": log["rating"].astype(str),
    }
)
export.loc[1::40, "Film"] += " "  # 1::40 means row 1, and every 40th row after it.
export.loc[2::300, "Stars"] = export["Stars"].str.replace(".", ",")
export.loc[3::500, "Stars"] = "not seen"
export.loc[4::900, "Member"] = None
export.loc[5::700, "Date"] = "unknown"

scratch = tempfile.TemporaryDirectory()  # This folder is removed when the notebook's Python stops.
folder = Path(scratch.name)
sample = folder / "film_club.csv"
pd.concat([export, export.tail(250)]).to_csv(sample, index=False)  # The last rows go in twice.
print(*sample.read_text(encoding="utf-8").splitlines()[:7], sep="\n")

# %% [markdown]
# Here is what we would do with those rows by hand. We mend a value if we can tell what it meant,
# and we drop a row only if it is of no use without that value.
#
# | Film | What is wrong | What to do |
# | --- | --- | --- |
# | Dumbo | There is a space after the title. | Remove the space. |
# | Sleepers | The rating `3,0` has a decimal comma. | Read it as 3.0. |
# | Escape from New York | The rating is in words. | Drop the row, which has no rating. |
# | Cinema Paradiso | The member is missing. | Drop the row, which is nobody's rating. |
# | The Deer Hunter | The date is unknown. | Keep the row, since its rating is good. |
#
# Nobody can read 100,000 rows in this way, so we need code that finds the faults for us.
#
# ## Read the file
#
# pandas reads a file into a **data frame**, which is a table with named columns. Left to itself, it
# guesses what each column holds, and it would turn member `0001` into the number `1.0`. But an id
# is a name, even when it looks like a number. So we read everything as text, and later convert only
# what we mean to.
#
# The first line of this cell is the one to change for a file of your own. It gives the file, and
# the names of its columns for who, what, how much they liked it, and when.

# %%
path, columns = sample, ["Member", "Film", "Stars", "Date"]

# Only an empty value is a gap. By default, pandas would also take an id such as "NA" for one.
raw = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])[columns]
raw.columns = ["user", "item", "rating", "date"]
pair = ["user", "item"]

pd.DataFrame({"gaps": raw.isna().sum(), "different values": raw.nunique()})

# %% [markdown]
# A gap is called a **missing value**, and pandas shows it as `NaN`, for "not a number". These
# counts already tell us two things. There are 113 rows with no user. There are also 21 different
# ratings, although half-stars from 0.5 to 5 allow only ten.
#
# ## Faults that tfml reports
#
# Let us try the file as it is. tfml does not guess what a bad value meant. It stops with an error,
# which says where to look. We will mend what each error names, and then try again. The function
# `attempt` prints the error's message, so that the notebook can carry on.


# %%
def attempt(model, *data):
    try:
        model.fit(*data)
        print("The model accepts the data.")
    except (TypeError, ValueError) as error:
        print(error)


attempt(KMeans(3), raw)

# %% [markdown]
# K-means measures distances, so it needs numbers. Turning the ids into numbers would not help,
# because member 1 is no more like member 2 than like member 500. We will make proper features for
# it later. A recommender does take ids, so we try that next.

# %%
attempt(RetrieveAndRank(), raw[pair], raw["rating"])

# %% [markdown]
# Rows are counted from 0, so row 4 is the one for Cinema Paradiso. `dropna` leaves out the rows
# that have a gap in the columns that we name.

# %%
with_ids = raw.dropna(subset=pair)
attempt(RetrieveAndRank(), with_ids[pair], with_ids["rating"])

# %% [markdown]
# The ratings are still text. `pd.to_numeric` converts text to numbers, and with `errors="coerce"`
# it leaves a gap wherever it fails. That could quietly throw good ratings away, so we first look at
# the values on which it fails.

# %%
fails = pd.to_numeric(with_ids["rating"], errors="coerce").isna()  # True where there is no number.
with_ids["rating"][fails].value_counts().head(4).to_frame("rows")

# %% [markdown]
# `4,0` is four stars, as much of the world writes it, so we change the comma to a point. (If the
# commas in your file mark thousands, remove them instead.) The words "not seen" do become gaps, and
# we drop those rows. `assign` gives a copy of a frame with a column replaced or added, so the
# earlier frames stay as they were.

# %%
stars = pd.to_numeric(with_ids["rating"].str.replace(",", "."), errors="coerce")
rated = with_ids.assign(rating=stars).dropna(subset="rating")

print(f"The ratings run from {rated['rating'].min():g} to {rated['rating'].max():g}.")
attempt(RetrieveAndRank(), rated[pair], rated["rating"])

# %% [markdown]
# ## Faults that raise no error
#
# The model accepts the data, but the data is not yet right. To a computer, a title with a space
# after it is a different film. A row that was exported twice counts as two ratings. You have to
# look for such faults yourself, and a good habit is to count what each step changes.

# %%
# strip removes the spaces from both ends of a text.
trimmed = rated.assign(user=rated["user"].str.strip(), item=rated["item"].str.strip())
distinct = trimmed.drop_duplicates()

steps = {
    "as read": raw,
    "with both ids": with_ids,
    "with a rating": rated,
    "spaces trimmed": trimmed,
    "repeats dropped": distinct,
}
pd.DataFrame(
    [(len(rows), rows["user"].nunique(), rows["item"].nunique()) for rows in steps.values()],
    index=list(steps),
    columns=["rows", "users", "items"],
)

# %% [markdown]
# Read down the columns. We have lost fewer than one row in a hundred, and no users. The surprise is
# in the last column: the stray spaces had invented more than 1,400 films.
#
# That leaves the dates. `03/04/2016` is in March or in April, depending on who wrote it, so always
# say which format you have. `"ISO8601"` means year, month, day. For dates that start with the day,
# put `"%d/%m/%Y"`.

# %%
clean = distinct.assign(date=pd.to_datetime(distinct["date"], format="ISO8601", errors="coerce"))

print(f"{clean['date'].isna().sum():,} rows have no date that we could read.")
clean.head(4)

# %% [markdown]
# Of the first six rows, these are the four that we kept by hand. `NaT`, for "not a time", is a
# missing date.
#
# ## From events to features
#
# To compare users, we need one row for each user. So we sum up each user's events in a few numbers.
# Choosing those numbers is called **feature engineering**, and it decides what "similar" will mean.
# We choose five. The table works them out for a member who came on one day, and gave 2, 3 and 4
# stars to three films that have 10, 100 and 1,000 ratings in all.
#
# | Feature | What it measures | For this member |
# | --- | --- | --- |
# | log ratings | How much they rate | $\log_{10} 3 = 0.48$ |
# | mean rating | How generous they are | $(2 + 3 + 4) / 3 = 3$ |
# | spread | The standard deviation of their ratings | $\sqrt{(1 + 0 + 1) / 3} = 0.82$ |
# | fame of items | The mean log of their films' numbers of ratings | $(1 + 2 + 3) / 3 = 2$ |
# | log days active | On how many days they came | $\log_{10} 1 = 0$ |
#
# The logarithm $\log_{10}$ turns 1, 10, 100 and 1,000 into 0, 1, 2 and 3. We will see in a moment
# why the counts need it. In the code, `groupby("user")` gathers each user's rows, and a method such
# as `mean` then gives one number for each user.

# %%
item_counts = clean["item"].map(clean["item"].value_counts())  # The count for each row's item.
by_user = clean.assign(fame=np.log10(item_counts), day=clean["date"].dt.date).groupby("user")

users = pd.DataFrame(
    {
        "log ratings": np.log10(by_user.size()),
        "mean rating": by_user["rating"].mean(),
        "spread": by_user["rating"].std(ddof=0),  # ddof=0 divides by the count, as we did.
        "fame of items": by_user["fame"].mean(),
        # A user with no readable date must still have come on at least one day.
        "log days active": np.log10(by_user["day"].nunique().clip(lower=1)),
    }
)
users.head(3).round(2)

# %%
# Picture: The users' numbers of ratings have a long tail. Their logarithms are spread more evenly.
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 2.9))
left.hist(by_user.size(), bins=25)
left.set(xlabel="number of ratings", ylabel="users", title="As counted")
right.hist(users["log ratings"], bins=25)
right.set(xlabel="log ratings", ylabel="users", title="After the logarithm")
plt.show()

# %% [markdown]
# On the left, most users are squeezed into the first bar, and a few have over a thousand ratings.
# Those few would decide every distance. On the right, the step from 20 ratings to 200 counts for as
# much as the step from 200 to 2,000, and we can tell the ordinary users apart.
#
# ## Clusters: what kinds of user are there?
#
# K-means puts users with similar features into the same cluster. Our features are in different
# units, so we first standardise them:
#
# $$
# z = \frac{x - \mu}{\sigma}
# $$
#
# Here $x$ is one user's value of a feature, $\mu$ is that feature's mean over all the users, and
# $\sigma$ is its standard deviation. If $\mu = 3.5$ and $\sigma = 0.5$, then a mean rating of 3
# becomes $z = -1$. `ZScoreScaler` learns $\mu$ and $\sigma$ for each column.

# %%
scaler = ZScoreScaler().fit(users)
scaled = scaler.transform(users)
kinds = KMeans(3, random_state=0).fit(scaled)

description = describe_clusters(users, kinds.labels_)
for cluster, text in description["stands out"].items():
    print(f"Cluster {cluster}: {text}")
description.drop(columns="stands out").round(2)

# %% [markdown]
# The table gives each cluster's size, and the median (the middle value) of each feature. Use it to
# give the clusters names. In the film club, one cluster holds the regulars, who rate hundreds of
# films and come back on many days. The members of the other two mostly came once, and are either
# generous or hard to please.
#
# Are there really three kinds of member? We can plot the distortion $J$, the mean squared distance
# from a user to their cluster's centre, for each number of clusters $K$. We can also draw the
# users, once [PCA](09_pca.ipynb) has reduced their five features to two.

# %%
# Picture: The distortion falls smoothly with K, and the three clusters are slices of one crowd.
fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6))
left.plot(compare_k(scaled, range(1, 9), random_state=0)["distortion"], "o-")
left.set(xlabel="number of clusters K", ylabel="distortion J", ylim=0, title="How many clusters?")
draw_groups(right, PCA(2).fit_transform(scaled), kinds.labels_)
right.set(xlabel="first component", ylabel="second component", title="The users")
right.legend(title="cluster", loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# The curve has no sharp elbow, and there are no gaps between the clusters. They are slices of one
# crowd. That is usual for people, and the slices can still be useful, say for writing three
# versions of the club's newsletter.
#
# ## Anomalies: who is unlike the rest?
#
# The same table of features serves here. The detector learns what typical users look like, and
# flags those who are very improbable. We have no known anomalies with which to tune its threshold,
# so it flags about one user in a hundred. `explain` then says how many standard deviations each
# feature lies above or below what is expected.

# %%
detector = GaussianAnomalyDetector()
flagged = detector.fit_predict(users) == 1  # The answer is 1 for an anomaly, and 0 otherwise.

print(f"{flagged.sum()} of {len(users)} users are flagged.")
detector.explain(users)[flagged].head(10).round(1)

# %% [markdown]
# To find the reason for a flag, read along its row for numbers beyond about 3 or −3. Most of these
# members have come back on unusually many days. Member 0609 watches films that few others do, and
# gives them widely varying ratings. None of them has done anything wrong. A flag only means that a
# person should take a look.
#
# ## Recommendations: what should each user try next?
#
# The recommender takes the clean rows as they are. Before we trust it with a new file, we should
# test it. So we hide a fifth of the rows, train on the others, and ask for ten items for each user.
# The precision is the share of those ten that the user liked in the hidden rows. If two of the ten
# are hidden likes, it is 20%.
#
# Files have different rating scales, so we count a rating as a like if it reaches the file's
# median. We also need a baseline to beat, and ours is to offer everyone the most rated items.

# %%
like = clean["rating"].median()
train, test = random_split(clean, test_size=0.2, random_state=0)

trial = RetrieveAndRank(random_state=0).fit(train[pair], train["rating"])
quality = evaluate_lists(trial, test[pair], test["rating"], relevant_from=like)

print(f"A like is a rating of {like:g} or more.")
print(f"Precision of the most rated items: {quality['best_seller_precision']:.0%}")
print(f"Precision of the recommender:      {quality['precision']:.0%}")

# %% [markdown]
# Both numbers look low, because a film counts as a miss whenever the member has not rated it, even
# if they would love it. What matters is the comparison, and the recommender is well ahead. If it is
# not ahead on your file, use the baseline, which is simpler.
#
# Now that the test is over, we train again on every row.

# %%
recommender = RetrieveAndRank(random_state=0).fit(clean[pair], clean["rating"])

print(f"Five suggestions for user {users.index[0]}, with the best first:")
print(*recommender.recommend(users.index[0], 5)["item"], sep="\n")

# %% [markdown]
# The items come back under the names that the file gave them.
#
# ## Rules: what is liked together?
#
# A rule such as A → B says that people who like A tend to like B. To find rules, we treat each
# user's likes as a shopping basket. Suppose that there are 100 users, of whom 10 like A, 20 like B,
# and 8 like both. The rule's confidence is the share of A's fans who like B, which is
# $8 / 10 = 0.8$. Its lift compares that with the share of all users who like B, and is
# $0.8 / 0.2 = 4$.
#
# A rule that rests on a handful of users may be chance, so we ask for a minimum count. No one
# number suits every file. We take the count of the 100th most liked item, and halve it.

# %%
likes = clean[clean["rating"] >= like]
min_count = max(2, likes["item"].value_counts().head(100).min() // 2)

# max_len=2 looks for pairs of items, and for nothing larger.
itemsets = fp_growth(likes, min_count=min_count, max_len=2, basket="user", item="item")
rules = association_rules(itemsets, min_confidence=0.6)

print(f"There are {len(rules):,} rules that hold for {min_count} users or more. The highest lifts:")
for rule in rules.nlargest(5, "lift").itertuples():
    print(f"{rule.lift:5.1f}  {rule.antecedent[0]} → {rule.consequent[0]}")

# %% [markdown]
# The strongest rules join films of one series, although the method knows nothing about series.
# Finding what you already know is a good sign that the earlier steps worked. Any real news will be
# further down the list.
#
# ## Save the models, and open them again
#
# A model lives in the computer's memory, and is lost when Python stops. Its method `save` writes it
# to one file, and `tfml.load` opens that file without running any code from it. We save the scaler
# too, because the clusters were found in its units. The rules are an ordinary data frame, which
# pandas can store.

# %%
models = {"scaler": scaler, "kinds": kinds, "detector": detector, "recommender": recommender}
for name, model in models.items():
    model.save(folder / f"{name}.npz")
rules.to_json(folder / "rules.json", orient="records", double_precision=15)

# On another day, you would start from here.
opened = {name: tfml.load(folder / f"{name}.npz") for name in models}
opened_rules = pd.read_json(folder / "rules.json", dtype=False)  # dtype=False guesses no types.

# %% [markdown]
# Let us check that what we opened gives the same answers as what we saved.


# %%
def answers(models, rules):
    return {
        "clusters": models["kinds"].predict(models["scaler"].transform(users)).tolist(),
        "anomaly scores": models["detector"].score_samples(users).tolist(),
        "recommendations": [
            models["recommender"].recommend(user, 10).to_numpy().tolist()
            for user in users.index[:200]
        ],
        "rules": [(*r.antecedent, *r.consequent, round(r.lift, 9)) for r in rules.itertuples()],
    }


before, after = answers(models, rules), answers(opened, opened_rules)
for name in before:
    print(f"The same {name} after loading: {before[name] == after[name]}")

# %% [markdown]
# Next month's table may not be laid out like this month's. A model remembers the names of its
# columns, so their order does not matter. If one is missing, you get an error that names it.

# %%
backwards = users[users.columns[::-1]]
scores = opened["detector"].score_samples(backwards)
print("The same scores with the columns reversed:", np.allclose(scores, before["anomaly scores"]))

try:
    opened["detector"].predict(users.drop(columns="spread"))
except ValueError as error:
    print(error)

# %% [markdown]
# ## On your own data
#
# Go back to "Read the file", and change the first line of its cell to something like this:
#
# ```python
# path, columns = "reviews.csv", ["customer", "product", "score", "when"]
# ```
#
# Then run all the cells. Your file is only read, and is never changed. The tables and pictures will
# be yours, while the text will still describe the film club.
#
# - If pandas cannot find your columns, the file may have semicolons between its values. Add
#   `sep=";"` to `read_csv`. If it cannot decode the file, try `encoding="cp1252"`.
# - If your file already has one row for each thing, put its numeric columns in `users`. The
#   sections on clusters and anomalies need nothing else.
# - If it lists purchases with no ratings, give the recommender the two columns of ids alone, and
#   give `fp_growth` the order number as its `basket`.
# - To keep the models, save them in a folder of your own, in place of `folder`. Saving replaces any
#   files of the same names. The recommender's file lists who rated what, so guard it as you would
#   guard the CSV file.
# - A new file needs the same cleaning and the same features. Gather those steps into a function,
#   and keep it with the models.
#
# ## Summary
#
# - Read a file as text, and convert each column on purpose. Ids are names.
# - Look at the values that will not convert before you drop them.
# - Stray spaces and repeated rows raise no error, so count what each step of cleaning changes.
# - Clustering and anomaly detection need a row of features for each thing. Take the logarithm of a
#   count that has a long tail, and standardise before you cluster.
# - Test a recommender on hidden rows, beside a baseline.
# - Save everything that was learned from the data, including the scaler.
#
# ## Check yourself
#
# **1.** A shop has two products with the codes `007` and `7`. What goes wrong if pandas guesses the
# type of that column?
#
# <details><summary>Answer</summary>
#
# Both codes become the number 7, so the two products are merged into one. Nothing reports an error.
# Reading the column as text keeps them apart.
#
# </details>
#
# **2.** A friend fills every missing rating with 0, so as to lose no rows. Is that a good idea?
#
# <details><summary>Answer</summary>
#
# No. A rating of 0 says that the member hated the film, whereas a gap says that we do not know. The
# made-up zeros would pull down the means of those members and those films.
#
# </details>
#
# **3.** Next month, you fit a new scaler to ten new members, and give the result to the saved
# k-means model. What is wrong?
#
# <details><summary>Answer</summary>
#
# The new scaler has its own $\mu$ and $\sigma$, so its numbers do not mean what the old ones meant.
# If all ten members are very generous, they will look average. Use the saved scaler's `transform`.
#
# </details>
#
# **4.** The detector flags about 1% of the users in your file. Does that show that 1% of them are
# cheating?
#
# <details><summary>Answer</summary>
#
# No. With no labels, the threshold is set to flag about that share, even if every user is honest.
# The flags tell you whom to look at first.
#
# </details>
#
# ## Further reading
#
# - Wes McKinney, *Python for Data Analysis* (third edition, 2022). The creator of pandas explains
#   how to read files, clean them and group their rows.
# - Hadley Wickham, "Tidy Data" (2014). This paper shows how to decide what a table's rows and
#   columns should be.
# - Karl Broman and Kara Woo, "Data Organization in Spreadsheets" (2018). It gives simple habits
#   that keep these faults out of a file in the first place.
#
# ## Next
#
# The next chapter makes recommendations for [a shop](25_shop.ipynb), whose records have purchases
# and no ratings.
