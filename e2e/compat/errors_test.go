package compat

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestAnIgnoredPathWithoutItsParent(t *testing.T) {
	p := withOldCLI(t)
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Corrupt(func(d *harness.Deployment) {
		d.Find("role").Inputs["tags"] = statetest.Map{"owner": statetest.Map{"team": "shop"}}
	})
	p.Env = append(p.Env, "TEST_IGNORE_CHANGES=tags.owner.team")
	for _, form := range []preview.Form{preview.Digest, preview.Diff, preview.Progress} {
		p.Write("run.log", p.Printed(form, "preview"))
		p.Doctor("explain", "run.log", "--stack", "dev").Exits(2).
			Says("ignore-path-missing", "ignoreChanges has tags.owner.team", "list tags in its place")
	}
	newer := p.Run(harness.Tool(t, "bin/pulumi"), "preview", "--non-interactive")
	newer.Says("cannot ignore changes in added or removed elements", "tags")

	p.Env = append(p.Env, "TEST_IGNORE_CHANGES=tags")
	p.Watch().Judge(harness.Outcome{})
}

func TestTheOlderWordingsOfErrors(t *testing.T) {
	p := withOldCLI(t)
	p.Pulumi("up", "--yes", "--skip-preview")
	for kind, damage := range map[string]func(*harness.Deployment){
		"integrity-error":          func(d *harness.Deployment) { d.Drop("role") },
		"secrets-provider-missing": func(d *harness.Deployment) { d.SecretsProviders = nil },
	} {
		damaged := p.Fork(t)
		damaged.Corrupt(damage)
		damaged.Write("run.log", damaged.Printed(preview.Progress, "up", "--yes"))
		damaged.Doctor("explain", "run.log").Says("1. " + kind)
	}
}
