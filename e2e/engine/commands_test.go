package engine

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// JSON does not name the command that wrote it.
func TestADestroyAndARefreshAreToldFromARemoval(t *testing.T) {
	const (
		kept    = `kept: {type: "aws:iam/role:Role"}` + "\n" + `lost: {type: "aws:eks/cluster:Cluster"}`
		outputs = "outputs:\n  name: ${kept.name}\n"
	)
	t.Parallel()
	p := harness.NewQuick(t, nil)
	p.Program(kept + "\n" + `dropped: {type: "aws:s3/bucket:Bucket"}`)
	p.Write("Pulumi.yaml", p.Read("Pulumi.yaml")+outputs)
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Program(kept)
	p.DeleteByHand(p.Object("lost"))

	for _, test := range []struct{ command, digest, events string }{
		{"preview --refresh", "removed real dropped", ""},
		{"preview --refresh --run-program", "removed real dropped", ""},
		{"preview --target **::dropped", "removed real dropped", ""},
		{"refresh --preview-only", "gone real lost", ""},
		{"refresh --preview-only --target **::lost", "gone uncertain lost", "gone real lost"},
		{"destroy --preview-only", "destroy real shop-dev > dropped > kept > lost", ""},
		{"destroy --preview-only --refresh", "destroy real shop-dev > dropped > kept", ""},
		{"destroy --preview-only --target **::dropped", "destroy real shop-dev > dropped", ""},
	} {
		command := slices.Concat([]string{"pulumi"}, strings.Fields(test.command), []string{"--json", "--stack", "dev"})
		for streams, want := range map[string]string{"false": test.digest, "true": cmp.Or(test.events, test.digest)} {
			run := p.Run(slices.Insert(slices.Clone(command), 0, "PULUMI_ENABLE_STREAMING_JSON_PREVIEW="+streams)...)
			p.Log(run.Line)
			p.Write("run.json", run.Exits(0).Stdout)
			p.Doctor("explain", "run.json", "--format", "json").HasCauses(want)
		}
	}
}
