package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// An ending is what an update does to the objects.
type ending string

const (
	works    ending = "works"
	collides ending = "fails, as the name is taken"
	loses    ending = "deletes an object that the state still has"
)

func update(p *harness.Project) ending {
	p.Helper()
	watch := p.Watch()
	if result := p.TryPulumi("up", "--yes", "--skip-preview"); result.Code != 0 {
		result.Says("already exists")
		return collides
	}
	isLoss := func(harm string) bool { return strings.HasSuffix(harm, "does not exist") }
	if slices.ContainsFunc(watch.Harm(harness.Outcome{}), isLoss) {
		return loses
	}
	return works
}

func hasHazard(r harness.Result, p *harness.Project) bool {
	p.Helper()
	type cause struct{ Hazards []string }
	var report struct{ Causes []cause }
	p.Must(json.Unmarshal([]byte(r.Exits(1).Stdout), &report))
	return slices.ContainsFunc(report.Causes, func(c cause) bool { return slices.Contains(c.Hazards, "same-object") })
}

func wantHazardInEachForm(p *harness.Project, want, textShowsIt bool) {
	p.Helper()
	p.Write("state.json", p.Export())
	p.Write("digest.json", p.Pulumi("preview", "--json").Stdout)
	events := p.Run("PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true", "pulumi", "preview", "--json", "--stack", "dev")
	p.Write("events.json", events.Exits(0).Stdout)
	p.Write("progress.txt", p.Pulumi("preview").Stdout)
	p.Write("diff.txt", p.Pulumi("preview", "--diff").Stdout)
	const withState = " --state state.json"
	for input, isRaised := range map[string]bool{
		"digest.json": want, "digest.json" + withState: want, "events.json": want, "events.json" + withState: want,
		"progress.txt" + withState: want && textShowsIt,
		"progress.txt":             false, "diff.txt": false, "diff.txt" + withState: false,
	} {
		report := p.Doctor(strings.Fields("explain --format json " + input)...)
		if got := hasHazard(report, p); got != isRaised {
			p.Errorf("the hazard is raised: %t, by %s", got, report)
		}
		if want && textShowsIt && !isRaised {
			report.Says("collides with the old object")
		}
	}
}

func declare(name, typ, properties, options string) string {
	return name + `: {type: "` + typ + `", properties: {` + properties + `}, options: {` + options + "}}\n"
}

// In each program, OLD becomes NEW, or the pair given.
func TestTheHazardIsRaisedExactlyWhereTheUpdateMeetsItsOwnObject(t *testing.T) {
	const (
		role, cluster, record = "aws:iam/role:Role", "aws:eks/cluster:Cluster", "azure:dns/aRecord:ARecord"
		attachment            = "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
		createFirst           = "deleteBeforeReplace: false"
		onNote                = "replaceOnChanges: [note]"
	)
	east := declare("p", "pulumi:providers:aws", "region: OLD", "")
	tests := []struct {
		name, program string
		edit          []string
		want          ending
	}{
		{"a fixed name", declare("r", role, "name: fixed, note: OLD", onNote), nil, collides},
		{"a trigger", declare("r", role, "name: fixed", "replacementTrigger: OLD"), nil, collides},
		{"the provider deletes first", declare("r", role, "name: fixed, target: OLD", ""), nil, works},
		{"the program forbids that", declare("r", role, "name: fixed, target: OLD", createFirst), nil, collides},
		{"a generated name", declare("r", role, "target: OLD", ""), nil, works},
		{"a name from a prefix", declare("r", role, "namePrefix: web, target: OLD", createFirst), nil, works},
		{"a new name", declare("r", role, "name: OLD", createFirst), nil, works},
		{"another parent object", declare("r", record, "name: www, zoneName: OLD", createFirst), nil, works},
		{"one parent object", declare("r", record, "name: www, zoneName: z, target: OLD", createFirst), nil, collides},
		{"another region", east + declare("r", cluster, "name: fixed", `provider: "${p}"`), nil, works},
		{"a role is in every region", east + declare("r", role, "name: fixed", `provider: "${p}"`), nil, collides},
		{
			"another account",
			declare("p", "pulumi:providers:aws", "region: OLD, accessKey: OLD", "") +
				declare("r", cluster, "name: fixed", `provider: "${p}"`), nil, works,
		},
		{"an attachment", declare("r", attachment, "role: a, policyArn: b, target: OLD", ""), nil, loses},
		{"an attachment to another", declare("r", attachment, "role: OLD, policyArn: b", ""), nil, works},
		{
			"a resource that follows",
			declare("a", role, "target: OLD", "") +
				declare("r", cluster, `name: fixed, target: "${a.arn}"`, createFirst),
			nil, collides,
		},
		{
			"the option import", declare("r", "azure:dns/zone:Zone", "name: example", ""),
			[]string{"options: {", "options: {import: example"}, loses,
		},
	}
	t.Parallel()
	empty := harness.NewQuick(t, nil)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := empty.Fork(t)
			p.SetKey("NEW", harness.Key{Account: "222222222222"})
			p.Deploy(test.program)
			p.Program(strings.NewReplacer(append(test.edit, "OLD", "NEW")...).Replace(test.program))
			// Text shows neither the settings of a provider nor the ID that is imported.
			textShowsIt := !strings.Contains(test.program, "provider:") && test.edit == nil
			wantHazardInEachForm(p, test.want != works, textShowsIt)
			if got := update(p); got != test.want {
				t.Errorf("the update %s, and was expected to be one that %s", got, test.want)
			}
		})
	}
}
