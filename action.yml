name: kro-logic
description: Check kro ResourceGraphDefinitions without a cluster, and show what a pull request does to their instances.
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
  build:
    description: "`true` builds the charts and overlays that kro-logic.toml lists, with the runner's helm and kustomize."
    default: "false"
  sarif:
    description: Also write the report to this file as SARIF.
    default: ""
  diff:
    description: What `kro-logic diff` compares with. `auto` is the base of a pull request or a merge group, `false` is nothing, and anything else is a revision.
    default: auto
  diff-path:
    description: The file or folder to compare. By default that of `paths` if there is just one, and else the working folder.
    default: ""
  diff-args:
    description: Further options for `kro-logic diff`, separated by white space.
    default: ""
  python-version:
    description: The Python to run on, 3.11 or later.
    default: "3.12"

outputs:
  plan:
    description: A Markdown file with the plan, which fits a comment. Empty if nothing was compared.
    value: ${{ steps.diff.outputs.plan }}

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
        ARGS: ${{ inputs.args }} ${{ inputs.build == 'true' && '--build' || '' }}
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
    - name: Diff
      id: diff
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.diff != 'false' }}
      shell: bash
      env:
        KRO_LOGIC: ${{ steps.install.outputs.program }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        PATHS: ${{ inputs.diff-path || inputs.paths }}
        ARGS: ${{ inputs.args }} ${{ inputs.build == 'true' && '--build' || '' }}
        DIFF: ${{ inputs.diff }}
        DIFF_ARGS: ${{ inputs.diff-args }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: |
        export LD_LIBRARY_PATH=$LIBRARIES
        has() { git cat-file -e "$1^{commit}" 2>/dev/null; }
        old=$DIFF
        if [ "$DIFF" = auto ]; then
          [ -n "$BASE" ] || exit 0
          if [ "$GITHUB_EVENT_NAME" = merge_group ]; then
            old=$BASE
          elif [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
            # The merge that GitHub made. A shallow clone hides its parents from rev-parse.
            old=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
          else
            [ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch -q --unshallow origin
            has "$BASE" || git fetch -q origin "$BASE"
            old=$(git merge-base "$BASE" HEAD)
          fi
          has "$old" || git fetch -q --depth=1 origin "$old"
        fi
        # Of the options for `check`, those that describe the cluster and the project.
        read -r -d '' -a given <<<"$ARGS" || true
        words=()
        for ((at = 0; at < ${#given[@]}; at++)); do
          case ${given[at]%%=*} in
            --build | --kustomize-arg | --flux | --ignore-missing-schemas | --isolated) words+=("${given[at]}") ;;
            --schemas | --kro-version | --feature-gates | --kubernetes-version | --rgd-max-* | --config | --exclude)
              words+=("${given[at]}")
              [[ ${given[at]} == *=* ]] || words+=("${given[++at]}") ;;
          esac
        done
        read -r -d '' -a given <<<"$DIFF_ARGS" || true
        path=$(grep . <<<"$PATHS" || true)
        [[ -n $path && $path != *$'\n'* ]] || path=.
        words+=("${given[@]}" -- "$old" "$path")
        plan=$(mktemp "$RUNNER_TEMP/kro-logic-plan.XXXXXX")
        "$KRO_LOGIC" diff --format markdown --output "$plan" "${words[@]}" || [ $? -eq 1 ]
        cat "$plan" >>"$GITHUB_STEP_SUMMARY"
        echo "plan=$plan" >>"$GITHUB_OUTPUT"
        "$KRO_LOGIC" diff --format github "${words[@]}"
