"""The research loop: seven stages inside a reasoner."""
