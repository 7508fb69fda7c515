"""What the stages ask a language model, and the checks on what it replies."""
