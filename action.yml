name: gkeform check
description: Finds GKE pitfalls in Terraform, and marks them in the pull request.
inputs:
  paths:
    description: Folders or files to check, one to a line.
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning, note or never).
    default: warning
runs:
  using: composite
  steps:
    # The runner's Go fetches the toolchain that go.mod asks for.
    - name: Build gkeform
      shell: bash
      run: CGO_ENABLED=0 GOTOOLCHAIN=auto go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/gkeform" ./cmd/gkeform
    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<<"$PATHS"
        "$RUNNER_TEMP/gkeform" check --format github --fail-on "$FAIL_ON" -- "${paths[@]}"
