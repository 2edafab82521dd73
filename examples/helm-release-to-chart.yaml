# Lets one `pulumi up` replace a Helm v3 Release with a v4 Chart, and keep the release's objects.
# Change the name to that of your Release in the program. See docs/helm-migration.md.
version: 1
description: Keep the objects of the release "web" when it leaves the program.
steps:
  - retain:
      type: kubernetes:helm.sh/v3:Release
      name: web
    require:
      # A failed or half-finished release is not one to hand over.
      - type: kubernetes:helm.sh/v3:Release
        name: web
        count: 1
        path: outputs.status.status
        equals: deployed
