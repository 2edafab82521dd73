# Fails a pull request that would replace or delete data, and says why in the job summary. See docs/gate.md.
name: Preview gate
on:
  pull_request:
permissions:
  actions: read
  contents: read
  id-token: write
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.PREVIEW_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: pulumi/actions@v6 # without a command, it only installs Pulumi
      - run: pulumi install
        working-directory: infra
      - id: gate
        uses: stack-doctor/stack-doctor@main
        with:
          stack: prod
          working-directory: infra
          fail-on: data
        env:
          PULUMI_BACKEND_URL: ${{ vars.STATE_URL }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
      - name: Comment on the pull request
        if: ${{ !cancelled() && steps.gate.outputs.report != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          REPORT: ${{ steps.gate.outputs.report }}
        run: gh pr comment "$NUMBER" --body-file "$REPORT" --edit-last --create-if-none
