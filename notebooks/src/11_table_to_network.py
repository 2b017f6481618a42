# %% [markdown]
# # From table to network: deep Q-learning
#
# In the last chapter we found the rover's best policy by filling in a table. That needed a row for
# every state, and the true chances of every move. A real robot has far too many states for a table,
# and nobody hands it the chances. Can a neural network learn $Q$ from experience alone?
#
# We build such a learner one piece at a time. We try it on the Mars rover, because there we know
# the right answer, and can see whether the network finds it.
#
# **Before you start.** You need $Q(s, a)$ and the Bellman equation from
# [10: The Mars rover](10_mars_rover.ipynb), and the gradient tape and Adam from
# [chapter 4](04_gradient_tape.ipynb). It helps to have met a neural network. The
# [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - turn an agent's experiences into training examples,
# - write the whole deep Q-learning algorithm in Keras,
# - and say what the replay buffer, ε and the soft update are each for.

# %%
from dataclasses import replace
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np

from tfml import rl
from tfml.backend import keras, tf
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.rl import plot_rover

use_style()

# %% [markdown]
# ## Continuous states
#
# The rover's state was one of six places. A helicopter's state is a list of twelve numbers: three
# for its position, three for its angles (roll, pitch and yaw), and six for how fast each of those
# is changing. Each number can take any value, so we call this a **continuous state**.
#
# We could cut each number into 20 ranges, and keep a row for every combination. Two numbers would
# need $20 \times 20 = 400$ rows, and each further number multiplies that by 20.

# %%
for name, numbers in ("a cart with a pole", 4), ("a lunar lander", 8), ("a helicopter", 12):
    print(f"{name}, with {numbers} numbers: {20**numbers:,} rows")

# %% [markdown]
# No helicopter could visit all those rows even once. So we replace the table with a **neural
# network**, a function with many adjustable weights, which takes the numbers as they are and works
# out $Q$ from them. What it learns in one state carries over to similar states that it has never
# seen. A network that is used in this way is a **deep Q-network**, or DQN.
#
# ## The replay buffer
#
# A network learns from examples, so first the agent must go out and gather some. Each step gives
# one **experience** $(s, a, R(s), s')$: the state, the action, the reward and the next state. We
# also note whether the episode ended there, and call that `done`. The experiences go into the
# **replay buffer**, a store that keeps only the most recent ones. The notes keep 10,000.

# %%
show_source(rl.store_transition)

# %% [markdown]
# An episode can stop in two ways. It is `terminated` if the task itself came to an end, and
# `truncated` if we merely ran out of time. Only the first counts as `done`.
#
# A network needs numbers as its input, so we give it the rover's state as a **one-hot vector**,
# which has a 1 in that state's place and 0 elsewhere. State 4 is `[0, 0, 0, 1, 0, 0]`. These
# vectors are the rows of `np.eye(6)`. Now let the rover drive at random for 100 episodes.

# %%
rover = rl.MarsRover()  # Each episode starts in one of the states 2 to 5, at random.
GAMMA = 0.5
one_hot = np.eye(6, dtype=np.float32)


def drive_at_random(episodes, seed):
    rng, buffer = np.random.default_rng(seed), rl.ReplayBuffer(10_000)
    for episode in range(episodes):
        s, _ = rover.reset(seed=episode)  # reset begins an episode.
        terminated = truncated = False
        while not (terminated or truncated):
            a = rng.integers(2)  # 0 is left and 1 is right.
            s2, r, terminated, truncated, _ = rover.step(a)  # s2 is the notes' s'.
            rl.store_transition(buffer, one_hot[s], a, r, one_hot[s2], terminated, truncated)
            s = s2
    return buffer


random_drives = drive_at_random(episodes=100, seed=0)
print(len(random_drives), "experiences. This is the first:")
for name, value in random_drives[0]._asdict().items():
    print(f"{name:>12}: {value}")

# %% [markdown]
# The rover was in state 5, went right, and arrived in state 6. The reward is 0, because $R(s)$
# belongs to the state that it left. It takes one last step to collect state 6's reward of 40, and
# that step is the one that is marked `done`.
#
# ## Bellman's equation as supervised learning
#
# Supervised learning needs inputs $x$ with right answers $y$. We want a network that turns $(s, a)$
# into $Q(s, a)$, but we do not know the right answers. The trick is to let the Bellman equation
# supply them. Each experience becomes one training example:
#
# $$
# x = (s, a) \qquad\qquad y = R(s) + \gamma \max_{a'} Q(s', a')
# $$
#
# The number $y$ is called the **target**. The $Q$ inside it is the network's present guess. If the
# episode ended, there is no $s'$, and $y = R(s)$. Here are two examples, with $\gamma = 0.5$.
#
# | $s$ | $a$ | $R(s)$ | $s'$ | Present guesses of $Q(s', a')$ | $y$ |
# | --- | --- | --- | --- | --- | --- |
# | 1 | left | 100 | none | none | $100$ |
# | 2 | left | 0 | 1 | 60 and 58 | $0 + 0.5 \times 60 = 30$ |
#
# The second target is wrong, since the true value is 50. It seems odd that a network could learn
# from its own wrong guesses. But the rewards are real. The first example pulls the guesses for
# state 1 towards 100, and once they are there, the second target becomes 50.
#
# So the notes' first algorithm starts with a random network, and repeats three steps:
#
# 1. Make a training set from the buffer, using the present $Q$ for the targets.
# 2. Train a network $Q_{new}$ so that $Q_{new}(s, a) \approx y$.
# 3. Set $Q = Q_{new}$.
#
# Our network has 8 inputs: six for the state, and two for the action, which is one-hot too. A
# `Dense` layer gives each of its units a weighted sum of all its inputs, and `relu` turns the
# negative sums into 0. The last layer has no `relu`, because a return can be any number. Keras's
# `fit` does step 2. It uses Adam to shrink the squared gaps between the outputs and $y$, and each
# of its `epochs` is one pass through the examples.

# %%
keras.utils.set_random_seed(0)
first_network = keras.Sequential(
    [keras.Input((8,)), keras.layers.Dense(32, activation="relu"), keras.layers.Dense(1)]
)
first_network.compile(optimizer=keras.optimizers.Adam(0.02), loss="mean_squared_error")


def inputs(states, actions):
    """x = (s, a): each row is a state followed by a one-hot action."""
    return np.hstack([states, np.eye(2)[actions.astype(int)]])


def both_q_values(states):
    """Run the network once for left and once for right, and put the answers side by side."""
    return np.hstack([first_network(inputs(states, np.full(len(states), a))) for a in (0, 1)])


s, a, r, s2, done = random_drives[:]  # Five arrays, with a row for each experience.
print("         state:", *(f"{number:6}" for number in range(1, 7)))
for turn in range(1, 7):
    y = r + GAMMA * (1 - done) * both_q_values(s2).max(axis=1)  # If done is 1, y is just r.
    first_network.fit(inputs(s, a), y, epochs=8, verbose=0)  # Q becomes Q_new.
    print(f"round {turn}, max Q:", *(f"{q:6.1f}" for q in both_q_values(one_hot).max(axis=1)))

exact = rl.value_iteration(rover, GAMMA)
print("  exact, max Q:", *(f"{q:6.1f}" for q in exact.max(axis=1)))

# %% [markdown]
# Compare this with the sweeps of value iteration in the last chapter. Again the two ends are
# learned first, and the news spreads inwards by one state in each round. But this time the learner
# never saw the chances `rover.P`. It also learned the values of the *best* policy from *random*
# driving. That is thanks to the max in $y$, which asks what the best next action would be worth,
# whatever the rover really did next.
#
# The notes now make four refinements: a better architecture, a better way to choose actions,
# mini-batches, and the soft update.
#
# ## Two architectures
#
# To choose an action, the agent needs $Q(s, a)$ for every $a$. Our first network must run once for
# each of them. It is more efficient to feed in only the state, and to have one output for each
# action. The picture shows both designs for the lunar lander, which has 8 numbers in its state and
# 4 actions.

# %%
# Picture: One network turns a state and an action into one Q, the other a state into all four.
ax = board(8.6, 2.9)
designs = [
    (2.15, "first: run it 4 times", "$s$ and one-hot $a$\n12 numbers", "$Q(s, a)$\n1 number"),
    (0.65, "improved: run it once", "$s$\n8 numbers", "$Q(s, a)$ for every $a$\n4 numbers"),
]
for height, title, goes_in, comes_out in designs:
    ax.text(0.15, height + 0.5, title, weight="bold")
    boxes = [draw_box(ax, 1.0, height, goes_in, COLORS[1])]
    boxes += [draw_box(ax, x, height, "layer of\n64 units") for x in (3.1, 5.0)]
    boxes += [draw_box(ax, 7.3, height, comes_out, COLORS[2])]
    for start, end in pairwise(boxes):
        draw_arrow(ax, start, end)
plt.show()

# %%
for name, network, runs in [
    ("first", rl.build_state_action_network(8, 4), 4),
    ("improved", rl.build_q_network(8, 4), 1),
]:
    weights = network.count_params()
    print(f"{name}: {weights:,} weights, so about {runs * weights:,} products to choose an action")

# %% [markdown]
# The two are almost the same size, so the improved one does about a quarter of the work. We use it
# from here on. For the rover it has 6 inputs and 2 outputs.


# %%
def build_network():
    return keras.Sequential(
        [
            keras.Input((6,)),  # The one-hot state.
            keras.layers.Dense(32, activation="relu"),
            keras.layers.Dense(2),  # Q(s, left) and Q(s, right).
        ]
    )


# %% [markdown]
# ## The ε-greedy policy
#
# Random driving covers the rover's tiny world, but it would never land a spacecraft. To gather
# useful experience, the agent should use what it has learned so far. Yet it must not always take
# the action that looks best. If its random first guess says that some action is bad, it would never
# try that action, and so never find out that the guess was wrong.
#
# The **ε-greedy policy** does a little of both. The number ε (epsilon) is a small chance, such as
# 0.05.
#
# - With the chance $1 - \varepsilon$, take the action with the largest $Q(s, a)$. This is
#   **exploitation**.
# - With the chance $\varepsilon$, take any action at random. This is **exploration**.
#
# At first the guess is worthless, so ε starts at 1. It is then lowered after every episode.

# %%
show_source(rl.epsilon_greedy, rl.decay_epsilon)

# %% [markdown]
# `rng.random()` is a random number between 0 and 1, so it is below ε with the chance ε. A random
# action may happen to be the best one. With two actions and ε = 0.2, the best is therefore taken
# with the chance $0.8 + 0.2 / 2 = 0.9$.

# %%
dice = np.random.default_rng(0)
choices = [rl.epsilon_greedy([12.5, 10], epsilon=0.2, rng=dice) for _ in range(10_000)]
print(f"left, the better action, was taken {choices.count(0):,} times in 10,000")

# %% [markdown]
# ## Mini-batches and the loss
#
# A step of gradient descent on all 10,000 experiences is slow. So each step uses a **mini-batch**,
# a small random sample of the buffer. The notes take 1,000 experiences, and for the rover 32 are
# plenty. Each step is then a little less accurate, but far cheaper.
#
# The **loss** says how wrong the network is on a mini-batch of $m'$ experiences. It is the mean
# squared gap between each target and the network's value for the action that was taken:
#
# $$
# \text{loss} = \frac{1}{m'} \sum_{i=1}^{m'} \left(y^{(i)} - Q(s^{(i)}, a^{(i)})\right)^2
# \qquad\qquad y = R(s) + \gamma \max_{a'} \hat{Q}(s', a')
# $$
#
# The raised $(i)$ marks the $i$-th experience. We now write $\hat{Q}$ ("Q hat") for the guess that
# supplies the targets, to tell it from the $Q$ that is being trained.
#
# Take the two examples from the table above, whose targets were 100 and 30. If the network gives 60
# for the first and 20 for the second, the loss is $(40^2 + 10^2) / 2 = 850$.

# %%
show_source(rl.compute_loss)

# %% [markdown]
# - `best_next` is $\max_{a'} \hat{Q}(s', a')$ for each experience.
# - `(1 - done)` is 0 where the episode ended, which leaves $y = R(s)$.
# - `tf.stop_gradient` makes the tape treat $y$ as a fixed number. We want to move $Q$ towards the
#   target, and not the target towards $Q$.
# - The network gives a value for every action, but an experience tells us about only one.
#   Multiplying by the one-hot action and adding up picks it out: `[20, 5]` times `[1, 0]` sums
#   to 20.
#
# To check our 850, we use a small table in place of both networks.

# %%
guessed_table = np.float32([[60, 58], [20, 5], [0, 0], [0, 0], [0, 0], [0, 0]])


def look_up(states):
    return states @ guessed_table  # A one-hot state picks out its own row.


two_experiences = rl.Experience(
    state=one_hot[[0, 1]], action=[0, 0], reward=[100, 0], next_state=one_hot[[0, 0]], done=[1, 0]
)
print("loss:", float(rl.compute_loss(two_experiences, GAMMA, look_up, look_up)))

# %% [markdown]
# ## The soft update
#
# The step "set $Q = Q_{new}$" is risky. One unlucky mini-batch can make $Q_{new}$ worse, and then
# all the next targets are worse too. So we keep two networks of the same shape. The **Q-network**
# is trained at every step, and is the notes' $Q_{new}$. The **target network** $\hat{Q}$ supplies
# the targets, and is never trained. It just creeps towards the Q-network, by the **soft update**:
#
# $$
# \hat{w} = \tau w + (1 - \tau) \hat{w}
# $$
#
# Here $w$ is any weight of the Q-network, $\hat{w}$ is the same weight of the target network, and
# $\tau$ (tau) is a small share. The notes take $\tau = 0.01$. If $\hat{w} = 2$ and $w$ jumps to 12,
# the target network's weight becomes only $0.01 \times 12 + 0.99 \times 2 = 2.1$.

# %%
show_source(rl.soft_update)

# %%
jumped, follower = rl.build_q_network(1, 1, hidden=()), rl.build_q_network(1, 1, hidden=())
jumped.set_weights([np.array([[12.0]]), np.zeros(1)])  # Each has one weight and one bias.
follower.set_weights([np.array([[2.0]]), np.zeros(1)])
rl.soft_update(jumped, follower, tau=0.01)
print(f"the target network's weight is now {follower.get_weights()[0].item():.2f}")

# %% [markdown]
# ## The whole algorithm
#
# Now we have every piece. The agent takes turns at acting and learning, so that better guesses lead
# to better experiences, and those to better guesses.
#
# > **In the notes** the training step stands after the loop. It belongs inside.

# %%
# Picture: The loop: act, store, sample a mini-batch, make targets, train, and update softly.
ax = board(8.6, 4)
world = draw_box(ax, 1.3, 3.4, "environment", COLORS[1])
store = draw_box(ax, 7.2, 3.4, "replay buffer", COLORS[1])
trained = draw_box(ax, 1.3, 1.9, "Q-network $Q$")
gap = draw_box(ax, 7.2, 1.9, "loss: the mean of\n$(y - Q(s, a))^2$", COLORS[2])
slow = draw_box(ax, 4.2, 0.4, "target network $\\hat{Q}$")
draw_arrow(ax, trained, world, "1. act, ε-greedily")
draw_arrow(ax, world, store, "2. store $(s, a, R(s), s')$")
draw_arrow(ax, store, gap, "3. sample a mini-batch")
draw_arrow(ax, slow, gap, "4. work out the targets $y$", bend=0.2)
draw_arrow(ax, gap, trained, "5. take one step of Adam")
draw_arrow(ax, trained, slow, "6. soft update", bend=0.2)
plt.show()

# %% [markdown]
# The comments in the code have the numbers of the picture. `tf.function` turns `learn` into a graph
# that TensorFlow runs much faster than it runs Python. Our small problem can afford $\tau = 0.05$.


# %%
def learn_to_drive(episodes, seed):
    """Deep Q-learning on the rover. It returns the network's Q-table after each episode."""
    keras.utils.set_random_seed(seed)
    rng, buffer = np.random.default_rng(seed), rl.ReplayBuffer(10_000)
    q_network, target_q_network = build_network(), build_network()
    target_q_network.set_weights(q_network.get_weights())  # They start as the same random guess.
    optimizer = keras.optimizers.Adam(learning_rate=0.01)

    @tf.function(autograph=False)
    def learn(experiences):
        with tf.GradientTape() as tape:  # 4. The targets and the loss, recorded on the tape.
            loss = rl.compute_loss(experiences, GAMMA, q_network, target_q_network)
        gradients = tape.gradient(loss, q_network.trainable_variables)
        optimizer.apply(gradients, q_network.trainable_variables)  # 5. One step of Adam.
        rl.soft_update(q_network, target_q_network, tau=0.05)  # 6. The soft update.

    epsilon, tables = 1.0, []
    for episode in range(episodes):
        s, _ = rover.reset(seed=episode)
        terminated = truncated = False
        while not (terminated or truncated):
            a = rl.epsilon_greedy(q_network(one_hot[[s]]), epsilon, rng)  # 1. Act.
            s2, r, terminated, truncated, _ = rover.step(a)
            rl.store_transition(buffer, one_hot[s], a, r, one_hot[s2], terminated, truncated)  # 2.
            if len(buffer) >= 32:
                learn(buffer.sample(32, rng))  # 3. Sample a mini-batch, and learn from it.
            s = s2
        epsilon = rl.decay_epsilon(epsilon, decay=0.98, end=0.05)
        tables.append(q_network(one_hot))
    return np.array(tables)


learned = learn_to_drive(episodes=150, seed=0)
print(f"largest error in the final table: {np.abs(learned[-1] - exact).max():.2f}")

# %%
# Picture: The network's value for each state climbs to the exact one; below is its final Q-table.
for state in range(6):
    plt.plot(learned[:, state].max(axis=1), color=COLORS[state])
    plt.axhline(exact[state].max(), color=COLORS[state], linestyle=":")
    plt.text(len(learned) * 1.06, exact[state].max(), f"state {state + 1}", va="center")
plt.xlabel("episodes")
plt.ylabel("max Q(s, a); dotted: the exact value")
plt.show()
plot_rover(rover, learned[-1], "What the network learned")
plt.show()

# %% [markdown]
# The network has found the table of the last chapter, and with it the best policy. Some values
# overshoot on the way. The states share the same weights, so raising one value can drag others up
# with it, until their own experiences pull them back.
#
# tfml has this loop as `rl.deep_q_learning`, for any network and environment. You will recognise
# every step. `optimizer_step` holds the lines with the tape, and `partial` fills in the arguments
# of `compute_loss`, so that it can be called there. `yield` hands back each episode's sum of
# rewards as soon as it is known.

# %%
show_source(rl.deep_q_learning)

# %% [markdown]
# ## What replay contributes
#
# The rest of this chapter goes beyond the lecture. We take the pieces away, one at a time, to see
# what each is for. One run can be lucky or unlucky, so where we compare two agents we use
# several seeds. For speed we use `rl.DQN`, which takes the same six steps in compiled form.
#
# We use a rover that slips one time in ten, so that its experiences disagree with one another.
# First we shrink the buffer to 16, so that the network learns only from what has just happened.

# %%
slippery = rl.MarsRover(misstep=0.1)
exact_slippery = rl.value_iteration(slippery, GAMMA)
base = rl.DQNConfig.notes(  # The notes' algorithm, with numbers that suit the rover.
    hidden=(32,),
    gamma=GAMMA,
    learning_rate=0.01,
    tau=0.05,
    batch_size=32,
    learning_starts=32,
    steps_per_round=16,
    updates_per_round=16,
    epsilon_decay=1,  # Every action is random, until we come to test ε.
    max_steps=3000,
    validation_episodes=5,
)


def errors_while_learning(config, seed):
    """Two arrays: the steps so far after each episode, and the mean error of Q at that time."""
    agent, record = rl.DQN(config, random_state=seed), []
    for episode in agent.training(slippery):
        record.append((episode.step, np.abs(agent.q_values(range(6)) - exact_slippery).mean()))
    return np.transpose(record)


replay_runs = {}
for size in 10_000, 16:
    config = replace(base, buffer_size=size)  # A copy of base, with one setting changed.
    replay_runs[size] = [errors_while_learning(config, seed) for seed in range(3)]
    late = [f"{errors[steps > 2000].mean():.1f}" for steps, errors in replay_runs[size]]
    print(f"buffer of {size:,}: mean error in the last 1,000 steps, for three seeds:", *late)

# %%
# Picture: With a buffer of 16 the error of Q stays higher, and jumps about more, than with 10,000.
for (size, three_runs), style in zip(replay_runs.items(), ["-", "--"], strict=True):
    plt.semilogy(*three_runs[0], style, label=f"buffer of {size:,}")
plt.gca().yaxis.set_major_formatter("{x:g}")
plt.xlabel("steps")
plt.ylabel("mean error of Q (first seed, log scale)")
plt.legend()
plt.show()

# %% [markdown]
# With the small buffer, one slip looks like a law of nature, until the next few steps overrule it.
# A large buffer averages over good and bad luck. It also keeps reminding the network of states that
# the rover has not visited lately. Even so the error never reaches zero, because each mini-batch
# holds a different share of slips.
#
# ## What ε contributes
#
# Start a patient rover ($\gamma = 0.9$) in state 5 every time. The 40 is one step away, but the
# best plan is the long drive to the 100. Will the rover find that out if it never explores?

# %%
from_state_5 = rl.MarsRover(start=4)  # Python counts the states from 0.
print("exact Q(5, left) and Q(5, right):", rl.value_iteration(from_state_5, 0.9)[4].round(1))
for name, first_epsilon in ("always greedy", 0), ("ε from 1 to 0.05", 1):
    config = replace(base, gamma=0.9, epsilon_start=first_epsilon, epsilon_decay=0.99)
    agents = [rl.DQN(config, random_state=seed).train(from_state_5, 1500) for seed in range(8)]
    scores = [f"{rl.evaluate(each, from_state_5, episodes=1).mean:3.0f}" for each in agents]
    print(f"{name:>16}: the reward that each of eight rovers ends up with:", *scores)

# %% [markdown]
# What a greedy rover learns depends on its random first guess. It may stumble on the 100. It may
# find the 40 and go there for ever, or it may pace up and down and earn nothing. The rovers that
# explore do not depend on such luck.
#
# ## What the soft update contributes
#
# Without the soft update, the targets would come straight from the latest Q-network, however poor
# its last mini-batch was. To make poor ones common, we use mini-batches of only 4, and follow the
# value of state 2 in both networks.

# %%
jumpy = rl.DQN(replace(base, tau=0.01, batch_size=4), random_state=0)
state_2 = one_hot[[1]]
trace = [
    (episode.step, np.max(jumpy.q_network(state_2)), np.max(jumpy.target_q_network(state_2)))
    for number, episode in enumerate(jumpy.training(slippery))
    if number % 3 == 0  # Every third episode is enough for a picture.
]
trace_steps, in_q_network, in_target = np.transpose(trace)
second_half = trace_steps > 1500
print(f"standard deviation in the second half, Q-network: {in_q_network[second_half].std():.1f}")
print(f"standard deviation in the second half, target:    {in_target[second_half].std():.1f}")

# %%
# Picture: The Q-network's value jumps about; the target network's rises later, but is smoother.
plt.plot(trace_steps, in_q_network, color=COLORS[1], linewidth=1, label="Q-network")
plt.plot(trace_steps, in_target, color=COLORS[0], linewidth=2, label="target network, τ = 0.01")
plt.axhline(exact_slippery[1].max(), color=GREY, linestyle=":", label="exact")
plt.xlabel("steps")
plt.ylabel("max Q(2, a)")
plt.legend()
plt.show()

# %% [markdown]
# The Q-network jumps with every unlucky mini-batch. The target network arrives later, but it
# smooths out the jumps, so they are not passed on into the targets of other states. The rover would
# survive either way. In a long task, where each value rests on hundreds of others, such errors can
# pile up.
#
# ## On your own data
#
# In reinforcement learning your data is an environment. Gymnasium is the standard library of them,
# and `rl.DQN` takes any Gymnasium environment that has a fixed list of actions. Give it the
# environment's name, or an environment that you wrote yourself with `reset` and `step`.
#
# Here is a task with a continuous state of four numbers. A cart must balance a pole by moving left
# or right. It earns 1 for each step that the pole stays up, to a limit of 500. `rl.evaluate` gives
# the mean sum of rewards, and after the ± how far that mean may be off by chance.

# %%
coin = np.random.default_rng(0)
print("at random:", rl.evaluate(lambda state: coin.integers(2), "CartPole-v1", episodes=20))
balancer = rl.DQN(random_state=0).train("CartPole-v1")
print("trained:  ", rl.evaluate(balancer, "CartPole-v1", episodes=20))

# %% [markdown]
# ## Summary
#
# - A continuous state has too many values for a table, so a neural network stands in for $Q$.
# - The replay buffer keeps recent experiences, and the Bellman equation turns each one into a
#   training example with the target $y = R(s) + \gamma \max_{a'} \hat{Q}(s', a')$.
# - A network with one output for each action gives all of a state's Q-values in one run.
# - An ε-greedy policy mostly takes the best action, and sometimes a random one, so that wrong
#   guesses get corrected.
# - Each step of Adam uses a random mini-batch from the buffer.
# - The targets come from a second network, which follows the first slowly, by the soft update.
#
# ## Check yourself
#
# **1.** An experience has $R(s) = 2$, and the target network gives 10 and 30 for $s'$. With
# $\gamma = 0.9$, what is $y$? What is it if the episode ended with this step?
#
# <details><summary>Answer</summary>
#
# It is $2 + 0.9 \times 30 = 29$. If the episode ended, nothing follows, and $y = 2$.
#
# </details>
#
# **2.** The buffer holds experiences from long ago, when the agent drove badly. Why do they not
# teach it to drive badly?
#
# <details><summary>Answer</summary>
#
# An experience only records what an action led to, and that is still true. The network is not
# trained to copy the action. It is trained to give that action's value, and the target is worked
# out afresh each time, from the present guess of the best next action.
#
# </details>
#
# **3.** With four actions and ε = 0.05, how often is the best-looking action taken?
#
# <details><summary>Answer</summary>
#
# It is taken in all of the greedy steps, and in a quarter of the random ones. That makes
# $0.95 + 0.05 / 4 = 0.9625$.
#
# </details>
#
# **4.** What would happen with $\tau = 1$? And with $\tau = 0$?
#
# <details><summary>Answer</summary>
#
# With $\tau = 1$ the target network is a copy of the Q-network, so every jump goes straight into
# the targets. With $\tau = 0$ it stays at its random first guess. The Q-network would then learn
# the immediate rewards, as in round 1 of our first algorithm, but their news would never spread.
#
# </details>
#
# **5.** Why is an episode that ran out of time not marked as `done`?
#
# <details><summary>Answer</summary>
#
# `done` tells the network that nothing more could be earned after this state. When time runs out
# that is false: the state is as good as it ever was, and we merely stopped watching. The clock is
# not part of the state, so the network would get two conflicting targets for the same input.
#
# </details>
#
# ## Further reading
#
# - Volodymyr Mnih and others, "Human-level control through deep reinforcement learning", *Nature*,
#   2015. This paper's DQN, with a replay buffer and a target network, learned to play Atari games
#   from the pictures on the screen.
# - Richard Sutton and Andrew Barto, *Reinforcement Learning: An Introduction*, second edition,
#   2018. Chapter 6 teaches Q-learning with a table, and chapter 11 explains why it can become
#   unstable when a function replaces the table.
# - Timothy Lillicrap and others, "Continuous control with deep reinforcement learning", 2016. It
#   uses the soft update, and extends these ideas to actions that are continuous too.
#
# ## Next
#
# Write the pieces yourself in the [exercises](exercises/ex11_table_to_network.ipynb). Then go on to
# [12: The lunar lander](12_lunar_lander.ipynb), where the same loop learns to fly.
