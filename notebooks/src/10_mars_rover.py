# %% [markdown]
# # The Mars rover: returns, policies and the Bellman equation
#
# A rover stands between a fine site that is far away and a fair one that is near. Nobody tells it
# which way is right. It is only told what each place is worth. Which way should it go? Learning to
# act from such rewards and penalties, by trying things out, is **reinforcement learning**.
#
# By the end you can work out a return, read a policy from a table of Q-values, fill in that table
# with the Bellman equation, and do all three when the wheels slip.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml import rl
from tfml.exercises import show_source
from tfml.plots import COLORS, MARKERS, slider, use_style
from tfml.plots.rl import plot_rover

use_style()

# %% [markdown]
# ## States, actions and rewards
#
# There are six **states** in a row. State 1 has the **reward** 100, state 6 has 40, and the rest
# have none. The two ends are **terminal**: the rover collects their reward and its day is over.
# Its **actions** are left and right. Each step is a tuple $(s, a, R(s), s')$.
#
# The text and pictures count states from 1, as the notes do. Python counts from 0, so state 4 is
# `start=3`.

# %%
LEFT, RIGHT = rl.MarsRover.LEFT, rl.MarsRover.RIGHT
rover = rl.MarsRover(rewards=(100, 0, 0, 0, 0, 40), start=3)

for step in rl.play(lambda s: LEFT, rover):
    print(f"in state {step.state + 1}, reward {step.reward:g}")

# %% [markdown]
# ## The return
#
# A reward today is worth more than the same reward next week. The **discount factor** $\gamma$
# says by how much:
#
# $$\text{Return} = R_1 + \gamma R_2 + \gamma^2 R_3 + \cdots$$

# %%
show_source(rl.discounted_return)

# %%
going_left, going_right = [0, 0, 0, 100], [0, 0, 40]
for gamma in 0.9, 0.5, 0.3:
    left, right = rl.discounted_return(going_left, gamma), rl.discounted_return(going_right, gamma)
    print(f"γ = {gamma}: from state 4, left returns {left:.1f} and right returns {right:.1f}")

# %% [markdown]
# A patient rover goes left, and an impatient one settles for the 40.
#
# The discount shrinks negative rewards too. So a cost that cannot be avoided is best put off, as
# with a debt that bears no interest:

# %%
print("pay now:  ", rl.discounted_return([-100, 0, 0], 0.5))
print("pay later:", rl.discounted_return([0, 0, -100], 0.5))

# %% [markdown]
# ## A policy
#
# A **policy** $\pi$ gives an action for every state: $a = \pi(s)$. The goal of reinforcement
# learning is the policy with the largest return. Here are three, with the return from each state
# at $\gamma = 0.5$.

# %%
policies = {
    "always left": [LEFT] * 6,
    "always right": [RIGHT] * 6,
    "to the nearer end": [LEFT] * 3 + [RIGHT] * 3,
}
for name, policy in policies.items():
    returns = [rl.simulate_returns(rover, policy, 0.5, s, episodes=1)[0] for s in range(6)]
    print(f"{name:>18}:", *(f"{value:7.2f}" for value in returns))

# %% [markdown]
# None of the three is best in every column. A policy needs only the present state.
# How the rover got there changes nothing that follows, and this is what makes the problem a
# **Markov decision process** (MDP).
#
# ## The state-action value function
#
# $Q(s, a)$ is the return if you start in $s$, take $a$ once, and behave optimally after that. If
# you know $Q$, the rest is easy: the best action is the one with the largest $Q(s, a)$, and that
# largest value is the best possible return.

# %%
show_source(rl.greedy_policy)

# %%
Q = rl.value_iteration(rover, gamma=0.5)
plot_rover(rover, Q, "γ = 0.5")
plt.show()

# %% [markdown]
# Take $Q(2, \text{right}) = 12.5$. The rover goes right once, thinks better of it and turns back.
# Its rewards are 0, 0, 0, 100.
#
# ## The Bellman equation
#
# A return is the reward now, plus the discounted return from the next state:
#
# $$Q(s, a) = R(s) + \gamma \max_{a'} Q(s', a')$$
#
# > **In the notes** one case is missing. A terminal state has no $s'$, so there $Q(s, a) = R(s)$.

# %%
print("Q(4, left) =", Q[3, LEFT])
print("R(4) + γ max Q(3, ·) =", rover.R[3] + 0.5 * Q[2].max())

# %% [markdown]
# $Q$ stands on both sides, so how do we find it? Guess zeros, work out the right side, and take
# that as the next guess. This is **value iteration**. `rover.P[s, a]` holds the chance of each
# $s'$, so the product with it picks out the next state.

# %%
show_source(rl.bellman_backup)

# %%
guess = np.zeros((6, 2))
for sweep in range(1, 6):
    guess = rl.bellman_backup(guess, rover.P, rover.R, 0.5, rover.terminal)
    print(f"sweep {sweep}: max Q =", *(f"{value:7.2f}" for value in guess.max(axis=1)))

# %% [markdown]
# News of each reward travels one state per sweep. State 4 hears of the 40 first, and of the 100 a
# sweep later. `rl.value_iteration` repeats these sweeps until nothing changes.
#
# ## When the wheels slip
#
# Now the rover goes the wrong way one time in ten. The same policy gives a different return each
# day, so we aim for the best average, the **expected return**:
#
# $$Q(s, a) = R(s) + \gamma \, \mathbb{E}\left[\max_{a'} Q(s', a')\right]$$
#
# The code is unchanged: the product with `P` is that expectation. Let us check it against many
# simulated days.

# %%
slippery = rl.MarsRover(misstep=0.1)
Q = rl.value_iteration(slippery, gamma=0.5)
returns = rl.simulate_returns(slippery, rl.greedy_policy(Q), 0.5, 3, 10_000, random_state=0)
print(f"Bellman: {Q[3].max():.2f}   mean of {len(returns):,} days: {returns.mean():.2f}")

days = np.arange(1, len(returns) + 1)
fig, (spread, average) = plt.subplots(1, 2, figsize=(9, 3.2))
spread.hist(returns, bins=50)
spread.set(xlabel="return from state 4", ylabel="days")
average.semilogx(days, returns.cumsum() / days, label="mean so far")
average.axhline(Q[3].max(), color=COLORS[1], linestyle="--", label="max Q(4, a)")
average.set(xlabel="days simulated", ylabel="return")
average.legend()
plt.show()

# %% [markdown]
# Most days return 12.5, and no day returns the expected value itself. Yet the mean settles on it.
#
# ## Try it
#
# At which $\gamma$ does state 5 turn round? What happens at a misstep of 0.5, and beyond?


# %%
def draw(gamma, misstep):
    rover = rl.MarsRover(misstep=misstep)
    Q = rl.value_iteration(rover, gamma)
    return plot_rover(rover, Q, f"γ = {gamma:g}, misstep = {misstep:g}")


slider(draw, gamma=(np.arange(1, 20) / 20, 0.5), misstep=(np.arange(11) / 10, 0.1))

# %% [markdown]
# The next picture answers the second question for every state at once.

# %%
missteps = np.linspace(0, 1, 21)
best = np.array([rl.value_iteration(rl.MarsRover(misstep=p), 0.9).max(axis=1) for p in missteps])
for s in range(1, 5):
    plt.plot(missteps, best[:, s], marker=MARKERS[s - 1], markersize=4, label=f"state {s + 1}")
plt.xlabel("chance of a misstep")
plt.ylabel("best expected return at γ = 0.9")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The return is lowest at 0.5, where the rover has no control at all. A rover that always slips is
# as good as one that never does: it asks for the opposite of what it wants.
#
# ## On your own data
#
# Any small problem fits in three tables: the chances `P[s, a, s']`, the rewards `R[s]`, and which
# states are terminal. Here a machine is good, worn or broken. Each week you can run it, or have it
# serviced, which takes it out of use for the next week.

# %%
states, actions = ["good", "worn", "broken", "in the workshop"], ["run", "service"]
P = [
    # run                 service
    [[0.7, 0.3, 0.0, 0], [0, 0, 0, 1]],  # good
    [[0.0, 0.6, 0.4, 0], [0, 0, 0, 1]],  # worn
    [[0.0, 0.0, 1.0, 0], [0, 0, 1, 0]],  # broken
    [[1.0, 0.0, 0.0, 0], [0, 0, 0, 1]],  # in the workshop
]
machine = rl.MDP(P, R=[10, 7, 0, -15], terminal=[False, False, True, False])

for gamma in 0.5, 0.95:
    policy = rl.greedy_policy(rl.value_iteration(machine, gamma))
    print(f"γ = {gamma}:", ", ".join(f"{states[s]}: {actions[policy[s]]}" for s in (0, 1)))

# %% [markdown]
# Only an owner who cares about the future pays for a service.
#
# Now try the [exercises](exercises/10_mars_rover.ipynb), or go on to
# [deep Q-learning](11_table_to_network.ipynb).
