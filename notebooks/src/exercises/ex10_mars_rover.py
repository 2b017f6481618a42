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
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.exercises import check, check_task, hint, progress, ready, solution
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# A rover drives right along a corridor of `n` states. With chance `stall` its wheels spin, and it
# stays where it is. In the last state a wall keeps it there in any case. Each row of the table
# holds the chances of the next state, so it must add up to 1. One row does not.


# %%
def drive_right(n, stall):
    """Return P, (n, n): P[s, s2] is the chance of going from s to s2."""
    P = np.zeros((n, n))
    for s in range(n):
        P[s, min(s + 1, n - 1)] = 1 - stall
        P[s, s] = stall
    return P


print("The rows add up to", drive_right(4, 0.1).sum(axis=1))
check_task(drive_right)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Follow the two assignments for the last state. Which cells do they write to?
#
# </details>
#
# <details><summary>The bug</summary>
#
# At the wall, both outcomes lead to the same state, and the second assignment wipes out the first.
# Their chances must add. The Bellman equation would have taken the missing 0.9 for a chance that
# the future is worth nothing.
#
# ```diff
# -        P[s, s] = stall
# +        P[s, s] += stall
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# The rover is one step from a terminal state with the reward $R$, and its own state has the
# reward 0. It keeps driving towards the goal. On each try it stalls with chance $p$, and stays
# where it is. Write the Bellman equation for the expected return $V$ of its state, and solve it for
# $V$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def stalling_value(reward, gamma, stall):
    """Return V, one number."""
    # Your formula here.


check_task(stalling_value)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# With chance $1 - p$ the next state is the goal, which is worth $R$. With chance $p$ it is the same
# state, which is worth $V$ again. So $V = 0 + \gamma\,[(1 - p) R + p V]$. Collect the terms in $V$:
#
# $$V = \frac{\gamma\,(1 - p)\,R}{1 - \gamma p}$$
#
# With $p = 0$ this is $\gamma R$, as it should be. With $\gamma = 1$ it is $R$, since a rover that
# does not mind waiting loses nothing by a stall.
#
# ```python
# def stalling_value(reward, gamma, stall):
#     return gamma * (1 - stall) * reward / (1 - gamma * stall)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A warehouse robot moves on a grid of 400 squares, with four actions. You have the map, the
# rewards, and the chance of slipping on each square. The only positive reward is at the loading
# bay. How should you find its policy?
#
# - **A.** Always take the action with the best reward on the next step.
# - **B.** Apply the Bellman equation to a table of Q until it settles.
# - **C.** Train a deep Q-network by letting the robot explore.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** On most squares, no action reaches the bay in one step, so this rule
# has nothing to go on. The return counts later rewards too, and that is what shows the way.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** The table has only 1,600 entries, and you know everything on the
# right-hand side of the equation. Value iteration finds the best policy in moments, without driving
# the robot at all.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** It could work, but it would spend many trips on estimating what you
# already know, and end with an approximation. A network is for states that are too many for a
# table.
#
# </details>

# %%
progress("10_mars_rover")
