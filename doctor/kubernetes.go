package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var kubernetesRemovedAPI = Check{
	ID: checkid.KubernetesRemovedAPI, Severity: Warning,
	Summary: "an object is recorded under an apiVersion that current clusters no longer serve",
	Meaning: "The object lives on under a newer apiVersion, but the state still asks for the old one.",
	Effect:  "On such a cluster, updating it fails, and a refresh may drop it from the state.",
	Advice:  "Move the program to the successor and run `pulumi up` before any refresh. The SDKs alias the old type, so that is an update.",
	run:     reportRemovedAPIs,
}

var kubernetesDefaultedSelector = Check{
	ID: checkid.KubernetesDefaultedSelector, Severity: Warning,
	Summary: "a workload's selector was filled in by the server",
	Meaning: "Old APIs defaulted `spec.selector`, and `apps/v1` makes the program state it. The provider compares with its own copy of the inputs, where it looks new.",
	Effect:  "Stating the selector in the program replaces the workload, even if it equals the live one.",
	Advice:  "State the live selector in the program, and record it with `stack-doctor fix --include-review`. Do both before the next update.",
	run:     reportDefaultedSelectors,
}

var kubernetesProviderUnpinned = Check{
	ID: checkid.KubernetesProviderUnpinned, Severity: Note,
	Summary: "a Kubernetes provider takes its kubeconfig from another resource and has no clusterIdentifier",
	Meaning: "While that resource is being updated, the kubeconfig is unknown to a preview.",
	Effect:  "The preview then shows the provider and everything in the cluster as replaced.",
	Advice: "Set one `clusterIdentifier` (provider 4.16.0 and later) in the program and, with `stack-doctor edit set`, in the provider's stored inputs and outputs. " +
		"It must change whenever the cluster really does.",
	run: reportUnpinnedProviders,
}

func isKubernetesObject(typ string) bool {
	_, ok := kube.ParseType(typ)
	return ok || typ == kube.HelmRelease
}

func reportRemovedAPIs(p *pass) {
	for _, r := range p.Resources {
		kind, ok := kube.ParseType(r.Type)
		if !ok || !r.Custom {
			continue
		}
		if removal, removed := kind.Removal(); removed {
			successor := "its successor is " + removal.Successor
			if removal.Successor == "" {
				successor = "it has no successor"
			}
			p.report(at(r, "type"), Finding{
				Message: fmt.Sprintf("%s %s was removed in Kubernetes %s; %s", kind.APIVersion(), kind.Kind, removal.Release, successor),
			})
		}
	}
}

func reportDefaultedSelectors(p *pass) {
	for _, r := range p.Resources {
		if kind, ok := kube.ParseType(r.Type); !ok || !kind.HasImmutableSelector() || !named(r) {
			continue
		}
		// Where the provider keeps a copy of the inputs, that is what it compares with.
		path, editable := property.Keys("outputs", snapshot.InputsCopy, "spec"), true
		if kept := r.Outputs.Get(snapshot.InputsCopy); !kept.IsObject() || kept.IsSecret() {
			path, editable = property.Keys("inputs", "spec"), !kept.IsSecret()
		}
		spec, live := r.At(path), r.Outputs.Get("spec", "selector")
		if !spec.IsObject() || spec.IsSecret() || spec.Get("selector").IsSet() || !live.IsObject() {
			continue
		}
		path = path.Key("selector")
		f := Finding{Message: fmt.Sprintf("%s is missing, and the live selector is %s",
			path, p.mask.Value(property.Keys("outputs", "spec", "selector"), live, r))}
		if editable {
			f.Fix = newFix(review, "record the live selector in "+path.String(), snapshot.Set(r, path, live.Raw))
		} else {
			f.Advice = "The provider's copy of the inputs is a secret, so the selector cannot be recorded. Forget the workload and import it again with the selector stated."
		}
		p.report(place{resource: r, path: path}, f)
	}
}

func reportUnpinnedProviders(p *pass) {
	for _, r := range p.Resources {
		if r.Type != snapshot.ProviderTypePrefix+"kubernetes" || r.Delete || !r.Inputs.Get("clusterIdentifier").IsEmpty() {
			continue
		}
		var sources []string
		for _, link := range r.Links {
			if link.Kind == snapshot.PropertyLink && link.Key == "kubeconfig" && !slices.Contains(sources, link.URN.Name()) {
				sources = append(sources, link.URN.Name())
			}
		}
		if users := p.users(r); len(sources) > 0 && users > 0 {
			p.report(at(r, "inputs", "kubeconfig"), Finding{
				Message: fmt.Sprintf("the kubeconfig comes from %s, whose update would show %s as replaced",
					words.Some(sources, 3), words.Count(users, "resource")),
				Choices: []Choice{{"pin it in the state, to match the program", []string{
					"edit", "set", "--urn", string(r.URN), "--path", "inputs.clusterIdentifier", "--path", "outputs.clusterIdentifier", "--value", "IDENTIFIER",
				}}},
			})
		}
	}
}
