"""Runs a season through the real watcher while everything goes wrong, and then audits the league.

    python -m scripts.soak --seed 1 --kills 500

The watcher is killed at every stage, its log is torn and rotated, `say` writes beside it, its
webhook fails and its disk fills. The seed fixes the season and the plan, but not the timing.
It needs Linux, and writes only to a scratch folder, which is kept if anything differs.
"""
