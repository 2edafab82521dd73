package providers

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestOnlyWhatWasAnnouncedRotatesWithALostKey(t *testing.T) {
	t.Parallel()
	p := harness.NewTerraform(t, nil)
	p.UseTerraform("random", "3.9.0")
	p.Deploy(randomValues + "\n" +
		`label: {type: "random:index/pet:Pet", properties: {keepers: {secret: "${password.result}"}}}`)
	watch := p.WatchEntries()

	r := p.Recover("--lost-key").Has("drop-secrets import new-key preview")
	r.Says("anew and rotate: - urn:pulumi:dev::shop::random:index/password:Password::password: outputs.bcryptHash",
		"replaced too: - urn:pulumi:dev::shop::random:index/pet:Pet::label")
	r.Take()
	p.Pulumi("refresh", "--yes", "--skip-preview") // which must not undo the taint
	up(p)
	rotated := []string{"password", "label"}
	if harm := watch.Harm(harness.Outcome{Created: rotated, Deleted: rotated}); harm != nil {
		t.Error(harm)
	}
	p.WantPlan()
	if p.Stored(p.Checkpoint()).Find("password").Outputs["result"] == nil {
		t.Error("the password has no value")
	}
}
