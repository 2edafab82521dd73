package cloud

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestALostNameIsFoundExplainedAndRepaired(t *testing.T) {
	p := damaged(t)
	events := len(p.Events())
	p.Doctor("scan", "--stack", "dev").Exits(1).Says("autoname-missing")
	p.Doctor("list", "--stack", dev).Exits(0).Says("vault")
	causes := p.WantCauses("autoname-missing state-damage role > invoke")
	p.Doctor("fix", "--stack", "dev").Exits(0)
	p.wantImports(0)

	p.wantSilentOn(p.Pursue(causes[0].Commands...)[0].Exits(0), secret)
	p.wantImports(1)
	p.Doctor("scan", "--stack", "dev").Exits(0)
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.Pulumi("up", "--yes", "--skip-preview", "--expect-no-changes")
	for _, event := range p.Events()[events:] {
		if event.Action == "create" || event.Action == "delete" {
			t.Errorf("the provider's log has %v", event)
		}
	}
}

func TestEveryPageOfTheStacksIsScanned(t *testing.T) {
	p := deployed(t)
	healthy, broken := p.Export(), p.Edited(loseName)
	// Each of the healthy ones gets objects of its own, or the stacks would share them.
	as := func(export, project, stack, objects string) string {
		return strings.NewReplacer("dev::shop::", stack+"::"+project+"::", "shop-dev", project+"-"+stack,
			"role-", "role-"+objects, "vault-", "vault-"+objects, "invoke-", "invoke-"+objects).Replace(export)
	}
	p.put("acme/net/dev", as(healthy, "net", "dev", "a-"))
	p.put("acme/shop/prod", as(healthy, "shop", "prod", "b-"))
	p.put("zeta/shop/dev", broken)
	p.put(dev, as(healthy, "shop", "dev", "c-"))
	p.Pulumi("stack", "init", "empty")

	var report struct {
		States []struct {
			Source   string
			Findings []struct{ Check, Severity string }
		}
	}
	p.Must(json.Unmarshal([]byte(p.Doctor("scan", "--all-stacks", "--format", "json").Exits(1).Stdout), &report))
	var got []string
	for _, state := range report.States {
		errors := 0
		for _, f := range state.Findings {
			if f.Severity == "error" {
				errors++
			}
		}
		got = append(got, fmt.Sprint(state.Source, " ", errors))
	}
	want := []string{"stack acme/net/dev 0", "stack dev 0", "stack empty 0", "stack prod 0", "stack zeta/dev 1"}
	if !slices.Equal(got, want) {
		t.Errorf("the states and their errors are %q, want %q\n%+v", got, want, report)
	}
}

func TestEachWriteIsVerifiedAndItsUndoWorks(t *testing.T) {
	p := deployed(t)
	healthy := p.Export()
	p.Write("healthy.json", healthy)
	p.Write("plan.yaml", "version: 1\nsteps:\n  - retain: {name: vault}\n")
	for _, c := range []struct {
		before  string
		command []string
	}{
		{p.Edited(loseName), []string{"fix"}},
		{healthy, []string{"edit", "protect", "--name", "vault"}},
		{p.Edited(func(d *harness.Deployment) { d.Drop("invoke") }), []string{"restore", "--from", "healthy.json"}},
		{healthy, []string{"migrate", "plan.yaml"}},
	} {
		p.put(dev, c.before)
		written := p.write(append(c.command, "--verify")...).Exits(0).Says("read it back")
		p.wantSilentOn(written, secret)
		p.Write("before.json", c.before)
		p.Write("after.json", p.Export())
		p.Doctor("diff", "before.json", "after.json").Exits(1)
		p.undo(written).Exits(0)
		p.wantState(c.before)
	}
}

func TestASecretThatIsSetIsEncryptedByTheService(t *testing.T) {
	p := deployed(t)
	const value = "new-secret"
	p.wantSilentOn(p.write("edit", "set", "--name", "vault", "--path", "inputs.note", "--value", value).Exits(0), value)
	p.wantSilentOn(p.Pulumi("stack", "export"), value)
	p.Pulumi("stack", "export", "--show-secrets").Says(value)
}

func TestAChangeThatMakesThePreviewWorseIsRolledBack(t *testing.T) {
	p := deployed(t)
	before := p.Export()
	p.Write("plan.yaml", "version: 1\nsteps:\n  - rename: {name: role, to: other}\n")
	for _, command := range [][]string{{"edit", "forget", "--name", "vault"}, {"migrate", "plan.yaml"}} {
		p.write(append(command, "--verify")...).Exits(1).Says("rolled back")
		p.wantState(before)
	}
	p.wantImports(4)
	p.WantPlan()
}

func TestThePrintedImportOfARepairedFileAndItsUndoWork(t *testing.T) {
	p := damaged(t)
	before := p.Export()
	p.Pulumi("stack", "export", "--file", "state.json")
	fixed := p.Doctor("fix", "--write").Exits(0)
	p.paste(fixed.Lines().Next(), fixed).Exits(0)
	p.wantState(p.Read("state.json"))
	p.WantPlan()
	p.undo(fixed).Exits(0)
	p.wantState(before)
}

func TestImportsAndUndosDoNotLoseNewerWork(t *testing.T) {
	p := damaged(t)
	fixed := p.write("fix").Exits(0)
	older := p.Export()
	p.Write("older.json", older)
	p.Deploy(program + "\n" + `newer: {type: "aws:s3/bucket:Bucket"}`)

	p.undo(fixed).Exits(2).Says("Bucket::newer", "--discard-newer")
	p.write("import", "older.json").Exits(2).Says("Bucket::newer", "--discard-newer")
	p.put("acme/net/dev", strings.ReplaceAll(older, "dev::shop::", "dev::net::"))
	p.Doctor("import", "older.json", "--stack", "acme/net/dev", "--discard-newer", "--write", "--yes").Exits(2)
	if count := p.service.Imports("acme/net/dev"); count != 0 {
		t.Errorf("another project's stack got %d imports", count)
	}
	p.wantImports(1)

	newer := p.Export()
	discarded := p.write("import", "older.json", "--discard-newer").Exits(0)
	p.wantState(older)
	p.undo(discarded).Exits(0)
	p.wantState(newer)
}
