"""Problems to work by hand: practice for anyone, and homework with different numbers for each student.

Read in this order: kinds, problem, worksheet, generation, marking. A problem of the lecturer's own comes from
own_setups, questions or set_steps, and the figure_ modules keep a step's figure live on a paper.
"""
