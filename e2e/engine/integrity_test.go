package engine

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const nested = roleAndUser + `
outer: {type: "lab:index:Group"}
inner: {type: "lab:index:Group", options: {parent: "${outer}"}}
assets: {type: "aws:s3/bucket:Bucket", options: {parent: "${inner}"}}`

const gone = resource.URN("urn:pulumi:dev::shop::aws:iam/role:Role::gone")

// The last two fields are what docs/repairs.md says of `pulumi state repair`.
var refusals = []struct {
	name, check string
	damage      func(*harness.Deployment)
	review      bool
	repairs     bool
	planAfter   []string
}{
	{"order", "resource-order", func(d *harness.Deployment) { slices.Reverse(d.Resources) }, false, true, nil},
	{"dependency", "dependency-missing", func(d *harness.Deployment) {
		r := d.Find("invoke")
		r.Dependencies, r.DeletedWith = append(r.Dependencies, gone), gone
		r.PropertyDependencies["target"] = append(r.PropertyDependencies["target"], gone)
	}, false, true, nil},
	{
		"replaceWith",
		"dependency-missing",
		func(d *harness.Deployment) { d.Find("invoke").ReplaceWith = []resource.URN{gone} },
		false,
		false,
		nil,
	},
	{
		"cycle",
		"dependency-cycle",
		func(d *harness.Deployment) { d.Find("role").Dependencies = []resource.URN{d.Find("invoke").URN} },
		true,
		false,
		nil,
	},
	{
		"component",
		"parent-missing",
		func(d *harness.Deployment) { d.Drop("inner") },
		false,
		true,
		[]string{"create assets", "create inner", "delete assets"},
	},
	{
		"root",
		"parent-missing",
		func(d *harness.Deployment) { d.Drop("shop-dev") },
		false,
		true,
		[]string{"create shop-dev"},
	},
	{"provider", "provider-missing", func(d *harness.Deployment) {
		isProvider := func(r statetest.Resource) bool { return r.Type == "pulumi:providers:aws" }
		d.Resources[slices.IndexFunc(d.Resources, isProvider)].ID = "new"
	}, false, false, nil},
	{
		"duplicate",
		"urn-duplicate",
		func(d *harness.Deployment) { d.Resources = append(d.Resources, *d.Find("role")) },
		false,
		false,
		nil,
	},
	{"twin", "urn-duplicate", func(d *harness.Deployment) {
		twin := *d.Find("role")
		twin.IgnoreChanges = []string{"note"}
		d.Resources = append(d.Resources, twin)
	}, true, false, nil},
	{"magic", "manifest-magic", func(d *harness.Deployment) { d.Manifest.Magic = "0000" }, false, false, nil},
}

func TestRefusedStatesAreAcceptedAfterTheRepair(t *testing.T) {
	p := deployed(t, nested)
	p.Write("healthy.json", p.Export())
	for _, c := range refusals {
		t.Log(c.name)
		p.Write("state.json", p.Edited(c.damage))
		p.Run("pulumi", "stack", "import", "--file", "state.json").Exits(1).Says("state file contains errors")
		p.Doctor("scan", "state.json").Exits(1).Says("error " + c.check)
		args := []string{"fix", "--write"}
		if c.review {
			p.Doctor(args...).Exits(1)
			args = append(args, "--include-review")
		}
		lines := strings.Split(strings.TrimSpace(p.Doctor(args...).Exits(0).Stdout), "\n")
		p.Pulumi("stack", "import", "--file", "state.json")
		p.WantPlan()

		p.Paste(lines[len(lines)-1]).Exits(0) // the undo, which needs --force
		if repair := p.Run("pulumi", "state", "repair", "--yes", "--non-interactive"); (repair.Code == 0) != c.repairs {
			t.Errorf("%s: want success = %v from %s", c.name, c.repairs, repair)
		} else if c.repairs {
			p.WantPlan(c.planAfter...)
		}
		p.Pulumi("stack", "import", "--file", "healthy.json")
	}
}

func TestAMalformedStateIsAcceptedOnceThePlaceIsCorrected(t *testing.T) {
	p := deployed(t, roleAndUser)
	healthy := p.Export()
	for _, change := range [][2]string{
		{`"custom": true`, `"custom": "yes"`}, {`"custom": true`, `"custom": false`},
		{`"created": "2`, `"created": "x`},
	} {
		p.Write("state.json", strings.Replace(healthy, change[0], change[1], 1))
		p.Run("pulumi", "stack", "import", "--force", "--file", "state.json").Exits(1)
		p.Doctor("scan").Exits(1).Says("resource-malformed", strings.Split(change[0], `"`)[1]+" is")
		p.Write("state.json", healthy)
		p.Pulumi("stack", "import", "--file", "state.json")
	}
}

func TestADeleteCopyTakesTheLiveObjectUnlessItIsForgotten(t *testing.T) {
	p := deployed(t, roleAndUser)
	addCopy := func(d *harness.Deployment) {
		doomed := *d.Find("role")
		doomed.Delete = true
		d.Resources = append(d.Resources, doomed)
	}
	deletes := func() int {
		p.Pulumi("up", "--yes", "--skip-preview")
		return strings.Count(p.Read("cloud.log"), "delete role")
	}
	p.Damage(addCopy)
	p.WantPlan()
	p.WantCauses("pending-delete state-damage role")
	p.Doctor("fix", "--stack", "dev", "--write", "--yes").Exits(0).Says("shared-id: 1")
	if deletes() != 0 {
		t.Fatal("the role was deleted after the repair")
	}
	p.Damage(addCopy)
	if deletes() != 1 {
		t.Fatal("without the repair the role was not deleted, so shared-id is a false alarm")
	}
}

func TestAMissingIDStopsThePreview(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(func(d *harness.Deployment) { d.Find("role").ID = "" })
	p.Doctor("explain", "--stack", "dev").Exits(2)
	p.Doctor("fix", "--stack", "dev", "--include-review", "--write", "--yes").Exits(0).Says("id-missing: 1")
	p.WantPlan()
}

func TestAPlaceholderForACustomParentIsCreatedAnewUnlessRestored(t *testing.T) {
	p := deployed(t, `
role: {type: "aws:iam/role:Role"}
child: {type: "aws:s3/bucket:Bucket", options: {parent: "${role}"}}`)
	older, err := os.ReadFile(p.Checkpoint())
	p.Must(err)
	p.Write("older.json", string(older))
	p.Damage(func(d *harness.Deployment) { d.Drop("role") })
	p.Doctor("fix", "--stack", "dev").Exits(1).Says("0 fixes", "restore --from")
	p.Doctor("fix", "--stack", "dev", "--include-review", "--write", "--yes").Exits(0)
	if plan := p.Plan(); len(plan) != 1 || !strings.HasSuffix(plan[0], " role") {
		t.Errorf("the preview has %q, want a step for the role alone", plan)
	}
	p.Doctor("restore", "--from", "older.json", "--name", "role", "--stack", "dev", "--write", "--yes").Exits(0)
	p.WantPlan()
}
