package unmanaged

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A tool is something that manages objects, and the marks by which it shows.
type tool struct {
	name     string
	status   Status
	managers []string // prefixes of field managers, and of the managed-by label
	keys     []string // parts of label and annotation keys
}

var tools = []tool{
	{"another Pulumi stack", Foreign, []string{"pulumi"}, []string{"pulumi.com/"}},
	{"Argo CD", InDoubt, []string{"argocd"}, []string{"argocd.argoproj.io/"}},
	{"Flux", InDoubt, []string{"kustomize-controller", "helm-controller", "flux"}, []string{"fluxcd.io/"}},
	{"a Helm release", Foreign, []string{"helm", "tiller"}, []string{"helm.sh/"}},
}

func (o Object) managers() []string {
	var managers []string
	for _, entry := range o.Metadata.ManagedFields {
		managers = append(managers, entry.Manager)
	}
	return managers
}

// helmRelease returns the release that the object says it is part of. The name is "" if there is none.
func (o Object) helmRelease() (namespace, name string) {
	meta := o.Metadata
	if meta.Labels["owner"] == "helm" { // Helm's own record of a release
		return meta.Namespace, meta.Labels["name"]
	}
	return meta.Annotations["meta.helm.sh/release-namespace"], meta.Annotations["meta.helm.sh/release-name"]
}

func (o Object) hasMarksOf(t tool) bool {
	for _, manager := range append(o.managers(), o.Metadata.Labels["app.kubernetes.io/managed-by"]) {
		manager = strings.ToLower(manager)
		if slices.ContainsFunc(t.managers, func(prefix string) bool { return strings.HasPrefix(manager, prefix) }) {
			return true
		}
	}
	for _, marks := range []map[string]string{o.Metadata.Labels, o.Metadata.Annotations} {
		for key := range marks {
			if slices.ContainsFunc(t.keys, func(part string) bool { return strings.Contains(key, part) }) {
				return true
			}
		}
	}
	return false
}

// plainArgument is what can stand unquoted on a command line, and not be taken for a flag.
var plainArgument = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:@/-]*$`)

var containerKinds = []string{"Namespace", "CustomResourceDefinition", "PersistentVolume", "PersistentVolumeClaim"}

// doubt returns the object's own reason not to be offered for deletion, or "".
func (o Object) doubt(fieldsShown bool) string {
	meta := o.Metadata
	switch {
	case slices.Contains(containerKinds, o.Kind):
		return "deleting a " + o.Kind + " also deletes other objects or data"
	case len(meta.OwnerReferences) > 0:
		owner := meta.OwnerReferences[0]
		return "its ownerReferences say that " + owner.Kind + " " + owner.Name + " owns it"
	case len(meta.ManagedFields) == 0 && !fieldsShown:
		return "its managed fields were left out; run kubectl get with --show-managed-fields"
	case !plainArgument.MatchString(o.Argument()) || !plainArgument.MatchString(cmp.Or(meta.Namespace, "none")):
		return "its name or namespace has characters that are not safe on a command line"
	}
	return ""
}
