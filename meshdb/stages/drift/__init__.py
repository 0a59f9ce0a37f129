"""The significance stage, and explanations of what it found."""
