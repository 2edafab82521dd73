package cloud

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestTheEnvironmentCannotSelectAnOldVersion(t *testing.T) {
	p := deployed(t)
	p.Deploy(program + "\n" + `newer: {type: "aws:s3/bucket:Bucket"}`)
	current, plain := p.Export(), slices.Clone(p.Env)
	p.Env = append(p.Env, "PULUMI_OPTION_VERSION=1")
	p.wantSilentOn(p.Pulumi("stack", "export"), "newer") // so the CLI does obey the variable

	p.Doctor("list", "--stack", "dev").Exits(0).Says("newer")
	written := p.write("edit", "protect", "--name", "role").Exits(0)
	p.undo(written).Exits(0)
	p.Env = plain
	p.wantState(current)
}

// The CLI blanks these fields in the file that has the stack's last name, whoever's stack that is.
const namesake = "# This stack has a key of its own.\nsecretsprovider: passphrase\nencryptionsalt: v1:c2FsdA==\n"

// elsewhere returns the project as seen from a directory of the project net, which has a stack dev too.
// Only its Pulumi.yaml says which backend to use.
func (p project) elsewhere() project {
	p.Helper()
	net := *p.Project
	net.Dir, net.Env = p.TempDir(), append(slices.Clone(p.Env), "PULUMI_BACKEND_URL=")
	net.Pulumi("login", "file://"+p.Backend)
	net.Write("Pulumi.yaml", "name: net\nruntime: yaml\nbackend:\n  url: "+p.service.URL+"\n")
	net.Write("Pulumi.dev.yaml", namesake)
	return project{&net, p.service}
}

func (p project) wantNamesakeUntouched() {
	p.Helper()
	if got := p.Read("Pulumi.dev.yaml"); got != namesake {
		p.Fatalf("Pulumi.dev.yaml has become:\n%s", got)
	}
}

func TestAWriteToAnotherProjectsStackLeavesThisOnesFilesAlone(t *testing.T) {
	p := damaged(t)
	before, net := p.Export(), p.elsewhere()
	net.Doctor("fix", "--stack", dev, "--write", "--yes", "--verify").Exits(2)
	p.wantImports(0)

	fixed := net.Doctor("fix", "--stack", dev, "--write", "--yes").Exits(0)
	net.wantNamesakeUntouched()
	p.WantPlan()
	net.undo(fixed).Exits(0)
	net.wantNamesakeUntouched()
	p.wantState(before)

	net.Write("before.json", before)
	net.Pulumi("stack", "import", "--stack", dev, "--file", "before.json")
	if net.Read("Pulumi.dev.yaml") == namesake {
		t.Error("the CLI no longer changes the file, so this test proves nothing")
	}
}

func TestTheForcedUndoBringsBackAStateThatPulumiRefuses(t *testing.T) {
	p := deployed(t)
	p.put(dev, p.Edited(func(d *harness.Deployment) { slices.Reverse(d.Resources) }))
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("resource-order")
	fixed := p.write("fix", "--verify").Exits(0)
	p.WantPlan()
	p.undo(fixed).Exits(0)
	p.Doctor("scan", "--stack", "dev").Exits(1).Says("resource-order")
}

func TestTheForcedUndoInAnotherProjectLeavesItsFilesAlone(t *testing.T) {
	p := deployed(t)
	p.put(dev, p.Edited(func(d *harness.Deployment) { slices.Reverse(d.Resources) }))
	net := p.elsewhere()
	fixed := net.Doctor("fix", "--stack", dev, "--write", "--yes").Exits(0)
	net.undo(fixed).Exits(0)
	net.wantNamesakeUntouched()
	p.Doctor("scan", "--stack", "dev").Exits(1).Says("resource-order")
}

func TestAWriteToAnotherOrganizationsStackLeavesThisOnesFileAlone(t *testing.T) {
	p := deployed(t)
	p.Write("state.json", p.Edited(loseName))
	p.Pulumi("stack", "init", "zeta/dev", "--no-select")
	p.Pulumi("stack", "import", "--stack", "zeta/dev", "--file", "state.json")
	p.Write("Pulumi.dev.yaml", namesake)
	p.Doctor("fix", "--stack", "zeta/dev", "--write", "--yes").Exits(0)
	p.wantNamesakeUntouched()
	p.Doctor("scan", "--stack", "zeta/dev").Exits(0)
	p.wantImports(0)
}

func TestAFieldThatTheCLIDropsIsNobodysChange(t *testing.T) {
	p := deployed(t)
	before := p.Edited(loseName)
	p.put(dev, strings.ReplaceAll(before, `"custom": true,`, `"custom": true, "sequenceNumber": 1,`))
	p.Pulumi("stack", "export").Says("sequenceNumber")
	fixed := p.write("fix", "--verify").Exits(0).Says("2 before, 0 after")
	p.wantSilentOn(fixed, "someone else")
	p.wantSilentOn(p.Pulumi("stack", "export"), "sequenceNumber")
	p.undo(fixed).Exits(0)
	p.wantState(before)
}

func TestAConflictNamesTheStackToCancel(t *testing.T) {
	p := damaged(t)
	const selected = Organization + "/shop/other"
	p.Pulumi("stack", "init", selected)
	p.service.Occupy(dev)
	p.service.Occupy(selected)
	refused := p.write("fix").Exits(2).Says("[409]", "Nothing was imported")
	p.wantImports(0)

	p.paste(refused.Lines().Quoted(), refused).Exits(0)
	if p.service.IsOccupied(dev) || !p.service.IsOccupied(selected) {
		t.Fatalf("the advice cancels the wrong update: %s", refused)
	}
	p.write("fix").Exits(0)
}

func TestAnImportThatTheServiceFailsChangesNothing(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	p.service.Fail(Faults{ImportsFail: true})
	p.write("fix").Exits(2).Says("import unsuccessful", "Nothing was imported")
	p.wantState(before)
}

func TestAnImportThatLandsAfterPollingFailedIsNotDenied(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	p.service.Fail(Faults{PollStatus: http.StatusBadRequest, ImportsWait: true})
	unsure := p.write("fix").Exits(2).Says("may have happened")
	p.wantSilentOn(unsure, "Nothing was imported")
	check := unsure.Lines().After("may have happened")
	p.paste(check, unsure).Exits(0)

	p.service.Settle()
	p.paste(check, unsure).Exits(1).Says("inputs.name")
	p.undo(unsure).Exits(0)
	p.wantState(before)
}

func TestPollingThatIsNotAllowedEndsWithTheUndo(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	p.recordProcesses()
	warnings := map[int]string{http.StatusUnauthorized: "requires logging in", http.StatusForbidden: "[403] Forbidden"}
	for status, warning := range warnings {
		p.service.Fail(Faults{PollStatus: status})
		unsure := p.write("fix").Exits(2).Says("error querying update status", warning, "may have happened")
		p.wantSilentOn(unsure, "Nothing was imported")
		p.wantNoProcessLeft()
		p.service.Settle()
		p.undo(unsure).Exits(0)
		p.wantState(before)
	}
}
