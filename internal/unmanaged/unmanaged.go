// Package unmanaged tells which Kubernetes objects a stack manages. Its answer is used to delete the others,
// so an object is only called unmanaged when nothing suggests an owner.
package unmanaged

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A Status says who owns an object.
type Status string

// The statuses.
const (
	Managed   Status = "managed"   // a resource of this stack
	InRelease Status = "release"   // part of one of its Helm releases
	Foreign   Status = "other"     // marked by another Pulumi stack or Helm release
	InDoubt   Status = "doubt"     // not known to be unmanaged
	Unmanaged Status = "unmanaged" // nothing suggests an owner
)

// A Verdict is the answer for one object.
type Verdict struct {
	Object Object
	Status Status
	Reason string
	URN    snapshot.URN // of the resource or release, if there is one
}

type kindKey struct{ group, kind string }

type nameKey struct {
	kindKey
	name string
}

type holding struct {
	namespace string
	resource  *snapshot.Resource
}

// An inventory is what a state says it has in a cluster.
type inventory struct {
	objects     map[nameKey][]holding
	releases    map[string][]holding // by name
	secretNames map[kindKey]bool
	managers    map[string]bool
	doubt       string // about every object that the state does not hold
}

// Classify answers for each object. fieldsShown vouches that kubectl ran with --show-managed-fields:
// an object without content has no managed fields even then.
func Classify(s *snapshot.Snapshot, objects []Object, fieldsShown bool) []Verdict {
	inv := takeInventory(s)
	verdicts := make([]Verdict, len(objects))
	for i, object := range objects {
		verdicts[i] = inv.classify(object, fieldsShown)
		verdicts[i].Object = object
	}
	return verdicts
}

func keyOf(kind kube.Kind) kindKey { return kindKey{kind.CurrentGroup(), kind.Kind} }

// splitID reads namespace/name, or a name alone.
func splitID(id string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(id, "/"); ok {
		return namespace, name
	}
	return "", id
}

func takeInventory(s *snapshot.Snapshot) *inventory {
	inv := &inventory{objects: map[nameKey][]holding{}, releases: map[string][]holding{}, secretNames: map[kindKey]bool{}, managers: map[string]bool{}}
	clusters := map[string]bool{}
	for _, r := range s.All {
		if len(r.Faults) > 0 || s.IsAmbiguous() {
			inv.doubt = "the state has entries that cannot be read; run stack-doctor scan"
		}
		if kind, ok := kube.ParseType(r.Type); ok && r.Custom {
			inv.addObject(r, kind)
		} else if r.Type == kube.HelmRelease {
			inv.addRelease(r)
		} else {
			continue
		}
		clusters[clusterOf(s, r)] = true
	}
	if len(clusters) > 1 {
		inv.doubt = "the state spans several clusters"
	}
	return inv
}

func clusterOf(s *snapshot.Snapshot, r *snapshot.Resource) string {
	provider := s.Provider(r.Provider)
	if provider == nil {
		return r.Provider
	}
	setting := func(key string) string { return provider.Inputs.Get(key).Canonical() }
	return cmp.Or(setting("clusterIdentifier"), setting("kubeconfig")+"\x00"+setting("context")+"\x00"+setting("cluster"))
}

func (inv *inventory) addObject(r *snapshot.Resource, kind kube.Kind) {
	key := keyOf(kind)
	add := func(namespace, name string) {
		inv.objects[nameKey{key, name}] = append(inv.objects[nameKey{key, name}], holding{namespace, r})
	}
	if r.ID != "" {
		add(splitID(r.ID))
	}
	metadata := r.Outputs.Get("metadata")
	if !metadata.IsSet() {
		metadata = r.Inputs.Get("metadata")
	}
	name := metadata.Get("name")
	if metadata.IsSecret() || name.IsSecret() || r.Inputs.Get("metadata", "name").IsSecret() || name.Text() == "" && r.ID == "" {
		inv.secretNames[key] = true
	}
	if name.Text() != "" && !strings.HasSuffix("/"+r.ID, "/"+name.Text()) {
		add(metadata.Get("namespace").Text(), name.Text())
	}
	inv.managers[r.Outputs.Get("__fieldManager").Text()] = true
}

func (inv *inventory) addRelease(r *snapshot.Resource) {
	namespace, name := splitID(r.ID)
	first := func(values ...property.Value) (text string) {
		for _, value := range values {
			text = cmp.Or(text, value.Text())
		}
		return text
	}
	name = cmp.Or(first(r.Outputs.Get("name"), r.Inputs.Get("name")), name)
	namespace = cmp.Or(first(r.Outputs.Get("status", "namespace"), r.Outputs.Get("namespace"), r.Inputs.Get("namespace")), namespace)
	inv.releases[name] = append(inv.releases[name], holding{namespace, r})
	// These include a chart's CRDs, which get no annotation. The keys are Kind.group/version.
	for qualified, names := range r.Outputs.Get("resourceNames").Members() {
		qualified, _, _ = strings.Cut(qualified, "/")
		kind, group, _ := strings.Cut(qualified, ".")
		for _, id := range names.Texts() {
			inNamespace, name := splitID(id)
			key := nameKey{keyOf(kube.Kind{Group: group, Kind: kind}), name}
			inv.objects[key] = append(inv.objects[key], holding{cmp.Or(inNamespace, namespace), r})
		}
	}
}

// find returns the surest of the holdings in a namespace. One that leaves its namespace open matches any.
func find(holdings []holding, namespace string) *snapshot.Resource {
	var found *snapshot.Resource
	for _, h := range holdings {
		if (h.namespace == namespace || h.namespace == "" || namespace == "") && (found == nil || found.External || found.Operation != "") {
			found = h.resource
		}
	}
	return found
}

func (inv *inventory) classify(o Object, fieldsShown bool) Verdict {
	meta := o.Metadata
	release, releaseNamespace := meta.Annotations["meta.helm.sh/release-name"], meta.Annotations["meta.helm.sh/release-namespace"]
	if meta.Labels["owner"] == "helm" { // Helm's own record of a release
		release, releaseNamespace = meta.Labels["name"], meta.Namespace
	}
	r := find(inv.objects[nameKey{keyOf(o.kind()), meta.Name}], meta.Namespace)
	if release != "" && (r == nil || r.Type == kube.HelmRelease) {
		if r = find(inv.releases[release], releaseNamespace); r == nil {
			return Verdict{Status: Foreign, Reason: "it belongs to the Helm release " + releaseNamespace + "/" + release + ", which is not in this state"}
		}
	}
	switch {
	case r == nil:
	case r.External:
		return Verdict{Status: InDoubt, Reason: "the state reads it as an external resource", URN: r.URN}
	case r.Operation != "":
		return Verdict{Status: InDoubt, Reason: "the state has a pending operation on it", URN: r.URN}
	case r.Type == kube.HelmRelease:
		return Verdict{Status: InRelease, Reason: "it belongs to the Helm release " + r.Parts.Name, URN: r.URN}
	default:
		return Verdict{Status: Managed, Reason: "it is the resource " + r.Parts.Name, URN: r.URN}
	}
	if slices.ContainsFunc(o.managers(), func(manager string) bool { return manager != "" && inv.managers[manager] }) {
		return Verdict{Status: InDoubt, Reason: "it has a field manager of this stack, though no resource names it"}
	}
	if inv.secretNames[keyOf(o.kind())] {
		return Verdict{Status: InDoubt, Reason: "the state has an object of this kind whose name is secret or not yet known"}
	}
	for _, tool := range tools {
		if o.bears(tool) {
			return Verdict{Status: tool.status, Reason: "it bears the marks of " + tool.name}
		}
	}
	if doubt := cmp.Or(o.doubt(fieldsShown), inv.doubt); doubt != "" {
		return Verdict{Status: InDoubt, Reason: doubt}
	}
	return Verdict{Status: Unmanaged, Reason: "nothing suggests an owner"}
}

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

func (o Object) bears(t tool) bool {
	for _, manager := range append(o.managers(), o.Metadata.Labels["app.kubernetes.io/managed-by"]) {
		if slices.ContainsFunc(t.managers, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(manager), prefix) }) {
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

func (o Object) doubt(fieldsShown bool) string {
	meta := o.Metadata
	switch {
	case slices.Contains([]string{"Namespace", "CustomResourceDefinition", "PersistentVolume", "PersistentVolumeClaim"}, o.Kind):
		return "deleting a " + o.Kind + " takes other objects or data with it"
	case len(meta.OwnerReferences) > 0:
		return "it has ownerReferences: " + meta.OwnerReferences[0].Kind + " " + meta.OwnerReferences[0].Name + " owns it"
	case len(meta.ManagedFields) == 0 && !fieldsShown:
		return "its managed fields were left out; run kubectl get with --show-managed-fields"
	case !plainArgument.MatchString(o.Argument()) || !plainArgument.MatchString(cmp.Or(meta.Namespace, "none")):
		return "its name is not safe to pass as a plain argument"
	}
	return ""
}
