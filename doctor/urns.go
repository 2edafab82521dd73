package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var urnMismatch = Check{
	ID: checkid.URNMismatch, Severity: Warning,
	Summary: "a URN disagrees with the resource's type, parent, stack or project",
	Meaning: "Pulumi computes each URN from these four and the name, and looks for the resource in the state " +
		"only under that URN.",
	Effect: "If the program computes a different URN, the next update creates a new resource and deletes this one.",
	Advice: "Decide which side matches the program, and correct the other with `stack-doctor edit retype`, " +
		"`reparent` or `restack`.",
	run: reportURNMismatches,
}

// reportURNMismatches reports at most one mismatch for each resource.
func reportURNMismatches(p *pass) {
	root := p.Root()
	for _, r := range p.Resources {
		switch parts := r.Parts; {
		case parts.Type == "": // that is resource-malformed
		case parts.Stack != p.Stack || parts.Project != p.Project:
			p.reportOtherStack(r)
		case r.Delete: // no program looks for it
		case r.Type != "" && r.Type != parts.Type:
			p.reportOtherType(r)
		case parts.Type == snapshot.RootType && r.URN.IsRoot() && r.URN != root.URN:
			p.report(at(r, "urn"), Finding{
				Cause:   "the state has two roots",
				Message: "this is a second root; the first is " + string(root.URN),
			})
		case parts.Ancestry != r.Parent.ChildAncestry() && (r.Parent == "" || r.Parent.Valid()):
			p.reportOtherAncestry(r)
		}
	}
}

func (p *pass) reportOtherStack(r *snapshot.Resource) {
	stack, project := r.Parts.Stack, r.Parts.Project
	restack := []string{"edit", "restack", "--to-stack", p.Stack, "--to-project", p.Project}
	f := Finding{
		Cause: fmt.Sprintf("URNs belong to the stack %s/%s, but the state belongs to %s/%s",
			project, stack, p.Project, p.Stack),
		Message: fmt.Sprintf("the URN has the stack %q and the project %q, but the state has %q and %q",
			stack, project, p.Stack, p.Project),
		Choices: []Choice{{"move every URN to this stack", restack}},
	}
	if stack != p.Stack {
		f.Effect = "Pulumi refuses to import the state without `--force`. " + p.check.Effect
	}
	p.report(at(r, "urn"), f)
}

func (p *pass) reportOtherType(r *snapshot.Resource) {
	p.report(at(r, "type"), Finding{
		Cause:   "a resource and its URN have different types",
		Message: fmt.Sprintf("type is %q, but the URN has %q", r.Type, r.Parts.Type),
		Choices: []Choice{
			editChoice("the type is right", "retype", r, r.Type),
			editChoice("the URN is right", "retype", r, r.Parts.Type),
		},
	})
}

func (p *pass) reportOtherAncestry(r *snapshot.Resource) {
	f := Finding{
		Cause: "a URN does not match its resource's parent",
		Message: fmt.Sprintf("the URN has %s, but under this parent it should have %s",
			describeAncestry(r.Parts.Ancestry), describeAncestry(r.Parent.ChildAncestry())),
		Choices: []Choice{
			editChoice("the URN is right, and another resource is the parent", "reparent", r, parentPlaceholder),
		},
	}
	if r.Parent != "" && p.First(r.Parent) != nil {
		f.Choices = append(f.Choices, editChoice("the parent is right", "reparent", r, string(r.Parent)))
	}
	p.report(at(r, "parent"), f)
}

func describeAncestry(ancestry string) string {
	if ancestry == "" || ancestry == snapshot.RootType {
		return "only the root as its ancestor"
	}
	return "the ancestors " + ancestry
}
