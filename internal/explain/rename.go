package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// A renaming is what a cause of the kind "renamed" holds beyond other causes.
type renaming struct {
	old *candidate
	// move is the same for the renames of one refactor, such as all that goes into one component.
	move snapshot.URN
	// option is the alias, as the program would have it. It is empty if none can be given.
	option string
	// changes names the inputs that the program changes too, if it does.
	changes string
	version versionChange // of its provider
	// edits give the resource its new URN in the state. obstacle says, as a clause, why there can be none.
	edits    []Edit
	obstacle string
	isLeaf   bool // the edits change no other resource's URN
	// restsOnInputsAlone is set if the two names have no word in common, and neither resource names the other's object.
	restsOnInputsAlone bool
}

// traceRename explains the delete of a renamed resource. parent is the step that deletes its parent, or nil.
func (t *tracer) traceRename(step, parent *preview.Step) {
	p := t.pairing
	old := p.byURN[step.URN]
	if above := p.parentOf(old); above != nil {
		parent = above.Step
	}
	switch {
	case old == p.root:
		t.addProjectCause(old)
	case p.mayBeAnotherProject(), p.changesOnlyProject(old):
		t.follow(step, cmp.Or(parent, p.root.Step))
	case p.keepsParent(old):
		t.follow(step, parent)
		if !p.followsParent(old) {
			t.addRenamedCause(old)
		}
	default:
		t.addRenamedCause(old)
	}
}

// mayBeAnotherProject reports whether the state may not be this program's at all. Then no single pair means anything.
func (p *pairing) mayBeAnotherProject() bool { return p.root != nil && p.root.doubt != "" }

// changesOnlyProject reports whether the renamed project is all that gives a resource a new URN.
func (p *pairing) changesOnlyProject(old *candidate) bool {
	was, is := old.URN.Parts(), old.partner.URN.Parts()
	sameTypes := was.Ancestry == is.Ancestry && was.Type == is.Type
	return p.root != nil && was.Name == is.Name && (sameTypes || !p.Form.HasValues())
}

// followsParent reports whether an alias or an edit of its parent is all that a child needs.
func (p *pairing) followsParent(old *candidate) bool {
	was, is := old.URN.Parts(), old.partner.URN.Parts()
	// In the alias that a child inherits, Pulumi puts the parent's old name for its new one.
	inherited := is.Name
	if rest, hasPrefix := strings.CutPrefix(is.Name, old.partner.parent.Name()); hasPrefix {
		inherited = old.parent.Name() + rest
	}
	keepsNameAndType := was.Name == is.Name && was.Type == is.Type
	return keepsNameAndType && inherited == was.Name
}

// addRenamedCause leaves the commands to adviseRenames, as they depend on the order of the causes.
func (t *tracer) addRenamedCause(old *candidate) {
	next := old.partner
	cause := Cause{
		Kind:       "renamed",
		Verdict:    Real,
		Message:    "the resource has a new URN, so Pulumi deletes it and creates " + nameOf(next.URN),
		Properties: t.urnChanges(old),
		Alias:      old.URN,
		renaming:   &renaming{old: old, option: t.pairing.aliasOption(old)},
	}
	if changed := t.pairing.changedInputs(old, next); changed != nil {
		cause.renaming.changes = t.pathWords(changed)
		cause.Message += ". The program also changes its " + cause.renaming.changes
	}
	useAlias := "give the new resource an alias of its old URN."
	if option := cause.renaming.option; option != "" {
		useAlias = "give the new resource the option " + option + "."
	}
	cause.Advice = "To keep the object, " + useAlias
	if old.doubt == "" {
		cause.renaming.move = t.pairing.moveOf(next)
		cause.renaming.restsOnInputsAlone = t.pairing.byInputs[old] && !old.isComponent && !shareAWord(old, next)
	} else {
		cause.Verdict = Uncertain
		cause.Message = "Pulumi deletes this resource and creates " + nameOf(next.URN) +
			". That looks like a rename, but " + old.doubt
		cause.Advice = "If the two are one resource, " + useAlias
		cause.renaming.obstacle = old.doubt
	}
	t.addCause(old.Step, cause)
}

func shareAWord(a, b *candidate) bool {
	others := wordsOfName(b.URN.Name())
	isShared := func(word string) bool { return slices.Contains(others, word) }
	return slices.ContainsFunc(wordsOfName(a.URN.Name()), isShared)
}

// nameOf returns a URN, or the type and the name that a text shows in place of one.
func nameOf(urn snapshot.URN) string {
	if preview.IsStandIn(urn) {
		return urn.Parts().Type + " " + urn.Name()
	}
	return string(urn)
}

// urnChanges returns the parts of a URN that change.
func (t *tracer) urnChanges(old *candidate) []PropertyChange {
	next := old.partner
	was, is := old.URN.Parts(), next.URN.Parts()
	var changes []PropertyChange
	if was.Name != is.Name {
		changes = append(changes, PropertyChange{"name", was.Name, is.Name})
	}
	if preview.IsStandIn(old.URN) || preview.IsStandIn(next.URN) { // their types are short, and show no parents
		return changes
	}
	if was.Type != is.Type {
		changes = append(changes, PropertyChange{"type", was.Type, is.Type})
	}
	if t.pairing.changesParent(old) {
		changes = append(changes, PropertyChange{"parent",
			cmp.Or(string(old.parent), was.Ancestry), cmp.Or(string(next.parent), is.Ancestry)})
	}
	return changes
}

func (p *pairing) changesParent(old *candidate) bool {
	return !p.keepsParent(old) && old.URN.Parts().Ancestry != old.partner.URN.Parts().Ancestry
}

// aliasOption returns the resource option that names the old URN, or "" if a text does not show that.
func (p *pairing) aliasOption(old *candidate) string {
	if preview.IsStandIn(old.URN) {
		return ""
	}
	was, is := old.URN.Parts(), old.partner.URN.Parts()
	if p.root != nil { // the state gets the new project first
		was.Project, was.Stack = p.newStack()
	}
	is.Name = was.Name
	if was == is {
		return fmt.Sprintf("aliases: [{ name: %q }]", was.Name)
	}
	return fmt.Sprintf("aliases: [%q]", was.URN())
}

// moveOf returns the resource that stands for the refactor to which a create belongs: the outermost of its ancestors
// that is created too, or else its new parent, or else itself.
func (p *pairing) moveOf(next *candidate) snapshot.URN {
	for parent := p.parentOf(next); parent != nil && !parent.URN.IsRoot(); parent = p.parentOf(next) {
		next = parent
	}
	if !next.isSingle() && next.parent != "" && p.changesParent(next.partner) {
		return next.parent
	}
	return next.URN
}

// newStack returns the project and the stack that the program has, if they differ from the state's.
func (p *pairing) newStack() (project, stack string) {
	was, is := p.root.URN.Parts(), p.root.partner.URN.Parts()
	if preview.IsStandIn(p.root.partner.URN) { // a root's name is its project's and its stack's
		return strings.TrimSuffix(is.Name, "-"+was.Stack), was.Stack
	}
	return is.Project, is.Stack
}

// addProjectCause explains a root that has a new URN, and with it every other resource.
func (t *tracer) addProjectCause(old *candidate) {
	was := old.URN.Parts()
	project, stack := t.pairing.newStack()
	cause := Cause{
		Kind:    "renamed",
		Verdict: Real,
		Message: fmt.Sprintf("the state is that of %s/%s, but the program runs as %s/%s. Every URN holds those names, "+
			"so Pulumi deletes all resources and creates them again", was.Project, was.Stack, project, stack),
		Advice: "If the project was renamed, give the state the new name too, with the command below. " +
			"If another stack still holds the same resources, never update or destroy that one again.",
		Alias:    old.URN,
		renaming: &renaming{old: old, move: old.URN, obstacle: old.doubt},
	}
	if was.Project != project {
		cause.Properties = append(cause.Properties, PropertyChange{"project", was.Project, project})
	}
	if was.Stack != stack {
		cause.Properties = append(cause.Properties, PropertyChange{"stack", was.Stack, stack})
	}
	if preview.IsStandIn(old.URN) {
		cause.Properties = []PropertyChange{{"name", was.Name, old.partner.URN.Name()}}
		cause.Message = "the stack's root has a new name, so Pulumi deletes all resources and creates them again"
	}
	if old.doubt != "" {
		cause.Verdict = Uncertain
		cause.Message += ". That looks like a renamed project, but " + old.doubt
		cause.Advice = "Do not update this stack. If it was given the state of another project by mistake, import " +
			"its own last state. If the project was renamed, rewrite the URNs with the verb restack of edit."
	}
	t.addCause(old.Step, cause)
}
