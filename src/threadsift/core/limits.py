"""The stated limits. A thread past one is abstained on, and the run goes on."""

LARGEST_POST_BYTES = 10 * 1024 * 1024
MOST_SENTENCES = 50_000

# The most that GitHub takes in a whole post. Longer inline code is a block of code, and a longer heading is text.
LONGEST_SPAN = 65_536

# A text file or a table's cell this far past the limit is not a post at all, and its file is refused.
LARGEST_RECORD_CHARACTERS = 4 * LARGEST_POST_BYTES
