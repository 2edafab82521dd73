package snapshot

import "github.com/stack-doctor/stack-doctor/internal/document/jsonscan"

// The keys under which providers keep their own records among a resource's properties.
const (
	// Defaults is the input in which a bridged provider lists the inputs that it filled in itself.
	Defaults = jsonscan.DefaultsKey
	// InputsCopy is the output in which Kubernetes and the native providers keep the inputs as they last checked them.
	InputsCopy = "__inputs"
	// RawStateDelta is the output in which the Terraform bridge keeps what it needs to rebuild Terraform's state.
	RawStateDelta = "__pulumi_raw_state_delta"
)

// KeySection is the member of a deployment that says which key encrypts its secrets.
const KeySection = "secrets_providers"
