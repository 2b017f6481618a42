# %% [markdown]
# # Exercises 11: from table to network
#
# You will write three parts of a deep Q-network: how it chooses, the network itself, and how it
# remembers. Then they learn the rover's Q from experience alone. The
# [walkthrough](../11_table_to_network.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(epsilon_greedy)` gives one more hint on each call, and `solution(epsilon_greedy)`
# shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
from collections import deque

import matplotlib.pyplot as plt
import numpy as np

from tfml.autodiff import optimizer_step
from tfml.backend import keras, tf
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import COLORS, LINES, use_style
from tfml.rl import MarsRover, compute_loss, soft_update, value_iteration

use_style()

# %% [markdown]
# ## 1. The ε-greedy policy
#
# With probability $\varepsilon$, explore: pick any of the actions at random, the best included.
# Otherwise pick the $a$ with the largest $Q(s, a)$.
#
# `q_values` is (actions,). Return the action's number. Take your randomness from `rng`, a
# `np.random.Generator`. `check` counts your choices over many calls.


# %%
def epsilon_greedy(q_values, epsilon, rng):
    """Return an action, from 0 to len(q_values) - 1."""
    # Your code here.


check(epsilon_greedy)

# %% [markdown]
# ## 2. The Q-network
#
# The state goes in, and $Q(s, a)$ comes out for every action at once. Return a new Keras model
# with:
#
# - a `keras.Input` for `state_size` numbers;
# - two `Dense` layers of 64 units, with ReLU;
# - a `Dense` layer with one output for each action. Which activation suits a return?


# %%
def build_q_network(state_size, num_actions):
    """Return a new network from (batch, state_size) to (batch, num_actions)."""
    # Your code here.


check(build_q_network)

# %% [markdown]
# ## 3. The replay buffer
#
# `buffer` is a `collections.deque` with a `maxlen`. Add the tuple `(s, a, r, s2, done)` to it. When
# it is full, the oldest experience goes.
#
# An episode can stop in two ways. `terminated` means that it really ended, as in a crash.
# `truncated` means that time ran out. `done` tells the loss that `s2` has no future to count.
#
# `s` and `s2` are arrays, and the caller may write other states into them afterwards. You need not
# return anything.


# %%
def store_transition(buffer, s, a, r, s2, terminated, truncated):
    """Add one experience to the buffer."""
    # Your code here.


check(store_transition)

# %% [markdown]
# ## Your parts learn the rover's Q
#
# This is the whole DQN loop. It borrows the loss and the soft update, which are on the
# [next sheet](ex12_lunar_lander.ipynb). The network sees each state as a one-hot vector, and is
# never told the rover's rules. Value iteration, which knows them, gives the exact Q for comparison.

# %%
if ready(epsilon_greedy, build_q_network, store_transition):
    rover, gamma, rng = MarsRover(), 0.5, np.random.default_rng(0)
    q_network, target_q_network = build_q_network(6, 2), build_q_network(6, 2)
    start = [rng.normal(0, 0.1, w.shape) for w in q_network.weights]  # The same on every run.
    q_network.set_weights(start)
    target_q_network.set_weights(start)
    optimizer, buffer = keras.optimizers.Adam(0.01), deque(maxlen=1000)
    one_hot = np.eye(6, dtype=np.float32)

    @tf.function(autograph=False)
    def learn(*batch):
        def loss():
            return compute_loss(batch, gamma, q_network, target_q_network)

        optimizer_step(loss, q_network.trainable_variables, optimizer)
        soft_update(q_network, target_q_network, 0.05)
        return q_network(one_hot)

    Q = q_network(one_hot).numpy()
    for episode in range(300):
        (s, _), over = rover.reset(seed=episode), False
        while not over:
            a = int(epsilon_greedy(Q[s], max(0.3, 0.99**episode), rng))
            s2, r, terminated, truncated, _ = rover.step(a)
            store_transition(buffer, one_hot[s], a, r, one_hot[s2], terminated, truncated)
            batch = [buffer[i] for i in rng.integers(len(buffer), size=32)]
            Q = learn(*(np.float32(column) for column in zip(*batch, strict=True))).numpy()
            s, over = s2, terminated or truncated

    exact, states = value_iteration(rover, gamma), np.arange(1, 7)
    for a, (way, marker) in enumerate([("left", "<"), ("right", ">")]):
        plt.plot(states, exact[:, a], LINES[a], color=COLORS[a], label=f"exact Q(s, {way})")
        plt.scatter(states, Q[:, a], 70, COLORS[a], marker=marker, label=f"your Q(s, {way})")
    plt.xlabel("state")
    plt.ylabel("return")
    plt.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. With four actions and ε = 0.2, how often is the best one taken?**
#
# <details><summary>Answer</summary>
#
# 85% of the time: 80% on purpose, and a quarter of the 20% that explores.
#
# </details>
#
# **2. Why learn from a random sample of the buffer, and not from the latest steps?**
#
# <details><summary>Answer</summary>
#
# Steps in a row are nearly the same, so the network would fit where it is now and forget the rest.
# Sampling mixes old with new, and uses each experience many times.
#
# </details>
#
# **3. What would the agent learn if a time-out counted as done?**
#
# <details><summary>Answer</summary>
#
# That whichever state it was in when time ran out has no future. The state does not show the clock,
# so the same state would get two different targets, and its Q would be pulled towards the reward
# alone.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# ε should start at 1, and be multiplied by `decay` once after each episode, until it is down to
# `floor`. With a decay of 0.99, it takes about 300 episodes to reach 0.05. This agent stops
# exploring far sooner.


# %%
def epsilon_schedule(episodes, decay, floor):
    """Return a list with the ε of each episode."""
    epsilon, schedule = 1.0, []
    for episode in range(episodes):
        epsilon = max(floor, epsilon * decay**episode)
        schedule.append(epsilon)
    return schedule


print("Episodes above the floor:", np.sum(np.array(epsilon_schedule(500, 0.99, 0.05)) > 0.05))
check_task(epsilon_schedule)

# %% [markdown]
# <details><summary>Hint</summary>
#
# With a decay of 0.5, the list should begin 1, 0.5, 0.25, 0.125. How does it begin?
#
# </details>
#
# <details><summary>The bug</summary>
#
# The line mixes two right ways: multiplying the last ε by `decay`, and raising `decay` to the
# episode's number. Together they give the powers 0, 1, 3, 6, 10 and so on. An agent that stops
# exploring so early may never try the best action.
#
# ```diff
# -        epsilon = max(floor, epsilon * decay**episode)
# +        epsilon = max(floor, decay**episode)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# A full replay buffer holds the latest $N$ experiences, and gets a new one on each step. Every $k$
# steps, the agent draws a mini-batch of $B$ from it, at random. How many times is one experience
# drawn, on average, before it leaves the buffer? You may assume that $k$ divides $N$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def times_replayed(capacity, batch_size, learn_every):
    """Return the average number of times that one experience is drawn."""
    # Your formula here.


check_task(times_replayed)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# An experience stays for $N$ steps, and in that time $N / k$ mini-batches are drawn. Each makes $B$
# draws, and each draw picks this experience with chance $1 / N$. So the average is
#
# $$\frac{N}{k} \cdot B \cdot \frac{1}{N} = \frac{B}{k}$$
#
# The capacity cancels. A larger buffer does not use an experience more often. It spreads the same
# uses over a longer time, among more varied company.
#
# ```python
# def times_replayed(capacity, batch_size, learn_every):
#     return batch_size / learn_every
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A controller for a greenhouse reads eight continuous sensors, and chooses one of five settings.
# You have a simulator to practise on, but no table of its probabilities. How should Q be stored?
#
# - **A.** In a table, with each sensor cut into 20 ranges.
# - **B.** In a network that takes a state and an action, and gives one number.
# - **C.** In a network that takes a state, and gives five numbers.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** That makes 20⁸ states, which is over 25 billion. Hardly any would be
# visited twice, and a table learns nothing about a state from its neighbours.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** This works, and is the lecture's first design. But every choice, and
# every max in a target, needs five runs of the network.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** A network carries what it learns over to similar states, and a single
# run gives Q for all the actions. This design needs a short, fixed list of actions, as there is
# here.
#
# </details>

# %%
progress("11_table_to_network")
