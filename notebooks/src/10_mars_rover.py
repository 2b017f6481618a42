# %% [markdown]
# # The Mars rover: returns, policies and the Bellman equation
#
# A rover on Mars stands between two sites. The one on its left is very interesting, but far away.
# The one on its right is less interesting, but near. Nobody tells the rover which way to drive. It
# is only told what each place is worth. Which way should it go?
#
# Learning to act from such rewards and penalties is called **reinforcement learning**. It differs
# from supervised learning, where every example comes with the right answer. For a helicopter or a
# walking robot nobody knows the right action at every moment, but it is easy to say whether things
# went well.
#
# **Before you start.** You need powers such as $0.5^3$, averages, and NumPy's arrays. This chapter
# needs none of the earlier ones. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - work out the return of a journey,
# - read the best policy from a table of Q-values,
# - fill in that table with the Bellman equation,
# - and do all three when the wheels slip.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml import rl
from tfml.exercises import show_source
from tfml.plots import COLORS, MARKERS, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.rl import plot_rover

use_style()

# %% [markdown]
# ## States, actions and rewards
#
# The one who decides is called the **agent**, and everything else is its **environment**. They take
# turns. The agent sees its situation, which is the **state** $s$, and chooses an **action** $a$.
# The environment pays it a **reward** $R(s)$, a number that says how good that state is, and moves
# it to the next state $s'$, which is read as "s prime".

# %%
# Picture: The agent sends an action to the environment, which answers with a reward and a state.
ax = board(7, 2.1)
agent_box = draw_box(ax, 1.2, 1.05, "agent\n(the rover)")
world_box = draw_box(ax, 5.8, 1.05, "environment\n(Mars)", COLORS[1])
draw_arrow(ax, agent_box, world_box, "action $a$", bend=-0.3)
draw_arrow(ax, world_box, agent_box, "reward $R(s)$ and next state $s'$", bend=-0.3)
plt.show()

# %% [markdown]
# The rover's world has six states in a row, and its two actions are left and right.
#
# | State $s$ | 1 | 2 | 3 | 4 | 5 | 6 |
# | --- | --- | --- | --- | --- | --- | --- |
# | Reward $R(s)$ | 100 | 0 | 0 | 0 | 0 | 40 |
#
# The two ends are **terminal states**: the rover collects their reward, and then its day is over.
# One such day, from the start to the end, is an **episode**.
#
# Let us start in state 4 and always go left. The first step is
# $(s, a, R(s), s') = (4, \text{left}, 0, 3)$. Notice that the reward belongs to the state that the
# rover is *in*, and not to the one that it is going to.
#
# The text and the pictures count states from 1, as the notes do. Python counts from 0, so in the
# code state 4 is `3`.

# %%
LEFT, RIGHT = 0, 1
rover = rl.MarsRover(rewards=(100, 0, 0, 0, 0, 40), start=3)


def always_left(state):
    return LEFT


for step in rl.play(always_left, rover):  # play runs one episode.
    print(f"in state {step.state + 1}, reward {step.reward:g}")

# %% [markdown]
# ## The return
#
# Going left gives the rewards 0, 0, 0, 100, and going right gives 0, 0, 40. The first has the
# larger sum, but it takes longer. Would you walk for half an hour to pick up 10 dollars, if 5
# dollars lay at your feet?
#
# To compare two journeys, we count a reward for less the longer we must wait for it. The
# **discount factor** $\gamma$ (gamma) is a number between 0 and 1, and each step of waiting
# multiplies a reward by $\gamma$. The sum of the discounted rewards is the **return**:
#
# $$
# \text{Return} = R_1 + \gamma R_2 + \gamma^2 R_3 + \gamma^3 R_4 + \cdots
# $$
#
# Here $R_1$ is the reward of the first step, which counts in full, $R_2$ is that of the second, and
# so on. With $\gamma = 0.5$, the two journeys from state 4 have these returns:
#
# - left: $0 + 0.5 \times 0 + 0.25 \times 0 + 0.125 \times 100 = 12.5$
# - right: $0 + 0.5 \times 0 + 0.25 \times 40 = 10$
#
# This is the function that tfml runs.

# %%
show_source(rl.discounted_return)

# %% [markdown]
# For four rewards, `t` is the array `[0, 1, 2, 3]`. NumPy works on every element at once, so
# `gamma**t` is $[1, \gamma, \gamma^2, \gamma^3]$. Each of these multiplies its own reward, and
# `np.sum` adds up the products. Let us check our sums, and try two other discount factors.

# %%
for gamma in 0.9, 0.5, 0.3:
    left = rl.discounted_return([0, 0, 0, 100], gamma)
    right = rl.discounted_return([0, 0, 40], gamma)
    print(f"γ = {gamma}: from state 4, left returns {left:.1f} and right returns {right:.1f}")

# %%
# Picture: What a reward of 100 is worth falls with each step of waiting, fastest for a small γ.
waits = np.arange(11)
for gamma, marker in zip([0.9, 0.5, 0.3], MARKERS, strict=False):
    plt.plot(waits, 100 * gamma**waits, marker=marker, label=f"γ = {gamma}")
plt.xlabel("steps until the reward comes")
plt.ylabel("what a reward of 100 adds to the return")
plt.legend()
plt.show()

# %% [markdown]
# So $\gamma$ measures patience. At 0.9 a reward keeps much of its worth for many steps, and the
# rover goes left. At 0.3 the extra step costs too much, and it settles for the 40. Real tasks use
# values such as 0.9 or 0.99. We mostly use 0.5 here, because it makes the sums easy.
#
# A penalty is a negative reward, and the discount shrinks it too. So an agent puts off a cost that
# it cannot avoid, just as you would put off a bill that bears no interest.

# %%
print("pay 100 now:            ", rl.discounted_return([-100, 0, 0], 0.5))
print("pay 100 two steps later:", rl.discounted_return([0, 0, -100], 0.5))

# %% [markdown]
# ## A policy
#
# A **policy** is a rule that gives an action for every state. It is written $\pi$ (pi), which here
# has nothing to do with 3.14:
#
# $$
# a = \pi(s)
# $$
#
# The goal of reinforcement learning is to find the policy with the largest return. For the rover a
# policy is just a list of six actions, of which those at the two ends make no difference. Here are
# three policies, with the return that each earns from every starting state, at $\gamma = 0.5$.

# %%
policies = {
    "always left": [LEFT, LEFT, LEFT, LEFT, LEFT, LEFT],
    "always right": [RIGHT, RIGHT, RIGHT, RIGHT, RIGHT, RIGHT],
    "to the nearer end": [LEFT, LEFT, LEFT, RIGHT, RIGHT, RIGHT],
}
state_names = [f"state {number}" for number in range(1, 7)]

policy_returns = pd.DataFrame(index=list(policies), columns=state_names, dtype=float)
for name, policy in policies.items():
    for start in range(6):
        rewards = [step.reward for step in rl.play(policy, rl.MarsRover(start=start))]
        policy_returns.loc[name, state_names[start]] = rl.discounted_return(rewards, 0.5)
policy_returns

# %% [markdown]
# State 4 shows the 12.5 and the 10 that we worked out. None of the three policies is best in every
# column: "always left" is poor from state 5, and the other two lose from state 4. Four of our
# states offer a choice of two actions, so there are $2^4 = 16$ policies. We could try them all, but
# a task with 100 states and two actions has $2^{100}$ of them. We need a better way.
#
# Notice that a policy looks only at the present state. That is enough, because what happens next
# depends on where the rover is and what it does, and not on how it got there. A problem of this
# kind is called a **Markov decision process**, or MDP.
#
# ## The state-action value function
#
# The better way starts by giving a score to each action in each state. The
# **state-action value function** $Q(s, a)$ is the return that you get if you
#
# 1. start in the state $s$,
# 2. take the action $a$, once,
# 3. and behave as well as possible after that.
#
# The action $a$ may be a foolish one. $Q$ just reports what would come of it. Take state 2, with
# $\gamma = 0.5$.
#
# - Going left gives the rewards 0, 100. So $Q(2, \text{left}) = 0.5 \times 100 = 50$.
# - Going right leads to state 3, where the best thing is to turn back. The rover visits the states
#   2, 3, 2, 1, with the rewards 0, 0, 0, 100. So $Q(2, \text{right}) = 0.5^3 \times 100 = 12.5$.
#
# The definition may seem circular, since it needs the best behaviour, which is what we are looking
# for. The next section gets round that. For now we let `rl.value_iteration` work out the whole
# table, which has a row for each state and a column for each action.

# %%
Q = rl.value_iteration(rover, gamma=0.5)
pd.DataFrame(Q, index=state_names, columns=["left", "right"])  # Q itself is a plain array.

# %% [markdown]
# The second row holds our 50 and 12.5. Once we have this table, the rest is easy. The best possible
# return from a state is the largest number in its row, written $\max_a Q(s, a)$. The best action is
# the one that gives that number, written with "argmax":
#
# $$
# \pi(s) = \arg\max_a Q(s, a)
# $$
#
# A policy that always takes the action with the largest $Q$ is called **greedy**.

# %%
show_source(rl.greedy_policy)

# %% [markdown]
# `axis=1` makes NumPy look along each row. `np.max` would give the row's largest number, and
# `np.argmax` gives its position, which is 0 for left and 1 for right.

# %%
print("best action in states 2 to 5:", rl.greedy_policy(Q)[1:5])

# %%
# Picture: The six states with their Q-values; the best action is left, except in state 5.
plot_rover(rover, Q, "γ = 0.5")
plt.show()

# %% [markdown]
# Each box shows a state's two Q-values, with the larger in bold and an arrow for the best action.
# The best policy goes left from states 2, 3 and 4, and right from state 5. It is none of the three
# that we tried, and it matches the best of them in every column.
#
# ## The Bellman equation
#
# How do we find $Q$? Look at the return again, and take a factor $\gamma$ out of all but the first
# reward:
#
# $$
# R_1 + \gamma R_2 + \gamma^2 R_3 + \cdots = R_1 + \gamma \, (R_2 + \gamma R_3 + \cdots)
# $$
#
# The part in brackets is itself a return: the one that starts from the next state. If we behave as
# well as possible from there, it is the largest Q-value of that state. This gives the **Bellman
# equation**:
#
# $$
# Q(s, a) = R(s) + \gamma \max_{a'} Q(s', a')
# $$
#
# Here $s$ is the present state, $a$ is the action, and $R(s)$ is the reward now. The action leads
# to the state $s'$, and $a'$ runs through the actions that can be taken there. In words: an action
# is worth what you get now, plus the discounted worth of the place that it takes you to.
#
# > **In the notes** one case is missing. A terminal state has no $s'$, so there $Q(s, a) = R(s)$.
#
# Let us try it for going left from state 4. That leads to state 3, whose Q-values are 25 and 6.25:
#
# $$
# Q(4, \text{left}) = R(4) + 0.5 \times \max(25,\ 6.25) = 0 + 12.5 = 12.5
# $$

# %%
# Picture: Going left from state 4 is worth its reward plus half of the best Q-value of state 3.
ax = board(8, 2.3)
now = draw_box(ax, 1.0, 1.15, "$s$ = state 4\n$R(4) = 0$")
then = draw_box(ax, 3.6, 1.15, "$s'$ = state 3")
larger = draw_box(ax, 6.7, 1.85, "$Q(3$, left$) = 25$\nthe larger, so it counts", COLORS[1])
smaller = draw_box(ax, 6.7, 0.45, "$Q(3$, right$) = 6.25$", "grey")
draw_arrow(ax, now, then, "$a$ = left")
draw_arrow(ax, then, larger, "$a'$ = left")
draw_arrow(ax, then, smaller, "$a'$ = right")
plt.show()

# %%
print("Q(4, left)            =", Q[3, LEFT])
print("R(4) + γ max Q(3, a') =", rover.R[3] + 0.5 * Q[2].max())

# %% [markdown]
# ### Solving the equation
#
# $Q$ stands on both sides of the equation, so we cannot simply work it out. But we can improve a
# guess. Start with a table of zeros, put it into the right side, and take the result as the next
# guess. One such pass over the table is a **sweep**. Repeating sweeps until nothing changes is
# called **value iteration**. The notes do not name this method, but the next two chapters build on
# it.
#
# The code must know where each action leads. `rover.P[s, a]` holds six chances, one for each next
# state. Going left from state 4 is certain to lead to state 3:

# %%
print(rover.P[3, LEFT])

# %%
show_source(rl.bellman_backup)

# %% [markdown]
# This function makes one sweep, for all states and actions at once.
#
# - `best` is $\max_{a'} Q(s', a')$ for each of the six states.
# - `P @ best` multiplies each list of six chances by those six values, and adds up the products.
#   With the chances above, that picks out the value of state 3.
# - `future[terminal] = 0` says that nothing follows a terminal state.
# - `reward` is one column, and `future` has two. NumPy adds the one column to each of the two,
#   which is called **broadcasting**.
#
# By hand, the first sweep finds only the rewards themselves, 100 and 40. The second gives half of
# each to its neighbour: 50 to state 2, and 20 to state 5. The table shows each state's larger
# Q-value after each of five sweeps.

# %%
guess = np.zeros((6, 2))
best_values = {}
for sweep in range(1, 6):
    guess = rl.bellman_backup(guess, rover.P, rover.R, 0.5, rover.terminal)
    best_values[f"sweep {sweep}"] = guess.max(axis=1)

pd.DataFrame(best_values, index=state_names).T  # .T turns the table, so that a row is a sweep.

# %% [markdown]
# News of each reward travels one state per sweep. State 4 hears of the 40 in sweep 3, and is then
# worth 10. It hears of the 100 in sweep 4, and changes its mind. After that the best values stay as
# they are.
#
# This works from any first guess, as long as $\gamma$ is below 1. A sweep uses the old guess only
# after multiplying it by $\gamma$, so at $\gamma = 0.5$ each sweep at least halves the largest
# error. `rl.value_iteration`, which gave us the table of Q-values, repeats these sweeps for us.
#
# ## When the wheels slip
#
# Real machines do not always do as they are told. Suppose that one time in ten the rover slips, and
# moves the opposite way. We call that a misstep. An environment in which chance plays a part is
# **stochastic**.

# %%
slippery = rl.MarsRover(misstep=0.1, start=3)
print("chances after going left from state 4:", slippery.P[3, LEFT])
for day in range(5):
    visited = [step.state + 1 for step in rl.play(always_left, slippery, seed=day)]
    print(f"day {day + 1}: the rover visits", *visited)

# %% [markdown]
# The same policy now makes different journeys on different days, and so earns different returns. We
# therefore aim for the best average over many days, which is the **expected return**. The symbol
# $\mathbb{E}$ stands for that average:
#
# $$
# \text{Expected return} = \mathbb{E}\left[R_1 + \gamma R_2 + \gamma^2 R_3 + \cdots\right]
# $$
#
# In the Bellman equation the next state $s'$ is now uncertain, so we average over it:
#
# $$
# Q(s, a) = R(s) + \gamma \, \mathbb{E}\left[\max_{a'} Q(s', a')\right]
# $$
#
# To take this average, multiply the value of each next state by its chance, and add up. That is
# just what `P @ best` does, so the code needs no change.

# %%
Q_slippery = rl.value_iteration(slippery, gamma=0.5)

# %%
# Picture: The Q-values of the slipping rover; the arrows are as before, and the best values lower.
plot_rover(slippery, Q_slippery, "γ = 0.5, with a misstep one time in ten")
plt.show()

# %% [markdown]
# Let us check one entry by hand. Going left from state 4 reaches state 3, which is worth 21.25,
# with the chance 0.9. It reaches state 5, which is worth 18.52, with the chance 0.1. So
#
# $$
# Q(4, \text{left}) = 0 + 0.5 \times (0.9 \times 21.25 + 0.1 \times 18.52) = 10.49
# $$
#
# That is less than the 12.5 of a rover that never slips. Is it really the average return? We can
# send the rover out from state 4 on 100,000 days, with the best policy, and see.

# %%
best_policy = rl.greedy_policy(Q_slippery)
returns = rl.simulate_returns(slippery, best_policy, 0.5, start=3, episodes=100_000, random_state=0)
print(f"the Bellman equation:  {Q_slippery[3, LEFT]:.2f}")
print(f"mean of 100,000 days:  {returns.mean():.2f}")
print(f"days that return 12.5: {np.mean(returns == 12.5):.0%}")

# %%
# Picture: Most days return 12.5 and the rest less, and their running mean settles on the Q-value.
days = np.arange(1, len(returns) + 1)
fig, (spread, average) = plt.subplots(1, 2, figsize=(9, 3.2))
spread.hist(returns, bins=50)
spread.set(xlabel="return from state 4", ylabel="days")
average.semilogx(days, returns.cumsum() / days, label="mean so far")
average.axhline(Q_slippery[3, LEFT], color=COLORS[1], linestyle="--", label="Q(4, left)")
average.set(xlabel="days simulated", ylabel="return")
average.legend()
plt.show()

# %% [markdown]
# On most days the rover makes its three moves without a slip, which has the chance
# $0.9^3 \approx 0.73$, and returns 12.5. No day returns 10.49 itself. Yet the mean of many days
# settles there, as the right-hand picture shows.
#
# ## Try it
#
# If you are running this notebook, move the sliders and watch the arrows. With the misstep at 0, at
# which $\gamma$ does state 5 turn round? What happens at a misstep of 0.5, and beyond it?


# %%
# Picture: The rover's Q-values and best actions, with sliders for γ and the chance of a misstep.
def draw_rover(gamma, misstep):
    world = rl.MarsRover(misstep=misstep)
    table = rl.value_iteration(world, gamma)
    return plot_rover(world, table, f"γ = {gamma:g}, misstep = {misstep:g}")


slider(draw_rover, gamma=(np.arange(1, 20) / 20, 0.5), misstep=(np.arange(11) / 10, 0.1))

# %% [markdown]
# With no slipping, state 5 chooses between $100 \gamma^4$ on the left and $40 \gamma$ on the right.
# Left wins once $\gamma^3$ is above 0.4, which is from about $\gamma = 0.74$. The next picture
# answers the second question for every state at once, with $\gamma = 0.9$.

# %%
# Picture: Each state's best expected return is lowest at a misstep of 0.5, and rises again beyond.
missteps = np.linspace(0, 1, 21)
best = np.array([rl.value_iteration(rl.MarsRover(misstep=p), 0.9).max(axis=1) for p in missteps])
for s in range(1, 5):
    plt.plot(missteps, best[:, s], marker=MARKERS[s - 1], markersize=4, label=f"state {s + 1}")
plt.xlabel("chance of a misstep")
plt.ylabel("best expected return at γ = 0.9")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The return is lowest at 0.5, where the rover has no control at all. A rover that always slips does
# as well as one that never does, because it can ask for the opposite of what it wants.
#
# ## On your own data
#
# Any small problem fits into three tables: the chances `P[s, a, s']`, the rewards `R[s]`, and a
# list of which states are terminal. Here a machine is good, worn, broken or in the workshop. A good
# machine earns 10 a week and a worn one 7, but a worn one may break beyond repair. Each week you
# can run it, or send it for a service, which costs 15 and takes the next week.

# %%
states, actions = ["good", "worn", "broken", "in the workshop"], ["run", "service"]
# Each list of four holds the chances of next week's states, in the order above.
P = [
    # run                 service
    [[0.7, 0.3, 0.0, 0], [0, 0, 0, 1]],  # good
    [[0.0, 0.6, 0.4, 0], [0, 0, 0, 1]],  # worn
    [[0.0, 0.0, 1.0, 0], [0, 0, 1, 0]],  # broken
    [[1.0, 0.0, 0.0, 0], [0, 0, 0, 1]],  # in the workshop
]
machine = rl.MDP(P, R=[10, 7, 0, -15], terminal=[False, False, True, False])

for gamma in 0.5, 0.95:
    plan = rl.greedy_policy(rl.value_iteration(machine, gamma))
    print(f"γ = {gamma}: if it is good, {actions[plan[0]]}; if it is worn, {actions[plan[1]]}")

# %% [markdown]
# Only an owner who cares about the future pays for a service. To solve a problem of your own,
# change the three tables.
#
# ## Summary
#
# - An agent in a state $s$ takes an action $a$, gets the reward $R(s)$, and moves to a state $s'$.
# - The return is the sum of the rewards, each multiplied by $\gamma$ once for every step of
#   waiting.
# - A policy gives an action for every state, and we want the one with the largest return.
# - $Q(s, a)$ is the return from taking $a$ in $s$ and behaving as well as possible afterwards. The
#   best policy takes the action with the largest $Q$.
# - The Bellman equation says that $Q(s, a)$ is the reward now plus $\gamma$ times the best Q-value
#   of the next state. Applying it again and again turns a table of zeros into the right table.
# - In a stochastic environment we maximise the expected return, and the Bellman equation averages
#   over the next state.
#
# ## Check yourself
#
# **1.** With $\gamma = 0.5$ and no slipping, what is $Q(5, \text{left})$? Work it out both from the
# rewards along the way and from the Bellman equation.
#
# <details><summary>Answer</summary>
#
# The rover goes to state 4, where left is best. Its rewards are 0, 0, 0, 0, 100, so the return is
# $0.5^4 \times 100 = 6.25$. The Bellman equation gives $0 + 0.5 \times \max(12.5,\ 10) = 6.25$ too.
#
# </details>
#
# **2.** With no slipping, at which $\gamma$ are left and right equally good from state 4?
#
# <details><summary>Answer</summary>
#
# Driving to the left end returns $100 \gamma^3$, and driving to the right end $40 \gamma^2$. They
# are equal when $100 \gamma = 40$, so at $\gamma = 0.4$. A more patient rover goes left.
#
# </details>
#
# **3.** Slipping lowered $Q(2, \text{left})$ from 50 to 46.06, but it raised $Q(2, \text{right})$
# from 12.5 to 14.56. How can slipping help?
#
# <details><summary>Answer</summary>
#
# Going right from state 2 is a mistake. One time in ten a slip undoes the mistake, and takes the
# rover straight to the 100.
#
# </details>
#
# **4.** With $\gamma = 1$ and no slipping, what are the two Q-values of state 3? Why is that
# awkward?
#
# <details><summary>Answer</summary>
#
# Both are 100. With no discount a detour costs nothing, so the rover can go right and still collect
# the full 100 later. The table then gives it no reason to hurry, and a rover that broke its ties
# badly could pace up and down for ever.
#
# </details>
#
# **5.** Suppose that the rover's battery lasts for only three moves. Is its position still enough
# to make this a Markov decision process?
#
# <details><summary>Answer</summary>
#
# No. What can happen next now depends on how many moves it has already made, and the position does
# not tell us that. The cure is to put the charge that is left into the state.
#
# </details>
#
# ## Further reading
#
# - Richard Sutton and Andrew Barto, *Reinforcement Learning: An Introduction*, second edition,
#   2018. Chapter 3 covers returns and Markov decision processes, and chapter 4 value iteration.
#   They count a reward as arriving with the next state, so their formulas differ slightly.
# - Stuart Russell and Peter Norvig, *Artificial Intelligence: A Modern Approach*, third edition,
#   2010. The chapter "Making Complex Decisions" solves a slippery grid, and writes $R(s)$ as we do.
#
# ## Next
#
# Write these functions yourself in the [exercises](exercises/ex10_mars_rover.ipynb). Then go on to
# [11: From table to network](11_table_to_network.ipynb), where the agent is given no table of
# chances, and must learn from experience.
