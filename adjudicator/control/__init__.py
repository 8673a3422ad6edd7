"""Race control: the page from which a host runs an evening. It only gives the usual commands."""
