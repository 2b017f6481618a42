# %% [markdown]
# # Exercises 21: Gaussian processes
#
# You will write Bayesian regression, three kernels and a Gaussian process, and forecast carbon
# dioxide with them. Your `condition_gaussian` from sheet 19 can do the conditioning, and so can the
# one in `tfml.probability`. The [walkthrough](../21_gaussian_processes.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(bayes_predict)` gives one more hint on each call, and `solution(bayes_predict)` shows
# an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_co2
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import GREY, use_style
from tfml.plots.regression import draw_band

use_style()

# %% [markdown]
# ## 1. Bayesian linear regression
#
# $$y = Xw + \varepsilon \qquad w \sim \mathcal{N}(m_0, S_0) \qquad
# \varepsilon \sim \mathcal{N}(0, \sigma^2 I)$$
#
# $$y^* \mid y \sim \mathcal{N}\big(a + C B^{-1} (y - b),\ \ A - C B^{-1} C^\top\big)$$
#
# Work out the blocks of the joint Gaussian of $y^*$ and $y$. `X` is (N, D), `y` is (N,), `X_new` is
# (P, D), `m0` is (D,), `S0` is (D, D) and `noise_var` is $\sigma^2$. The new values $y^*$ are noisy
# too.


# %%
def bayes_predict(X, y, X_new, m0, S0, noise_var):
    """Return the mean and the variance of each new value, both (P,)."""
    # Your code here.


check(bayes_predict)

# %% [markdown]
# ## 2. The squared-exponential kernel
#
# $$k(x, x') = \sigma_f^2 \exp\Big(-\frac{\lVert x - x' \rVert^2}{2\ell^2}\Big)$$
#
# `A` is (N, D) and `B` is (P, D). Entry (i, j) of the result is $k$ between row i of `A` and row j
# of `B`.


# %%
def se_kernel(A, B, ell, sigma_f):
    """Return K, (N, P)."""
    # Your code here.


check(se_kernel)

# %% [markdown]
# ## 3. The periodic kernel
#
# $$k(x, x') = \sigma_f^2
# \exp\Big(-\frac{2}{\ell^2} \sum_d \sin^2 \frac{\pi (x_d - x'_d)}{p}\Big)$$
#
# The shapes are the same, and `period` is $p$. With one column, this is the notes' kernel.


# %%
def periodic_kernel(A, B, ell, period, sigma_f):
    """Return K, (N, P)."""
    # Your code here.


check(periodic_kernel)

# %% [markdown]
# ## 4. The linear kernel
#
# $$k(x, x') = \sigma_f^2\, (x - c) \cdot (x' - c)$$
#
# The shapes are the same again, and `c` is one number.


# %%
def linear_kernel(A, B, c, sigma_f):
    """Return K, (N, P)."""
    # Your code here.


check(linear_kernel)

# %% [markdown]
# ## 5. A Gaussian process
#
# $$A = k(X^*, X^*) + \sigma^2 I \qquad B = k(X, X) + \sigma^2 I \qquad C = k(X^*, X)$$
#
# The prior mean is 0. `kernel` is a function of two arrays of rows, which returns their matrix of
# $k$. The other arguments are as in exercise 1.


# %%
def gp_predict(kernel, X, y, X_new, noise_var):
    """Return the mean and the variance of each new value, both (P,)."""
    # Your code here.


check(gp_predict)

# %% [markdown]
# ## Your models forecast carbon dioxide
#
# Both learn from 1975 to 1991. The first is a straight line, which a Gaussian process with a linear
# kernel finds too. The second has a trend, a season and short-term changes.

# %%
if ready(bayes_predict, se_kernel, periodic_kernel, linear_kernel, gp_predict):
    co2 = load_co2().query("year >= 1975")
    past, years = co2[co2["year"] < 1992], np.linspace(1975, 2002, 600)
    X, X_new = past[["year"]].to_numpy() - 1985, years[:, None] - 1985
    level = past["co2"].mean()
    y = past["co2"].to_numpy() - level

    def kernel(A, B):
        season = np.multiply(se_kernel(A, B, 100, 3), periodic_kernel(A, B, 1.5, 1, 1))
        return season + se_kernel(A, B, 50, 50) + se_kernel(A, B, 1, 0.5)

    Phi, Phi_new = np.insert(X, 0, 1, axis=1), np.insert(X_new, 0, 1, axis=1)
    forecasts = {
        "a straight line": bayes_predict(Phi, y, Phi_new, np.zeros(2), 100 * np.eye(2), 4.0),
        "a Gaussian process": gp_predict(kernel, X, y, X_new, 0.1),
    }
    line, _ = gp_predict(lambda A, B: np.add(100, linear_kernel(A, B, 0, 10)), X, y, X_new, 4.0)
    same = np.allclose(line, forecasts["a straight line"][0], atol=1e-3)
    print("The linear kernel gives the same line:", same)

    fig, axes = plt.subplots(2, 1, figsize=(9, 5), sharex=True)
    for ax, (name, (mean, variance)) in zip(axes, forecasts.items(), strict=True):
        draw_band(ax, years, level + np.array(mean), np.sqrt(variance))
        ax.plot(co2["year"], co2["co2"], ".", color="black", markersize=2)
        ax.axvline(1992, color=GREY, linestyle=":")
        ax.set(ylabel="CO₂ (ppm)", title=name)
    axes[1].set_xlabel("year")
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. What does a GP with a squared-exponential kernel predict far from all its data?**
#
# <details><summary>Answer</summary>
#
# Its prior. There $C$ is 0, so the mean is 0 and the variance is $\sigma_f^2 + \sigma^2$. A trend
# needs a long $\ell$, or a linear kernel.
#
# </details>
#
# **2. Which kernel makes your two predict functions agree, when m0 is 0?**
#
# <details><summary>Answer</summary>
#
# `lambda A, B: A @ S0 @ B.T`. Try it.
#
# </details>
#
# **3. Two training points have the same input, and noise_var is 0. What goes wrong?**
#
# <details><summary>Answer</summary>
#
# Two rows of $B$ are equal, so it has no inverse. Any noise, however small, mends that.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# A new measurement is uncertain for two independent reasons: the function's value has the variance
# `f_var`, and the noise has the variance `noise_var`. This band should hold 95% of new
# measurements. It holds too many, so it is wider than it needs to be.


# %%
def error_band(mean, f_var, noise_var):
    """Return (low, high): 1.96 standard deviations of a new measurement each way."""
    std = np.sqrt(f_var) + np.sqrt(noise_var)
    return mean - 1.96 * std, mean + 1.96 * std


f_values, noise_values = np.random.default_rng(0).normal(0, [[3], [4]], (2, 10_000))
low, high = error_band(0, 3**2, 4**2)
measured = f_values + noise_values
print(f"Inside the band: {np.mean((low < measured) & (measured < high)):.1%}")
check_task(error_band)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Print `measured.std()`. How do you get that number from 3 and 4?
#
# </details>
#
# <details><summary>The bug</summary>
#
# For independent quantities, the variances add, and the standard deviations do not. Here the spread
# is $\sqrt{9 + 16} = 5$, not 7. Counting how many held-out points fall in a band tests any model's
# error bars.
#
# ```diff
# -    std = np.sqrt(f_var) + np.sqrt(noise_var)
# +    std = np.sqrt(f_var + noise_var)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Every Bayesian regression has a kernel. Take the two basis functions of a wave:
#
# $$f(x) = w_1 \cos\omega x + w_2 \sin\omega x$$
#
# The weights are independent, each with mean 0 and standard deviation $s$. Find
# $k(x_1, x_2) = \mathrm{Cov}[f(x_1), f(x_2)]$, and simplify it until it depends only on
# $x_1 - x_2$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def wave_kernel(x1, x2, omega, s):
    """Return k(x1, x2), one number."""
    # Your formula here.


check_task(wave_kernel)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# $f$ has mean 0, so the covariance is the mean of $f(x_1) f(x_2)$. When you multiply out, $w_1 w_2$
# has mean 0, and $w_1^2$ and $w_2^2$ each have mean $s^2$. That leaves
#
# $$s^2 (\cos\omega x_1 \cos\omega x_2 + \sin\omega x_1 \sin\omega x_2)
# = s^2 \cos\omega(x_1 - x_2)$$
#
# Points a whole period apart move together, and points half a period apart move in opposite
# directions. The weights have gone, and the kernel says all that there is to say about $f$.
#
# ```python
# def wave_kernel(x1, x2, omega, s):
#     return s**2 * np.cos(omega * (x1 - x2))
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# An airline has ten years of monthly passenger numbers. They rise steadily and peak every summer,
# and the summer peaks grow taller each year. It wants a forecast for three years ahead. Which
# kernel should it use?
#
# - **A.** A squared-exponential kernel.
# - **B.** Linear + periodic.
# - **C.** Linear + linear × periodic.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** With a short length scale it follows the past well, but the forecast
# sinks back to the prior mean within months. With a long one it smooths the summers away.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** This has the trend and the season, but a sum gives every year a
# swing of the same size. It would forecast summers that are too low, and winters that are too high.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** The first term is the trend. The product is a repeating pattern whose
# size grows in a straight line. Adding kernels adds effects, and multiplying them lets one effect
# scale another.
#
# </details>

# %%
progress("21_gaussian_processes")
