# %% [markdown]
# # An exam for the first course
#
# Can you do the first course's calculations by hand? Here are ten questions on unsupervised
# learning, recommenders and reinforcement learning, in the notes' order. Use paper and a
# calculator.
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
from tfml.exercises import FirstCourseExam

exam = FirstCourseExam(seed=0)

# %% [markdown]
# ## Question 1
#
# To revise: [notebook 1](01_kmeans.ipynb).

# %%
exam.ask(1)

# %%
exam.answer(1, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 2
#
# To revise: [notebook 2](02_anomaly_detection.ipynb).

# %%
exam.ask(2)

# %%
exam.answer(2, a=None, b=None, c=None)

# %% [markdown]
# ## Question 3
#
# To revise: [notebook 2](02_anomaly_detection.ipynb).

# %%
exam.ask(3)

# %%
exam.answer(3, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 4
#
# To revise: [notebook 5](05_collaborative_filtering.ipynb).

# %%
exam.ask(4)

# %%
exam.answer(4, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 5
#
# To revise: [notebook 5](05_collaborative_filtering.ipynb).

# %%
exam.ask(5)

# %%
exam.answer(5, a=None, b=None, c=None)

# %% [markdown]
# ## Question 6
#
# To revise: [notebook 9](09_pca.ipynb).

# %%
exam.ask(6)

# %%
exam.answer(6, a=None, b=None, c=None)

# %% [markdown]
# ## Question 7
#
# To revise: [notebook 10](10_mars_rover.ipynb).

# %%
exam.ask(7)

# %%
exam.answer(7, a=None, b=None)

# %% [markdown]
# ## Question 8
#
# To revise: [notebook 10](10_mars_rover.ipynb).

# %%
exam.ask(8)

# %%
exam.answer(8, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 9
#
# To revise: [notebook 11](11_table_to_network.ipynb).

# %%
exam.ask(9)

# %%
exam.answer(9, a=None, b=None, c=None)

# %% [markdown]
# ## Question 10
#
# To revise: [notebook 11](11_table_to_network.ipynb).

# %%
exam.ask(10)

# %%
exam.answer(10, a=None, b=None)

# %% [markdown]
# ## Your marks
#
# Each part is worth one. A first try counts only if it came before `explain`. Revise the topics
# where that column is low, and then sit a paper with another seed. The second course has
# [a practice midterm](23_practice_midterm.ipynb) in the same form.

# %%
exam.score()
