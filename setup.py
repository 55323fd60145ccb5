"""The project is described in pyproject.toml. This only makes `pip install -e` install its etc/."""

from setuptools import Distribution, setup


class WithDataFiles(Distribution):
    has_data = Distribution.has_data_files  # the name that an editable install asks for


setup(distclass=WithDataFiles)
