version: 1
steps:
  - protect: {all: true, type: "aws:iam/*"}
  - restack: {to-stack: prod, to-project: store}
