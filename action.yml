name: Countersign
description: Review a pull request for failing, hidden or gamed tests, with annotations and a job summary.
branding:
  icon: check-square
  color: green

inputs:
  base:
    description: The ref that the change starts from. By default, the pull request's base branch.
    default: ""
  verify:
    description: A shell command that must succeed. By default, the project file's.
    default: ""
  profile:
    description: The Profile whose Roles must approve, or none. By default, the project file's.
    default: ""
  rules:
    description: Which signals block, balanced or strict. By default, the project file's.
    default: ""
  observer:
    description: The agent that runs Roles, api, pi, claude or codex. By default, the project file's.
    default: ""
  model:
    description: The model for Roles that name none. By default, the project file's.
    default: ""
  allow:
    description: Kinds of signal that do not block, with commas between them.
    default: ""
  waive:
    description: Signals and findings that a person lets through, one ID=REASON on each line.
    default: ""
  require-pass:
    description: With true, a change that no Role has approved fails the job.
    default: "false"
  verify-timeout:
    description: The seconds that each run of the verify command may take. By default, 600.
    default: ""
  working-directory:
    description: The folder of the project, if it is not the top of the repository.
    default: "."

outputs:
  status:
    description: passed, observed, blocked, incomplete or cancelled.
    value: ${{ steps.review.outputs.status }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.review.outputs.json }}
  markdown:
    description: The path of the report as a comment.
    value: ${{ steps.review.outputs.markdown }}
  sarif:
    description: The path of the report as a SARIF log.
    value: ${{ steps.review.outputs.sarif }}
  html:
    description: The path of the report as a page.
    value: ${{ steps.review.outputs.html }}

runs:
  using: composite
  steps:
    # This runs in the action's own folder, so that the change's .npmrc has no say in it.
    # Nothing is put on the PATH: verify gets the tools that the job has set up.
    - name: Get Countersign ready
      id: prepare
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        deno=$(npx --yes --no-global deno@2.9.6 eval --no-config 'console.log(Deno.execPath())')
        "$deno" cache --quiet cli.ts
        echo "deno=$deno" >> "$GITHUB_OUTPUT"

    # Inputs reach the script only as variables, so none of them can become shell code.
    - name: Review the change
      id: review
      shell: bash
      env:
        REVIEW_DENO: ${{ steps.prepare.outputs.deno }}
        REVIEW_CWD: ${{ inputs.working-directory }}
        REVIEW_BASE: ${{ inputs.base }}
        REVIEW_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        REVIEW_VERIFY: ${{ inputs.verify }}
        REVIEW_TIMEOUT: ${{ inputs.verify-timeout }}
        REVIEW_PROFILE: ${{ inputs.profile }}
        REVIEW_RULES: ${{ inputs.rules }}
        REVIEW_OBSERVER: ${{ inputs.observer }}
        REVIEW_MODEL: ${{ inputs.model }}
        REVIEW_ALLOW: ${{ inputs.allow }}
        REVIEW_WAIVE: ${{ inputs.waive }}
        REVIEW_REQUIRE_PASS: ${{ inputs.require-pass }}
      run: |
        refuse() { echo "::error title=Countersign::$1"; exit 2; }
        base=${REVIEW_BASE:-${REVIEW_QUEUE_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}}
        [[ $base ]] || refuse 'This is no pull request, so set the input "base".'

        flags=(--format=github)
        add() { if [[ $2 =~ [^[:space:]] ]]; then flags+=("--$1=$2"); fi; }
        add cwd "$REVIEW_CWD"
        add base "$base"
        add verify "$REVIEW_VERIFY"
        add verify-timeout "$REVIEW_TIMEOUT"
        add profile "$REVIEW_PROFILE"
        add rules "$REVIEW_RULES"
        add observer "$REVIEW_OBSERVER"
        add model "$REVIEW_MODEL"
        add allow "$REVIEW_ALLOW"
        # A fork's job gets no variables, so waivers may also stand on the base branch, where only
        # a maintainer can put them.
        kept=$(git -C "${REVIEW_CWD:-.}" cat-file blob --end-of-options \
          "$base:.github/countersign-waivers" 2>/dev/null) || kept=
        while IFS= read -r waiver; do
          [[ $waiver =~ ^[[:space:]]*# ]] || add waive "$waiver"
        done <<< "$REVIEW_WAIVE"$'\n'"${kept#$'\xef\xbb\xbf'}"
        case $REVIEW_REQUIRE_PASS in
          true | True | TRUE) flags+=(--require-pass) ;;
          false | False | FALSE | "") ;;
          *) refuse 'The input "require-pass" must be true or false.' ;;
        esac

        reports=$(mktemp -d "$RUNNER_TEMP/countersign.XXXXXX")
        for ending in json md sarif html; do add save "$reports/review.$ending"; done
        code=0
        "$REVIEW_DENO" run --quiet --allow-all --config "$GITHUB_ACTION_PATH/deno.json" \
          "$GITHUB_ACTION_PATH/cli.ts" overseer review "${flags[@]}" 2>&1 || code=$?

        # A wrong input ends the review with no report.
        if [[ -f $reports/review.html ]]; then
          {
            echo "status=$(node -p 'require(process.argv[1]).status' "$reports/review.json")"
            echo "json=$reports/review.json"
            echo "markdown=$reports/review.md"
            echo "sarif=$reports/review.sarif"
            echo "html=$reports/review.html"
          } >> "$GITHUB_OUTPUT"
        fi
        exit "$code"
