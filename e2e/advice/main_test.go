package advice

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

type (
	project    = harness.Project
	deployment = harness.Deployment
	outcome    = harness.Outcome
	result     = harness.Result
)

// shop is the program of most scenarios. invoke is replaced whenever role is.
const shop = `
role: {type: "aws:iam/role:Role"}
invoke: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}
assets: {type: "aws:s3/bucket:Bucket"}`

const nested = `
outer: {type: "lab:index:Group"}
inner: {type: "lab:index:Group", options: {parent: "${outer}"}}
assets: {type: "aws:s3/bucket:Bucket", options: {parent: "${inner}"}}`

const urnPrefix = "urn:pulumi:dev::shop::"

var everyForm = []Form{Live, Export, Checkpoint}

var scenarios = slices.Concat(integrity, lostEntries, owners, names, interrupted, leftovers, providers, urns,
	surroundings, stored, causes, engineCauses, origins, hazards, renames, stateErrors, refusedUpdates, providerErrors,
	upgrades)

func TestAdvice(t *testing.T) {
	t.Parallel()
	newWorld(t).Run(t, scenarios)
}

func TestEachMessageIsKnownInEachForm(t *testing.T) {
	t.Parallel()
	newWorld(t).WantEachFormKnown(t, scenarios)
}

func newWorld(t *testing.T) World {
	empty := harness.NewQuick(t, []string{OtherStack})
	deployed := empty.Fork(t)
	deployed.Deploy(shop)
	return World{
		Start: func(t *testing.T, program string) *project {
			if program == shop {
				return deployed.Fork(t)
			}
			p := empty.Fork(t)
			if program != "" {
				p.Deploy(program)
			}
			return p
		},
		Watch: func(p *project) Watch { return p.Watch() },
	}
}

func TestAllAdviceHasAScenario(t *testing.T) { WantCoverage(t, scenarios, OnEngine) }

func TestAMissingScenarioIsSeen(t *testing.T) {
	found := map[string]bool{}
	for _, s := range slices.Concat(checkSubjects(t), causeSubjects(t)) {
		bare := []Scenario{{Check: s.check, Cause: s.cause}}
		found[s.check+s.cause] = s.commands && s.gaps(nil) != nil && len(s.gaps(bare)) == len(s.options)
		found["options"] = found["options"] || s.options != nil
	}
	for _, want := range []string{"options", "init-errors", "provider-unused", "tainted", "unexplained"} {
		if !found[want] {
			t.Errorf("a missing scenario for %s would pass", want)
		}
	}
}

// corrupt is an Arrange that changes the state.
func corrupt(change func(*deployment)) func(*project) {
	return func(p *project) { p.Corrupt(change) }
}

// edit is an Arrange that changes the program.
func edit(pairs ...string) func(*project) {
	return func(p *project) { Edit(p, pairs...) }
}

func up(p *project) { p.Pulumi("up", "--yes", "--skip-preview") }

// failedUpdate runs an update that meets a fault, which is then gone.
func failedUpdate(p *project, fault string) {
	p.Faults(fault)
	p.TryPulumi("up", "--yes", "--skip-preview").Exits(1)
	p.Faults()
}

func one(text string) []string { return []string{text} }

func replaceAll(p *project, text, old, with string) string {
	p.Helper()
	if !strings.Contains(text, old) {
		p.Fatalf("there is no %q in %s", old, text)
	}
	return strings.ReplaceAll(text, old, with)
}
