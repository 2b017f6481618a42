# %% [markdown]
# # Exercises 12: the lunar lander
#
# You will write the two steps by which a deep Q-network learns. Then your loss teaches an agent to
# land on the moon. The [walkthrough](../12_lunar_lander.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(compute_loss)` gives one more hint on each call, and `solution(compute_loss)` shows
# an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.backend import tf
from tfml.exercises import check, check_task, hint, progress, ready, solution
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
# tfml's agent now learns by your `compute_loss`, starting from nothing. This takes under a minute.
# A mean score of 200 counts as solved, and training goes on until a trial is safely above 255.

# %%
if ready(compute_loss):
    agent = DQN(random_state=0).train("LunarLander-v3", compute_loss=compute_loss)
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# A flight log holds each step's reward, and whether that step ended its episode. In this one, the
# first flight lands, for +100, and the second crashes, for −100. Each also burns 2 points of fuel.
# But the scores say that the crash was the better flight.


# %%
def episode_scores(rewards, ended):
    """Return a list with the total reward of each episode."""
    scores, total = [], 0
    for reward, last in zip(rewards, ended, strict=True):
        if last:
            scores.append(total)
            total = 0
        total += reward
    return scores


print("Scores:", episode_scores([-1, -1, 100, -1, -1, -100], [0, 0, 1, 0, 0, 1]))
check_task(episode_scores)

# %% [markdown]
# <details><summary>Hint</summary>
#
# To which flight is the +100 added? Where does the −100 go?
#
# </details>
#
# <details><summary>The bug</summary>
#
# The score is stored before the last reward has been added, so that reward goes to the next flight.
# For the lander, the last reward is the one that tells a landing from a crash. Add it first.
#
# ```diff
# -        if last:
# -            scores.append(total)
# -            total = 0
# -        total += reward
# +        total += reward
# +        if last:
# +            scores.append(total)
# +            total = 0
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# The target takes a max over estimates, and that makes it too hopeful. Suppose that all $n$ actions
# are truly worth 0, but each estimate has its own independent error, spread evenly from $-e$ to
# $e$. Find the average of the largest estimate.
#
# Start with $n$ numbers from 0 to 1. The largest is below $t$ only if they all are, which has
# chance $t^n$. Differentiate that to get its density.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def overestimate(n, e):
    """Return the average of the largest of the n estimates."""
    # Your formula here.


check_task(overestimate)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# The density is $n t^{n-1}$, so the largest of the numbers has the mean
# $\int_0^1 t \cdot n t^{n-1}\,dt = n / (n + 1)$. An estimate is $-e + 2et$, which gives
#
# $$-e + 2e\,\frac{n}{n + 1} = e\,\frac{n - 1}{n + 1}$$
#
# With the lander's four actions, the max is too high by $0.6\,e$, though each estimate is right on
# average. Double Q-learning reduces this by letting one network choose the action and the other
# value it.
#
# ```python
# def overestimate(n, e):
#     return e * (n - 1) / (n + 1)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A team wants a real delivery drone to learn to land. It owns three drones, and a crash costs a
# week of repairs. Nobody can say what the right thrust is in each state, but the physics is well
# known. How should it go about this?
#
# - **A.** Train in a simulator with varied wind and weight, and then test with care on a drone.
# - **B.** Run deep Q-learning on the real drones.
# - **C.** Train a network by supervised learning, from the state to the right thrust.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** Crashes in a simulator are free, and the variety keeps the agent from
# relying on details that the simulator has wrong. The real tests still matter, since a policy that
# works in simulation can fail on a real machine.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** The agent learns by trying bad actions, and it starts by acting at
# random. Our lander crashes again and again before it first lands, and three drones would not last
# a morning.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** That needs examples of the right thrust, and the team has none.
# Reinforcement learning needs only a reward, which says what is wanted and not how to do it.
#
# </details>

# %% [markdown]
# The first course ends with [a project on real data](ex12_project_films.ipynb).

# %%
progress("12_lunar_lander")
