# Publishes the browser edition. Once, choose Settings > Pages > Source > GitHub Actions.
name: Publish the course

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest # it comes with npm
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install .
      - name: Build the site
        env:
          # To publish your own assignments, set this repository variable to their folder.
          COURSE: ${{ vars.TUTORLIB_COURSE }}
          # To give every new visitor one language, set this one to its code, such as zh.
          CODE: ${{ vars.TUTORLIB_LANGUAGE }}
        run: tutorlib site "$RUNNER_TEMP/site" ${COURSE:+--course "$COURSE"} ${CODE:+--language "$CODE"}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
