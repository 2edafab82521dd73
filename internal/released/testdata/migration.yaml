version: 1
description: Every verb and every key.
steps:
  - description: The leftover was deleted by hand.
    forget: {id: shop-old, pending-delete: true}
    require:
      - {name: logs, count: 2}
      - {id: shop-logs, path: outputs.bucket, equals: shop-logs}
      - {type: "aws:iam/*", path: outputs.name, equals: [worker-10f5ebe, worker-0000000]}
      - {urn: "urn:pulumi:dev::shop::shop:index:Group::group", under: shop-dev}
      - {provider: default_6_0_0, pending-delete: true, count: 1}
      - {all: true}
  - forget: {name: unwanted, include-protected: true, include-dependents: true}
  - retain: {name: logs, off: true}
  - retain: {name: [media, cache]}
  - protect: {name: logs, off: true}
  - rename: {urn: "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::logs", to: audit}
  - retype: {type: "aws:s3/bucket:Bucket", name: cache, to: "aws:s3/bucketV2:BucketV2"}
  - reparent: {name: media, to: group}
  - protect: {under: group}
  - provider: {name: worker, to: other}
  - provider-version: {name: other, to: 6.1.0}
  - set: {provider: other, path: [inputs.description, outputs.description], value: Works}
  - set: {name: audit, path: inputs.tags, json: '{"team": "shop"}'}
  - unset: {name: cache, path: outputs.bucket}
