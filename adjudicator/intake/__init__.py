"""From log files to rulings: the one pipeline that every command uses."""
