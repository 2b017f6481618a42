"""The default DQN on the lunar lander, on ten fresh seeds, and its speed beside SBX's."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, in_new_process
from tfml.rl import DQNConfig

SEEDS = range(1, 11)  # The defaults were tuned on seeds from 100 up.
SPEED_STEPS = 10_240


def train_and_score(
    config: str, env: str, seed: int, clock: str = "perf_counter"
) -> tuple[float, int, float]:
    """The seconds in ``train``, its steps, and the greedy mean over 100 unseen episodes."""
    seconds, steps, score = in_new_process(f"""
        from time import {clock} as now
        import tfml.backend
        from tfml.rl import DQN, DQNConfig, evaluate
        start = now()
        agent = DQN({config}, random_state={seed}).train({env!r})
        print(now() - start, agent.steps_, evaluate(agent, {env!r}).mean)
    """)
    return seconds, int(steps), score


def speed_beside_sbx(name: str, config: DQNConfig) -> Row:
    """Both take the same steps, with the same network, batch and updates, after compiling."""
    warm_up = 2048
    [ours] = in_new_process(f"""
        from time import perf_counter as now
        from dataclasses import replace
        from tfml.rl import DQN, DQNConfig
        agent = DQN(replace({config!r}, validate_every=10**9), random_state=0)
        episodes = agent.training("LunarLander-v3")
        first = next(each.step for each in episodes if each.step >= {warm_up})
        start = now()
        last = next(each.step for each in episodes if each.step >= first + {SPEED_STEPS})
        print((now() - start) / (last - first) * {SPEED_STEPS})
    """)
    [theirs] = in_new_process(f"""
        from time import perf_counter as now
        from sbx import DQN
        model = DQN(
            "MlpPolicy", "LunarLander-v3", seed=0, learning_starts={config.learning_starts},
            policy_kwargs=dict(net_arch={list(config.hidden)}), batch_size={config.batch_size},
            train_freq={config.steps_per_round}, gradient_steps={config.updates_per_round},
            buffer_size={config.buffer_size}, gamma={config.gamma},
            learning_rate={config.learning_rate}, exploration_fraction=1.0,
            exploration_final_eps={config.epsilon_end},
        )
        model.learn({warm_up})
        start = now()
        model.learn({SPEED_STEPS}, reset_num_timesteps=False)
        print(now() - start)
    """)
    rates = (f"{SPEED_STEPS / seconds:,.0f} steps/s" for seconds in (ours, theirs))
    return Row(f"{SPEED_STEPS:,} steps, {name}", ours, "SBX", theirs, *rates)


def run(data: Path | None) -> Iterator[Row]:
    yield speed_beside_sbx("the default's network, batch and updates", DQNConfig())
    times, scores = [], []
    for seed in SEEDS:
        seconds, steps, score = train_and_score("DQNConfig()", "LunarLander-v3", seed)
        times.append(seconds)
        scores.append(score)
        yield Row(f"Lander, seed {seed}", seconds, quality=f"{score:.0f} after {steps:,} steps")
    yield Row(
        "Lander, median", statistics.median(times), quality=f"{statistics.median(scores):.0f}"
    )
    yield Row("Lander, slowest and lowest", max(times), quality=f"{min(scores):.0f}")
