package cluster

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestAdvice(t *testing.T) {
	t.Parallel()
	world.Run(t, slices.Concat(scenarios, errorScenarios))
}

func TestEachMessageIsKnownInEachForm(t *testing.T) {
	t.Parallel()
	world.WantEachFormKnown(t, errorScenarios)
}

var world = advice.World{Start: startInNamespace, Watch: watchNamespace}

func TestAllAdviceHasAScenario(t *testing.T) {
	advice.WantCoverage(t, slices.Concat(scenarios, errorScenarios), advice.OnCluster)
}

// startInNamespace deploys a program into a namespace of its own. In the program, KUBECONFIG and NAMESPACE stand for
// a kubeconfig that defaults to it, and for its name. The file good.json holds that kubeconfig too.
func startInNamespace(t *testing.T, program string) *harness.Project {
	p := forTheCluster(harness.NewQuick(t, []string{advice.OtherStack}, tools))
	namespace := strings.ToLower(rand.Text())
	own := strings.Replace(kubeconfig, `"context": {`, `"context": {"namespace": "`+namespace+`", `, 1)
	p.Write("kubeconfig", own)
	p.Write("good.json", own)
	kubectl(p, "create", "namespace", namespace)
	p.Deploy(strings.NewReplacer("KUBECONFIG", fmt.Sprintf("%q", own), "NAMESPACE", namespace).Replace(program))
	return p
}

// A namespaceWatch holds the objects of a namespace to account by their UIDs, and the test provider's cloud too.
type namespaceWatch struct {
	p      *harness.Project
	cloud  harness.Watch
	before []harness.Object
}

func watchNamespace(p *harness.Project) advice.Watch { return namespaceWatch{p, p.Watch(), objects(p)} }

func objects(p *harness.Project) (found []harness.Object) {
	var list struct {
		Items []struct{ Metadata struct{ Name, UID string } }
	}
	listed := kubectl(p, "get", "configmaps,deployments,poddisruptionbudgets", "--kubeconfig=good.json", "-o", "json")
	p.Must(json.Unmarshal([]byte(listed), &list))
	for _, item := range list.Items {
		name := item.Metadata.Name
		found = append(found, harness.Object{ID: name, Address: name + " " + item.Metadata.UID})
	}
	if found == nil {
		p.Fatal("the namespace has no objects")
	}
	return found
}

func (w namespaceWatch) Harm(want harness.Outcome) []string {
	var tracked []harness.Object
	for _, r := range w.p.Stored(w.p.Checkpoint()).Resources {
		if metadata, ok := r.Outputs["metadata"].(statetest.Map); ok {
			name := fmt.Sprint(metadata["name"])
			tracked = append(tracked, harness.Object{ID: name, Address: fmt.Sprint(name, " ", metadata["uid"])})
		}
	}
	now := objects(w.p)
	harm := want.Compare(
		harness.Without(now, w.before), harness.Without(w.before, now), harness.Without(now, tracked))
	return append(harm, w.cloud.Harm(harness.Outcome{})...)
}

const (
	gateway = `
gateway:
  type: kubernetes:apps/v1:Deployment
  properties:
    metadata: {name: gateway, annotations: {pulumi.com/skipAwait: "true"}}
    spec:
      selector: {matchLabels: {app: gw}}
      template: {metadata: {labels: {app: gw, tier: edge}}, spec: {containers: [{name: c, image: "proxy:1"}]}}`
	inACluster = `
cluster: {type: "aws:eks/cluster:Cluster", properties: {note: first-note, source: KUBECONFIG}}
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: "${cluster.echo}"}}
settings: {type: "kubernetes:core/v1:ConfigMap", options: {provider: "${k8s}"}}`
)

// defaultTheSelector makes the state look as if the server had filled in the selector, which no current one does.
func defaultTheSelector(p *harness.Project) {
	p.Corrupt(func(d *harness.Deployment) {
		delete(below(d.Find("gateway").Inputs, "spec"), "selector")
		delete(below(d.Find("gateway").Outputs, "__inputs", "spec"), "selector")
	})
}

// ageTheGateway makes the state look as if the workload had been made under an API that filled in the selector.
func ageTheGateway(p *harness.Project) {
	defaultTheSelector(p)
	p.Write("aged.json", strings.ReplaceAll(p.Export(), "apps/v1", "apps/v1beta1"))
	p.Pulumi("stack", "import", "--file", "aged.json")
	advice.Edit(p, "proxy:1", "proxy:2",
		"  properties:", `  options: {aliases: [{type: "kubernetes:apps/v1beta1:Deployment"}]}`+"\n    properties:")
}

func updateTheCluster(p *harness.Project) { advice.Edit(p, "first-note", "second-note") }

func pinInProgram(u *advice.User) {
	u.Edit(`"${cluster.echo}"`, `"${cluster.echo}", clusterIdentifier: cluster`)
}

// expireKubeconfigs spoils the token of the stored kubeconfig, and of the ambient one, which so is of no help.
func expireKubeconfigs(p *harness.Project) {
	expired := regexp.MustCompile(`"token": "\w+"`).ReplaceAllString(p.Read("good.json"), `"token": "expired"`)
	p.Write("kubeconfig", expired)
	p.Corrupt(func(d *harness.Deployment) {
		d.Find("k8s").Inputs["kubeconfig"], d.Find("k8s").Outputs["kubeconfig"] = expired, expired
	})
	p.TryPulumi("refresh", "--yes", "--skip-preview").Exits(1).Says("credentials")
}

// ageTheBudget makes the state look as if the object had been made under an API that is gone.
func ageTheBudget(p *harness.Project) {
	p.Write("aged.json", strings.ReplaceAll(p.Export(), "policy/v1", "policy/v1beta1"))
	p.Pulumi("stack", "import", "--file", "aged.json")
}

// leavePolicy adds the entry of an object that went with its kind, when the cluster was upgraded.
func leavePolicy(p *harness.Project) {
	p.Corrupt(func(d *harness.Deployment) {
		const typ = "kubernetes:policy/v1beta1:PodSecurityPolicy"
		policy := *d.Find("settings")
		policy.Type, policy.URN, policy.ID = typ, "urn:pulumi:dev::shop::"+typ+"::strict", "strict"
		policy.Inputs = statetest.Map{"metadata": statetest.Map{"name": "strict"}}
		policy.Outputs = policy.Inputs
		d.Resources = append(d.Resources, policy)
	})
}

// interruptCreates makes the state look as if the update had been killed as the objects were made.
func interruptCreates(p *harness.Project) {
	p.Corrupt(func(d *harness.Deployment) {
		for _, name := range []string{"generated", "named"} {
			creating := *d.Find(name)
			creating.ID, creating.Outputs = "", nil
			d.PendingOperations = append(d.PendingOperations, apitype.OperationV2{Type: "creating", Resource: creating})
			d.Drop(name)
		}
	})
}

var scenarios = []advice.Scenario{
	{
		Check: "provider-credentials", Name: "kubeconfig", Arrange: expireKubeconfigs,
		Program: `
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: KUBECONFIG}}
settings: {type: "kubernetes:core/v1:ConfigMap", options: {provider: "${k8s}", protect: true}}`,
		Ways: []advice.Way{{
			Option: "set a fresh kubeconfig", Remains: true,
			Take: func(u *advice.User) { u.Option("KUBECONFIG-FILE", "good.json") },
		}},
	},
	{
		Check: "pending-operation", Name: "creates", Arrange: interruptCreates,
		Program: `
generated: {type: "kubernetes:core/v1:ConfigMap", properties: {data: {a: b}}}
named: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: named, namespace: NAMESPACE}}}`,
		Ways: []advice.Way{{Take: func(u *advice.User) { u.Steps() }}},
	},
	{
		Check: "kubernetes-removed-api", Arrange: ageTheBudget,
		Program: `
budget:
  type: kubernetes:policy/v1:PodDisruptionBudget
  properties: {spec: {minAvailable: 1}}
  # The SDKs of the other languages add this by themselves.
  options: {aliases: [{type: "kubernetes:policy/v1beta1:PodDisruptionBudget"}]}`,
		Ways: []advice.Way{{Take: func(u *advice.User) { u.Prose("pulumi up") }}},
	},
	{
		Check: "kubernetes-removed-api", Name: "with no successor", Arrange: leavePolicy,
		Program: `settings: {type: "kubernetes:core/v1:ConfigMap"}`,
		Ways:    []advice.Way{{Option: "forget it"}},
	},
	{Check: "kubernetes-defaulted-selector", Program: gateway, Arrange: defaultTheSelector},
	{
		Cause: "defaulted-selector", Program: gateway, Arrange: defaultTheSelector,
		Forms: []advice.Form{advice.Live, advice.DiffAlone, advice.DiffAndState, advice.ProgressAndState},
	},
	{
		Cause: "defaulted-selector", Name: "beside a new apiVersion", Program: gateway, Arrange: ageTheGateway,
		Forms: []advice.Form{advice.DiffAlone, advice.DiffAndState},
		Ways: []advice.Way{{Take: func(u *advice.User) {
			u.Steps()
			u.Says("Do not refresh the stack before its next update")
			u.Pulumi("refresh", "--preview-only").Says("1 to delete")
			u.Pulumi("up", "--yes", "--skip-preview")
		}}},
	},
	{
		Cause: "defaulted-selector", Name: "that differs", Program: gateway,
		Arrange: func(p *harness.Project) {
			defaultTheSelector(p)
			advice.Edit(p, "matchLabels: {app: gw}", "matchLabels: {tier: edge}")
		},
		Ways: []advice.Way{{Take: func(u *advice.User) {
			u.Says("state the live selector in the program, and run explain again")
			u.Edit("matchLabels: {tier: edge}", "matchLabels: {app: gw}")
			u.Follow(u.Doctor("explain", "--stack", "dev").Exits(1).Lines().Commands())
		}}},
	},
	{
		Check: "kubernetes-provider-unpinned", Program: inACluster, Ask: advice.AskVerbosely,
		Ways: []advice.Way{{Option: "pin it in the state", Take: func(u *advice.User) {
			pinInProgram(u)
			u.Option("IDENTIFIER", "cluster")
			updateTheCluster(u.Project)
		}}},
	},
	{
		Cause: "provider-config-unknown", Program: inACluster, Arrange: updateTheCluster,
		Forms: []advice.Form{advice.Live, advice.DiffAlone, advice.ProgressAndState},
		Ways: []advice.Way{
			{Name: "both commands in turn"},
			{Name: "the identifier", Take: func(u *advice.User) {
				u.Says(`the clusterIdentifier "cluster" in the program, and in the state with the second command`)
				pinInProgram(u)
				u.Follow(u.Advice.Steps()[1:])
			}},
		},
	},
	{
		Cause: "provider-config-unknown", Name: "from an unknown source",
		Program: inACluster, Arrange: updateTheCluster,
		Ask: func(p *harness.Project) harness.Result {
			preview := p.Pulumi("preview", "--json").Stdout
			p.Write("planned.json", strings.ReplaceAll(preview, `"propertyDependencies"`, `"ignored"`))
			return p.Doctor("explain", "planned.json")
		},
		Ways: []advice.Way{{Take: func(u *advice.User) {
			u.Prose("pulumi up --target", "URN", string(u.Stored(u.Checkpoint()).Find("cluster").URN))
		}}},
	},
}
