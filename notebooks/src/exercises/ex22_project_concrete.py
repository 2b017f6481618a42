# %% [markdown]
# # Project for the second course: predict the strength of concrete
#
# To learn how strong a new mixture of concrete is, a laboratory casts it, waits for weeks, and
# crushes it. A good prediction would tell the laboratory which mixtures are worth the wait. Your
# job is to beat a linear model, on mixtures that your model has not seen.
#
# No formula is given this time: the method is yours to choose. You will need
# [scaling](../14_similarity.ipynb), and [regression](../20_regression.ipynb) or
# [Gaussian processes](../21_gaussian_processes.ipynb). You may use your own functions from the
# sheets, or any of tfml's.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.exercises import Project
from tfml.plots import use_style

use_style()
project = Project("concrete")

# %% [markdown]
# ## 1. The data
#
# These are real laboratory tests, collected by I-Cheng Yeh. Each row has seven ingredients, in
# kilograms for each cubic metre, the age in days, and the strength in megapascals (MPa). The rows
# come in three parts, which are the same for everyone:
#
# - `project.train` is for learning.
# - `project.validation` is for making choices, such as the features, λ or the kernel.
# - `project.test` is for the final check, and has no `compressive_strength` column.
#
# Many mixtures were crushed at several ages. All the rows of one mixture are in the same part, or
# a model could score well just by remembering it. Do not use `load_concrete()`, since it holds the
# answers.

# %%
train, validation, target = project.train, project.validation, "compressive_strength"
print(f"{len(train)} to train, {len(validation)} to validate, {len(project.test)} to test")
train.head()

# %% [markdown]
# ## 2. The baseline
#
# The baseline is least squares on the ingredients and the logarithm of the age. The score is the
# root mean squared error (RMSE), and lower is better. To pass, your RMSE on the test rows must be
# at least 5% below the baseline's. A perfect model would put every dot on the dashed line.


# %%
def show_validation(predicted, name):
    measured = validation[target].to_numpy()
    error = np.sqrt(np.mean((np.ravel(predicted) - measured) ** 2))
    _, ax = plt.subplots(figsize=(4.5, 3.6))
    ax.plot(predicted, measured, ".")
    ax.plot([0, 80], [0, 80], "--", color="black")
    ax.set(xlabel="predicted strength (MPa)", ylabel="measured strength (MPa)")
    ax.set_title(f"{name}: validation RMSE {error:.2f}")
    plt.show()


show_validation(project.baseline(train, validation), "The baseline")

# %% [markdown]
# ## 3. Your model
#
# Learn from `known`, which has strengths. Return one prediction for each row of `rows`, in the same
# order. Start with something simple, and keep a change only if the validation error falls.


# %%
def my_model(known, rows):
    """Return the predicted strengths in MPa, (len(rows),)."""
    # Your model here.


guesses = my_model(train, validation.drop(columns=target))
if guesses is not None:
    show_validation(guesses, "Your model")

# %% [markdown]
# <details><summary>Hints</summary>
#
# - In a linear model, a kilogram of water does the same harm whatever else is in the mixture.
#   Builders go by the ratio of water to cement. Which basis functions let features work together?
# - The columns have very different spreads. Scale them before a penalty or a kernel sees them, with
#   the means and spreads of `known` alone.
# - A Gaussian process with a prior mean of 0 needs the mean strength taken off, and put back.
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
# 2. For which mixtures is your model furthest out? Do they have many neighbours in `train`?
# 3. A beam needs 40 MPa, and your model predicts 43. What would you tell the engineer?
#
# <details><summary>One solution</summary>
#
# This is a Gaussian process on the scaled features. Of the length scales 2, 4 and 8, the first did
# best on the validation rows.
#
# ```python
# from tfml.regression import gp_predict, se_kernel
#
#
# def my_model(known, rows):
#     X, X_new = (each[rows.columns].assign(age=np.log(each["age"])) for each in (known, rows))
#     Z, Z_new = (((each - X.mean()) / X.std()).to_numpy() for each in (X, X_new))
#     y = known[target].to_numpy()
#
#     def kernel(A, B):
#         return se_kernel(A, B, ell=2, sigma_f=30)
#
#     mean, _ = gp_predict(kernel, Z, y - y.mean(), Z_new, noise_var=20)
#     return y.mean() + mean
# ```
#
# Ridge regression on the products of every two features also beats the baseline on the validation
# rows, but by less, and it falls short on the test rows. With only about 200 rows in each part,
# scores are noisy, so look for a clear gain before you run the check.
#
# </details>
