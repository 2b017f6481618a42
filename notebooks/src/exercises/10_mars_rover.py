# %% [markdown]
# # Exercises 10: the Mars rover
#
# You will write the return, the Bellman equation and the best policy. Then your equation works out
# what the rover should do, and your return checks that it told the truth. The
# [walkthrough](../10_mars_rover.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(discounted_return)` gives one more hint on each call, and
# `solution(discounted_return)` shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import hatch_bars, use_style
from tfml.rl import MarsRover, play

use_style()

# %% [markdown]
# ## 1. The return
#
# $$\text{Return} = R_1 + \gamma R_2 + \gamma^2 R_3 + \cdots$$
#
# `rewards` is a list, with $R_1$ first, and `gamma` is from 0 to 1. Return one number.


# %%
def discounted_return(rewards, gamma):
    """Return the discounted sum of the rewards."""
    # Your code here.


check(discounted_return)

# %% [markdown]
# ## 2. The Bellman equation
#
# $$Q(s, a) = R(s) + \gamma \, \mathbb{E}\left[\max_{a'} Q(s', a')\right]$$
#
# The expectation is over the states $s'$ to which $a$ can lead. In a terminal state nothing
# follows, so $Q(s, a) = R(s)$.
#
# - `Q` is (states, actions), and holds the current guess.
# - `P` is (states, actions, states). `P[s, a, s2]` is the chance that `a` leads from `s` to `s2`.
# - `R` is (states,). So is `terminal`, which holds True or False.
#
# Work out the right-hand side from `Q`, for every state and action. Return it as a new table, and
# leave `Q` as it is.


# %%
def bellman_backup(Q, P, R, gamma, terminal):
    """Return the new Q, (states, actions)."""
    # Your code here.


check(bellman_backup)

# %% [markdown]
# ## 3. The best policy
#
# $$\pi(s) = \text{the } a \text{ that maximises } Q(s, a)$$
#
# `Q` is (states, actions). Return each state's action, as (states,). Count the actions from 0.


# %%
def greedy_policy(Q):
    """Return the best action in each state, (states,)."""
    # Your code here.


check(greedy_policy)

# %% [markdown]
# ## Your equation drives the rover
#
# Start from zeros and apply your backup again and again: that is value iteration. This rover slips
# the wrong way one time in ten. Q claims to know the average return from each state, so we also
# drive the rover 2,000 times from each, and see.

# %%
if ready(discounted_return, bellman_backup, greedy_policy):
    rover, gamma = MarsRover(misstep=0.1), 0.5
    Q = np.zeros((6, 2))
    for _ in range(50):
        Q = np.asarray(bellman_backup(Q, rover.P, rover.R, gamma, rover.terminal))

    policy, inner = np.asarray(greedy_policy(Q)), np.arange(1, 5)
    for s in inner:
        trip = MarsRover(misstep=0.1, start=s)
        episodes = [[step.reward for step in play(policy, trip, seed)] for seed in range(2000)]
        driven = np.mean([discounted_return(rewards, gamma) for rewards in episodes])
        way = ["left", "right"][policy[s]]
        print(f"State {s + 1}: go {way:5}  Q = {Q[s].max():4.1f}, mean return = {driven:4.1f}")

    for a, name in enumerate(["Q(s, left)", "Q(s, right)"]):
        bars = plt.bar(inner + 0.8 + 0.4 * a, Q[inner, a], 0.4, label=name)
        plt.bar_label(bars, fmt="%.2f")
    plt.xticks(inner + 1)
    plt.xlabel("state (1 pays 100, and 6 pays 40)")
    plt.ylabel("expected return")
    hatch_bars(plt.gca())
    plt.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. With no missteps, how large must γ be for the rover to go left from state 5?**
#
# <details><summary>Answer</summary>
#
# Left pays 100γ⁴ and right pays 40γ. Left wins when γ³ > 0.4, which is when γ is above about 0.74.
#
# </details>
#
# **2. A penalty cannot be avoided, only put off. What does discounting make the agent do?**
#
# <details><summary>Answer</summary>
#
# Put it off as long as it can. A later reward is multiplied by a higher power of γ, and that
# shrinks a negative one too.
#
# </details>
#
# **3. Why does it not matter which Q you start from?**
#
# <details><summary>Answer</summary>
#
# Each backup multiplies the largest error in the table by γ or less. With γ < 1, any starting error
# dies away.
#
# </details>

# %%
progress("10_mars_rover")
