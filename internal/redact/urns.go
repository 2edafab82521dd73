package redact

import (
	"regexp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

const (
	urnPrefix    = "urn:pulumi:"
	urnSeparator = "::"
)

// defaultName matches what Pulumi makes of a version for the name of a default provider.
var defaultName = regexp.MustCompile(`^default(?:_\d{1,4}){3}(?:_(?:alpha|beta|rc|dev))?(?:_|$|::)`)

// urn returns a valid URN only for a valid one.
func (r *redactor) urn(text string) string {
	rest, isPrefixed := strings.CutPrefix(text, urnPrefix)
	if !isPrefixed {
		return r.opaque(text)
	}
	parts := strings.SplitN(rest, urnSeparator, 4)
	if len(parts) < 4 {
		return urnPrefix + r.words.replace(rest)
	}
	types, kept := strings.Split(parts[2], "$"), ""
	if snapshot.IsProviderType(types[len(types)-1]) {
		kept = defaultName.FindString(parts[3])
	}
	for i, typ := range types {
		types[i] = r.standIn(place{role: typeText}, typ)
	}
	return urnPrefix + strings.Join([]string{
		r.words.replace(parts[0]), r.words.replace(parts[1]), strings.Join(types, "$"),
		kept + r.words.replace(parts[3][len(kept):]),
	}, urnSeparator)
}

func (r *redactor) reference(text string) string {
	urn, id, _ := snapshot.SplitReference(text)
	if urn == "" {
		return r.opaque(text)
	}
	return r.standIn(place{role: urnText}, string(urn)) + urnSeparator + r.standIn(place{}, id)
}

// azurePackage matches the packages that azure-native makes for one version of an API.
var azurePackage = regexp.MustCompile(`^azure-native_[a-z0-9]+_v\d{8}(?:preview)?$`)

func isPublic(pkg string) bool { return publicPackages()[pkg] || azurePackage.MatchString(pkg) }

func (r *redactor) pkg(name string) string {
	if !isPublic(name) {
		return r.words.replace(name)
	}
	r.keptPackages[name] = true
	return name
}

func (r *redactor) typ(typ string) string {
	if pkg, isProvider := strings.CutPrefix(typ, snapshot.ProviderTypePrefix); isProvider {
		return snapshot.ProviderTypePrefix + r.pkg(pkg)
	}
	pkg, rest, hasPackage := strings.Cut(typ, ":")
	switch {
	case !hasPackage:
		return r.words.replace(typ)
	case isPublic(pkg) && r.isPublicType(pkg, typ):
		r.keptTypes[typ] = true
		return r.pkg(pkg) + ":" + rest
	}
	if kind, isObject := kube.ParseType(typ); isObject && kind.Group != "" && apiVersion.MatchString(kind.Version) {
		return r.customResourceType(kind)
	}
	return r.pkg(pkg) + ":" + r.words.replace(rest)
}

var apiVersion = regexp.MustCompile(`^v\d{1,2}(?:(?:alpha|beta)\d{1,2})?$`)

// isPublicType tells a public package's own type from one that a user has put under its name. Anyone can give a
// component any type. A custom resource has a type that the package's plugin knows, unless the plugin takes any.
func (r *redactor) isPublicType(pkg, typ string) bool {
	if publicTypes()[typ] {
		return true
	}
	if _, catalogued := catalog.Lookup(typ); catalogued && catalog.Unversioned(typ) == typ {
		return true
	}
	switch pkg {
	case "pulumi", "pulumi-nodejs", "pulumi-python":
		return false
	case "kubernetes":
		kind, _ := kube.ParseType(typ)
		return r.customTypes[typ] && apiVersion.MatchString(kind.Version) && (kind.Group == "" || apiGroups[kind.Group])
	}
	if r.customTypes[typ] {
		r.trustedTypes[typ] = true
	}
	return r.customTypes[typ]
}

// customResourceType keeps what makes a type that of a Kubernetes object, or of a patch of one.
func (r *redactor) customResourceType(kind kube.Kind) string {
	name := r.words.replace(kind.Kind)
	if kind.Patch {
		name += "Patch"
	}
	return r.pkg("kubernetes") + ":" + r.words.replace(kind.Group) + "/" + kind.Version + ":" + name
}
