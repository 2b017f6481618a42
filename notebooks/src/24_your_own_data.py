# %% [markdown]
# # Your own data
#
# So far the data came clean. Yours will come as a CSV file, with gaps, typing slips and numbers
# that are not quite numbers. How do you get from that file to answers that you can keep?
#
# By the end you can read and clean such a file, act on tfml's errors, find clusters, anomalies,
# recommendations and rules in it, and save each result for another day.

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
from tfml.plots import use_style
from tfml.plots.pca import draw_groups
from tfml.recommend import RetrieveAndRank, evaluate_lists, random_split
from tfml.similarity import ZScoreScaler

use_style()
pd.set_option("display.precision", 3, "display.width", 120, "display.max_colwidth", None)

# All that this notebook writes goes here, and is removed when the kernel stops.
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)

# %% [markdown]
# ## A file to practise on
#
# We write the MovieLens ratings (from GroupLens) as a film club might export them, and spoil some
# rows on purpose, in the ways that real files are spoiled.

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
export.loc[3::500, "Stars"] = "not seen"
export.loc[2::300, "Stars"] = export["Stars"].str.replace(".", ",")
export.loc[1::40, "Film"] += " "
export.loc[4::900, "Member"] = None
export.loc[5::700, "Date"] = "unknown"

sample = folder / "film_club.csv"
pd.concat([export, export.tail(250)]).to_csv(sample, index=False)
print(*sample.read_text(encoding="utf-8").splitlines()[:7], sep="\n")

# %% [markdown]
# ## Read it
#
# **The first line below is the one to change.** Give it your file, such as `"reviews.csv"`, and
# the names of its columns for who, what, how much they liked it, and when. Your file is only read.
#
# Ids are names, even when they look like numbers. Left to guess, pandas would turn member `0001`
# into `1.0`. So we read everything as text, and convert what we mean to. A spreadsheet's export may
# also need `sep=";"` or `encoding="cp1252"`.

# %%
path, columns = sample, ["Member", "Film", "Stars", "Date"]

raw = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])[columns]
raw.columns = ["user", "item", "rating", "date"]
pair = ["user", "item"]
pd.DataFrame({"gaps": raw.isna().sum(), "different values": raw.nunique()})

# %% [markdown]
# ## What tfml refuses
#
# Try the file as it is. tfml does not guess what a bad value meant. It stops, and says where to
# look. Each time we mend what it names, and try again.


# %%
def attempt(model, *data):
    try:
        model.fit(*data)
        print("No complaint.")
    except (TypeError, ValueError) as error:
        print(error)


attempt(KMeans(3), raw)

# %% [markdown]
# K-means measures distances, and ids have none. It will need a table of numbers, which we make
# later. A recommender does take ids:

# %%
attempt(RetrieveAndRank(), raw[pair], raw["rating"])

# %%
table = raw.dropna(subset=pair)
attempt(RetrieveAndRank(), table[pair], table["rating"])

# %% [markdown]
# Before you force a column into numbers, **look at what will not convert**. Some of it may be
# worth keeping.

# %%
stubborn = table["rating"][pd.to_numeric(table["rating"], errors="coerce").isna()]
stubborn.value_counts().head(4).to_frame("rows")

# %% [markdown]
# Here `4,0` is 4 stars with a decimal comma, so we rescue it. (If your commas mark thousands,
# remove them instead.) The words become gaps, and a gap is an error too:

# %%
stars = pd.to_numeric(table["rating"].str.replace(",", "."), errors="coerce")
table = table.assign(rating=stars)
attempt(RetrieveAndRank(), table[pair], table["rating"])

# %% [markdown]
# ## What no library can see
#
# Some mess is valid data. A title with a space after it is a different film, and a row that was
# exported twice counts twice. Nothing will complain, so check for these yourself, and count what
# each step changes.
#
# Dates need their format. `03/04/2016` is in March or in April, depending on who wrote it: for
# the day first, put `"%d/%m/%Y"`. A row with no date still has a good rating, so we keep it.

# %%
rated = table.dropna(subset="rating")
trimmed = rated.assign(user=rated["user"].str.strip(), item=rated["item"].str.strip())
clean = trimmed.drop_duplicates()
clean = clean.assign(date=pd.to_datetime(clean["date"], format="ISO8601", errors="coerce"))

steps = {
    "as read": raw,
    "with both ids": table,
    "with a rating": rated,
    "spaces trimmed": trimmed,
    "repeats dropped": clean,
}
print(f"Ratings run from {clean['rating'].min():g} to {clean['rating'].max():g}.")
print(f"{clean['date'].isna().sum():,} rows have no date that we could read.")
pd.DataFrame(
    [(len(rows), *rows[pair].nunique()) for rows in steps.values()],
    index=list(steps),
    columns=["rows", "users", "items"],
)

# %% [markdown]
# In the film club's file, the stray spaces alone had invented over a thousand films.
#
# ## Clusters: what kinds of user are there?
#
# Clustering wants one row for each thing to be grouped, so we sum up each user in five numbers.
# Counts have a long tail, which a logarithm pulls in. A user with one rating has no spread, and
# here 0 is the honest filling for that gap.

# %%
by_user = clean.assign(
    fame=np.log10(clean.groupby("item")["user"].transform("size")), day=clean["date"].dt.date
).groupby("user")
users = pd.DataFrame(
    {
        "log ratings": np.log10(by_user.size()),
        "mean rating": by_user["rating"].mean(),
        "spread": by_user["rating"].std().fillna(0),
        "fame of items": by_user["fame"].mean(),
        "log days active": np.log10(by_user["day"].nunique().clip(lower=1)),
    }
)
scaler = ZScoreScaler().fit(users)
scaled = scaler.transform(users)
kinds = KMeans(3, random_state=0).fit(scaled)

fig, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6))
left.plot(compare_k(scaled, range(1, 9), random_state=0)["distortion"], "o-")
left.set(xlabel="K", ylabel="distortion J", ylim=0, title="How many clusters?")
draw_groups(right, PCA(2).fit_transform(scaled), kinds.labels_)
right.set(xlabel="first component", ylabel="second component", title="The users, with K = 3")
right.legend(title="cluster", loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

describe_clusters(users, kinds.labels_).round(2)

# %% [markdown]
# The curve has no sharp elbow, and the picture no gaps: these are [useful slices](01_kmeans.ipynb)
# of one crowd, not separate species. The table gives each cluster's medians, and what makes it
# stand out, so that you can name it. In the film club, the busy regulars form one cluster. The
# others came for a day or two, and are either kind or hard to please.
#
# ## Anomalies: who is unlike the rest?
#
# The same table serves. We have no labels, so the [detector](02_anomaly_detection.ipynb) flags
# about the oddest 1%. `explain` says how unusual each feature is, in standard deviations.

# %%
detector = GaussianAnomalyDetector()
odd = users[detector.fit_predict(users) == 1]
print(f"{len(odd)} of {len(users)} users are flagged.")
print(dict(zip(users.columns, detector.column_kinds_, strict=True)))
detector.explain(odd).head(10).round(1)

# %% [markdown]
# Read along a row for the reason. Most of these members have come back on very many different days,
# and one watches what few others do. The days were read as a count, even as logarithms, because a
# few values fill most of that column: more than half of the members came only once. A flag means
# "look at this one", and not that anything is wrong.
#
# ## Recommendations: what should each user try next?
#
# Hold out some rows first, to see whether the [lists](08_retrieval_ranking.ipynb) are any good on
# your data. We count a rating as a like if it reaches the file's median.

# %%
like = clean["rating"].median()
train, test = random_split(clean, random_state=0)
trial = RetrieveAndRank(random_state=0).fit(train[pair], train["rating"])
quality = evaluate_lists(trial, test[pair], test["rating"], relevant_from=like)
print(f"{quality['precision']:.0%} of a top ten are held-out likes ({like:g} or more).")

recommender = RetrieveAndRank(random_state=0).fit(clean[pair], clean["rating"])
someone = users.index[0]
print(f"Trained again on every row, it suggests for user {someone}:")
recommender.recommend(someone, 5).round(3)

# %% [markdown]
# The ids come back as you gave them, so there is no table of codes to keep.
#
# ## Rules: what is liked together?
#
# Take each user's likes as a basket. Files differ too much for one [support](13_itemsets.ipynb) to
# suit them all, so we set it from the data: half the count of the 100th most liked item.

# %%
likes = clean[clean["rating"] >= like]
min_count = max(2, likes["item"].value_counts().head(100).min() // 2)
itemsets = fp_growth(likes, min_count=min_count, max_len=2, basket="user", item="item")
rules = association_rules(itemsets, min_confidence=0.6)

print(f"{len(rules):,} rules, each true of {min_count} users or more. The highest lifts:")
for rule in rules.nlargest(5, "lift").itertuples():
    print(f"{rule.lift:5.1f}  {rule.antecedent[0]} → {rule.consequent[0]}")

# %% [markdown]
# The strongest rules join films to their sequels, which nobody told it about. Finding what you
# already know is a good sign that the cleaning worked. The news, if any, is further down the list.
#
# ## Save, and open again
#
# Each model is one file, and opening it runs no code. The clusters were found in scaled units, so
# **the scaler must be kept too**. Rules are a plain table, which pandas can store.
#
# To keep the files, put a folder of your own in place of `folder`. Like any save, that replaces
# files of the same names. The recommender's file lists who rated what, so guard it as you do the
# CSV.

# %%
models = {"scaler": scaler, "kinds": kinds, "detector": detector, "recommender": recommender}
for name, model in models.items():
    model.save(folder / f"{name}.npz")
rules.to_json(folder / "rules.json", orient="records", double_precision=15)

opened = {name: tfml.load(folder / f"{name}.npz") for name in models}
opened_rules = pd.read_json(folder / "rules.json", dtype=False)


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
# ## Next month's file
#
# A loaded model knows its columns by name. Their order does not matter, and one that is missing
# is an error, not a wrong answer.

# %%
backwards = users[users.columns[::-1]]
scores = opened["detector"].score_samples(backwards)
print("The same scores:", np.allclose(scores, before["anomaly scores"]))
try:
    opened["detector"].predict(users.drop(columns="spread"))
except ValueError as error:
    print(error)

# %% [markdown]
# A new file needs the same cleaning, so gather your steps into one function and keep it with the
# models.
#
# Not every file is a log of ratings. If yours already has one row for each thing, start at
# "Clusters" with its numeric columns as `users`. If it lists purchases, with no ratings, give the
# recommender the two columns of ids alone, and give `fp_growth` the order number as `basket`.
# The next chapter does so for [a shop](25_shop.ipynb).
