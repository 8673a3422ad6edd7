"""The years that a date is believed in. Sums on any other could run off the calendar."""

YEARS = range(1970, 3000)
