# %% [markdown]
# # From table to network: deep Q-learning
#
# Value iteration needs a row for every state, and the true chances of every move. A real robot has
# neither. Can a neural network learn Q from experience alone?
#
# We try it on the Mars rover, where we know the right answer. By the end you can write the deep
# Q-network (DQN) algorithm in Keras, and say what replay, ε and the soft update are each for.

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

from tfml import rl
from tfml.backend import keras, tf
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.rl import plot_rover

use_style()

# %% [markdown]
# ## Continuous states
#
# A helicopter's state is twelve numbers: its position, its roll, pitch and yaw, and how fast each
# of those is changing. Each can take any value. We could cut each into 20 ranges and keep a table:

# %%
for name, numbers in ("a cart with a pole", 4), ("a helicopter", 12):
    print(f"{name}: {20**numbers:,} rows")

# %% [markdown]
# No helicopter could visit them all. A network takes the numbers as they are, and what it learns in
# one state carries over to similar ones.
#
# ## Bellman's equation as supervised learning
#
# Each step gives an experience $(s, a, R(s), s')$, and each experience gives a training example:
#
# $$x = (s, a) \qquad y = R(s) + \gamma \max_{a'} \hat{Q}(s', a')$$
#
# If the episode ended, $y = R(s)$. $\hat{Q}$ is our current guess, and at first it is random. But
# $R(s)$ is real, so each $y$ is a little truer than the guess that it came from.
#
# First we gather experiences with random actions. The **replay buffer** keeps the latest 10,000.
# The network sees the rover's state as a one-hot vector.

# %%
show_source(rl.store_transition)

# %%
rover, gamma, rng = rl.MarsRover(), 0.5, np.random.default_rng(0)
one_hot = np.eye(6)
buffer = rl.ReplayBuffer(10_000)

for episode in range(100):
    s, _ = rover.reset(seed=episode)
    terminated = truncated = False
    while not (terminated or truncated):
        a = rng.integers(2)
        s2, r, terminated, truncated, _ = rover.step(a)
        rl.store_transition(buffer, one_hot[s], a, r, one_hot[s2], terminated, truncated)
        s = s2

print(len(buffer), "experiences. The first:")
for name, value in buffer[0]._asdict().items():
    print(f"  {name:>10}: {value}")

# %% [markdown]
# Now two networks of the same shape. The **Q-network** is trained. The **target network** $\hat{Q}$
# supplies $y$, and follows slowly by the **soft update**:
#
# $$\hat{w} = \tau w + (1 - \tau) \hat{w}$$
#
# The notes take $\tau = 0.01$; our small problem can afford 0.05. Each update uses a random
# **mini-batch** from the buffer, which is far cheaper than all of it. Its loss is the mean squared
# gap between $y$ and $Q(s, a)$.

# %%
show_source(rl.compute_loss, rl.soft_update)

# %%
keras.utils.set_random_seed(0)


def build():
    return keras.Sequential(
        [keras.Input((6,)), keras.layers.Dense(32, activation="relu"), keras.layers.Dense(2)]
    )


q_network, target_q_network = build(), build()
target_q_network.set_weights(q_network.get_weights())
optimizer = keras.optimizers.Adam(learning_rate=0.02)


@tf.function(autograph=False)
def learn(experiences):
    with tf.GradientTape() as tape:
        loss = rl.compute_loss(experiences, gamma, q_network, target_q_network)
    gradients = tape.gradient(loss, q_network.trainable_variables)
    optimizer.apply(gradients, q_network.trainable_variables)
    rl.soft_update(q_network, target_q_network, tau=0.05)
    return q_network(one_hot)


guesses = np.array([learn(buffer.sample(64, rng)) for _ in range(400)])

# %%
exact = rl.value_iteration(rover, gamma)
for s in range(6):
    plt.plot(guesses[:, s].max(axis=1), color=COLORS[s])
    plt.axhline(exact[s].max(), color=COLORS[s], linestyle=":")
    plt.text(425, exact[s].max(), f"state {s + 1}", va="center")
plt.xlabel("updates")
plt.ylabel("max Q(s, a); dotted: the exact value")
plt.show()

plot_rover(rover, guesses[-1], "What the network learned")
plt.show()
print(f"largest error: {np.abs(guesses[-1] - exact).max():.2f}")

# %% [markdown]
# The network found the table of the last chapter, and it never saw `rover.P`. It learned the *best*
# policy's values from *random* driving, thanks to the max in $y$.
#
# ## The whole algorithm
#
# Random driving would never land a spacecraft, so the real algorithm takes turns. Repeat:
#
# 1. Take some steps with the current Q, and store the experiences.
# 2. Train on mini-batches from the buffer, with a soft update after each.
#
# > **In the notes** the training step stands after the loop. It belongs inside.
#
# `rl.deep_q_learning` is this loop written out, and the [next chapter](12_lunar_lander.ipynb) reads
# it line by line. Here we use `rl.DQN`, which takes the same steps much faster. We start from the
# notes' settings, scaled down for the rover.
#
# ## Two architectures
#
# The notes' first network takes $(s, a)$ and gives one Q, so it must run once for each action. The
# improved one takes $s$ and gives every Q at once. For the lander that is 12 inputs and 1 output,
# against 8 inputs and 4 outputs.

# %%
for name, network, runs in [
    ("(s, a) → Q", rl.build_state_action_network(8, 4), 4),
    ("s → four Q", rl.build_q_network(8, 4), 1),
]:
    weights = network.count_params()
    print(f"{name}: {weights:,} weights, so about {runs * weights:,} products to pick an action")

# %%
base = rl.DQNConfig.notes(
    hidden=(32,),
    gamma=0.5,
    learning_rate=0.01,
    tau=0.05,
    batch_size=32,
    learning_starts=32,
    steps_per_round=16,
    updates_per_round=16,
    epsilon_decay=1,  # All actions are random, until we come to ε.
    max_steps=3000,
    validation_episodes=5,
)


def watch(env, **changes):
    """Train with some settings changed. Return the steps, and the Q-table, after each episode."""
    agent = rl.DQN(replace(base, **changes), random_state=0)
    record = [(episode.step, agent.q_values(range(6))) for episode in agent.training(env)]
    return tuple(map(np.array, zip(*record, strict=True)))


def plot_errors(env, runs):
    exact = rl.value_iteration(env, base.gamma)
    for (name, (steps, tables)), style in zip(runs.items(), ["-", "--"], strict=True):
        errors = np.abs(tables - exact).mean(axis=(1, 2))
        plt.semilogy(steps, errors, style, label=name)
        print(f"{name}: mean error {errors[steps > 2000].mean():.2f} in the last 1,000 steps")
    plt.xlabel("steps")
    plt.ylabel("mean error of Q")
    plt.legend()
    plt.show()


slippery = rl.MarsRover(misstep=0.1)
standard = watch(slippery)
first = watch(slippery, architecture="state_action")
plot_errors(slippery, {"s → every Q": standard, "(s, a) → one Q": first})

# %% [markdown]
# Both learn; the improved one just does less work for each action. This rover slips, so its targets
# are noisy and the error never quite reaches zero. Next we take the pieces away, one at a time.
#
# ## What replay contributes
#
# With a buffer of 16, the network learns only from what has just happened.

# %%
forgetful = watch(slippery, buffer_size=16)
plot_errors(slippery, {"buffer of 10,000": standard, "buffer of 16": forgetful})

# %% [markdown]
# One slip then looks like a law of nature, until the next few steps overrule it. A large buffer
# averages over luck, and keeps reminding the network of states that it has not seen lately.
#
# ## What ε contributes
#
# An **ε-greedy** policy takes a random action with probability ε, and the best one otherwise. The
# best is *exploitation*, and the random one *exploration*. ε usually starts at 1 and decays to
# about 0.05. Why not always take the best? Start a patient rover in state 5 every time, and see.

# %%
show_source(rl.epsilon_greedy)

# %%
from_state_5 = rl.MarsRover(start=4)
print("exact Q(5, ·):", rl.value_iteration(from_state_5, 0.9)[4].round(1))
for name, start in ("always greedy", 0), ("ε from 1 to 0.05", 1):
    config = replace(base, gamma=0.9, epsilon_start=start, epsilon_decay=0.99)
    agent = rl.DQN(config, random_state=1).train(from_state_5)
    scores = agent.history_["score"]
    ends = f"{sum(scores == 100)} trips to the 100 and {sum(scores == 40)} to the 40"
    print(f"{name}: Q(5, ·) = {agent.q_values(4).round(1)}, after {ends}")

# %% [markdown]
# The greedy rover's random first guess said that going right from state 5 was bad. So it never
# tried, and never learned of the reward one step away. It paced up and down for nothing. With other
# starting weights it might be lucky, but with ε it does not need luck.
#
# ## What the soft update contributes
#
# Without it we would set $\hat{Q} = Q_{new}$ at once, however poor the last mini-batch was. To make
# poor ones common, we use mini-batches of 4, and follow one value in both networks.

# %%
agent = rl.DQN(replace(base, tau=0.01, batch_size=4), random_state=0)
state_2 = one_hot[[1]]
record = [
    (episode.step, np.max(agent.q_network(state_2)), np.max(agent.target_q_network(state_2)))
    for number, episode in enumerate(agent.training(slippery))
    if number % 3 == 0
]
steps, new, target = np.transpose(record)
late = steps > 1500
print(f"standard deviation in the second half: {new[late].std():.1f} and {target[late].std():.1f}")

plt.plot(steps, new, color=COLORS[1], linewidth=1, label="Q-network: the target if τ were 1")
plt.plot(steps, target, color=COLORS[0], linewidth=2, label="target network, τ = 0.01")
plt.axhline(rl.value_iteration(slippery, 0.5)[1].max(), color=GREY, linestyle=":", label="exact")
plt.xlabel("steps")
plt.ylabel("max Q(2, a)")
plt.legend()
plt.show()

# %% [markdown]
# The Q-network jumps with every unlucky mini-batch. The target network arrives later, but it hardly
# notices them, so they are not passed on into the $y$ of other states. The rover would survive
# either way. In a long task, where each value rests on hundreds of others, such errors pile up.
#
# ## On your own data
#
# The same agent learns any Gymnasium environment that has discrete actions. A state may be a
# number, a vector, or a tuple or dictionary of those.
# Pass its id, or a function that makes it. Here is the cart with a pole, and its four
# continuous numbers. It earns 1 for each step that the pole stays up, to a limit of 500.

# %%
agent = rl.DQN(random_state=0)
print("at random:", rl.evaluate(lambda state: rng.integers(2), "CartPole-v1", episodes=20))
agent.train("CartPole-v1")
print("trained:  ", rl.evaluate(agent, "CartPole-v1", episodes=20))

# %% [markdown]
# Now try the [exercises](exercises/11_table_to_network.ipynb), or go on to
# [the lunar lander](12_lunar_lander.ipynb).
