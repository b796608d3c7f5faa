"""Problems to work by hand: practice for anyone, and homework with different numbers for each student.

Read in this order: kinds, problem, worksheet, generation, marking.
"""
