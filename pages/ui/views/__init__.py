"""What the tabs show. Each view is a function of the `Analysis`."""
