"""Each figure's controls and its markup for a state, and the parts that several figures share."""
