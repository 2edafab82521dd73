# Scans every stack of a DIY backend each night, and before each merge. See docs/ci.md.
name: State health
on:
  pull_request:
  schedule:
    - cron: "17 5 * * *"
permissions:
  actions: read # a private repository needs it to upload SARIF
  contents: read
  id-token: write
  security-events: write
jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: stack-doctor/stack-doctor@main
        with:
          install-only: true
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.STATE_READER_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Copy the current states and locks
        env:
          BUCKET: ${{ vars.STATE_BUCKET }}
        run: aws s3 sync "s3://$BUCKET/.pulumi" backend/.pulumi --exclude 'history/*' --exclude 'backups/*' --exclude '*.bak'
      - name: Write the reports
        run: |
          stack-doctor scan backend --fail-on never --format markdown >> "$GITHUB_STEP_SUMMARY"
          stack-doctor scan backend --fail-on never --format sarif > state.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: state.sarif
      - name: Fail on errors
        run: stack-doctor scan backend
