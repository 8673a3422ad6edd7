"""Text in, typed values out. Nothing here knows a rule or has seen a race."""
