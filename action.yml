name: kro-logic
description: Check kro ResourceGraphDefinitions without a cluster, and annotate the pull request.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: "."
  args:
    description: Further options for `kro-logic check`, separated by white space.
    default: ""
  sarif:
    description: Also write the report to this file as SARIF.
    default: ""
  python-version:
    description: The Python to run on, 3.11 or later.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install kro-logic
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # The job's own Python stays as it is, so only these steps are told where this one's
        # shared library lies. On self-hosted and container runners it is not found otherwise.
        libraries=$(dirname "$(dirname "$PYTHON")")/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        export LD_LIBRARY_PATH=$libraries
        "$PYTHON" -m venv "$RUNNER_TEMP/kro-logic"
        scripts=$RUNNER_TEMP/kro-logic/bin
        [ -d "$scripts" ] || scripts=$RUNNER_TEMP/kro-logic/Scripts
        "$scripts/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        printf '%s\n' "program=$scripts/kro-logic" "libraries=$libraries" >>"$GITHUB_OUTPUT"
    - name: Check
      shell: bash
      # Inputs arrive through the environment, so that their text is never run as code.
      env:
        KRO_LOGIC: ${{ steps.install.outputs.program }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: |
        export LD_LIBRARY_PATH=$LIBRARIES
        read -r -d '' -a words <<<"$ARGS" || true
        words+=(--)
        while IFS= read -r path; do
          [ -z "$path" ] || words+=("$path")
        done <<<"$PATHS"
        if [ -n "$SARIF" ]; then
          "$KRO_LOGIC" check --format sarif --output "$SARIF" "${words[@]}" || [ $? -eq 1 ]
        fi
        status=0
        annotations=$("$KRO_LOGIC" check --format github "${words[@]}") || status=$?
        printf '%s\n' "$annotations"
        # GitHub shows only ten annotations of each level for a step.
        if [ "$(grep -c '^::' <<<"$annotations")" -gt 10 ]; then
          "$KRO_LOGIC" check --format markdown "${words[@]}" >>"$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
        fi
        exit "$status"
