name: tfrepair
description: Finds, and optionally repairs, what makes a Terraform plan or apply fail.

inputs:
  dir:
    description: The root module, relative to the workspace.
    default: .
  plan:
    description: A saved plan to check, relative to the root module. No new plan is made.
    default: ""
  log:
    description: The output of a failed plan or apply, relative to the root module.
    default: ""
  fix:
    description: With "true", repair. Outside push, schedule and workflow_dispatch jobs this also needs `expect`.
    default: "false"
  expect:
    description: With `fix`, the digest of an approved dry run. Nothing else is run.
    default: ""
  fail-on:
    description: The least severity that fails the step; error, warning or never.
    default: error
  args:
    description: More arguments for tfrepair, one to a line.
    default: ""

outputs:
  exit-code:
    description: 0 if nothing is open, 2 if something is, 1 if tfrepair could not do its job.
    value: ${{ steps.tfrepair.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build tfrepair, unless it is on PATH
      shell: bash
      run: |
        if ! command -v tfrepair >/dev/null; then
          make --silent -C "$GITHUB_ACTION_PATH" install GOBIN="$RUNNER_TEMP/tfrepair"
          echo "$RUNNER_TEMP/tfrepair" >>"$GITHUB_PATH"
        fi

    - name: Run tfrepair
      id: tfrepair
      shell: bash
      # Inputs arrive as variables, so that none is ever read as shell code.
      env:
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_LOG: ${{ inputs.log }}
        INPUT_FIX: ${{ inputs.fix }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        refuse() {
          echo "::error title=tfrepair::$1"
          echo "exit-code=1" >>"$GITHUB_OUTPUT"
          exit 1
        }
        case "$INPUT_FIX" in
          false) args=(check) ;;
          true) args=(--fix) ;;
          *) refuse "fix must be true or false" ;;
        esac
        # A job for any other event may have checked out the code of a pull request.
        case "$GITHUB_EVENT_NAME" in
          push | schedule | workflow_dispatch) ;;
          *)
            if [[ $INPUT_FIX == true && -z $INPUT_EXPECT ]]; then
              refuse "on $GITHUB_EVENT_NAME, fix could write unreviewed values; give the digest of an approved dry run as expect"
            fi
            ;;
        esac
        args+=(--format=github "--chdir=$INPUT_DIR" "--fail-on=$INPUT_FAIL_ON")
        [[ -z $INPUT_PLAN ]] || args+=("--plan=$INPUT_PLAN")
        [[ -z $INPUT_LOG ]] || args+=("--log=$INPUT_LOG")
        [[ -z $INPUT_EXPECT ]] || args+=("--expect=$INPUT_EXPECT")
        while IFS= read -r arg; do
          [[ -z $arg ]] || args+=("$arg")
        done <<<"$INPUT_ARGS"

        code=0
        tfrepair "${args[@]}" || code=$?
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        exit "$code"
