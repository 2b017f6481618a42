"""The Beta and Dirichlet priors."""
