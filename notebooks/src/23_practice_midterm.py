# %% [markdown]
# # A practice midterm
#
# Can you do the second course's calculations by hand? This exam has twelve questions on data mining
# and probability, in the order of the course. It marks your answers as you go.
#
# **Before you start.** Read chapters 13 to 22, and chapter 9 on PCA. Have paper and a calculator
# ready. The [glossary](glossary.ipynb) explains the terms and the symbols.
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
from tfml.exercises import Midterm

exam = Midterm(seed=0)

# %% [markdown]
# ## Question 1
#
# This question is about frequent itemsets and association rules, which you can revise in
# [chapter 13](13_itemsets.ipynb).

# %%
exam.ask(1)

# %%
exam.answer(1, a=None, b=None, c=None)

# %% [markdown]
# ## Question 2
#
# This question is about distances and feature scaling, which you can revise in
# [chapter 14](14_similarity.ipynb).

# %%
exam.ask(2)

# %%
exam.answer(2, a=None, b=None, c=None)

# %% [markdown]
# ## Question 3
#
# This question is about probability and Bayes' rule, which you can revise in
# [chapter 15](15_probability.ipynb).

# %%
exam.ask(3)

# %%
exam.answer(3, a=None, b=None)

# %% [markdown]
# ## Question 4
#
# This question is about conjugate priors, which you can revise in
# [chapter 16](16_conjugate_priors.ipynb).

# %%
exam.ask(4)

# %%
exam.answer(4, a=None, b=None, c=None)

# %% [markdown]
# ## Question 5
#
# This question is about exponential families, which you can revise in
# [chapter 16](16_conjugate_priors.ipynb).

# %%
exam.ask(5)

# %%
exam.answer(5, a=None, b=None)

# %% [markdown]
# ## Question 6
#
# This question is about entropy and information, which you can revise in
# [chapter 17](17_information.ipynb).

# %%
exam.ask(6)

# %%
exam.answer(6, a=None, b=None, c=None)

# %% [markdown]
# ## Question 7
#
# This question is about naive Bayes, which you can revise in [chapter 18](18_naive_bayes.ipynb).

# %%
exam.ask(7)

# %%
exam.answer(7, a=None, b=None)

# %% [markdown]
# ## Question 8
#
# This question is about Gaussian distributions, which you can revise in
# [chapter 19](19_gaussians.ipynb).

# %%
exam.ask(8)

# %%
exam.answer(8, a=None, b=None)

# %% [markdown]
# ## Question 9
#
# This question is about principal component analysis, which you can revise in
# [chapter 9](09_pca.ipynb).

# %%
exam.ask(9)

# %%
exam.answer(9, a=None, b=None)

# %% [markdown]
# ## Question 10
#
# This question is about regression, which you can revise in [chapter 20](20_regression.ipynb).

# %%
exam.ask(10)

# %%
exam.answer(10, a=None, b=None, c=None, d=None)

# %% [markdown]
# ## Question 11
#
# This question is about Gaussian processes, which you can revise in
# [chapter 21](21_gaussian_processes.ipynb).

# %%
exam.ask(11)

# %%
exam.answer(11, a=None, b=None, c=None)

# %% [markdown]
# ## Question 12
#
# This question is about the families of clustering methods, which you can revise in
# [chapter 22](22_clustering_families.ipynb).

# %%
exam.ask(12)

# %%
exam.answer(12, a=None, b=None, c=None)

# %% [markdown]
# ## Your marks
#
# Each part of a question is worth one mark. The column "first try" counts the parts that you got
# right at once, before you asked for the working. The column "now" also counts those that you got
# right later. Revise the topics where your first tries went badly, and then sit a new paper with
# another seed.
#
# When you are ready, the next chapter puts the methods to work on
# [your own data](24_your_own_data.ipynb).

# %%
exam.score()
