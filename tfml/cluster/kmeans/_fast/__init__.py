"""Less work for k-means' formulas. Each file names the job that it makes at least twice as fast."""
