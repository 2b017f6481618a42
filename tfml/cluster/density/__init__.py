"""Density-based clustering: a cluster is a connected region where points lie close together."""
