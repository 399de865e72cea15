"""The lab, and the two other figures that share its frame: regularise and boosting."""
