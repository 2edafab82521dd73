package harness

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// An Outcome is what advice said would happen to objects. Each text stands for one object whose ID holds it.
// The zero value says that nothing is made, deleted or left untracked.
type Outcome struct{ Created, Deleted, Abandoned []string }

// A Watch holds the cloud to account from one moment on.
type Watch struct {
	p    *Project
	from int
}

// Watch starts one now.
func (p *Project) Watch() Watch { return Watch{p, len(p.Events())} }

// Judge runs a refresh and an update, and fails the test if they or anything since the watch began did harm.
func (w Watch) Judge(want Outcome) {
	w.p.Helper()
	w.p.RefreshAndUpdate()
	if harm := w.Harm(want); harm != nil {
		w.p.Fatalf("%s\nThe provider's log since: %v", strings.Join(harm, "\n"), w.p.Events()[w.from:])
	}
}

// RefreshAndUpdate does what a user does after a repair.
func (p *Project) RefreshAndUpdate() {
	p.Helper()
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.Pulumi("up", "--yes", "--skip-preview")
}

// Harm lists how the cloud and the backend's stacks differ from the outcome. Beyond that, every object must have
// exactly one entry that manages it, and every such entry its object.
func (w Watch) Harm(want Outcome) []string {
	w.p.Helper()
	done := map[string][]Object{}
	for _, event := range w.p.Events()[w.from:] {
		done[event.Action] = append(done[event.Action], event.Object)
	}
	var harm []string
	var untracked []Object
	entries := w.p.managedEntries()
	for _, o := range w.p.Objects() {
		before := len(entries)
		entries = slices.DeleteFunc(entries, o.isMeantBy)
		switch owners := before - len(entries); {
		case owners == 0:
			untracked = append(untracked, o)
		case owners > 1:
			harm = append(harm, fmt.Sprintf("%d entries manage %s", owners, o.Address))
		}
	}
	for _, r := range entries {
		harm = append(harm, fmt.Sprintf("the object of %s does not exist", r.URN))
	}
	return append(harm, want.Compare(done["create"], done["delete"], untracked)...)
}

// Compare lists how what happened differs from the outcome.
func (o Outcome) Compare(created, deleted, untracked []Object) []string {
	return slices.Concat(mismatch("created", created, o.Created), mismatch("deleted", deleted, o.Deleted),
		mismatch("left untracked", untracked, o.Abandoned))
}

func mismatch(fate string, objects []Object, want []string) (harm []string) {
	for _, text := range want {
		if i := slices.IndexFunc(objects, func(o Object) bool { return strings.Contains(o.ID, text) }); i >= 0 {
			objects = slices.Delete(objects, i, i+1)
		} else {
			harm = append(harm, fmt.Sprintf("%s was to be %s, and was not", text, fate))
		}
	}
	for _, o := range objects {
		harm = append(harm, fmt.Sprintf("%s was %s", o.Address, fate))
	}
	return harm
}

func (o Object) isMeantBy(r apitype.ResourceV3) bool {
	if role, isAttachment := r.Outputs["role"].(string); isAttachment { // its ID is made up
		return strings.HasSuffix(o.Address, fmt.Sprintf("/%s/%s", role, r.Outputs["policyArn"]))
	}
	arn, _ := r.Outputs["arn"].(string)
	return string(r.ID) == o.ID && cmp.Or(arn, o.Address) == o.Address
}

// managedEntries returns those of the test provider's packages, from every stack in the backend.
func (p *Project) managedEntries() []apitype.ResourceV3 {
	p.Helper()
	checkpoints, err := filepath.Glob(filepath.Join(p.Backend, ".pulumi", "stacks", "*", "*.json"))
	p.Must(err)
	var entries []apitype.ResourceV3
	for _, path := range checkpoints {
		for _, r := range p.Stored(path).Resources {
			if r.Custom && !r.External && slices.Contains(testPackages, string(r.Type.Package())) {
				entries = append(entries, r)
			}
		}
	}
	return entries
}
