"""Conversations: rewriting a follow-up as a standalone question, and storing the turns."""
