"""tf.function: run Python once to record a graph, and from then on run the graph."""
