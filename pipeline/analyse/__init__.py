"""Questions put to finished marts. Each returns data, and formats nothing."""
