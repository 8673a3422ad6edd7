"""What all games share: sign-up, hosts, identity, corrections and deadlines (G1-G14)."""
