# %% [markdown]
# # A practice midterm
#
# Can you do the second course's calculations by hand? Here are twelve questions, in the notes'
# order. Use paper and a calculator.
#
# Put each answer in place of its `None` and run the cell. Give two decimals, or write the answer
# in quotes as you would on paper: `"4/7"`, `"28%"` or `"1/sqrt(2)"`. You may work a later part from
# your own rounded answer to an earlier one. If you make a common mistake, you are told which.
# `exam.explain(3)` shows the working for question 3.
#
# The numbers are drawn from the seed. For a new paper, change it and run all the cells again.
# Your old answers are then left unmarked until you replace them. Each paper's marks are saved, so
# you can close the notebook and carry on later.

# %%
from tfml.exercises import Midterm

exam = Midterm(seed=0)

# %% [markdown]
# ## Question 1
#
# To revise: [notebook 13](13_itemsets.ipynb).

# %%
exam.ask(1)

# %%
exam.answer(1, a=None, b=None, c=None)

# %% [markdown]
# ## Question 2
#
# To revise: [notebook 14](14_similarity.ipynb).

# %%
exam.ask(2)

# %%
exam.answer(2, a=None, b=None, c=None)

# %% [markdown]
# ## Question 3
#
# To revise: [notebook 15](15_probability.ipynb).

# %%
exam.ask(3)

# %%
exam.answer(3, a=None, b=None)

# %% [markdown]
# ## Question 4
#
# To revise: [notebook 16](16_conjugate_priors.ipynb).

# %%
exam.ask(4)

# %%
exam.answer(4, a=None, b=None, c=None)

# %% [markdown]
# ## Question 5
#
# To revise: [notebook 16](16_conjugate_priors.ipynb).

# %%
exam.ask(5)

# %%
exam.answer(5, a=None, b=None)

# %% [markdown]
# ## Question 6
#
# To revise: [notebook 17](17_information.ipynb).

# %%
exam.ask(6)

# %%
exam.answer(6, a=None, b=None, c=None)

# %% [markdown]
# ## Question 7
#
# To revise: [notebook 18](18_naive_bayes.ipynb).

# %%
exam.ask(7)

# %%
exam.answer(7, a=None, b=None)

# %% [markdown]
# ## Question 8
#
# To revise: [notebook 19](19_gaussians.ipynb).

# %%
exam.ask(8)

# %%
exam.answer(8, a=None, b=None)

# %% [markdown]
# ## Question 9
#
# To revise: [notebook 9](09_pca.ipynb).

# %%
exam.ask(9)

# %%
exam.answer(9, a=None, b=None)

# %% [markdown]
# ## Question 10
#
# To revise: [notebook 20](20_regression.ipynb).

# %%
exam.ask(10)

# %%
exam.answer(10, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 11
#
# To revise: [notebook 21](21_gaussian_processes.ipynb).

# %%
exam.ask(11)

# %%
exam.answer(11, a=None, b=None, c=None)

# %% [markdown]
# ## Question 12
#
# To revise: [notebook 22](22_clustering_families.ipynb).

# %%
exam.ask(12)

# %%
exam.answer(12, a=None, b=None, c=None)

# %% [markdown]
# ## Your marks
#
# Each part is worth one. A first try counts only if it came before `explain`. Revise the topics
# where that column is low, and then sit a paper with another seed. Or go on to
# [your own data](24_your_own_data.ipynb).

# %%
exam.score()
