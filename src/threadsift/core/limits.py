"""The stated limits. A thread past one is abstained on, and the run goes on."""

LARGEST_POST_BYTES = 10 * 1024 * 1024
MOST_SENTENCES = 50_000

# The most that GitHub takes in a whole post. Longer inline code is a block of code, and a longer heading is text.
LONGEST_SPAN = 65_536

# A text file or a table's cell this far past the limit is not a post at all, and its file is refused.
LARGEST_RECORD_CHARACTERS = 4 * LARGEST_POST_BYTES

# Real exports pack to between a third and a fiftieth. A gzip, zip or workbook past both of these is refused.
MOST_UNPACKED_RATIO = 200
ALWAYS_UNPACKED_BYTES = 16 * 1024 * 1024

# A workbook is held whole. Its cells are counted from A1 to the last one that is filled, in every sheet.
MOST_WORKBOOK_CELLS = 10_000_000
MOST_WORKBOOK_CHARACTERS = 200_000_000
