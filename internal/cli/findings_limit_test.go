package cli

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// flooded returns a healthy state, and the same with MostAlike lost dependencies in one resource and three in the next.
func flooded() (healthy, damaged []byte) {
	s := statetest.New("dev")
	first, last := s.Role(s.Root(), "first"), s.Role(s.Root(), "last")
	first.Dependencies, last.Dependencies = []resource.URN{s.Root().URN}, []resource.URN{s.Root().URN}
	healthy = s.Export()
	for r, count := range map[*statetest.Resource]int{first: fleet.MostAlike, last: 3} {
		for i := range count {
			r.Dependencies = append(r.Dependencies, resource.URN(fmt.Sprint("urn:pulumi:dev::shop::a:b:C::", i)))
		}
	}
	return healthy, s.Export()
}

func TestFindingsPastTheLimitAreCountedAndRepaired(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := flooded()
	write(t, "state.json", damaged)

	report := decode[scanReport](run(t, "scan", "state.json", "--format", "json").exits(1))
	same(t, "errors", report.Summary["errors"], fleet.MostAlike+3)
	same(t, "omitted", report.Summary["omitted"], 3)
	same(t, "listed", len(report.States[0].Findings), fleet.MostAlike+report.Summary["notes"])

	// Ignored findings must not use up the room of those that fail the scan.
	write(t, "ignore.yaml", "version: 1\nignore: [{check: dependency-missing, urn: '*::first', reason: known}]")
	run(t, "scan", "state.json", "--config", "ignore.yaml").exits(1).says("3 errors", "last")

	run(t, "fix", "state.json", "-o", "fixed.json").exits(0)
	if !bytes.Equal(read(t, "fixed.json"), healthy) {
		t.Error("fix has not repaired all")
	}
}
