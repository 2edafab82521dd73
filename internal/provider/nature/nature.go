// Package nature infers what no field of a state says about a resource: whether it holds data (data.go), and whether
// one that has no entry is a component or a custom resource. That goes by the form of its type, and by what the entries
// of a state show.
package nature

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A Nature says how likely it is that a resource is custom.
type Nature uint8

// The natures, from the least likely to be custom.
const (
	Component       Nature = iota // its type is known to be a component's
	LikelyComponent               // nothing suggests a cloud object
	MaybeCustom
	Custom
)

var (
	// componentPackages have a provider entry, though their resources are components.
	componentPackages = []string{
		"awsx", "aws-apigateway", "eks", "sst", "synced-folder",
		"kubernetes-cert-manager", "kubernetes-coredns", "kubernetes-ingress-nginx",
	}
	customInComponentPackages = []string{"eks:index:VpcCni", "eks:index:RandomSuffix"}
	// customPackages have only custom resources, and tokens that look like a component's.
	customPackages = []string{"pulumiservice", "command", "docker-build", "aws-native", "azure-native", "google-native"}
	// The engine and the SDKs make these themselves.
	builtinPrefixes = []string{
		"pulumi-nodejs:dynamic", "pulumi-python:dynamic", "pulumi:pulumi:StackReference", "pulumi:index:Stash",
	}
	// In these packages every custom resource has a bridged token. Their SDKs' own components do not.
	bridgedPackages = []string{"aws", "azure", "gcp"}
)

// A Survey is what some entries show of the types and packages of other resources.
type Survey struct {
	customTypes      map[string]bool
	componentTypes   map[string]bool
	providedPackages map[string]bool // those that have a custom resource or a lost provider
	// givesChildInput holds the parents that a child takes an input from. The SDKs record that only for custom ones.
	givesChildInput map[snapshot.URN]bool
}

// NewSurvey reads the entries.
func NewSurvey(entries []*snapshot.Resource) *Survey {
	c := &Survey{
		customTypes:      map[string]bool{},
		componentTypes:   map[string]bool{},
		providedPackages: map[string]bool{},
		givesChildInput:  map[snapshot.URN]bool{},
	}
	for _, r := range entries {
		if r.Custom {
			c.customTypes[r.Type] = true
			c.providedPackages[r.Package()] = true
		} else {
			c.componentTypes[r.Type] = true
		}
		for _, link := range r.Links {
			switch {
			case link.Kind == snapshot.PropertyLink && link.URN == r.Parent:
				c.givesChildInput[r.Parent] = true
			case link.Kind == snapshot.ProviderLink && link.Target == nil:
				c.providedPackages[snapshot.PackageOf(link.URN.Parts().Type)] = true
			}
		}
	}
	return c
}

// Of goes from the strongest sign to the weakest.
func (c *Survey) Of(urn snapshot.URN) Nature {
	typ := urn.Parts().Type
	pkg := snapshot.PackageOf(typ)
	switch {
	case c.customTypes[typ] || isCustomType(typ):
		return Custom
	case HasBridgedToken(typ):
		// An entry of this type that is not custom may be the placeholder of an earlier repair.
		return MaybeCustom
	case isComponentType(typ):
		return Component
	case slices.Contains(customPackages, pkg):
		return MaybeCustom
	case c.componentTypes[typ]:
		return Component
	case isFreeFormToken(typ):
		return LikelyComponent
	case c.providedPackages[pkg], c.givesChildInput[urn] && pkg != urn.Parts().Project:
		return MaybeCustom
	}
	return LikelyComponent
}

func isCustomType(typ string) bool {
	_, catalogued := catalog.Lookup(typ)
	builtin := slices.ContainsFunc(builtinPrefixes, func(prefix string) bool { return strings.HasPrefix(typ, prefix) })
	listed := catalogued || builtin || slices.Contains(customInComponentPackages, typ)
	return listed || kube.IsObject(typ)
}

func isComponentType(typ string) bool {
	switch pkg := snapshot.PackageOf(typ); {
	case pkg == "kubernetes":
		return !kube.IsObject(typ)
	case slices.Contains(bridgedPackages, pkg):
		return !strings.Contains(typ, "/")
	default:
		return typ == snapshot.RootType || slices.Contains(componentPackages, pkg)
	}
}

// HasBridgedToken recognises package:module/name:Name, which the Terraform bridge gives every resource.
func HasBridgedToken(typ string) bool {
	parts := strings.Split(typ, ":")
	return len(parts) == 3 && strings.HasSuffix(strings.ToLower(parts[1]), "/"+strings.ToLower(parts[2]))
}

// isFreeFormToken reports whether a type lacks the form package:module:Name, which every provider's resources have.
func isFreeFormToken(typ string) bool { return strings.Count(typ, ":") != 2 }
