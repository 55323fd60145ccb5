"""Summary nodes, and the FileWriter that saves their results and the graph for TensorBoard."""

from tensorboardX.proto.event_pb2 import Event
from tensorboardX.proto.summary_pb2 import Summary

from tutorlib.summary.file_writer import FileWriter
from tutorlib.summary.nodes import histogram, image, merge, merge_all, scalar, text
from tutorlib.tf._namespace import publish

publish(globals())
