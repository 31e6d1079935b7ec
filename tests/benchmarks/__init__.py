"""Speed, memory and search quality. docs/performance.md says how to run them."""
