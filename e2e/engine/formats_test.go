package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const retainedInTheEast = `
east: {type: "pulumi:providers:aws", properties: {region: us-east-1}}
kept: {type: "aws:s3/bucket:Bucket", options: {provider: "${east}", retainOnDelete: true}}`

// wantFieldsKept checks that the stack still has the fields that old formats lack.
func wantFieldsKept(p *harness.Project) {
	p.Helper()
	kept := p.Stored(p.Checkpoint()).Find("kept")
	if !kept.RetainOnDelete || !strings.Contains(kept.Provider, "::east::") {
		p.Fatalf("the import left retainOnDelete %v, and the provider %q", kept.RetainOnDelete, kept.Provider)
	}
	p.WantPlan()
}

func TestABareCheckpointIsImportedWithAllItsFields(t *testing.T) {
	p := deployed(t, retainedInTheEast)
	watch := p.Watch()
	// This is the form that `sst state export` prints.
	latest := p.Stored(p.Checkpoint())
	latest.Find("kept").Provider += "-gone"
	p.Write("sst.json", string(statetest.Encode(statetest.Map{
		"stack": "organization/shop/dev", "latest": latest.DeploymentV3,
	})))
	p.Doctor("scan", "sst.json").Exits(1).Says("provider-missing")
	p.Doctor("fix", "sst.json", "-o", "out.json").Exits(0)
	p.Pulumi("stack", "import", "--file", "out.json")
	wantFieldsKept(p)
	watch.Judge(harness.Outcome{})
}

func TestAnUnderstatedVersionIsCorrectedBeforeItErasesFields(t *testing.T) {
	p := deployed(t, retainedInTheEast)
	watch := p.Watch()
	p.Write("state.json", strings.Replace(p.Export(), `"version": 3`, `"version": 2`, 1))
	p.Pulumi("stack", "import", "--file", "state.json")
	if p.Stored(p.Checkpoint()).Find("kept").RetainOnDelete {
		t.Fatal("Pulumi reads a field that the stated format lacks")
	}
	p.Doctor("scan", "state.json").Says("format-understated")
	p.Doctor("fix", "--include-review", "--write", "state.json").Exits(0)
	p.Pulumi("stack", "import", "--file", "state.json")
	wantFieldsKept(p)
	watch.Judge(harness.Outcome{})
}

func TestTwoDefaultProvidersAreMergedIntoTheOneThatTheEngineWants(t *testing.T) {
	const program = `
early: {type: "aws:iam/role:Role", options: {version: 5.0.0, protect: true}}
late: {type: "aws:s3/bucket:Bucket", properties: {target: "${early.arn}"}, options: {version: 6.1.0}}`
	p := deployed(t, program)
	watch := p.Watch()
	edit(p, "provider-version", "--type", "pulumi:providers:aws", "--to", "6.83.0").Says("default_5_0_0 is merged")
	merged := p.Stored(p.Checkpoint()).Find("default_6_83_0")
	p.Program(strings.NewReplacer("5.0.0", "6.83.0", "6.1.0", "6.83.0").Replace(program))
	p.WantPlan()
	watch.Judge(harness.Outcome{})
	for _, name := range []string{"early", "late"} {
		if provider := p.Stored(p.Checkpoint()).Find(name).Provider; provider != statetest.Reference(merged) {
			t.Errorf("the update moved %s to %s", name, provider)
		}
	}
}
