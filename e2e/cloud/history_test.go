package cloud

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestHistoryWalksTheVersions(t *testing.T) {
	p := deployed(t)
	withoutInvoke := strings.Replace(program, "invoke:", "#", 1)
	p.service.Count(map[string]int{"delete": 1})
	p.Deploy(withoutInvoke)
	p.Damage(func(d *harness.Deployment) { d.Drop("vault") })

	history := p.Doctor("history", "--stack", "dev").Exits(0).
		Says("version 2, update succeeded", "1 deleted by Pulumi", "::vault, which no update deleted", "1 orphan")
	p.wantSilentOn(history, "::invoke", "Not read")
	p.Doctor("history", "--stack", "dev", "--limit", "2").Exits(0).Says("Not read: 1 earlier update", "::vault")
	p.Pursue(history.Lines().After("If that was not meant")...)
	p.WantPlan()
}

func TestRecoverDoesNotCancelAnUpdateInProgress(t *testing.T) {
	p := deployed(t)
	p.Recover().Has("").Says("Pulumi Cloud shows no lock")
	p.service.Occupy(dev)
	r := p.Recover().Has("unlock")
	if commands := r.Says("in progress").Lines().Commands(); commands != nil {
		t.Errorf("the update may be running, and the steps have %q", commands)
	}
	p.Paste(r.Steps[0].Quoted()[0]).Exits(0)
	p.Recover().Has("")
}
