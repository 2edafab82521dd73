package compat

import (
	"os"
	"slices"
	"strings"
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

func TestRecoveryFromThreeIncidentsAtOnce(t *testing.T) {
	p := withOldCLI(t)
	p.KillUpdate("create hangs-after role")
	watch := p.Watch()
	p.Must(os.Rename(p.Checkpoint(), p.Checkpoint()+".bak"))
	p.Must(os.WriteFile(p.Checkpoint(), nil, 0o600))
	p.Write("passphrase", "new\n")
	p.Env = slices.DeleteFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "PULUMI_CONFIG_PASSPHRASE=") })
	p.Env = append(p.Env, "PULUMI_CONFIG_PASSPHRASE_FILE=passphrase")
	p.Recover().
		Has("unlock prepare-state find-key drop-secrets import new-key pending-create clear-pending preview").Take()
	watch.Judge(harness.Outcome{Created: []string{"invoke"}})
}

// This CLI drops a taint, so drop-secrets has to ask for a new resource in another way.
func TestAnEntryThatIsMarkedForDeletionIsMadeAnew(t *testing.T) {
	p := withOldCLI(t)
	p.Pulumi("up", "--yes", "--skip-preview")
	watch := p.Watch()
	p.Damage(func(d *harness.Deployment) { d.Find("role").Delete = true })
	both := []string{"role", "invoke"}
	watch.Judge(harness.Outcome{Created: both, Deleted: both})
}
