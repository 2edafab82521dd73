package autoname

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A family is a group of providers that keep a generated name in the same way.
type family uint8

const (
	bridged family = iota // and any provider that is not known to differ
	kubernetes
	helm
	awsNative
	azureNative
	googleNative
)

func familyOf(r *snapshot.Resource) family {
	switch r.Package() {
	case "kubernetes":
		if r.Type == kube.HelmRelease {
			return helm
		}
		return kubernetes
	case "aws-native":
		return awsNative
	case "azure-native":
		return azureNative
	case "google-native":
		return googleNative
	}
	return bridged
}

// Annotation is how the Kubernetes provider remembers that it generated an object's name.
const Annotation = "pulumi.com/autonamed"

// AnnotationPath is the place of the Annotation in an entry.
var AnnotationPath = property.Keys("inputs", "metadata", "annotations", Annotation)

// markers are the inputs by which a family remembers that a name is random.
var markers = map[family]string{azureNative: "__createBeforeDelete", googleNative: "__autonamed"}

// selfNaming packages put names of their own making in outputs, and never read them back from inputs.
var selfNaming = []string{"pulumi", "pulumi-nodejs", "pulumi-python", "random", "command"}

// IsAnnotated reports whether a Kubernetes object's metadata mark its name as generated.
func IsAnnotated(metadata property.Value) bool {
	return metadata.Get("annotations", Annotation).Text() == "true"
}

// hasDefaults reports whether r has a __defaults, in which a bridged provider lists the inputs that it filled in.
func hasDefaults(r *snapshot.Resource) bool { return r.Inputs.Get(snapshot.Defaults).IsArray() }

func isListed(r *snapshot.Resource, input string) bool {
	return slices.Contains(r.Inputs.Get(snapshot.Defaults).Texts(), input)
}

// hasPrefixInput reports whether an input such as namePrefix leaves the naming to the cloud.
func hasPrefixInput(r *snapshot.Resource, input string) bool {
	return !r.Inputs.Get(input + "Prefix").IsEmpty()
}

// hasGenerateName reports whether a Kubernetes object's metadata leave the naming to the server.
func hasGenerateName(metadata property.Value) bool { return !metadata.Get("generateName").IsEmpty() }
