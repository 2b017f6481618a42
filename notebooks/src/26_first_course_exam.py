# %% [markdown]
# # An exam for the first course
#
# Can you do the first course's calculations by hand? This exam has ten questions on unsupervised
# learning, recommenders and reinforcement learning, in the order of the course. It marks your
# answers as you go.
#
# **Before you start.** Read chapters 1 to 11. Have paper and a calculator ready.
# The [glossary](glossary.ipynb) explains the terms and the symbols.
#
# ## How to sit the exam
#
# 1. Run the first cell of code, which sets the paper.
# 2. Each question has two cells. Run the first to see the question, and work it out on paper.
# 3. In the second, put each answer in place of its `None`, and run the cell to have it marked. If
#    you have made a common mistake, you are told which one, and you can try again.
# 4. If you are stuck on question 3, say, run `exam.explain(3)` in a new cell to see the working.
#
# Give a number to two decimal places, or write it in quotes as you would on paper, such as `"4/7"`,
# `"28%"` or `"1/sqrt(2)"`. You may use your rounded answer to one part when you work out the next.
# Your marks are saved, so you can close the notebook and carry on later.
#
# The number called `seed` decides which numbers appear in the questions. For a new paper, change it
# and run all the cells again. Your old answers are then left unmarked until you replace them.

# %%
from tfml.exercises import FirstCourseExam

exam = FirstCourseExam(seed=0)

# %% [markdown]
# ## Question 1
#
# This question is about k-means, which you can revise in [chapter 1](01_kmeans.ipynb).

# %%
exam.ask(1)

# %%
exam.answer(1, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 2
#
# This question is about anomaly detection, which you can revise in
# [chapter 2](02_anomaly_detection.ipynb).

# %%
exam.ask(2)

# %%
exam.answer(2, a=None, b=None, c=None)

# %% [markdown]
# ## Question 3
#
# This question is about choosing a threshold, which you can revise in
# [chapter 2](02_anomaly_detection.ipynb).

# %%
exam.ask(3)

# %%
exam.answer(3, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 4
#
# This question is about mean normalisation, which you can revise in
# [chapter 5](05_collaborative_filtering.ipynb).

# %%
exam.ask(4)

# %%
exam.answer(4, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 5
#
# This question is about the cost function of collaborative filtering, which you can revise in
# [chapter 5](05_collaborative_filtering.ipynb).

# %%
exam.ask(5)

# %%
exam.answer(5, a=None, b=None, c=None)

# %% [markdown]
# ## Question 6
#
# This question is about principal component analysis, which you can revise in
# [chapter 9](09_pca.ipynb).

# %%
exam.ask(6)

# %%
exam.answer(6, a=None, b=None, c=None)

# %% [markdown]
# ## Question 7
#
# This question is about returns, which you can revise in [chapter 10](10_mars_rover.ipynb).

# %%
exam.ask(7)

# %%
exam.answer(7, a=None, b=None)

# %% [markdown]
# ## Question 8
#
# This question is about Q-values, which you can revise in [chapter 10](10_mars_rover.ipynb).

# %%
exam.ask(8)

# %%
exam.answer(8, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 9
#
# This question is about the ε-greedy policy, which you can revise in
# [chapter 11](11_table_to_network.ipynb).

# %%
exam.ask(9)

# %%
exam.answer(9, a=None, b=None, c=None)

# %% [markdown]
# ## Question 10
#
# This question is about the soft update, which you can revise in
# [chapter 11](11_table_to_network.ipynb).

# %%
exam.ask(10)

# %%
exam.answer(10, a=None, b=None)

# %% [markdown]
# ## Your marks
#
# Each part of a question is worth one mark. The column "first try" counts the parts that you got
# right at once, before you asked for the working. The column "now" also counts those that you got
# right later. Revise the topics where your first tries went badly, and then sit a new paper with
# another seed.
#
# The second course has [a practice midterm](23_practice_midterm.ipynb) of the same kind.

# %%
exam.score()
