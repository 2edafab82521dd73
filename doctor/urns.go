package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var urnMismatch = Check{
	ID: checkid.URNMismatch, Severity: Warning,
	Summary: "a URN disagrees with the resource's type, parent, stack or project",
	Meaning: "The program computes each URN from those four, and finds the resource in the state only under that URN.",
	Effect:  "If the program computes another URN, the next update creates the resource anew and deletes this one.",
	Advice:  "Decide which side matches the program, and correct the other with `stack-doctor edit retype`, `reparent` or `restack`.",
	run:     reportURNMismatches,
}

func reportURNMismatches(p *pass) {
	root := p.Root()
	for _, r := range p.Resources {
		parts := r.Parts
		if parts.Type == "" {
			continue
		}
		edit := func(purpose, verb, to string) Choice {
			return Choice{purpose, []string{"edit", verb, "--urn", string(r.URN), "--to", to}}
		}
		switch {
		case parts.Stack != p.Stack || parts.Project != p.Project:
			f := Finding{
				Cause: fmt.Sprintf("URNs are of the stack %s/%s, and the state is of %s/%s", parts.Project, parts.Stack, p.Project, p.Stack),
				Message: fmt.Sprintf("the URN has the stack %q and the project %q, where the state has %q and %q",
					parts.Stack, parts.Project, p.Stack, p.Project),
				Choices: []Choice{{"move every URN to this stack", []string{"edit", "restack", "--to-stack", p.Stack, "--to-project", p.Project}}},
			}
			if parts.Stack != p.Stack {
				f.Effect = "Import refuses the state without `--force`. " + p.check.Effect
			}
			p.report(at(r, "urn"), f)
		case r.Delete: // no program looks for it
		case r.Type != "" && r.Type != parts.Type:
			p.report(at(r, "type"), Finding{
				Cause:   "a URN has another type than its resource",
				Message: fmt.Sprintf("type is %q, where the URN has %q", r.Type, parts.Type),
				Choices: []Choice{edit("the type is right", "retype", r.Type), edit("the URN is right", "retype", parts.Type)},
			})
		case parts.Type == snapshot.RootType && r.URN.IsRoot() && r.URN != root.URN:
			p.report(at(r, "urn"), Finding{Cause: "the state has two roots", Message: "this is a second root, beside " + string(root.URN)})
		case parts.Ancestry != r.Parent.ChildAncestry() && (r.Parent == "" || r.Parent.Valid()):
			f := Finding{
				Cause:   "a URN does not fit its resource's parent",
				Message: fmt.Sprintf("the URN has %s, where its parent calls for %s", describeAncestry(parts.Ancestry), describeAncestry(r.Parent.ChildAncestry())),
				Choices: []Choice{edit("the URN is right, and another resource is the parent", "reparent", "PARENT-URN")},
			}
			if r.Parent != "" && p.First(r.Parent) != nil {
				f.Choices = append(f.Choices, edit("the parent is right", "reparent", string(r.Parent)))
			}
			p.report(at(r, "parent"), f)
		}
	}
}

func describeAncestry(ancestry string) string {
	if ancestry == "" || ancestry == snapshot.RootType {
		return "no ancestor but the root"
	}
	return "the ancestors " + ancestry
}
