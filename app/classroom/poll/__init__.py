"""A poll in the lecture: rounds of one question, in which each student answers once."""
