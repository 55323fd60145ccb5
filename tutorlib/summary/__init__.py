"""Write graphs, numbers and histograms to the event files that TensorBoard shows."""
