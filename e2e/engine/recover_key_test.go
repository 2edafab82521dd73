package engine

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// target cannot change in place, and echo is an output alone.
const manySecrets = `
ci: {type: "pulumi:providers:aws", properties: {accessKey: {"fn::secret": SHARED}}}
pinned: {type: "aws:iam/role:Role", properties: {target: {"fn::secret": hush}}, options: {provider: "${ci}"}}
noted: {type: "aws:iam/role:Role", properties: {note: "${token}"}}
echoing: {type: "aws:iam/role:Role", properties: {source: heard}, options: {additionalSecretOutputs: [echo]}}`

func TestALostPassphrase(t *testing.T) {
	t.Parallel()
	p := harness.New(t)
	p.SetKey("SHARED", harness.Key{Account: "222222222222"})
	p.Pulumi("config", "set", "--secret", "token", "psst")
	p.Pulumi("config", "set", "--secret", "--path", "lab:keys[0]", "first")
	p.Pulumi("config", "set", "--path", "lab:keys[1]", "second")
	p.Program(manySecrets)
	p.Write("Pulumi.yaml", p.Read("Pulumi.yaml")+"config: {token: {type: string, secret: true}}\n")
	p.Pulumi("up", "--yes", "--skip-preview")
	watch := p.Watch()
	p.Env = append(p.Env, "PULUMI_CONFIG_PASSPHRASE=new")

	r := p.Recover().Has("find-key drop-secrets import new-key set-secrets refresh refresh preview")
	r.Says("::pinned: inputs.target, outputs.target",
		"from the object: - urn:pulumi:dev::shop::aws:iam/role:Role::echoing")
	p.TakeSteps(r.Steps[:4]...)
	for i, value := range []string{"first", "psst"} {
		p.Paste("echo " + value + " | " + r.Steps[4].Commands[i]).Exits(0)
	}
	p.TakeSteps(r.Steps[5:]...)
	for _, value := range []string{`"hush"`, `"psst"`, `"echo": "heard"`} {
		if strings.Contains(p.Export(), value) {
			t.Errorf("the refresh has brought %s back as plain text", value)
		}
	}
	p.Pulumi("up", "--yes", "--skip-preview")
	watch.Judge(harness.Outcome{})
	p.Pulumi("stack", "export", "--show-secrets").Says("hush", "psst", "SHARED")
	p.Pulumi("config", "get", "lab:keys").Says(`["first","second"]`)
	p.Recover().Has("")
}

func TestAKeyThatIsOnlyMislaid(t *testing.T) {
	p := deployed(t, staying)
	p.Pulumi("stack", "init", "other", "--no-select")
	p.Pulumi("up", "--yes", "--skip-preview", "--stack", "other")
	other := p.Stored(strings.Replace(p.Checkpoint(), "dev.json", "other.json", 1))

	p.Corrupt(func(d *harness.Deployment) { d.SecretsProviders = other.SecretsProviders })
	p.Recover().Has("secrets-provider import preview").Take()
	p.WantPlan()

	p.Corrupt(func(d *harness.Deployment) { d.Find("role").Outputs["note"] = other.Find("role").Outputs["note"] })
	r := p.Recover().Has("find-key drop-secrets import refresh preview")
	r.Says("That affects 1 secret in")
	r.Take()
	p.WantNothingDestroyed()

	p.Run("PULUMI_CONFIG_PASSPHRASE=another", "pulumi", "stack", "init", "third", "--no-select").Exits(0)
	p.Write("Pulumi.dev.yaml", p.Read("Pulumi.third.yaml"))
	p.Recover().Has("find-key").Says("version control")
}

func TestAKeyServiceThatHasLostTheKey(t *testing.T) {
	p := deployedQuickly(t, staying)
	watch := p.Watch()
	vault := httptest.NewServer(http.NotFoundHandler())
	defer vault.Close()
	p.Env = append(p.Env, "VAULT_SERVER_URL="+vault.URL)
	r := p.Recover().Has("find-key")
	p.Paste(r.Steps[0].Quoted()[1]).Exits(1).Says("drop-secrets")

	p.Recover("--lost-key").Has("drop-secrets import new-key refresh preview").Take()
	watch.Judge(harness.Outcome{})
	p.Pulumi("stack", "export", "--show-secrets").Says("hush", `"type": "passphrase"`)
}
