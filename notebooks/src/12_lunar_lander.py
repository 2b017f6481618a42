# %% [markdown]
# # The lunar lander
#
# A lander is falling towards the moon. It has three engines, and no idea what they do. Nobody will
# show it how to fly. Can it teach itself to land between the flags, from rewards alone?
#
# We write the notes' algorithm in TensorFlow and watch it learn. Then we train tfml's tuned agent,
# and measure which of its additions make it better. The whole notebook takes about two minutes.
#
# **Before you start.** This chapter uses everything in
# [11: From table to network](11_table_to_network.ipynb): the replay buffer, the target $y$, the
# ε-greedy policy and the soft update. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - write and run deep Q-learning on a task with a continuous state,
# - read a learning curve, and score an agent fairly,
# - tell a real improvement from a lucky seed,
# - and say why an agent that works in a simulator may fail outside it.

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Image, clear_output

from tfml import rl
from tfml.backend import compiled, keras, tf
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.rl import LANDER_ACTIONS, flight_gif, plot_training
from tfml.rl.dqn.interrupts import interrupt_afterwards

use_style()

# %% [markdown]
# ## State, actions and rewards
#
# The lander's state is a list of eight numbers:
#
# $$
# s = (x,\ y,\ \dot{x},\ \dot{y},\ \theta,\ \dot{\theta},\ l,\ r)
# $$
#
# Its position is $x$ across and $y$ up, with the landing pad at $(0, 0)$. The angle $\theta$
# (theta) is its tilt. A dot over a letter means how fast that number is changing, so $\dot{x}$ and
# $\dot{y}$ are its speeds, and $\dot{\theta}$ is its spin. Last, $l$ and $r$ are 1 if the left or
# the right leg is on the ground, and 0 if not. Each episode starts high up, with a random push.

# %%
env = rl.make_env("LunarLander-v3")
first_state, _ = env.reset(seed=0)
names = ["x", "y", "x speed", "y speed", "tilt", "spin", "left leg", "right leg"]
for name, value in zip(names, first_state, strict=True):
    print(f"{name:>9}: {value:6.2f}")

# %% [markdown]
# There are four actions: do nothing, or fire one of the three engines. Let us hold each action for
# ten steps, and see how the speeds change.

# %%
for action, name in enumerate(LANDER_ACTIONS):
    env.reset(seed=0)
    for _ in range(10):
        later_state, *_ = env.step(action)
    change = later_state - first_state
    print(f"{action} {name:>11}: x speed {change[2]:+z.2f}, y speed {change[3]:+z.2f}")

# %% [markdown]
# Gravity pulls the lander down, and only the main engine can overcome it.
#
# > **In the notes** the two side engines are listed the other way round. Here action 1 pushes left,
# > and action 3 pushes right.
#
# The rewards say *what* we want, and leave the agent to find out *how*.
#
# | Event | Reward |
# | --- | --- |
# | Getting nearer the pad, slower, or more level | 100 to 140 over a whole descent |
# | Getting further away, faster, or more tilted | the same amounts, taken away |
# | Crashing, or leaving the picture | −100 |
# | Coming to rest | +100 |
# | Putting a leg on the ground | +10 |
# | Firing the main engine | −0.3 for each step |
# | Firing a side engine | −0.03 for each step |
#
# An episode ends with a crash or at rest, and is cut off after 1,000 steps. The goal is the policy
# $a = \pi(s)$ with the largest return, which the notes discount by $\gamma = 0.985$.
#
# To report how an episode went, we use its **score**, the plain sum of its rewards with no
# discount. A mean score of 200 is the usual pass mark. Here is what random actions score. The
# number after the ± is the **standard error**, which says how far such a mean is typically off by
# chance.


# %%
def random_policy(seed):
    rng = np.random.default_rng(seed)
    return lambda state: rng.integers(4)


print("random actions:", rl.evaluate(random_policy(seed=0), env))

# %% [markdown]
# ## The algorithm, from top to bottom
#
# The algorithm is the one that drove the rover. It starts with a random network as its guess of
# $Q$, and goes round this loop.

# %%
# Picture: The agent's loop joins the lander, the replay buffer, the loss and the two networks.
ax = board(8.6, 4.2)
world = draw_box(ax, 1.3, 3.6, "the lander\n(the environment)", COLORS[1])
store = draw_box(ax, 7.2, 3.6, "replay buffer\n10,000 experiences", COLORS[1])
trained = draw_box(ax, 1.3, 2.0, "Q-network $Q$\n8 inputs, 4 outputs")
gap = draw_box(ax, 7.2, 2.0, "loss: the mean of\n$(y - Q(s, a))^2$", COLORS[2])
slow = draw_box(ax, 4.2, 0.45, "target network $\\hat{Q}$\na slow copy of $Q$")
draw_arrow(ax, trained, world, "1. act, ε-greedily")
draw_arrow(ax, world, store, "2. store $(s, a, R(s), s')$")
draw_arrow(ax, store, gap, "3. sample 1,000 of them")
draw_arrow(ax, slow, gap, "4. work out the targets $y$", bend=0.2)
draw_arrow(ax, gap, trained, "5. take one step of Adam")
draw_arrow(ax, trained, slow, "6. soft update", bend=0.2)
plt.show()

# %% [markdown]
# We write it in four pieces: the networks, the loss, one update, and the loop. First come the
# settings.

# %%
# These numbers are the notes'.
GAMMA = 0.985  # The discount factor.
BUFFER_SIZE = 10_000
BATCH_SIZE = 1_000
TAU = 0.01  # The share of the way that a soft update moves.
EPSILON_END = 0.05

# The notes leave these open.
ALPHA = 0.001  # Adam's learning rate.
EPSILON_DECAY = 0.995  # ε is multiplied by this after each episode.
LEARN_EVERY = 8  # The steps of flying for each update.
TOTAL_STEPS = 200_000  # How long to train.

# %% [markdown]
# ### The networks
#
# The Q-network takes the eight numbers of a state, passes them through two layers of 64 units, and
# gives four Q-values, one for each action. The target network has the same shape.


# %%
def build_network():
    return keras.Sequential(
        [
            keras.Input((8,)),
            keras.layers.Dense(64, activation="relu"),
            keras.layers.Dense(64, activation="relu"),
            keras.layers.Dense(4),  # No activation, because a return can be any number.
        ]
    )


keras.utils.set_random_seed(0)
untrained = build_network()
# A network takes a table with a row for each state, and [None] makes a table of one row.
print("first guess of Q(s, a):", untrained(first_state[None]).numpy().round(2))

# %% [markdown]
# These four numbers come from random weights, so they mean nothing yet.
#
# ### The loss
#
# Each experience gives a target, from the reward $R(s)$ and the target network's opinion $\hat{Q}$
# of the next state $s'$. (This $y$ has nothing to do with the lander's height.)
#
# $$
# y = R(s) + \gamma \max_{a'} \hat{Q}(s', a')
# $$
#
# If the episode ended, $y = R(s)$. The loss is the mean of $(y - Q(s, a))^2$ over a mini-batch.


# %%
def compute_loss(experiences, q_network, target_q_network):
    states, actions, rewards, next_states, done = experiences  # A row for each experience.

    best_next = tf.reduce_max(target_q_network(next_states), axis=1)
    y = rewards + GAMMA * (1 - done) * best_next  # Where done is 1, y is just the reward.

    taken = tf.one_hot(tf.cast(actions, tf.int32), 4)  # Action 2 becomes [0, 0, 1, 0].
    q_taken = tf.reduce_sum(q_network(states) * taken, axis=1)  # Q(s, a) for that action alone.
    return tf.reduce_mean((y - q_taken) ** 2)


# %% [markdown]
# Let us check it by hand. Suppose that both networks give the Q-values 10, 20, 40, 30 in every
# state, and that the mini-batch holds two experiences.
#
# | Experience | Reward | Target $y$ | $Q(s, a)$ | Squared gap |
# | --- | --- | --- | --- | --- |
# | Action 2, and it flies on | −0.4 | $-0.4 + 0.985 \times 40 = 39$ | 40 | 1 |
# | Action 0, and it crashes | −100 | $-100$ | 10 | 12,100 |
#
# The loss is $(1 + 12{,}100) / 2 = 6{,}050.5$, and nearly all of it comes from the surprise of the
# crash. The library's `rl.compute_loss`, which we read in the last chapter, should agree.


# %%
def same_guess(states):
    return tf.constant([[10.0, 20, 40, 30], [10, 20, 40, 30]])


anywhere = np.zeros((2, 8))
pair = rl.Experience(anywhere, [2, 0], np.float32([-0.4, -100]), anywhere, np.float32([0, 1]))
print(f"ours:   {compute_loss(pair, same_guess, same_guess):,.1f}")
print(f"tfml's: {rl.compute_loss(pair, GAMMA, same_guess, same_guess):,.1f}")

# %% [markdown]
# ### One update
#
# The tape records how the loss was worked out, and then gives its gradient. We ask only for the
# gradient of the Q-network's weights, so Adam never touches the target network. That one moves by
# the soft update, $\hat{w} = \tau w + (1 - \tau) \hat{w}$. The numbers in the comments are those of
# the picture.


# %%
def update(q_network, target_q_network, optimizer, experiences):
    with tf.GradientTape() as tape:  # 4. The targets and the loss.
        loss = compute_loss(experiences, q_network, target_q_network)

    gradients = tape.gradient(loss, q_network.trainable_variables)  # 5. One step of Adam.
    optimizer.apply(gradients, q_network.trainable_variables)

    for w, w_hat in zip(q_network.weights, target_q_network.weights, strict=True):
        w_hat.assign(TAU * w + (1 - TAU) * w_hat)  # 6. The soft update.


# %% [markdown]
# ### The loop
#
# A `Pilot` holds everything that must last from one episode to the next. It also prepares two fast
# functions. `compiled` is `tf.function` with TensorFlow's compiler switched on, and `partial` fills
# in the first three arguments of `update`, so that only the experiences are left to give.


# %%
class Pilot:
    def __init__(self, seed):
        keras.utils.set_random_seed(seed)
        self.q_network, self.target_q_network = build_network(), build_network()
        self.target_q_network.set_weights(self.q_network.get_weights())
        optimizer = keras.optimizers.Adam(learning_rate=ALPHA)
        optimizer.build(self.q_network.trainable_variables)

        # Promising that it gets one state at a time makes each call quicker.
        self.q_values = compiled(self.q_network).get_concrete_function(tf.TensorSpec((1, 8)))
        self.learn = compiled(partial(update, self.q_network, self.target_q_network, optimizer))

        self.buffer, self.rng = rl.ReplayBuffer(BUFFER_SIZE), np.random.default_rng(seed)
        self.epsilon, self.steps, self.history = 1.0, 0, []

    def act(self, s):
        """The greedy action, for when training is over."""
        return np.argmax(self.q_values(s[None]))


# %% [markdown]
# Here is the heart of the algorithm. It flies one episode, and learns as it goes.


# %%
def fly_and_learn(pilot):
    # Training uses large seeds, so that the small ones give unseen episodes for testing.
    s, _ = env.reset(seed=int(pilot.rng.integers(2**30, 2**31)))
    rewards, terminated, truncated = [], False, False
    while not (terminated or truncated):
        a = rl.epsilon_greedy(pilot.q_values(s[None]), pilot.epsilon, pilot.rng)  # 1. Act.
        s2, r, terminated, truncated, _ = env.step(a)
        rl.store_transition(pilot.buffer, s, a, r, s2, terminated, truncated)  # 2. Store.
        pilot.steps += 1
        if pilot.steps % LEARN_EVERY == 0 and len(pilot.buffer) >= BATCH_SIZE:
            experiences = pilot.buffer.sample(BATCH_SIZE, pilot.rng)  # 3. Sample.
            pilot.learn(experiences)  # 4, 5 and 6.
        rewards.append(r)
        s = s2

    pilot.history.append((pilot.steps, sum(rewards), len(rewards), pilot.epsilon))
    pilot.epsilon = rl.decay_epsilon(pilot.epsilon, EPSILON_DECAY, EPSILON_END)


def report(text):
    """Print a line in place of the last one."""
    clear_output(wait=True)
    print(text)


# %% [markdown]
# ## Training
#
# The next cell flies episodes until the pilot has taken 200,000 steps, which takes a minute or so.
#
# You can press Stop at any time. Any cells that are waiting then run with the half-trained pilot.
# Run the cell again, and training goes on from where it was. To start afresh, for example after
# changing the code above, run `del pilot` first.

# %%
if "pilot" not in globals():  # Keep the pilot if there is one already.
    pilot = Pilot(seed=0)

try:
    while pilot.steps < TOTAL_STEPS:
        with interrupt_afterwards():  # Stop waits for the end of the episode.
            fly_and_learn(pilot)
        report(f"{pilot.steps:,} steps; the last episode scored {pilot.history[-1][1]:.0f}")
    report(f"Finished after {pilot.steps:,} steps and {len(pilot.history)} episodes.")
except KeyboardInterrupt:
    report(f"Stopped after {pilot.steps:,} steps. Run this cell again to go on.")

# %%
# Picture: The score rises with training, the episodes grow long and then shorter, and ε decays.
log = pd.DataFrame(pilot.history, columns=["step", "score", "length", "epsilon"])
fig, axes = plt.subplots(3, sharex=True, figsize=(7.5, 6.5), height_ratios=(3, 2, 1))
for ax, column in zip(axes, ["score", "length"], strict=False):
    ax.plot(log["step"], log[column], ".", color=GREY, markersize=3, label="one episode")
    ax.plot(log["step"], log[column].rolling(20, min_periods=1).mean(), label="mean of the last 20")
axes[0].axhline(200, color=COLORS[3], linestyle=":", label="pass mark")
axes[0].legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
axes[0].set(ylabel="score")
axes[1].set(ylabel="episode length (steps)")
axes[2].plot(log["step"], log["epsilon"], color=COLORS[1])
axes[2].set(xlabel="steps of training", ylabel="ε", ylim=(0, 1.05))
axes[2].xaxis.set_major_formatter("{x:,.0f}")
plt.show()

# %% [markdown]
# The top picture is a **learning curve**. The middle one helps to explain it, in three stages.
#
# 1. At first the episodes are short and the scores are negative. The lander crashes.
# 2. Then many episodes last the full 1,000 steps. It has learned that crashing is bad, so it keeps
#    its engines going until the time runs out.
# 3. Only later does it find that coming to rest pays. The episodes get shorter again, and the score
#    climbs.
#
# Progress is not steady, and the score can fall back for a while. The targets move as the network
# learns, and the buffer forgets old lessons. Your curve may differ from the one that was saved
# here, because another processor rounds differently, and small differences grow.
#
# ## How good is it?
#
# The scores of training are not a fair measure, because some of its actions were random. So we test
# the greedy policy, on episodes that it has never met.

# %%
pilot_test = rl.evaluate(pilot, env, episodes=20)
print("our pilot:", pilot_test)
print("from worst to best:", *np.sort(pilot_test.scores).round().astype(int))

# %%
# Picture: A lander that acts at random loses control, beside the trained pilot's best test flight.
best = int(pilot_test.scores.argmax())
Image(flight_gif({"at random": random_policy(seed=0), "our pilot's best flight": pilot}, seed=best))

# %% [markdown]
# Nobody told it what an engine does, and it has learned to land. But the film shows its best
# flight, and the list of scores shows that it is not yet reliable. In the saved run, 7 of the 20
# flights pass, and the mean is far below the end of the learning curve. Each update changes the
# policy, and we kept whichever one the last update happened to leave.
#
# That is the whole of the lecture's algorithm. The library has the same loop as
# `rl.deep_q_learning`, and a faster form of it in one line:
# `rl.DQN(rl.DQNConfig.notes()).train(env)`. Trained for 200,000 steps with ten different seeds,
# that form scored from 72 to 266, with a mean of 189. So the saved pilot is an unlucky one. Try
# another seed, and see how yours does.
#
# ## The tuned agent
#
# From here until the section on wind, we go beyond the lecture. With no settings, `rl.DQN` takes
# the same six steps, with a few additions and with numbers that were tuned for them. For example,
# it has $\gamma = 0.995$, and makes an update from 64 experiences for every two steps.
#
# It also decides for itself when to stop. Every 5,000 steps it holds a **trial**, in which it flies
# some episodes with no random actions. It keeps its best policy, and stops when a trial is safely
# above 255.
#
# `rl.DQN().train(env)` is all that it takes. Here we use `training`, which hands back each episode
# as it ends. As before, you can stop this cell and go on, and `del agent` starts afresh.

# %%
if "agent" not in globals():
    agent = rl.DQN(random_state=0)

try:
    if agent.stopped_by_ != "solved" and agent.steps_ < TOTAL_STEPS:
        for episode in agent.training(env, max_steps=TOTAL_STEPS - agent.steps_):
            report(f"{episode.step:,} steps; the last episode scored {episode.score:.0f}")
    report(f"Finished after {agent.steps_:,} steps and {len(agent.history_)} episodes.")
except KeyboardInterrupt:
    report(f"Stopped after {agent.steps_:,} steps. Run this cell again to go on.")

# %%
# Picture: The tuned agent's learning curve rises much sooner than that of the notes' algorithm.
ax = plot_training(agent)
ours = pd.DataFrame(pilot.history, columns=["step", "score", "length", "epsilon"])
running = ours["score"].rolling(20, min_periods=1).mean()
ax.plot(ours["step"], running, "--", color=COLORS[1], label="our pilot's mean of the last 20")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The squares are the trials, and the dashed line is our pilot. The tuned agent needs far less
# experience. Its last trial tends to flatter it, because training stops at a good one. So again we
# score it on new episodes.

# %%
print("the tuned agent:", rl.evaluate(agent, env))

# %% [markdown]
# ## What each addition buys
#
# ### The additions
#
# The largest change is to the target. The reward for landing comes hundreds of steps after the
# actions that earned it, and the notes' target passes news back only one step at a time. A
# **multi-step target** adds up $n$ real rewards before it trusts $\hat{Q}$. For $n = 3$ it is
#
# $$
# y = R_1 + \gamma R_2 + \gamma^2 R_3 + \gamma^3 \max_{a'} \hat{Q}(s''', a')
# $$
#
# where $R_1$, $R_2$ and $R_3$ are the next three rewards, and $s'''$ is the state after them. Say
# that the rewards are 0, 0, 100, that $\gamma = 0.9$, and that $\hat{Q}$ is still 0 everywhere. The
# one-step target is 0, but the three-step target is already $0.9^2 \times 100 = 81$. The agent adds
# up as many as 40 rewards.
#
# There are seven smaller additions.
#
# - **Double Q-learning.** The largest of four noisy guesses tends to be too high. So the Q-network
#   picks the next action, and the target network says what it is worth.
# - **Scaling.** The states, the rewards and the values in each layer are rescaled to a handy size,
#   as features are before gradient descent.
# - **A duelling head.** One output learns how good the state is, and the others learn only the
#   small differences between the actions.
# - **Gradient clipping.** A very large gradient is shortened, so that one surprising crash cannot
#   undo much learning.
# - **Weight averaging.** The weights jitter from update to update, so the policy that is tested and
#   kept uses their running mean.
# - **Recent experiences** are sampled more often, since they come from the best flying so far.
# - **Thorough exploration.** Where the reward gives no hint, a random action is sometimes held for
#   many steps. This is meant for other tasks, such as a car that must rock its way out of a valley.
#
# Two of these are short formulas. In `double_q`, `picked` marks the action that the Q-network likes
# best, and `value` is the target network's opinion of that action. In `dueling_q`, a state's value
# of 10 and two actions' **advantages** (how much better each action is) of 1 and 3 make the
# Q-values $10 + 1 - 2 = 9$ and $10 + 3 - 2 = 11$, since the mean advantage is 2.

# %%
show_source(rl.double_q, rl.dueling_q)

# %% [markdown]
# ### Measuring them
#
# To learn what a part is worth, we take it away, and keep all else the same. Such an experiment is
# called an **ablation**. This function trains an agent for 50,000 steps with some settings changed,
# and scores it on 20 new episodes. We try the default, and then the notes' one-step target.


# %%
def score_after_training(seed, **changes):
    # One short trial at the end, so that every agent trains for just as long.
    config = rl.DQNConfig(max_steps=50_000, validate_every=50_000, validation_episodes=1, **changes)
    learner = rl.DQN(config, random_state=seed).train(env)
    return rl.evaluate(learner, env, episodes=20)


print("the default:          ", score_after_training(seed=0))
print("with one-step targets:", score_after_training(seed=0, n_steps=1))

# %% [markdown]
# The default wins here, but one pair of runs proves little. Each ± covers only the luck of the test
# flights. Training has luck of its own, in the first weights, the random actions and the
# mini-batches, and the seed decides all of those.
#
# So we repeated this experiment with each of the seeds 0 to 9, and for every addition. That takes
# too long for a notebook, so the table gives the results. In tfml's repository,
# `python -m benchmarks.lander_additions` makes them. Here the ± is the standard error over the ten
# seeds.
#
# | Agent | Mean score | Worst and best seed |
# | --- | --- | --- |
# | The default | 242 ± 8 | 200 to 279 |
# | Without multi-step targets | 108 ± 33 | −30 to 226 |
# | Without double Q-learning | 243 ± 7 | 196 to 270 |
# | Without scaling | 213 ± 15 | 118 to 267 |
# | Without the duelling head | 231 ± 6 | 202 to 261 |
# | Without gradient clipping | 207 ± 35 | −107 to 256 |
# | Without weight averaging | 218 ± 12 | 163 to 278 |
# | Without recent experiences | 227 ± 22 | 45 to 269 |
# | Without thorough exploration | 240 ± 11 | 176 to 271 |
# | With only multi-step targets | 104 ± 49 | −304 to 224 |
# | Without any of them | −110 ± 50 | −540 to −13 |
# | The notes' settings | 63 ± 20 | −33 to 156 |
# | The notes' settings for 4 times as long | 189 ± 19 | 72 to 266 |
#
# Look at the first row before you compare any others. The very same settings scored from 200 to
# 279, by luck alone. A cautious rule is to add up the standard errors of two means, and to trust
# the gap between them only if it is twice that sum.
#
# - **The multi-step target clearly helps.** Without it, the mean falls from 242 to 108.
# - **No other addition shows a clear gain by itself.** Each of those seven gaps is within the noise
#   between seeds. Scaling and weight averaging may be worth 20 or 30 points, but ten seeds are too
#   few to be sure. The lower mean without gradient clipping comes from one seed that failed.
# - **Together, the seven do help.** With only multi-step targets, the mean is 104. It may be that
#   when one is taken away, the others cover for it.
# - **The tuned numbers need the additions.** With none of them, the agent does worse than with the
#   notes' settings, which have no additions either.
# - **The notes' algorithm works, but slowly.** With four times as many steps, its mean is near the
#   pass mark.
#
# These results are for this task and this length of training. An addition that buys nothing here
# may matter elsewhere.
#
# ## What the agent expects
#
# $\max_a Q(s, a)$ is the agent's forecast of the return from here on. After a flight we know all
# the rewards, so we can work out the return that really followed each step, and compare.


# %%
def forecast_and_return(seed):
    """Fly once. Give the states, the Q-values and the true return at every step."""
    flight = list(rl.play(agent, env, seed))
    states, rewards = np.array([step.state for step in flight]), [step.reward for step in flight]
    returns = [rl.discounted_return(rewards[t:], agent.config.gamma) for t in range(len(flight))]
    return states, agent.q_values(states), np.array(returns)


flights = [forecast_and_return(seed) for seed in range(20)]
forecasts = np.concatenate([Q.max(axis=1)[:100] for _, Q, _ in flights])
outcomes = np.concatenate([returns[:100] for _, _, returns in flights])
print("over the first 100 steps of 20 flights")
print(f"mean forecast: {forecasts.mean():.0f}")
print(f"mean return:   {outcomes.mean():.0f}")

# %%
# Picture: In one flight the forecast follows the true return, and the actions differ little in Q.
states, Q, returns = flights[1]
fig, axes = plt.subplots(3, sharex=True, figsize=(7.5, 6.5), height_ratios=(3, 2, 2))
axes[0].plot(Q.max(axis=1), label="forecast: max Q(s, a)")
axes[0].plot(returns, "--", label="the return that followed")
axes[0].set(ylabel="return")
axes[0].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
gaps = axes[1].pcolormesh(range(len(Q)), range(4), Q.max(axis=1) - Q.T, cmap="Blues", vmax=5)
fig.colorbar(gaps, label="max Q − Q(s, a)", extend="max", aspect=8)
axes[2].plot(Q.argmax(axis=1), "|")
axes[2].set(xlabel="step (dotted line: touchdown)", ylabel="action taken", ylim=(-0.5, 3.5))
for ax in axes[1:]:
    ax.set_yticks(range(4), LANDER_ACTIONS)
for ax in axes:
    ax.axvline(states[:, 6:].any(axis=1).argmax(), color="black", linestyle=":")
plt.show()

# %% [markdown]
# The forecast is close to the truth. It cannot follow the last rise exactly, because nothing in the
# state says how long the lander has been still, and so how soon the final 100 will come.
#
# The middle picture shows how much worse each action is than the best: the darker, the worse.
# Mostly the gap is a few points, in a Q-value of over a hundred. The network must get such small
# differences right, which is one reason why this task is hard to learn.
#
# ### Do random actions lower the forecast?
#
# The agent learned from flights in which some actions were random, and random actions cost reward.
# Should its forecast not be too low? That depends on the target.
#
# The one-step target holds one real reward, and then the value of the *best* next action, so what
# the agent really did next plays no part. A multi-step target holds the rewards of the actions that
# really followed, and if one of those was a random blunder, its cost gets in. The remedy is to
# **cut** the sum short just before such an action, and to trust $\hat{Q}$ from there.
#
# We can test this on the Mars rover, where we know the exact $Q$. If we use it as $\hat{Q}$, a
# sound target should give the exact value back.

# %%
rover = rl.MarsRover()
exact = rl.value_iteration(rover, gamma=0.9)


def error_of_targets(epsilon, n_steps, cut):
    rng, buffer = np.random.default_rng(0), rl.ReplayBuffer(10_000)
    for day in range(200):
        s, _ = rover.reset(seed=day)
        terminated = truncated = False
        while not (terminated or truncated):
            a = rl.epsilon_greedy(exact[s], epsilon, rng)
            s2, r, terminated, truncated, _ = rover.step(a)
            rl.store_transition(buffer, s, a, r, s2, terminated, truncated)
            if cut and a != exact[s].argmax():
                buffer.cut()  # The sums of earlier steps stop before this one.
            s = s2
    # Each sample joins n steps: r is their discounted sum, and s2 is the state after them.
    (s, a, r, s2, done), n = buffer.sample_n_steps(5_000, rng, n_steps, gamma=0.9)
    y = r + 0.9**n * (1 - done) * exact[s2.astype(int)].max(axis=1)
    return np.mean(y - exact[s.astype(int), a.astype(int)])


print("mean of y − Q(s, a)    ε = 0  ε = 0.3")
targets = {"one step": (1, False), "multi-step": (40, False), "multi-step, cut": (40, True)}
for name, (n_steps, cut) in targets.items():
    errors = [error_of_targets(epsilon, n_steps, cut) for epsilon in (0, 0.3)]
    print(f"{name:>19}", *(f"{error:z8.1f}" for error in errors))

# %% [markdown]
# With no random actions, all three targets are right. With them, only the multi-step target that is
# not cut comes out too low. So it takes both things together to lower the forecast.
#
# Does the same hold for the lander? In the ablation we also measured each agent's forecast minus
# the return that followed, over the first 100 steps of its 20 test flights. A negative error means
# that the forecast was too low. All three of these agents explore by the same rule.
#
# | Agent | Mean error of the forecast |
# | --- | --- |
# | The default | +7 ± 2 |
# | Without the cut at a random action | −11 ± 4 |
# | Without multi-step targets | +70 ± 6 |
#
# Again only the sum that is not cut gives a low forecast. That agent also flies worse, with a mean
# score of 146 ± 15 against 242 ± 8, which is why the default makes the cut. With one-step targets
# the forecast is far too *high*, in spite of the random actions. So random actions alone do not
# explain a low forecast.
#
# ## The limits: add some wind
#
# The agent has only ever flown in still air. A real machine never quite matches its simulator, so
# let us change ours a little.


# %%
def weather(power):
    return {"enable_wind": power > 0, "wind_power": power, "turbulence_power": power / 10}


in_wind = {}
for power in 0, 10, 20:
    result = rl.evaluate(agent, rl.make_env("LunarLander-v3", **weather(power)), episodes=50)
    print(f"wind {power:2}: {result}, and {np.mean(result.scores < 200):.0%} of them under 200")
    in_wind[power] = result.scores

# %%
# Picture: As the wind grows, the mean score falls and more flights end badly.
for power, scores in in_wind.items():
    plt.plot(power + np.linspace(-1, 1, len(scores)), scores, ".", color=GREY)
plt.plot(list(in_wind), [scores.mean() for scores in in_wind.values()], "o-", label="mean")
plt.xticks(list(in_wind))
plt.xlabel("wind power (the simulator's units)")
plt.ylabel("score of an episode")
plt.legend()
plt.show()

# %%
# Picture: The tuned agent's flight with the middle score of the 50 in the strongest wind.
middle = int(in_wind[20].argsort()[25])
Image(flight_gif({"a middling flight in wind": agent}, seed=middle, **weather(20)))

# %% [markdown]
# A moderate wind spoils a few flights, and a strong one spoils many.
#
# Nothing warns the agent that the world has changed, for the wind is not even part of its state. In
# a simulator we can simply train again, and crash a hundred more landers. With a real one we
# cannot. This is why reinforcement learning is much easier to get working in a simulation than on a
# robot, and one reason why it has far fewer uses than supervised and unsupervised learning.
#
# ## On your own data
#
# A trained agent can go on learning in any environment that has the same kind of states and
# actions. `rl.load_lander()` gives one that can already land. Here it gets a first short lesson in
# the wind. Real progress takes many more steps, so raise the number if you have the time.

# %%
student = rl.load_lander()
steps_before = student.steps_
student.train(rl.make_env("LunarLander-v3", **weather(20)), max_steps=500)
print(f"it had taken {steps_before:,} steps, and has now taken {student.steps_:,}")

# %% [markdown]
# `student.save("my_lander.npz")` keeps an agent, with its buffer and its optimiser, and
# `tfml.load("my_lander.npz")` brings it back after `import tfml`. For another task, give a new
# `rl.DQN()` any Gymnasium environment that has a fixed list of actions, such as `"Acrobot-v1"`.
#
# ## Summary
#
# - The lander has a state of eight numbers and four actions. Its rewards say what we want, and not
#   how to do it.
# - Deep Q-learning repeats six steps: act, store, sample, work out the loss, take a step of Adam,
#   and update the target network softly.
# - The lander learns first not to crash, and only later to land.
# - An agent should be judged by its greedy policy on new episodes, and a method by several seeds.
# - Of the tuned agent's additions, the multi-step target buys the most. It must be cut at a random
#   action, or it makes the forecast too low.
# - An agent can fail when the world differs even a little from the one in which it trained.
#
# ## Check yourself
#
# **1.** With $\gamma = 0.985$, what does the 100 for landing add to the return of a step that comes
# 300 steps earlier? What does it add with $\gamma = 0.995$?
#
# <details><summary>Answer</summary>
#
# It adds $100 \times 0.985^{300} \approx 1$, or $100 \times 0.995^{300} \approx 22$. With the
# notes' discount, a lander that is high up can hardly feel that reward. It is led down by the small
# rewards for getting nearer the pad.
#
# </details>
#
# **2.** Why does the lander learn to stay in the air before it learns to land?
#
# <details><summary>Answer</summary>
#
# Almost every early episode ends in a crash, so the buffer is full of evidence that the ground
# costs 100. The reward for coming to rest cannot be learned until the lander has come to rest a few
# times, and that needs a gentle touchdown with the engines off.
#
# </details>
#
# **3.** Suppose that the state held the position and the tilt, but no speeds. What would go wrong?
#
# <details><summary>Answer</summary>
#
# A lander that is rising and one that is falling fast would look the same, though they need
# different actions. The future would depend on more than the present state, so the task would no
# longer be a Markov decision process.
#
# </details>
#
# **4.** A friend changes one setting, trains once, and scores 265 ± 5 where the default scored
# 240 ± 5. Is the change an improvement?
#
# <details><summary>Answer</summary>
#
# We cannot tell. The ± 5 covers only the luck of the test flights, and not the luck of training.
# The default itself scored from 200 to 279 with different seeds. Your friend should train both
# versions with several seeds, and compare the means.
#
# </details>
#
# **5.** The rover's one-step targets had no error, yet the lander's one-step forecasts were too
# high. What differs?
#
# <details><summary>Answer</summary>
#
# On the rover we used the exact $Q$ as $\hat{Q}$. The lander's $\hat{Q}$ is a guess with errors,
# and the max tends to pick an action whose error is upwards. Each target is built on another guess,
# so over hundreds of steps such errors can add up. A multi-step target leans on the guess less
# often.
#
# </details>
#
# ## Further reading
#
# - Richard Sutton and Andrew Barto, *Reinforcement Learning: An Introduction*, second edition,
#   2018. Chapter 7 covers multi-step targets, and what to do about exploring actions within them.
# - Hado van Hasselt, Arthur Guez and David Silver, "Deep Reinforcement Learning with Double
#   Q-learning", 2016. It shows why the max makes Q-values too high.
# - Matteo Hessel and others, "Rainbow: Combining Improvements in Deep Reinforcement Learning",
#   2018. It joins six additions to DQN, and takes them away one at a time, as we did.
# - Peter Henderson and others, "Deep Reinforcement Learning that Matters", 2018. It shows how
#   easily the luck of a few seeds is mistaken for progress.
#
# ## Next
#
# That ends the first course. In the [exercises](exercises/ex12_lunar_lander.ipynb) you write the
# loss yourself, and an agent learns by it. The second course begins with
# [13: Frequent itemsets](13_itemsets.ipynb).
