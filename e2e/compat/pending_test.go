package compat

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestAPendingCreateIsAdopted(t *testing.T) {
	p := withOldCLI(t)
	p.KillUpdate("create hangs-after role")
	p.Pulumi("cancel", "--yes")
	watch := p.Watch()
	p.Pursue(p.Doctor("scan", "--stack", "dev").Lines().After("Run:")...)
	watch.Judge(harness.Outcome{Created: []string{"invoke"}})
}
