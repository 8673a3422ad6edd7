"""The journal: what was seen and decided, in one order however its logs arrived."""
