name: threadsift
description: Labels new feature requests, alerts the team, and keeps a digest of what people ask for.
branding:
  icon: filter
  color: blue

inputs:
  apply:
    description: Write to the repository and send alerts. Otherwise the job summary only says what would be done.
    default: "false"
  settings:
    description: The path of a TOML settings file. Check the repository out first.
    default: ""
  digest:
    description: Keep the digest of the open issues up to date in one issue.
    default: "false"
  alert-urls:
    description: Apprise URLs, separated by spaces or lines. Keep them in a secret. With apply, an issue has an eyes reaction until its alert is out.
    default: ""
  token:
    description: "A token with the permission issues: write."
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # Later steps of the job keep their own Python. So the two steps here tell it where its libpython is: it looks only
    # where a hosted runner has it, and a container or a self-hosted runner has it elsewhere.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    # From this checkout, so that the version is the one that the workflow names. -I keeps the workspace out of imports.
    - name: Install threadsift
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRA: ${{ inputs.alert-urls != '' && '[bot]' || '' }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/threadsift"
        "$RUNNER_TEMP/threadsift/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          "$GITHUB_ACTION_PATH$EXTRA"

    # The store holds the open issues for the digest, and alerts that reached only some of their addresses.
    - if: inputs.digest == 'true' || inputs.alert-urls != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/threadsift-store
        key: threadsift-store-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: threadsift-store-

    - id: triage
      name: Triage
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_APPLY: ${{ inputs.apply }}
        INPUT_DIGEST: ${{ inputs.digest }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        THREADSIFT_ALERT_URLS: ${{ inputs.alert-urls }}
        THREADSIFT_STORE: ${{ runner.temp }}/threadsift-store
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        trap 'if [ -d "$THREADSIFT_STORE" ]; then echo stored=true >> "$GITHUB_OUTPUT"; fi' EXIT
        "$RUNNER_TEMP/threadsift/bin/python" -I -X utf8 -m threadsift.bot.action

    # After a failure too, so that a first sync that met the rate limit goes on next time. Not for each issue that
    # went well, which would crowd out the repository's other caches.
    - if: always() && steps.triage.outputs.stored == 'true' && (!github.event.issue || steps.triage.outcome == 'failure')
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/threadsift-store
        key: threadsift-store-${{ github.run_id }}-${{ github.run_attempt }}
