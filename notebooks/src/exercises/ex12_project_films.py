# %% [markdown]
# # Project for the first course: predict film ratings
#
# A film site wants to show each user how many stars they would give a film. Today it shows the
# film's mean rating to everyone. Your job is to do better, on ratings that your model has not seen.
#
# No formula is given this time: the method is yours to choose. You will need
# [collaborative filtering](../05_collaborative_filtering.ipynb), and
# [content-based filtering](../07_content_based.ipynb) may help. You may use your own functions from
# the sheets, or any of tfml's.

# %%
import numpy as np
import pandas as pd

from tfml.exercises import Project
from tfml.recommend import rmse

project = Project("films")

# %% [markdown]
# ## 1. The data
#
# These are real ratings from MovieLens, collected by GroupLens, from 0.5 to 5 stars. They come in
# three parts, which are the same for everyone:
#
# - `project.train` is for learning.
# - `project.validation` is for making choices, such as λ and the number of features.
# - `project.test` is for the final check, and has no `rating` column.
#
# The rows were dealt out without regard to time, so the task is to fill gaps, not to forecast.
# `tfml.datasets.load_films()` has each film's year and genres. Do not use `load_ratings()`, since
# it holds the answers.

# %%
train, validation = project.train, project.validation
print(f"{len(train):,} to train, {len(validation):,} to validate, {len(project.test):,} to test")
votes = validation["item"].map(train["item"].value_counts()).fillna(0)
print(f"Validation rows whose film has no training rating: {np.mean(votes == 0):.0%}")
print(f"Those whose film has from one to five: {np.mean(votes.between(1, 5)):.0%}")
train.head()

# %% [markdown]
# ## 2. The baseline
#
# The baseline predicts each film's mean rating, or the mean of all the ratings for a film that has
# none. The score is the root mean squared error (RMSE), in stars, and lower is better. To pass,
# your RMSE on the test rows must be at least 5% below the baseline's.

# %%
one_number = np.full(len(validation), train["rating"].mean())
baseline = project.baseline(train, validation)
print(f"One number for everything: {rmse(validation['rating'], one_number):.3f}")
print(f"Each film's mean:          {rmse(validation['rating'], baseline):.3f}")

# %% [markdown]
# ## 3. Your model
#
# Learn from `known`, which has ratings. Return one prediction for each row of `rows`, in the same
# order. Start with something simple, and keep a change only if the validation error falls.


# %%
def my_model(known, rows):
    """Return the predicted stars, (len(rows),)."""
    # Your model here.


guesses = my_model(train, validation.drop(columns="rating"))
if guesses is not None:
    print(f"Your validation RMSE: {rmse(validation['rating'], guesses):.3f}")

# %% [markdown]
# <details><summary>Hints</summary>
#
# - The baseline knows nothing about users. Are some more generous than others?
# - A film with a single rating of 5 is probably not a five-star film. Pull the mean of a few
#   ratings towards the mean of all of them.
# - If your training error is far below your validation error, raise λ.
# - Decide what to predict for a film that is not in `known`, and keep predictions from 0.5 to 5.
#
# </details>
#
# ## 4. The check
#
# Run this when you have made all your choices. Your model now learns from the training and
# validation rows together, and so does the baseline. If you go back and forth until this cell
# passes, the test rows become a second validation set, and their score is no longer a fair one.

# %%
project.check(my_model(pd.concat([train, validation], ignore_index=True), project.test))

# %% [markdown]
# ## 5. Say what you found
#
# Write a few sentences on each of these.
#
# 1. Which change lowered the validation error most, and why do you think it did?
# 2. Work out the validation error separately for films with few ratings and with many. Where does
#    your model gain on the baseline?
# 3. Does a lower RMSE mean a better list of ten films to watch? What would you measure instead?
#
# <details><summary>One solution</summary>
#
# This is collaborative filtering with mean normalisation. Beyond the lecture, tfml's version does
# not take a rarely rated film's mean at face value. See how close your own cost from sheet 5 comes.
#
# ```python
# from tfml.recommend import CollaborativeFilter
#
#
# def my_model(known, rows):
#     model = CollaborativeFilter(random_state=0).fit(known[["user", "item"]], known["rating"])
#     return model.predict(rows[["user", "item"]])
# ```
#
# </details>
