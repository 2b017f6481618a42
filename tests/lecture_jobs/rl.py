from tests.tracing import Job
from tfml import autodiff, rl

STEPS = [rl.epsilon_greedy, rl.store_transition, rl.decay_epsilon]
STEPS += [rl.compute_loss, autodiff.optimizer_step, rl.soft_update]
BRIEF = {"hidden": (4,), "learning_starts": 8, "steps_per_round": 8, "validation_episodes": 1}


def train(config):
    return lambda: rl.DQN(config, random_state=0).train(rl.MarsRover(max_steps=4), max_steps=8)


def lecture_loop():
    parts = rl.MarsRover(), rl.build_q_network(6, 2, ()), rl.ReplayBuffer(10)
    list(rl.deep_q_learning(*parts, episodes=1, batch_size=1, learn_every=1, rng=0))


JOBS = [
    Job(
        rl.DQN,
        "default",
        train(rl.DQNConfig(**BRIEF)),
        [*STEPS, rl.build_q_network, rl.double_q, rl.dueling_q],
    ),
    Job(
        rl.DQN,
        "the notes' first network",
        train(rl.DQNConfig.notes(architecture="state_action", **BRIEF)),
        [*STEPS, rl.build_state_action_network, rl.for_every_action],
    ),
    Job(rl.deep_q_learning, "rover", lecture_loop, STEPS),
    Job(
        rl.value_iteration,
        "rover",
        lambda: rl.value_iteration(rl.MarsRover(), 0.5),
        [rl.bellman_backup],
    ),
    Job(
        rl.evaluate,
        "rover",
        lambda: rl.evaluate([0] * 6, rl.MarsRover(), 1),
        [rl.discounted_return],
    ),
]
