"""The stated limits. A thread past one is abstained on, and the run goes on."""

LARGEST_POST_BYTES = 10 * 1024 * 1024
MOST_SENTENCES = 50_000
