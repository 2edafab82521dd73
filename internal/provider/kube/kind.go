// Package kube knows how Kubernetes objects appear in a Pulumi state.
package kube

import (
	"slices"
	"strings"
)

// HelmRelease is the type of a Helm release, whose objects are not resources in the state.
const HelmRelease = "kubernetes:helm.sh/v3:Release"

// A Kind is a kind of object in one version of its API.
type Kind struct {
	Group   string // "" for the core group
	Version string
	Kind    string
	// Patch marks a resource that manages some fields of an object, and not the object.
	Patch bool
}

// ParseType reads a type such as kubernetes:apps/v1:Deployment. It fails for Helm, YAML and other components.
func ParseType(typ string) (Kind, bool) {
	rest, ok := strings.CutPrefix(typ, "kubernetes:")
	apiVersion, name, _ := strings.Cut(rest, ":")
	if !ok || name == "" {
		return Kind{}, false
	}
	kind := NewKind(apiVersion, name)
	if !strings.HasPrefix(kind.Version, "v") || slices.Contains([]string{"helm.sh", "yaml", "kustomize"}, kind.Group) {
		return Kind{}, false
	}
	kind.Kind, kind.Patch = strings.CutSuffix(name, "Patch")
	return kind, true
}

// IsObject reports whether a type is that of something in a cluster: an object, or a Helm release.
func IsObject(typ string) bool {
	_, ok := ParseType(typ)
	return ok || typ == HelmRelease
}

// NewKind reads an object's apiVersion and kind.
func NewKind(apiVersion, kind string) Kind {
	group, version, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group, version = "", apiVersion
	} else if group == "core" {
		group = ""
	}
	return Kind{Group: group, Version: version, Kind: kind}
}

// APIVersion returns the apiVersion as a manifest has it.
func (k Kind) APIVersion() string { return strings.TrimPrefix(k.Group+"/"+k.Version, "/") }

// HasImmutableSelector reports whether the kind is a workload whose selector old APIs defaulted.
func (k Kind) HasImmutableSelector() bool {
	isInWorkloadGroup := k.Group == "apps" || k.Group == "extensions"
	isWorkload := slices.Contains([]string{"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"}, k.Kind)
	return isInWorkloadGroup && isWorkload && !k.Patch
}

// CurrentGroup returns the group that serves the kind today: those of "extensions" have all moved.
func (k Kind) CurrentGroup() string {
	switch {
	case k.Group != "extensions":
		return k.Group
	case k.Kind == "Ingress" || k.Kind == "NetworkPolicy":
		return "networking.k8s.io"
	case k.Kind == "PodSecurityPolicy":
		return "policy"
	}
	return "apps"
}
