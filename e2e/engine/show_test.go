package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const everyLink = `
base: {type: "aws:iam/role:Role", properties: {target: a}}
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
group: {type: "lab:index:Group"}
inner: {type: "aws:s3/bucket:Bucket", options: {parent: "${group}", provider: "${east}"}}
child: {type: "aws:iam/role:Role", options: {parent: "${base}"}}
user: {type: "aws:iam/role:Role", properties: {target: "${base.name}"}}
second: {type: "aws:s3/bucket:Bucket", properties: {target: "${user.name}", note: "${inner.id}"}}
after: {type: "aws:iam/role:Role", options: {dependsOn: ["${child}"]}}
with: {type: "aws:iam/role:Role", options: {deletedWith: "${base}"}}
kept: {type: "aws:s3/bucket:Bucket", options: {dependsOn: ["${with}"], retainOnDelete: true}}
apart: {type: "aws:iam/role:Role"}`

type tree []struct{ URN string }

func (t tree) with(root string) []string {
	urns := []string{root}
	for _, affected := range t {
		urns = append(urns, affected.URN)
	}
	slices.Sort(urns)
	return urns
}

func TestTheImpactIsThePlanOfADestroy(t *testing.T) {
	p := deployedQuickly(t, everyLink)
	var shown struct {
		Resources []struct {
			URN, Name string
			Impact    struct{ Delete, Replace tree }
		}
	}
	p.Must(json.Unmarshal([]byte(p.Doctor("show", "--stack", "dev", "--format", "json").Exits(0).Stdout), &shown))
	planned := func(op string, args ...string) (urns []string) {
		var plan struct{ Steps []struct{ Op, URN string } }
		p.Must(json.Unmarshal([]byte(p.Pulumi(append(args, "--json")...).Stdout), &plan))
		for _, step := range plan.Steps {
			if step.Op == op {
				urns = append(urns, step.URN)
			}
		}
		slices.Sort(urns)
		return urns
	}
	for _, r := range shown.Resources {
		want := planned("delete", "destroy", "--preview-only", "--target", r.URN, "--target-dependents")
		// The plan leaves out default providers.
		isDefault := func(urn string) bool { return strings.HasSuffix(urn, "::default") }
		if got := slices.DeleteFunc(r.Impact.Delete.with(r.URN), isDefault); !slices.Equal(got, want) {
			t.Errorf("a delete of %s takes\n%q, and Pulumi\n%q", r.Name, got, want)
		}
		if r.Name != "base" {
			continue
		}
		want = planned("replace", "preview", "--replace", r.URN)
		if got := r.Impact.Replace.with(r.URN); !slices.Equal(got, want) {
			t.Errorf("a replacement takes\n%q, and Pulumi\n%q", got, want)
		}
	}

	p.Write("old.json", p.Export())
	p.Doctor("diff", "old.json", "--stack", "dev").Exits(0)
	p.Doctor("edit", "protect", "--name", "apart", "--stack", "dev", "--write", "--yes").Exits(0)
	p.Doctor("diff", "old.json", "--stack", "dev").Exits(1).Says("::apart")
}
