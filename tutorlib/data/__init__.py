"""tf.data: pipelines that hand out examples, one element or one batch at a time."""
