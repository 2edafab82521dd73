name: stack-doctor gate
description: Fail a pull request whose Pulumi preview would replace or delete data, and say why in the job summary.
branding:
  icon: shield
  color: purple

inputs:
  stack:
    description: The stack to preview. With a preview file, the stack whose state makes the answer more exact.
    default: ""
  preview:
    description: A file with the JSON or the text of a preview that an earlier step has run.
    default: ""
  fail-on:
    description: One or more of any, data and damage, with spaces or commas between them; or never.
    default: data
  config:
    description: The configuration file, if it is not the nearest .stack-doctor.yaml.
    default: ""
  working-directory:
    description: The directory of the Pulumi project. The files above are relative to it.
    default: .
  install-only:
    description: Only put stack-doctor on the PATH, for later steps.
    default: "false"

outputs:
  exit-code:
    description: 0 if the update passes, 1 if it fails, and 2 if it cannot be judged.
    value: ${{ steps.gate.outputs.exit-code }}
  report:
    description: The path of the report in Markdown, for a comment on the pull request.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - name: Install stack-doctor
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install.sh"'
    - name: Judge the preview
      id: gate
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_STACK: ${{ inputs.stack }}
        GATE_PREVIEW: ${{ inputs.preview }}
        GATE_FAIL_ON: ${{ inputs.fail-on }}
        GATE_CONFIG: ${{ inputs.config }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/gate.sh"'
