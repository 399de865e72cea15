"""One file per figure: its controls, and the HTML for each state of them."""
