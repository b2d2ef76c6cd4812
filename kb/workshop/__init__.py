"""The workshop: unfinished work, what it waits for, and when it expires. Reads only."""
