package engine

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const gated = `
role: {type: "aws:iam/role:Role", properties: {target: role}}
plain: {type: "aws:s3/bucket:Bucket", properties: {target: plain}}
guarded: {type: "aws:s3/bucket:Bucket", properties: {target: guarded}, options: {protect: true}}
kept: {type: "aws:s3/bucket:Bucket", options: {retainOnDelete: true}}`

func TestTheGate(t *testing.T) {
	p := deployedQuickly(t, gated)
	gate := func() harness.Result { return p.Doctor("explain", "--stack", "dev", "--fail-on", "data") }
	replace := func(name string) { p.Program(strings.Replace(gated, "target: "+name, "target: other", 1)) }
	allow := func(expires time.Time) {
		p.Write(".stack-doctor.yaml", "version: 1\nallow:\n- {urn: '*::plain', reason: It is empty., expires: "+
			expires.UTC().Format(time.RFC3339)+"}\n")
	}

	replace("role")
	gate().Exits(0).Says("passes the gate")
	p.Doctor("explain", "--stack", "dev").Exits(1)
	replace("guarded")
	gate().Exits(1).Says(`"guarded" (holds data)`)
	replace("plain")
	gate().Exits(1).Says(`"plain" (holds data)`)
	p.Write("ci.log", p.Pulumi("preview").Stdout)
	p.Doctor("explain", "ci.log", "--fail-on", "data").Exits(1)
	p.Write(".stack-doctor.yaml", "version: 1\nholdsData: {remove: ['aws:s3/*']}\n")
	p.Doctor("explain", "ci.log", "--fail-on", "data").Exits(0)
	allow(time.Now().Add(time.Hour))
	gate().Exits(0).Says("It is empty.")
	p.Run("-C", p.Backend, "stack-doctor", "explain", "--stack", "dev", "--cwd", p.Dir, "--fail-on", "data").Exits(0)
	allow(time.Now().Add(-time.Minute))
	gate().Exits(1).Says("has expired")

	p.Program(gated + "\n" + `broken: {type: "aws:iam/role:Role", properties: {target: "${nothing.id}"}}`)
	p.Doctor("explain", "--stack", "dev", "--fail-on", "never").Exits(2)

	p.Program(strings.Replace(gated, "kept:", "renamed:", 1))
	gate().Exits(1)

	withoutKept, _, _ := strings.Cut(gated, "\nkept")
	p.Write("retaining.json", p.Export())
	p.Deploy(withoutKept + "\n" + `kept: {type: "aws:s3/bucket:Bucket"}`)
	p.Program(withoutKept)
	p.Write("deleting.json", p.Pulumi("preview", "--json").Stdout)
	p.Doctor("explain", "deleting.json", "--state", "retaining.json", "--fail-on", "data").Exits(1).Says("out of date")

	p.Deploy(gated)
	p.Program(withoutKept)
	gate().Exits(0).Says("Retained, and so not lost")
	for _, form := range []string{"--diff", "--diff=false"} {
		p.Write("ci.log", p.Pulumi("preview", form).Stdout)
		p.Doctor("explain", "ci.log", "--stack", "dev", "--fail-on", "data").Exits(0)
	}
	watch := p.Watch()
	p.Pulumi("up", "--yes", "--skip-preview")
	if harm := watch.Harm(harness.Outcome{Abandoned: []string{"kept"}}); harm != nil {
		t.Errorf("the retained delete did harm: %q", harm)
	}
}

func TestAFleetOfTwoProjects(t *testing.T) {
	p := deployedQuickly(t, roleAndUser)
	p.Damage(loseRoleName)
	p.Write("net/Pulumi.yaml", "name: net\nruntime: yaml\nresources:\n  edge: {type: 'aws:iam/role:Role'}\n")
	p.Pulumi("stack", "init", "dev", "--cwd", "net", "--secrets-provider", "hashivault://test")
	p.Pulumi("up", "--yes", "--skip-preview", "--cwd", "net")
	outcomes := func(r harness.Result) string {
		var summary struct {
			Stacks []struct{ Project, Outcome string }
		}
		p.Must(json.Unmarshal([]byte(r.Stdout), &summary))
		var all []string
		for _, stack := range summary.Stacks {
			all = append(all, stack.Project+" "+stack.Outcome)
		}
		return strings.Join(all, ", ")
	}
	want := func(code int, stacks string, args ...string) {
		t.Helper()
		r := p.Doctor(append(args, "--all-stacks", "--format", "json", "--write", "--yes")...).Exits(code)
		if outcomes(r) != stacks {
			t.Errorf("want %s from %s", stacks, r)
		}
	}

	p.Doctor("list", "--all-stacks", "--id", p.Object("edge").ID).Exits(0).Says("net/dev")
	want(0, "net unchanged", "fix", "--project", "net")
	want(0, "shop changed, net unchanged", "fix")
	p.WantPlan()

	const protect = "version: 1\nsteps:\n- protect: {type: 'aws:iam/role:Role'}\n"
	p.Write("m.yaml", protect+"- retain: {name: egde}\n")
	want(2, "shop not-attempted, net not-attempted", "migrate", "m.yaml", "--strict")
	p.Write("m.yaml", protect+"- retain: {name: edge}\n")
	want(0, "shop changed, net changed", "migrate", "m.yaml", "--strict")
	p.TryPulumi("destroy", "--preview-only").Says("protected")
	p.TryPulumi("destroy", "--preview-only", "--cwd", "net").Says("protected")
}
