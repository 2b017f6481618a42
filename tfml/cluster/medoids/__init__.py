"""K-medoids: like k-means, but each centre is an example, and distances are not squared."""
