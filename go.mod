module github.com/stack-doctor/stack-doctor

go 1.26.6

require (
	github.com/klauspost/compress v1.20.5
	github.com/pulumi/pulumi/sdk/v3 v3.277.0
	github.com/tidwall/gjson v1.21.3
	github.com/tidwall/sjson v1.2.12
	github.com/urfave/cli/v2 v2.27.7
	go.yaml.in/yaml/v3 v3.0.6
	golang.org/x/term v0.48.0
)
