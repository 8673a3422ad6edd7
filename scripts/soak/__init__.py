"""Runs a season through race control while everything goes wrong, and then checks the league.

    python -m scripts.soak --seed 1 --kills 500

The watcher is killed at every stage, its log is torn and rotated, a thread grows beside it, its
webhook fails and its disk fills. Meanwhile a host answers questions, corrects races, imports other
people's logs, backs up and restores. The seed fixes the season and the plan, but not the timing.
It needs Linux, and writes only to a scratch folder, which is kept if anything differs.
"""
