# %% [markdown]
# # The lunar lander
#
# A lander is falling towards the moon. It has three engines, and no idea what they do. Can it teach
# itself to land, from rewards alone?
#
# By the end you can read the whole algorithm, train a deep Q-network in under a minute, read its
# learning curve, look at what it expects during a landing, and see where it fails.

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Image, display

from tfml import rl
from tfml.autodiff import optimizer_step
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.rl import LANDER_ACTIONS, flight_gif, plot_training

use_style()

# %% [markdown]
# ## State, actions and rewards
#
# The state is $s = (x, y, \dot{x}, \dot{y}, \theta, \dot{\theta}, l, r)$: position, velocity, tilt,
# spin, and whether each leg is on the ground. The pad is at $(0, 0)$.

# %%
env = rl.make_env("LunarLander-v3")
state, _ = env.reset(seed=0)
names = ["x", "y", "x speed", "y speed", "tilt", "spin", "left leg", "right leg"]
for name, value in zip(names, state, strict=True):
    print(f"{name:>9}: {value:6.2f}")

# %% [markdown]
# There are four actions. Let us hold each one for ten steps, and see how the speed changes.

# %%
for action, name in enumerate(LANDER_ACTIONS):
    steps = list(rl.play(lambda _, action=action: action, env, seed=0))
    change = steps[10].state - steps[0].state
    print(f"{action} {name:>11}: x speed {change[2]:+.2f}, y speed {change[3]:+.2f}")

# %% [markdown]
# > **In the notes** the two side engines are listed the other way round. Here action 1 pushes left,
# > and action 3 pushes right.
#
# The reward says *what* we want, and nothing about *how*:
#
# | Event | Reward |
# | --- | --- |
# | Getting nearer the pad, slower, or more level | 100 to 140 over a whole descent |
# | Getting further, faster, or more tilted | as much again, taken away |
# | Coming to rest | +100 |
# | Crashing, or leaving the picture | −100 |
# | A leg on the ground | +10 |
# | Main engine | −0.3 a step |
# | Side engine | −0.03 a step |
#
# The goal is the policy $a = \pi(s)$ with the largest return, which the notes discount by
# $\gamma = 0.985$. An episode's **score** is the plain sum of its rewards. A mean of 200 is the
# usual pass mark.

# %%
rng = np.random.default_rng(0)


def at_random(state):
    return rng.integers(4)


print("random actions:", rl.evaluate(at_random, env))

# %% [markdown]
# ## The algorithm, from top to bottom
#
# The notes start with a random network as a guess of $Q$, and then repeat these steps:
#
# 1. **Act.** Take the best action by the current guess, or a random one with probability ε.
# 2. **Store** the experience $(s, a, R(s), s')$ in the replay buffer.
# 3. **Sample** a mini-batch of experiences from the buffer.
# 4. **Measure the loss**, which is how far $Q(s, a)$ is from
#    $y = R(s) + \gamma \max_{a'} \hat{Q}(s', a')$.
# 5. **Take one step of Adam**, so that $Q(s, a)$ moves towards $y$.
# 6. **Soft update.** Move the target network $\hat{Q}$ a little towards $Q$.
#
# Each step is one line of the loop below. `partial` fills in the arguments of `compute_loss`, so
# that `optimizer_step` can call it under a gradient tape.

# %%
show_source(rl.deep_q_learning)

# %% [markdown]
# Here are steps 4, 5 and 6 in full.

# %%
show_source(rl.compute_loss, optimizer_step, rl.soft_update)

# %% [markdown]
# This loop runs one line at a time, which makes it easy to follow but slow. So let us watch it on a
# shorter task than landing. A cart must keep a pole upright, and it earns 1 for each step that it
# does. The task is easy enough to take larger steps than the notes do.

# %%
cart, q_network = rl.make_env("CartPole-v1"), rl.build_q_network(4, 2, random_state=0)
quick = {"alpha": 0.005, "tau": 0.1, "batch_size": 128, "learn_every": 4, "epsilon_decay": 0.97}
scores = list(rl.deep_q_learning(cart, q_network, rl.ReplayBuffer(10_000), 50, rng=0, **quick))
print(f"mean score: {np.mean(scores[:10]):.0f} at first, and {np.mean(scores[-10:]):.0f} at last")

plt.plot(range(1, 51), scores, "o")
plt.xlabel("episode")
plt.ylabel("steps for which the pole stayed up")
plt.show()

# %% [markdown]
# For a while nothing seems to happen, because $Q$ is still a poor guess. Then the pole stays up
# several times as long as it did at first.
#
# ## Training
#
# Landing takes far more experience, so we turn to `rl.DQN`. It takes the same six steps, compiles
# the last three, and makes a few additions that we come to below.
#
# `rl.DQN().train("LunarLander-v3")` is all that it takes. Here we use `training`, which hands back
# each episode as it ends, so that the curve is drawn live. You can interrupt the cell: the agent
# keeps what it has learned, and `agent.train(env)` goes on from there.

# %%
agent = rl.DQN(random_state=0)
fig, ax = plt.subplots()
plt.close(fig)
picture = display(fig, display_id=True)


def redraw():
    ax.clear()
    plot_training(agent, ax)
    picture.update(fig)


for number, _ in enumerate(agent.training(env)):
    if number % 25 == 0:
        redraw()
redraw()
print(f"{agent.stopped_by_} after {agent.steps_:,} steps and {len(agent.history_)} episodes")

# %% [markdown]
# The squares are **trials**: now and then the agent flies some episodes with no random actions.
# Training keeps the best policy, and stops when a trial is safely above 255.
#
# The length of the episodes tells the story better than the score does.

# %%
history = agent.history_
fig, (top, bottom) = plt.subplots(2, sharex=True, height_ratios=(2, 1))
top.plot(history["step"], history["length"], ".", markersize=4)
top.set(ylabel="episode length (steps)")
bottom.plot(history["step"], history["epsilon"], color=COLORS[1])
bottom.set(xlabel="steps of training", ylabel="ε", ylim=(0, 1.05))
bottom.xaxis.set_major_formatter("{x:,.0f}")
plt.show()

# %% [markdown]
# First come short episodes: it crashes. Then it learns that crashing is bad, and stays up until the
# time runs out at 1,000 steps. Only later does it find that landing pays, and then that a brisk
# landing saves fuel.
#
# ## How good is it?
#
# Training scores are too low, because some actions are random. Trial scores tend to be too high,
# because we stop at a good one. The fair measure is the greedy policy on episodes that played no
# part in either, and `evaluate` uses such seeds.

# %%
calm = rl.evaluate(agent, env)
print("last 100 training episodes:", round(history["score"].tail(100).mean(), 1))
print("the last trial:            ", round(agent.validations_["score"].iloc[-1], 1))
print("new episodes:              ", calm)

# %%
Image(flight_gif({"before": at_random, "after": agent}, seed=1))

# %% [markdown]
# ## What the agent expects
#
# $\max_a Q(s, a)$ is the agent's forecast of the return from here on. After the flight we can work
# out the true return from each step, and compare.

# %%
flight = list(rl.play(agent, env, seed=1))
states, actions, rewards = map(np.array, zip(*flight, strict=True))
Q = agent.q_values(states)
returns = [rl.discounted_return(rewards[t:], agent.config.gamma) for t in range(len(flight))]
touchdown = states[:, 6:].any(axis=1).argmax()

fig, axes = plt.subplots(3, sharex=True, figsize=(7.5, 6.5), height_ratios=(3, 2, 2))
axes[0].plot(Q.max(axis=1), label="forecast: max Q(s, a)")
axes[0].plot(returns, "--", label="the return that followed")
axes[0].set(ylabel="return")
axes[0].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
gaps = axes[1].pcolormesh(range(len(Q)), range(4), Q.max(axis=1) - Q.T, cmap="Blues", vmax=5)
fig.colorbar(gaps, label="max Q − Q(s, a)", extend="max", aspect=8)
axes[2].plot(actions, "|")
axes[2].set(xlabel="step (dotted line: touchdown)", ylabel="action taken", ylim=(-0.5, 3.5))
for ax in axes[1:]:
    ax.set_yticks(range(4), LANDER_ACTIONS)
for ax in axes:
    ax.axvline(touchdown, color="black", linestyle=":")
plt.show()

# %% [markdown]
# The forecast follows the truth closely. After touchdown it is flat, because nothing in the state
# says how long the lander has been still, and so how soon the last reward will come.
#
# The middle panel shows how much worse each action is than the best: the darker, the worse. Mostly
# the gap is a few points, in a Q of over a hundred, which is why this task is hard to learn.
# High up, the main engine is a waste of fuel. After touchdown the best thing is to do nothing, and
# wait for the 100.
#
# ## The notes' settings, and the default's
#
# `rl.DQN` runs all three of these. Try `rl.DQN(rl.DQNConfig.course_lab()).train(env)`.

# %%
configs = {"notes": rl.DQNConfig.notes(), "lab": rl.DQNConfig.course_lab(), "default": agent.config}
print(f"{'':18}", *(f"{name:>11}" for name in configs))
for setting in vars(agent.config):
    values = [str(getattr(config, setting)) for config in configs.values()]
    if len(set(values)) > 1:
        print(f"{setting:18}", *(f"{value:>11}" for value in values))

# %% [markdown]
# Each of the default's additions can be switched off. Some of them make a better target $y$:
#
# - **n-step returns** (`n_steps`, `trace_decay`). The target adds up several real rewards before it
#   trusts $\hat{Q}$, so the news of a landing travels back many steps at a time. The sum stops
#   before a random action (`cut_returns`), because the greedy policy would not have taken it.
# - **Double Q-learning** (`double_q`). The largest of four noisy guesses tends to be too high. So
#   the Q-network picks the next action, and the target network says what it is worth.
#
# Some make the network easier to train:
#
# - **Scaling** (`standardize`, `scale_rewards`, `layer_norm`). This is feature scaling, applied to
#   the states, to the rewards and to each hidden layer.
# - **A duelling head** (`dueling`). One output learns how good the state is. The others learn only
#   the small gaps between actions that we saw above.
# - **Gradient clipping** (`max_gradient_norm`). One surprising crash cannot undo much learning.
# - **Weight averaging** (`average_over`). The weights jitter from round to round. Their running
#   mean is a steadier pilot, and it is the one that we test and keep.
#
# The rest concern the experience:
#
# - **Recent experiences** (`recency`) are sampled more often, since they come from the best pilot.
# - **Thorough exploration** (`explore_thoroughly`). Where the reward gives no hint, a random action
#   is sometimes held for many steps. The lander does not need this, but a car that must rock its
#   way out of a valley does.
# - **Overlap** (`overlap`). The agent goes on flying while a second thread learns.
#
# ## The limits: add some wind
#
# The agent has only ever flown in still air. Real machines never match their simulator, so let us
# change ours a little.

# %%
winds = [0, 5, 10, 15, 20]
results = [calm]
for power in winds[1:]:
    weather = {"enable_wind": True, "wind_power": power, "turbulence_power": power / 10}
    results.append(rl.evaluate(agent, rl.make_env("LunarLander-v3", **weather), episodes=50))
for power, result in zip(winds, results, strict=True):
    print(f"wind {power:2}: {result}, {np.mean(result.scores < 200):.0%} of them under 200")
    plt.plot(power + rng.uniform(-0.7, 0.7, 50), result.scores[:50], ".", color=GREY)
plt.plot(winds, [result.mean for result in results], "o-", label="mean")
plt.xticks(winds)
plt.xlabel("wind power (the simulator's units)")
plt.ylabel("score of an episode")
plt.legend()
plt.show()

# %%
worst = int(results[-1].scores.argmin())
Image(flight_gif({"its worst flight in wind": agent}, seed=worst, **weather))

# %% [markdown]
# Nothing warns the agent that the world has changed: the wind is not even part of its state. In a
# simulator we can simply train again, and crash a hundred more landers. With a real one we cannot.
# This is why reinforcement learning is much easier in simulation than on a robot, and one reason
# why it has far fewer uses than supervised and unsupervised learning. Closing that gap is an open
# field of research.
#
# ## On your own data
#
# Give `train` any Gymnasium environment with discrete actions. A
# saved agent holds its buffer and its optimiser too, so it can go on learning, in the wind for
# example:
#
# ```python
# import tfml
#
# agent.save("my_lander.npz")
# agent = tfml.load("my_lander.npz")
# agent.train(lambda: rl.make_env("LunarLander-v3", enable_wind=True), max_steps=100_000)
# ```
#
# `rl.load_lander()` gives an agent that is already trained. In the exercises you write the loss
# yourself, and `agent.train(env, compute_loss=yours)` learns by it.
#
# That ends the first course. Now try the [exercises](exercises/12_lunar_lander.ipynb), or go on to
# [frequent itemsets](13_itemsets.ipynb).
