package cluster

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	// bystander stays in the namespace whatever becomes of the rest.
	bystander  = `bystander: {type: "kubernetes:core/v1:ConfigMap"}` + "\n"
	ownCluster = `
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: KUBECONFIG}}
settings: {type: "kubernetes:core/v1:ConfigMap", options: {provider: "${k8s}", protect: true}}
record: {type: "aws:iam/role:Role", options: {dependsOn: ["${settings}"]}}`
	namedRelease = `web:
  type: kubernetes:helm.sh/v3:Release
  properties: {name: web, namespace: NAMESPACE, chart: ./chart, skipAwait: true}`
)

var (
	refresh = []string{"refresh", "--yes"}
	update  = []string{"up", "--yes"}
)

// storeKubeconfig changes the kubeconfig that the state has for the provider k8s.
func storeKubeconfig(p *harness.Project, pattern, with string) {
	changed := regexp.MustCompile(pattern).ReplaceAllString(p.Read("good.json"), with)
	p.Corrupt(func(d *harness.Deployment) {
		d.Find("k8s").Inputs["kubeconfig"], d.Find("k8s").Outputs["kubeconfig"] = changed, changed
	})
}

var freshKubeconfig = advice.Way{Option: "if the cluster exists", Take: func(u *advice.User) {
	u.Option("KUBECONFIG-FILE", "good.json")
}}

func dropEntry(name string) func(*harness.Project) {
	return func(p *harness.Project) { p.Corrupt(func(d *harness.Deployment) { d.Drop(name) }) }
}

var errorScenarios = []advice.Scenario{
	{
		Cause: "cluster-unreachable", Name: "with an expired token", Program: ownCluster, Fails: refresh,
		Forms:   []advice.Form{advice.Live, advice.DiffAndState},
		Arrange: func(p *harness.Project) { storeKubeconfig(p, `"token": "\w+"`, `"token": "expired"`) },
		Ways: []advice.Way{{Option: freshKubeconfig.Option, Take: func(u *advice.User) {
			u.Says("The cluster answers, so it exists")
			u.Says("it drops resources from the state although their objects still run")
			obeying := u.ForkWithEnvironment(u.T)
			obeying.Env = append(obeying.Env, "PULUMI_K8S_DELETE_UNREACHABLE=true")
			obeying.Pulumi(refresh...)
			if strings.Contains(obeying.Export(), "::settings\",\n") {
				u.Error("Pulumi's advice did not drop the resource")
			}
			freshKubeconfig.Take(u)
		}}},
	},
	{
		Cause: "cluster-unreachable", Name: "that does not answer", Program: ownCluster, Fails: refresh,
		// The server is told apart by its path, so nothing but the test's own server is asked.
		Arrange: func(p *harness.Project) { storeKubeconfig(p, `(127\.0\.0\.1:\d+)`, "$1/gone") },
		Ways: []advice.Way{freshKubeconfig, {
			Option: "only if the cluster is gone", Outcome: harness.Outcome{Abandoned: []string{"settings"}},
			Take: func(u *advice.User) {
				u.Says("First confirm that you are in the right account")
				u.Option()
				u.Program(`record: {type: "aws:iam/role:Role"}`)
			},
		}},
	},
	{
		Cause: "release-exists", Program: namedRelease, Arrange: dropEntry("web"), Fails: update, About: "web",
		Forms: []advice.Form{advice.Export},
		Ways: []advice.Way{
			{Option: "if this stack has lost it", Outcome: ofTheRelease},
			{Option: "if no stack manages it", Outcome: ofTheRelease, Take: func(u *advice.User) {
				u.Option("ITS-ID", string(u.Stored(u.Dir+"/"+advice.Older).Find("web").ID))
			}},
		},
	},
	{
		Cause: "secret-null", Fails: update, About: "keys",
		Program: bystander +
			`keys: {type: "kubernetes:core/v1:ConfigMap", properties: {data: {key: {"fn::secret": hush-hush}}}}`,
		Arrange: func(p *harness.Project) {
			shown := p.Pulumi("stack", "export", "--show-secrets").Stdout
			plaintext := regexp.MustCompile(`"plaintext": "(?:[^"\\]|\\.)*"`)
			p.Write("null.json", plaintext.ReplaceAllString(shown, `"plaintext": "null"`))
			p.Pulumi("stack", "import", "--file", "null.json")
		},
	},
}

// ofTheRelease declares the release's ConfigMap, which has no entry of its own.
var ofTheRelease = harness.Outcome{Abandoned: []string{"web-settings"}}

// Without its kubeconfig the provider would take the machine's own, so a refresh has to fail until it has that again.
func TestALostKeyWithASecretKubeconfig(t *testing.T) {
	p := newProject(t)
	p.Deploy(fmt.Sprintf(`
k8s: {type: "pulumi:providers:kubernetes", properties: {kubeconfig: {"fn::secret": %q}}}
login:
  type: kubernetes:core/v1:Secret
  properties:
    metadata: {name: lost-key, annotations: {pulumi.com/deletionPropagationPolicy: background}}
    stringData: {password: hush}
  options: {provider: "${k8s}"}
settings:
  type: kubernetes:core/v1:ConfigMap
  properties: {metadata: {name: lost-key}}
  options: {provider: "${k8s}"}`, kubeconfig))
	before := uid(p, "configmap/lost-key")
	r := p.Recover("--lost-key").Has("drop-secrets import new-key set-secrets refresh preview")
	p.TakeSteps(r.Steps[:3]...)
	p.TryPulumi("refresh", "--yes", "--skip-preview").Exits(1)

	p.Paste(p.Fill(r.Steps[3].Commands[0], "FILE", "kubeconfig")).Exits(0)
	p.TakeSteps(r.Steps[4:]...)
	if state := p.Export(); strings.Contains(state, "hush") || strings.Contains(state, "clusters:") {
		t.Errorf("a secret has come back as plain text:\n%s", state)
	}
	r.Says("its resource is then replaced: - urn:pulumi:dev::shop::kubernetes:core/v1:Secret::login")
	p.Pulumi("up", "--yes", "--skip-preview").Says("1 replaced")
	if uid(p, "configmap/lost-key") != before {
		t.Error("what has no secret was replaced")
	}
}
