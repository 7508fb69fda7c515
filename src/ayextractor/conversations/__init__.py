"""Questions that follow one another: what each is taken for, and where they are kept."""
