"""Adding finished logs, results and rosters to a league."""
