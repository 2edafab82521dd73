package engine

import (
	"regexp"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// This follows "A lost key" in docs/secrets.md.
func TestAStackOutlivesItsPassphrase(t *testing.T) {
	t.Parallel()
	p := harness.New(t)
	p.Deploy(`
known: {type: "aws:iam/role:Role", properties: {target: {"fn::secret": hush}}}
other: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": psst}}}`)
	watch := p.Watch()
	p.Env = append(p.Env, "PULUMI_CONFIG_PASSPHRASE=new")
	p.TryPulumi("preview").Exits(1).Says("incorrect passphrase")
	p.Pulumi("stack", "export", "--file", "state.json")

	p.Write("Pulumi.dev.yaml", "")
	p.Pulumi("config", "set", "--secret", "token", "again")
	salt := regexp.MustCompile(`encryptionsalt: (\S+)`).FindStringSubmatch(p.Read("Pulumi.dev.yaml"))[1]
	oldSalt := regexp.MustCompile(`"salt": "[^"]+"`)
	p.Write("state.json", oldSalt.ReplaceAllLiteralString(p.Read("state.json"), `"salt": "`+salt+`"`))

	importIt := func() harness.Result {
		return p.Doctor("import", "state.json", "--stack", "dev", "--discard-newer", "--write", "--yes")
	}
	p.Doctor("edit", "set", "state.json", "--name", "known",
		"--path", "inputs.target", "--path", "outputs.target", "--value", "hush", "--write").Exits(0)
	importIt().Exits(2) // a secret is left
	p.Doctor("edit", "unset", "state.json", "--name", "other",
		"--path", "inputs.note", "--path", "outputs.note", "--write").Exits(0)
	importIt().Exits(0)

	p.WantPlan("update other")
	watch.Judge(harness.Outcome{})
	p.Pulumi("stack", "export", "--show-secrets").Says("hush", "psst")
}
