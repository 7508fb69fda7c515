"""What the steps of a run took and gave, in the shapes in which the debugger shows them."""
