# Judges the submissions in a pull request. The verdict is on the run's summary page.
name: Check submissions

on:
  pull_request:
    paths: ["raw/**"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install floorboard
        # Outside floorboard's own repository, set the variable FLOORBOARD_SOURCE to a git+https address or a wheel.
        env:
          SOURCE: ${{ vars.FLOORBOARD_SOURCE || '.' }}
        run: pip install "$SOURCE"
      - name: Check each changed submission
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          floorboard build > /dev/null
          status=0
          while IFS= read -r -d '' folder; do
            floorboard check "$folder" --format markdown >> "$GITHUB_STEP_SUMMARY" || status=1
            echo >> "$GITHUB_STEP_SUMMARY"
          done < <(git diff -z --name-only --diff-filter=d "$BASE"...HEAD -- raw/runs | xargs -0 -r dirname -z | sort -zu)
          exit "$status"
