"""The mathematics of learning, in plain numpy and in the lessons' symbols. It imports nothing else.

    x  inputs     W  a layer's weights    z  net input    a  activation f(z)
    y  targets    eta  the rate η         g  gradient     delta  δ = ∂loss/∂z

Examples are columns. The last row of x is all ones, so the last column of W is the bias. Any array may have further
axes in front, which hold a stack of networks.

Read in this order: activations, perceptron, network, losses, backprop, optimizers.
"""
