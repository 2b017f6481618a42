# %% [markdown]
# # Glossary
#
# Each walkthrough defines a term in **bold** where it first uses it. [The tour](00_tour.ipynb) is
# the place to start.
