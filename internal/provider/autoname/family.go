package autoname

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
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
	wrapped // a provider of Terraform's, run by the plugin terraform-provider
)

func familyOf(r *snapshot.Resource) family {
	if isWrapped(r) {
		return wrapped
	}
	switch catalog.BasePackage(r.Package()) {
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

// wrappedName is the only input that is autonamed in the wrapped family. It is so in every type that has it.
const wrappedName = "name"

func isWrapped(r *snapshot.Resource) bool {
	if provider := providerOf(r); provider != nil && provider.Plugin().Parameterized {
		return provider.Plugin().WrapsTerraform()
	}
	// A preview has no provider's entry. The plugin puts all types in one module, which the catalog's providers lack.
	return strings.Contains(r.Type, ":index/") && catalog.Covers(r.Package())
}

func providerOf(r *snapshot.Resource) *snapshot.Resource {
	for i := range r.Links {
		if r.Links[i].Kind == snapshot.ProviderLink {
			return r.Links[i].Target
		}
	}
	return nil
}

// Annotation is how the Kubernetes provider remembers that it generated an object's name.
const Annotation = "pulumi.com/autonamed"

// AnnotationPath is the place of the Annotation in an entry.
var AnnotationPath = property.Keys("inputs", "metadata", "annotations", Annotation)

// markers are the inputs by which a family remembers that it generated a name. Without its marker, google-native
// generates another name. azure-native keeps the name, but from then on deletes the object before replacing it.
var markers = map[family]string{azureNative: "__createBeforeDelete", googleNative: googleMarker}

const googleMarker = "__autonamed"

// lacksGoogleMarker reports whether google-native would not reuse a name in the inputs of r.
func lacksGoogleMarker(r *snapshot.Resource) bool {
	return r.Package() == "google-native" && !r.Inputs.Get(googleMarker).IsSet()
}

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
