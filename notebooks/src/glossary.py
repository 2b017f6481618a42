# %% [markdown]
# # Glossary
#
# This page explains the book's terms, in alphabetical order, and then its notation. Each entry
# links to the chapter that teaches it. If you are new here, start with [the tour](00_tour.ipynb).

# %% [markdown]
# ## Terms
#
# ### A
#
# **Ablation.** An experiment that takes one part of a method away, to see what that part is worth.
# See [chapter 12](12_lunar_lander.ipynb).
#
# **Accuracy.** The share of predictions that are right. It can mislead when one class is rare. See
# [chapter 2](02_anomaly_detection.ipynb).
#
# **Action.** One of the things that an agent can choose to do in a state. See
# [chapter 10](10_mars_rover.ipynb).
#
# **Adam.** A form of gradient descent that adapts the size of each parameter's step, using that
# parameter's recent gradients. See [chapter 4](04_gradient_tape.ipynb).
#
# **Advantage.** How much better one action is than the others in the same state. See
# [chapter 12](12_lunar_lander.ipynb).
#
# **Agent.** The learner in reinforcement learning, which chooses the actions. See
# [chapter 10](10_mars_rover.ipynb).
#
# **Anomaly.** An example that is very unlike the normal ones. Anomaly detection flags an example if
# its density is below a threshold. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Antecedent and consequent.** The left side and the right side of an association rule. See
# [chapter 13](13_itemsets.ipynb).
#
# **Apriori.** A method that finds the frequent itemsets one size at a time. It relies on the
# Apriori principle, that every subset of a frequent itemset is also frequent. See
# [chapter 13](13_itemsets.ipynb).
#
# **Association rule.** A statement, such as milk → beer, that baskets with some items tend to hold
# certain others. See [chapter 13](13_itemsets.ipynb).
#
# **Automatic differentiation.** Finding derivatives by recording each step of a calculation, and
# then applying the chain rule to the steps in reverse. TensorFlow's `GradientTape` does this. See
# [chapter 4](04_gradient_tape.ipynb).
#
# ### B
#
# **Backtest.** A test of a forecasting method that stops the data at an earlier date, and forecasts
# what is already known. See [chapter 21](21_gaussian_processes.ipynb).
#
# **Bag of words.** A description of a text by the words that it holds, with their order ignored.
# See [chapter 18](18_naive_bayes.ipynb).
#
# **Baseline.** A simple rule, such as always guessing the mean, that a model must beat to be worth
# using. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Basis function.** A fixed function of the input, such as its square, that is used as a feature.
# It lets linear regression fit a curve. See [chapter 20](20_regression.ipynb).
#
# **Basket.** A set of items that occur together, such as the goods in one purchase. See
# [chapter 13](13_itemsets.ipynb).
#
# **Bayes' rule.** The rule for updating a belief when you see data. The posterior is the likelihood
# times the prior, scaled so that it sums to 1. See [chapter 15](15_probability.ipynb).
#
# **Bayesian information criterion (BIC).** A score for choosing between models, which rewards a
# good fit and charges for each parameter. Lower is better. See
# [chapter 22](22_clustering_families.ipynb).
#
# **Bayesian regression.** Regression that keeps a whole distribution over the weights, so that each
# prediction comes with its uncertainty. See [chapter 21](21_gaussian_processes.ipynb).
#
# **Bellman equation.** The statement that an action's Q-value is the reward now, plus the
# discounted best Q-value of the next state. See [chapter 10](10_mars_rover.ipynb).
#
# **Bernoulli distribution.** The distribution of one outcome that is either 1 or 0, such as the
# throw of a coin. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Beta distribution.** A distribution over the numbers from 0 to 1. It describes a belief about an
# unknown probability. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Bias (intercept).** The constant that a model adds to its weighted sum of features. See
# [chapter 4](04_gradient_tape.ipynb) and [chapter 20](20_regression.ipynb).
#
# **Binary label.** A label with two values, such as 1 for liked and 0 for not liked. See
# [chapter 6](06_binary_labels.ipynb).
#
# **Bit and nat.** Units of information. Logarithms to base 2 give bits, and natural logarithms give
# nats. See [chapter 17](17_information.ipynb).
#
# **Broadcasting.** NumPy's way of combining arrays of different shapes, by repeating an array along
# any axis that it lacks or that has length 1. See [chapter 1](01_kmeans.ipynb).
#
# ### C
#
# **Calibrated.** A model is calibrated if its probabilities match what happens. Of the events to
# which it gives 70%, about 70% come true. See [chapter 6](06_binary_labels.ipynb).
#
# **Candidate.** An item on the shortlist that retrieval hands to the ranker. In Apriori, it is an
# itemset that may be frequent and has yet to be counted. See
# [chapter 8](08_retrieval_ranking.ipynb) and [chapter 13](13_itemsets.ipynb).
#
# **Categorical distribution.** The distribution of one outcome out of several, with a probability
# for each, as for a die. See [chapter 15](15_probability.ipynb).
#
# **Central limit theorem.** The fact that the mean of many independent values, drawn from one
# distribution with a finite variance, is roughly Gaussian. See [chapter 19](19_gaussians.ipynb).
#
# **Centring.** Subtracting each feature's mean, so that its new mean is 0. See
# [chapter 9](09_pca.ipynb).
#
# **Centroid.** The point at the centre of a cluster, which is the mean of its examples. See
# [chapter 1](01_kmeans.ipynb).
#
# **Chain rule.** The rule that the derivative of a chain of steps is the product of the steps'
# derivatives. See [chapter 4](04_gradient_tape.ipynb).
#
# **Cholesky factor.** A triangular matrix $L$ for which $LL^\top$ is a given covariance matrix. It
# plays the part of a square root. See [chapter 19](19_gaussians.ipynb).
#
# **Classifier.** A model that learns from labelled examples to say which class, or kind, an example
# belongs to. See [chapter 3](03_anomaly_features.ipynb) and [chapter 18](18_naive_bayes.ipynb).
#
# **Clustering.** Sorting examples into groups of similar ones, called clusters, without any labels.
# See [chapter 1](01_kmeans.ipynb).
#
# **Cold start.** The problem of making recommendations for a new user or a new item, which has no
# history. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Collaborative filtering.** Recommending from many people's ratings, by learning features for the
# items and tastes for the users together. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Computation graph.** A diagram of a calculation's steps. The forward pass works out their
# values, and the backward pass works out the derivatives. See [chapter 4](04_gradient_tape.ipynb).
#
# **Conditional independence.** Two variables are conditionally independent if, once you know a
# third, neither tells you anything more about the other. See [chapter 18](18_naive_bayes.ipynb).
#
# **Conditional pattern base.** In FP-Growth, the paths that lead down to one item, each with its
# count. The item's own smaller tree is built from them. See [chapter 13](13_itemsets.ipynb).
#
# **Conditional probability.** The probability of one thing when another is known. Working out such
# a distribution is called conditioning. See [chapter 15](15_probability.ipynb) and
# [chapter 19](19_gaussians.ipynb).
#
# **Confidence.** The share of the baskets with a rule's left side that also hold its right side.
# See [chapter 13](13_itemsets.ipynb).
#
# **Conjugate prior.** A prior that gives a posterior of the same family, so that learning only
# changes a few numbers. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Content-based filtering.** Recommending by matching the features of a user with the features of
# an item. See [chapter 7](07_content_based.ipynb).
#
# **Continuous state.** A state made of measurements, such as a position and a speed, which has too
# many possible values to list in a table. See [chapter 11](11_table_to_network.ipynb).
#
# **Contour.** A line that joins points of equal value, as a line on a map joins points of equal
# height. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Converge.** An algorithm has converged when further steps no longer change its answer. See
# [chapter 1](01_kmeans.ipynb).
#
# **Coordinate descent.** Lowering a cost by improving one parameter at a time, while the others are
# held still. See [chapter 20](20_regression.ipynb).
#
# **Core point.** In DBSCAN, a point with enough points close to it. A border point is close to a
# core point without being one, and any other point is noise. See
# [chapter 22](22_clustering_families.ipynb).
#
# **Correlation.** A number from −1 to 1 that says how closely two variables follow a straight line
# together. It is their covariance, divided by both standard deviations. See
# [chapter 19](19_gaussians.ipynb).
#
# **Cosine distance.** One minus the cosine of the angle between two vectors. It compares their
# directions, and ignores their lengths. See [chapter 14](14_similarity.ipynb).
#
# **Cost function.** A number that says how badly a model fits, and that training tries to make
# small. See [chapter 1](01_kmeans.ipynb).
#
# **Covariance.** The mean product of two variables' differences from their means. It is positive if
# they tend to rise together. See [chapter 15](15_probability.ipynb).
#
# **Covariance matrix.** A table of the covariance of every pair of features, with the variances on
# its diagonal. See [chapter 9](09_pca.ipynb) and [chapter 19](19_gaussians.ipynb).
#
# **Coverage.** The share of all the items that appear in anybody's list of recommendations. See
# [chapter 8](08_retrieval_ranking.ipynb).
#
# **Credible interval.** A range that holds an unknown parameter with a stated probability,
# according to the posterior. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Cross-entropy.** The average of minus the logarithm of the probability that a model gave to what
# really happened. Lower is better. See [chapter 6](06_binary_labels.ipynb) and
# [chapter 17](17_information.ipynb).
#
# **Cross-validation.** Splitting the data into parts, called folds, and testing on each in turn
# after training on the others. See [chapter 18](18_naive_bayes.ipynb) and
# [chapter 20](20_regression.ipynb).
#
# **CSV file.** A table stored as plain text, with a line for each row and commas between the
# values. See [chapter 24](24_your_own_data.ipynb).
#
# **Curse of dimensionality.** The trouble that comes with many features: the examples lie far
# apart, and all their distances become much alike. See [chapter 14](14_similarity.ipynb).
#
# ### D
#
# **Data frame.** A table with named columns, as the pandas library holds it. See
# [chapter 24](24_your_own_data.ipynb).
#
# **DBSCAN.** A method of clustering that joins up crowded regions of any shape, and leaves isolated
# points out as noise. See [chapter 22](22_clustering_families.ipynb).
#
# **Deep Q-network (DQN).** A neural network that estimates Q-values, and is trained on targets from
# the Bellman equation. See [chapter 11](11_table_to_network.ipynb).
#
# **Dendrogram.** A drawing of a hierarchical clustering as a tree. The height of each join is the
# distance between the clusters that it joins. See [chapter 22](22_clustering_families.ipynb).
#
# **Dense layer.** A layer of a neural network in which each output is made from a weighted sum of
# all the inputs. See [chapter 7](07_content_based.ipynb).
#
# **Density.** The height of the curve that describes a continuous variable. Probabilities are areas
# under the curve, so a density can be above 1. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Derivative.** The slope of a function, which says how fast its output changes when its input
# changes a little. See [chapter 4](04_gradient_tape.ipynb).
#
# **Determinant.** A number that says by how much a matrix scales areas or volumes. For a covariance
# matrix, it grows with the room that the data takes up. See [chapter 19](19_gaussians.ipynb).
#
# **Dimensionality reduction.** Describing each example with fewer numbers, while losing as little
# as possible. See [chapter 9](09_pca.ipynb).
#
# **Dirichlet distribution.** A distribution over lists of probabilities that sum to 1. It extends
# the Beta distribution to more than two outcomes. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Discount factor.** The number $\gamma$, from 0 to 1, by which a reward is multiplied for each
# step that the agent must wait for it. See [chapter 10](10_mars_rover.ipynb).
#
# **Distortion.** The mean squared distance from each example to its centroid. It is the cost
# function of k-means. See [chapter 1](01_kmeans.ipynb).
#
# **Dot product.** The result of multiplying two vectors entry by entry, and adding up. For example,
# $(1, 2) \cdot (3, 4) = 11$. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Double Q-learning.** Letting the Q-network pick the next action, and the target network say what
# it is worth. This makes the targets less likely to be too high. See
# [chapter 12](12_lunar_lander.ipynb).
#
# **Duelling head.** The last layer of a Q-network, split into the value of the state and each
# action's advantage. See [chapter 12](12_lunar_lander.ipynb).
#
# ### E
#
# **EASE.** A recommender that learns how strongly choosing each item predicts choosing each other
# item. See [chapter 8](08_retrieval_ranking.ipynb).
#
# **Eigenvector and eigenvalue.** An eigenvector of a matrix is a vector that the matrix only
# scales, without turning it off its line. The eigenvalue is the factor by which it is scaled. See
# [chapter 9](09_pca.ipynb).
#
# **Elbow method.** Choosing the number of clusters at the bend in the curve of distortion, after
# which further clusters gain little. See [chapter 1](01_kmeans.ipynb).
#
# **Embedding.** A vector that a model learns for one particular user or item. See
# [chapter 7](07_content_based.ipynb).
#
# **Entropy.** The average surprise of a distribution's outcomes. It measures how uncertain the
# outcome is. See [chapter 17](17_information.ipynb).
#
# **Environment.** The world in which an agent acts. It answers each action with a new state and a
# reward. See [chapter 10](10_mars_rover.ipynb).
#
# **Episode.** One attempt at a task, from its first state to its end. See
# [chapter 10](10_mars_rover.ipynb).
#
# **Epoch.** One pass of training through all the examples. See [chapter 4](04_gradient_tape.ipynb).
#
# **Epsilon-greedy (ε-greedy) policy.** A policy that takes a random action with the probability
# $\varepsilon$, and otherwise takes the action that seems best. See
# [chapter 11](11_table_to_network.ipynb).
#
# **Error analysis.** Looking at the examples that a model gets wrong, to find out what it is
# missing. See [chapter 3](03_anomaly_features.ipynb).
#
# **Euclidean distance.** The length of the straight line between two points. See
# [chapter 14](14_similarity.ipynb).
#
# **Example.** One of the things that the data describes, such as one penguin. It is a row of the
# table. See [chapter 1](01_kmeans.ipynb).
#
# **Expectation-maximisation (EM).** A way to fit a mixture by repeating two steps. It shares each
# example among the components, and then fits each component to its share. See
# [chapter 22](22_clustering_families.ipynb).
#
# **Expected value.** The average of a quantity, with each possible value weighted by its
# probability. See [chapter 15](15_probability.ipynb).
#
# **Experience.** The record of one step by an agent: the state, the action, the reward and the next
# state. See [chapter 11](11_table_to_network.ipynb).
#
# **Explained variance ratio.** The share of the data's total variance that lies along a principal
# component. See [chapter 9](09_pca.ipynb).
#
# **Exploration and exploitation.** To explore is to try an action in order to learn about it. To
# exploit is to take the action that seems best so far. See [chapter 11](11_table_to_network.ipynb).
#
# **Exponential family.** A large class of distributions, including the Bernoulli, the Poisson and
# the Gaussian, that can all be written in one form. Each has a conjugate prior. See
# [chapter 16](16_conjugate_priors.ipynb).
#
# ### F
#
# **F1 score.** A single score that is high only if the precision $P$ and the recall $R$ are both
# high. It is $2PR / (P + R)$. See [chapter 2](02_anomaly_detection.ipynb).
#
# **False positive and false negative.** A false positive is a false alarm, and a false negative is
# a real case that was missed. A true positive is a real case that was flagged. See
# [chapter 2](02_anomaly_detection.ipynb).
#
# **Feature.** One thing that is known about each example, such as a bill's length. It is a column
# of the table. See [chapter 1](01_kmeans.ipynb).
#
# **Feature engineering.** Choosing and computing the features that a model is given. See
# [chapter 24](24_your_own_data.ipynb).
#
# **Feature scaling.** Changing the features' units so that their sizes are comparable. See
# [chapter 14](14_similarity.ipynb).
#
# **Fit.** To learn a model's parameters from data. This is also called training. See
# [chapter 2](02_anomaly_detection.ipynb).
#
# **FP-Growth.** A method that packs the baskets into a tree, the FP-tree, and reads the frequent
# itemsets from it without making candidates. PFP shares this work among several computers. See
# [chapter 13](13_itemsets.ipynb).
#
# **Frequent itemset.** A set of items that occur together in at least a chosen number, or share, of
# the baskets. See [chapter 13](13_itemsets.ipynb).
#
# ### G
#
# **Gaussian mixture.** A density that is a weighted sum of several Gaussians, which are called its
# components. See [chapter 22](22_clustering_families.ipynb).
#
# **Gaussian (normal) distribution.** The bell-shaped distribution, which is set by its mean and its
# variance. The multivariate Gaussian covers several features, and has a covariance matrix. See
# [chapter 2](02_anomaly_detection.ipynb) and [chapter 19](19_gaussians.ipynb).
#
# **Gaussian process.** A distribution over whole functions, in which the values at any set of
# inputs are jointly Gaussian. See [chapter 21](21_gaussian_processes.ipynb).
#
# **Generative model.** A model of how the data itself arises, from which you could draw new
# examples. See [chapter 18](18_naive_bayes.ipynb).
#
# **Generator.** A Python function that hands back a result at each `yield`, and carries on when it
# is asked for the next. NumPy also uses the word for a source of random numbers. See
# [chapter 1](01_kmeans.ipynb).
#
# **Gradient.** The list of a cost's derivatives, with one for each parameter. It points in the
# direction in which the cost rises fastest. See [chapter 4](04_gradient_tape.ipynb).
#
# **Gradient clipping.** Shortening a very large gradient, so that one surprising example cannot
# undo much learning. See [chapter 12](12_lunar_lander.ipynb).
#
# **Gradient descent.** Lowering a cost by taking many small steps in the direction opposite to its
# gradient. See [chapter 4](04_gradient_tape.ipynb).
#
# **Graphical model.** A diagram with a circle for each variable, and arrows that show which depends
# on which. A box, called a plate, marks a part that is repeated. See
# [chapter 18](18_naive_bayes.ipynb).
#
# **Greedy policy.** A policy that always takes the action with the largest Q-value. See
# [chapter 10](10_mars_rover.ipynb).
#
# ### H
#
# **Half-life.** The age at which an event, such as a purchase, counts for half as much as a new
# one. See [chapter 25](25_shop.ipynb).
#
# **Header table.** The list of an FP-tree's frequent items, with their counts and links to their
# nodes. See [chapter 13](13_itemsets.ipynb).
#
# **Hierarchical clustering.** Clustering that starts with each example alone, and keeps joining the
# two closest clusters. See [chapter 22](22_clustering_families.ipynb).
#
# **Histogram.** A picture that cuts the range of a feature into short stretches, and shows with a
# bar how many examples fall in each. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Hyper-parameter.** A setting, such as the strength of a penalty, that is chosen outside the fit
# itself, usually on a validation set. See [chapter 20](20_regression.ipynb).
#
# ### I
#
# **Identity matrix.** A square matrix with ones on its diagonal and zeros elsewhere. Multiplying by
# it changes nothing. See [chapter 20](20_regression.ipynb).
#
# **Ill-conditioned.** A problem is ill-conditioned if a tiny change in the data can make a large
# change in the answer. See [chapter 20](20_regression.ipynb).
#
# **Implicit feedback.** Evidence of taste that comes from what people do, such as clicking or
# buying, with no ratings given. See [chapter 6](06_binary_labels.ipynb) and
# [chapter 25](25_shop.ipynb).
#
# **Independent.** Two variables are independent if knowing one tells you nothing about the other.
# Their joint probability is then the product of their separate ones. See
# [chapter 15](15_probability.ipynb).
#
# **Interest.** A rule's confidence, minus the support of its right side. It is 0 if the two sides
# are independent. See [chapter 13](13_itemsets.ipynb).
#
# **Inverse.** The matrix that undoes multiplication by a given matrix, as dividing undoes
# multiplying. See [chapter 19](19_gaussians.ipynb).
#
# ### J
#
# **Joint distribution.** The probability of each combination of values of two or more variables.
# See [chapter 15](15_probability.ipynb).
#
# ### K
#
# **K-means.** A method of clustering that repeats two steps. It assigns each example to its closest
# centroid, and moves each centroid to the mean of its examples. See [chapter 1](01_kmeans.ipynb).
#
# **K-means++.** A way to start k-means that favours centroids far from those already picked. See
# [chapter 1](01_kmeans.ipynb).
#
# **K-medoids.** A method like k-means, in which each cluster's centre is one of its own examples.
# That example, the medoid, has the least total distance to the others. See
# [chapter 22](22_clustering_families.ipynb).
#
# **Keras.** The library, used here with TensorFlow, that supplies neural networks' layers and
# optimisers. See [chapter 4](04_gradient_tape.ipynb).
#
# **Kernel.** A function that gives the covariance of a Gaussian process's values at two inputs, and
# so says how alike they should be. Jupyter uses the same word for the Python that runs a notebook.
# See [chapter 21](21_gaussian_processes.ipynb).
#
# **Kullback–Leibler (KL) divergence.** The extra surprise, on average, that comes from believing
# one distribution when another is true. It is 0 only if the two are the same. See
# [chapter 17](17_information.ipynb).
#
# ### L
#
# **Label.** The right answer for an example, such as its species. See [chapter 1](01_kmeans.ipynb).
#
# **Laplace smoothing.** Adding a small number, usually 1, to every count, so that nothing gets a
# probability of 0 just because it has not been seen. See [chapter 18](18_naive_bayes.ipynb).
#
# **LASSO.** Linear regression with a penalty on the weights' absolute values. It can set some
# weights to exactly 0. See [chapter 20](20_regression.ipynb).
#
# **Learning curve.** A plot of an agent's score as its training goes on. See
# [chapter 12](12_lunar_lander.ipynb).
#
# **Learning rate.** The number $\alpha$ that sets the size of each step of gradient descent. See
# [chapter 4](04_gradient_tape.ipynb).
#
# **Least squares.** Choosing the weights that make the sum of the squared errors as small as
# possible. See [chapter 20](20_regression.ipynb).
#
# **Length scale.** A kernel's setting for how far apart two inputs must be before their values can
# differ much. See [chapter 21](21_gaussian_processes.ipynb).
#
# **Lift.** A rule's confidence, divided by the support of its right side. It is above 1 if the two
# sides occur together more often than chance would have it. See [chapter 13](13_itemsets.ipynb).
#
# **Likelihood.** The probability of the data that you saw, under a given hypothesis or value of the
# parameters. Its logarithm is the log-likelihood. See [chapter 15](15_probability.ipynb).
#
# **Linear regression.** Predicting a number as a weighted sum of the features. See
# [chapter 20](20_regression.ipynb).
#
# **Linkage.** The rule for the distance between two clusters. Single linkage takes their closest
# pair of examples, complete linkage the farthest, and average linkage the mean of all the pairs.
# See [chapter 22](22_clustering_families.ipynb).
#
# **Local optimum.** An answer that no small change improves, although a better one may exist
# elsewhere. See [chapter 1](01_kmeans.ipynb).
#
# **Logarithm.** The power to which a base must be raised to give a number. Logarithms turn products
# into sums, and bring very large and very small numbers into a handy range. See
# [chapter 2](02_anomaly_detection.ipynb).
#
# **Logit.** A score that can be any number, and that the sigmoid turns into a probability. It is
# the logarithm of the odds. See [chapter 6](06_binary_labels.ipynb).
#
# **Loss.** A number that says how wrong a prediction is. The word is also used for the whole cost
# function. See [chapter 6](06_binary_labels.ipynb) and [chapter 20](20_regression.ipynb).
#
# ### M
#
# **Mahalanobis distance.** A distance from a Gaussian's mean that is counted in standard
# deviations, and allows for correlation between the features. See [chapter 19](19_gaussians.ipynb).
#
# **Manhattan distance.** The sum of the absolute differences between two points' features, like a
# walk along a grid of streets. See [chapter 14](14_similarity.ipynb).
#
# **Marginal distribution.** The distribution of one variable when the others are ignored. See
# [chapter 15](15_probability.ipynb).
#
# **Marginal likelihood (evidence).** The probability of the data, averaged over all the values of
# the parameters that the prior allows. See [chapter 16](16_conjugate_priors.ipynb) and
# [chapter 21](21_gaussian_processes.ipynb).
#
# **Markov decision process (MDP).** A task in which what happens next depends only on the present
# state and action, and not on the earlier ones. See [chapter 10](10_mars_rover.ipynb).
#
# **Matrix.** A rectangular table of numbers. In a product of two matrices, each entry is the dot
# product of a row of the first with a column of the second. See
# [chapter 5](05_collaborative_filtering.ipynb) and [chapter 9](09_pca.ipynb).
#
# **Maximum a posteriori (MAP).** Choosing the parameters that are most probable once both the data
# and the prior are taken into account. See [chapter 15](15_probability.ipynb).
#
# **Maximum likelihood.** Choosing the parameters under which the data that you saw is most
# probable. See [chapter 15](15_probability.ipynb).
#
# **Mean.** The ordinary average, which is the sum of the values divided by their number. See
# [chapter 1](01_kmeans.ipynb).
#
# **Mean normalisation.** Subtracting each item's mean rating before training, and adding it back to
# predict. A new user is then predicted to give the mean. See
# [chapter 5](05_collaborative_filtering.ipynb).
#
# **Min-max scaling.** Rescaling a feature so that its smallest value becomes 0, and its largest
# becomes 1. See [chapter 14](14_similarity.ipynb).
#
# **Mini-batch.** A small random sample of the examples, which is used for one step of training. See
# [chapter 4](04_gradient_tape.ipynb).
#
# **Minkowski distance.** A family of distances with a power that you choose. The power 1 gives the
# Manhattan distance, and 2 gives the Euclidean. See [chapter 14](14_similarity.ipynb).
#
# **Missing value.** A gap in a table, which pandas shows as `NaN`. See
# [chapter 24](24_your_own_data.ipynb).
#
# **Mode.** The value at which a distribution is highest. See
# [chapter 16](16_conjugate_priors.ipynb).
#
# **Model.** A description of how data arises, or of how to predict it, with parameters that are
# learned from examples. See [chapter 15](15_probability.ipynb).
#
# **Multi-step target.** A target for a Q-value that adds up several real rewards before it relies
# on an estimate. See [chapter 12](12_lunar_lander.ipynb).
#
# **Mutual information.** The amount by which knowing one variable lowers the entropy of another, on
# average. The entropy that remains is the conditional entropy. See
# [chapter 17](17_information.ipynb).
#
# ### N
#
# **Naive Bayes.** A classifier that uses Bayes' rule, and assumes that the features are independent
# within each class. See [chapter 18](18_naive_bayes.ipynb).
#
# **Natural parameters.** The parameters that multiply the sufficient statistics when a distribution
# is written in the exponential family's form. See [chapter 16](16_conjugate_priors.ipynb).
#
# **nDCG.** A score from 0 to 1 for a list of recommendations, which gives more credit for a
# relevant item near the top. It stands for normalised discounted cumulative gain. See
# [chapter 8](08_retrieval_ranking.ipynb).
#
# **Nearest neighbour.** The example that is at the smallest distance from a given one. See
# [chapter 14](14_similarity.ipynb).
#
# **Negative sampling.** Drawing random items to stand for dislikes, when the data records only
# likes. See [chapter 7](07_content_based.ipynb).
#
# **Neural network.** A model made of layers. Each layer takes weighted sums of the one before, and
# usually passes them through a simple bend, such as ReLU. See [chapter 7](07_content_based.ipynb).
#
# **Norm.** The length of a vector, which is the square root of the sum of its squared entries. To
# normalise a vector is to divide it by its length. See [chapter 7](07_content_based.ipynb) and
# [chapter 20](20_regression.ipynb).
#
# **Normal equations.** The equations $X^\top X w = X^\top y$, whose solution is the weights of
# least squares. See [chapter 20](20_regression.ipynb).
#
# ### O
#
# **Odds.** The probability that something happens, divided by the probability that it does not. A
# probability of 0.75 is odds of 3 to 1. See [chapter 16](16_conjugate_priors.ipynb).
#
# **One-hot vector.** A code for one choice out of several, with a 1 in that choice's place and a 0
# in all the others. See [chapter 11](11_table_to_network.ipynb).
#
# **Online learning.** Updating a model as each new example arrives, without training again from the
# start. See [chapter 18](18_naive_bayes.ipynb).
#
# **OPTICS.** A relative of DBSCAN that puts the points in an order, and finds how far it must reach
# to get to each. Clusters show as valleys in this reachability plot. See
# [chapter 22](22_clustering_families.ipynb).
#
# **Optimiser.** The rule that turns gradients into changes to the parameters. Adam is one. See
# [chapter 4](04_gradient_tape.ipynb).
#
# **Outlier.** A value or an example that lies far from the rest. See
# [chapter 14](14_similarity.ipynb).
#
# **Overfitting.** Learning the accidents of the training set, so that the model does well there and
# worse on new examples. See [chapter 5](05_collaborative_filtering.ipynb) and
# [chapter 20](20_regression.ipynb).
#
# ### P
#
# **Parameter.** A number inside a model that is learned from the data. See
# [chapter 4](04_gradient_tape.ipynb).
#
# **Penalty.** A term added to the cost that grows with the size of the weights, and so keeps them
# small. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Pipeline.** Several steps, such as scaling and then clustering, that are joined into one model.
# See [chapter 1](01_kmeans.ipynb).
#
# **Poisson distribution.** The distribution of the number of events in a fixed time, when they
# happen independently at a steady rate. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Policy.** A rule that gives an action for every state. See [chapter 10](10_mars_rover.ipynb).
#
# **Posterior.** What you believe after you have seen the data, written as a probability
# distribution. See [chapter 15](15_probability.ipynb).
#
# **Precision.** The share of the flagged examples that are real cases. For a recommender, it is the
# share of the listed items that the user likes. See [chapter 2](02_anomaly_detection.ipynb) and
# [chapter 8](08_retrieval_ranking.ipynb).
#
# **Predictive distribution.** The distribution of the next observation, averaged over everything
# that the posterior still allows. See [chapter 16](16_conjugate_priors.ipynb) and
# [chapter 21](21_gaussian_processes.ipynb).
#
# **Principal component analysis (PCA).** A method that finds the directions, at right angles to
# each other, along which the data varies most. These are the principal components. See
# [chapter 9](09_pca.ipynb).
#
# **Prior.** What you believe before you see the data, written as a probability distribution. See
# [chapter 15](15_probability.ipynb).
#
# **Probability distribution.** The probabilities of all the values that a variable can take. None
# is negative, and they sum to 1. See [chapter 15](15_probability.ipynb).
#
# **Product rule.** The rule that $p(x, y) = p(y \mid x)\, p(x)$. The chance of both is the chance
# of the first, times the chance of the second given the first. See
# [chapter 15](15_probability.ipynb).
#
# **Projection.** The position of a point along an axis, found by dropping it onto the axis at a
# right angle. See [chapter 9](09_pca.ipynb).
#
# **Pseudocounts.** Imagined observations that a prior adds to the real counts. See
# [chapter 16](16_conjugate_priors.ipynb).
#
# ### Q
#
# **Q-value.** The return from taking an action in a state, and behaving as well as possible
# afterwards. $Q(s, a)$ is also called the state-action value function. See
# [chapter 10](10_mars_rover.ipynb).
#
# ### R
#
# **Random variable.** A quantity whose value depends on chance. See
# [chapter 15](15_probability.ipynb).
#
# **Ranking.** The second stage of a large recommender, in which a careful model, the ranker, puts
# the candidates in order. See [chapter 8](08_retrieval_ranking.ipynb).
#
# **Recall.** The share of the real cases that are flagged. For a recommender, it is the share of
# the user's liked items that are listed. See [chapter 2](02_anomaly_detection.ipynb) and
# [chapter 8](08_retrieval_ranking.ipynb).
#
# **Reconstruction.** The estimate of an example that is rebuilt from its projection. The
# reconstruction error is the mean squared distance from the examples to these estimates. See
# [chapter 9](09_pca.ipynb).
#
# **Regression.** Predicting a number from features. See [chapter 20](20_regression.ipynb).
#
# **Regularisation.** Adding a penalty for large weights to the cost, in order to reduce
# overfitting. See [chapter 5](05_collaborative_filtering.ipynb) and
# [chapter 20](20_regression.ipynb).
#
# **Reinforcement learning.** Learning what to do by trying actions and receiving rewards. See
# [chapter 10](10_mars_rover.ipynb).
#
# **ReLU.** The function $\max(0, z)$, which keeps a positive number and turns a negative one into
# zero. The name is short for rectified linear unit. See [chapter 7](07_content_based.ipynb).
#
# **Replay buffer.** A store of an agent's recent experiences, from which it draws mini-batches for
# training. See [chapter 11](11_table_to_network.ipynb).
#
# **Residual.** The difference between a true value and the model's prediction of it. See
# [chapter 20](20_regression.ipynb).
#
# **Responsibility.** The probability that a given component of a mixture produced a given example.
# See [chapter 22](22_clustering_families.ipynb).
#
# **Retrieval.** The first stage of a large recommender, in which quick rules pick a shortlist from
# all the items. See [chapter 8](08_retrieval_ranking.ipynb).
#
# **Return.** The sum of an agent's rewards, each discounted by how long it takes to arrive. Its
# average over chance events is the expected return. See [chapter 10](10_mars_rover.ipynb).
#
# **Reward.** The number that tells an agent how good or bad one step was. See
# [chapter 10](10_mars_rover.ipynb).
#
# **Ridge regression.** Linear regression with a penalty on the sum of the squared weights. See
# [chapter 20](20_regression.ipynb).
#
# **Root mean squared error (RMSE).** The square root of the mean of the squared errors. It gives
# the size of a typical error, in the units of what is predicted. See
# [chapter 5](05_collaborative_filtering.ipynb).
#
# ### S
#
# **Score of an episode.** The plain sum of its rewards, with no discount. See
# [chapter 12](12_lunar_lander.ipynb).
#
# **Seed.** A number that fixes a sequence of random choices, so that a run can be repeated. In code
# it is often called `random_state`. See [chapter 1](01_kmeans.ipynb).
#
# **Shrinkage.** Pulling an estimate that rests on few examples towards the overall average. See
# [chapter 5](05_collaborative_filtering.ipynb).
#
# **Sigmoid.** The S-shaped function $1 / (1 + e^{-z})$, which turns any number $z$ into one between
# 0 and 1. See [chapter 6](06_binary_labels.ipynb).
#
# **Silhouette.** A score from −1 to 1 that says how much closer an example is to its own cluster
# than to the nearest other one. See [chapter 1](01_kmeans.ipynb).
#
# **Skewness.** A measure of how lopsided a distribution is. It is positive for a long tail on the
# right. See [chapter 3](03_anomaly_features.ipynb).
#
# **Soft threshold.** Moving a number towards 0 by a fixed amount, and stopping if it gets there.
# The LASSO does this to its weights. See [chapter 20](20_regression.ipynb).
#
# **Soft update.** Moving the target network's weights a small part of the way towards those of the
# Q-network. See [chapter 11](11_table_to_network.ipynb).
#
# **Sparse matrix.** A matrix that is mostly zeros, and is stored as a list of its other entries.
# See [chapter 18](18_naive_bayes.ipynb).
#
# **Squared distance.** The sum of the squared differences between two points' features. See
# [chapter 1](01_kmeans.ipynb).
#
# **Standard deviation.** The square root of the variance. It says how far the values typically lie
# from their mean. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Standard error.** The amount by which an estimate, such as a mean score, would typically vary
# from one sample to another. See [chapter 12](12_lunar_lander.ipynb).
#
# **Standardise.** To subtract a feature's mean, and divide by its standard deviation. The results
# are z-scores. See [chapter 1](01_kmeans.ipynb).
#
# **State.** The situation that an agent is in, such as its position. See
# [chapter 10](10_mars_rover.ipynb).
#
# **Stochastic.** Involving chance. In a stochastic environment, the same action in the same state
# can have different results. See [chapter 10](10_mars_rover.ipynb).
#
# **Sufficient statistics.** A few numbers, such as the counts of heads and tails, that hold all
# that the data can tell you about the parameters. See [chapter 16](16_conjugate_priors.ipynb).
#
# **Sum rule.** The rule that $p(x) = \sum_y p(x, y)$. To ignore a variable, you add up over all its
# values. See [chapter 15](15_probability.ipynb).
#
# **Supervised learning.** Learning to predict labels from examples that come with them. See
# [chapter 1](01_kmeans.ipynb).
#
# **Support.** The share of the baskets that hold every item of an itemset. The number of those
# baskets is its count, or support count. See [chapter 13](13_itemsets.ipynb).
#
# **Surprise.** Minus the logarithm of an outcome's probability. A rarer outcome is a greater
# surprise. See [chapter 17](17_information.ipynb).
#
# ### T
#
# **Target.** The value that a model is trained to predict. See
# [chapter 11](11_table_to_network.ipynb) and [chapter 20](20_regression.ipynb).
#
# **Target leakage.** The mistake of letting the answer slip into a model's inputs, so that it does
# better in training than it can in use. See [chapter 7](07_content_based.ipynb).
#
# **Target network.** A slowly changing copy of the Q-network, which supplies steady targets for
# training. See [chapter 11](11_table_to_network.ipynb).
#
# **Tensor.** TensorFlow's name for an array of numbers. See [chapter 4](04_gradient_tape.ipynb).
#
# **Terminal state.** A state in which the episode ends. See [chapter 10](10_mars_rover.ipynb).
#
# **Test set.** Examples that are kept aside until every choice has been made, and are then used to
# measure the model. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Threshold.** The value at which a score turns into a decision, such as the density below which
# an example is flagged. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Time split.** Training on the earlier events and testing on the later ones, so that the model
# cannot see the future. See [chapter 25](25_shop.ipynb).
#
# **Training set.** The examples from which a model learns its parameters. See
# [chapter 2](02_anomaly_detection.ipynb).
#
# **Transform.** A function, such as a logarithm, that is applied to a feature to give it a more
# useful shape. See [chapter 3](03_anomaly_features.ipynb).
#
# **Transpose.** A matrix with its rows and columns exchanged. See [chapter 9](09_pca.ipynb).
#
# **Trial.** A few episodes that an agent plays during training with no random actions, to see how
# good it has become. See [chapter 12](12_lunar_lander.ipynb).
#
# **Two towers.** A recommender with one neural network for the user and one for the item. The dot
# product of their outputs scores the match. See [chapter 7](07_content_based.ipynb).
#
# ### U
#
# **Underfitting.** Using a model that is too simple to follow the pattern, so that it does badly
# even on the training set. See [chapter 20](20_regression.ipynb).
#
# **Underflow.** What happens when a number is too small for the computer to hold, and becomes 0.
# Working with logarithms avoids it. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Unit vector.** A vector whose length is 1. It gives only a direction. See
# [chapter 9](09_pca.ipynb).
#
# **Unsupervised learning.** Finding patterns in examples that have no labels. See
# [chapter 1](01_kmeans.ipynb).
#
# ### V
#
# **Validation set.** Examples that are kept out of training, and are used to choose settings such
# as a threshold. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Value iteration.** Finding the Q-values by applying the Bellman equation to the whole table
# again and again. Each pass is a sweep. See [chapter 10](10_mars_rover.ipynb).
#
# **Variance.** The mean squared difference between the values and their mean. It measures their
# spread. See [chapter 2](02_anomaly_detection.ipynb).
#
# **Vector.** A list of numbers, such as the features of one example. See
# [chapter 5](05_collaborative_filtering.ipynb).
#
# **Vectorised.** Written as operations on whole arrays, with no loop in Python. Such code is
# usually much faster. See [chapter 5](05_collaborative_filtering.ipynb).
#
# **Vocabulary.** The list of the words that a model of text knows. See
# [chapter 18](18_naive_bayes.ipynb).
#
# **Voronoi tessellation.** A division of space into cells, each of which holds the points that are
# closest to one centre. See [chapter 22](22_clustering_families.ipynb).
#
# ### W
#
# **Weight.** A parameter that multiplies a feature, and so says how much that feature counts. See
# [chapter 5](05_collaborative_filtering.ipynb).
#
# **Weight averaging.** Using the running mean of a network's weights, which is steadier than the
# latest ones. See [chapter 12](12_lunar_lander.ipynb).
#
# **Whitening.** Rescaling the principal components so that each has a variance of 1. See
# [chapter 9](09_pca.ipynb).
#
# ### Z
#
# **Z-score.** The number of standard deviations by which a value lies above its mean. It is
# negative for a value below the mean. See [chapter 3](03_anomaly_features.ipynb) and
# [chapter 14](14_similarity.ipynb).

# %% [markdown]
# ## Notation
#
# The two courses use different letters for the same things. The chapters mostly keep those of their
# own course, so that you can read them beside the notes.
#
# | | First course (1 to 12) | Second course (13 to 22) |
# | --- | --- | --- |
# | Number of examples | $m$ | $N$ |
# | Number of features | $n$ | $D$ |
# | One example | $x^{(i)}$ | $x_n$ |
# | One of its features | $x_j^{(i)}$ | $x_{nd}$ |
# | What training makes small | The cost $J$ | The loss $E$, or $-\log p$ |
#
# The raised $(i)$ says which example is meant, and is not a power. In both courses, the table $X$
# has a row for each example, and $K$ counts clusters or classes. Unless a chapter gives another
# base, $\log$ is the natural logarithm. The formulas count from 1, and the code counts from 0.
#
# ### Signs
#
# | Symbol | Meaning | Chapter |
# | --- | --- | --- |
# | $\sum_i$ | Add up, over every $i$. | [1](01_kmeans.ipynb) |
# | $\prod_j$ | Multiply, over every $j$. | [2](02_anomaly_detection.ipynb) |
# | $\int$ | Add up over a continuous range. | [16](16_conjugate_priors.ipynb) |
# | $\arg\min_k$ | The $k$ that gives the least value. | [1](01_kmeans.ipynb) |
# | $\arg\max_a$ | The $a$ that gives the greatest value. | [10](10_mars_rover.ipynb) |
# | $\lVert x \rVert$ | The length of the vector $x$. | [1](01_kmeans.ipynb) |
# | $w \cdot x$ | The dot product of $w$ and $x$. | [5](05_collaborative_filtering.ipynb) |
# | $X^\top$ | The transpose of $X$. | [9](09_pca.ipynb) |
# | $\Sigma^{-1}$ | The inverse of the matrix $\Sigma$. | [19](19_gaussians.ipynb) |
# | $\lvert \Sigma \rvert$ | The determinant of $\Sigma$. | [19](19_gaussians.ipynb) |
# | $\exp(z)$ | The number $e = 2.718\ldots$ to the power $z$. | [2](02_anomaly_detection.ipynb) |
# | $dJ / dw$ | The derivative of $J$ with respect to $w$. | [4](04_gradient_tape.ipynb) |
# | $\partial$ | A derivative with other inputs fixed. | [5](05_collaborative_filtering.ipynb) |
# | $\leftarrow$ | Replace the left side by the right. | [4](04_gradient_tape.ipynb) |
# | $\hat y$ | A prediction of $y$. | [5](05_collaborative_filtering.ipynb) |
# | $p(x)$ | The probability, or density, of $x$. | [15](15_probability.ipynb) |
# | $p(x, y)$ | The probability of both $x$ and $y$. | [15](15_probability.ipynb) |
# | $p(y \mid x)$ | The probability of $y$, given $x$. | [15](15_probability.ipynb) |
# | $\mathbb{E}[X]$ | The expected value of $X$. | [15](15_probability.ipynb) |
# | $\mathcal{N}(\mu, \sigma^2)$ | A Gaussian, by mean and variance. | [19](19_gaussians.ipynb) |
# | $\sim$ | The left side is drawn from the right. | [19](19_gaussians.ipynb) |
# | $H[p]$ | The entropy of $p$. | [17](17_information.ipynb) |
# | $I[x; y]$ | The mutual information of $x$ and $y$. | [17](17_information.ipynb) |
#
# ### Letters
#
# These are their main uses. A chapter may also borrow a letter for a small example.
#
# | Symbol | Meaning | Chapter |
# | --- | --- | --- |
# | $a$ | An action. | [10](10_mars_rover.ipynb) |
# | $b$ | A bias. | [4](04_gradient_tape.ipynb) |
# | $c^{(i)}$ | The cluster of example $i$. | [1](01_kmeans.ipynb) |
# | $I$ | The identity matrix. | [20](20_regression.ipynb) |
# | $k(x, x')$ | A kernel. | [21](21_gaussian_processes.ipynb) |
# | $n_u$, $n_m$ | The numbers of users and films. | [5](05_collaborative_filtering.ipynb) |
# | $Q(s, a)$ | A Q-value. | [10](10_mars_rover.ipynb) |
# | $\hat Q$ | The target network. | [11](11_table_to_network.ipynb) |
# | $r(i,j)$ | 1 if user $j$ rated film $i$, or else 0. | [5](05_collaborative_filtering.ipynb) |
# | $R(s)$ | The reward in state $s$. | [10](10_mars_rover.ipynb) |
# | $s$, $s'$ | A state, and the next state. | [10](10_mars_rover.ipynb) |
# | $v_u$, $v_m$ | The vectors of a user and a film. | [7](07_content_based.ipynb) |
# | $w$ | A weight, or a vector of weights. | [4](04_gradient_tape.ipynb) |
# | $y$ | A label, or a target. | [15](15_probability.ipynb) |
# | $y^{(i,j)}$ | User $j$'s rating of film $i$. | [5](05_collaborative_filtering.ipynb) |
#
# ### Greek letters
#
# Most of these have more than one job, so each chapter says what it means by them.
#
# $\alpha$ (alpha). This is the learning rate, or the count that smoothing adds. See
# [chapter 4](04_gradient_tape.ipynb) and [chapter 18](18_naive_bayes.ipynb).
#
# $\gamma$ (gamma). This is the discount factor, or a responsibility in a mixture. See
# [chapter 10](10_mars_rover.ipynb) and [chapter 22](22_clustering_families.ipynb).
#
# $\varepsilon$ (epsilon). This is the threshold for an anomaly, or the chance of a random action.
# It is also the noise in regression, and the radius in DBSCAN. See
# [chapter 2](02_anomaly_detection.ipynb), [chapter 11](11_table_to_network.ipynb),
# [chapter 20](20_regression.ipynb) and [chapter 22](22_clustering_families.ipynb).
#
# $\eta$ (eta). This stands for the natural parameters of an exponential family. See
# [chapter 16](16_conjugate_priors.ipynb).
#
# $\theta$ (theta). This stands for a model's parameters. See [chapter 15](15_probability.ipynb).
#
# $\lambda$ (lambda). This is the strength of a penalty, or an eigenvalue. With $\nu$ (nu), it also
# sets a conjugate prior. See [chapter 5](05_collaborative_filtering.ipynb),
# [chapter 9](09_pca.ipynb) and [chapter 16](16_conjugate_priors.ipynb).
#
# $\mu$ (mu). This is a mean, such as a centroid or a coin's probability of heads. See
# [chapter 1](01_kmeans.ipynb) and [chapter 16](16_conjugate_priors.ipynb).
#
# $\pi$ (pi). Besides the number 3.14…, this is a policy, or a component's share of a mixture. See
# [chapter 10](10_mars_rover.ipynb) and [chapter 22](22_clustering_families.ipynb).
#
# $\rho$ (rho). This is a correlation. See [chapter 2](02_anomaly_detection.ipynb).
#
# $\sigma$ (sigma). This is a standard deviation, so $\sigma^2$ is a variance. For an itemset $X$,
# $\sigma(X)$ is its count. See [chapter 2](02_anomaly_detection.ipynb) and
# [chapter 13](13_itemsets.ipynb).
#
# $\Sigma$ (capital sigma). This is a covariance matrix. It looks like the sign $\sum$, but does not
# add anything up. See [chapter 19](19_gaussians.ipynb).
#
# $\tau$ (tau). This is the share of the way that a soft update moves. See
# [chapter 11](11_table_to_network.ipynb).
#
# $\phi$ (phi). This is a word's probability within a class, or a basis function. See
# [chapter 18](18_naive_bayes.ipynb) and [chapter 20](20_regression.ipynb).
