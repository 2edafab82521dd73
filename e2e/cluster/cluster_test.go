package cluster

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// newProject returns a project for the cluster, with a chart of one ConfigMap in ./chart.
func newProject(t *testing.T) *harness.Project {
	t.Helper()
	t.Parallel()
	return forTheCluster(harness.New(t, tools))
}

func forTheCluster(p *harness.Project) *harness.Project {
	p.Helper()
	harness.Tool(p, "bin/pulumi-resource-kubernetes")
	p.Write("kubeconfig", kubeconfig)
	p.Env = append(p.Env, "KUBECONFIG="+filepath.Join(p.Dir, "kubeconfig"))
	p.Write("chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 0.1.0\n")
	p.Write("chart/templates/settings.yaml",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}-settings }\ndata: {a: b}\n")
	return p
}

func kubectl(p *harness.Project, args ...string) string {
	p.Helper()
	return p.Run(append([]string{"kubectl"}, args...)...).Exits(0).Stdout
}

func uid(p *harness.Project, object string) string {
	p.Helper()
	return kubectl(p, "get", object, "-o", "jsonpath={.metadata.uid}")
}

// below returns the object at a path of keys.
func below(value statetest.Map, keys ...string) statetest.Map {
	for _, key := range keys {
		value = value[key].(statetest.Map)
	}
	return value
}

var fixLive = []string{"fix", "--stack", "dev", "--write", "--yes"}

func TestALostObjectName(t *testing.T) {
	p := newProject(t)
	p.Deploy(`settings: {type: "kubernetes:core/v1:ConfigMap", properties: {data: {a: b}}}`)
	for _, lost := range [][]string{{"name", "annotations"}, {"annotations"}} {
		p.Damage(func(d *harness.Deployment) {
			for _, key := range lost {
				delete(below(d.Find("settings").Inputs, "metadata"), key)
			}
		})
		p.WantCauses("autoname-missing state-damage settings")
		p.Doctor(fixLive...).Exits(0).Says("autoname-missing: 1")
		p.WantPlan()
	}
}

func TestALostReleaseName(t *testing.T) {
	p := newProject(t)
	p.Deploy(`lost: {type: "kubernetes:helm.sh/v3:Release", properties: {chart: ./chart, skipAwait: true}}`)
	p.Damage(func(d *harness.Deployment) { d.Lose("lost", "name") })
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("the preview failed")
	p.Doctor(fixLive...).Exits(0).Says("autoname-missing: 1")
	p.WantPlan()
}

func TestAnUnknownKubeconfig(t *testing.T) {
	p := newProject(t)
	program := func(name, note, source, settings string) string {
		return fmt.Sprintf(`
cluster: {type: "aws:eks/cluster:Cluster", properties: {name: %s, note: %s, source: %s}}
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: "${cluster.echo}"%s}}
one: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: unknown-one}}, options: {provider: "${k8s}"}}
two: {type: "kubernetes:core/v1:ConfigMap", options: {provider: "${k8s}"}}`, name, note, source, settings)
	}
	plain := fmt.Sprintf("%q", kubeconfig)
	const uncertain = "provider-config-unknown uncertain cluster > k8s > one > two"
	p.Deploy(program("main", "v1", plain, ""))
	before := uid(p, "configmap/unknown-one")
	p.Doctor("scan", "--stack", "dev", "--verbose").Exits(0).Says("would show 2 resources as replaced")

	p.Program(program("other", "v1", plain, ""))
	if replaced := p.WantCauses("property-changed real cluster > k8s > one > two")[0]; len(replaced.Commands) > 0 {
		t.Errorf("a cluster that is replaced has a way out: %q", replaced.Commands)
	}

	p.Program(program("main", "v2", plain, ""))
	targeted := p.WantCauses(uncertain)[0].Commands[0]
	p.Run("sh", "-c", strings.Replace(targeted, "--skip-preview", "--yes", 1)).Exits(1).
		Says("has not been registered yet")
	p.Paste(targeted).Exits(0)
	p.WantPlan()

	// A kubeconfig is often a secret, which a preview masks whether it is known or not.
	secretly := func(program string) string {
		return strings.Replace(program, `"${cluster.echo}"`, `{"fn::secret": "${cluster.echo}"}`, 1)
	}
	p.Deploy(secretly(program("main", "v2", plain, "")))
	pinned := secretly(program("main", "v3", plain, ", clusterIdentifier: cluster"))
	p.Program(secretly(program("main", "v3", plain, "")))
	cause := p.WantCauses(uncertain)[0]
	p.Program(pinned)
	p.Doctor("explain", "--stack", "dev").Exits(1) // the program alone is not enough
	p.Paste(cause.Commands[1]).Exits(0)
	p.WantCauses()
	p.Deploy(pinned)
	if uid(p, "configmap/unknown-one") != before {
		t.Error("the ConfigMap was replaced")
	}
}

func TestATargetedUpdateHidesARealMoveThatScanShows(t *testing.T) {
	p := newProject(t)
	// No controller runs here to finish a deletion in the foreground.
	program := fmt.Sprintf(`
cluster: {type: "aws:eks/cluster:Cluster", properties: {note: first-note, source: %q}}
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: "${cluster.echo}"}}
one:
  type: kubernetes:core/v1:ConfigMap
  properties: {metadata: {labels: {test: moving}, annotations: {pulumi.com/deletionPropagationPolicy: background}}}
  options: {provider: "${k8s}"}`, kubeconfig)
	p.Deploy(program)
	objects := func() string { return kubectl(p, "get", "configmaps", "-l", "test=moving", "-o", "jsonpath={..uid}") }
	before := objects()
	p.Program(strings.NewReplacer("first-note", "second-note", "127.0.0.1", "localhost").Replace(program))
	p.Paste(p.WantCauses("provider-config-unknown uncertain cluster > k8s > one")[0].Commands[0]).Exits(1)
	if objects() != before {
		t.Error("the ConfigMap was replaced")
	}
	p.WantPlan()
	p.Doctor("explain", "--stack", "dev").Says("replaced a provider, but not its resources")
	p.Doctor("scan", "--stack", "dev").Exits(0).
		Says("a provider was replaced, but its resources were not", "--replace URN")
	p.Pulumi("up", "--yes", "--skip-preview", "--replace", "urn:pulumi:dev::shop::kubernetes:core/v1:ConfigMap::one")
	if objects() == before {
		t.Error("the ConfigMap was not created anew")
	}
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("a provider's settings hold credentials", "1 warning")
}

func TestAReleaseBecomesAChartInOneDeployment(t *testing.T) {
	p := newProject(t)
	p.Write("chart/templates/app.yaml", `
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }} }
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: "{{ .Values.image }}"}]}}`)
	p.Deploy(`web:
  type: kubernetes:helm.sh/v3:Release
  properties: {name: web, chart: ./chart, skipAwait: true, values: {image: "web:1"}}`)
	uids := func() string { return uid(p, "configmap/web-settings") + uid(p, "deployment/web") }
	before := uids()
	status := func() string {
		p.Write("objects.yaml", kubectl(p, "get", "deployment/web", "-o", "yaml", "--show-managed-fields"))
		table := p.Doctor("unmanaged", "--objects", "objects.yaml", "--stack", "dev").Exits(0).Stdout
		return strings.Fields(strings.Split(table, "\n")[2])[0]
	}
	if got := status(); got != "release" {
		t.Errorf("before the migration the Deployment is %q", got)
	}

	const chart = `web:
  type: kubernetes:helm.sh/v4:Chart
  properties: {name: web, chart: ./chart, skipAwait: true, values: {image: "web:1"}}`
	p.Program(chart)
	migration := harness.Repository("examples", "helm-release-to-chart.yaml")
	migrate := func(flags ...string) harness.Result {
		line := []string{"migrate", migration, "--all-stacks", "--project", "shop", "--strict"}
		return p.Doctor(append(line, flags...)...)
	}
	migrate("--check").Exits(1)
	migrate("--write", "--yes", "--verify").Exits(0)
	migrate("--check").Exits(0)
	p.Pulumi("up", "--yes", "--skip-preview")
	if got := status(); uids() != before || got != "managed" {
		t.Errorf("after the migration the Deployment is %q, and the UIDs are %s, not %s", got, uids(), before)
	}
	p.WantPlan()
	p.Doctor("migrate", migration, "--stack", "dev", "--check").Exits(0).Says("nothing to do")
	migrate("--check").Exits(2).Says("matches no resource")

	p.Deploy(strings.Replace(chart, "web:1", "web:2", 1))
	if image := kubectl(p, "get", "deployment/web", "-o", "jsonpath={..image}"); uids() != before || image != "web:2" {
		t.Errorf("a change to a field that Helm set gives the image %s, and the UIDs %s", image, uids())
	}
}

func TestTheRecipeDeletesWhatIsInTheWayOnce(t *testing.T) {
	p := newProject(t)
	kubectl(p, "create", "serviceaccount", "agent")
	kubectl(p, "create", "clusterrole", "agent", "--verb=list", "--resource=pods")
	kubectl(p, "create", "namespace", "precious")
	p.Program(`
account:
  type: kubernetes:core/v1:ServiceAccount
  properties: {metadata: {name: agent, annotations: {pulumi.com/skipAwait: "true"}}}
role:
  type: kubernetes:rbac.authorization.k8s.io/v1:ClusterRole
  properties: {metadata: {name: agent}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`)
	p.Run("pulumi", "up", "--yes", "--skip-preview", "--target", "**::role").Exits(1).Says("conflict")
	script := harness.Repository("scripts", "delete-unmanaged.sh")
	objects := []string{"default/serviceaccount/agent", "clusterrole/agent", "clusterrole/absent", "namespace/precious"}
	recipe := func(stack string, more ...string) harness.Result {
		return p.Run(slices.Concat([]string{script, stack}, objects, more)...)
	}
	recipe("no-such-stack").Exits(2).Says("nothing was deleted")
	recipe("dev", "nosuchkind/x").Exits(2).Says("nothing was deleted")
	recipe("dev", "clusterrole").Exits(2)
	uid(p, "clusterrole/agent")

	output := recipe("dev").Exits(0).Says("not listed: namespace/precious").Stdout
	if strings.Count(output, "deleted") != 2 {
		t.Fatalf("the first run says:\n%s", output)
	}
	p.Pulumi("up", "--yes", "--skip-preview")
	uids := func() string { return uid(p, "serviceaccount/agent") + uid(p, "clusterrole/agent") }
	created := uids()
	recipe("dev").Exits(0).Says("Nothing to delete")
	p.Pulumi("stack", "init", "other")
	recipe("other").Exits(0).Says("Nothing to delete", "another Pulumi stack")
	if uids() != created {
		t.Error("a later run deleted an object")
	}
}

func TestRemovedAPIsAreNotServedAndTheirSuccessorsAre(t *testing.T) {
	p := newProject(t)
	served := map[string]bool{}
	for apiVersion := range strings.FieldsSeq(kubectl(p, "api-versions")) {
		if apiVersion == "v1" {
			continue
		}
		var list struct{ Resources []struct{ Kind string } }
		p.Must(json.Unmarshal([]byte(kubectl(p, "get", "--raw=/apis/"+apiVersion)), &list))
		for _, resource := range list.Resources {
			served[apiVersion+" "+resource.Kind] = true
		}
	}
	for _, removal := range kube.Removals {
		for _, kind := range removal.Kinds {
			if served[removal.APIVersion+" "+kind] || removal.Successor != "" && !served[removal.Successor+" "+kind] {
				t.Errorf("the server contradicts %+v for %s", removal, kind)
			}
		}
	}
}
