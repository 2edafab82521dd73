package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var kubernetesRemovedAPI = Check{
	ID: checkid.KubernetesRemovedAPI, Severity: Warning,
	Summary: "an object is recorded under an apiVersion that current clusters no longer serve",
	Meaning: "The state asks for the old apiVersion. Most kinds still exist under a newer one. " +
		"PodSecurityPolicy does not: its objects go when the cluster is upgraded.",
	Effect: "On a cluster without the old apiVersion, updating the object fails, " +
		"and a refresh may drop it from the state.",
	Advice: successorAdvice + " If the kind has no successor, remove the resource from the program.",
	run:    reportRemovedAPIs,
}

const successorAdvice = "Change the program to the newer apiVersion, and run `pulumi up` before any refresh. " +
	"The SDKs have an alias for the old type, so this updates the object and does not replace it."

var kubernetesDefaultedSelector = Check{
	ID: checkid.KubernetesDefaultedSelector, Severity: Warning,
	Summary: "a workload's selector was filled in by the server",
	Meaning: "Old APIs filled in `spec.selector` by default, but `apps/v1` requires the program to set it. " +
		"The provider compares the program with its own copy of the old inputs. " +
		"That copy has no selector, so the selector looks new.",
	Effect: "Setting the selector in the program replaces the workload, even if it equals the live selector.",
	Advice: "Set the live selector in the program, and record it in the state with " +
		"`stack-doctor fix --include-review`. Do both before the next update.",
	run: reportDefaultedSelectors,
}

var kubernetesProviderUnpinned = Check{
	ID: checkid.KubernetesProviderUnpinned, Severity: Note,
	Summary: "a Kubernetes provider takes its kubeconfig from another resource and has no clusterIdentifier",
	Meaning: "When an update changes that resource, the preview does not know the kubeconfig.",
	Effect:  "The preview then shows the provider and everything in the cluster as replaced.",
	Advice: "Set the same `clusterIdentifier` (provider 4.16.0 and later) in the program and in the provider's " +
		"stored inputs and outputs. Use `stack-doctor edit set` for the state. " +
		"Change the identifier whenever the cluster is really replaced.",
	run: reportUnpinnedProviders,
}

func reportRemovedAPIs(p *pass) {
	for _, r := range p.Resources {
		kind, ok := kube.ParseType(r.Type)
		if !ok || !r.Custom {
			continue
		}
		if removal, removed := kind.Removal(); removed {
			p.reportRemovedAPI(r, kind, removal)
		}
	}
}

func (p *pass) reportRemovedAPI(r *snapshot.Resource, kind kube.Kind, removal kube.Removal) {
	removed := fmt.Sprintf("%s %s was removed in Kubernetes %s", kind.APIVersion(), kind.Kind, removal.Release)
	if removal.Successor != "" {
		p.report(at(r, "type"), Finding{
			Message: removed + "; its successor is " + removal.Successor,
			Advice:  successorAdvice,
		})
		return
	}
	p.report(at(r, "type"), Finding{
		Cause:   "an object is of a kind that current clusters no longer have",
		Message: removed + ", and no other apiVersion has this kind",
		Effect:  "On a cluster without the kind the object is gone, and creating or updating it fails.",
		Advice: "Remove the resource from the program, and enforce its rules in another way, such as Pod Security " +
			"Admission. On a cluster that still has the kind, the next update deletes the object. " +
			"On a newer cluster there is nothing to delete, so forget the entry.",
		Choices: []Choice{p.forgetChoice("forget it, if the cluster no longer has the kind", r)},
	})
}

func reportDefaultedSelectors(p *pass) {
	for _, r := range p.Resources {
		kind, ok := kube.ParseType(r.Type)
		isLive := r.IsManaged() && !r.Delete && r.Parts.Type != ""
		if ok && kind.HasImmutableSelector() && isLive {
			p.reportDefaultedSelector(r)
		}
	}
}

func (p *pass) reportDefaultedSelector(r *snapshot.Resource) {
	// Where the provider keeps a copy of the inputs, that is what it compares with.
	inputsCopy := r.Outputs.Get(snapshot.InputsCopy)
	path := property.Keys("inputs", "spec")
	if inputsCopy.IsObject() && !inputsCopy.IsSecret() {
		path = property.Keys("outputs", snapshot.InputsCopy, "spec")
	}
	spec, live := r.At(path), r.Outputs.Get("spec", "selector")
	lacksSelector := spec.IsObject() && !spec.IsSecret() && !spec.Get("selector").IsSet()
	if !lacksSelector || !live.IsObject() {
		return
	}
	path = path.Key("selector")
	shown := p.mask.Value(property.Keys("outputs", "spec", "selector"), live, r)
	f := Finding{Message: fmt.Sprintf("%s is missing, and the live selector is %s", path, shown)}
	if inputsCopy.IsSecret() {
		f.Advice = "The provider's copy of the inputs is a secret, so the selector cannot be recorded. " +
			"Forget the workload, set the selector in the program, and import the workload again."
	} else {
		f.Fix = newFix(review, "record the live selector in "+path.String(), snapshot.Set(r, path, live.Raw))
	}
	p.report(place{resource: r, path: path}, f)
}

func reportUnpinnedProviders(p *pass) {
	for _, r := range p.Resources {
		isKubernetesProvider := r.Type == snapshot.ProviderTypePrefix+"kubernetes"
		if !isKubernetesProvider || r.Delete || !r.Inputs.Get("clusterIdentifier").IsEmpty() {
			continue
		}
		var sources []string
		isSource := map[string]bool{}
		for _, link := range r.Links {
			givesKubeconfig := link.Kind == snapshot.PropertyLink && link.Key == "kubeconfig"
			if givesKubeconfig && !isSource[link.URN.Name()] {
				isSource[link.URN.Name()] = true
				sources = append(sources, link.URN.Name())
			}
		}
		if users := p.countUsers(r); len(sources) > 0 && users > 0 {
			p.report(at(r, "inputs", "kubeconfig"), Finding{
				Message: fmt.Sprintf("the kubeconfig comes from %s, whose update would show %s as replaced",
					words.Some(sources, 3), words.Count(users, "resource")),
				Choices: []Choice{pinChoice(r)},
			})
		}
	}
}

func pinChoice(provider *snapshot.Resource) Choice {
	return Choice{"pin it in the state, to match the program", []string{
		"edit", "set", "--urn", string(provider.URN),
		"--path", "inputs.clusterIdentifier", "--path", "outputs.clusterIdentifier", "--value", "IDENTIFIER",
	}}
}
