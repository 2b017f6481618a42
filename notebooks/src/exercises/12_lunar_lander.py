# %% [markdown]
# # Exercises 12: the lunar lander
#
# You will write the two steps by which a deep Q-network learns. Then your loss teaches an agent to
# land on the moon. The [walkthrough](../12_lunar_lander.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(compute_loss)` gives one more hint on each call, and `solution(compute_loss)` shows
# an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.backend import tf
from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import COLORS, GREY, use_style
from tfml.rl import DQN, build_q_network, evaluate, make_env, play

use_style()

# %% [markdown]
# ## 1. The loss
#
# $$y = \begin{cases} R(s) & \text{if the episode ended} \\
# R(s) + \gamma \max_{a'} \hat Q(s', a') & \text{otherwise} \end{cases}
# \qquad \text{loss} = \text{the mean of } \left(y - Q(s, a)\right)^2$$
#
# $Q$ is `q_network`, and $\hat Q$ is `target_q_network`. Each takes states, and gives (batch,
# actions). `experiences` is a tuple of five float32 tensors:
#
# - `states`, (batch, state_size);
# - `actions`, (batch,): the numbers of the actions taken, as floats;
# - `rewards`, (batch,);
# - `next_states`, (batch, state_size);
# - `done`, (batch,): 1 where the episode ended, and otherwise 0.
#
# Use TensorFlow operations, as `check` tests the gradient too. To pick one entry from each row, see
# `tf.one_hot`, or `tf.gather` with `batch_dims=1`. When `check` shows an input, each network is one
# linear layer: $Q(s)$ is `s @ q_weights`.


# %%
def compute_loss(experiences, gamma, q_network, target_q_network):
    """Return the mean squared error of Q(s, a), as a tensor."""
    # Your code here.


check(compute_loss)

# %% [markdown]
# ## 2. The soft update
#
# $$\hat w \leftarrow \tau\, w + (1 - \tau)\, \hat w$$
#
# Do this for every weight $\hat w$ of the target network, where $w$ is the same weight of the
# Q-network. A Keras model lists its Variables in `.weights`. You need not return anything.


# %%
def soft_update(q_network, target_q_network, tau):
    """Move the target network a little towards the Q-network."""
    # Your code here.


check(soft_update)

# %% [markdown]
# ## Your soft update steadies the target
#
# Here the Q-network's weights jump about, as they do under noisy mini-batches. Halfway through,
# they really change. Watch one weight of the target network follow.

# %%
if ready(soft_update):
    noisy = (np.arange(300) >= 150) + np.random.default_rng(0).normal(0, 0.3, 300)
    plt.plot(noisy, ".", color=GREY, label="Q-network")
    for tau, line in (0.2, "-"), (0.02, "--"):
        q_network, target = (build_q_network(1, 1, hidden=()) for _ in range(2))
        target.set_weights([np.zeros((1, 1)), np.zeros(1)])
        path = []
        for value in noisy:
            q_network.set_weights([np.zeros((1, 1)), np.array([value])])
            soft_update(q_network, target, tau)
            path.append(target.get_weights()[1][0])
        plt.plot(path, line, label=f"target network, τ = {tau}")
    plt.xlabel("updates")
    plt.ylabel("the weight's value")
    plt.legend()
    plt.show()

# %% [markdown]
# ## Your loss lands the lander
#
# tfml's agent now learns by your `compute_loss`, starting from nothing. This takes a minute or two.
# A mean score of 200 counts as solved, and training goes on until a trial is safely above 255.

# %%
if ready(compute_loss):
    agent = DQN(random_state=114).train("LunarLander-v3", compute_loss=compute_loss)
    print(f"Score on new episodes: {evaluate(agent, 'LunarLander-v3')}")

    fig, (curve, sky) = plt.subplots(1, 2, figsize=(9, 3.6))
    scores = agent.history_["score"]
    curve.plot(scores, ".", color=GREY, label="one episode")
    curve.plot(scores.rolling(20).mean(), label="mean of 20")
    curve.set(xlabel="training episode", ylabel="score")
    curve.legend()
    with make_env("LunarLander-v3") as moon:
        for seed in range(8):
            flight = np.array([step.state for step in play(agent, moon, seed)])
            sky.plot(flight[:, 0], flight[:, 1], color=COLORS[0], linewidth=1)
    sky.plot([-0.2, 0.2], [0, 0], color=COLORS[1], linewidth=5, label="landing pad", zorder=0)
    sky.set(xlabel="x (the screen runs from -1 to 1)", ylabel="height y", xlim=(-0.7, 0.7))
    sky.set_title("Eight flights after training")
    sky.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. Why take y from a second network?**
#
# <details><summary>Answer</summary>
#
# Otherwise each step that moves Q(s, a) also moves the target that it is chasing, and errors can
# feed on themselves. The target network changes slowly, so for a while the task is plain
# regression.
#
# </details>
#
# **2. The score is rising, and so is the loss. Is something wrong?**
#
# <details><summary>Answer</summary>
#
# Not necessarily. The targets change as the agent improves and reaches new states, with larger
# returns. Judge an agent by its score, on new episodes.
#
# </details>
#
# **3. With τ = 0.01, how many updates until the target network is halfway to a Q-network that
# stands still?**
#
# <details><summary>Answer</summary>
#
# Each update leaves 0.99 of the gap, and 0.99⁶⁹ ≈ 0.5. So about 69.
#
# </details>

# %%
progress("12_lunar_lander")
