package unmanaged

import (
	"cmp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

type kindKey struct{ group, kind string }

type nameKey struct {
	kindKey
	name string
}

// An inventory is what a state says it has in a cluster.
type inventory struct {
	objects       *claims[nameKey]
	releases      *claims[string]  // by name
	hasHiddenName map[kindKey]bool // the kinds with a resource whose name is secret or not yet known
	managers      map[string]bool  // the stack's field managers
	doubt         string           // about every object that the state does not hold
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
	inv := &inventory{
		objects:       newClaims[nameKey](),
		releases:      newClaims[string](),
		hasHiddenName: map[kindKey]bool{},
		managers:      map[string]bool{},
	}
	providers := map[string]bool{}
	for _, r := range s.All {
		if len(r.Faults) > 0 || s.IsAmbiguous() {
			inv.doubt = "the state has entries that cannot be read; run `stack-doctor scan`"
		}
		kind, isObject := kube.ParseType(r.Type)
		switch {
		case isObject && r.Custom:
			inv.addObject(r, kind)
		case r.Type == kube.HelmRelease:
			inv.addRelease(r)
		default:
			continue
		}
		providers[r.Provider] = true
	}
	clusters := map[string]bool{}
	for reference := range providers {
		clusters[clusterOf(s, reference)] = true
	}
	if len(clusters) > 1 {
		inv.doubt = "the state spans several clusters, and the input does not say which one this object is in"
	}
	return inv
}

// clusterOf returns a text that is equal for providers that select a cluster in the same way.
func clusterOf(s *snapshot.Snapshot, reference string) string {
	provider := s.Provider(reference)
	if provider == nil {
		return reference
	}
	setting := func(key string) string { return provider.Inputs.Get(key).Canonical() }
	selection := setting("kubeconfig") + "\x00" + setting("context") + "\x00" + setting("cluster")
	return cmp.Or(setting("clusterIdentifier"), selection)
}

func (inv *inventory) addObject(r *snapshot.Resource, kind kube.Kind) {
	key := keyOf(kind)
	add := func(namespace, name string) { inv.objects.add(nameKey{key, name}, namespace, r) }
	if r.ID != "" {
		add(splitID(r.ID))
	}
	metadata := r.Outputs.Get("metadata")
	if !metadata.IsSet() {
		metadata = r.Inputs.Get("metadata")
	}
	name := metadata.Get("name")
	isSecret := metadata.IsSecret() || name.IsSecret() || r.Inputs.Get("metadata", "name").IsSecret()
	isUnnamed := name.Text() == "" && r.ID == ""
	if isSecret || isUnnamed {
		inv.hasHiddenName[key] = true
	}
	if name.Text() != "" && !strings.HasSuffix("/"+r.ID, "/"+name.Text()) {
		add(metadata.Get("namespace").Text(), name.Text())
	}
	inv.managers[r.Outputs.Get("__fieldManager").Text()] = true
}

func (inv *inventory) addRelease(r *snapshot.Resource) {
	namespaceInID, nameInID := splitID(r.ID)
	name := cmp.Or(r.Outputs.Get("name").Text(), r.Inputs.Get("name").Text(), nameInID)
	namespace := cmp.Or(
		r.Outputs.Get("status", "namespace").Text(),
		r.Outputs.Get("namespace").Text(),
		r.Inputs.Get("namespace").Text(),
		namespaceInID,
	)
	inv.releases.add(name, namespace, r)
	// These include a chart's CRDs, which get no annotation. The keys are Kind.group/version.
	for qualified, names := range r.Outputs.Get("resourceNames").Members() {
		qualified, _, _ = strings.Cut(qualified, "/")
		kind, group, _ := strings.Cut(qualified, ".")
		for _, id := range names.Texts() {
			inNamespace, name := splitID(id)
			key := nameKey{keyOf(kube.Kind{Group: group, Kind: kind}), name}
			inv.objects.add(key, cmp.Or(inNamespace, namespace), r)
		}
	}
}
